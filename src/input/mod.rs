//! Input policy, free of OS calls and clocks.
//!
//! Backends report facts to a [`Queue`] on the event thread, which balances, merges and bounds them.
//! The app thread derives [`Input`] from the events that it takes, so the two cannot disagree.

mod batch;
mod held;
mod queue;
mod state;
#[cfg(test)]
mod tests;

pub(crate) use queue::{Queue, Stroke};
pub use state::{Control, Input};
