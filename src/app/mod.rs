//! The app: the owner of the loop.

mod fetch;
mod schedule;
mod swap_chain;

use std::fmt;
use std::sync::{Arc, Weak};
use std::time::Duration;

use fetch::Fetch;
use schedule::Schedule;
use swap_chain::SwapChain;

use crate::handle::Lease;
use crate::link::{Awaited, Link};
#[cfg(feature = "replay")]
use crate::replay::Tape;
use crate::{Error, Event, Frame, FrameTime, Handle, Input, Result, Stats, Window, WindowOptions, backend};

/// How long a program's end waits for its windows to go. It takes milliseconds unless a closure hangs.
const EXIT_TIMEOUT: Duration = Duration::from_secs(1);

/// Runs `program` with a new [`App`], and returns what it returns. Call this from `main`.
///
/// On Windows and Linux `program` runs on the calling thread. macOS keeps the main thread for events,
/// so there it runs on another. A panic in it is passed on.
///
/// ```no_run
/// fn main() -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
///     freewheel::run(|mut app| {
///         let level = std::fs::read_to_string("level.txt")?;
///         let window = app.create_window(freewheel::WindowOptions::new(level))?;
///         while !app.next_frame()?.close_requested(&window) {}
///         Ok(())
///     })
/// }
/// ```
///
/// # Errors
/// Those of [`App::new`], and whatever `program` returns.
pub fn run<T: Send, E: From<Error> + Send>(program: impl FnOnce(App) -> Result<T, E> + Send) -> Result<T, E> {
    backend::host(|| program(App::new()?))
}

/// Paces your loop and gives it input. One thread at a time uses it; for all others there is [`Handle`].
///
/// [`next_frame`](Self::next_frame) is all that most loops need. It is [`wait`](Self::wait) followed by
/// [`take_frame`](Self::take_frame), and those can be called separately to put something in between.
///
/// ```
/// # use freewheel::*;
/// # let (mut app, desktop) = Headless::start()?;
/// # let (acquire_image, mix_audio) = (|| (), || ());
/// app.wait()?;
/// let image = acquire_image(); // may block, so take the input after it
/// app.kick();
/// mix_audio(); // while the event thread fetches
/// let frame = app.take_frame()?;
/// # Ok::<(), Error>(())
/// ```
pub struct App {
    schedule: Schedule,
    fetch: Fetch,
    events: Vec<Event>,
    input: Input,
    stats: Stats,
    /// The sleep for the coming frame is over.
    waited: bool,
    #[cfg(feature = "replay")]
    pub(crate) tape: Tape,
    // The order matters: the farewell waits for the thread that dropping the handle stops.
    handle: Handle,
    _farewell: Farewell,
}

impl App {
    /// Starts an app and its event thread, and waits until that is ready. On Windows and Linux this works
    /// on any thread, any number of times. On macOS it works only inside [`run`].
    ///
    /// # Errors
    /// [`Error::NoDisplay`] if there is no display server, and [`Error::Os`] if the system refuses.
    pub fn new() -> Result<Self> {
        backend::start().map(Self::on)
    }

    pub(crate) fn on(link: Arc<Link>) -> Self {
        let handle = Handle::new(Arc::clone(&link));
        Self {
            schedule: Schedule::new(&link),
            fetch: Fetch::new(&link),
            events: Vec::new(),
            input: Input::new(),
            stats: Stats::default(),
            waited: false,
            #[cfg(feature = "replay")]
            tape: Default::default(),
            _farewell: Farewell { link, lease: Arc::downgrade(&handle.0) },
            handle,
        }
    }

    /// The handle, which sets the pace and does all else that any thread may do.
    pub fn handle(&self) -> &Handle {
        &self.handle
    }

    /// Short for [`handle().create_window(options)`](Handle::create_window).
    pub fn create_window(&self, options: WindowOptions) -> Result<Window> {
        self.handle.create_window(options)
    }

