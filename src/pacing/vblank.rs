//! Where in time the display's refreshes fall.
//!
//! Nothing here waits for a vertical blank. Sources hand in moments at which one happened, and a grid is
//! fitted to them. The grid's period stays near the monitor's, so a source that reports nonsense can cost
//! us the phase but can never make the loop spin.

use crate::{Time, Timing};

/// How far the fitted period may stray from the monitor's stated one.
const PERIOD_TOLERANCE: f64 = 0.02;

/// An observation further than this share of a period from the grid does not belong to it.
const MAX_ERROR: f64 = 0.2;

/// The share of an observation's error that corrects the phase, and the period. The second is a quarter
/// of the square of the first, which settles without ringing.
const PHASE_GAIN: f64 = 0.2;
const PERIOD_GAIN: f64 = PHASE_GAIN * PHASE_GAIN / 4.0;

/// Observations in a row that must fit before the grid is believed. Random times rarely manage it.
const CONFIDENT: u8 = 8;

/// What one observation that does not fit costs in confidence.
const DOUBT: u8 = 4;

/// After this many seconds without news, clock drift may have moved the phase.
const STALE: f64 = 1.0;

/// A compositor's account of its own refreshes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct VblankEstimate {
    pub(crate) at: Time,
    /// In seconds.
    pub(crate) period: f64,
}

/// Refreshes at `anchor + n × period`, in seconds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Refreshes {
    anchor: f64,
    pub(super) period: f64,
}

impl Refreshes {
    pub(super) fn first_after(self, time: f64) -> f64 {
        self.anchor + ((time - self.anchor) / self.period).ceil() * self.period
    }

    pub(super) fn nearest(self, time: f64) -> f64 {
        self.first_after(time - self.period / 2.0)
    }

    fn describes(self, now: Time, nominal: f64) -> bool {
        (now.seconds() - self.anchor).abs() < STALE
            && (self.period / nominal - 1.0).abs() <= 2.0 * PERIOD_TOLERANCE
    }
}

#[derive(Debug, Default)]
pub(super) struct Vblank {
    measured: Option<Refreshes>,
    confidence: u8,
    estimated: Option<Refreshes>,
}

impl Vblank {
    /// The best grid there is for a monitor whose stated period is `nominal`.
    pub(super) fn refreshes(&self, now: Time, nominal: f64) -> Option<(Refreshes, Timing)> {
        let measured = self.measured.filter(|_| self.confidence >= CONFIDENT);
        [(measured, Timing::Measured), (self.estimated, Timing::Estimated)]
            .into_iter()
            .find_map(|(grid, timing)| Some((grid.filter(|grid| grid.describes(now, nominal))?, timing)))
    }

    pub(super) fn estimate(&mut self, estimate: VblankEstimate) {
        self.estimated = Some(Refreshes { anchor: estimate.at.seconds(), period: estimate.period });
    }

    /// A refresh was seen to happen at `at`. Says whether that fits the ones before.
    pub(super) fn observe(&mut self, at: Time, nominal: f64) -> bool {
        if let Some(grid) = self.measured.as_mut().filter(|grid| grid.describes(at, nominal)) {
            let expected = grid.nearest(at.seconds());
            let periods = ((expected - grid.anchor) / grid.period).round();
            let error = at.seconds() - expected;
            if periods >= 1.0 && error.abs() <= MAX_ERROR * grid.period {
                grid.anchor = expected + error * PHASE_GAIN;
                grid.period = (grid.period + error * PERIOD_GAIN / periods)
                    .clamp(nominal * (1.0 - PERIOD_TOLERANCE), nominal * (1.0 + PERIOD_TOLERANCE));
                self.confidence = (self.confidence + 1).min(CONFIDENT + 2 * DOUBT);
                return true;
            }
            if self.confidence > DOUBT {
                self.confidence -= DOUBT;
                return false;
            }
        }
        self.measured = Some(Refreshes { anchor: at.seconds(), period: nominal });
        self.confidence = 0;
        false
    }
}
