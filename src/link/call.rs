//! Running a closure on the event thread.
//!
//! The wait for it to begin is bounded, and a closure that was given up on never runs. Once it has begun
//! the caller waits for as long as it takes, since that may be a dialog which the caller asked for.

use std::sync::Arc;
use std::time::Duration;

use super::Link;
use crate::backend::{Bell, Platform};
use crate::error::catch_panic;
use crate::sync::{Mutex, MutexGuard, Unpoisoned};
use crate::{Error, Result};

/// After this long without taking a message, Windows itself calls a thread hung.
const START_TIMEOUT: Duration = Duration::from_secs(5);

/// A ring can be stuck behind a modal loop that we did not see begin. A waiting caller repeats it.
const RING_INTERVAL: Duration = Duration::from_millis(50);

enum Stage<T> {
    Queued,
    Running,
    Finished(Result<T>),
    /// The caller has left.
    Withdrawn,
    /// The job was dropped unrun, because the event thread ended.
    Abandoned,
}

struct Reply<T> {
    stage: Mutex<Stage<T>>,
    bell: Bell,
}

impl<T> Reply<T> {
    fn stage(&self) -> MutexGuard<'_, Stage<T>> {
        self.stage.lock().unpoisoned()
    }
}

/// The event thread's end of a reply. However it goes away, the caller hears of it.
struct Promise<T>(Arc<Reply<T>>);

impl<T> Promise<T> {
    fn keep(self, work: impl FnOnce() -> Result<T>) {
        let mut stage = self.0.stage();
        if matches!(*stage, Stage::Queued) {
            *stage = Stage::Running;
            drop(stage);
            let result = work();
            *self.0.stage() = Stage::Finished(result);
        }
    }
}

impl<T> Drop for Promise<T> {
    fn drop(&mut self) {
        let mut stage = self.0.stage();
        if matches!(*stage, Stage::Queued | Stage::Running) {
            *stage = Stage::Abandoned;
        }
        drop(stage);
        self.0.bell.ring();
    }
}

impl Link {
    /// Runs `work` on the event thread and waits for its result.
    pub(crate) fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&dyn Platform) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.check_connected()?;
        let work = |platform: &dyn Platform| catch_panic(|| work(platform)).map_err(Error::Panicked)?;
        let mut job = Some(work);
        let mut result = None;
        self.backend.enter(self, &mut |platform| result = job.take().map(|work| work(platform)));
        let Some(work) = job else { return result.expect("a job that was taken has run") };

        let reply = Arc::new(Reply { stage: Mutex::new(Stage::Queued), bell: Bell::new()? });
        let promise = Promise(Arc::clone(&reply));
        self.submit(Box::new(move |platform| promise.keep(|| work(platform))))?;
        self.await_reply(&reply)
    }

    fn await_reply<T>(&self, reply: &Reply<T>) -> Result<T> {
        let deadline = self.now() + START_TIMEOUT;
        let mut next_ring = self.now() + RING_INTERVAL;
        loop {
            let mut stage = reply.stage();
            let queued = match std::mem::replace(&mut *stage, Stage::Withdrawn) {
                Stage::Finished(result) => return result,
                Stage::Abandoned | Stage::Withdrawn => break,
                Stage::Queued if self.now() >= deadline => return Err(Error::Unresponsive),
                pending => {
                    *stage = pending;
                    matches!(*stage, Stage::Queued)
                }
            };
            drop(stage);
            if queued && self.now() >= next_ring {
                self.backend.ring(self, true);
                next_ring = self.now() + RING_INTERVAL;
            }
            reply.bell.wait(queued.then_some(next_ring));
        }
        self.check_connected().and(Err(Error::Disconnected("it ended in the middle of a call".into())))
    }

    /// Has `work` run on the event thread later. The next frame reports its panic.
    pub(crate) fn post(self: &Arc<Self>, work: impl FnOnce() + Send + 'static) -> Result<()> {
        let link = Arc::downgrade(self);
        self.submit(Box::new(move |_| {
            if let Some(link) = link.upgrade() {
                link.while_away(work);
            }
        }))
    }

    /// Event thread: runs user code that has no caller to fail. The next frame reports its panic.
    pub(crate) fn run_hook<T>(&self, hook: impl FnOnce() -> T) -> Option<T> {
        let report = |message| self.update(|state| _ = state.panic.get_or_insert(Error::Panicked(message)));
        catch_panic(hook).map_err(report).ok()
    }

    pub(crate) fn check_connected(&self) -> Result<()> {
        self.read(|state| state.failure.clone().map_or(Ok(()), Err))
    }
}
