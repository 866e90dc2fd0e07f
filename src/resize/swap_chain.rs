//! When to reallocate a swap chain.

use dpi::{PhysicalPosition, PhysicalSize};

use crate::error::require;
use crate::{Drawable, Result};

/// When a swap chain should follow its window's size.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ResizePolicy {
    /// At every change. For Vulkan, OpenGL and software rendering, which cannot stretch.
    EveryStep,
    /// When the user lets go of the border, and before that only if a side is off by more than
    /// `threshold`. For DXGI and Metal, which stretch the buffers to fit meanwhile.
    Deferred {
        /// As a fraction of the shorter of the two lengths: 0.25 lets the picture stretch by a quarter.
        threshold: f64,
    },
    /// Never: the game renders at one resolution.
    Fixed(PhysicalSize<u32>),
}

impl ResizePolicy {
    /// [`Deferred`](Self::Deferred), with a stretch that is hard to see while the border moves.
    pub const DEFERRED: Self = Self::Deferred { threshold: 0.25 };
}

/// Applies a [`ResizePolicy`] to one swap chain.
///
/// ```
/// # use freewheel::*;
/// # let (mut app, _desktop) = Headless::start()?;
/// # let window = app.create_window(WindowOptions::new("game"))?;
/// let mut sizer = SwapChainSizer::new(ResizePolicy::DEFERRED)?;
/// # let frame = app.next_frame()?;
/// if let Some(drawable) = frame.drawable(&window) {
///     let buffers = sizer.fit(&drawable);
///     if buffers.reallocate {
///         // Wait for the GPU, release every view, then resize to `buffers.size`.
///     }
///     // Lay out for `buffers.window_size`, and draw into a viewport of `buffers.size`.
///     drawable.presented();
/// }
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SwapChainSizer {
    policy: ResizePolicy,
    allocated: Option<PhysicalSize<u32>>,
}

/// The size of a swap chain's buffers for one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Buffers {
    /// The size to render at. Never zero.
    pub size: PhysicalSize<u32>,
    /// `size` differs from the last frame's, or there are no buffers yet.
    pub reallocate: bool,
    /// The window's true size, for layout and aspect ratio. Never zero.
    pub window_size: PhysicalSize<u32>,
}

impl Buffers {
    /// Buffer pixels per window pixel, across and down.
    pub fn ratio(&self) -> (f64, f64) {
        let (buffer, window) = (self.size.cast::<f64>(), self.window_size.cast::<f64>());
        (buffer.width / window.width, buffer.height / window.height)
    }

    /// The point of the buffers that is shown at this point of the window.
    pub fn map_pointer(&self, position: PhysicalPosition<f64>) -> PhysicalPosition<f64> {
        let (across, down) = self.ratio();
        PhysicalPosition::new(position.x * across, position.y * down)
    }
}

impl SwapChainSizer {
    /// A sizer for a swap chain that has no buffers yet.
    ///
    /// # Errors
    /// [`InvalidArgument`](crate::Error::InvalidArgument) for a negative or NaN threshold, or a fixed
    /// size that a window could not have.
    pub fn new(policy: ResizePolicy) -> Result<Self> {
        match policy {
            ResizePolicy::EveryStep => {}
            ResizePolicy::Deferred { threshold } => {
                require!(threshold >= 0.0, "a resize threshold must be zero or more, not {threshold}");
            }
            ResizePolicy::Fixed(size) => crate::window::check_size(size.into())?,
        }
        Ok(Self { policy, allocated: None })
    }

    /// Decides the size of the buffers for this drawable.
    pub fn fit(&mut self, drawable: &Drawable) -> Buffers {
        let window_size = drawable.size();
        let size = match (self.policy, self.allocated) {
            (ResizePolicy::Fixed(size), _) => size,
            (ResizePolicy::Deferred { threshold }, Some(allocated))
                if drawable.is_resizing()
                    && stretch(allocated.width, window_size.width) <= threshold
                    && stretch(allocated.height, window_size.height) <= threshold =>
            {
                allocated
            }
            _ => window_size,
        };
        Buffers { size, reallocate: self.allocated.replace(size) != Some(size), window_size }
    }

    /// Says that the buffers are gone, as after a lost device, so that the next [`fit`](Self::fit) asks
    /// for new ones.
    pub fn invalidate(&mut self) {
        self.allocated = None;
    }
}

fn stretch(a: u32, b: u32) -> f64 {
    f64::from(a.abs_diff(b)) / f64::from(a.min(b))
}
