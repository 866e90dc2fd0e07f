//! The sleep between frames: for the renderer, for work if on demand, and for the pacer's deadline.

use std::time::Duration;

use super::fetch::Fetch;
use super::swap_chain::{Room, SwapChain};
use crate::link::{Awaited, Link, Note};
use crate::pacing::{Conditions, Pacer, Plan, Sleeper};
use crate::{FrameTime, Pace, Result, Stats, Time};

/// How long a frame waits for a render thread or a swap chain. Past this the renderer counts as stuck,
/// and the simulation goes on without it.
const RENDERER_TIMEOUT: Duration = Duration::from_millis(250);

/// How many refreshes a compositor gets to ask for the next frame before its window counts as covered.
const COMPOSITOR_PATIENCE: u32 = 2;

/// How often to ask the compositor for its phase, which drifts by microseconds in this time.
const ESTIMATE_INTERVAL: Duration = Duration::from_millis(250);

pub(super) struct Schedule {
    pacer: Pacer,
    sleeper: Sleeper,
    pub(super) spin: bool,
    plan: Plan,
    notes: Vec<Note>,
    next_estimate: Time,
    pub(super) swap_chain: Option<SwapChain>,
}

impl Schedule {
    pub(super) fn new(link: &Link) -> Self {
        Self {
            pacer: Pacer::new(link.backend.is_real()),
            sleeper: Sleeper::default(),
            spin: true,
            plan: Plan::default(),
            notes: Vec::new(),
            next_estimate: Time::ZERO,
            swap_chain: None,
        }
    }

    /// The plan of the frame that is about to start.
    pub(super) fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Sleeps until the next frame should start. With `fetch`, input is fetched just before then.
    pub(super) fn sleep(
        &mut self,
        link: &Link,
        mut fetch: Option<&mut Fetch>,
        stats: &mut Stats,
    ) -> Result<()> {
        let drew = link.end_frame();
        self.await_renderer(link, stats)?;
        self.ask_compositor(link);
        loop {
            let outlook = link.outlook(drew, &mut self.notes);
            let now = link.now();
            let plan = self.make_plan(now, outlook.conditions);
            if plan.pace() == Pace::OnDemand && !outlook.has_work {
                link.wait(Awaited::Work, outlook.next_alarm)?;
                self.pacer.idled(&plan, link.now());
                continue;
            }
            let spin = self.spin && link.backend.is_real();
            // Only a spin can make up the little that is left after the answer.
            let lead = fetch.as_mut().map(|fetch| fetch.announce(link, &plan, now)).filter(|_| spin);
            let whole = self.sleep_until(link, &plan, plan.start - lead.unwrap_or_default(), spin)?;
            if !whole && link.pace_changed() {
                continue;
            }
            let woke = link.now();
            if let Some(fetch) = &mut fetch {
                fetch.prefetch(link, &plan)?;
            }
            let spun = whole && link.now() < plan.start;
            if spun {
                Sleeper::spin(plan.start, || link.now());
            }
            stats.wake_lateness = if spun { link.now() } else { woke } - plan.start.max(now);
            if let (Some(since), true) = (outlook.throttled_since, plan.follows_display()) {
                link.wait(Awaited::Compositor, Some(since + plan.period() * COMPOSITOR_PATIENCE))?;
            }
            self.woke(plan, link.now());
            return Ok(());
        }
    }

    /// The app starts a frame without waiting for one.
    pub(super) fn skip_sleep(&mut self, link: &Link) {
        let drew = link.end_frame();
        let conditions = link.outlook(drew, &mut self.notes).conditions;
        let plan = self.make_plan(
            link.now(),
            Conditions { pace: Pace::Unlimited, nothing_to_draw: false, ..conditions },
        );
        self.woke(plan, link.now());
    }

    pub(super) fn start(&mut self, now: Time, stats: &mut Stats) -> FrameTime {
        stats.missed = self.pacer.missed();
        self.pacer.start(now)
    }

    fn make_plan(&mut self, now: Time, conditions: Conditions) -> Plan {
        for note in self.notes.drain(..) {
            match note {
                Note::Presented(frame, time) => self.pacer.presented(frame, time),
                Note::Displayed(frame, time) => self.pacer.displayed(frame, time),
            }
        }
        self.pacer.plan(now, conditions)
    }

    fn woke(&mut self, plan: Plan, now: Time) {
        self.plan = plan;
        self.pacer.woke(plan, now);
    }

    pub(super) fn await_renderer(&mut self, link: &Link, stats: &mut Stats) -> Result<()> {
        if !link.wait(Awaited::Room, Some(link.now() + RENDERER_TIMEOUT))? {
            link.abandon_oldest_frame();
            stats.renderer_timeouts += 1;
        }
        match self
            .swap_chain
            .as_mut()
            .map(|swap_chain| swap_chain.await_room(link.presents(swap_chain.window), RENDERER_TIMEOUT))
        {
            Some(Room::AtRefresh) => self.pacer.refreshed(link.now()),
            Some(Room::TimedOut) => stats.renderer_timeouts += 1,
            Some(Room::AtOnce) | None => {}
        }
        Ok(())
    }

    fn ask_compositor(&mut self, link: &Link) {
        let now = link.now();
        if now >= self.next_estimate {
            self.next_estimate = now + ESTIMATE_INTERVAL;
            if let Some(estimate) = link.backend.vblank() {
                self.pacer.estimate(estimate);
            }
        }
    }

    /// Returns `false` if the sleep was cut short.
    fn sleep_until(&mut self, link: &Link, plan: &Plan, deadline: Time, spin: bool) -> Result<bool> {
        let wait = |alarm| {
            if !link.wait(Awaited::Interruption, Some(alarm))? {
                return Ok(true);
            }
            // The display could not show a resize any sooner, so within a refresh the frames stay even.
            Ok(plan.start - link.now() <= plan.refresh_period()
                && !link.wait(Awaited::NewPace, Some(alarm))?)
        };
        self.sleeper.sleep(deadline, spin, || link.now(), wait)
    }
}
