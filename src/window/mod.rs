//! Windows.

mod options;
mod parts;
mod style;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use dpi::{PhysicalPosition, PhysicalSize, Position, Size};
#[cfg(windows)]
pub(crate) use options::MessageHook;
pub use options::{RawMessage, WindowOptions};
pub(crate) use options::{Showing, check_size};
use options::{check_area, check_position, check_text};
pub use parts::{Edge, HitRegion, Theme, WindowPart};
pub(crate) use parts::{SizeLimits, part_at};
use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle};

use crate::backend::{NativeWindow, Platform};
use crate::link::{Link, Registration, WindowState, Wish};
use crate::{Capability, Cursor, Grab, Handle, Interaction, RawMotionMode, Result, Time};

/// Names a window in events. An app numbers its windows from 1, and never reuses a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct WindowId(pub(crate) u32);

impl From<WindowId> for u32 {
    fn from(id: WindowId) -> Self {
        id.0
    }
}

/// A window. Clones name the same one, and dropping the last destroys it without waiting.
///
/// Any thread may make any call, and none blocks. A setter records a wish, which the event thread carries
/// out soon, also during a drag or a menu; of several wishes of one kind, the last wins. A getter reads
/// what the event thread last saw, which may be newer than the frame's events.
///
/// The cursor, the grab, raw motion, text input, the caret area and keeping awake may be set in every frame:
/// only a change reaches the event thread.
///
/// Setters fail with [`WindowClosed`](crate::Error::WindowClosed) after [`close`](Self::close), and with
/// [`Disconnected`](crate::Error::Disconnected) if the event thread has stopped.
///
/// Give a renderer a clone, and the native window outlives the surface.
///
/// ```
/// # use freewheel::*;
/// # let (mut app, desktop) = Headless::start()?;
/// # let window = app.create_window(WindowOptions::new("game"))?;
/// let progress = window.clone();
/// let loader = std::thread::spawn(move || progress.set_title("Loading: 40%"));
/// window.set_size(LogicalSize::new(1280, 720))?;
/// # loader.join().unwrap()?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Window(Arc<Parts>);

/// Dropped in this order: the window goes before its owner, and both before the event thread.
struct Parts {
    native: Box<dyn NativeWindow>,
    registration: Registration,
    _owner: Option<Window>,
    handle: Handle,
}

impl Window {
    /// Runs on the event thread.
    pub(crate) fn create(handle: Handle, platform: &dyn Platform, options: WindowOptions) -> Result<Self> {
        let registration = handle.link().register();
        let native = platform.create_window(registration.id, &options)?;
        let window = Self(Arc::new(Parts { native, registration, _owner: options.owner.clone(), handle }));
        if options.before_show.is_some() {
            // Granted after the hook, so that a menu bar does not take its room from the content.
            window.set_size(options.size)?;
        }
        options.dress(&window)?;
        if let Some(hook) = options.before_show {
            window.link().while_away(|| hook(&window));
        }
        let showing = match options.showing {
            Showing::WithFirstFrame if !window.native().draws_while_hidden() => Showing::AtOnce,
            showing => showing,
        };
        window.link().reveal(platform, window.id(), showing)?;
        Ok(window)
    }

    pub(crate) fn native(&self) -> &dyn NativeWindow {
        &*self.0.native
    }

    fn link(&self) -> &Link {
        &self.0.registration.link
    }

    fn state(&self) -> WindowState {
        self.link().window_state(self.id())
    }

    fn wish(&self, wish: Wish) -> Result<()> {
        self.link().wish(self.id(), wish)
    }

    /// The name that events use for this window.
    pub fn id(&self) -> WindowId {
        self.0.registration.id
    }

    /// The handle of the app that made it.
    pub fn handle(&self) -> &Handle {
        &self.0.handle
    }

    /// The size of the content. Draw at the size of the [`Drawable`](crate::Drawable) instead.
    pub fn size(&self) -> PhysicalSize<u32> {
        self.state().size
    }

