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

/// In periods. Any earlier, and a frame would only wait in the queue.
const MAX_LEAD: f64 = 1.5;

/// The margin with no evidence for more, in seconds. Compositors latch about this long before a refresh.
const BASE_MARGIN: f64 = 0.0015;

/// The share of a period that an unexplained miss adds to the margin.
const MARGIN_STEP: f64 = 0.125;

/// What is left of the added margin after each punctual frame. It halves in about a minute, so that
/// finding the limit again costs far fewer than one frame in a hundred.
const MARGIN_DECAY: f64 = 0.9998;

/// The most frames that a renderer queues. Waiting this many refreshes empties any queue.
const DEEPEST_QUEUE: f64 = 3.0;

/// A present that returns within this share of a period after a refresh may have been waiting for it.
const BLOCKED_WITHIN: f64 = 0.1;

/// This many such presents in a row show a full queue. It doubles each time that emptying the queue does
/// not help, since some drivers always wait.
const BLOCKED_STREAK: u32 = 8;

/// Times are in seconds.
#[derive(Debug, Default)]
pub(super) struct LateStart {
    costs: Recent<128>,
    added_margin: f64,
    /// The refresh that will show the newest frame.
    taken: f64,
    /// Frames before this one were planned before the last correction, so their lateness is no news.
    corrected_from: u64,
    blocked_streak: u32,
    /// How often the queue has been emptied since frames last ran freely.
    drains: u32,
}

impl LateStart {
    /// When to start the next frame, and the refresh that it aims for.
    pub(super) fn plan(&self, now: f64, refreshes: Refreshes) -> (f64, f64) {
        let usual = self.costs.quantile(0.5).unwrap_or_default().as_secs_f64() + self.margin();
        let target = refreshes.first_after((now + usual).max(self.taken + refreshes.period / 2.0));
        if usual >= refreshes.period {
            // Frames must overlap to keep up, so the only reason to wait is a queue that grows.
            return (self.taken - usual, target);
        }
        let lead =
            |cost: Duration| (cost.as_secs_f64() * HEADROOM + self.margin()).min(MAX_LEAD * refreshes.period);
        (target - self.costs.quantile(COST_QUANTILE).map_or(refreshes.period, lead), target)
    }

    fn margin(&self) -> f64 {
        BASE_MARGIN + self.added_margin
    }

    /// A frame was presented that did not start late, and may have joined a queue.
    pub(super) fn presented_unplanned(&mut self, now: f64, period: f64) {
        self.taken = now + DEEPEST_QUEUE * period;
    }

    /// A frame that aimed for `target` was presented at `now`. Returns the refresh that should show it.
    pub(super) fn presented(&mut self, now: f64, cost: Duration, target: f64, refreshes: Refreshes) -> f64 {
        self.costs.record(cost);
        let expected = refreshes.first_after(now + BASE_MARGIN).max(target);
        self.taken = expected;
        let blocked =
            (-BASE_MARGIN / 2.0..BLOCKED_WITHIN * refreshes.period).contains(&(now - refreshes.nearest(now)));
        self.blocked_streak = if blocked { self.blocked_streak + 1 } else { 0 };
        if self.blocked_streak >= BLOCKED_STREAK << self.drains.min(u16::BITS) {
            // What we took for cost was waiting, which starting earlier only made longer.
            (self.costs, self.blocked_streak) = (Recent::default(), 0);
            self.drains += 1;
        } else if cost.as_secs_f64() < refreshes.period / 2.0 {
            self.drains = 0;
        }
        expected
    }

    /// Frame `index` was shown `late` periods after it was expected. `next` is the next frame to start.
    pub(super) fn displayed(&mut self, index: u64, late: f64, next: u64, period: f64) {
        if late < 0.5 {
            self.added_margin *= MARGIN_DECAY;
        } else if index >= self.corrected_from {
            // Every frame queued behind it is as late. Only leaving a refresh out drains the queue.
            self.taken += period;
            self.corrected_from = next;
            self.added_margin = (self.added_margin + period * MARGIN_STEP).min(period);
        }
    }
}
