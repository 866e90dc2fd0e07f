//! A buffer of pixels on a window, for the examples that draw in software.

use std::error::Error;
use std::num::NonZeroU32;

use freewheel::raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use freewheel::{PhysicalSize, Window};
use softbuffer::{Context, SoftBufferError, Surface};

pub type Result<T = ()> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// It holds its window, so the window cannot be destroyed under it.
pub struct Pixels<W = Window>(Surface<W, W>);

impl Pixels {
    /// macOS allows a surface to be made only on the event thread. Any thread may then draw to it.
    pub fn new(window: &Window) -> Result<Self> {
        let target = window.clone();
        window.handle().on_event_thread(|| Self::on_this_thread(target))?
    }
}

impl<W: HasDisplayHandle + HasWindowHandle + Clone> Pixels<W> {
    pub fn on_this_thread(window: W) -> Result<Self> {
        let context = Context::new(window.clone()).map_err(describe)?;
        Ok(Self(Surface::new(&context, window).map_err(describe)?))
    }

    /// Has `draw` fill rows of `0x00RRGGBB` pixels, and shows them. Does nothing if a side is zero.
    pub fn present(&mut self, size: PhysicalSize<u32>, draw: impl FnOnce(&mut [u32])) -> Result {
        let (Some(width), Some(height)) = (NonZeroU32::new(size.width), NonZeroU32::new(size.height)) else {
            return Ok(());
        };
        self.0.resize(width, height).map_err(describe)?;
        let mut buffer = self.0.buffer_mut().map_err(describe)?;
        draw(&mut buffer);
        Ok(buffer.present().map_err(describe)?)
    }
}

/// softbuffer's own error cannot leave its thread.
fn describe(error: SoftBufferError) -> String {
    format!("cannot draw to the window: {error}")
}