    /// Physical pixels per logical pixel.
    pub fn scale(&self) -> f64 {
        self.state().scale
    }

    /// The top left corner of the frame on the desktop. `None` without [`Capability::WindowPosition`].
    pub fn position(&self) -> Option<PhysicalPosition<i32>> {
        self.state().position
    }

    /// The exact rate of the window's monitor in hertz, if the system knows it.
    pub fn refresh_rate(&self) -> Option<f64> {
        self.state().refresh_rate
    }

    /// What the user is doing to the window. Always `None` without [`Capability::Interactions`].
    pub fn interaction(&self) -> Option<Interaction> {
        self.state().interaction
    }

    /// Whether it has the keyboard focus.
    pub fn is_focused(&self) -> bool {
        self.state().focused
    }

    /// Whether it has been neither hidden nor closed. A minimised or covered window counts as visible.
    pub fn is_visible(&self) -> bool {
        let WindowState { hidden, closed, .. } = self.state();
        !(hidden || closed)
    }

    /// Whether it is minimised. Always `false` without [`Capability::Restore`].
    pub fn is_minimized(&self) -> bool {
        self.state().minimized
    }

    /// Whether it is maximised.
    pub fn is_maximized(&self) -> bool {
        self.state().maximized
    }

    /// Whether it has been closed.
    pub fn is_closed(&self) -> bool {
        self.state().closed
    }

    /// Hides the window for good. Its raw handle stays valid until the last clone is dropped.
    pub fn close(&self) {
        self.link().close_window(self.id());
    }

    /// Sets the title.
    ///
    /// # Errors
    /// [`InvalidArgument`](crate::Error::InvalidArgument) if it holds a NUL or is over 1,024 bytes.
    pub fn set_title(&self, title: impl Into<String>) -> Result<()> {
        let title = title.into();
        check_text("title", &title)?;
        self.wish(Wish::Title(title))
    }

    /// Asks for a size of the content. The system may grant another, as the next event will say.
    ///
    /// # Errors
    /// [`InvalidArgument`](crate::Error::InvalidArgument) unless each side is from 1 to 16,384.
    pub fn set_size(&self, size: impl Into<Size>) -> Result<()> {
        let size = size.into();
        check_size(size)?;
        self.link().set_size(self.id(), size)
    }

    /// Moves the top left corner of the frame. Needs [`Capability::WindowPosition`].
    pub fn set_position(&self, position: PhysicalPosition<i32>) -> Result<()> {
        self.handle().require(Capability::WindowPosition)?;
        check_position(position.into())?;
        self.wish(Wish::Position(position))
    }

    /// Shows or hides the window. Hiding needs [`Capability::HideWindow`].
    pub fn set_visible(&self, visible: bool) -> Result<()> {
        if !visible {
            self.handle().require(Capability::HideWindow)?;
        }
        self.link().set_visible(self.id(), visible)
    }

    /// Minimises or restores the window. Restoring needs [`Capability::Restore`].
    pub fn set_minimized(&self, minimized: bool) -> Result<()> {
        if !minimized {
            self.handle().require(Capability::Restore)?;
        }
        self.wish(Wish::Minimized(minimized))
    }

    /// Maximises the window, or returns it to its size before.
    pub fn set_maximized(&self, maximized: bool) -> Result<()> {
        self.wish(Wish::Maximized(maximized))
    }

    /// Asks for the keyboard focus, which the system may deny to a program in the background. Needs
    /// [`Capability::Focus`].
    pub fn request_focus(&self) -> Result<()> {
        self.handle().require(Capability::Focus)?;
        self.wish(Wish::Focus)
    }

    /// Makes the next frame in which the window is drawable [need a redraw](crate::Frame::needs_redraw).
    pub fn request_redraw(&self) -> Result<()> {
        self.link().request_redraw(self.id())
    }

