//! What the menu and the shortcuts can ask for.

use freewheel::{Key, KeyEvent, Modifiers};

#[derive(Clone, Copy, Debug)]
pub enum Command {
    Open,
    Quit,
    Animate,
    Palette,
    About,
}

impl Command {
    pub const ALL: [Self; 5] = [Self::Open, Self::Quit, Self::Animate, Self::Palette, Self::About];

    /// The letter that goes with Ctrl.
    pub fn letter(self) -> char {
        match self {
            Self::Open => 'O',
            Self::Quit => 'Q',
            Self::Animate => 'R',
            Self::Palette => 'P',
            Self::About => 'I',
        }
    }

    pub fn of_shortcut(event: &KeyEvent) -> Option<Self> {
        let Key::Character(typed) = event.key else { return None };
        let is_shortcut = event.pressed && !event.repeat && event.modifiers.contains(Modifiers::CONTROL);
        Self::ALL.into_iter().find(|command| is_shortcut && command.letter().eq_ignore_ascii_case(&typed))
    }
}
