//! The handle: an app's services, for any thread.

use std::fmt;
use std::sync::Arc;
use std::task::{Wake, Waker};

use keyboard_types::Code;
use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle};

use crate::error::require;
use crate::link::{Link, Note};
use crate::{Capability, Error, Monitor, Pace, Result, Time, Window, WindowOptions};

/// No renderer queues more, so a larger limit is a mistake.
const MAX_IN_FLIGHT: usize = 16;

/// Opens windows, sets the pace and wakes the loop, from any thread and in the middle of a frame.
///
/// Get one from [`App::handle`](crate::App::handle), [`Frame::handle`](crate::Frame::handle) or
/// [`Window::handle`]. The event thread lives as long as any handle or window does.
///
/// Calls return at once unless they say that they wait. Those that wait are answered even while the user
/// drags a window or holds a menu open. They fail with [`Error::Unresponsive`] if a closure of yours keeps
/// the event thread from beginning for five seconds, and with [`Error::Disconnected`] if it has stopped.
///
/// ```
/// # use freewheel::*;
/// # let (mut app, desktop) = Headless::start()?;
/// app.handle().set_pace(Pace::OnDemand)?;
/// let handle = app.handle().clone();
/// let loader = std::thread::spawn(move || {
///     // Load something, then:
///     handle.wake();
/// });
/// # loader.join().unwrap();
/// assert!(app.next_frame()?.events().iter().any(|event| event.kind == EventKind::Woken));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Handle(pub(crate) Arc<Lease>);

/// Keeps the event thread running.
pub(crate) struct Lease {
    link: Arc<Link>,
    #[cfg(feature = "clipboard")]
    pub(crate) clipboard: crate::clipboard::Clipboard,
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.link.stop();
    }
}

impl Handle {
    pub(crate) fn new(link: Arc<Link>) -> Self {
        Self(Arc::new(Lease {
            #[cfg(feature = "clipboard")]
            clipboard: crate::clipboard::Clipboard::of(&*link.backend),
            link,
        }))
    }

    pub(crate) fn link(&self) -> &Arc<Link> {
        &self.0.link
    }

    /// Opens a window, and waits until it exists. It can be drawn at once, even in the current frame.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] or [`Error::Unsupported`] for an option, [`Error::Os`] if the system
    /// refuses, and [`Error::Panicked`] if the [`before_show`](WindowOptions::before_show) hook panics.
    pub fn create_window(&self, options: WindowOptions) -> Result<Window> {
        options.check(self)?;
        let handle = self.clone();
        self.link().call(move |platform| Window::create(handle, platform, options))
    }

    /// Lists the connected monitors. It waits for the event thread.
    pub fn monitors(&self) -> Result<Vec<Monitor>> {
        let link = Arc::clone(self.link());
        self.link().call(move |platform| {
            let monitors = platform.monitors();
            link.report_monitors(&monitors, false);
            Ok(monitors)
        })
    }

    /// What is printed on a physical key in the current layout, for a bindings screen: `"Z"` for
    /// [`Code::KeyW`] on a French keyboard. `None` if the layout has no such key. It waits for the event
    /// thread, so keep the answer until [`EventKind::LayoutChanged`](crate::EventKind::LayoutChanged).
    ///
    /// # Errors
    /// [`Error::Unsupported`] without [`Capability::KeyboardLayout`].
    pub fn key_label(&self, code: Code) -> Result<Option<String>> {
        self.require(Capability::KeyboardLayout)?;
        self.link().call(move |platform| Ok(platform.key_label(code)))
    }

    /// Whether this platform can do something.
    pub fn supports(&self, capability: Capability) -> bool {
        self.link().backend.supports(capability)
    }

    pub(crate) fn require(&self, capability: Capability) -> Result<()> {
        if self.supports(capability) { Ok(()) } else { Err(Error::Unsupported(capability)) }
    }

    /// The present moment, on the clock of this app's events and frames.
    pub fn now(&self) -> Time {
        self.link().now()
    }

    /// What decides when frames start.
    pub fn pace(&self) -> Pace {
        self.link().pace()
    }

