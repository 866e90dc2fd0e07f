//! How the cursor looks, where it may go, and how its motion is read.

use cursor_icon::CursorIcon;
use dpi::{PhysicalPosition, PhysicalSize};

use crate::error::require;
use crate::{Image, Result};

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

/// A custom cursor.
///
/// ```
/// # use freewheel::*;
/// # let (mut app, desktop) = Headless::start()?;
/// # let window = app.create_window(WindowOptions::new("game"))?;
/// let square = Image::new(&[0xff; 8 * 8 * 4], PhysicalSize::new(8, 8))?;
/// window.set_cursor(CursorImage::new(square, PhysicalPosition::new(4, 4))?)?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CursorImage {
    pub(crate) image: Image,
    pub(crate) hotspot: PhysicalPosition<u16>,
}

impl CursorImage {
    /// A cursor that points with the pixel at `hotspot`.
    ///
    /// # Errors
    /// [`InvalidArgument`](crate::Error::InvalidArgument) if the hotspot lies outside the image.
    pub fn new(image: Image, hotspot: PhysicalPosition<u32>) -> Result<Self> {
        let (PhysicalSize { width, height }, PhysicalPosition { x, y }) = (image.size.cast(), hotspot);
        require!(x < width && y < height, "the hotspot ({x}, {y}) is outside the {width}x{height} cursor");
        Ok(Self { image, hotspot: hotspot.cast() })
    }
}

/// Where the cursor may go while a window has the focus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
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
#[non_exhaustive]
pub enum RawMotionMode {
    /// Only while the cursor is [locked](Grab::Locked), and then summed.
    #[default]
    WhenLocked,
    /// Always, as one exact sum between each key or button and the next.
    Summed,
    /// Always, with an event for each report of the device.
    EverySample,
}
