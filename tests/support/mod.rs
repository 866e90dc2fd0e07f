//! What the test suites share.
#![allow(dead_code, unused_imports, reason = "each suite uses its own part")]

pub mod allocator;
pub mod child;
mod log;
mod recording;
mod stage;
mod user;
#[cfg_attr(windows, path = "wakes/traced.rs")]
#[cfg_attr(not(windows), path = "wakes/switched.rs")]
pub mod wakes;

pub use log::{Log, key_down, key_up};
pub use recording::Recording;
pub use stage::{Stage, paint};
pub use user::physical;
