//! Delta time without the scheduler's jitter.
//!
//! A display shows frames at even steps however unevenly they start, so simulating the raw intervals
//! makes motion shake. Each delta here is a whole number of typical intervals, plus a small share of
//! whatever simulated time owes to real time. No time is lost, and the debt has a limit.

use std::time::Duration;

use super::Recent;

/// The share of the debt that one frame repays. Jitter shrinks by about this factor.
const REPAYMENT: f64 = 1.0 / 8.0;

/// The most that is owed either way, in frames. An interval that is further from a whole number is passed
/// on in part: rounding it up would borrow time, and shake the next frame too.
const MAX_DEBT: f64 = 1.0 / 3.0;

#[derive(Debug, Default)]
pub(super) struct Smoother {
    intervals: Recent<16>,
    real: Duration,
    simulated: Duration,
}

impl Smoother {
    pub(super) fn smooth(&mut self, raw: Duration) -> Duration {
        self.intervals.record(raw);
        self.real += raw;
        let gap = self.real.abs_diff(self.simulated).as_secs_f64();
        let owed = if self.real >= self.simulated { gap } else { -gap };
        let typical = self.typical().as_secs_f64();
        let slack = typical * MAX_DEBT;
        // With no typical interval this is no number, and the limits leave only what is owed.
        let even = ((owed + slack) / typical).floor().max(1.0) * typical;
        let delta = (even + (owed - even) * REPAYMENT).min(owed + slack).max(owed - slack);
        let delta = Duration::from_secs_f64(delta.max(0.0));
        self.simulated += delta;
        delta
    }

    /// The mean of the recent intervals that were neither a miss nor cut short. Unlike the median, it
    /// lets a late start and the short interval after it cancel out.
    fn typical(&self) -> Duration {
        let median = self.intervals.quantile(0.5).unwrap_or_default();
        let ordinary = self.intervals.iter().filter(|interval| interval.abs_diff(median) <= median / 2);
        let (sum, count) = ordinary.fold((Duration::ZERO, 0), |(sum, count), one| (sum + one, count + 1));
        sum.checked_div(count).unwrap_or_default()
    }
}
