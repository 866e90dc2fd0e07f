//! Text and the IME.
//!
//! winit translates every key, whether text is wanted or not, so late text needs no more than keeping it.
//! The drawback is that a dead key pressed during play leaves its accent waiting for the next letter.

use dpi::{Position, Size};
use winit::event::Ime;

use super::pane::Pane;
use crate::input::Stroke;
use crate::{Control, EventKind, KeyEvent};

/// Any dead key. It types nothing by itself, and winit remembers which it was.
const ACCENT: Stroke = Stroke::Untranslated(0);

#[derive(Default)]
pub(super) struct Text {
    on: bool,
    ime_barred: bool,
    composing: bool,
    caret: Option<(Position, Size)>,
}

impl Pane {
    pub(super) fn set_text_input(&mut self, on: bool) {
        // The key that opens a game's console is a dead one in many layouts. Only a later one counts.
        if on && !self.link.keeps_stroke(self.id, ACCENT) {
            self.window.reset_dead_keys();
        }
        self.text.on = on;
        self.text.composing &= on;
        self.system.allow_ime(&self.window, on && !self.text.ime_barred);
    }

    pub(super) fn set_text_uses_ime(&mut self, allowed: bool) {
        self.text.ime_barred = !allowed;
        if !allowed {
            self.on_preedit(String::new(), None);
        }
        self.system.allow_ime(&self.window, self.text.on && allowed);
    }

    pub(super) fn set_caret(&mut self, position: Position, size: Size) {
        self.text.caret = Some((position, size));
        self.place_ime();
    }

    fn place_ime(&self) {
        if let (Some((position, size)), true) = (self.text.caret, self.text.on) {
            self.system.place_ime(&self.window, position, size);
        }
    }

    pub(super) fn report_key(&self, key: KeyEvent, text: &str, accent: bool) {
        let characters = text.chars().filter(|character| !character.is_control()).map(Stroke::Character);
        let accent = (accent && !self.text.on).then_some(ACCENT);
        self.link.report_typing(self.id, Some(key), characters.chain(accent));
    }

    pub(super) fn on_ime(&mut self, event: Ime) {
        match event {
            Ime::Enabled => self.place_ime(),
            Ime::Preedit(text, cursor) => self.on_preedit(text, cursor),
            Ime::Commit(text) => self.report(EventKind::Text(text)),
            Ime::Disabled => self.on_preedit(String::new(), None),
        }
    }

    fn on_preedit(&mut self, text: String, cursor: Option<(usize, usize)>) {
        let composing = !text.is_empty();
        let was_composing = std::mem::replace(&mut self.text.composing, composing);
        if composing && !was_composing {
            // From here on the IME keeps the keys, and with them the releases of those that are down.
            self.link.report_lost(self.id, |control| matches!(control, Control::Key(_)));
            self.report_modifiers();
        }
        if composing || was_composing {
            let cursor = cursor.map(|(from, to)| from.min(to)..from.max(to));
            let cursor = cursor.filter(|range| composing && text.get(range.clone()).is_some());
            self.report(EventKind::Preedit { text, cursor });
        }
    }
}
