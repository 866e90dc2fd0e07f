//! Pictures for icons and cursors.

use std::fmt;
use std::sync::Arc;

use dpi::PhysicalSize;

use crate::Result;
use crate::error::require;

/// The picture of a window's icon or of a cursor. Clones share their pixels.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    pub(crate) rgba: Arc<[u8]>,
    pub(crate) size: PhysicalSize<u16>,
}

impl Image {
    /// The longest side that every platform accepts.
    pub const MAX_SIDE: u32 = 1024;

    /// Copies rows of RGBA bytes, top row first, alpha not premultiplied.
    ///
    /// # Errors
    /// [`InvalidArgument`](crate::Error::InvalidArgument) if a side is zero or over [`Self::MAX_SIDE`],
    /// or the bytes do not match the size.
    pub fn new(rgba: &[u8], size: PhysicalSize<u32>) -> Result<Self> {
        let PhysicalSize { width, height } = size;
        let sides = 1..=Self::MAX_SIDE;
        require!(
            sides.contains(&width) && sides.contains(&height),
            "an image of {width}x{height} pixels is refused: each side must be in {sides:?}"
        );
        let needed = width as usize * height as usize * 4;
        require!(rgba.len() == needed, "a {width}x{height} image needs {needed} bytes, not {}", rgba.len());
        Ok(Self { rgba: rgba.into(), size: size.cast() })
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Image({}x{})", self.size.width, self.size.height)
    }
}
