//! The screen, and another program's window, on Windows.

use std::time::Duration;

use freewheel_rig::{self as rig, Desktop, Gesture, Rect, wait_until};
use windows::Win32::Foundation::HWND;
use windows::Win32::Graphics::Gdi::{GetDC, GetPixel, HDC, ReleaseDC};
use windows::Win32::UI::WindowsAndMessaging::*;

use crate::picture::Area;

pub const LEAST_HEIGHT: i32 = 0;

/// The rig's drags go out and come back in this many steps.
const STEPS_OF_A_SWING: i32 = 40;
/// That of an ordinary mouse.
const STEP_TIME: Duration = Duration::from_millis(8);

pub struct Screen(HDC);

impl Screen {
    pub fn open() -> Self {
        // SAFETY: no window means the whole screen.
        Self(unsafe { GetDC(None) })
    }

    /// `None` off the screen.
    pub fn pixel(&self, (x, y): (i32, i32)) -> Option<[u8; 3]> {
        // SAFETY: the device context is ours.
        let [red, green, blue, invalid] = unsafe { GetPixel(self.0, x, y) }.0.to_le_bytes();
        (invalid == 0).then_some([red, green, blue])
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // SAFETY: the device context is ours, and is not used again.
        unsafe { ReleaseDC(None, self.0) };
    }
}

pub struct Window(isize);

impl Window {
    pub fn find(_: &Screen, title: &str) -> Self {
        Self(rig::find_window(title))
    }

    pub fn content(&self) -> Area {
        let Rect { x, y, width, height } = rig::client_rect(self.0);
        Area { x, y, width, height }
    }

    /// Sets the size of the content.
    pub fn resize(&self, width: i32, height: i32) {
        let (frame, content) = (rig::window_rect(self.0), self.content());
        let (width, height) = (width + frame.width - content.width, height + frame.height - content.height);
        // SAFETY: a stale handle only makes the call fail.
        unsafe { SetWindowPos(self.hwnd(), None, 0, 0, width, height, SWP_NOMOVE | SWP_NOZORDER) }.unwrap();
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

    pub fn minimize(&self) {
        self.show(SW_MINIMIZE, true);
    }

    pub fn restore(&self) {
        self.show(SW_RESTORE, false);
    }

    pub fn close(&self) {
        rig::request_close(self.0);
    }

    fn show(&self, command: SHOW_WINDOW_CMD, minimized: bool) {
        // SAFETY: a stale handle only makes the call fail.
        unsafe { ShowWindowAsync(self.hwnd(), command) }.unwrap();
        // SAFETY: as above.
        wait_until(
            "the window to be minimised or restored",
            || unsafe { IsIconic(self.hwnd()) } == minimized,
        );
    }

    fn hwnd(&self) -> HWND {
        HWND(self.0 as _)
    }
}
