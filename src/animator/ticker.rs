//! The GUI thread's half: takes a tick, runs the callback, and books the next.
//!
//! The callback and every call to the [`Host`] can run the user's code, which may pause or drop the
//! animator or start another message loop. So the state is never borrowed across them.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use super::fairness::{Backlog, Fairness, Verdict};
use super::relay::{Alarm, Relay, Route};
use crate::error::{catch_panic, require};
use crate::pacing::{Conditions, Pacer, Plan, VblankEstimate};
use crate::{Error, FrameTime, Pace, Result, Time};

/// Sent ticks outrank even the release of the held button. This long after each is left to the loop.
const REST_AFTER_SENT: Duration = Duration::from_millis(1);

/// How often to look at the screen. Nobody tells us when somebody else's window moves or is minimised.
const SURVEY_INTERVAL: Duration = Duration::from_millis(250);

pub(super) type Callback = Box<dyn FnMut(FrameTime)>;

/// Where the animation is being shown.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Screen {
    pub(super) refresh_rate: Option<f64>,
    pub(super) vblank: Option<VblankEstimate>,
    pub(super) minimized: bool,
}

/// The GUI thread, seen from itself. No call takes a message from its queue.
pub(super) trait Host {
    fn now(&self) -> Time;

    fn backlog(&self) -> Backlog;

    /// Has every invalid window paint itself now.
    fn paint(&self, pace_window: Option<isize>);

    fn screen(&self, pace_window: Option<isize>) -> Screen;
}

pub(super) fn check_pace(pace: Pace) -> Result<()> {
    require!(
        matches!(pace, Pace::Display | Pace::Rate(_) | Pace::Unlimited),
        "an animator sees no presents or events, so it cannot follow Pace::{pace:?}: use Display, Rate or \
         Unlimited, and pause it while nothing moves"
    );
    pace.check()
}

struct State {
    pacer: Pacer,
    conditions: Conditions,
    /// The plan of the booked tick.
    plan: Plan,
    fairness: Fairness,
    spin: bool,
    pace_window: Option<isize>,
    next_survey: Time,
    /// The plan that the pause cut off.
    paused: Option<Plan>,
    /// A tick is on the stack, and will book the next one itself.
    ticking: bool,
    ended: bool,
    panic: Option<String>,
}

impl State {
    fn is_running(&self) -> bool {
        self.paused.is_none() && !self.ended
    }
}

pub(super) struct Ticker {
    host: Box<dyn Host>,
    relay: Arc<Relay>,
    callback: RefCell<Callback>,
    state: RefCell<State>,
}

impl Ticker {
    /// Books the first tick.
    pub(super) fn new(host: Box<dyn Host>, relay: Arc<Relay>, pace: Pace, callback: Callback) -> Self {
        let state = State {
            pacer: Pacer::new(false),
            conditions: Conditions { pace, ..Conditions::default() },
            plan: Plan::default(),
            fairness: Fairness::default(),
            spin: true,
            pace_window: None,
            next_survey: Time::ZERO,
            paused: None,
            ticking: false,
            ended: false,
            panic: None,
        };
        let ticker = Self { host, relay, callback: RefCell::new(callback), state: RefCell::new(state) };
        ticker.book(Duration::ZERO);
        ticker
    }

    pub(super) fn on_message(&self, route: Route) {
        let arrived = self.host.now();
        if !self.relay.claim(route, arrived) {
            return;
        }
        self.state.borrow_mut().ticking = true;
        let rest = catch_panic(|| self.tick(route)).unwrap_or_else(|panic| {
            tracing::error!("the animator's callback panicked, which ends its animation: {panic}");
            self.state.borrow_mut().panic = Some(panic);
            self.end();
            Duration::ZERO
        });
        let mut state = self.state.borrow_mut();
        state.ticking = false;
        state.fairness.charge(self.host.now() - arrived);
        drop(state);
        self.book(rest);
    }

    /// Returns how long the loop must then be left alone.
    fn tick(&self, route: Route) -> Duration {
        if route == Route::Sent {
            // The loop is taking no paints or timers, so there is nothing to wait for.
            self.update();
            self.paint();
            return REST_AFTER_SENT;
        }
        loop {
            let backlog = self.host.backlog();
            let verdict = self.state.borrow_mut().fairness.judge(self.host.now(), backlog);
            match verdict {
                Verdict::Hold(hold) => return hold,
                Verdict::Paint => self.paint(),
                Verdict::Update => break,
            }
        }
        self.update();
        Duration::ZERO
    }

    fn update(&self) {
        let mut state = self.state.borrow_mut();
        if !state.is_running() {
            return;
        }
        let (plan, now) = (state.plan, self.host.now());
        state.pacer.woke(plan, now);
        let time = state.pacer.start(now);
        drop(state);
        self.callback.borrow_mut()(time);
        self.survey();
    }

    fn paint(&self) {
        let State { ended, pace_window, .. } = *self.state.borrow();
        if !ended {
            self.host.paint(pace_window);
        }
    }

    fn survey(&self) {
        let now = self.host.now();
        let State { next_survey, pace_window, .. } = *self.state.borrow();
        if now < next_survey {
            return;
        }
        let screen = self.host.screen(pace_window);
        let mut state = self.state.borrow_mut();
        state.next_survey = now + SURVEY_INTERVAL;
        state.conditions.refresh_rate = screen.refresh_rate;
        state.conditions.nothing_to_draw = screen.minimized;
        if let Some(estimate) = screen.vblank {
            state.pacer.estimate(estimate);
        }
    }

    /// Tells the helper when the next tick is due, if there is one, and no sooner than after `rest`.
    fn book(&self, rest: Duration) {
        let (mut state, now) = (self.state.borrow_mut(), self.host.now());
        if state.ticking {
            return;
        }
        state.plan = state.pacer.plan(now, state.conditions);
        let (planned, rested) = (state.plan.start, now + rest);
        let tick = Alarm { at: planned.max(rested), spin: state.spin && planned > rested };
        self.relay.book(state.is_running().then_some(tick));
    }

    pub(super) fn set_pace(&self, pace: Pace) -> Result<()> {
        check_pace(pace)?;
        self.check()?;
        self.state.borrow_mut().conditions.pace = pace;
        self.book(Duration::ZERO);
        Ok(())
    }

    pub(super) fn set_pace_window(&self, hwnd: Option<isize>) {
        let mut state = self.state.borrow_mut();
        (state.pace_window, state.next_survey) = (hwnd, Time::ZERO);
    }

    pub(super) fn set_spin(&self, spin: bool) {
        self.state.borrow_mut().spin = spin;
    }

    pub(super) fn pause(&self) {
        let mut state = self.state.borrow_mut();
        if state.is_running() {
            state.paused = Some(state.pacer.plan(self.host.now(), state.conditions));
            state.fairness = Fairness::default();
            self.relay.book(None);
        }
    }

    pub(super) fn resume(&self) -> Result<()> {
        self.check()?;
        let mut state = self.state.borrow_mut();
        if let Some(plan) = state.paused.take() {
            state.pacer.idled(&plan, self.host.now());
            drop(state);
            self.book(Duration::ZERO);
        }
        Ok(())
    }

    pub(super) fn is_paused(&self) -> bool {
        self.state.borrow().paused.is_some()
    }

    pub(super) fn check(&self) -> Result<()> {
        self.state.borrow().panic.clone().map_or(Ok(()), |panic| Err(Error::CallbackPanicked(panic)))
    }

    /// No callback starts after this.
    pub(super) fn end(&self) {
        self.state.borrow_mut().ended = true;
    }
}
