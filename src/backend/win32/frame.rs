//! A window's frame: its style, the limits on its size, and a frame that the app draws.
//!
//! A window without decorations keeps the style of an ordinary one, since snapping and the
//! animations depend on it. It merely claims the whole of itself as content, and answers hit tests.

use std::cell::Cell;

use dpi::{PhysicalPosition, PhysicalSize, Size};
use windows_sys::Win32::Foundation::{LRESULT, POINT, RECT};
use windows_sys::Win32::Graphics::Gdi::IntersectRect;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::ReleaseCapture;
use windows_sys::Win32::UI::Shell::{ABM_GETSTATE, ABS_AUTOHIDE, APPBARDATA, SHAppBarMessage};
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::decode::{EDGES, Message};
use super::geometry::size_of;
use super::window::Pane;
use super::{cursor, monitor};
use crate::window::SizeLimits;
use crate::{Edge, WindowPart};

#[derive(Default)]
pub(super) struct Frame {
    pub(super) undecorated: Cell<bool>,
    pub(super) fixed_size: Cell<bool>,
    pub(super) limits: Cell<SizeLimits>,
    pub(super) aspect_ratio: Cell<Option<f64>>,
}

fn hit_code(edge: Option<Edge>) -> u32 {
    (HTLEFT..).zip(EDGES).find(|(_, other)| Some(*other) == edge).map_or(HTCAPTION, |(code, _)| code)
}

/// A maximised window hangs over the edges by the border that it would have had.
fn maximized_content(frame: RECT) -> RECT {
    let areas = monitor::areas(monitor::nearest(&frame));
    let mut content = frame;
    // SAFETY: all three are rectangles, and the first is writable.
    unsafe { IntersectRect(&mut content, &frame, &areas.rcWork) };
    let mut bar = APPBARDATA { cbSize: std::mem::size_of::<APPBARDATA>() as u32, ..APPBARDATA::default() };
    // SAFETY: `bar` is writable and states its size.
    let mut bar_hides = || unsafe { SHAppBarMessage(ABM_GETSTATE, &mut bar) } as u32 & ABS_AUTOHIDE != 0;
    // A window that covers the monitor counts as fullscreen, and the task bar would never come out.
    content.bottom -= i32::from(content.bottom == areas.rcMonitor.bottom && bar_hides());
    content
}

impl Pane {
    /// The style's bits for a window that does not fill a monitor.
    pub(super) fn windowed_style(&self) -> u32 {
        WS_OVERLAPPEDWINDOW & !if self.frame.fixed_size.get() { WS_THICKFRAME | WS_MAXIMIZEBOX } else { 0 }
    }

    pub(super) fn set_style(&self, clear: u32, set: u32) {
        // SAFETY: it takes only a handle.
        unsafe { SetWindowLongW(self.hwnd, GWL_STYLE, (self.style() & !clear | set) as i32) };
    }

    /// Changes the frame, and keeps the size of the content.
    pub(super) fn reframe(&self, change: impl FnOnce(&Frame)) {
        let content = self.restored_content_size();
        change(&self.frame);
        if !self.is_fullscreen() {
            self.set_style(WS_OVERLAPPEDWINDOW, self.windowed_style());
        }
        self.set_size(content.into());
        self.place(RECT::default(), SWP_NOMOVE | SWP_NOSIZE | SWP_FRAMECHANGED);
    }

    pub(super) fn on_calculate_content(&self, message: Message) -> Option<LRESULT> {
        if !self.frame.undecorated.get() && !self.is_fullscreen() {
            return None;
        }
        if self.is_maximized() {
            let content = message.lparam as *mut RECT;
            // SAFETY: `lParam` points to a rectangle, or to a struct that begins with one.
            let visible = maximized_content(unsafe { *content });
            // SAFETY: it is there for us to change.
            unsafe { *content = visible };
        }
        Some(0)
    }

    /// Windows would paint the old frame over the content, unless told by this -1.
    pub(super) fn on_frame_activation(&self, message: Message) -> Option<LRESULT> {
        self.frame.undecorated.get().then(|| Message { lparam: -1, ..message }.default())
    }

    /// A point of the desktop, as frame messages carry it, in terms of the content.
    pub(super) fn in_content(&self, point: PhysicalPosition<f64>) -> PhysicalPosition<f64> {
        let origin = self.content_origin();
        PhysicalPosition::new(point.x - f64::from(origin.x), point.y - f64::from(origin.y))
    }

    pub(super) fn on_hit_test(&self, message: Message) -> LRESULT {
        let system = if self.frame.undecorated.get() { HTCLIENT as LRESULT } else { message.default() };
        if system != HTCLIENT as LRESULT {
            return system;
        }
        let code = match self.link.part_at(self.id, self.in_content(message.point())) {
            WindowPart::Title => HTCAPTION,
            WindowPart::Edge(edge) => hit_code(Some(edge)),
            // The link works the buttons. Windows has to know of this one, to offer its snap layouts.
            WindowPart::Maximize => HTMAXBUTTON,
            _ => HTCLIENT,
        };
        code as LRESULT
    }

