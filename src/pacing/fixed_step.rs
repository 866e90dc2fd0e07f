//! Simulation in equal steps, whatever the frame rate.

use std::time::Duration;

use super::pace::check_rate;
use crate::Result;

/// Enough to ride out a hitch, and little enough that a slow simulation cannot fall ever further behind.
const DEFAULT_CATCH_UP: Duration = Duration::from_millis(250);

/// Turns frame times into a whole number of equal steps, and says how far to interpolate between them.
///
/// ```
/// # use freewheel::*;
/// # let (mut app, _desktop) = Headless::start()?;
/// let mut physics = FixedStep::new(100.0)?;
/// let (mut previous, mut current) = (0.0, 0.0);
/// # let frame = app.next_frame()?;
/// for step in physics.advance(frame.delta()) {
///     previous = current;
///     current += 3.0 * step.as_secs_f64();
/// }
/// let drawn = previous + (current - previous) * physics.blend();
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FixedStep {
    step: Duration,
    catch_up: Duration,
    remainder: Duration,
    dropped: Duration,
}

impl FixedStep {
    /// Steps `rate` times per second, and catches up by at most a quarter of a second in one frame.
    ///
    /// # Errors
    /// [`InvalidArgument`](crate::Error::InvalidArgument) if `rate` is outside
    /// [`Pace::RATES`](crate::Pace::RATES).
    pub fn new(rate: f64) -> Result<Self> {
        check_rate(rate)?;
        let step = Duration::from_secs_f64(rate.recip());
        let fresh = Self { step, catch_up: step, remainder: Duration::ZERO, dropped: Duration::ZERO };
        Ok(fresh.max_catch_up(DEFAULT_CATCH_UP))
    }

    /// Sets the most time that one frame simulates, which is at least one step. The rest is dropped.
    #[must_use]
    pub fn max_catch_up(self, limit: Duration) -> Self {
        Self { catch_up: limit.max(self.step), ..self }
    }

    /// Adds a frame's time, and yields the length of a step once for each step that is now due.
    pub fn advance(&mut self, delta: Duration) -> impl ExactSizeIterator<Item = Duration> + use<> {
        self.dropped = self.dropped.saturating_add(delta.saturating_sub(self.catch_up));
        let owed = self.remainder.saturating_add(delta.min(self.catch_up)).as_nanos();
        self.remainder = Duration::from_nanos((owed % self.step.as_nanos()) as u64);
        std::iter::repeat_n(self.step, (owed / self.step.as_nanos()) as usize)
    }

    /// How far to draw from the state before the last step to the state after it: 0 or more, under 1.
    pub fn blend(&self) -> f64 {
        self.remainder.div_duration_f64(self.step)
    }

    /// All the time that was never simulated because of the limit on catching up.
    pub fn dropped(&self) -> Duration {
        self.dropped
    }
}