    /// Sleeps until the [pace](crate::Pace) calls for a frame, then takes the newest input.
    ///
    /// # Errors
    /// [`Error::Panicked`] once, after a posted closure or a hook has panicked; the next call goes on
    /// with no input lost. [`Error::Disconnected`] for good, once the event thread has stopped and its
    /// last events have been delivered. [`Error::EndlessWait`] on the headless backend, and
    /// [`Error::ReplayEnded`], [`Error::ReplayCutOff`] or [`Error::BadRecording`] at the end of a replay.
    pub fn next_frame(&mut self) -> Result<Frame<'_>> {
        self.sleep(true)?;
        self.take_frame()
    }

    /// Sleeps until the pace calls for a frame, but takes no input. Acquire the swap chain's image after
    /// this, and the input that [`take_frame`](Self::take_frame) then takes is as fresh as can be.
    ///
    /// # Errors
    /// [`Error::EndlessWait`] on the headless backend.
    pub fn wait(&mut self) -> Result<()> {
        self.sleep(false)
    }

    fn sleep(&mut self, kick_ahead: bool) -> Result<()> {
        #[cfg(feature = "replay")]
        match self.tape {
            Tape::Rerun(_) => return Ok(()),
            // The tape keeps the time, but the renderer is real.
            Tape::Screening(_) => return self.schedule.await_renderer(self.handle.link(), &mut self.stats),
            _ => {}
        }
        if !self.waited {
            let fetch = kick_ahead.then_some(&mut self.fetch);
            self.schedule.sleep(self.handle.link(), fetch, &mut self.stats)?;
            self.waited = true;
        }
        Ok(())
    }

    /// Has the event thread fetch input now, and returns at once. Do other work, such as audio, and
    /// [`take_frame`](Self::take_frame) will find that input waiting.
    pub fn kick(&mut self) {
        self.fetch.kick(self.handle.link());
    }

    /// Whether pointer motion waits in the system's queue for a frame's kick, which is the default. Turned
    /// off, the event thread takes each move as it comes. That stamps moves exactly and costs a wake-up
    /// for each, and a frame holds what the thread had got to.
    pub fn set_kick(&mut self, kick: bool) {
        self.fetch.set_wanted(self.handle.link(), kick);
    }

    /// Starts a frame now, without sleeping for the pace.
    ///
    /// The frame holds all input that the system had before the [kick](Self::kick), which this makes
    /// unless you have. It waits for the answer for at most two milliseconds, and not at all while the
    /// event thread is in a modal loop. Input that misses a frame follows in order.
    ///
    /// Frames under a millisecond apart wait only for a kick of yours, and otherwise get their input
    /// within about a millisecond.
    ///
    /// # Errors
    /// As [`next_frame`](Self::next_frame).
    pub fn take_frame(&mut self) -> Result<Frame<'_>> {
        #[cfg(feature = "replay")]
        if let Some(time) = self.tape.play(self.handle.link(), &mut self.events)? {
            return Ok(self.frame(time));
        }
        let link = self.handle.link();
        if !self.waited {
            self.schedule.skip_sleep(link);
            self.waited = true;
        }
        self.fetch.collect(link, self.schedule.plan(), &mut self.stats)?;
        link.backend.before_frame(link);
        let now = link.take(&mut self.events)?;
        self.waited = false;
        (self.stats.resize_steps, self.stats.resize_timeouts) = link.resize_counts();
        let time = self.schedule.start(now, &mut self.stats);
        #[cfg(feature = "replay")]
        self.tape.record(time, &self.events);
        Ok(self.frame(time))
    }

    fn frame(&mut self, time: FrameTime) -> Frame<'_> {
        self.input.advance(&self.events);
        Frame {
            handle: &self.handle,
            time,
            events: &self.events,
            input: &self.input,
            stats: &self.stats,
            #[cfg(feature = "replay")]
            tape: &self.tape,
        }
    }

    /// Starts reading gamepads, and does nothing if it has before. Each pad that is there, or comes later,
    /// announces itself with [`GamepadEvent::Connected`](crate::GamepadEvent::Connected) a moment after.
    /// A headless app reads no real pads. Needs the `gamepad` feature.
    ///
    /// It waits until the system's service has started, but for no pad.
    ///
    /// # Errors
    /// [`Error::Os`] if the system refuses.
    #[cfg(feature = "gamepad")]
    pub fn enable_gamepads(&mut self) -> Result<()> {
        let link = self.handle.link();
        if self.fetch.gamepads.is_none() && link.backend.is_real() {
            self.fetch.gamepads = Some(crate::gamepad::driver::Driver::start(link)?);
        }
        Ok(())
    }

    /// For tests, whose driver has fake devices.
    #[cfg(all(test, feature = "gamepad"))]
    pub(crate) fn use_gamepads(&mut self, driver: crate::gamepad::driver::Driver) {
        self.fetch.gamepads = Some(driver);
    }

    /// Makes each frame wait until the window's swap chain has room for it, as DXGI's frame-latency waitable object
    /// or `vkWaitForPresentKHR` can tell. The moments at which it gets room give
    /// [`Pace::LateStart`](crate::Pace::LateStart) its phase.
    ///
    /// `wait` blocks for at most the given time and says whether there is room. It is asked for one yes
    /// for each present, so a semaphore stays balanced: one that a time-out missed is claimed later, with no
    /// wait. An app has one such wait, and a later call replaces it.
    pub fn set_swap_chain_wait(
        &mut self,
        window: &Window,
        wait: impl FnMut(Duration) -> bool + Send + 'static,
    ) {
        self.schedule.swap_chain = Some(SwapChain::new(window.id(), Box::new(wait)));
    }

    /// Undoes [`set_swap_chain_wait`](Self::set_swap_chain_wait), and drops the closure.
    pub fn clear_swap_chain_wait(&mut self) {
        self.schedule.swap_chain = None;
    }

    /// Whether the last part of each sleep is a spin, which is the default. The spin is as short as this
    /// machine's timer allows, and never over a millisecond. Without it frames start a little late, never
    /// early, and no power goes into waiting.
    pub fn set_spin(&mut self, spin: bool) {
        self.schedule.spin = spin;
    }
}

impl fmt::Debug for App {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("App").field("stats", &self.stats).finish_non_exhaustive()
    }
}

/// Before the program goes on, puts back the monitors' modes and, if the app was the last to need the event
/// thread, lets that tidy up.
struct Farewell {
    link: Arc<Link>,
    lease: Weak<Lease>,
}

impl Drop for Farewell {
    fn drop(&mut self) {
        self.link.app_dropped();
        self.link.give_back_modes();
        let mut on_event_thread = false;
        self.link.backend.enter(&self.link, &mut |_| on_event_thread = true);
        if self.lease.strong_count() == 0 && !on_event_thread {
            // The wait cannot fail, since it has a deadline.
            _ = self.link.wait(Awaited::Exit, Some(self.link.now() + EXIT_TIMEOUT));
        }
    }
}
