//! The public vocabulary of pacing.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::error::require;
use crate::{Result, Time};

/// What decides when the next frame starts. Set it with [`Handle::set_pace`](crate::Handle::set_pace).
///
/// Whatever the pace, a loop whose windows are all minimised or hidden runs no faster than the display
/// or its fixed rate.
///
/// ```
/// # use freewheel::*;
/// # let (mut app, desktop) = Headless::start()?;
/// # let window = app.create_window(WindowOptions::new("game"))?;
/// let pace = if window.is_focused() { Pace::Display } else { Pace::Rate(30.0) };
/// app.handle().set_pace(pace)?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Pace {
    /// The exact refresh rate of the [pace window](crate::Handle::set_pace_window)'s monitor, or 60 Hz
    /// if that is unknown. A renderer that blocks on vsync is left to set the rate itself; to find out
    /// whether it does, the first few drawn frames are not held back.
    #[default]
    Display,
    /// This many frames a second, within [`Pace::RATES`].
    Rate(f64),
    /// As fast as the app can go.
    Unlimited,
    /// The renderer's present sets the rate. A frame that presents nothing is followed by a wait of one
    /// refresh.
    Present,
    /// The display's rate, with each frame starting as late as its predicted cost allows, so that its
    /// input is fresh. It needs to know when the display refreshes, and acts as [`Display`](Self::Display)
    /// while the timing is [`Timing::FreeRunning`].
    LateStart,
    /// Only after an event, a wake or a redraw request, and no faster than the display. Time spent idle
    /// is not simulated.
    OnDemand,
}

impl Pace {
    /// The rates that [`Pace::Rate`] accepts.
    pub const RATES: RangeInclusive<f64> = 0.01..=10_000.0;

    pub(crate) fn check(self) -> Result<()> {
        match self {
            Self::Rate(rate) => check_rate(rate),
            _ => Ok(()),
        }
    }
}

pub(super) fn check_rate(rate: f64) -> Result<()> {
    require!(Pace::RATES.contains(&rate), "a rate of {rate} Hz is refused: it must be in {:?}", Pace::RATES);
    Ok(())
}

/// How much is known about when the display refreshes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Timing {
    /// From the renderer: [reported](crate::Handle::report_displayed) display times, or a swap chain's
    /// waitable object.
    Measured,
    /// From the compositor, which may be describing another monitor.
    Estimated,
    /// Only the rate is known, not the phase.
    #[default]
    FreeRunning,
}

/// The times of one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct FrameTime {
    /// How many frames came before this one.
    pub index: u64,
    /// When its input was taken.
    pub start: Time,
    /// The time to simulate: `raw_delta` without the scheduler's jitter. The two sums never differ by
    /// more than half a frame, so a long stall is passed on whole; [`FixedStep`](crate::FixedStep)
    /// bounds the catching up.
    pub delta: Duration,
    /// The time since the last frame's start, less any time idle [on demand](Pace::OnDemand). Zero in
    /// the first frame.
    pub raw_delta: Duration,
    /// When the frame is expected on screen.
    pub display: Time,
    /// What `display` rests on.
    pub timing: Timing,
}

/// How well the loop is keeping time. Counts run from the app's start; durations are of one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Periods of the pace in which no frame started.
    pub missed: u64,
    /// Frames that went ahead without the event thread's answer, outside modal loops. Their input came
    /// with a later frame.
    pub kick_timeouts: u64,
    /// Steps of a user's resize, where they are [synchronised](crate::Capability::SynchronizedResize).
    pub resize_steps: u64,
    /// Those of them that gave up waiting for their frame.
    pub resize_timeouts: u64,
    /// Frames that gave up waiting for a render thread or a swap chain.
    pub renderer_timeouts: u64,
    /// How long after its planned start the frame's sleep ended.
    pub wake_lateness: Duration,
    /// How long the frame waited for the event thread.
    pub input_wait: Duration,
    /// How long before the frame's start the event thread last emptied the system's queue for it. Zero
    /// where the event thread takes input as it arrives.
    pub input_age: Duration,
}