    /// For a frame message about a Maximise button that the app draws, the same message for the content.
    pub(super) fn as_content_message(&self, message: Message) -> Option<Message> {
        let point = (message.wparam as u32 == HTMAXBUTTON).then(|| self.in_content(message.point()))?;
        (self.link.part_at(self.id, point) == WindowPart::Maximize).then(|| {
            Message { id: message.id - WM_NCMOUSEMOVE + WM_MOUSEMOVE, wparam: 0, ..message }.at(point.cast())
        })
    }

    /// `DefWindowProc` opens the window's menu only for a title that lies outside the content.
    pub(super) fn is_right_click_on_own_title(&self, message: Message) -> bool {
        matches!((message.id, message.wparam as u32), (WM_NCRBUTTONDOWN..=WM_NCRBUTTONDBLCLK, HTCAPTION))
            && self.link.part_at(self.id, self.in_content(message.point())) == WindowPart::Title
    }

    /// Opens the window's menu at a point of the desktop, and returns when it closes.
    pub(super) fn show_system_menu(&self, PhysicalPosition { x, y }: PhysicalPosition<i32>) {
        // SAFETY: it takes only a handle.
        let menu = unsafe { GetSystemMenu(self.hwnd, 0) };
        let (maximized, sizable) =
            (self.is_maximized(), !self.is_maximized() && !self.frame.fixed_size.get());
        for (item, on) in
            [(SC_RESTORE, maximized), (SC_MOVE, !maximized), (SC_SIZE, sizable), (SC_MAXIMIZE, sizable)]
        {
            // SAFETY: it takes only a handle.
            unsafe { EnableMenuItem(menu, item, if on { MF_ENABLED } else { MF_GRAYED }) };
        }
        // SAFETY: the last argument is unused.
        let chosen = unsafe {
            TrackPopupMenu(menu, TPM_RETURNCMD | TPM_RIGHTBUTTON, x, y, 0, self.hwnd, std::ptr::null())
        };
        if chosen != 0 {
            // SAFETY: the message carries no pointer.
            unsafe { PostMessageW(self.hwnd, WM_SYSCOMMAND, chosen as usize, 0) };
        }
    }

    /// Turns a press on the content into one on the frame, if the button is still down.
    pub(super) fn begin_drag(&self, edge: Option<Edge>) {
        if self.pointer.captured.get() {
            let POINT { x, y } = cursor::position();
            let press =
                Message { hwnd: self.hwnd, id: WM_NCLBUTTONDOWN, wparam: hit_code(edge) as usize, lparam: 0 };
            // SAFETY: it takes nothing.
            unsafe { ReleaseCapture() };
            // SAFETY: the message carries no pointer.
            unsafe {
                PostMessageW(self.hwnd, press.id, press.wparam, press.at(PhysicalPosition::new(x, y)).lparam)
            };
        }
    }

    pub(super) fn on_size_limits(&self, message: Message) {
        // SAFETY: this message's `lParam` points to the limits, for us to change.
        let info = unsafe { &mut *(message.lparam as *mut MINMAXINFO) };
        let framed = |size: Size| {
            let PhysicalSize { width, height } = self.outer_size(size.to_physical(self.scale())).cast();
            POINT { x: width, y: height }
        };
        let limits = if self.is_fullscreen() { SizeLimits::default() } else { self.frame.limits.get() };
        info.ptMinTrackSize = limits.min.map_or(info.ptMinTrackSize, framed);
        info.ptMaxTrackSize = limits.max.map_or(info.ptMaxTrackSize, framed);
    }

    pub(super) fn on_sizing(&self, message: Message) -> LRESULT {
        self.geometry.user_is_sizing.set(true);
        if let (Some(ratio), Some(edge)) = (self.frame.aspect_ratio.get(), message.sizing_edge()) {
            // SAFETY: this message's `lParam` points to the frame's rectangle, for us to change.
            let rect = unsafe { &mut *(message.lparam as *mut RECT) };
            let content = self.frame.limits.get().keep_ratio(
                self.content_size(size_of(*rect)),
                ratio,
                edge,
                self.scale(),
            );
            let PhysicalSize::<i32> { width, height } = self.outer_size(content).cast();
            match edge {
                Edge::Left | Edge::TopLeft | Edge::BottomLeft => rect.left = rect.right - width,
                _ => rect.right = rect.left + width,
            }
            match edge {
                Edge::Top | Edge::TopLeft | Edge::TopRight => rect.top = rect.bottom - height,
                _ => rect.bottom = rect.top + height,
            }
        }
        1
    }
}
