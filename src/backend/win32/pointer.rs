//! The pointer's position and buttons, from the ordinary mouse messages.

use std::cell::{Cell, RefCell};

use windows_sys::Win32::Foundation::{HWND, LRESULT};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::*;
use windows_sys::Win32::UI::WindowsAndMessaging::WM_XBUTTONDOWN;

use super::cursor::CursorHandle;
use super::decode::Message;
use super::holds::Hold;
use super::thread::EventThread;
use super::window::Pane;
use crate::{ButtonEvent, EventKind, Grab, PhysicalPosition};

#[derive(Default)]
pub(super) struct Pointer {
    pub(super) cursor: RefCell<CursorHandle>,
    pub(super) grab: Cell<Grab>,
    /// Where in the content a locked cursor is held.
    pub(super) anchor: Cell<Option<PhysicalPosition<f64>>>,
    /// The area that Windows will tell us of when the pointer leaves it, or zero.
    tracked: Cell<TRACKMOUSEEVENT_FLAGS>,
    /// We hold the capture, so that a drag which leaves the window still reports.
    pub(super) captured: Cell<bool>,
}

impl Pane {
    pub(super) fn on_pointer_move(&self, message: Message) {
        if self.pointer.anchor.get().is_some_and(|anchor| anchor != message.point()) {
            self.renew_grab();
        }
        self.on_pointer_over(TME_LEAVE, message);
    }

    /// Of the frame, only a Maximise button that the app draws reports the pointer.
    pub(super) fn on_frame_pointer_move(&self, message: Message) {
        match self.as_content_message(message) {
            Some(message) => self.on_pointer_over(TME_LEAVE | TME_NONCLIENT, message),
            None => self.on_pointer_leave(),
        }
    }

    fn on_pointer_over(&self, area: TRACKMOUSEEVENT_FLAGS, message: Message) {
        if self.pointer.tracked.replace(area) != area {
            self.track_leaving();
            self.report(EventKind::PointerEntered);
        }
        self.report(EventKind::PointerMoved(message.point()));
    }

    fn track_leaving(&self) {
        let size = size_of::<TRACKMOUSEEVENT>() as u32;
        let mut request = TRACKMOUSEEVENT {
            cbSize: size,
            dwFlags: TME_LEAVE | self.pointer.tracked.get(),
            hwndTrack: self.hwnd,
            dwHoverTime: 0,
        };
        // SAFETY: `request` is writable and states its size.
        unsafe { TrackMouseEvent(&mut request) };
    }

    pub(super) fn on_pointer_leave(&self) {
        self.renew_grab();
        if !self.pointer.captured.get() && self.pointer.tracked.take() != 0 {
            self.report(EventKind::PointerLeft);
        }
    }

    pub(super) fn set_capture(&self, wanted: bool) {
        match (self.pointer.captured.replace(wanted), wanted) {
            // SAFETY: it takes only a handle.
            (false, true) => _ = unsafe { SetCapture(self.hwnd) },
            (true, false) => {
                // SAFETY: it takes nothing.
                unsafe { ReleaseCapture() };
                // If the drag ended outside, this brings the leave that we put off.
                self.track_leaving();
            }
            _ => {}
        }
    }
}

impl EventThread {
    pub(super) fn on_button(&self, pane: &Pane, message: Message) -> LRESULT {
        self.mend_focus(pane);
        let (button, pressed) = message.button();
        if pressed || pane.pointer.captured.get() {
            pane.on_pointer_move(message);
        }
        self.raw.around_click(button, pressed, || {
            // Before a press, this makes up a release that was lost.
            self.release(|hold| hold.control == button.into(), pressed);
            if pressed {
                self.hold(Hold::of_button(pane, button));
                pane.report(EventKind::Button(ButtonEvent::new(button, true)));
            }
        });
        if pressed {
            pane.set_capture(true);
        } else if !message.any_button_down() {
            self.doubt(|hold| hold.is_button_of(pane));
        }
        // The messages of the side buttons want `TRUE`.
        (message.id >= WM_XBUTTONDOWN).into()
    }

    pub(super) fn on_capture_changed(&self, pane: &Pane, message: Message) {
        if message.lparam as HWND != pane.hwnd {
            self.on_capture_lost(pane);
        }
    }

    pub(super) fn on_capture_lost(&self, pane: &Pane) {
        if pane.pointer.captured.take() {
            self.release(|hold| hold.is_button_of(pane), true);
            pane.track_leaving();
        }
    }
}
