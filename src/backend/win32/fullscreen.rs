//! Filling a monitor, and putting everything back.

use std::cell::Cell;

use windows_sys::Win32::Foundation::RECT;
use windows_sys::Win32::Graphics::Gdi::{CDS_FULLSCREEN, CDS_TEST, HMONITOR};
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::decode::Message;
use super::geometry::size_of;
use super::monitor;
use super::window::Pane;
use crate::{EventKind, Fullscreen, MonitorId, VideoMode};

#[derive(Default)]
pub(super) struct Screen {
    wish: Cell<Option<Fullscreen>>,
    /// Where the window was, and will be again.
    pub(super) windowed: Cell<Option<WINDOWPLACEMENT>>,
    /// The monitor that is in a mode of ours.
    switched: Cell<Option<(MonitorId, VideoMode)>>,
    /// The window has had the focus, and no other program has come to the front since.
    in_front: Cell<bool>,
    /// A change of mode is under way. It is slow, and any message can arrive meanwhile.
    switching: Cell<bool>,
}

impl Pane {
    pub(super) fn is_fullscreen(&self) -> bool {
        self.screen.windowed.get().is_some()
    }

    pub(super) fn enter_fullscreen(&self, fullscreen: Fullscreen) {
        let placement = self.placement();
        let possible = match fullscreen {
            Fullscreen::Borderless(None) => Ok(()),
            Fullscreen::Borderless(Some(id)) => monitor::find(id).map(drop).ok_or(monitor::UNPLUGGED.into()),
            Fullscreen::Exclusive(id, mode) => monitor::set_mode(id, Some(mode), CDS_TEST),
        };
        if let Err(cause) = possible {
            return self.report(EventKind::Refused(format!("could not go fullscreen: {cause}")));
        }
        self.screen.wish.set(Some(fullscreen));
        self.screen.windowed.update(|windowed| windowed.or(Some(placement)));
        if self.next_show.replace(SW_SHOW) == SW_MAXIMIZE {
            self.maximize_after_fullscreen(true);
        }
        self.report(EventKind::Fullscreen(true));
        // The system menu and its Minimise stay, for Alt+Space and the task bar.
        self.set_style(WS_CAPTION | WS_THICKFRAME | WS_MAXIMIZEBOX | WS_MAXIMIZE, WS_POPUP);
        self.settle_screen();
    }

    pub(super) fn leave_fullscreen(&self) {
        self.screen.wish.set(None);
        self.settle_screen();
        let Some(mut placement) = self.screen.windowed.take() else { return };
        self.report(EventKind::Fullscreen(false));
        self.set_style(WS_POPUP, self.windowed_style());
        let was_maximized = placement.showCmd == SW_SHOWMAXIMIZED as u32;
        placement.showCmd = self.unchanged_show();
        let scale = self.scale();
        self.set_placement(&placement);
        if self.scale() != scale {
            // It crossed to a monitor of another scale, and was resized as if the user had dragged it.
            self.set_placement(&placement);
        }
        self.place(Default::default(), SWP_NOMOVE | SWP_NOSIZE | SWP_FRAMECHANGED);
        if was_maximized && !self.is_minimized() {
            self.change_show(SW_MAXIMIZE);
        }
    }

    pub(super) fn maximize_after_fullscreen(&self, maximized: bool) {
        let command = if maximized { SW_SHOWMAXIMIZED } else { SW_SHOWNORMAL } as u32;
        self.screen
            .windowed
            .update(|windowed| windowed.map(|windowed| WINDOWPLACEMENT { showCmd: command, ..windowed }));
    }

    /// The area of the chosen monitor, or of the nearest if none was chosen or it has been unplugged.
    fn area_to_fill(&self, nearest: impl FnOnce() -> HMONITOR) -> Option<RECT> {
        let chosen = match self.screen.wish.get()? {
            _ if self.is_minimized() || self.closed.get() => return None,
            Fullscreen::Borderless(None) => None,
            Fullscreen::Borderless(Some(id)) | Fullscreen::Exclusive(id, _) => monitor::find(id),
        };
        Some(monitor::areas(chosen.unwrap_or_else(nearest)).rcMonitor)
    }

    pub(super) fn fill_monitor(&self) {
        if let Some(area) = self.area_to_fill(|| self.monitor()) {
            // A window that was minimised from being maximised comes back so.
            self.set_style(WS_MAXIMIZE, 0);
            self.place(area, SWP_FRAMECHANGED);
        }
    }

    /// Win+Shift+Arrow takes even a fullscreen window to another monitor, and leaves its size as it was.
    pub(super) fn on_moving(&self, message: Message) {
        // SAFETY: this message's `lParam` points to the new place, for us to change.
        let place = unsafe { &mut *(message.lparam as *mut WINDOWPOS) };
        if place.flags & SWP_NOMOVE != 0 {
            return;
        }
        let nearest = || {
            let (width, height) = match place.flags & SWP_NOSIZE {
                0 => (place.cx, place.cy),
                _ => size_of(self.content_rect()).into(),
            };
            monitor::nearest(&RECT {
                left: place.x,
                top: place.y,
                right: place.x + width,
                bottom: place.y + height,
            })
        };
        if let Some(area) = self.area_to_fill(nearest) {
            (place.x, place.y, (place.cx, place.cy)) = (area.left, area.top, size_of(area).into());
            place.flags &= !SWP_NOSIZE;
        }
    }

    /// An exclusive window steps aside for another program.
    pub(super) fn set_in_front(&self, in_front: bool) {
        if self.screen.in_front.replace(in_front) != in_front && mode_of(self.screen.wish.get()).is_some() {
            if !in_front && self.is_visible() {
                self.change_show(SW_MINIMIZE);
            }
            self.settle_screen();
        }
    }

    /// Brings the monitor's mode and the window's size in line with the wish. The user gets our mode only
    /// while looking at our window.
    pub(super) fn settle_screen(&self) {
        let seen =
            || self.screen.in_front.get() && self.is_visible() && !self.is_minimized() && !self.closed.get();
        let wanted = || mode_of(self.screen.wish.get()).filter(|_| seen());
        if self.screen.switching.replace(true) {
            return;
        }
        while wanted() != self.screen.switched.get() {
            if let Err(cause) = self.switch_mode(wanted()) {
                self.report(EventKind::Refused(format!("could not change the monitor's mode: {cause}")));
                break;
            }
        }
        self.screen.switching.set(false);
        self.fill_monitor();
    }

    /// Puts a monitor in a mode, and any other that we had switched back in its own.
    fn switch_mode(&self, wanted: Option<(MonitorId, VideoMode)>) -> Result<(), String> {
        let current = self.screen.switched.get();
        if let Some((id, mode)) = wanted.filter(|_| wanted != current) {
            monitor::set_mode(id, Some(mode), CDS_FULLSCREEN)?;
        }
        self.screen.switched.set(wanted);
        if let Some((id, _)) = current.filter(|(id, _)| wanted.is_none_or(|(other, _)| other != *id)) {
            // This fails only for a monitor that is gone, and has no mode to restore.
            _ = monitor::set_mode(id, None, 0);
        }
        Ok(())
    }
}

fn mode_of(wish: Option<Fullscreen>) -> Option<(MonitorId, VideoMode)> {
    if let Some(Fullscreen::Exclusive(id, mode)) = wish { Some((id, mode)) } else { None }
}
