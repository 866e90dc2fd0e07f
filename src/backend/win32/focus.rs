//! The keyboard focus.
//!
//! Windows gives it also to a window that it has denied the foreground, which must not grab the cursor. So
//! it counts only while the frame is drawn as active. Either half can go missing, and is then made up.

use std::cell::Cell;

use windows_sys::Win32::UI::Input::KeyboardAndMouse::{GetActiveWindow, GetFocus, SetFocus};
use windows_sys::Win32::UI::WindowsAndMessaging::GetForegroundWindow;

use super::thread::EventThread;
use super::window::Pane;
use crate::EventKind;

impl Pane {
    pub(super) fn is_focused(&self) -> bool {
        self.has_focus.get() && self.is_active.get()
    }

    /// A window that became active while it was minimised got no focus. It is not activated a second time,
    /// so neither restoring it nor a click would give it the keys.
    fn has_missed_the_keyboard(&self) -> bool {
        // SAFETY: it takes nothing.
        let is_active = || unsafe { GetActiveWindow() } == self.hwnd;
        // SAFETY: it takes nothing.
        let nobody_has_it = || unsafe { GetFocus() }.is_null();
        !self.has_focus.get() && self.is_visible() && !self.is_minimized() && is_active() && nobody_has_it()
    }

    /// A window that became active in the background is not always told when it then comes to the front.
    fn is_in_front_untold(&self) -> bool {
        // SAFETY: it takes nothing.
        self.has_focus.get() && !self.is_active.get() && unsafe { GetForegroundWindow() } == self.hwnd
    }
}

impl EventThread {
    /// One `half` of a window's focus has come or gone.
    pub(super) fn on_focus(&self, pane: &Pane, half: &Cell<bool>, on: bool) {
        let was_focused = pane.is_focused();
        half.set(on);
        let focused = pane.is_focused();
        if focused == was_focused && on {
            return;
        }
        self.holds.overtaken.set(true);
        self.release(|hold| hold.window == pane.id && hold.key.is_some(), true);
        self.doubt(|hold| hold.is_button_of(pane));
        pane.report(EventKind::Focused(focused));
        if focused {
            pane.set_in_front(true);
            self.adopt_modifiers(pane);
        }
    }

    /// After anything that can have brought a window to the front: a wish, a restore, a key or a click.
    pub(super) fn mend_focus(&self, pane: &Pane) {
        if pane.has_missed_the_keyboard() {
            // SAFETY: it takes only a handle.
            unsafe { SetFocus(pane.hwnd) };
        }
        if pane.is_in_front_untold() {
            self.on_focus(pane, &pane.is_active, true);
        }
    }
}
