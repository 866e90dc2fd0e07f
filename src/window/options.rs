//! How a window begins, and the limits on what it can be asked for.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use dpi::{LogicalSize, PhysicalPosition, PhysicalSize, Position, Size};

use crate::error::require;
use crate::{Capability, Error, Fullscreen, Handle, Image, Result, Window};

const DEFAULT_SIZE: LogicalSize<f64> = LogicalSize::new(800.0, 500.0);

/// Up to the largest texture that GPUs commonly render to.
const SIDES: RangeInclusive<f64> = 1.0..=16_384.0;

/// Win32 messages and the X11 protocol carry positions in 16 bits.
const COORDINATES: RangeInclusive<f64> = -32_768.0..=32_767.0;

/// Beyond these, no size that fits a screen has the ratio.
const RATIOS: RangeInclusive<f64> = 0.01..=100.0;

/// On Wayland winit cuts a longer title short, since a message over 4,096 bytes ends the connection.
const MAX_TEXT_BYTES: usize = 1_024;

type ShowHook = dyn Fn(&Window) + Send + Sync;
pub(crate) type MessageHook = dyn Fn(RawMessage) -> Option<isize> + Send + Sync;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Showing {
    AtOnce,
    WithFirstFrame,
    Hidden,
}

/// A Win32 message, as a window procedure receives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RawMessage {
    /// The `HWND`.
    pub hwnd: isize,
    /// Which message, such as `WM_COMMAND`.
    pub id: u32,
    /// Its `WPARAM`.
    pub wparam: usize,
    /// Its `LPARAM`.
    pub lparam: isize,
}

/// How a new window should be. [`Handle::create_window`] checks the values.
///
/// Anything else that a [`Window`] can be set to can be set in [`before_show`](Self::before_show).
///
/// ```
/// # use freewheel::*;
/// # let (mut app, desktop) = Headless::start()?;
/// let options = WindowOptions::new("editor").size(LogicalSize::new(1280, 720)).min_size(LogicalSize::new(640, 360));
/// let editor = app.create_window(options.show_with_first_frame())?;
/// let palette = app.create_window(WindowOptions::new("palette").owner(&editor).resizable(false))?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct WindowOptions {
    pub(crate) title: String,
    pub(crate) size: Size,
    pub(crate) position: Option<PhysicalPosition<i32>>,
    pub(crate) showing: Showing,
    pub(crate) transparent: bool,
    min_size: Option<Size>,
    max_size: Option<Size>,
    resizable: bool,
    decorated: bool,
    maximized: bool,
    fullscreen: Option<Fullscreen>,
    icon: Option<Image>,
    pub(crate) owner: Option<Window>,
    pub(crate) app_id: Option<String>,
    pub(crate) x11_visual: Option<u32>,
    pub(crate) waits_for_compositor: bool,
    pub(crate) before_show: Option<Arc<ShowHook>>,
    pub(crate) on_message: Option<Arc<MessageHook>>,
}

