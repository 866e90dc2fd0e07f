//! What the test suites share.
#![allow(dead_code, unused_imports, reason = "each suite uses its own part")]

pub mod child;
mod log;
mod stage;
mod user;

pub use log::{Log, key_down, key_up};
pub use stage::{Stage, paint};
