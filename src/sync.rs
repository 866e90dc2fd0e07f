//! The locks that the link is built on, swapped for loom's when its models run.

#[cfg(not(loom))]
#[cfg_attr(windows, expect(unused_imports, reason = "the Win32 bell needs no condition variable"))]
pub(crate) use std::sync::{Condvar, Mutex, MutexGuard};

#[cfg(loom)]
pub(crate) use loom::sync::{Condvar, Mutex, MutexGuard};

/// A panic on one thread is reported there, and must not spread through our locks to the others.
pub(crate) trait Unpoisoned<T> {
    fn unpoisoned(self) -> T;
}

impl<T> Unpoisoned<T> for std::sync::LockResult<T> {
    fn unpoisoned(self) -> T {
        self.unwrap_or_else(std::sync::PoisonError::into_inner)
    }
}
