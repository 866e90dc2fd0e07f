//! Keeps a window's border and its content together while the user resizes it.
//!
//! Each new size gets a generation. The event thread holds the step until the app has finished with a
//! drawable of that generation. Sizes would not do as names: a late frame for an earlier visit to the
//! same size would release the wrong step.

use std::time::Duration;

/// The longest that one step waits. Longer, and the border feels stuck.
pub(crate) const STEP_TIMEOUT: Duration = Duration::from_millis(100);

/// After this many time-outs in a row the app counts as stalled, and steps stop waiting for it.
const PATIENCE: u8 = 2;

#[derive(Debug, Default)]
pub(crate) struct Handshake {
    generation: u64,
    /// The newest generation that the app has a drawable for.
    handed_out: u64,
    /// The newest generation that the app has presented or skipped.
    finished: u64,
    has_drawn: bool,
    timeouts: u8,
}

impl Handshake {
    pub(crate) fn generation(&self) -> u64 {
        self.generation
    }

    pub(crate) fn has_drawn(&self) -> bool {
        self.has_drawn
    }

    pub(crate) fn resized(&mut self) {
        self.generation += 1;
    }

    /// Whether the current size still lacks a frame that is worth waiting for.
    pub(crate) fn is_pending(&self) -> bool {
        self.has_drawn && self.timeouts < PATIENCE && self.finished < self.generation
    }

    pub(crate) fn timed_out(&mut self) {
        self.timeouts += 1;
    }

    pub(crate) fn hand_out(&mut self, generation: u64) {
        self.handed_out = self.handed_out.max(generation);
    }

    /// The app presented or dropped a drawable.
    pub(crate) fn finish(&mut self, generation: u64, presented: bool) {
        self.has_drawn |= presented;
        self.finished = self.finished.max(generation);
        if generation == self.generation {
            self.timeouts = 0;
        }
    }

    /// Whether the app has taken a drawable of the current size.
    pub(crate) fn is_handed_out(&self) -> bool {
        self.handed_out == self.generation
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn_then_resized() -> Handshake {
        let mut handshake = Handshake::default();
        handshake.finish(0, true);
        handshake.resized();
        handshake
    }

    #[test]
    fn nothing_waits_for_an_app_that_has_never_drawn() {
        let mut handshake = Handshake::default();
        handshake.resized();
        assert!(!handshake.is_pending());
    }

    #[test]
    fn a_late_frame_of_an_earlier_size_does_not_release_the_step() {
        let mut handshake = drawn_then_resized();
        handshake.resized();
        handshake.finish(1, true);
        assert!(handshake.is_pending());
        handshake.finish(2, false);
        assert!(!handshake.is_pending());
    }

    #[test]
    fn a_stalled_app_is_not_waited_for_until_it_catches_up() {
        let mut handshake = drawn_then_resized();
        for _ in 0..PATIENCE {
            assert!(handshake.is_pending());
            handshake.timed_out();
            handshake.resized();
        }
        handshake.finish(1, true);
        assert!(!handshake.is_pending());
        handshake.finish(handshake.generation(), true);
        handshake.resized();
        assert!(handshake.is_pending());
    }
}
