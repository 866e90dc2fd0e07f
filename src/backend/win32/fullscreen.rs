//! Filling a monitor, and putting everything back.

use std::cell::Cell;

use windows_sys::Win32::Graphics::Gdi::HMONITOR;
use windows_sys::Win32::UI::WindowsAndMessaging::*;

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
}

impl Pane {
    pub(super) fn is_fullscreen(&self) -> bool {
        self.screen.windowed.get().is_some()
    }

    pub(super) fn set_fullscreen(&self, wish: Option<Fullscreen>) {
        let Some(fullscreen) = wish else { return self.leave_fullscreen() };
        let placement = self.placement();
        let target = match fullscreen {
            Fullscreen::Borderless(None) => Some(self.monitor()),
            Fullscreen::Borderless(Some(id)) | Fullscreen::Exclusive(id, _) => monitor::find(id),
        };
        let switched = target
            .ok_or_else(|| "that monitor is no longer connected".to_owned())
            .and_then(|_| self.switch_mode(mode_of(wish)));
        if let Err(cause) = switched {
            return self.report(EventKind::Refused(format!("could not go fullscreen: {cause}")));
        }
        self.screen.wish.set(wish);
        self.screen.windowed.update(|windowed| windowed.or(Some(placement)));
        if self.next_show.replace(SW_SHOW) == SW_MAXIMIZE {
            self.maximize_after_fullscreen(true);
        }
        self.report(EventKind::Fullscreen(true));
        // The system menu and its Minimise stay, for Alt+Space and the task bar.
        self.set_style(WS_CAPTION | WS_THICKFRAME | WS_MAXIMIZEBOX | WS_MAXIMIZE, WS_POPUP);
        self.fill_monitor();
    }

    fn leave_fullscreen(&self) {
        self.screen.wish.set(None);
        _ = self.switch_mode(None);
        let Some(mut placement) = self.screen.windowed.take() else { return };
        self.report(EventKind::Fullscreen(false));
        self.set_style(WS_POPUP, self.windowed_style());
        let was_maximized = placement.showCmd == SW_SHOWMAXIMIZED as u32;
        placement.showCmd = self.unchanged_show();
        self.set_placement(&placement);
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

    /// Covers the chosen monitor, or the nearest if that has been unplugged.
    pub(super) fn fill_monitor(&self) {
        let chosen: Option<HMONITOR> = match self.screen.wish.get() {
            None => return,
            Some(_) if self.is_minimized() => return,
            Some(Fullscreen::Borderless(None)) => None,
            Some(Fullscreen::Borderless(Some(id)) | Fullscreen::Exclusive(id, _)) => monitor::find(id),
        };
        self.place(monitor::areas(chosen.unwrap_or_else(|| self.monitor())).rcMonitor, SWP_FRAMECHANGED);
    }

    /// The user must not be left with our mode while another program is in front.
    pub(super) fn on_app_activation(&self, active: bool) {
        let Some(mode) = mode_of(self.screen.wish.get()).filter(|_| !self.closed.get()) else { return };
        if let Err(cause) = self.switch_mode(active.then_some(mode)) {
            self.report(EventKind::Refused(format!("could not return to the fullscreen mode: {cause}")));
        }
        if active { self.fill_monitor() } else { self.change_show(SW_MINIMIZE) }
    }

    /// Puts a monitor in a mode, and any other that we had switched back in its own.
    pub(super) fn switch_mode(&self, wanted: Option<(MonitorId, VideoMode)>) -> Result<(), String> {
        let current = self.screen.switched.get();
        if let Some((id, mode)) = wanted.filter(|_| wanted != current) {
            monitor::set_mode(id, Some(mode))?;
        }
        self.screen.switched.set(wanted);
        if let Some((id, _)) = current.filter(|(id, _)| wanted.is_none_or(|(other, _)| other != *id)) {
            // This fails only for a monitor that is gone, and has no mode to restore.
            _ = monitor::set_mode(id, None);
        }
        Ok(())
    }
}

fn mode_of(wish: Option<Fullscreen>) -> Option<(MonitorId, VideoMode)> {
    if let Some(Fullscreen::Exclusive(id, mode)) = wish { Some((id, mode)) } else { None }
}
