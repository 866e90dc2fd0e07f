//! Sleeping and waking, where the standard library's timed wait is precise.

use crate::sync::{Condvar, Mutex, Unpoisoned};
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
        *self.rung.lock().unpoisoned() = true;
        self.sleeper.notify_one();
    }

    /// Sleeps until a ring, or until the real clock reaches `until`. Says whether it rang, and may
    /// return early.
    pub(crate) fn wait(&self, until: Option<Time>) -> bool {
        let rung = self.rung.lock().unpoisoned();
        let mut rung = match until {
            _ if *rung => rung,
            None => self.sleeper.wait(rung).unpoisoned(),
            Some(until) => self.sleeper.wait_timeout(rung, until - Time::now()).unpoisoned().0,
        };
        std::mem::take(&mut *rung)
    }
}
