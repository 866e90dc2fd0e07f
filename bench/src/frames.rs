//! Arithmetic on a contender's recorded frames.

use std::ops::Range;

use anyhow::{Context, Result};
use workload::FrameRecord;

/// The frames of a phase, with the last before it and the first after it. A loop that froze for the whole
/// phase thus shows one long interval, and not none.
#[derive(Clone, Copy)]
pub struct Span<'a>(&'a [FrameRecord]);

impl<'a> Span<'a> {
    pub fn over(frames: &'a [FrameRecord], phase: &Range<f64>) -> Result<Self> {
        let before = frames.partition_point(|frame| frame.start <= phase.start).saturating_sub(1);
        let after = frames.partition_point(|frame| frame.start < phase.end);
        frames.get(before..=after).map(Self).context("its frames stopped, and did not start again")
    }

    /// All but the frame before the phase.
    pub fn frames(self) -> &'a [FrameRecord] {
        &self.0[1..]
    }

    pub fn intervals(self) -> impl Iterator<Item = f64> {
        self.0.windows(2).map(|pair| pair[1].start - pair[0].start)
    }

    /// How much a running total grew.
    pub fn growth(self, total: impl Fn(&FrameRecord) -> f64) -> f64 {
        total(&self.0[self.0.len() - 1]) - total(&self.0[0])
    }

    pub fn per_frame(self, total: impl Fn(&FrameRecord) -> f64) -> f64 {
        self.growth(total) / self.frames().len() as f64
    }

    pub fn seconds(self) -> f64 {
        self.growth(|frame| frame.start)
    }

    pub fn rate(self) -> f64 {
        self.frames().len() as f64 / self.seconds()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn starting_at(starts: &[f64]) -> Vec<FrameRecord> {
        starts.iter().map(|&start| FrameRecord { start, ..FrameRecord::default() }).collect()
    }

    #[test]
    fn a_freeze_that_covers_the_phase_shows_as_one_long_interval() {
        let frames = starting_at(&[0.0, 1.0, 9.0, 10.0]);
        let span = Span::over(&frames, &(2.0..8.0)).unwrap();
        assert_eq!(span.intervals().collect::<Vec<_>>(), [8.0]);
        assert_eq!(span.rate(), 0.125);
    }

    #[test]
    fn a_loop_that_never_resumes_fails_instead_of_looking_perfect() {
        assert!(Span::over(&starting_at(&[0.0, 1.0, 2.0, 3.0]), &(1.5..8.0)).is_err());
    }
}
