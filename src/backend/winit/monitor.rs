//! Monitors.

use winit::event_loop::ActiveEventLoop;
use winit::monitor::MonitorHandle;
#[cfg(target_os = "macos")]
use winit::platform::macos::MonitorHandleExtMacOS;
// It serves X11 as well.
#[cfg(not(target_os = "macos"))]
use winit::platform::wayland::MonitorHandleExtWayland;

use crate::{Monitor, MonitorId, VideoMode};

pub(super) fn all(active: &ActiveEventLoop) -> Vec<Monitor> {
    let primary = active.primary_monitor();
    let describe = |monitor: MonitorHandle| Monitor {
        id: MonitorId(monitor.native_id().into()),
        name: monitor.name().unwrap_or_default(),
        position: monitor.position(),
        size: monitor.size(),
        scale: monitor.scale_factor(),
        refresh_rate: refresh_rate(&monitor),
        work_area: None,
        modes: VideoMode::sorted(monitor.video_modes().map(|mode| VideoMode {
            size: mode.size(),
            refresh_rate: f64::from(mode.refresh_rate_millihertz()) / 1000.0,
        })),
        primary: primary.as_ref() == Some(&monitor),
    };
    active.available_monitors().map(describe).collect()
}

/// A virtual monitor may give its rate as zero.
pub(super) fn refresh_rate(monitor: &MonitorHandle) -> Option<f64> {
    monitor.refresh_rate_millihertz().filter(|rate| *rate > 0).map(|rate| f64::from(rate) / 1000.0)
}
