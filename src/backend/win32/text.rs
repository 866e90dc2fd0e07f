//! Typed text and the IME, both of which cost nothing until the app asks for text.

use std::cell::{Cell, RefCell};
use std::ptr::null_mut;

use dpi::{PhysicalPosition, PhysicalSize, Position, Size};
use windows_sys::Win32::Foundation::{LRESULT, POINT, RECT};
use windows_sys::Win32::UI::Input::Ime::*;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::VK_PACKET;
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::decode::Message;
use super::layout;
use super::thread::EventThread;
use super::window::Pane;
use crate::input::Stroke;
use crate::{EventKind, KeyEvent, WindowId};

#[derive(Default)]
pub(super) struct Text {
    pub(super) on: Cell<bool>,
    ime_barred: Cell<bool>,
    /// The last key message was a press that has been kept, to be translated later if need be.
    pub(super) press_was_kept: Cell<bool>,
    /// The last key message was the false Ctrl that comes before AltGr.
    pub(super) alt_graph_follows: Cell<bool>,
    high_surrogate: Cell<Option<u16>>,
    has_ime: Cell<bool>,
    has_preedit: Cell<bool>,
    caret: Cell<Option<(Position, Size)>>,
}

/// Windows sends a key's characters as later messages. The key waits for them, so that no frame falls between.
#[derive(Default)]
pub(super) struct Typing {
    /// Our own loop is dispatching a press, and will fetch its characters next.
    pub(super) expected: Cell<bool>,
    pub(super) key: Cell<Option<(WindowId, KeyEvent)>>,
    strokes: RefCell<Vec<Stroke>>,
}

/// The character that `unit` completes. Half of a surrogate pair on its own is dropped.
fn join_surrogates(pending: &Cell<Option<u16>>, unit: u16) -> Option<char> {
    let high = pending.replace((0xD800..0xDC00).contains(&unit).then_some(unit));
    char::decode_utf16(high.into_iter().chain([unit])).last()?.ok()
}

/// Where the UTF-16 unit with this index lies in the decoded text.
fn byte_offset(units: &[u16], index: usize) -> usize {
    let before = String::from_utf16_lossy(&units[..index.min(units.len())]);
    String::from_utf16_lossy(units).floor_char_boundary(before.len())
}

impl EventThread {
    /// Whether to call `TranslateMessage`. Alt+Space needs it, and so may windows that are not ours.
    /// The character of a `VK_PACKET` could not be recovered later.
    pub(super) fn needs_translation(&self, message: &MSG) -> bool {
        match message.message {
            WM_SYSKEYDOWN | WM_SYSKEYUP => true,
            WM_KEYDOWN | WM_KEYUP => {
                message.wParam as u16 == VK_PACKET
                    || self.pane(message.hwnd).is_none_or(|pane| pane.text.on.get())
            }
            _ => false,
        }
    }

    pub(super) fn on_character(&self, pane: &Pane, message: Message) {
        // A dialog's loop translates our keys whether we like it or not, which must not double them.
        if !pane.text.press_was_kept.get()
            && let Some(character) = join_surrogates(&pane.text.high_surrogate, message.wparam as u16)
        {
            let stroke = Stroke::Character(character);
            match self.keyboard.typing.key.get() {
                Some((window, _)) if window == pane.id => {
                    self.keyboard.typing.strokes.borrow_mut().push(stroke)
                }
                _ => self.link.report_typing(pane.id, None, [stroke]),
            }
        }
    }

    /// Reports the key that waits for its characters, if one does.
    pub(super) fn finish_typing(&self) {
        if let Some((window, key)) = self.keyboard.typing.key.take() {
            self.link.report_typing(window, Some(key), self.keyboard.typing.strokes.borrow_mut().drain(..));
        }
    }
}

impl Pane {
    pub(super) fn set_text_input(&self, on: bool) {
        if self.text.on.replace(on) && !on {
            layout::drop_dead_key();
        }
        self.attach_ime();
    }

    pub(super) fn set_text_uses_ime(&self, allowed: bool) {
        self.text.ime_barred.set(!allowed);
        self.attach_ime();
    }

    fn attach_ime(&self) {
        let on = self.text.on.get() && !self.text.ime_barred.get();
        if self.text.has_ime.replace(on) && !on {
            // SAFETY: the context is this window's.
            self.with_ime(|context| unsafe { ImmNotifyIME(context, NI_COMPOSITIONSTR, CPS_CANCEL, 0) });
            self.end_preedit();
        }
        // An IME sees keys as they are retrieved, translated or not, so it has to be detached.
        // SAFETY: no context means none, or with this flag the thread's own.
        unsafe { ImmAssociateContextEx(self.hwnd, null_mut(), if on { IACE_DEFAULT } else { 0 }) };
        self.place_ime();
    }

