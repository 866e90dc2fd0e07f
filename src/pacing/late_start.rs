//! Starts each frame as late as still meets a refresh, so that its input is fresh when it is shown.
//!
//! The lead is a high quantile of what recent frames cost, plus a margin for what we cannot see: the GPU,
//! and the compositor's need to have the frame before the refresh. Reported display times widen the
//! margin when a frame that looked punctual was not.

use std::time::Duration;

use super::Recent;
use super::vblank::Refreshes;

/// With about two seconds of history, this picks the second worst frame: one spike does not add latency
/// for seconds, and two in a row are believed.
const COST_QUANTILE: f64 = 0.992;

/// Room for a frame that is a little worse than any remembered.
const HEADROOM: f64 = 1.15;

/// The margin with no evidence for more, in seconds. Compositors latch about this long before a refresh.
const BASE_MARGIN: f64 = 0.0015;

/// The share of a period that an unexplained miss adds to the margin.
const MARGIN_STEP: f64 = 0.125;

/// What is left of the added margin after each punctual frame. It halves in about a minute, so that
/// finding the limit again costs far fewer than one frame in a hundred.
const MARGIN_DECAY: f64 = 0.9998;

/// Times are in seconds.
#[derive(Debug, Default)]
pub(super) struct LateStart {
    costs: Recent<128>,
    added_margin: f64,
    /// The refresh that will show the newest frame.
    taken: f64,
    /// Frames before this one were planned before the last correction, so their lateness is no news.
    corrected_from: u64,
}

impl LateStart {
    /// When to start the next frame, and the refresh that it aims for.
    pub(super) fn plan(&self, now: f64, refreshes: Refreshes) -> (f64, f64) {
        let cost =
            |quantile| self.costs.quantile(quantile).map_or(refreshes.period, |cost| cost.as_secs_f64());
        let ready = now + cost(0.5) + self.margin();
        let target = refreshes.first_after(ready.max(self.taken + refreshes.period / 2.0));
        if cost(0.5) + self.margin() >= refreshes.period {
            // Frames must overlap to keep up, so the only reason to wait is a queue that grows.
            let start = self.taken - cost(0.5) - self.margin();
            return (start, target);
        }
        let lead = cost(COST_QUANTILE) * HEADROOM + self.margin();
        (target - lead.min(refreshes.period), target)
    }

    fn margin(&self) -> f64 {
        BASE_MARGIN + self.added_margin
    }

    pub(super) fn record_cost(&mut self, cost: Duration) {
        self.costs.record(cost);
    }

    /// A frame that aimed for `target` was presented at `now`. Returns the refresh that should show it.
    pub(super) fn presented(&mut self, now: f64, target: f64, refreshes: Refreshes) -> f64 {
        self.taken = refreshes.first_after(now + BASE_MARGIN).max(target);
        self.taken
    }

    /// Frame `index` was shown `late` periods after it was expected. `next` is the next frame to start.
    pub(super) fn displayed(&mut self, index: u64, late: f64, next: u64, period: f64) {
        if late < 0.5 {
            self.added_margin *= MARGIN_DECAY;
        } else if index >= self.corrected_from {
            // Every frame queued behind it is as late. Only leaving a refresh out drains the queue.
            self.taken += period;
            self.added_margin = (self.added_margin + period * MARGIN_STEP).min(period);
            self.corrected_from = next;
        }
    }
}
