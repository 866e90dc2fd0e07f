//! Waiting for room in a swap chain, whose signal is a semaphore: one count for each present.

use std::time::Duration;

use crate::WindowId;

type Wait = Box<dyn FnMut(Duration) -> bool + Send>;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Room {
    AtOnce,
    /// The wait really blocked, so it ended at a refresh.
    AtRefresh,
    TimedOut,
}

pub(super) struct SwapChain {
    pub(super) window: WindowId,
    wait: Wait,
    /// How many presents the window had made at the last wait, and whether that took a count.
    last: Option<(u64, bool)>,
    /// Presents that were made without a count. Left unclaimed, each would add a frame of latency.
    owed: u32,
}

impl SwapChain {
    pub(super) fn new(window: WindowId, wait: Wait) -> Self {
        Self { window, wait, last: None, owed: 0 }
    }

    /// Waits only if a present has used up the last wait.
    pub(super) fn await_room(&mut self, presents: u64, timeout: Duration) -> Room {
        match self.last {
            Some((before, _)) if presents <= before => return Room::AtOnce,
            Some((_, false)) => self.owed += 1,
            _ => {}
        }
        let wait = &mut self.wait;
        let room = if wait(Duration::ZERO) {
            Room::AtOnce
        } else if wait(timeout) {
            Room::AtRefresh
        } else {
            Room::TimedOut
        };
        self.last = Some((presents, room != Room::TimedOut));
        while room != Room::TimedOut && self.owed > 0 && wait(Duration::ZERO) {
            self.owed -= 1;
        }
        room
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn a_count_that_comes_after_its_time_out_is_claimed() {
        let (signal, counts) = mpsc::channel();
        let mut swap_chain = SwapChain::new(WindowId(1), Box::new(move |_| counts.try_recv().is_ok()));
        let mut presents = 0;
        let mut frame = |signals| {
            (0..signals).for_each(|_| signal.send(()).unwrap());
            presents += 1;
            swap_chain.await_room(presents, Duration::ZERO)
        };
        assert_eq!(
            [frame(1), frame(0), frame(2), frame(0)],
            [Room::AtOnce, Room::TimedOut, Room::AtOnce, Room::TimedOut]
        );
    }
}