    /// Alt with a letter would beep for want of a menu. Alt+Space opens the window's own.
    pub(super) fn on_system_character(&self, message: Message) -> Option<LRESULT> {
        (message.wparam != usize::from(b' ') && !self.has_menu_bar()).then_some(0)
    }

    /// The app draws the preedit, so the IME must not.
    pub(super) fn on_ime_context(&self, message: Message) -> LRESULT {
        Message { lparam: message.lparam & !(ISC_SHOWUICOMPOSITIONWINDOW as isize), ..message }.default()
    }

    /// Not passed on, or Windows would send the result again as characters.
    pub(super) fn on_composition(&self, message: Message) {
        let changed = message.lparam as u32;
        self.with_ime(|context| {
            if changed & GCS_RESULTSTR != 0 {
                self.end_preedit();
                self.report(EventKind::Text(String::from_utf16_lossy(&composition(context, GCS_RESULTSTR))));
            }
            if changed & GCS_COMPSTR != 0 {
                // SAFETY: for the cursor's position there is no buffer.
                let cursor = unsafe { ImmGetCompositionStringW(context, GCS_CURSORPOS, null_mut(), 0) };
                self.report_preedit(&composition(context, GCS_COMPSTR), usize::try_from(cursor).ok());
            } else if changed == 0 {
                self.end_preedit();
            }
        });
    }

    fn report_preedit(&self, units: &[u16], cursor: Option<usize>) {
        if self.text.has_preedit.replace(!units.is_empty()) || !units.is_empty() {
            let cursor = cursor.filter(|_| !units.is_empty()).map(|index| byte_offset(units, index));
            self.report(EventKind::Preedit {
                text: String::from_utf16_lossy(units),
                cursor: cursor.map(|at| at..at),
            });
        }
    }

    pub(super) fn end_preedit(&self) {
        self.report_preedit(&[], None);
    }

    pub(super) fn set_caret(&self, position: Position, size: Size) {
        self.text.caret.set(Some((position, size)));
        self.place_ime();
    }

    pub(super) fn place_ime(&self) {
        let Some((position, size)) = self.text.caret.get() else { return };
        let PhysicalPosition::<i32> { x, y } = position.to_physical(self.scale());
        let PhysicalSize::<i32> { width, height } = size.to_physical(self.scale());
        let area = RECT { left: x, top: y, right: x.saturating_add(width), bottom: y.saturating_add(height) };
        let corner = POINT { x, y };
        // Some IMEs follow the one form, and some the other.
        let preedit = COMPOSITIONFORM { dwStyle: CFS_POINT, ptCurrentPos: corner, rcArea: area };
        let candidates =
            CANDIDATEFORM { dwIndex: 0, dwStyle: CFS_EXCLUDE, ptCurrentPos: corner, rcArea: area };
        self.with_ime(|context| {
            // SAFETY: the context is this window's, and the form is readable.
            unsafe { ImmSetCompositionWindow(context, &preedit) };
            // SAFETY: as above.
            unsafe { ImmSetCandidateWindow(context, &candidates) };
        });
    }

    /// Does nothing while the IME is detached.
    fn with_ime<T>(&self, use_context: impl FnOnce(HIMC) -> T) {
        // SAFETY: it takes only a handle.
        let context = unsafe { ImmGetContext(self.hwnd) };
        if !context.is_null() {
            use_context(context);
            // SAFETY: this pairs with the call above.
            unsafe { ImmReleaseContext(self.hwnd, context) };
        }
    }
}

fn composition(context: HIMC, which: IME_COMPOSITION_STRING) -> Vec<u16> {
    // SAFETY: with no buffer the call gives the length in bytes.
    let bytes = unsafe { ImmGetCompositionStringW(context, which, null_mut(), 0) }.max(0) as usize;
    let mut units = vec![0; bytes / 2];
    // SAFETY: the buffer has the stated number of bytes.
    unsafe {
        ImmGetCompositionStringW(context, which, units.as_mut_ptr().cast(), size_of_val(&*units) as u32)
    };
    units
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn surrogates_pair_up_and_a_lone_one_harms_nothing() {
        let pending = Cell::new(None);
        let typed = [0xD83D, 0xDE04, 0xD83D, 0x61, 0xDE04, 0x62]
            .into_iter()
            .filter_map(|unit| join_surrogates(&pending, unit));
        assert_eq!(typed.collect::<String>(), "\u{1F604}ab");
    }

    #[test]
    fn the_ime_cursor_always_lands_between_characters() {
        let units: Vec<u16> = "に\u{1F604}a".encode_utf16().collect();
        assert_eq!([0, 1, 2, 3, 4, 9].map(|index| byte_offset(&units, index)), [0, 3, 3, 7, 8, 8]);
    }
}
