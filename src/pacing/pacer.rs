//! The pacer: plans when each frame starts, and works out its times.
//!
//! Deadlines are absolute, each one period after the last, so waking late does not make the rate drift.
//! A frame that is over half a period late starts a new series instead of being followed by a burst.
//!
//! A loop calls [`plan`](Pacer::plan), sleeps, and calls [`woke`](Pacer::woke) and
//! [`start`](Pacer::start). The other methods pass on what it learns about the display.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::backpressure::Backpressure;
use super::late_start::LateStart;
use super::smooth::Smoother;
use super::vblank::{Vblank, VblankEstimate};
use super::{FrameTime, Pace, Recent, Timing};
use crate::Time;

/// Used when a monitor states no rate, or one that no monitor has.
const FALLBACK_RATE: f64 = 60.0;
const PLAUSIBLE_RATES: RangeInclusive<f64> = 10.0..=2000.0;

/// How many frames back a report of a display time can still be matched to its frame.
const HISTORY: usize = 8;

/// What the pacer needs to know about the app.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Conditions {
    pub(crate) pace: Pace,
    pub(crate) refresh_rate: Option<f64>,
    /// The last frame went to a renderer.
    pub(crate) drew: bool,
    /// There are windows, and all are minimised, hidden or known to be covered.
    pub(crate) nothing_to_draw: bool,
}

impl Conditions {
    fn refresh_period(&self) -> f64 {
        self.refresh_rate.filter(|rate| PLAUSIBLE_RATES.contains(rate)).unwrap_or(FALLBACK_RATE).recip()
    }
}

/// When the next frame should start.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Plan {
    pub(crate) start: Time,
    made: Time,
    conditions: Conditions,
    /// The expected time between frames, if there is one.
    period: Option<f64>,
    /// The deadline in the series that the frame is for, without `start`'s rounding.
    slot: Option<f64>,
    /// The refresh that a late start aims for.
    target: Option<f64>,
}

impl Plan {
    pub(crate) fn pace(&self) -> Pace {
        self.conditions.pace
    }

    /// Whether frames are meant to come one for each refresh.
    pub(crate) fn follows_display(&self) -> bool {
        matches!(self.pace(), Pace::Display | Pace::Present | Pace::LateStart)
    }

    pub(crate) fn refresh_period(&self) -> Duration {
        Duration::from_secs_f64(self.conditions.refresh_period())
    }

    /// The time between frames, or between refreshes if frames are not paced.
    pub(crate) fn period(&self) -> Duration {
        self.period.map_or_else(|| self.refresh_period(), Duration::from_secs_f64)
    }
}

/// What is remembered of a frame until it has been shown.
#[derive(Clone, Copy, Debug)]
struct Started {
    index: u64,
    /// When it was meant to start, if it slept. Waking late counts as part of a frame's cost.
    from: Time,
    target: Option<f64>,
}

#[derive(Debug)]
pub(crate) struct Pacer {
    may_block: bool,
    backpressure: Backpressure,
    vblank: Vblank,
    late_start: LateStart,
    smoother: Smoother,
    /// From a frame's start to its reported display time.
    latency: Recent<8>,
    /// The plan that the latest frame followed.
    plan: Plan,
    /// The last deadline of the series, in seconds, and when the loop woke for it.
    series: Option<(f64, Time)>,
    /// Time spent idle since the last frame's start.
    idle: Duration,
    last: Option<FrameTime>,
    started: [Option<Started>; HISTORY],
    missed: u64,
}

impl Pacer {
    /// `may_block` is false where no present can wait for a display.
    pub(crate) fn new(may_block: bool) -> Self {
        Self {
            may_block,
            backpressure: Backpressure::new(may_block),
            vblank: Vblank::default(),
            late_start: LateStart::default(),
            smoother: Smoother::default(),
            latency: Recent::default(),
            plan: Plan::default(),
            series: None,
            idle: Duration::ZERO,
            last: None,
            started: [None; HISTORY],
            missed: 0,
        }
    }

    pub(crate) fn missed(&self) -> u64 {
        self.missed
    }

    pub(crate) fn plan(&self, now: Time, conditions: Conditions) -> Plan {
        let refresh = conditions.refresh_period();
        let at_once =
            Plan { start: now, made: now, conditions, period: Some(refresh), slot: None, target: None };
        let every = |period: f64| {
            let slot = self.series.map_or(now.seconds(), |(slot, _)| slot + period);
            Plan { start: Time::from_seconds(slot), period: Some(period), slot: Some(slot), ..at_once }
        };
        match (conditions.pace, self.vblank.refreshes(now, refresh)) {
            (Pace::Rate(rate), _) => every(rate.recip()),
            (Pace::OnDemand, _) => every(refresh),
            _ if conditions.nothing_to_draw => every(refresh),
            (Pace::Unlimited, _) => Plan { period: None, ..at_once },
            _ if !conditions.drew => every(refresh),
            (Pace::Present, _) => at_once,
            (Pace::LateStart, Some((refreshes, _))) => {
                let (start, target) = self.late_start.plan(now.seconds(), refreshes);
                Plan { start: Time::from_seconds(start), target: Some(target), ..at_once }
            }
            _ if self.backpressure.renderer_sets_the_rate() => at_once,
            _ => every(refresh),
        }
    }

