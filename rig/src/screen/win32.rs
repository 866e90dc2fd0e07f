//! The screen, and another program's window, on Windows.

use std::ptr::null_mut;

use windows_sys::Win32::Foundation::HWND;
use windows_sys::Win32::Graphics::Gdi::{GetDC, GetPixel, HDC, ReleaseDC};
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::{Rect, STEP_TIME};
use crate::{Desktop, Gesture, client_rect, find_window, request_close, wait_until, window_rect};

/// The rig's drags go out and come back in this many steps.
const STEPS_OF_A_SWING: i32 = 40;

/// The whole screen.
pub struct Screen(HDC);

impl Screen {
    /// Panics if there is no desktop to look at.
    pub fn open() -> Self {
        // SAFETY: no window means the whole screen.
        Self(unsafe { GetDC(null_mut()) })
    }

    /// `None` off the screen.
    pub fn pixel(&self, (x, y): (i32, i32)) -> Option<[u8; 3]> {
        // SAFETY: the device context is ours.
        let [red, green, blue, invalid] = unsafe { GetPixel(self.0, x, y) }.to_le_bytes();
        (invalid == 0).then_some([red, green, blue])
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // SAFETY: the device context is ours, and is not used again.
        unsafe { ReleaseDC(null_mut(), self.0) };
    }
}

/// A top-level window of any program.
pub struct Window(isize);

impl Window {
    /// The least height of a content.
    pub const LEAST_HEIGHT: i32 = 0;

    /// Waits for a window with this title.
    pub fn find(_: &Screen, title: &str) -> Self {
        Self(find_window(title))
    }

    /// Where its content is on the screen.
    pub fn content(&self) -> Rect {
        client_rect(self.0)
    }

    /// Sets the size of the content.
    pub fn resize(&self, width: i32, height: i32) {
        let (frame, content) = (window_rect(self.0), self.content());
        let (width, height) = (width + frame.width - content.width, height + frame.height - content.height);
        // SAFETY: a stale handle only makes the call fail.
        let done =
            unsafe { SetWindowPos(self.hwnd(), null_mut(), 0, 0, width, height, SWP_NOMOVE | SWP_NOZORDER) };
        assert!(done != 0, "the window is gone");
    }

    /// Drags the corner out and back and then `last_steps` out, and calls `while_held` before letting go.
    pub fn drag_corner(&self, desktop: &Desktop, last_steps: i32, while_held: impl FnOnce()) {
        let mut drag = Gesture::Resize.begin(desktop, self.0);
        for _ in 1..STEPS_OF_A_SWING + last_steps {
            drag.step();
            std::thread::sleep(STEP_TIME);
        }
        while_held();
        assert!(drag.is_in_loop(), "the drag ended by itself");
        drag.end();
    }

    /// Minimises it, and waits for that.
    pub fn minimize(&self) {
        self.show(SW_MINIMIZE, true);
    }

    /// Restores it, and waits for that.
    pub fn restore(&self) {
        self.show(SW_RESTORE, false);
    }

    /// Asks it to close, as its Close button does.
    pub fn close(&self) {
        request_close(self.0);
    }

    fn show(&self, command: SHOW_WINDOW_CMD, minimized: bool) {
        // SAFETY: a stale handle only makes the call fail.
        assert!(unsafe { ShowWindowAsync(self.hwnd(), command) } != 0, "the window is gone");
        // SAFETY: as above.
        let is_minimized = || unsafe { IsIconic(self.hwnd()) } != 0;
        wait_until("the window to be minimised or restored", || is_minimized() == minimized);
    }

    fn hwnd(&self) -> HWND {
        self.0 as HWND
    }
}
