//! Monitors, and filling one.

use dpi::{PhysicalPosition, PhysicalSize};

use crate::error::require;
use crate::{Error, Result};

/// Names a monitor for as long as it stays connected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct MonitorId(pub(crate) u64);

/// A monitor as it was when [`Handle::monitors`](crate::Handle::monitors) listed it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Monitor {
    /// Which monitor this is.
    pub id: MonitorId,
    /// The system's name for it.
    pub name: String,
    /// Its top left corner on the desktop.
    pub position: PhysicalPosition<i32>,
    /// Its resolution.
    pub size: PhysicalSize<u32>,
    /// The corner and size of the part that task bars and docks leave free, if the system tells.
    pub work_area: Option<(PhysicalPosition<i32>, PhysicalSize<u32>)>,
    /// Physical pixels per logical pixel.
    pub scale: f64,
    /// Its exact rate in hertz (59.94, not 59), if the system knows it.
    pub refresh_rate: Option<f64>,
    /// What it can be switched to, largest and fastest first.
    pub modes: Vec<VideoMode>,
    /// Whether the system calls it the primary monitor.
    pub primary: bool,
}

/// A resolution and rate of a monitor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct VideoMode {
    /// The resolution.
    pub size: PhysicalSize<u32>,
    /// In hertz, as the system lists it. Windows lists whole numbers, so 59.94 is 59.
    pub refresh_rate: f64,
}

impl VideoMode {
    /// Puts modes in the order of [`Monitor::modes`], each once.
    pub(crate) fn sorted(modes: impl Iterator<Item = Self>) -> Vec<Self> {
        let mut modes: Vec<_> = modes.collect();
        modes.sort_by(|a, b| b.size.cmp(&a.size).then(b.refresh_rate.total_cmp(&a.refresh_rate)));
        modes.dedup();
        modes
    }
}

/// A way to fill a monitor.
///
/// ```
/// # use freewheel::*;
/// # let (mut app, desktop) = Headless::start()?;
/// # let window = app.create_window(WindowOptions::new("game"))?;
/// let monitors = app.handle().monitors()?;
/// let primary = monitors.iter().find(|monitor| monitor.primary);
/// window.set_fullscreen(Some(Fullscreen::Borderless(primary.map(|monitor| monitor.id))))?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Fullscreen {
    /// Covers this monitor, or with `None` the one that the window is on, in the mode that it has. This
    /// is the right choice for nearly every game.
    Borderless(Option<MonitorId>),
    /// Switches the monitor to one of its [modes](Monitor::modes). Needs
    /// [`Capability::ExclusiveFullscreen`](crate::Capability::ExclusiveFullscreen).
    Exclusive(MonitorId, VideoMode),
}

impl Fullscreen {
    pub(crate) fn check(self, monitors: &[Monitor]) -> Result<()> {
        let (Self::Borderless(Some(id)) | Self::Exclusive(id, _)) = self else { return Ok(()) };
        let unplugged = || Error::InvalidArgument("that monitor is no longer connected".into());
        let Monitor { name, modes, .. } =
            monitors.iter().find(|monitor| monitor.id == id).ok_or_else(unplugged)?;
        if let Self::Exclusive(_, mode @ VideoMode { size: PhysicalSize { width, height }, refresh_rate }) =
            self
        {
            require!(
                modes.contains(&mode),
                "the monitor {name} has no mode of {width}x{height} at {refresh_rate} Hz"
            );
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_monitor_that_is_no_longer_listed_is_refused() {
        let refused = Fullscreen::Borderless(Some(MonitorId(7))).check(&[]);
        assert!(refused.unwrap_err().to_string().contains("no longer connected"));
    }
}
