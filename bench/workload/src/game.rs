//! The game: its input, its frames, and the pacing for contenders that bring none.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{LazyLock, Mutex, MutexGuard, OnceLock};
use std::time::{Duration, Instant};

use crate::display::{Refreshes, Shown, SwapChain};
use crate::{FrameRecord, Pace, Recording, SIZE, Setup, Status, Style, allocations, control, os};

/// More frames than any scenario makes, so that recording one never allocates.
const FRAMES_RESERVED: usize = 1 << 17;

/// The hand-made late start allows for the worst of this many frames, and for this much besides: the
/// latch, and half a millisecond for surprises.
const LATE_START_HISTORY: usize = 32;
const LATE_START_MARGIN: f64 = 0.0015;

/// The process's game. Call this first in `main`: it reads the [`Setup`] and starts listening to the driver.
pub fn game() -> &'static Game {
    static GAME: LazyLock<Game> = LazyLock::new(Game::start);
    &GAME
}

/// What the contender has delivered so far.
#[derive(Clone, Copy, Default)]
pub struct Input {
    pub size: (u32, u32),
    pub key_presses: u64,
    pub characters: u64,
    motion: f64,
    motion_events: u64,
}

impl Input {
    pub fn add_motion(&mut self, right: f64) {
        self.motion += right;
        self.motion_events += 1;
    }

    pub(crate) fn motion(&self) -> f64 {
        self.motion
    }
}

pub struct Game {
    pub setup: Setup,
    pub(crate) waker: OnceLock<Box<dyn Fn() + Send + Sync>>,
    pub(crate) recording: Mutex<Recording>,
    should_lock: AtomicBool,
    input: Mutex<Input>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Takes the place of the setup's.
    pace: Option<Pace>,
    deadline: f64,
    swap_chain: SwapChain,
    frames: u64,
    work_cpu: f64,
    lateness: f64,
    input_since: Option<f64>,
    input_time: f64,
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no thread of the game panics")
}

impl Game {
    fn start() -> Self {
        let entered_main = os::now();
        let argument = std::env::args().nth(1).expect("a setup as the argument: run `cargo xtask bench`");
        let frames = Vec::with_capacity(FRAMES_RESERVED);
        std::thread::spawn(control::serve);
        Self {
            setup: serde_json::from_str(&argument).expect("a setup in JSON"),
            waker: OnceLock::new(),
            recording: Mutex::new(Recording { entered_main, frames, ..Recording::default() }),
            should_lock: AtomicBool::new(false),
            input: Mutex::new(Input { size: SIZE, ..Input::default() }),
            state: Mutex::default(),
        }
    }