    /// Changes what decides when frames start. A sleep that is under way follows the new pace. Setting the
    /// pace that is in effect changes nothing.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] for a rate outside [`Pace::RATES`].
    pub fn set_pace(&self, pace: Pace) -> Result<()> {
        pace.check()?;
        self.link().set_pace(pace);
        Ok(())
    }

    /// Picks the window whose monitor sets the pace. With `None`, or once that window is closed, it is
    /// the oldest window that is showing.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] if the window belongs to another app.
    pub fn set_pace_window(&self, window: Option<&Window>) -> Result<()> {
        require!(window.is_none_or(|window| self.owns(window)), "the pace window belongs to another app");
        self.link().set_pace_window(window.map(Window::id));
        Ok(())
    }

    /// Limits how many frames may have a live [`Drawable`](crate::Drawable), counting the one being
    /// simulated. The default of 2 lets a render thread work one frame behind. At the limit the next
    /// frame waits, for at most a quarter of a second.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] unless `limit` is from 1 to 16.
    pub fn set_frames_in_flight(&self, limit: usize) -> Result<()> {
        require!(
            (1..=MAX_IN_FLIGHT).contains(&limit),
            "frames in flight must be 1 to {MAX_IN_FLIGHT}, not {limit}"
        );
        self.link().set_frames_in_flight(limit);
        Ok(())
    }

    /// Tells the pacer that the frame with this [index](crate::FrameTime::index) reached the screen at
    /// `time`, as DXGI's frame statistics or Vulkan's present timing report it. This gives
    /// [`Pace::LateStart`] its phase, and teaches it what the GPU and the compositor need.
    ///
    /// Times that run backwards or fit no refresh are ignored. If good ones stop for a second, the
    /// [`Timing`](crate::Timing) falls back to the next best.
    pub fn report_displayed(&self, frame: u64, time: impl Into<Time>) {
        self.link().note(Note::Displayed(frame, time.into()));
    }

    /// Makes the next frame carry [`EventKind::Woken`](crate::EventKind::Woken), and ends an
    /// [on-demand](Pace::OnDemand) wait. Wakes merge.
    pub fn wake(&self) {
        Link::wake(self.link());
    }

    /// Calls [`wake`](Self::wake) when the clock reaches `time`, or with `None` calls that off. A later call
    /// replaces it. Unlike a [timed redraw](Window::request_redraw_at), it needs no window in view.
    pub fn set_wake_time(&self, time: Option<Time>) {
        self.link().set_wake_time(time);
    }

    /// A waker that calls [`wake`](Self::wake), for polling futures from the loop. It does not keep the
    /// event thread alive.
    pub fn waker(&self) -> Waker {
        Arc::clone(self.link()).into()
    }

    /// Runs `work` on the event thread, after the wishes made before it, and waits for its value. On the
    /// event thread itself it runs at once.
    ///
    /// Frames do not wait for the event thread meanwhile, so on Windows `work` may open a modal dialog;
    /// other closures then run inside that dialog's loop. Anything else that takes long freezes the windows.
    ///
    /// ```
    /// # use freewheel::*;
    /// # let (mut app, desktop) = Headless::start()?;
    /// let thread = app.handle().on_event_thread(|| std::thread::current().id())?;
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Panicked`] if `work` panics.
    pub fn on_event_thread<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
        let link = Arc::clone(self.link());
        self.link().call(move |_| Ok(link.while_away(work)))
    }

    /// Like [`on_event_thread`](Self::on_event_thread), but does not wait. If `work` panics, the next
    /// frame fails once with [`Error::Panicked`].
    ///
    /// # Errors
    /// [`Error::Unresponsive`] if 100,000 closures are waiting already.
    pub fn post_to_event_thread(&self, work: impl FnOnce() + Send + 'static) -> Result<()> {
        self.link().post(work)
    }

    pub(crate) fn owns(&self, window: &Window) -> bool {
        Arc::ptr_eq(&self.0, &window.handle().0)
    }
}

impl Wake for Link {
    fn wake(self: Arc<Self>) {
        Link::wake(&self);
    }
}

impl HasDisplayHandle for Handle {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        self.link().backend.display_handle()
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Handle").finish_non_exhaustive()
    }
}
