//! Monitors.

use dpi::PhysicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::monitor::{MonitorHandle, VideoModeHandle};
#[cfg(target_os = "macos")]
use winit::platform::macos::MonitorHandleExtMacOS;
// It serves X11 as well.
#[cfg(not(target_os = "macos"))]
use winit::platform::wayland::MonitorHandleExtWayland;

use super::system::{Area, System};
use crate::{Monitor, MonitorId, VideoMode};

pub(super) fn id(monitor: &MonitorHandle) -> MonitorId {
    MonitorId(monitor.native_id().into())
}

pub(super) fn mode(mode: &VideoModeHandle) -> VideoMode {
    VideoMode { size: mode.size(), refresh_rate: f64::from(mode.refresh_rate_millihertz()) / 1000.0 }
}

/// The part of a monitor that lies within the work area of the whole desktop.
fn overlap(monitor: &MonitorHandle, (corner, size): Area) -> Area {
    let span = |a: i32, a_length: u32, b: i32, b_length: u32| {
        let (start, end) =
            (a.max(b), a.saturating_add_unsigned(a_length).min(b.saturating_add_unsigned(b_length)));
        (start, (end - start).max(0) as u32)
    };
    let (x, width) = span(monitor.position().x, monitor.size().width, corner.x, size.width);
    let (y, height) = span(monitor.position().y, monitor.size().height, corner.y, size.height);
    ((x, y).into(), (width, height).into())
}

/// The modes that the monitor can be switched to.
pub(super) fn modes(
    monitor: &MonitorHandle,
    system: &dyn System,
) -> impl Iterator<Item = VideoModeHandle> + use<> {
    let room = system.room_for_mode(id(monitor));
    let fits = move |size: PhysicalSize<u32>| {
        room.is_none_or(|room| size.width <= room.width && size.height <= room.height)
    };
    monitor.video_modes().filter(move |mode| fits(mode.size()))
}

pub(super) fn all(active: &ActiveEventLoop, system: &dyn System) -> Vec<Monitor> {
    let (primary, work_area) = (active.primary_monitor(), system.work_area());
    let describe = |monitor: MonitorHandle| Monitor {
        id: id(&monitor),
        name: monitor.name().unwrap_or_default(),
        position: monitor.position(),
        size: monitor.size(),
        scale: monitor.scale_factor(),
        refresh_rate: refresh_rate(&monitor),
        work_area: work_area.map(|area| overlap(&monitor, area)),
        modes: VideoMode::sorted(modes(&monitor, system).map(|listed| mode(&listed))),
        primary: primary.as_ref() == Some(&monitor),
    };
    active.available_monitors().map(describe).collect()
}

/// A virtual monitor may give its rate as zero.
pub(super) fn refresh_rate(monitor: &MonitorHandle) -> Option<f64> {
    monitor.refresh_rate_millihertz().filter(|rate| *rate > 0).map(|rate| f64::from(rate) / 1000.0)
}
