//! Drives a real desktop for tests and benchmarks.
//!
//! The rig knows nothing of freewheel, so it treats freewheel, its peers and the naive control alike.
//! Whatever goes wrong is a panic that names the cause, because the caller is a test.

mod desktop;
mod example;
mod frame_log;
mod input;
#[cfg(target_os = "linux")]
mod linux;
mod screen;
mod wait;
#[cfg(windows)]
mod win32;

pub use desktop::{Button, Desktop};
pub use example::example;
pub use frame_log::FrameLog;
pub use keyboard_types::Code;
#[cfg(target_os = "linux")]
pub use linux::{handle_count, resident_bytes, thread_count};
pub use screen::{Rect, Screen, Window};
pub use wait::{PATIENCE, wait_for, wait_until};
#[cfg(windows)]
pub use win32::*;
