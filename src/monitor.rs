//! Monitors.

use dpi::{PhysicalPosition, PhysicalSize};

/// Names a monitor for as long as it stays connected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    /// Physical pixels per logical pixel.
    pub scale: f64,
    /// Its exact rate in hertz (59.94, not 59), if the system knows it.
    pub refresh_rate: Option<f64>,
    /// Whether the system calls it the primary monitor.
    pub primary: bool,
}
