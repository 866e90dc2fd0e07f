//! The pixels on the screen, and the window of another program as its user handles it.

#[cfg_attr(windows, path = "win32.rs")]
#[cfg_attr(not(windows), path = "x11.rs")]
mod system;

use std::time::Duration;

pub use system::{Screen, Window};

/// The time between two steps of a drag: that of an ordinary mouse.
const STEP_TIME: Duration = Duration::from_millis(8);

/// A rectangle in screen pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    /// Its width and height.
    pub fn size(self) -> (i32, i32) {
        (self.width, self.height)
    }

    /// The pixel in the middle.
    pub fn center(self) -> (i32, i32) {
        (self.x + self.width / 2, self.y + self.height / 2)
    }
}
