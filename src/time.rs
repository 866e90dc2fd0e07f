//! The one clock that stamps events and frames.

use std::fmt;
use std::ops::{Add, AddAssign, Sub, SubAssign};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);

/// A moment on the clock of an [`App`](crate::App). Read it with [`Handle::now`](crate::Handle::now).
///
/// The real clock is monotonic, starts when the process first uses freewheel, and converts from
/// [`Instant`]. The clock of a [`Headless`](crate::Headless) app is virtual and starts at zero.
/// Arithmetic saturates.
///
/// ```
/// # use freewheel::*;
/// # let (mut app, desktop) = Headless::start()?;
/// # let window = app.create_window(WindowOptions::new("game"))?;
/// let blink = app.handle().now() + std::time::Duration::from_millis(500);
/// window.request_redraw_at(blink)?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Time {
    nanos: u64,
}

impl Time {
    /// The start of the clock.
    pub const ZERO: Self = Self { nanos: 0 };

    /// How long after the start of the clock this moment is.
    pub const fn since_start(self) -> Duration {
        Duration::from_nanos(self.nanos)
    }

    /// The real clock. Code that may run headless asks its backend instead.
    pub(crate) fn now() -> Self {
        Self::ZERO + ORIGIN.elapsed()
    }

    pub(crate) fn seconds(self) -> f64 {
        self.nanos as f64 / 1e9
    }

    pub(crate) fn from_seconds(seconds: f64) -> Self {
        Self { nanos: (seconds * 1e9).round() as u64 }
    }
}

fn saturating_nanos(duration: Duration) -> u64 {
    duration.as_nanos().try_into().unwrap_or(u64::MAX)
}

impl fmt::Debug for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Time").field(&self.since_start()).finish()
    }
}

impl From<Instant> for Time {
    fn from(instant: Instant) -> Self {
        Self::ZERO + instant.saturating_duration_since(*ORIGIN)
    }
}

impl Add<Duration> for Time {
    type Output = Self;

    fn add(self, duration: Duration) -> Self {
        Self { nanos: self.nanos.saturating_add(saturating_nanos(duration)) }
    }
}

impl AddAssign<Duration> for Time {
    fn add_assign(&mut self, duration: Duration) {
        *self = *self + duration;
    }
}

impl Sub<Duration> for Time {
    type Output = Self;

    fn sub(self, duration: Duration) -> Self {
        Self { nanos: self.nanos.saturating_sub(saturating_nanos(duration)) }
    }
}

impl SubAssign<Duration> for Time {
    fn sub_assign(&mut self, duration: Duration) {
        *self = *self - duration;
    }
}

impl Sub for Time {
    type Output = Duration;

    fn sub(self, earlier: Self) -> Duration {
        Duration::from_nanos(self.nanos.saturating_sub(earlier.nanos))
    }
}
