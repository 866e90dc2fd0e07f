//! The app's side of the kick: when to send it, and how long to wait for the answer.

use std::mem;
use std::time::Duration;

use crate::link::Link;
use crate::pacing::{Plan, Recent};
use crate::{Capability, Pace, Result, Stats, Time};

/// The longest that a frame waits for input, and the furthest ahead that it kicks. At high rates it is
/// a quarter of the period instead.
const PATIENCE: Duration = Duration::from_millis(2);

/// A sleep this long lets a listening event thread catch up by itself. Frames closer together than this
/// do not wait for a kick, whose round trip would outweigh them.
const MOMENT: Duration = Duration::from_millis(1);

/// The share of kicks that should be answered by the time the frame starts.
const PUNCTUAL: f64 = 0.9;

pub(super) struct Fetch {
    /// The backend has a kick, and the app wants it.
    enabled: bool,
    /// The coming frame's kick has been set.
    kicked: bool,
    /// The coming frame slept with no kick, since the event thread was listening.
    spared: bool,
    last_frame: Time,
    last_fetch: Time,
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
            spared: false,
            last_frame: Time::ZERO,
            last_fetch: Time::ZERO,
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
        self.spared = self.enabled && plan.start > now + MOMENT && !link.may_be_dozing(now);
        if self.enabled && plan.start > now && !self.spared {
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
        let (kicked, spared) = (mem::take(&mut self.kicked), mem::take(&mut self.spared));
        (stats.input_wait, stats.input_age) = (Duration::ZERO, Duration::ZERO);
        let began = link.now();
        let hasty = began - mem::replace(&mut self.last_frame, began) < MOMENT;
        // An app that slept on demand also had an event thread that was taking everything as it came.
        let listening = || plan.pace() == Pace::OnDemand || ((spared || hasty) && !link.may_be_dozing(began));
        if !self.enabled || (!kicked && listening()) {
            return Ok(());
        }
        if hasty && !kicked {
            if began - self.last_fetch >= MOMENT && link.kick(began) {
                self.last_fetch = began;
            }
            return Ok(());
        }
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