    pub fn input(&self) -> MutexGuard<'_, Input> {
        lock(&self.input)
    }

    pub fn pace(&self) -> Pace {
        lock(&self.state).pace.unwrap_or(self.setup.pace)
    }

    pub(crate) fn set_pace(&self, pace: Pace) {
        lock(&self.state).pace = Some(pace);
    }

    /// Whether to lock the cursor now. It is true once, and the waker is called for it.
    pub fn should_lock(&self) -> bool {
        self.should_lock.swap(false, SeqCst)
    }

    pub(crate) fn ask_to_lock(&self) {
        self.should_lock.store(true, SeqCst);
        self.waker.get().inspect(|wake| wake());
    }

    /// Says how another thread wakes this contender's loop.
    pub fn set_waker(&self, waker: impl Fn() + Send + Sync + 'static) {
        self.waker.get_or_init(|| Box::new(waker));
    }

    /// How many frames have been drawn.
    pub fn frames(&self) -> u64 {
        lock(&self.state).frames
    }

    /// The newest frame that the virtual display has shown.
    pub fn feedback(&self) -> Option<Shown> {
        lock(&self.state).swap_chain.feedback(os::now())
    }

    /// Waits at most `limit` for the virtual swap chain to have room, and says whether it has.
    pub fn wait_for_room(&self, limit: Duration) -> bool {
        let room_at = lock(&self.state).swap_chain.room_at();
        block_until(room_at.min(os::now() + limit.as_secs_f64()));
        Instant::now() >= os::instant(room_at)
    }

    /// When the next frame is due at a fixed rate.
    pub fn deadline(&self) -> Instant {
        os::instant(lock(&self.state).deadline)
    }

    /// Waits for the next frame with the contender's own `sleep`. What follows counts as taking input.
    pub fn wait(&self, sleep: impl FnOnce(Duration)) {
        let room_at = lock(&self.state).swap_chain.room_at();
        match (self.pace(), self.setup.style) {
            (Pace::Rate(_), _) => sleep_until(self.deadline(), sleep),
            (Pace::Unlimited | Pace::OnDemand, _) | (Pace::Display(_), Style::Documented) => {}
            (Pace::Display(rate), style) => {
                block_until(room_at);
                if style == Style::LateStart {
                    let start = room_at + rate.recip() - self.worst_recent_cost() - LATE_START_MARGIN;
                    sleep_until(os::instant(start), sleep);
                }
            }
        }
        self.woke();
    }

    fn worst_recent_cost(&self) -> f64 {
        let recording = lock(&self.recording);
        let recent = recording.frames.iter().rev().take(LATE_START_HISTORY);
        recent.map(|frame| frame.presented - frame.start).fold(0.0, f64::max)
    }

    /// A wait has ended, perhaps before the deadline. What follows counts as taking input.
    pub fn woke(&self) {
        let (now, mut state) = (os::now(), lock(&self.state));
        state.lateness = (now - state.deadline).max(0.0);
        state.input_since = Some(now);
    }

    /// For a library that does the waiting: when that ended, how late, and what input cost before it.
    pub fn woke_at(&self, when: Instant, lateness: Duration, earlier_input_time: Duration) {
        let mut state = lock(&self.state);
        state.lateness = lateness.as_secs_f64();
        state.input_since = Some(os::seconds(when));
        state.input_time += earlier_input_time.as_secs_f64();
    }

    /// The thread has taken all input for now.
    pub fn input_taken(&self) {
        let (now, mut state) = (os::now(), lock(&self.state));
        state.input_time += state.input_since.take().map_or(0.0, |since| now - since);
    }

    /// Simulates, draws and presents one frame.
    pub fn frame(&self) {
        let input = *self.input();
        self.input_taken();
        let start = os::now();
        let overhead = os::process_cpu() - lock(&self.state).work_cpu;
        let work_cpu = self.setup.work.run();
        let (presented, pace) = (os::now(), self.pace());

        let mut state = lock(&self.state);
        let (index, room_at) = (state.frames, state.swap_chain.room_at());
        let mut record = FrameRecord {
            start,
            presented,
            shown: None,
            size: input.size,
            lateness: state.lateness,
            input_time: std::mem::take(&mut state.input_time),
            overhead,
            allocations: allocations::count(),
            motion: input.motion,
            motion_events: input.motion_events,
            key_presses: input.key_presses,
            characters: input.characters,
        };
        match pace {
            Pace::Rate(rate) => state.deadline = next_deadline(state.deadline, start, rate.recip()),
            Pace::Display(rate) => {
                let refreshes = Refreshes { period: rate.recip() };
                record.shown = Some(state.swap_chain.present(index, presented, refreshes));
            }
            Pace::Unlimited | Pace::OnDemand => {}
        }
        lock(&self.recording).frames.push(record);
        state.frames += 1;
        state.work_cpu += work_cpu;
        drop(state);

        if index == 0 {
            control::send(&Status::default());
        }
        block_until(room_at);
    }
}

/// Deadlines are absolute, so that waking late does not slow the rate. A stall starts a new series.
fn next_deadline(deadline: f64, start: f64, period: f64) -> f64 {
    period + if start - deadline > period / 2.0 { start } else { deadline }
}

fn sleep_until(deadline: Instant, sleep: impl FnOnce(Duration)) {
    if let Some(left) = deadline.checked_duration_since(Instant::now()) {
        sleep(left);
    }
}

/// How the virtual swap chain blocks, whoever calls it.
fn block_until(time: f64) {
    sleep_until(os::instant(time), spin_sleep::sleep);
}