    /// The loop had nothing to do until `now`. Time past the planned start is left out of the next delta.
    pub(crate) fn idled(&mut self, plan: &Plan, now: Time) {
        if let Some((slot, woke)) = &mut self.series {
            let idle = now - plan.start.max(plan.made);
            *slot += idle.as_secs_f64();
            *woke += idle;
            self.idle += idle;
        }
    }

    /// The sleep for `plan` ended at `now`.
    pub(crate) fn woke(&mut self, plan: Plan, now: Time) {
        let previous = std::mem::replace(&mut self.plan, plan).conditions;
        if (previous.pace, previous.refresh_rate) != (plan.conditions.pace, plan.conditions.refresh_rate) {
            self.backpressure = Backpressure::new(self.may_block);
        }
        if now < plan.start {
            // Cut short for a resize: an extra frame, which leaves the series as it was.
            self.plan.target = None;
            return;
        }
        if let (Some(period), Some((_, woke))) = (plan.period, self.series) {
            let periods = (now - woke).as_secs_f64() / period;
            if previous.pace == plan.conditions.pace {
                self.missed += (periods.round() as u64).saturating_sub(1);
            }
            if plan.conditions.drew && plan.target.is_none() {
                self.backpressure.observe(periods, plan.start > plan.made);
            }
        }
        let on_time = plan.slot.filter(|_| now - plan.start <= plan.period() / 2);
        self.series = Some((on_time.unwrap_or(now.seconds()), now));
    }

    /// A frame takes its input at `now`.
    pub(crate) fn start(&mut self, now: Time) -> FrameTime {
        let index = self.next_index();
        let idle = std::mem::take(&mut self.idle);
        let raw_delta = self.last.map(|last| (now - last.start).saturating_sub(idle));
        let delta = raw_delta.map(|raw| self.smoother.smooth(raw)).unwrap_or_default();
        let (display, timing) = self.predict_display(now);
        if timing == Timing::Measured && self.last.is_some_and(|last| last.timing == Timing::Estimated) {
            // Frames that aimed by a wrong phase have missed or blocked, which says nothing of their cost.
            self.late_start = LateStart::default();
            self.started = [None; HISTORY];
            self.plan.target = None;
        }
        let Plan { start, made, target, .. } = self.plan;
        let from = if target.is_some() { start.max(made) } else { now };
        self.started[index as usize % HISTORY] = Some(Started { index, from, target });
        let raw_delta = raw_delta.unwrap_or_default();
        *self.last.insert(FrameTime { index, start: now, delta, raw_delta, display, timing })
    }

    fn next_index(&self) -> u64 {
        self.last.map_or(0, |last| last.index + 1)
    }

    fn predict_display(&self, now: Time) -> (Time, Timing) {
        let refresh = self.plan.conditions.refresh_period();
        let guess =
            now.seconds() + self.latency.quantile(0.5).map_or(refresh, |latency| latency.as_secs_f64());
        let (display, timing) = match self.vblank.refreshes(now, refresh) {
            Some((refreshes, timing)) => (self.plan.target.unwrap_or(refreshes.nearest(guess)), timing),
            None => (guess, Timing::FreeRunning),
        };
        (Time::from_seconds(display).max(now), timing)
    }

    fn started(&mut self, index: u64) -> Option<&mut Started> {
        self.started[index as usize % HISTORY].as_mut().filter(|started| started.index == index)
    }

    /// Frame `index` was handed to the display at `at`.
    pub(crate) fn presented(&mut self, index: u64, at: Time) {
        let Some(&mut Started { from, target, .. }) = self.started(index) else { return };
        let period = self.plan.conditions.refresh_period();
        if let (Some(target), Some((refreshes, _))) = (target, self.vblank.refreshes(at, period)) {
            let target = Some(self.late_start.presented(at.seconds(), at - from, target, refreshes));
            self.started[index as usize % HISTORY] = Some(Started { index, from, target });
        } else {
            self.late_start.presented_unplanned(at.seconds(), period);
        }
    }

    /// Frame `index` reached the screen at `at`.
    pub(crate) fn displayed(&mut self, index: u64, at: Time) {
        let period = self.plan.conditions.refresh_period();
        let fits = self.vblank.observe(at, period);
        let Some(&mut Started { from, target, .. }) = self.started(index).filter(|_| fits) else { return };
        if at > from {
            self.latency.record(at - from);
        }
        if let Some(target) = target {
            self.late_start.displayed(index, (at.seconds() - target) / period, self.next_index(), period);
        }
    }

    /// The display refreshed at `at`.
    pub(crate) fn refreshed(&mut self, at: Time) {
        self.vblank.observe(at, self.plan.conditions.refresh_period());
    }

    pub(crate) fn estimate(&mut self, estimate: VblankEstimate) {
        self.vblank.estimate(estimate);
    }
}