impl WindowOptions {
    /// A resizable window of 800x500 logical pixels, placed by the system and shown at once. The title
    /// may hold up to 1,024 bytes and no NUL.
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            size: DEFAULT_SIZE.into(),
            position: None,
            showing: Showing::AtOnce,
            transparent: false,
            min_size: None,
            max_size: None,
            resizable: true,
            decorated: true,
            maximized: false,
            fullscreen: None,
            icon: None,
            owner: None,
            app_id: None,
            x11_visual: None,
            waits_for_compositor: true,
            before_show: None,
            on_message: None,
        }
    }

    /// The size of the content, from 1 to 16,384 a side. The system may grant another.
    pub fn size(self, size: impl Into<Size>) -> Self {
        Self { size: size.into(), ..self }
    }

    /// The top left corner of the frame on the desktop. Needs [`Capability::WindowPosition`].
    pub fn position(self, position: PhysicalPosition<i32>) -> Self {
        Self { position: Some(position), ..self }
    }

    /// The least that the content may measure. See [`Window::set_size_limits`].
    pub fn min_size(self, size: impl Into<Size>) -> Self {
        Self { min_size: Some(size.into()), ..self }
    }

    /// The most that the content may measure.
    pub fn max_size(self, size: impl Into<Size>) -> Self {
        Self { max_size: Some(size.into()), ..self }
    }

    /// See [`Window::set_resizable`].
    pub fn resizable(self, resizable: bool) -> Self {
        Self { resizable, ..self }
    }

    /// See [`Window::set_decorated`].
    pub fn decorated(self, decorated: bool) -> Self {
        Self { decorated, ..self }
    }

    /// Whether it opens maximised. [`size`](Self::size) is then what it is restored to.
    pub fn maximized(self, maximized: bool) -> Self {
        Self { maximized, ..self }
    }

    /// See [`Window::set_fullscreen`].
    pub fn fullscreen(self, fullscreen: Fullscreen) -> Self {
        Self { fullscreen: Some(fullscreen), ..self }
    }

    /// The window's icon, where there is [`Capability::Icon`]. Other systems take it from the installed
    /// application, so this is no error there.
    pub fn icon(self, icon: Image) -> Self {
        Self { icon: Some(icon), ..self }
    }

    /// Whether the desktop shows through where the content's premultiplied alpha says so. This cannot
    /// be changed later, and on X11 it takes a compositor.
    pub fn transparent(self, transparent: bool) -> Self {
        Self { transparent, ..self }
    }

    /// With `false` the window stays hidden, and so not drawable, until [`Window::set_visible`]. That needs
    /// [`Capability::HideWindow`].
    pub fn visible(self, visible: bool) -> Self {
        let shown = if self.showing == Showing::Hidden { Showing::AtOnce } else { self.showing };
        Self { showing: if visible { shown } else { Showing::Hidden }, ..self }
    }

    /// Shows the window only when its first frame has been [presented](crate::Drawable::presented), so
    /// that a slow start shows no empty window. It is drawable meanwhile. On macOS, where nothing can be
    /// presented to a hidden window, it shows at once.
    pub fn show_with_first_frame(self) -> Self {
        Self { showing: Showing::WithFirstFrame, ..self }
    }

    /// Makes this a tool window or dialog of `owner`, which it keeps alive. Except on macOS it stays above its
    /// owner, and on Windows it is minimised with it.
    pub fn owner(self, owner: &Window) -> Self {
        Self { owner: Some(owner.clone()), ..self }
    }

    /// The name by which a Linux desktop finds the program's icon and groups its windows: Wayland's
    /// application id and X11's class. The default is the name of the executable. Other systems have no
    /// such name.
    pub fn app_id(self, app_id: impl Into<String>) -> Self {
        Self { app_id: Some(app_id.into()), ..self }
    }

    /// The visual that the window gets on X11, as an OpenGL configuration demands. Other systems have no
    /// visuals.
    pub fn x11_visual(self, visual: u32) -> Self {
        Self { x11_visual: Some(visual), ..self }
    }

    /// Whether, on Wayland, the window is drawable only once the compositor has used its last frame, which is
    /// the default. Turn this off to simulate a frame while the last is still being rendered. A present with
    /// vsync may then block for as long as the window cannot be seen. Other systems never wait.
    pub fn wait_for_compositor(self, wait: bool) -> Self {
        Self { waits_for_compositor: wait, ..self }
    }

    /// Calls `hook` on the event thread when the window exists but has not shown yet. This is the moment
    /// to attach a menu bar or an accessibility adapter.
    pub fn before_show(self, hook: impl Fn(&Window) + Send + Sync + 'static) -> Self {
        Self { before_show: Some(Arc::new(hook)), ..self }
    }

    /// Shows `hook` each message of the finished window before freewheel sees it. `Some` is the message's
    /// result, and ends its handling. Needs [`Capability::MessageHook`].
    ///
    /// It runs on the event thread, may be re-entered, and should be quick. If it panics, the message is
    /// handled as usual and the next frame fails once with [`Error::Panicked`].
    pub fn on_message(self, hook: impl Fn(RawMessage) -> Option<isize> + Send + Sync + 'static) -> Self {
        Self { on_message: Some(Arc::new(hook)), ..self }
    }

    /// Makes the wishes that need the window to exist.
    pub(super) fn dress(&self, window: &Window) -> Result<()> {
        if self.min_size.or(self.max_size).is_some() {
            window.set_size_limits(self.min_size, self.max_size)?;
        }
        if !self.resizable {
            window.set_resizable(false)?;
        }
        if !self.decorated {
            window.set_decorated(false)?;
        }
        if self.icon.is_some() && window.handle().supports(Capability::Icon) {
            window.set_icon(self.icon.clone())?;
        }
        if self.maximized {
            window.set_maximized(true)?;
        }
        self.fullscreen.map_or(Ok(()), |fullscreen| window.set_fullscreen(Some(fullscreen)))
    }

    pub(crate) fn check(&self, handle: &Handle) -> Result<()> {
        check_text("title", &self.title)?;
        check_size(self.size)?;
        if let Some(position) = self.position {
            handle.require(Capability::WindowPosition)?;
            check_position(position.into())?;
        }
        if let Some(app_id) = &self.app_id {
            check_text("application id", app_id)?;
        }
        if let Some(owner) = &self.owner {
            require!(handle.owns(owner), "the owner belongs to another app");
            if owner.is_closed() {
                return Err(Error::WindowClosed);
            }
        }
        if self.showing == Showing::Hidden {
            handle.require(Capability::HideWindow)?;
        }
        if self.on_message.is_some() {
            handle.require(Capability::MessageHook)?;
        }
        Ok(())
    }
}

