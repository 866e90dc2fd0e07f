//! Waits for something that another thread or process will do.

use std::time::{Duration, Instant};

/// How long a wait lasts before it fails. Only a fault takes this long, even on a busy machine.
pub const PATIENCE: Duration = Duration::from_secs(20);
/// Short beside a frame, yet it leaves the processor to the program under test.
const POLL: Duration = Duration::from_millis(2);

/// Waits until `condition` holds. Panics with `what` after [`PATIENCE`].
#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    wait_for(what, || condition().then_some(()));
}

/// Waits until `attempt` gives a value. Panics with `what` after [`PATIENCE`].
#[track_caller]
pub fn wait_for<T>(what: &str, attempt: impl FnMut() -> Option<T>) -> T {
    match within(PATIENCE, attempt) {
        Some(value) => value,
        None => panic!("waited {PATIENCE:?} in vain for: {what}"),
    }
}

pub(crate) fn within<T>(limit: Duration, mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        let is_last_try = start.elapsed() >= limit;
        match attempt() {
            None if !is_last_try => std::thread::sleep(POLL),
            outcome => return outcome,
        }
    }
}
