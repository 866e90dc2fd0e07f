//! All that the GUI thread and the helper share, and the helper's loop.
//!
//! The GUI thread books one tick. When that is due the helper delivers a message, and the first message to
//! arrive claims the tick. Nothing more is booked until it has run, so ticks cannot pile up, and a stray
//! message finds nothing to claim. The helper never waits for the GUI thread, so it can always be joined.

use std::convert::Infallible;
use std::time::Duration;

use crate::backend::Bell;
use crate::pacing::Sleeper;
use crate::sync::{Mutex, MutexGuard, Unpoisoned};
use crate::{Result, Time};

/// A posted tick that has waited about a frame is taken to be shut out, if the thread holds the capture.
pub(super) const OVERDUE: Duration = Duration::from_millis(15);

/// A loop may take our message and not dispatch it, and a full queue refuses it. So it is posted again
/// after this long. The time then doubles, which leaves a host that hangs for an hour a dozen strays.
pub(super) const PRESUMED_LOST: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Route {
    Posted,
    /// Passes every filter and outranks everything, but also arrives in the middle of other calls.
    Sent,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Alarm {
    pub(super) at: Time,
    /// Whether it is worth a spin to be on time.
    pub(super) spin: bool,
}

/// The helper's view of the GUI thread. No call waits for that thread.
pub(super) trait Courier {
    fn now(&self) -> Time;

    fn thread_holds_capture(&self) -> bool;

    /// Returns `false` if the thread is gone.
    fn deliver(&self, route: Route) -> bool;
}

/// What the helper does next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Step {
    Deliver(Route),
    /// Until the alarm, if any, or the bell.
    Sleep(Option<Alarm>),
    End,
}

/// A posted message that has not arrived.
#[derive(Clone, Copy)]
struct Post {
    at: Time,
    lost_after: Duration,
}

#[derive(Default)]
struct State {
    booked: Option<Alarm>,
    posted: Option<Post>,
    sent: bool,
    closed: bool,
}

pub(super) struct Relay {
    state: Mutex<State>,
    bell: Bell,
}

impl Relay {
    pub(super) fn new() -> Result<Self> {
        Ok(Self { state: Mutex::new(State::default()), bell: Bell::new()? })
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unpoisoned()
    }

    /// Replaces the booked tick.
    pub(super) fn book(&self, tick: Option<Alarm>) {
        self.lock().booked = tick;
        self.bell.ring();
    }

    /// A message has arrived. Says whether it gets the booked tick.
    pub(super) fn claim(&self, route: Route, now: Time) -> bool {
        let mut state = self.lock();
        match route {
            Route::Posted => state.posted = None,
            Route::Sent => state.sent = false,
        }
        let claimed = state.booked.take_if(|tick| tick.at <= now).is_some();
        if !claimed {
            // The tick may have come due since `now`, with the helper counting on this message for it.
            self.bell.ring();
        }
        claimed
    }

    /// Ends [`run`](Self::run).
    pub(super) fn close(&self) {
        self.lock().closed = true;
        self.bell.ring();
    }

    /// The life of the helper thread.
    pub(super) fn run(&self, courier: &impl Courier) {
        let mut sleeper = Sleeper::default();
        loop {
            match self.next_step(courier) {
                Step::Deliver(route) if courier.deliver(route) => {}
                Step::Deliver(_) | Step::End => return,
                Step::Sleep(None) => _ = self.bell.wait(None),
                Step::Sleep(Some(Alarm { at, spin })) => {
                    let wait = |until| Ok(!self.bell.wait(Some(until)) && courier.now() >= until);
                    let Ok(_) = sleeper.sleep::<Infallible>(at, spin, || courier.now(), wait);
                }
            }
        }
    }

    pub(super) fn next_step(&self, courier: &impl Courier) -> Step {
        let mut state = self.lock();
        let now = courier.now();
        if state.closed {
            return Step::End;
        }
        if state.booked.is_none_or(|tick| now < tick.at) {
            return Step::Sleep(state.booked);
        }
        let look_again = |at| Step::Sleep(Some(Alarm { at, spin: false }));
        match state.posted {
            Some(post) if now < post.at + OVERDUE => look_again(post.at + OVERDUE),
            Some(_) if !state.sent && courier.thread_holds_capture() => {
                state.sent = true;
                Step::Deliver(Route::Sent)
            }
            Some(post) if now < post.at + post.lost_after => look_again(now + OVERDUE),
            earlier => {
                let lost_after = earlier.map_or(PRESUMED_LOST, |post| post.lost_after * 2);
                state.posted = Some(Post { at: now, lost_after });
                Step::Deliver(Route::Posted)
            }
        }
    }
}
