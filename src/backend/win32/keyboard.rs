//! Key messages, and the ways in which they mislead.
//!
//! AltGr arrives with a Ctrl that nobody pressed. Print Screen has no press, and the keys of an IME no release.

use std::cell::Cell;

use keyboard_types::{Code, Modifiers, NamedKey};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::*;
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::decode::Message;
use super::holds::{Hold, is_really_down};
use super::keys::{self, MODIFIERS};
use super::layout::{Meanings, Press, map_key};
use super::text::Typing;
use super::thread::EventThread;
use super::wait::peek;
use super::window::Pane;
use crate::input::Stroke;
use crate::{EventKind, Key, KeyEvent};

pub(super) struct Keyboard {
    /// The time in the message that pressed the left Ctrl, until another key goes down.
    control_time: Cell<Option<u32>>,
    meanings: Meanings,
    pub(super) typing: Typing,
}

impl Keyboard {
    pub(super) fn new() -> Self {
        Self { control_time: Cell::new(None), meanings: Meanings::new(), typing: Typing::default() }
    }
}

fn message_time() -> u32 {
    // SAFETY: it takes nothing.
    unsafe { GetMessageTime() }.cast_unsigned()
}

fn locks() -> Modifiers {
    // SAFETY: it takes no pointer.
    let is_on = |key: VIRTUAL_KEY| unsafe { GetKeyState(key.into()) } & 1 != 0;
    [
        (VK_CAPITAL, Modifiers::CAPS_LOCK),
        (VK_NUMLOCK, Modifiers::NUM_LOCK),
        (VK_SCROLL, Modifiers::SCROLL_LOCK),
    ]
    .into_iter()
    .filter_map(|(key, lock)| is_on(key).then_some(lock))
    .collect()
}

/// The keys that switch the mode of a Korean or Japanese IME report only presses.
fn has_no_release(message: Message) -> bool {
    matches!(message.scan_code() & 0xFF, 0xF1 | 0xF2)
        || (VK_OEM_ATTN..=VK_ATTN).contains(&message.virtual_key())
}

/// Shift and Num Lock can change a numpad key's virtual key while it is down. Windows then misses the release
/// of the first, and calls its next press a repeat.
fn is_shared_with_numpad(virtual_key: VIRTUAL_KEY) -> bool {
    matches!(virtual_key, VK_CLEAR | VK_PRIOR..=VK_DOWN | VK_INSERT | VK_DELETE | VK_NUMPAD0..=VK_NUMPAD9 | VK_DECIMAL)
}

/// Windows puts a left Ctrl before each message of AltGr, with the same time.
fn precedes_alt_graph(message: Message) -> bool {
    let time = message_time();
    peek(WM_KEYFIRST, WM_KEYLAST, PM_NOREMOVE).is_some_and(|next| {
        let after = Message { hwnd: next.hwnd, id: next.message, wparam: next.wParam, lparam: next.lParam };
        next.time == time
            && after.virtual_key() == VK_MENU
            && keys::code(after.scan_code()) == Code::AltRight
            && after.is_key_down() == message.is_key_down()
    })
}

impl EventThread {
    pub(super) fn on_key(&self, pane: &Pane, message: Message) {
        let (virtual_key, pressed) = (message.virtual_key(), message.is_key_down());
        self.mend_focus(pane);
        pane.text.press_was_kept.set(false);
        // One is text with no key behind it, and the other a key that the IME has used up.
        if virtual_key == VK_PACKET || (virtual_key == VK_PROCESSKEY && pressed) {
            return;
        }
        // Programs that inject keys often leave the scan code out.
        let scan_code = match message.scan_code() {
            extended @ (0 | 0xE000) => extended | map_key(virtual_key, MAPVK_VK_TO_VSC_EX),
            scan_code => scan_code,
        };
        let code = keys::code(scan_code);
        let alt_graph_down = self.holds.any(|hold| hold.key == Some(Key::Named(NamedKey::AltGraph)));
        let had_focus = pane.has_focus.get();
        if code == Code::ControlLeft && (pressed || alt_graph_down) && precedes_alt_graph(message) {
            return pane.text.alt_graph_follows.set(pressed);
        }
        if had_focus && !pane.has_focus.get() {
            // Looking ahead has delivered a loss of focus, so no release would follow.
            return;
        }
        let is_this_key = |hold: &Hold| hold.control == code.into();
        if pressed {
            self.take_back_false_control(pane, code);
        }
        if pressed && !message.key_was_down() {
            // It has been up since, so the doubt was right.
            self.release(|hold| is_this_key(hold) && hold.doubted, true);
        }
        if pressed || (code == Code::PrintScreen && !self.holds.any(is_this_key)) {
            self.press(pane, code, Press::new(virtual_key, scan_code, self.link.modifiers()), message);
        }
        if !pressed || has_no_release(message) {
            self.release(is_this_key, pressed);
        }
        if matches!(virtual_key, VK_CAPITAL | VK_NUMLOCK | VK_SCROLL) {
            pane.report(EventKind::ModifiersChanged(locks()));
        }
    }

