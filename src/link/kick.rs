//! The kick: the app's request that the event thread empty the system's queue now.
//!
//! A thread that wakes for every report of a fast mouse spends its time on input that nobody will read
//! until the next frame. So while frames flow the event thread dozes through pointer motion, which lets
//! the system merge it, and fetches it when kicked. A paced loop kicks just before its sleep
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
    answered_at: Time,
    /// When the last kick was made, or the next has been announced for.
    due: Option<Time>,
    announced: bool,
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
}

/// How the wait for a kick went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Collected {
    Answered(Time),
    /// The event thread is in a modal loop, or gone.
    Away,
    TimedOut,
}

impl Link {
    /// Promises a kick at about `due`, so that the event thread may doze until then. It wakes nobody.
    pub(crate) fn announce_kick(&self, due: Time) {
        self.update(|state| (state.kick.due, state.kick.announced) = (Some(due), true));
    }

    /// Kicks, unless the event thread is away. Says whether it did.
    pub(crate) fn kick(&self) -> bool {
        let now = self.now();
        let present = self.update(|state| {
            (state.kick.due, state.kick.announced) = (Some(now), false);
            state.kick.asked += u64::from(state.away == 0);
            state.away == 0
        });
        if present {
            self.backend.kick();
        }
        present
    }

    /// Whether the event thread may be dozing. If not, it is taking all input as it comes.
    pub(crate) fn may_be_dozing(&self, now: Time) -> bool {
        self.read(|state| state.kick.saw_motion_since(now - STILL - DOZE_LIMIT))
    }

    /// Waits for the answer to the last kick, at most until `deadline`.
    pub(crate) fn collect(&self, deadline: Time) -> Result<Collected> {
        let deadline = if self.read(|state| state.kick.given_up) { Time::ZERO } else { deadline };
        let released = self.wait(Awaited::Answer, Some(deadline))?;
        Ok(self.update(|state| match (state.kick.is_answered(), released) {
            (true, _) => Collected::Answered(state.kick.answered_at),
            (false, true) => Collected::Away,
            (false, false) => {
                state.kick.given_up = true;
                Collected::TimedOut
            }
        }))
    }

    /// Event thread: it has been kicked. That is answered when `drain` has reported all that was queued.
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
                kick.saw_motion_since(now - STILL) && (kick.announced || state.frames.are_flowing());
            let due = kick.due.filter(|due| expected && *due < now + DOZE_LIMIT)?;
            Some(due + DOZE_LIMIT).filter(|until| now < *until)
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
        self.backend.set_away(away);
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
