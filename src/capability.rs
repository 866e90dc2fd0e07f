//! What differs between platforms.

/// Something that not every platform can do. Ask with [`Handle::supports`](crate::Handle::supports).
///
/// A call that needs a missing capability fails with [`Error::Unsupported`](crate::Error::Unsupported).
///
/// ```
/// # use freewheel::*;
/// # let (mut app, desktop) = Headless::start()?;
/// # let window = app.create_window(WindowOptions::new("game"))?;
/// if app.handle().supports(Capability::WindowPosition) {
///     window.set_position(PhysicalPosition::new(40, 40))?;
/// }
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Capability {
    /// Pointer motion waits in the system's queue until a frame asks for it. Without this, the event
    /// thread takes all input as it arrives and [`App::kick`](crate::App::kick) has nothing to do.
    Kick,
    /// [`EventKind::InteractionStarted`](crate::EventKind::InteractionStarted) and its end are reported.
    Interactions,
    /// Each step of a user's resize waits for a frame of that size.
    SynchronizedResize,
    /// Reading and setting where a window is on the desktop.
    WindowPosition,
    /// Hiding a window, and showing it later.
    HideWindow,
    /// Learning that a window is minimised, and restoring it.
    Restore,
    /// Giving a window the keyboard focus.
    Focus,
    /// Moving the cursor.
    WarpCursor,
    /// [`Grab::Confined`](crate::Grab::Confined).
    ConfineCursor,
    /// [`Window::set_aspect_ratio`](crate::Window::set_aspect_ratio).
    AspectRatio,
    /// [`Window::set_always_on_top`](crate::Window::set_always_on_top).
    AlwaysOnTop,
    /// [`Window::set_icon`](crate::Window::set_icon).
    Icon,
    /// A right click on a [`WindowPart::Title`](crate::WindowPart::Title) opens the window's menu. Without
    /// this, the click is the app's.
    WindowMenu,
    /// A window follows the system's [`Theme`](crate::Theme), and reports it.
    SystemTheme,
    /// [`Fullscreen::Exclusive`](crate::Fullscreen::Exclusive).
    ExclusiveFullscreen,
    /// [`EventKind::MonitorsChanged`](crate::EventKind::MonitorsChanged) comes as it happens, while the
    /// app has a window. Without this it comes when the monitors are next listed.
    MonitorEvents,
    /// [`Window::set_keep_awake`](crate::Window::set_keep_awake).
    KeepAwake,
    /// [`EventKind::FileDropped`](crate::EventKind::FileDropped).
    DroppedFiles,
    /// [`EventKind::SessionEnding`](crate::EventKind::SessionEnding), while the app has a window.
    SessionEnd,
    /// [`Handle::key_label`](crate::Handle::key_label) and
    /// [`EventKind::LayoutChanged`](crate::EventKind::LayoutChanged).
    KeyboardLayout,
    /// [`WindowOptions::on_message`](crate::WindowOptions::on_message).
    MessageHook,
    /// The `Animator`, which runs inside a Win32 message loop.
    Animator,
}
