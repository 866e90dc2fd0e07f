//! The app's side of the kick: when to send it, and how long to wait for the answer.

use std::time::Duration;

use crate::link::Link;
use crate::pacing::{Plan, Recent};
use crate::{Capability, Pace, Result, Stats, Time};

/// The longest that a frame waits for input, and the furthest ahead that it kicks. At high rates it is
/// a quarter of the period instead.
const PATIENCE: Duration = Duration::from_millis(2);

/// The share of kicks that should be answered by the time the frame starts.
const PUNCTUAL: f64 = 0.9;

pub(super) struct Fetch {
    /// The backend has a kick, and the app wants it.
    enabled: bool,
    /// The coming frame's kick has been set.
    kicked: bool,
    round_trips: Recent<32>,
    /// Gamepads have a thread of their own, which is kicked alongside.
    #[cfg(feature = "gamepad")]
    pub(super) gamepads: Option<crate::gamepad::driver::Driver>,
}

impl Fetch {
    pub(super) fn new(link: &Link) -> Self {
        Self {
            enabled: link.backend.supports(Capability::Kick),
            kicked: false,
            round_trips: Recent::default(),
            #[cfg(feature = "gamepad")]
            gamepads: None,
        }
    }

    pub(super) fn set_wanted(&mut self, link: &Link, wanted: bool) {
        (self.enabled, self.kicked) = (wanted && link.backend.supports(Capability::Kick), false);
    }

    pub(super) fn kick(&mut self, link: &Link) {
        self.kicked = self.enabled && link.kick(link.now());
        #[cfg(feature = "gamepad")]
        if let Some(gamepads) = &mut self.gamepads {
            gamepads.kick(link.now());
        }
    }

    /// Sets the kick so that it is answered just as the sleep for `plan` ends.
    pub(super) fn kick_ahead(&mut self, link: &Link, plan: &Plan, now: Time) {
        if self.enabled && plan.start > now {
            let lead = self.round_trips.quantile(PUNCTUAL).unwrap_or_default().min(patience(plan));
            self.kicked = link.kick((plan.start - lead).max(now));
        }
        #[cfg(feature = "gamepad")]
        if let Some(gamepads) = self.gamepads.as_mut().filter(|_| plan.start > now) {
            gamepads.kick_ahead(plan.start, patience(plan), now);
        }
    }

    pub(super) fn collect(&mut self, link: &Link, plan: &Plan, stats: &mut Stats) -> Result<()> {
        #[cfg(feature = "gamepad")]
        if let Some(mut gamepads) = self.gamepads.take() {
            // Both threads work at once, so the two waits share one limit.
            let began = link.now();
            gamepads.kick_unless_fresh(began);
            let collected = self.collect_events(link, plan, stats);
            gamepads.collect(began + patience(plan));
            (self.gamepads, stats.input_wait) = (Some(gamepads), link.now() - began);
            return collected;
        }
        self.collect_events(link, plan, stats)
    }

    fn collect_events(&mut self, link: &Link, plan: &Plan, stats: &mut Stats) -> Result<()> {
        let kicked = std::mem::take(&mut self.kicked);
        (stats.input_wait, stats.input_age) = (Duration::ZERO, Duration::ZERO);
        // An app that slept on demand had an event thread that was taking everything as it came.
        if !self.enabled || (!kicked && plan.pace() == Pace::OnDemand) {
            return Ok(());
        }
        let began = link.now();
        let collected = link.collect(kicked, patience(plan))?;
        let now = link.now();
        stats.input_wait = now - began;
        stats.kick_timeouts += u64::from(collected.timed_out);
        if let Some((due, answered)) = collected.answer {
            self.round_trips.record(answered - due);
            stats.input_age = now - answered;
        }
        Ok(())
    }
}

fn patience(plan: &Plan) -> Duration {
    PATIENCE.min(plan.period() / 4)
}
