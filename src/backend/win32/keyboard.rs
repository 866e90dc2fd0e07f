//! Key messages, and the ways in which they mislead.
//!
//! AltGr arrives with a Ctrl that nobody pressed. Print Screen has no press. Menus, drags, a second Shift
//! and the Windows key's shortcuts all swallow releases, which we make up for from the keys' true state.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use keyboard_types::{Code, Modifiers, NamedKey};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::*;
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::decode::Message;
use super::keys::{self, MODIFIERS};
use super::layout::{Meanings, Press, map_key};
use super::text::Typing;
use super::thread::EventThread;
use super::wait::{peek, queued};
use super::window::Pane;
use crate::input::Stroke;
use crate::{EventKind, Key, KeyEvent, WindowId};

/// How often keys are checked whose release may not come: about once a frame.
const WATCH_INTERVAL: Duration = Duration::from_millis(10);

/// A key that we have reported as down.
#[derive(Clone, Copy)]
struct Down {
    window: WindowId,
    code: Code,
    key: Key,
    /// Left or right, where it has a twin.
    virtual_key: VIRTUAL_KEY,
}

impl Down {
    fn is_shift(&self) -> bool {
        matches!(self.virtual_key, VK_LSHIFT | VK_RSHIFT)
    }
}

pub(super) struct Keyboard {
    down: RefCell<Vec<Down>>,
    /// Both Shifts have been down since the last time that neither was.
    both_shifts: Cell<bool>,
    /// The focus has come, and presses from before may still be queued.
    refocused: Cell<bool>,
    meanings: Meanings,
    pub(super) typing: Typing,
}

impl Keyboard {
    pub(super) fn new() -> Self {
        Self {
            down: RefCell::new(Vec::with_capacity(32)),
            both_shifts: Cell::new(false),
            refocused: Cell::new(false),
            meanings: Meanings::new(),
            typing: Typing::default(),
        }
    }

    fn holds(&self, chosen: impl Fn(&Down) -> bool) -> bool {
        self.down.borrow().iter().any(chosen)
    }
}

