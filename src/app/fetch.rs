//! The app's side of the kick: when to send it, and how long to wait for the answer.

use std::mem;
use std::time::Duration;

use crate::link::{Collected, Link};
use crate::pacing::{Plan, Recent};
use crate::{Capability, Pace, Result, Stats, Time};

/// The longest that a frame waits for input, and the furthest ahead that it kicks. At high rates it is
/// a quarter of the period instead.
const PATIENCE: Duration = Duration::from_millis(2);

/// A sleep this long lets a listening event thread catch up by itself. Frames closer together than this
/// do not wait for a kick, whose round trip would outweigh them.
const MOMENT: Duration = Duration::from_millis(1);

/// The share of kicks that should be answered by the time the frame starts.
const PUNCTUAL: f64 = 0.97;

/// How far the coming frame's input has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Unplanned,
    /// The frame sleeps, and the event thread is taking input as it comes.
    Listening,
    Announced,
    Kicked,
    /// It was collected before the frame's start, and kept the frame waiting this long past it.
    Collected(Collected, Duration),
}

pub(super) struct Fetch {
    /// The backend has a kick, and the app wants it.
    enabled: bool,
    stage: Stage,
    last_frame: Time,
    last_hasty_kick: Time,
    round_trips: Recent<32>,
    /// Gamepads have a thread of their own, which is kicked alongside.
    #[cfg(feature = "gamepad")]
    pub(super) gamepads: Option<crate::gamepad::driver::Driver>,
}

impl Fetch {
    pub(super) fn new(link: &Link) -> Self {
        Self {
            enabled: link.backend.supports(Capability::Kick),
            stage: Stage::default(),
            last_frame: Time::ZERO,
            last_hasty_kick: Time::ZERO,
            round_trips: Recent::default(),
            #[cfg(feature = "gamepad")]
            gamepads: None,
        }
    }

    pub(super) fn set_wanted(&mut self, link: &Link, wanted: bool) {
        (self.enabled, self.stage) = (wanted && link.backend.supports(Capability::Kick), Stage::Unplanned);
    }

    pub(super) fn kick(&mut self, link: &Link) {
        if self.enabled && link.kick() {
            self.stage = Stage::Kicked;
        }
        #[cfg(feature = "gamepad")]
        if let Some(gamepads) = &mut self.gamepads {
            gamepads.kick(link.now());
        }
    }

    /// The loop is about to sleep for `plan`. Returns how long before its end to [`prefetch`](Self::prefetch).
    pub(super) fn announce(&mut self, link: &Link, plan: &Plan, now: Time) -> Duration {
        if plan.start <= now {
            return Duration::ZERO;
        }
        #[cfg(feature = "gamepad")]
        if let Some(gamepads) = &mut self.gamepads {
            gamepads.kick_ahead(plan.start, patience(plan), now);
        }
        let is_still = || self.stage != Stage::Kicked && !link.may_be_dozing(now);
        if !self.enabled || (plan.start > now + MOMENT && is_still()) {
            self.stage = Stage::Listening;
            return Duration::ZERO;
        }
        self.stage = Stage::Announced;
        link.announce_kick(plan.start);
        self.round_trips.quantile(PUNCTUAL).unwrap_or_default().min(patience(plan))
    }

    /// Makes the announced kick, and spends the end of the sleep waiting for its answer.
    pub(super) fn prefetch(&mut self, link: &Link, plan: &Plan) -> Result<()> {
        if self.stage == Stage::Announced {
            let began = link.now();
            let collected = if link.kick() { link.collect(began + patience(plan))? } else { Collected::Away };
            let now = link.now();
            if let Collected::Answered(_) = collected {
                self.round_trips.record(now - began);
            }
            self.stage = Stage::Collected(collected, now - began.max(plan.start));
        }
        Ok(())
    }

    pub(super) fn collect(&mut self, link: &Link, plan: &Plan, stats: &mut Stats) -> Result<()> {
        #[cfg(feature = "gamepad")]
        if let Some(mut gamepads) = self.gamepads.take() {
            // Both threads work at once, so the two waits share one limit.
            let began = link.now();
            gamepads.kick_unless_fresh(began);
            let collected = self.collect_events(link, plan, stats);
            let events_done = link.now();
            gamepads.collect(began + patience(plan));
            stats.input_wait += link.now() - events_done;
            self.gamepads = Some(gamepads);
            return collected;
        }
        self.collect_events(link, plan, stats)
    }

    fn collect_events(&mut self, link: &Link, plan: &Plan, stats: &mut Stats) -> Result<()> {
        let began = link.now();
        let hasty = began - mem::replace(&mut self.last_frame, began) < MOMENT;
        let collect = |kicked: bool| {
            let collected = if kicked { link.collect(began + patience(plan))? } else { Collected::Away };
            Ok::<_, crate::Error>((collected, link.now() - began))
        };
        let unneeded = (Collected::Away, Duration::ZERO);
        let collected;
        (collected, stats.input_wait) = match mem::take(&mut self.stage) {
            Stage::Collected(collected, overrun) => (collected, overrun),
            Stage::Kicked => collect(true)?,
            Stage::Announced => collect(link.kick())?,
            // An app that slept on demand had an event thread that was taking everything as it came.
            _ if !self.enabled || plan.pace() == Pace::OnDemand => unneeded,
            stage if (hasty || stage == Stage::Listening) && !link.may_be_dozing(began) => unneeded,
            _ if hasty => {
                if began - self.last_hasty_kick >= MOMENT && link.kick() {
                    self.last_hasty_kick = began;
                }
                unneeded
            }
            _ => collect(link.kick())?,
        };
        stats.kick_timeouts += u64::from(collected == Collected::TimedOut);
        stats.input_age =
            if let Collected::Answered(at) = collected { link.now() - at } else { Duration::ZERO };
        Ok(())
    }
}

fn patience(plan: &Plan) -> Duration {
    PATIENCE.min(plan.period() / 4)
}