impl fmt::Debug for WindowOptions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("WindowOptions")
            .field("title", &self.title)
            .field("size", &self.size)
            .field("position", &self.position)
            .field("showing", &self.showing)
            .field("owner", &self.owner)
            .field("app_id", &self.app_id)
            .field("x11_visual", &self.x11_visual)
            .field("waits_for_compositor", &self.waits_for_compositor)
            .finish_non_exhaustive()
    }
}

pub(super) fn check_text(what: &str, text: &str) -> Result<()> {
    require!(
        text.len() <= MAX_TEXT_BYTES,
        "the {what} has {} bytes, and the limit is {MAX_TEXT_BYTES}",
        text.len()
    );
    require!(!text.contains('\0'), "the {what} {text:?} holds a NUL, which would cut it short");
    Ok(())
}

pub(crate) fn check_size(size: Size) -> Result<()> {
    let PhysicalSize::<f64> { width, height } = size.to_physical(1.0);
    require!(
        SIDES.contains(&width) && SIDES.contains(&height),
        "a size of {width}x{height} is refused: each side must be from {} to {}",
        SIDES.start(),
        SIDES.end()
    );
    Ok(())
}

pub(super) fn check_position(position: Position) -> Result<()> {
    let PhysicalPosition::<f64> { x, y } = position.to_physical(1.0);
    require!(
        COORDINATES.contains(&x) && COORDINATES.contains(&y),
        "the position ({x}, {y}) is refused: each coordinate must be from {} to {}",
        COORDINATES.start(),
        COORDINATES.end()
    );
    Ok(())
}

pub(super) fn check_area(position: Position, size: Size) -> Result<()> {
    let PhysicalSize::<f64> { width, height } = size.to_physical(1.0);
    require!(width >= 0.0 && height >= 0.0, "an area of {width}x{height} is refused: a side is not a length");
    check_position(position)
}

pub(super) fn check_ratio(ratio: f64) -> Result<()> {
    require!(RATIOS.contains(&ratio), "an aspect ratio of {ratio} is refused: it must be in {RATIOS:?}");
    Ok(())
}