pub(super) fn is_really_down(virtual_key: VIRTUAL_KEY) -> bool {
    // SAFETY: it takes no pointer.
    unsafe { GetAsyncKeyState(virtual_key.into()) < 0 }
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
    // SAFETY: it takes nothing.
    let time = unsafe { GetMessageTime() } as u32;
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
        self.notice_foreground(pane);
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
        let alt_graph_down = self.keyboard.holds(|down| down.key == Key::Named(NamedKey::AltGraph));
        let had_focus = pane.has_focus.get();
        if code == Code::ControlLeft && (pressed || alt_graph_down) && precedes_alt_graph(message) {
            return pane.text.alt_graph_follows.set(pressed);
        }
        if had_focus && !pane.has_focus.get() {
            // Looking ahead has delivered a loss of focus, so no release would follow.
            return;
        }
        if pressed || (code == Code::PrintScreen && !self.keyboard.holds(|down| down.code == code)) {
            self.press(pane, code, Press::new(virtual_key, scan_code, self.link.modifiers()), message);
        }
        if !pressed || has_no_release(message) {
            self.release(|down| down.code == code, pressed);
        }
        if matches!(virtual_key, VK_CAPITAL | VK_NUMLOCK | VK_SCROLL) {
            pane.report(EventKind::ModifiersChanged(locks()));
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
        if stray && !self.keyboard.holds(|down| down.code == code || down.virtual_key == virtual_key) {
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
        self.hold(Down { window: pane.id, code, key, virtual_key }, false, stroke);
    }

    fn hold(&self, down: Down, synthetic: bool, stroke: Option<Stroke>) {
        if !self.keyboard.holds(|other| other.code == down.code) {
            if down.is_shift() {
                self.keyboard.both_shifts.set(self.keyboard.holds(Down::is_shift));
            }
            self.keyboard.down.borrow_mut().push(down);
            self.keep_watching_keys();
        }
        let key = KeyEvent { synthetic, ..KeyEvent::new(down.code, down.key, true) };
        self.finish_typing();
        if self.keyboard.typing.expected.take() && !synthetic {
            self.keyboard.typing.key.set(Some((down.window, key)));
        } else {
            self.link.report_typing(down.window, Some(key), stroke);
        }
    }

    fn release(&self, chosen: impl Fn(&Down) -> bool, synthetic: bool) {
        self.finish_typing();
        let next = || self.keyboard.down.borrow_mut().extract_if(.., |down| chosen(down)).next();
        while let Some(Down { window, code, key, .. }) = next() {
            self.link
                .report(window, EventKind::Key(KeyEvent { synthetic, ..KeyEvent::new(code, key, false) }));
        }
    }

    /// Windows gives the focus also to a window that it has denied the foreground, which must not grab
    /// the cursor. So it counts only while the frame is drawn as active.
    pub(super) fn on_focus(&self, pane: &Pane, part: &Cell<bool>, on: bool) {
        let was_focused = pane.has_focus.get() && pane.is_active.get();
        part.set(on);
        let focused = pane.has_focus.get() && pane.is_active.get();
        if focused == was_focused && on {
            return;
        }
        self.release(|down| down.window == pane.id, true);
        pane.report(EventKind::Focused(focused));
        if !focused {
            return;
        }
        self.keyboard.refocused.set(true);
        pane.set_in_front(true);
        pane.report(EventKind::ModifiersChanged(locks()));
        // A Shift-click can bring the focus, and must be one. With right Alt down, Ctrl may be AltGr's.
        for (code, virtual_key) in MODIFIERS {
            if is_really_down(virtual_key) && !(code == Code::ControlLeft && is_really_down(VK_RMENU)) {
                let key = Key::Named(keys::named(virtual_key).unwrap_or_default());
                self.hold(Down { window: pane.id, code, key, virtual_key }, true, None);
            }
        }
    }

    /// A window that became active in the background is not always told when it then comes to the front.
    pub(super) fn notice_foreground(&self, pane: &Pane) {
        // SAFETY: it takes nothing.
        if pane.has_focus.get() && !pane.is_active.get() && unsafe { GetForegroundWindow() } == pane.hwnd {
            self.on_focus(pane, &pane.is_active, true);
        }
    }

    pub(super) fn on_layout_changed(&self, pane: &Pane) {
        self.keyboard.meanings.forget();
        pane.report(EventKind::LayoutChanged);
    }

    /// Windows sends one release for two Shifts, and none for a Windows key that opened something.
    fn is_unreliable(&self, down: &Down) -> bool {
        matches!(down.virtual_key, VK_LWIN | VK_RWIN) || (down.is_shift() && self.keyboard.both_shifts.get())
    }

    fn release_stuck_keys(&self) {
        // In this order, so that a release which is merely on its way is found in the queue.
        self.release(
            |down| self.is_unreliable(down) && !is_really_down(down.virtual_key) && queued(QS_KEY) == 0,
            true,
        );
    }

    /// In or after a modal loop, which keeps key messages to itself or leaves them in the queue.
    pub(super) fn release_lifted_keys(&self) {
        self.release(|down| !is_really_down(down.virtual_key), true);
    }

    /// The focus can go and return ahead of a queued press, whose release went to another window meanwhile.
    pub(super) fn review_presses_after_focus(&self) {
        if !self.keyboard.refocused.get() || queued(QS_KEY | QS_MOUSEBUTTON) != 0 {
            return;
        }
        self.keyboard.refocused.set(false);
        self.release_lifted_keys();
        let captor = self.panes.borrow().values().find(|pane| pane.pointer.captured.get()).cloned();
        captor.into_iter().filter(|pane| !pane.holds_a_real_button()).for_each(|pane| pane.lose_capture());
    }

    pub(super) fn watch_keys(&self) {
        if self.modal_depth.get() > 0 {
            self.release_lifted_keys()
        } else {
            self.release_stuck_keys()
        }
        self.keep_watching_keys();
    }

    pub(super) fn keep_watching_keys(&self) {
        if self.keyboard.holds(|down| self.modal_depth.get() > 0 || self.is_unreliable(down)) {
            self.reminder.set(WATCH_INTERVAL);
        }
    }
}
