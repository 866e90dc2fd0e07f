//! The player's name: typed, composed in an IME, or dialled on a gamepad. It is kept for the next round.

use freewheel::{EventKind, Frame, GamepadButton, GamepadEvent, Key, Modifiers, NamedKey};

use super::stage::Vec2;

pub const MAX_LETTERS: usize = 10;
/// The size of the box that each letter has on the stage.
pub const CELL: Vec2 = Vec2(46.0, 56.0);
const DIAL: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

#[derive(Debug, Default, PartialEq)]
pub struct Name {
    pub letters: Vec<char>,
    /// What the IME is composing, which is not yet part of the name.
    pub preedit: Vec<char>,
    /// How many characters of that lie before the IME's cursor.
    preedit_cursor: usize,
}

impl Name {
    /// Gives the name once the player has finished it. Order matters in typing, so this reads the events.
    pub fn edit(&mut self, frame: Frame<'_>) -> Option<String> {
        let has_focus = frame.input().focus().is_some();
        for event in frame.events() {
            match &event.kind {
                EventKind::Text(text) => text.chars().for_each(|letter| self.push(letter)),
                EventKind::Preedit { text, cursor } => {
                    let cursor = cursor.as_ref().map_or(text.len(), |cursor| cursor.end);
                    self.preedit = text.chars().collect();
                    self.preedit_cursor = text.char_indices().take_while(|&(at, _)| at < cursor).count();
                }
                EventKind::Key(key) if key.pressed && !key.modifiers.contains(Modifiers::ALT) => {
                    match key.key {
                        Key::Named(NamedKey::Backspace) => _ = self.letters.pop(),
                        // The Enter that opened this screen may still be down.
                        Key::Named(NamedKey::Enter | NamedKey::Escape) if !key.repeat => {
                            return Some(self.finish());
                        }
                        _ => {}
                    }
                }
                EventKind::Gamepad(_, GamepadEvent::Button { button, pressed: true, .. }) if has_focus => {
                    match button {
                        GamepadButton::Right => self.push('A'),
                        GamepadButton::Left | GamepadButton::East => _ = self.letters.pop(),
                        GamepadButton::Up => self.dial(1),
                        GamepadButton::Down => self.dial(DIAL.len() - 1),
                        GamepadButton::South | GamepadButton::Start => return Some(self.finish()),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        None
    }

    /// How many boxes there are. A composition may be longer than what it turns into.
    pub fn cells(&self) -> usize {
        MAX_LETTERS.max(self.letters.len() + self.preedit.len())
    }

    /// The middle of a box.
    pub fn cell(&self, index: usize) -> Vec2 {
        Vec2((index as f32 - (self.cells() - 1) as f32 / 2.0) * CELL.0, 30.0)
    }

    /// The box that the next letter goes into, or the last one if all are full.
    pub fn caret(&self) -> usize {
        (self.letters.len() + self.preedit_cursor).min(self.cells() - 1)
    }

    fn push(&mut self, letter: char) {
        if self.letters.len() < MAX_LETTERS && !(self.letters.is_empty() && letter.is_whitespace()) {
            self.letters.push(letter);
        }
    }

    fn dial(&mut self, turns: usize) {
        let place = self.letters.pop().and_then(|last| DIAL.iter().position(|&letter| last == letter.into()));
        self.push(DIAL[place.map_or(0, |place| (place + turns) % DIAL.len())].into());
    }

    fn finish(&mut self) -> String {
        (self.preedit, self.preedit_cursor) = (Vec::new(), 0);
        if self.letters.is_empty() {
            "Nobody".into()
        } else {
            String::from_iter(&self.letters).trim_end().into()
        }
    }
}
