//! Waiting for room in a swap chain, whose signal is a semaphore: one count for each present.

use std::time::Duration;

type Wait = Box<dyn FnMut(Duration) -> bool + Send>;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Room {
    AtOnce,
    /// The wait really blocked, so it ended at a refresh.
    AtRefresh,
    TimedOut,
}

pub(super) struct SwapChain {
    wait: Wait,
    /// Whether the last wait took a count, until a present uses that wait up.
    waited: Option<bool>,
    /// Presents that were made without a count. Left unclaimed, each would add a frame of latency.
    owed: u32,
}

impl SwapChain {
    pub(super) fn new(wait: Wait) -> Self {
        Self { wait, waited: None, owed: 0 }
    }

    pub(super) fn end_frame(&mut self, drew: bool) {
        self.owed += u32::from(self.waited.take_if(|_| drew) == Some(false));
    }

    pub(super) fn await_room(&mut self, timeout: Duration) -> Room {
        if self.waited.is_some() {
            return Room::AtOnce;
        }
        let wait = &mut self.wait;
        let room = if wait(Duration::ZERO) {
            Room::AtOnce
        } else if wait(timeout) {
            Room::AtRefresh
        } else {
            Room::TimedOut
        };
        self.waited = Some(room != Room::TimedOut);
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
        let mut swap_chain = SwapChain::new(Box::new(move |_| counts.try_recv().is_ok()));
        let mut frame = |signals| {
            (0..signals).for_each(|_| signal.send(()).unwrap());
            let room = swap_chain.await_room(Duration::ZERO);
            swap_chain.end_frame(true);
            room
        };
        assert_eq!(
            [frame(1), frame(0), frame(2), frame(0)],
            [Room::AtOnce, Room::TimedOut, Room::AtOnce, Room::TimedOut]
        );
    }
}
