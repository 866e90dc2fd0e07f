//! The pointer's position and buttons, from the ordinary mouse messages.

use std::cell::{Cell, RefCell};

use windows_sys::Win32::Foundation::{HWND, LRESULT};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::*;
use windows_sys::Win32::UI::WindowsAndMessaging::WM_XBUTTONDOWN;

use super::cursor::CursorHandle;
use super::decode::Message;
use super::keyboard::is_really_down;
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
    /// One bit for each button that has gone down under this capture, and not come up.
    buttons: Cell<u8>,
    /// One of them went down while another window was in front, which may have been sent its release.
    pressed_behind: Cell<bool>,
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

    pub(super) fn on_capture_changed(&self, message: Message) {
        if message.lparam as HWND != self.hwnd && self.pointer.captured.take() {
            self.link.report_lost(self.id, |control| matches!(control, crate::Control::Button(_)));
            self.track_leaving();
        }
    }

    /// A window that is hidden or minimised may be sent no release. Losing the capture makes up for it.
    pub(super) fn lose_capture(&self) {
        if self.pointer.captured.get() {
            // SAFETY: it takes nothing.
            unsafe { ReleaseCapture() };
        }
    }

    /// Whether a button that went down under this capture still is. Left and right may be swapped.
    pub(super) fn holds_a_real_button(&self) -> bool {
        let sides = [VK_LBUTTON, VK_RBUTTON].as_slice();
        let keys = [sides, sides, &[VK_MBUTTON], &[VK_XBUTTON1], &[VK_XBUTTON2]];
        let held = (0..).zip(keys).filter(|(bit, _)| self.pointer.buttons.get() & (1 << bit) != 0);
        held.flat_map(|(_, keys)| keys).any(|key| is_really_down(*key))
    }

    fn set_capture(&self, wanted: bool) {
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
        self.notice_foreground(pane);
        let (button, pressed) = message.button();
        if pressed || pane.pointer.captured.get() {
            pane.on_pointer_move(message);
        }
        self.raw.around_click(button, pressed, || {
            pane.report(EventKind::Button(ButtonEvent::new(button, pressed)))
        });
        let (bit, before) =
            (1 << button as u8, if pane.pointer.captured.get() { pane.pointer.buttons.get() } else { 0 });
        pane.pointer.buttons.set(if pressed { before | bit } else { before & !bit });
        let doubtful = pane.pointer.captured.get() && pane.pointer.pressed_behind.get();
        let is_behind = !(pane.has_focus.get() && pane.is_active.get());
        pane.pointer.pressed_behind.set(doubtful || (pressed && is_behind));
        if doubtful && !pressed && !message.any_button_down() {
            pane.lose_capture();
        }
        // Either count can be too high: ours after a lost release, and Wine's after a backlog of clicks.
        pane.set_capture(pressed || (pane.pointer.buttons.get() != 0 && message.any_button_down()));
        // The press may have waited in the queue while the window went away.
        if pressed && (!pane.is_visible() || pane.is_minimized()) {
            pane.lose_capture();
        }
        // The messages of the side buttons want `TRUE`.
        (message.id >= WM_XBUTTONDOWN).into()
    }
}