    /// Requests a redraw once the clock reaches `time`. Of several that are pending, the earliest is kept.
    pub fn request_redraw_at(&self, time: impl Into<Time>) -> Result<()> {
        self.link().request_redraw_at(self.id(), time.into())
    }

    /// Turns [`EventKind::Text`](crate::EventKind::Text) and the IME on or off. It starts off, so that play
    /// pays nothing for translation and no IME pops up over it. Key events arrive either way.
    ///
    /// The change counts from the current frame's last event: keys that were pressed since then yield
    /// their text in the next frame, however long this one takes. Only an IME cannot act on them late.
    ///
    /// ```
    /// # use freewheel::*;
    /// # let (mut app, desktop) = Headless::start()?;
    /// # let window = app.create_window(WindowOptions::new("game"))?;
    /// window.set_text_input(true)?;
    /// # desktop.press(&window, Code::KeyA);
    /// let mut name = String::new();
    /// for event in app.next_frame()?.events() {
    ///     if let EventKind::Text(text) = &event.kind {
    ///         name += text;
    ///     }
    /// }
    /// # assert_eq!(name, "a");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn set_text_input(&self, on: bool) -> Result<()> {
        self.link().set_text_input(self.id(), on)
    }

    /// Whether [text input](Self::set_text_input) brings the IME with it, which is the default. Without it,
    /// keys and dead keys still type, as a password field needs.
    pub fn set_text_uses_ime(&self, uses_ime: bool) -> Result<()> {
        self.wish(Wish::TextUsesIme(uses_ime))
    }

    /// Says where in the content the text caret is, so that the IME opens beside it.
    pub fn set_caret_area(&self, position: impl Into<Position>, size: impl Into<Size>) -> Result<()> {
        let (position, size) = (position.into(), size.into());
        check_area(position, size)?;
        self.link().set_caret_area(self.id(), position, size)
    }

    /// Sets how the cursor looks over the content: an icon, an image or [`Cursor::Hidden`].
    pub fn set_cursor(&self, cursor: impl Into<Cursor>) -> Result<()> {
        self.link().set_cursor(self.id(), cursor.into())
    }

    /// Confines or locks the cursor. The wish stands: it is lifted while the window lacks the focus or
    /// the user holds its frame, and comes back by itself. Confining needs [`Capability::ConfineCursor`].
    ///
    /// ```
    /// # use freewheel::*;
    /// # let (mut app, desktop) = Headless::start()?;
    /// # let window = app.create_window(WindowOptions::new("game"))?;
    /// # let mut yaw = 0.0;
    /// window.set_grab(Grab::Locked)?;
    /// yaw += 0.002 * app.next_frame()?.input().raw_motion().x;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn set_grab(&self, grab: Grab) -> Result<()> {
        if grab == Grab::Confined {
            self.handle().require(Capability::ConfineCursor)?;
        }
        self.link().set_grab(self.id(), grab)
    }

    /// Moves the cursor to a point of the content, as soon as the window has the focus. Needs
    /// [`Capability::WarpCursor`].
    pub fn warp_cursor(&self, position: impl Into<Position>) -> Result<()> {
        self.handle().require(Capability::WarpCursor)?;
        let position = position.into();
        check_position(position)?;
        self.link().warp_cursor(self.id(), position.to_physical(self.scale()))
    }

    /// Chooses when the window receives raw motion, which it does only while it has the focus.
    ///
    /// Windows has one receiver of raw mouse input for each process, so while this is in effect it
    /// displaces any other.
    pub fn set_raw_motion(&self, raw_motion: RawMotionMode) -> Result<()> {
        self.link().set_raw_motion(self.id(), raw_motion)
    }
}

impl HasWindowHandle for Window {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        self.native().window_handle()
    }
}

impl HasDisplayHandle for Window {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        self.handle().display_handle()
    }
}

impl PartialEq for Window {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Window {}

impl Hash for Window {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id().hash(state);
    }
}

impl fmt::Debug for Window {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Window").field(&self.id().0).finish()
    }
}
