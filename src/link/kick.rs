//! The kick: the app's request that the event thread empty the system's queue now.
//!
//! A thread that wakes for every report of a fast mouse spends its time on input that nobody will read
//! until the next frame. So while frames flow the event thread dozes through pointer motion, which lets
//! the system merge it, and fetches it when kicked. A paced loop sets the kick for just before its sleep
//! ends, so the answer is usually there when it wakes. While the mouse is still, nobody dozes or kicks.
//!
//! The drawback is that a frame now depends on another thread. Three rules keep that harmless: the wait
//! is bounded, it is skipped while the event thread is known to be away in a modal loop, and after one
//! wait in vain there is no other until the thread has answered.

use std::time::Duration;

use super::{Awaited, Link};
use crate::{Result, Time};

/// How long the event thread dozes with no kick, so how far a stalled app can delay motion and hovering.
const DOZE_LIMIT: Duration = Duration::from_millis(50);

/// After this long without motion there is nothing to doze through, and frames stop kicking.
const STILL: Duration = Duration::from_millis(100);

#[derive(Debug, Default)]
pub(super) struct Kick {
    asked: u64,
    answered: u64,
    due: Time,
    answered_at: Time,
    given_up: bool,
    pub(super) last_motion: Option<Time>,
}

impl Kick {
    pub(super) fn is_answered(&self) -> bool {
        self.answered == self.asked
    }

    fn saw_motion_since(&self, time: Time) -> bool {
        self.last_motion.is_some_and(|last| last >= time)
    }

    fn ask(&mut self, due: Time, now: Time) -> bool {
        // The thread may be about to answer an overdue kick, and would take a later one for it.
        let clashes = !self.is_answered() && self.due <= now && now < due;
        if !clashes {
            self.asked += 1;
            self.due = due;
        }
        !clashes
    }
}

/// How the wait for a kick went.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Collected {
    pub(crate) timed_out: bool,
    /// When the kick was due and when it was answered, if it was.
    pub(crate) answer: Option<(Time, Time)>,
}

impl Link {
    /// Sets the kick for `due`, in place of any that is not due yet. Says whether it did.
    pub(crate) fn kick(&self, due: Time) -> bool {
        let now = self.now();
        let asked = self.update(|state| state.away == 0 && state.kick.ask(due, now));
        if asked {
            self.backend.kick(due);
        }
        asked
    }

    /// Whether the event thread may be dozing. If not, it is taking all input as it comes.
    pub(crate) fn may_be_dozing(&self, now: Time) -> bool {
        self.read(|state| state.kick.saw_motion_since(now - STILL - DOZE_LIMIT))
    }

    /// Waits at most `patience` for this frame's kick, making it first unless the app has `kicked`.
    pub(crate) fn collect(&self, kicked: bool, patience: Duration) -> Result<Collected> {
        let now = self.now();
        let (covered, given_up) = self.read(|state| (kicked && state.kick.due <= now, state.kick.given_up));
        if !covered && !self.kick(now) {
            return Ok(Collected::default());
        }
        let released = self.wait(Awaited::Answer, Some(if given_up { now } else { now + patience }))?;
        Ok(self.update(|state| {
            let kick = &mut state.kick;
            let timed_out = !released && !kick.is_answered();
            kick.given_up |= timed_out;
            Collected { timed_out, answer: kick.is_answered().then_some((kick.due, kick.answered_at)) }
        }))
    }

    /// Event thread: the kick is due. It is answered when `drain` has reported all that was queued.
    pub(crate) fn answer_kick(&self, drain: impl FnOnce()) {
        let ticket = self.read(|state| state.kick.asked);
        drain();
        let answered_at = self.now();
        self.update(|state| {
            state.kick = Kick { answered: ticket, answered_at, given_up: false, ..state.kick }
        });
    }

    /// Event thread: until when it may leave pointer motion in the system's queue.
    pub(crate) fn doze_until(&self, now: Time) -> Option<Time> {
        self.read(|state| {
            let kick = &state.kick;
            let expected =
                kick.saw_motion_since(now - STILL) && (!kick.is_answered() || state.frames.are_flowing());
            let until = kick.due + DOZE_LIMIT;
            (kick.asked > 0 && expected && kick.due < now + DOZE_LIMIT && now < until).then_some(until)
        })
    }

    /// Event thread: runs something that may not return for long. Frames do not wait for it meanwhile.
    pub(crate) fn while_away<T>(&self, errand: impl FnOnce() -> T) -> T {
        struct Return<'a>(&'a Link);
        impl Drop for Return<'_> {
            fn drop(&mut self) {
                self.0.set_away(false);
            }
        }
        self.set_away(true);
        let _return = Return(self);
        errand()
    }

    /// Event thread: enters or leaves a modal loop. Calls nest.
    pub(crate) fn set_away(&self, away: bool) {
        self.update(|state| {
            if away {
                state.away += 1;
                state.commands.ring_again();
            } else {
                state.away -= 1;
            }
        });
    }
}
