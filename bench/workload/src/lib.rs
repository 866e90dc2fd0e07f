//! The game that every contender runs, and what it records.
//!
//! A contender opens a window, adds its input to [`Game::input`], and calls [`Game::wait`] and
//! [`Game::frame`] from whatever loop its library offers. All times are seconds on [`os::now`]'s clock,
//! which the driver shares.

mod allocations;
mod control;
mod display;
mod game;
pub mod os;
mod protocol;
#[cfg(windows)]
mod resize;
mod work;

pub use display::{Refreshes, Shown};
pub use game::{Game, Input, game};
pub use protocol::{Command, FrameRecord, Pace, Recording, ResizeStep, Setup, Status, Style};
pub use work::Work;

/// The title of the window that the game draws.
pub const TITLE: &str = "freewheel benchmark";
/// The title of the others, which only exist.
pub const IDLE_TITLE: &str = "idle";
/// Clear of the screen's edges, so that every part of the frame can be gripped.
pub const POSITION: (i32, i32) = (80, 80);
/// The size of each window's content.
pub const SIZE: (u32, u32) = (640, 400);
/// The middle of the drawn window's content, give or take its frame.
pub const CENTRE: (i32, i32) = (POSITION.0 + SIZE.0 as i32 / 2, POSITION.1 + SIZE.1 as i32 / 2);
