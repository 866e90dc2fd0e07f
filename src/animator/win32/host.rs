//! What the GUI thread can learn about its own queue and windows without taking a message.

use std::cell::Cell;
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::{HWND, LPARAM, RECT};
use windows_sys::Win32::Graphics::Gdi::*;
use windows_sys::Win32::UI::WindowsAndMessaging::*;
use windows_sys::core::BOOL;

use super::{this_thread, thread_of};
use crate::Time;
use crate::animator::fairness::Backlog;
use crate::animator::ticker::{Host, Screen};
use crate::backend::win32::{monitor, vblank, wait};

/// A message-only window hears of no change of mode, and asking for the exact rate is too slow to do often.
const RATE_LIFETIME: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
struct KnownRate {
    monitor: HMONITOR,
    rate: Option<f64>,
    until: Time,
}

#[derive(Default)]
pub(super) struct GuiThread {
    known_rate: Cell<Option<KnownRate>>,
}

impl Host for GuiThread {
    fn now(&self) -> Time {
        Time::now()
    }

    fn backlog(&self) -> Backlog {
        let queued = wait::queued(QS_POSTMESSAGE | wait::ANY_INPUT | QS_PAINT | QS_TIMER);
        let has = |kind| queued & kind != 0;
        Backlog {
            posted: has(QS_POSTMESSAGE),
            input: has(wait::ANY_INPUT),
            paint: has(QS_PAINT),
            timer: has(QS_TIMER),
        }
    }

    fn paint(&self, pace_window: Option<isize>) {
        let mut roots = visible_windows();
        roots.extend(root_of(pace_window).filter(|root| !roots.contains(root)));
        let mut windows = Vec::new();
        for root in roots {
            windows.push(root);
            // SAFETY: the callback runs only during this call.
            unsafe { EnumChildWindows(root, Some(collect), &raw mut windows as LPARAM) };
        }
        // One by one, because painting a child of another thread would wait for that thread.
        for hwnd in windows.into_iter().filter(|hwnd| thread_of(*hwnd) == this_thread()) {
            // SAFETY: the area is optional, and a stale handle only makes the call fail.
            unsafe { RedrawWindow(hwnd, null(), null_mut(), RDW_UPDATENOW | RDW_NOCHILDREN) };
        }
    }

    fn screen(&self, pace_window: Option<isize>) -> Screen {
        let candidates = root_of(pace_window).map_or_else(visible_windows, |root| vec![root]);
        // SAFETY: a stale handle only makes the call fail.
        let shown = candidates.iter().copied().find(|hwnd| unsafe { IsIconic(*hwnd) } == 0);
        // SAFETY: with no window the call gives the default.
        let monitor = unsafe { MonitorFromWindow(shown.unwrap_or_default(), MONITOR_DEFAULTTOPRIMARY) };
        Screen {
            refresh_rate: self.rate_of(monitor),
            vblank: vblank::from_compositor(),
            minimized: shown.is_none() && !candidates.is_empty(),
        }
    }
}

impl GuiThread {
    fn rate_of(&self, monitor: HMONITOR) -> Option<f64> {
        let now = Time::now();
        if let Some(known) =
            self.known_rate.get().filter(|known| known.monitor == monitor && now < known.until)
        {
            return known.rate;
        }
        let rate = monitor::describe(monitor).and_then(|monitor| monitor.refresh_rate);
        self.known_rate.set(Some(KnownRate { monitor, rate, until: now + RATE_LIFETIME }));
        rate
    }
}

/// The top-level window that holds `hwnd`, if that still exists.
fn root_of(hwnd: Option<isize>) -> Option<HWND> {
    // SAFETY: a stale handle only makes the call fail.
    hwnd.map(|hwnd| unsafe { GetAncestor(hwnd as HWND, GA_ROOT) }).filter(|root| !root.is_null())
}

/// This thread's top-level windows from front to back, without the empty ones that toolkits keep.
fn visible_windows() -> Vec<HWND> {
    let mut windows = Vec::new();
    // SAFETY: the callback runs only during this call.
    unsafe { EnumThreadWindows(this_thread(), Some(collect), &raw mut windows as LPARAM) };
    windows.retain(|hwnd| {
        let mut area = RECT::default();
        // SAFETY: `area` is writable.
        unsafe { GetWindowRect(*hwnd, &mut area) };
        area.right > area.left
    });
    windows
}

/// Adds a window to the vector at `list`, if it is visible.
extern "system" fn collect(hwnd: HWND, list: LPARAM) -> BOOL {
    // SAFETY: a stale handle only makes the call fail.
    if unsafe { IsWindowVisible(hwnd) } != 0 {
        // SAFETY: `list` is the caller's vector, which nothing else touches during the enumeration.
        unsafe { &mut *(list as *mut Vec<HWND>) }.push(hwnd);
    }
    1
}
