//! Sleeping and waking, where the standard library's timed wait is precise.

use std::sync::PoisonError;

use crate::sync::{Condvar, Mutex};
use crate::{Result, Time};

/// Wakes one sleeping thread. A ring that nobody hears ends the next wait.
pub(crate) struct Bell {
    rung: Mutex<bool>,
    sleeper: Condvar,
}

impl Bell {
    pub(crate) fn new() -> Result<Self> {
        Ok(Self { rung: Mutex::new(false), sleeper: Condvar::new() })
    }

    pub(crate) fn ring(&self) {
        *self.rung.lock().unwrap_or_else(PoisonError::into_inner) = true;
        self.sleeper.notify_one();
    }

    /// Sleeps until a ring, or until the real clock reaches `until`. Says whether it rang, and may
    /// return early.
    pub(crate) fn wait(&self, until: Option<Time>) -> bool {
        let rung = self.rung.lock().unwrap_or_else(PoisonError::into_inner);
        let mut rung = match until {
            _ if *rung => rung,
            None => self.sleeper.wait(rung).unwrap_or_else(PoisonError::into_inner),
            Some(until) => {
                self.sleeper.wait_timeout(rung, until - Time::now()).unwrap_or_else(PoisonError::into_inner).0
            }
        };
        std::mem::take(&mut *rung)
    }
}
