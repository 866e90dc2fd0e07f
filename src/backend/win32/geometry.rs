//! A window's size, position, scale and monitor.

use std::cell::Cell;
use std::ptr::null_mut;

use dpi::{PhysicalPosition, PhysicalSize, Size};
use windows_sys::Win32::Foundation::{HWND, LRESULT, POINT, RECT, SIZE};
use windows_sys::Win32::Graphics::Gdi::{
    ClientToScreen, HMONITOR, MONITOR_DEFAULTTONEAREST, MONITORINFO, MonitorFromWindow,
};
use windows_sys::Win32::UI::HiDpi::{AdjustWindowRectExForDpi, GetDpiForWindow};
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::decode::Message;
use super::monitor;
use super::window::Pane;
use crate::EventKind;

pub(super) struct Geometry {
    dpi: Cell<u32>,
    monitor: Cell<HMONITOR>,
    minimized: Cell<bool>,
    /// Set by `WM_SIZING`, which only the user's resize sends. A renderer that resizes the window itself
    /// cannot draw until we return, so waiting for it would be a deadlock.
    pub(super) user_is_sizing: Cell<bool>,
}

impl Geometry {
    pub(super) fn new(hwnd: HWND) -> Self {
        // SAFETY: it takes only a handle.
        let dpi = unsafe { GetDpiForWindow(hwnd) };
        Self {
            dpi: Cell::new(dpi),
            monitor: Cell::new(null_mut()),
            minimized: Cell::new(false),
            user_is_sizing: Cell::new(false),
        }
    }
}

pub(super) fn scale_of(dpi: u32) -> f64 {
    f64::from(dpi.max(1)) / f64::from(USER_DEFAULT_SCREEN_DPI)
}

pub(super) fn size_of(rect: RECT) -> PhysicalSize<u32> {
    PhysicalSize::new(rect.right.abs_diff(rect.left), rect.bottom.abs_diff(rect.top))
}

impl Pane {
    pub(super) fn scale(&self) -> f64 {
        scale_of(self.geometry.dpi.get())
    }

    pub(super) fn content_rect(&self) -> RECT {
        let mut rect = RECT::default();
        // SAFETY: `rect` is writable.
        unsafe { GetClientRect(self.hwnd, &mut rect) };
        rect
    }

    /// Where on the desktop the content begins.
    pub(super) fn content_origin(&self) -> POINT {
        let mut origin = POINT::default();
        // SAFETY: `origin` is writable.
        unsafe { ClientToScreen(self.hwnd, &mut origin) };
        origin
    }

    /// What the frame adds to the content, when the window does not fill a monitor.
    fn frame_extra(&self, dpi: u32) -> PhysicalSize<u32> {
        let mut frame = RECT::default();
        if !self.frame.undecorated.get() {
            let menu = self.has_menu_bar().into();
            // SAFETY: `frame` is writable.
            unsafe { AdjustWindowRectExForDpi(&mut frame, self.windowed_style(), menu, 0, dpi) };
        }
        size_of(frame)
    }

    pub(super) fn outer_size(&self, content: PhysicalSize<u32>) -> PhysicalSize<u32> {
        let extra = self.frame_extra(self.geometry.dpi.get());
        PhysicalSize::new(content.width + extra.width, content.height + extra.height)
    }

    pub(super) fn content_size(&self, frame: PhysicalSize<u32>) -> PhysicalSize<u32> {
        let extra = self.frame_extra(self.geometry.dpi.get());
        PhysicalSize::new(frame.width.saturating_sub(extra.width), frame.height.saturating_sub(extra.height))
    }

    /// Whether the window has its own size and place, rather than one to return to.
    fn is_restored(&self) -> bool {
        !(self.is_minimized() || self.is_maximized() || self.is_fullscreen())
    }

    pub(super) fn restored_content_size(&self) -> PhysicalSize<u32> {
        if self.is_restored() {
            size_of(self.content_rect())
        } else {
            self.content_size(size_of(self.placement().rcNormalPosition))
        }
    }

    pub(super) fn set_size(&self, size: Size) {
        let PhysicalSize::<i32> { width, height } = self.outer_size(size.to_physical(self.scale())).cast();
        if self.is_restored() {
            self.place(RECT { left: 0, top: 0, right: width, bottom: height }, SWP_NOMOVE | SWP_FRAMECHANGED);
        } else {
            self.edit_restored_rect(|rect| {
                (rect.right, rect.bottom) = (rect.left + width, rect.top + height)
            });
        }
    }

    pub(super) fn set_position(&self, PhysicalPosition { x, y }: PhysicalPosition<i32>) {
        if self.is_restored() {
            return self.place(RECT { left: x, top: y, right: x, bottom: y }, SWP_NOSIZE);
        }
        // That rectangle counts from the corner of the work area, not of the monitor.
        let MONITORINFO { rcMonitor: whole, rcWork: work, .. } = monitor::areas(self.monitor());
        let (left, top) = (x - (work.left - whole.left), y - (work.top - whole.top));
        self.edit_restored_rect(|rect| {
            *rect = RECT {
                left,
                top,
                right: left + rect.right - rect.left,
                bottom: top + rect.bottom - rect.top,
            };
        });
    }

    pub(super) fn place(&self, frame: RECT, flags: u32) {
        let PhysicalSize { width, height } = size_of(frame).cast();
        let flags = flags | SWP_NOZORDER | SWP_NOACTIVATE;
        // SAFETY: it takes only handles.
        unsafe { SetWindowPos(self.hwnd, null_mut(), frame.left, frame.top, width, height, flags) };
    }

