//! What the driver and a contender say to each other, as one line of JSON each time.

use serde::{Deserialize, Serialize};

use crate::Work;

/// A contender's only argument.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Setup {
    pub style: Style,
    pub pace: Pace,
    pub work: Work,
    /// Windows to open besides the one that is drawn. Only freewheel is asked to.
    pub idle_windows: usize,
}

/// Which of its loops a contender runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Style {
    /// As its documentation shows, with its defaults.
    Documented,
    /// With a precise sleep, and with frames from whatever callback still runs in a modal loop.
    Tuned,
    /// Tuned, but trusting the timer more than `spin_sleep` does by default.
    ShortSpin,
    /// Tuned, and starting each frame as late as the display's feedback allows.
    LateStart,
    // winit's other loops.
    Pump,
    GameThread,
    // The patches for a plain Win32 loop.
    Paint,
    Timer,
    // freewheel, each with one setting changed.
    KickOff,
    SpinOff,
    TextInput,
    SwapChainWait,
}

/// What starts a frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pace {
    Rate(f64),
    Unlimited,
    /// The virtual display, which refreshes at this rate.
    Display(f64),
    /// A wake from another thread.
    OnDemand,
}

/// Each is answered with a [`Status`], except the last.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Command {
    Status,
    SetPace(Pace),
    /// Lock the cursor and read raw motion.
    LockCursor,
    /// Wake the loop from another thread this many times, this many seconds apart.
    Wake {
        times: usize,
        apart: f64,
    },
    /// Record the resize steps of the window with this `HWND`.
    WatchResizes(isize),
    /// Answer with the [`Recording`], and exit.
    Finish,
}

/// Also sent unasked, after the first frame.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Status {
    pub motion: f64,
    /// How often the contender's threads have gone to sleep.
    pub sleeps: u64,
}

/// One frame. The fields from `overhead` on count from the start of the process.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct FrameRecord {
    /// When it had its input.
    pub start: f64,
    pub presented: f64,
    /// The virtual refresh that shows it.
    pub shown: Option<f64>,
    pub size: (u32, u32),
    /// How long after its deadline the wait for it ended.
    pub lateness: f64,
    /// The wall time that its thread spent on input.
    pub input_time: f64,
    /// The process's CPU time, less the game's work.
    pub overhead: f64,
    pub allocations: u64,
    /// Raw motion to the right, and the events that it came in.
    pub motion: f64,
    pub motion_events: u64,
    pub key_presses: u64,
    pub characters: u64,
}

/// One change of the window's size, from the arrival of its message to the window procedure's return.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ResizeStep {
    pub began: f64,
    pub ended: f64,
    pub size: (u32, u32),
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Recording {
    pub entered_main: f64,
    pub frames: Vec<FrameRecord>,
    pub wakes: Vec<f64>,
    pub resize_steps: Vec<ResizeStep>,
}
