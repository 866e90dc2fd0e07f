//! The virtual display: a swap chain that queues one frame. Its refreshes are computed, not slept for.

/// A frame must be presented this long before the refresh that shows it.
const LATCH: f64 = 0.001;

/// Refreshes at every multiple of a period, which is no special phase to a program that has just started.
#[derive(Clone, Copy, Debug)]
pub struct Refreshes {
    pub period: f64,
}

impl Refreshes {
    pub fn first_after(self, time: f64) -> f64 {
        (time / self.period).ceil() * self.period
    }
}

/// A frame, counted from zero, and the refresh that shows it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shown {
    pub frame: u64,
    pub at: f64,
}

#[derive(Default)]
pub(crate) struct SwapChain {
    newest: Option<Shown>,
    before: Option<Shown>,
}

impl SwapChain {
    /// When the queue is empty again, so when a present or a frame-latency wait would return.
    pub(crate) fn room_at(&self) -> f64 {
        self.newest.map_or(0.0, |shown| shown.at)
    }

    /// Queues a frame, and returns the refresh that will show it.
    pub(crate) fn present(&mut self, frame: u64, now: f64, refreshes: Refreshes) -> f64 {
        let at = refreshes.first_after(now.max(self.room_at()) + LATCH);
        self.before = self.newest.replace(Shown { frame, at });
        at
    }

    /// The newest frame that has been shown. Like a real swap chain, it says nothing of the future.
    pub(crate) fn feedback(&self, now: f64) -> Option<Shown> {
        [self.newest, self.before].into_iter().flatten().find(|shown| shown.at <= now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const EACH_SECOND: Refreshes = Refreshes { period: 1.0 };

    #[test]
    fn a_frame_that_misses_the_latch_waits_for_the_next_refresh() {
        assert_eq!(SwapChain::default().present(0, 5.0 - 2.0 * LATCH, EACH_SECOND), 5.0);
        assert_eq!(SwapChain::default().present(0, 5.0 - LATCH / 2.0, EACH_SECOND), 6.0);
    }

    #[test]
    fn queued_frames_take_a_refresh_each_and_are_reported_only_afterwards() {
        let mut chain = SwapChain::default();
        assert_eq!([0, 1].map(|frame| chain.present(frame, 4.5, EACH_SECOND)), [5.0, 6.0]);
        assert_eq!(chain.feedback(4.9), None);
        assert_eq!(chain.feedback(5.9), Some(Shown { frame: 0, at: 5.0 }));
        assert_eq!(chain.feedback(6.0), Some(Shown { frame: 1, at: 6.0 }));
    }
}
