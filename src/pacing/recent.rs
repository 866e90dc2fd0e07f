//! A short memory of durations.

use std::time::Duration;

/// The last `N` samples. A quantile of them follows a lasting change quickly and ignores a lone spike.
#[derive(Clone, Debug)]
pub(crate) struct Recent<const N: usize> {
    /// In nanoseconds, which sort faster than durations.
    samples: [u64; N],
    recorded: usize,
}

impl<const N: usize> Default for Recent<N> {
    fn default() -> Self {
        Self { samples: [0; N], recorded: 0 }
    }
}

impl<const N: usize> Recent<N> {
    pub(crate) fn record(&mut self, sample: Duration) {
        self.samples[self.recorded % N] = sample.as_nanos() as u64;
        self.recorded = self.recorded.wrapping_add(1);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Duration> {
        self.samples.iter().take(self.recorded).copied().map(Duration::from_nanos)
    }

    /// The sample that `fraction` of the others do not exceed.
    pub(crate) fn quantile(&self, fraction: f64) -> Option<Duration> {
        let last = self.recorded.min(N).checked_sub(1)?;
        let mut samples = self.samples;
        let rank = (last as f64 * fraction).round() as usize;
        Some(Duration::from_nanos(*samples[..=last].select_nth_unstable(rank).1))
    }
}
