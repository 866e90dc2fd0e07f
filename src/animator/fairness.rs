//! Whether a tick may run now, or the host has more urgent work.
//!
//! A message loop hands out posted messages first, then input, then paints, then timers. A tick is a
//! posted message, so one that always comes back in time starves the other three. Hence a tick that finds
//! any of them waiting steps aside, and comes back later each time until they are gone.
//!
//! Some work never goes: a window that does not validate, a timer slower than its period. Whatever
//! outlasts [`PATIENCE`] counts as stuck until it is seen gone. Stuck work gets one turn of the loop for
//! each update. Paints that cannot get through are done directly, so no window ever misses an update.

use std::time::Duration;

use crate::Time;

/// How long an update waits for each kind of work: about one frame, which is seen only as a stutter.
pub(super) const PATIENCE: Duration = Duration::from_millis(20);

/// Enough for the loop to get back to its queue and take something else.
pub(super) const SHORTEST_HOLD: Duration = Duration::from_micros(100);

/// The most that the thread can sit idle after the work is done: half a frame at 240 Hz.
const LONGEST_HOLD: Duration = Duration::from_millis(2);

/// What waits in the GUI thread's queue.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Backlog {
    /// These take turns with ticks anyway, except `WM_QUIT`, which waits until there is no other.
    pub(super) posted: bool,
    pub(super) input: bool,
    pub(super) paint: bool,
    pub(super) timer: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Verdict {
    Update,
    /// Return to the loop, and ask again after this long.
    Hold(Duration),
    /// Paint the invalid windows directly, and ask again at once.
    Paint,
}

/// What has been done for the host since the last update.
#[derive(Debug, Default)]
struct Wait {
    since: Option<Time>,
    held: bool,
    painted: bool,
    gave_turn: bool,
}

#[derive(Debug, Default)]
pub(super) struct Fairness {
    stuck: Backlog,
    /// Doubles while holds prove too short, and halves with each update.
    hold: Duration,
    /// The thread's time that ticks have taken since input last had its share or was all gone.
    used: Duration,
    wait: Wait,
}

impl Fairness {
    pub(super) fn judge(&mut self, now: Time, backlog: Backlog) -> Verdict {
        let Self { stuck, wait, .. } = self;
        // Only the first kind is worth waiting for: nothing gets past it.
        let kinds = [
            (backlog.input, &mut stuck.input),
            (backlog.paint, &mut stuck.paint),
            (backlog.timer, &mut stuck.timer),
        ];
        if kinds.into_iter().find(|(waiting, _)| *waiting).is_some_and(|(_, stuck)| wait.goes_on(now, stuck))
        {
            return self.back_off();
        }
        if backlog.paint && !std::mem::replace(&mut wait.painted, true) {
            return Verdict::Paint;
        }
        if backlog != Backlog::default() && !std::mem::replace(&mut wait.gave_turn, true) {
            // Input is the one kind that piles up, so it needs a real share of the thread to catch up.
            let share = if backlog.input { std::mem::take(&mut self.used) } else { Duration::ZERO };
            return Verdict::Hold(share.clamp(SHORTEST_HOLD, PATIENCE));
        }
        stuck.input &= backlog.input;
        stuck.paint &= backlog.paint;
        stuck.timer &= backlog.timer;
        self.wait = Wait::default();
        self.hold /= 2;
        if !backlog.input {
            self.used = Duration::ZERO;
        }
        Verdict::Update
    }

    /// A tick has taken this long.
    pub(super) fn charge(&mut self, time: Duration) {
        self.used += time;
    }

    fn back_off(&mut self) -> Verdict {
        let growth = if std::mem::replace(&mut self.wait.held, true) { 2 } else { 1 };
        self.hold = (self.hold * growth).clamp(SHORTEST_HOLD, LONGEST_HOLD);
        Verdict::Hold(self.hold)
    }
}

impl Wait {
    /// Whether to go on waiting for one kind of work. If not it is `stuck`, and the next kind, which has
    /// had no chance yet, gets the whole patience again.
    fn goes_on(&mut self, now: Time, stuck: &mut bool) -> bool {
        if !*stuck && now - *self.since.get_or_insert(now) >= PATIENCE {
            (*stuck, self.since) = (true, None);
        }
        !*stuck
    }
}
