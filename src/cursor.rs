//! How the cursor looks, where it may go, and how its motion is read.

use std::sync::Arc;

use cursor_icon::CursorIcon;
use dpi::{PhysicalPosition, PhysicalSize};

use crate::Result;
use crate::error::require;

/// How the cursor looks over a window.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cursor {
    /// One of the system's shapes.
    Icon(CursorIcon),
    /// A picture of your own.
    Image(CursorImage),
    /// No cursor.
    Hidden,
}

impl Default for Cursor {
    fn default() -> Self {
        Self::Icon(CursorIcon::Default)
    }
}

impl From<CursorIcon> for Cursor {
    fn from(icon: CursorIcon) -> Self {
        Self::Icon(icon)
    }
}

impl From<CursorImage> for Cursor {
    fn from(image: CursorImage) -> Self {
        Self::Image(image)
    }
}

/// The picture of a custom cursor. Clones share their pixels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CursorImage {
    pub(crate) rgba: Arc<[u8]>,
    pub(crate) size: PhysicalSize<u16>,
    pub(crate) hotspot: PhysicalPosition<u16>,
}

impl CursorImage {
    /// The longest side that every platform accepts.
    pub const MAX_SIDE: u16 = 2048;

    /// Makes a cursor from rows of RGBA bytes, top row first, alpha not premultiplied. `hotspot` is the
    /// pixel that points.
    ///
    /// # Errors
    /// [`InvalidArgument`](crate::Error::InvalidArgument) if a side is zero or over [`Self::MAX_SIDE`],
    /// the bytes do not match the size, or the hotspot lies outside.
    pub fn new(rgba: &[u8], size: PhysicalSize<u16>, hotspot: PhysicalPosition<u16>) -> Result<Self> {
        let PhysicalSize { width, height } = size;
        let sides = 1..=Self::MAX_SIDE;
        require!(
            sides.contains(&width) && sides.contains(&height),
            "a cursor of {width}x{height} pixels is refused: each side must be in {sides:?}"
        );
        let needed = usize::from(width) * usize::from(height) * 4;
        require!(rgba.len() == needed, "a {width}x{height} cursor needs {needed} bytes, not {}", rgba.len());
        let PhysicalPosition { x, y } = hotspot;
        require!(x < width && y < height, "the hotspot ({x}, {y}) is outside the {width}x{height} cursor");
        Ok(Self { rgba: rgba.into(), size, hotspot })
    }
}

/// Where the cursor may go while a window has the focus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Grab {
    /// Anywhere.
    #[default]
    Free,
    /// Only within the window's content.
    Confined,
    /// Nowhere. The cursor is hidden, and motion arrives as
    /// [`EventKind::RawMotion`](crate::EventKind::RawMotion) alone.
    Locked,
}

/// Whether a window receives the mouse's own counts, free of acceleration and screen edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum RawMotion {
    /// Only while the cursor is [locked](Grab::Locked), and then summed.
    #[default]
    WhenLocked,
    /// Always, as one exact sum between each key or button and the next.
    Summed,
    /// Always, with an event for each report of the device.
    EverySample,
}
