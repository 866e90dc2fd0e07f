//! Animation inside a message loop that belongs to somebody else.
//!
//! A helper thread sleeps until a tick is due and posts it to a message-only window, which every loop on
//! the GUI thread serves. [`ticker`] takes it there, asks [`fairness`] whether the host has more urgent
//! work, runs the callback, and tells the helper through the [`relay`] when the next one is due. None of
//! the three makes an OS call.
#![cfg_attr(not(windows), allow(dead_code, reason = "only Windows and the tests run the logic"))]

mod fairness;
#[cfg(all(test, loom))]
mod loom_tests;
mod relay;
#[cfg(all(test, not(loom)))]
mod tests;
mod ticker;
#[cfg(windows)]
#[allow(unsafe_code)]
mod win32;

use std::fmt;
use std::rc::Rc;

use ticker::Ticker;
#[cfg(windows)]
use win32::Native;

use crate::{FrameTime, Pace, Result};

/// Calls you at a steady pace on a GUI thread whose message loop you do not own, and goes on through
/// menus, message boxes, moves, resizes and held caption buttons.
///
/// It is for plug-ins, existing Win32 tools and winit programs, and needs no [`App`](crate::App). It
/// stays on the thread that started it. No call blocks, except that dropping it waits for its helper
/// thread to end. No callback starts after that.
///
/// ```no_run
/// # fn advance(_: std::time::Duration) {}
/// # fn invalidate_windows() {}
/// # fn run_message_loop() {}
/// use freewheel::{Animator, Pace};
///
/// let animator = Animator::start(Pace::Display, |time| {
///     advance(time.delta);
///     invalidate_windows();
/// })?;
/// run_message_loop();
/// animator.stop()?;
/// # Ok::<(), freewheel::Error>(())
/// ```
///
/// # The callback
/// It waits while the thread has input, paints or timers to deal with. It is never re-entered, so it may
/// open a message box, during which it is not called. It may use or drop the `Animator`.
///
/// While a caption button is held, Windows delivers only sent messages. So if a tick is overdue and the
/// thread holds the mouse capture, the tick is sent, and the thread's invalid windows are painted right
/// after it. **Such a tick can arrive while the host is inside `SendMessage`.** Use `try_borrow_mut` on
/// state that the host may be holding then.
///
/// A panic in the callback goes to the panic hook, stops short of the window procedure, and ends the
/// animation. From then on [`check`](Self::check), [`stop`](Self::stop) and the other calls that can fail
/// return [`Error::CallbackPanicked`](crate::Error::CallbackPanicked).
///
/// # In a DLL
/// A running `Animator` keeps its DLL loaded. Drop it in the plug-in's own close function, and the DLL
/// can be unloaded at once. Do not leave that to `DllMain` or a thread-local's destructor: no thread can
/// end under the loader lock, so the drop gives up after a second and the DLL stays loaded for good.
///
/// # Platform-specific
/// Windows only. The type exists everywhere, but elsewhere it does not [`start`](Self::start).
pub struct Animator {
    ticker: Rc<Ticker>,
    _native: Native,
}

impl Animator {
    /// Starts calling `callback` from this thread's message loop, first as soon as that runs.
    ///
    /// The pace is [`Pace::Display`], a [`Pace::Rate`], or [`Pace::Unlimited`], which here means as fast
    /// as the thread has room for. Ticks that the thread had no time for are dropped.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`](crate::Error::InvalidArgument) for any other pace or a rate out of
    /// range, [`Error::Unsupported`](crate::Error::Unsupported) off Windows, and
    /// [`Error::Os`](crate::Error::Os) if the system refuses.
    pub fn start(pace: Pace, callback: impl FnMut(FrameTime) + 'static) -> Result<Self> {
        ticker::check_pace(pace)?;
        let (ticker, native) = Native::start(pace, Box::new(callback))?;
        Ok(Self { ticker, _native: native })
    }

    /// Changes the pace, starting with the tick that is being waited for. A paused animator stays paused.
    ///
    /// # Errors
    /// As [`start`](Self::start) for the pace, and as [`check`](Self::check).
    pub fn set_pace(&self, pace: Pace) -> Result<()> {
        self.ticker.set_pace(pace)
    }

    /// Names, by its `HWND`, the window whose monitor [`Pace::Display`] follows. With `None`, and once
    /// that window is gone, it is the frontmost visible window of this thread.
    ///
    /// Also name your window if its parent belongs to another thread, or it cannot be painted directly.
    pub fn set_pace_window(&self, hwnd: Option<isize>) {
        self.ticker.set_pace_window(hwnd);
    }

    /// As [`App::set_spin`](crate::App::set_spin). It is the helper thread that spins, never yours.
    pub fn set_spin(&self, spin: bool) {
        self.ticker.set_spin(spin);
    }

    /// Stops the callbacks until [`resume`](Self::resume). Meanwhile no thread wakes.
    pub fn pause(&self) {
        self.ticker.pause();
    }

    /// Undoes [`pause`](Self::pause). The time spent paused is left out of the next delta.
    ///
    /// # Errors
    /// As [`check`](Self::check).
    pub fn resume(&self) -> Result<()> {
        self.ticker.resume()
    }

    /// Whether it has been paused and not resumed.
    pub fn is_paused(&self) -> bool {
        self.ticker.is_paused()
    }

    /// Says whether the callback is still in good health.
    ///
    /// # Errors
    /// [`Error::CallbackPanicked`](crate::Error::CallbackPanicked), with the panic's message.
    pub fn check(&self) -> Result<()> {
        self.ticker.check()
    }

    /// Drops the animator, and passes on a panic that a plain drop would leave to the hook and the log.
    ///
    /// # Errors
    /// As [`check`](Self::check).
    pub fn stop(self) -> Result<()> {
        self.check()
    }
}

impl Drop for Animator {
    fn drop(&mut self) {
        // A tick further up the stack may outlive us.
        self.ticker.end();
    }
}

impl fmt::Debug for Animator {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Animator").field("paused", &self.is_paused()).finish_non_exhaustive()
    }
}

/// No other platform has a loop to join.
#[cfg(not(windows))]
enum Native {}

#[cfg(not(windows))]
impl Native {
    fn start(_: Pace, _: ticker::Callback) -> Result<(Rc<Ticker>, Self)> {
        Err(crate::Error::Unsupported(crate::Capability::Animator))
    }
}
