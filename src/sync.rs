//! The locks that the link is built on, swapped for loom's when its models run.

#[cfg(not(loom))]
#[cfg_attr(windows, expect(unused_imports, reason = "the Win32 bell needs no condition variable"))]
pub(crate) use std::sync::{Condvar, Mutex, MutexGuard};

#[cfg(loom)]
pub(crate) use loom::sync::{Condvar, Mutex, MutexGuard};
