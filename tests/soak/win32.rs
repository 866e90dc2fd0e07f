//! Windows, as the user and other programs see it.

#[path = "../win32/os.rs"]
#[allow(dead_code, reason = "the Win32 suite uses the rest")]
mod os;

use freewheel::{Code, Window};
use freewheel_rig::{self as rig, Desktop, ModalLoop};
pub use freewheel_rig::{ActiveGesture as Held, Gesture, wine_version};
use windows_sys::Win32::UI::WindowsAndMessaging::WM_NULL;

pub fn is_wayland() -> bool {
    false
}

/// A window that can be looked at from outside, without keeping it alive.
pub struct Native(isize);

impl Native {
    pub fn of(window: &Window) -> Option<Self> {
        Some(Self(os::hwnd(window)))
    }

    pub fn exists(&self) -> bool {
        os::exists(self.0)
    }

    pub fn title(&self) -> String {
        os::title(self.0)
    }

    /// Gives the message hook something to see.
    pub fn poke(&self) {
        os::send(self.0, WM_NULL, 0, 0);
    }
}

pub fn begin<'a>(gesture: Gesture, desktop: &'a Desktop, window: &Window, _origin: (i32, i32)) -> Held<'a> {
    gesture.begin(desktop, os::hwnd(window))
}

/// A stray click on a frame that has moved under the pointer can open a menu, and pick from it.
pub fn close_menus(desktop: &Desktop, window: &Window) {
    rig::wait_until("the event thread leaves its modal loop", || {
        // Wine leaves a menu open when another program takes the focus.
        window.request_focus().and(window.handle().on_event_thread(|| ())).unwrap();
        let modal_loop = rig::modal_loop(os::hwnd(window));
        if matches!(modal_loop, Some(ModalLoop::Menu | ModalLoop::MoveSize)) {
            desktop.tap(Code::Escape);
        }
        modal_loop.is_none()
    });
}
