//! Keys, modifiers and the focus.

use keyboard_types::{Code, Modifiers, NamedKey};
use winit::keyboard::ModifiersState;
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use super::keys;
use super::pane::Pane;
use crate::{EventKind, Key, KeyEvent};

/// With one of these down a key is a shortcut, and types nothing. macOS types with Option.
const COMMANDING: Modifiers = match cfg!(target_os = "macos") {
    true => Modifiers::CONTROL.union(Modifiers::META),
    false => Modifiers::CONTROL.union(Modifiers::META).union(Modifiers::ALT),
};

#[derive(Default)]
pub(super) struct Keyboard {
    pub(super) focused: bool,
    /// winit says that the window has the focus.
    claims_focus: bool,
    /// The window has been hidden since it last had the focus.
    pub(super) was_withdrawn: bool,
    /// As the system has them, whether a key is held or they are sticky.
    modifiers: Modifiers,
    locks: Modifiers,
    /// The last press, modifiers aside, was a dead key.
    after_dead_key: bool,
}

impl Pane {
    pub(super) fn on_focus(&mut self, focused: bool) {
        self.keyboard.claims_focus = focused;
        if focused && self.keyboard.was_withdrawn { self.review_focus() } else { self.report_focus(focused) }
    }

    /// On X11 a window that is hidden under the pointer is told of a focus that it does not have. winit
    /// repeats that when the window shows, and then keeps the true news to itself.
    pub(super) fn review_focus(&mut self) {
        if self.doubts_focus() && self.system.has_keyboard(&self.window) {
            self.report_focus(true);
        }
    }

    fn doubts_focus(&self) -> bool {
        self.keyboard.claims_focus && self.keyboard.was_withdrawn && self.is_shown()
    }

    fn report_focus(&mut self, focused: bool) {
        self.keyboard.focused = focused;
        self.keyboard.was_withdrawn &= !focused;
        self.report(EventKind::Focused(focused));
        if focused {
            self.call_for_attention(false);
            self.keyboard.locks = self.system.locks();
            self.report_modifiers();
        }
    }

    pub(super) fn on_key(&mut self, event: &winit::event::KeyEvent) {
        if self.doubts_focus() {
            self.report_focus(true);
        }
        let (code, pressed) = (keys::code(event.physical_key), event.state.is_pressed());
        let key = self.meaning(event);
        let dead = key == Key::Named(NamedKey::Dead);
        let text =
            event.text.as_deref().filter(|_| pressed && !self.keyboard.modifiers.intersects(COMMANDING));
        let accent = pressed && dead && event.text.is_none();
        self.report_key(KeyEvent::new(code, key, pressed), text.unwrap_or_default(), accent);
        if matches!(code, Code::CapsLock | Code::NumLock) {
            self.review_locks();
        }
        if pressed && !matches!(key, Key::Named(NamedKey::Shift | NamedKey::AltGraph | NamedKey::Alt)) {
            self.keyboard.after_dead_key = dead;
        }
    }

    /// After a dead key winit gives the composed letter, or nothing, in place of the key's own.
    fn meaning(&self, event: &winit::event::KeyEvent) -> Key {
        let bare = || keys::meaning(&event.key_without_modifiers());
        match (keys::meaning(&event.logical_key), self.keyboard.after_dead_key) {
            (Some(Key::Character(composed)), true) => match bare() {
                Some(Key::Character(letter)) if letter.is_alphabetic() && composed.is_alphabetic() => {
                    let capital = letter.to_uppercase().next().filter(|_| composed.is_uppercase());
                    Key::Character(capital.unwrap_or(letter))
                }
                _ => Key::Character(composed),
            },
            (key, _) => key.or_else(bare).unwrap_or(Key::Named(NamedKey::Unidentified)),
        }
    }

    pub(super) fn on_modifiers(&mut self, state: ModifiersState) {
        self.keyboard.modifiers = keys::modifiers(state);
        self.report_modifiers();
    }

    pub(super) fn review_locks(&mut self) {
        if self.keyboard.focused {
            let locks = self.system.locks();
            if std::mem::replace(&mut self.keyboard.locks, locks) != locks {
                self.report_modifiers();
            }
        }
    }

    pub(super) fn report_modifiers(&self) {
        if self.keyboard.focused {
            self.report(EventKind::ModifiersChanged(self.keyboard.modifiers | self.keyboard.locks));
        }
    }
}