    /// A keyboard hook runs between the two messages of AltGr, so we may have looked ahead too soon.
    fn take_back_false_control(&self, pane: &Pane, code: Code) {
        let is_control = |hold: &Hold| hold.control == Code::ControlLeft.into();
        let time = Some(message_time());
        let presses_control = code == Code::ControlLeft && !self.holds.any(is_control);
        let control_time = self.keyboard.control_time.replace(time.filter(|_| presses_control));
        if code == Code::AltRight && control_time == time {
            self.release(is_control, true);
            pane.text.alt_graph_follows.set(true);
        }
    }

    fn press(&self, pane: &Pane, code: Code, press: Press, message: Message) {
        let twin = MODIFIERS.iter().find(|(modifier, _)| *modifier == code).filter(|_| {
            // A layout can put another key in a modifier's place.
            matches!(message.virtual_key(), VK_SHIFT | VK_CONTROL | VK_MENU)
        });
        let virtual_key = twin.map_or(message.virtual_key(), |(_, virtual_key)| *virtual_key);
        // The repeat of a key that went down in another window, or that we have released meanwhile.
        let stray = message.is_key_down()
            && message.key_was_down()
            && twin.is_none()
            && !has_no_release(message)
            && !is_shared_with_numpad(virtual_key);
        if stray && !self.holds.any(|hold| hold.control == code.into() || hold.virtual_key == virtual_key) {
            return;
        }
        let key = match pane.text.alt_graph_follows.take() {
            true => Key::Named(NamedKey::AltGraph),
            false => self.keyboard.meanings.of(press),
        };
        let types = matches!(key, Key::Character(_) | Key::Named(NamedKey::Dead));
        let kept = types && message.id == WM_KEYDOWN && !pane.text.on.get();
        pane.text.press_was_kept.set(kept);
        self.keyboard.typing.expected.update(|expected| expected && types);
        let stroke = kept.then(|| Stroke::Untranslated(press.to_bits()));
        self.report_press(pane, KeyEvent::new(code, key, true), virtual_key, stroke);
    }

    fn report_press(&self, pane: &Pane, press: KeyEvent, virtual_key: VIRTUAL_KEY, stroke: Option<Stroke>) {
        self.hold(Hold::of_key(pane, press, virtual_key));
        self.finish_typing();
        if self.keyboard.typing.expected.take() && !press.synthetic {
            self.keyboard.typing.key.set(Some((pane.id, press)));
        } else {
            self.link.report_typing(pane.id, Some(press), stroke);
        }
    }

    /// A Shift-click can bring the focus, and must be one. With right Alt down, Ctrl may be AltGr's.
    pub(super) fn adopt_modifiers(&self, pane: &Pane) {
        pane.report(EventKind::ModifiersChanged(locks()));
        for (code, virtual_key) in MODIFIERS {
            if is_really_down(virtual_key) && !(code == Code::ControlLeft && is_really_down(VK_RMENU)) {
                let key = Key::Named(keys::named(virtual_key).unwrap_or_default());
                let press = KeyEvent { synthetic: true, ..KeyEvent::new(code, key, true) };
                self.report_press(pane, press, virtual_key, None);
            }
        }
    }

    pub(super) fn on_layout_changed(&self, pane: &Pane) {
        self.keyboard.meanings.forget();
        pane.report(EventKind::LayoutChanged);
    }
}
