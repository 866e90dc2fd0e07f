//! Waking on time: one timer wait that ends a little early, then a spin for the rest.
//!
//! How early is learned from how late the timer has been, so a precise timer costs almost no spinning.
//! Nothing here changes the timer resolution of the process.

use std::time::Duration;

use super::Recent;
use crate::Time;

/// The share of waits that the spin should rescue. The rest are preemptions, which no spin prevents.
const COVERAGE: f64 = 0.9;

/// A timer's own lateness stays within this many times its median. A longer tail is preemption too.
const MAX_SPREAD: u32 = 2;

/// Windows' high-resolution timers run up to about 0.7 ms late. Lateness beyond this is load, which
/// spinning would make worse.
const MAX_SPIN: Duration = Duration::from_millis(1);

#[derive(Debug, Default)]
pub(crate) struct Sleeper {
    lateness: Recent<32>,
}

impl Sleeper {
    /// Returns at `deadline` and never before, unless `wait` returns `false`, which is passed on.
    ///
    /// `wait` sleeps until the time that it is given, and says whether it got there undisturbed.
    pub(crate) fn sleep<E>(
        &mut self,
        deadline: Time,
        spin: bool,
        now: impl Fn() -> Time,
        wait: impl FnOnce(Time) -> Result<bool, E>,
    ) -> Result<bool, E> {
        if now() >= deadline {
            return Ok(true);
        }
        let lateness = |share| self.lateness.quantile(share).filter(|_| spin).unwrap_or_default();
        let alarm = deadline - lateness(COVERAGE).min(lateness(0.5) * MAX_SPREAD).min(MAX_SPIN);
        if now() < alarm {
            if !wait(alarm)? {
                return Ok(false);
            }
            self.lateness.record(now() - alarm);
        }
        Self::spin(deadline, now);
        Ok(true)
    }

    /// Never a yield: on a busy Windows machine that gives the core away for a whole time slice.
    pub(crate) fn spin(deadline: Time, now: impl Fn() -> Time) {
        while now() < deadline {
            std::hint::spin_loop();
        }
    }
}
