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
        let owed = self.real.saturating_sub(self.simulated);
        let typical = self.typical();
        // A frame this short was cut short, or is the first of a faster rate.
        let delta = if typical.is_zero() || owed < typical / 2 {
            owed
        } else {
            let (owed, typical) = (owed.as_secs_f64(), typical.as_secs_f64());
            let (even, slack) = ((owed / typical + MAX_DEBT).floor().max(1.0) * typical, MAX_DEBT * typical);
            Duration::from_secs_f64((even + (owed - even) * REPAYMENT).clamp(owed - slack, owed + slack))
        };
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
