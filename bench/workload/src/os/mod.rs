//! Clocks and counters, in seconds.

mod linux;
#[cfg(windows)]
mod windows;

use std::sync::LazyLock;
use std::time::{Duration, Instant};

#[cfg(not(windows))]
use linux as platform;
pub use platform::{nap, process_cpu, sleeps_of_other_threads, thread_cpu};
#[cfg(windows)]
use windows as platform;
#[cfg(windows)]
pub use windows::{free_cursor, is_wine, wineserver_cpu};

/// One moment on both clocks. Of several tries the tightest counts, as any may be preempted.
static ANCHOR: LazyLock<(Instant, f64)> = LazyLock::new(|| {
    let tries = [(); 5].map(|()| {
        let (before, shared) = (Instant::now(), platform::shared_clock());
        (before.elapsed(), before, shared)
    });
    let (_, instant, shared) = tries.into_iter().min_by_key(|attempt| attempt.0).expect("five tries");
    (instant, shared)
});

/// The time on a clock that all processes share.
pub fn now() -> f64 {
    LazyLock::force(&ANCHOR);
    seconds(Instant::now())
}

pub fn seconds(instant: Instant) -> f64 {
    ANCHOR.1 + instant.saturating_duration_since(ANCHOR.0).as_secs_f64()
}

/// Times before this process began give its beginning.
pub fn instant(seconds: f64) -> Instant {
    ANCHOR.0 + Duration::from_secs_f64((seconds - ANCHOR.1).max(0.0))
}

#[cfg(not(windows))]
pub fn is_wine() -> bool {
    false
}

#[cfg(not(windows))]
pub fn wineserver_cpu() -> Option<f64> {
    None
}

/// X ends a grab with its client.
#[cfg(not(windows))]
pub fn free_cursor() {}
