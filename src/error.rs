//! What can go wrong.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::{fmt, io};

use crate::Capability;

/// A result whose error is [`Error`] unless another is named.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed.
///
/// `Debug` prints the same sentence as `Display`, so an error returned from `main` reads well.
///
/// ```
/// # use freewheel::*;
/// # let (mut app, desktop) = Headless::start()?;
/// # let window = app.create_window(WindowOptions::new("game"))?;
/// let error = window.set_size(PhysicalSize::new(0, 600)).unwrap_err();
/// assert_eq!(error.to_string(), "a size of 0x600 is refused: each side must be from 1 to 16384");
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value was refused, and nothing changed.
    #[error("{0}")]
    InvalidArgument(String),
    /// The window has been closed.
    #[error("the window is closed")]
    WindowClosed,
    /// This platform lacks the capability. [`Handle::supports`](crate::Handle::supports) tells in advance.
    #[error("this platform does not support {0:?}")]
    Unsupported(Capability),
    /// There is no display server to connect to.
    #[error(
        "no display is available ({0}); to run without one, use the headless backend, freewheel::Headless"
    )]
    NoDisplay(String),
    /// The operating system refused.
    #[error("could not {action}: {cause}")]
    #[non_exhaustive]
    Os {
        /// What was attempted.
        action: &'static str,
        /// What the system said.
        cause: Arc<io::Error>,
    },
    /// A closure or hook of yours panicked on the event thread. Windows and queued input are unharmed.
    #[error("a closure panicked on the event thread: {0}")]
    Panicked(String),
    /// The callback of an `Animator` panicked, which has ended its animation.
    #[error("the animator's callback panicked: {0}")]
    CallbackPanicked(String),
    /// The event thread has stopped for good, for example because the display server went away.
    #[error("the event thread has stopped: {0}")]
    Disconnected(String),
    /// A closure or hook is blocking the event thread, so the request was withdrawn before it began, or
    /// refused because 100,000 were waiting.
    #[error("the event thread did not answer in time; a closure or hook is blocking it")]
    Unresponsive,
    /// A headless app began a wait that nothing was going to end.
    #[error("the headless app is waiting on demand, but no input, wake or redraw is scheduled")]
    EndlessWait,
    /// A replay has played its whole recording, or its viewer has closed the window.
    #[error("the replay has ended after {frames} frames")]
    ReplayEnded {
        /// How many frames it played.
        frames: u64,
    },
    /// A replay has played all that was written before the recorded program crashed or its disk failed.
    #[error("the recording is cut off at line {line}, after {frames} frames")]
    ReplayCutOff {
        /// How many frames were whole.
        frames: u64,
        /// The file's last line, counted from 1.
        line: u64,
    },
    /// A recording is damaged, or has a newer format.
    #[error("line {line} of the recording cannot be played: {reason}")]
    BadRecording {
        /// Which line, counted from 1.
        line: u64,
        /// What is wrong with it.
        reason: String,
    },
}

impl Error {
    pub(crate) fn os(action: &'static str, cause: io::Error) -> Self {
        Self::Os { action, cause: Arc::new(cause) }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// Returns [`Error::InvalidArgument`] with the message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::InvalidArgument(format!($($message)+)));
        }
    };
}
pub(crate) use require;

/// Runs `body`, and turns a panic into its message.
pub(crate) fn catch_panic<T>(body: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(body)).map_err(|payload| match payload.downcast::<String>() {
        Ok(message) => *message,
        Err(payload) => payload.downcast_ref::<&str>().copied().unwrap_or("no message").to_owned(),
    })
}
