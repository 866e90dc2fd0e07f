//! When frames happened.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::desktop::lock;

/// A list of frame times. Clones share it, so one thread can draw while another measures.
#[derive(Clone, Debug, Default)]
pub struct FrameLog {
    times: Arc<Mutex<Vec<Instant>>>,
}

impl FrameLog {
    /// An empty log.
    pub fn new() -> Self {
        Self::default()
    }

    /// Notes a frame now.
    pub fn record(&self) {
        self.record_at(Instant::now());
    }

    /// Notes a frame at `time`.
    pub fn record_at(&self, time: Instant) {
        let mut times = lock(&self.times);
        let place = times.partition_point(|&earlier| earlier <= time);
        times.insert(place, time);
    }

    /// The frames from `from` to `to`, both included, oldest first.
    pub fn between(&self, from: Instant, to: Instant) -> Vec<Instant> {
        lock(&self.times).iter().copied().filter(|time| (from..=to).contains(time)).collect()
    }

    /// How many frames there were from `from` to `to`.
    pub fn count(&self, from: Instant, to: Instant) -> usize {
        self.between(from, to).len()
    }

    /// The longest time without a frame from `from` to `to`.
    ///
    /// The stretches at both ends count too, or a loop that never resumed would look perfect.
    pub fn longest_gap(&self, from: Instant, to: Instant) -> Duration {
        let marks = [vec![from], self.between(from, to), vec![to]].concat();
        marks.array_windows().map(|[earlier, later]| *later - *earlier).max().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The count and the longest gap from 100 ms to 200 ms, given frames at these milliseconds.
    fn measure(frames: &[u64]) -> (usize, u128) {
        let start = Instant::now();
        let at = |millis| start + Duration::from_millis(millis);
        let log = FrameLog::new();
        frames.iter().for_each(|&millis| log.record_at(at(millis)));
        (log.count(at(100), at(200)), log.longest_gap(at(100), at(200)).as_millis())
    }

    #[test]
    fn a_stall_in_the_middle_is_the_longest_gap() {
        assert_eq!(measure(&[0, 110, 190, 120, 900]), (3, 70));
    }

    #[test]
    fn a_loop_that_never_resumes_or_starts_late_does_not_look_perfect() {
        assert_eq!(measure(&[100, 110]), (2, 90));
        assert_eq!(measure(&[180, 190]), (2, 80));
        assert_eq!(measure(&[]), (0, 100));
    }
}