    /// How the window stands, or stood before it filled a monitor.
    pub(super) fn placement(&self) -> WINDOWPLACEMENT {
        self.screen.windowed.get().unwrap_or_else(|| {
            let mut placement = WINDOWPLACEMENT {
                length: std::mem::size_of::<WINDOWPLACEMENT>() as u32,
                ..Default::default()
            };
            // SAFETY: `placement` is writable and states its size.
            unsafe { GetWindowPlacement(self.hwnd, &mut placement) };
            placement
        })
    }

    pub(super) fn set_placement(&self, placement: &WINDOWPLACEMENT) {
        // SAFETY: `placement` states its size.
        unsafe { SetWindowPlacement(self.hwnd, placement) };
    }

    /// The command for a placement that neither shows, hides nor restores the window.
    pub(super) fn unchanged_show(&self) -> u32 {
        (if self.is_visible() { SW_SHOWNA } else { SW_HIDE }) as u32
    }

    fn edit_restored_rect(&self, edit: impl FnOnce(&mut RECT)) {
        let mut placement = self.placement();
        edit(&mut placement.rcNormalPosition);
        if self.is_fullscreen() {
            self.screen.windowed.set(Some(placement));
        } else {
            self.set_placement(&WINDOWPLACEMENT { showCmd: self.unchanged_show(), ..placement });
        }
    }

    pub(super) fn unmaximize_on_restore(&self) {
        let placement = self.placement();
        let flags = placement.flags & !WPF_RESTORETOMAXIMIZED;
        let command = if self.is_visible() { SW_SHOWMINNOACTIVE } else { SW_HIDE } as u32;
        self.set_placement(&WINDOWPLACEMENT { flags, showCmd: command, ..placement });
    }

    pub(super) fn monitor(&self) -> HMONITOR {
        // SAFETY: it takes only a handle.
        unsafe { MonitorFromWindow(self.hwnd, MONITOR_DEFAULTTONEAREST) }
    }

    pub(super) fn report_size(&self) {
        if !self.is_minimized() {
            self.report(EventKind::Resized { size: size_of(self.content_rect()), scale: self.scale() });
        }
    }

    pub(super) fn on_size(&self, message: Message) {
        let kind = message.wparam as u32;
        let minimized = kind == SIZE_MINIMIZED;
        if self.geometry.minimized.replace(minimized) != minimized && self.is_fullscreen() {
            self.settle_screen();
            self.report_size();
            return self.report(EventKind::Minimized(minimized));
        }
        if minimized {
            return self.report(EventKind::Minimized(true));
        }
        self.report(EventKind::Resized { size: message.size(), scale: self.scale() });
        self.report(EventKind::Maximized(kind == SIZE_MAXIMIZED));
        self.report(EventKind::Minimized(false));
        self.report_frame();
        self.report_monitor(false);
        // SAFETY: the argument is reserved, and must be null.
        if self.geometry.user_is_sizing.take() && unsafe { InSendMessageEx(null_mut()) } == ISMEX_NOSEND {
            self.link.await_resized_frame(self.id);
        }
    }

    fn report_frame(&self) {
        let mut frame = RECT::default();
        // SAFETY: `frame` is writable.
        unsafe { GetWindowRect(self.hwnd, &mut frame) };
        let inset = self.content_origin();
        let inset = PhysicalPosition::new(inset.x - frame.left, inset.y - frame.top);
        self.link.report_frame(self.id, inset, size_of(frame), size_of(self.content_rect()));
        self.report(EventKind::Moved(PhysicalPosition::new(frame.left, frame.top)));
    }

    pub(super) fn on_move(&self) {
        // A minimised window is parked far off the desktop.
        if !self.is_minimized() {
            self.report_frame();
            self.report_monitor(false);
        }
    }

    /// Windows would scale the frame's size, but its parts do not grow in step, so the content would drift.
    pub(super) fn on_scaled_size(&self, message: Message) -> Option<LRESULT> {
        // SAFETY: this message's `lParam` points to the frame's size, for us to change.
        let frame = self.is_restored().then(|| unsafe { &mut *(message.lparam as *mut SIZE) })?;
        let content = self.content_size(PhysicalSize::new(frame.cx, frame.cy).cast());
        let scaled = content.to_logical::<f64>(self.scale()).to_physical::<i32>(scale_of(message.dpi()));
        let extra = self.frame_extra(message.dpi()).cast::<i32>();
        *frame = SIZE { cx: scaled.width + extra.width, cy: scaled.height + extra.height };
        Some(1)
    }

    /// The new scale is stored first, so that the `WM_SIZE` which this causes reports both together.
    pub(super) fn on_dpi_changed(&self, message: Message) {
        self.geometry.dpi.set(message.dpi());
        if self.is_fullscreen() {
            self.fill_monitor();
        } else {
            // SAFETY: this message's `lParam` points to the rectangle that Windows suggests.
            self.place(unsafe { *(message.lparam as *const RECT) }, 0);
        }
        self.report_size();
    }

    /// Reports the monitor if the window is on another, or if `modes_changed`.
    pub(super) fn report_monitor(&self, modes_changed: bool) {
        let current = self.monitor();
        if (self.geometry.monitor.replace(current) != current || modes_changed)
            && let Some(monitor) = monitor::describe(current)
        {
            self.report(EventKind::EnteredMonitor(monitor.id));
            monitor
                .refresh_rate
                .into_iter()
                .for_each(|rate| self.report(EventKind::RefreshRateChanged(rate)));
        }
    }
}
