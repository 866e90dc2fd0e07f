//! Runs `bevy_demo` and listens to its report, for the desktop tests and the measurement.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

use freewheel_rig::{FrameLog, example, wait_for, wait_until};

/// Bevy draws while it compiles its shaders, so a few frames do not yet mean that it has started.
const WARM_UP_FRAMES: usize = 30;

/// What runs the demo's loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plugin {
    /// `FreewheelPlugin`.
    Freewheel,
    /// `WinitPlugin`.
    Winit,
}

/// What the demo saw in one update.
#[derive(Clone, Copy, Debug)]
pub struct Update {
    /// When it ran.
    pub time: Instant,
    /// `Time::delta`, in seconds.
    pub delta: f64,
    /// The mouse's counts to the right.
    pub motion: f64,
}

/// The running demo. Dropping this ends it.
pub struct Demo {
    child: Child,
    /// Its window's title.
    pub title: &'static str,
    /// When the render world finished each frame that it presented.
    pub drawn: FrameLog,
    updates: Arc<Mutex<Vec<Update>>>,
}

impl Demo {
    /// Starts it, and waits until it draws.
    pub fn start(plugin: Plugin) -> Self {
        let (title, flag) = match plugin {
            Plugin::Freewheel => ("freewheel: Bevy", None),
            Plugin::Winit => ("freewheel: Bevy on winit", Some("--winit")),
        };
        let mut command = Command::new(example("bevy_demo"));
        command.arg("--report").args(flag).env("RUST_LOG", "error").stdout(Stdio::piped());
        let mut child = command.spawn().expect("the demo starts");
        let report = BufReader::new(child.stdout.take().expect("it is piped"));
        let demo = Self { child, title, drawn: FrameLog::new(), updates: Arc::default() };

        let (drawn, updates) = (demo.drawn.clone(), Arc::clone(&demo.updates));
        let (start, since_1970) = (Instant::now(), SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default());
        let instant = move |seconds| start + Duration::from_secs_f64(seconds).saturating_sub(since_1970);
        std::thread::spawn(move || {
            for line in report.lines().map_while(Result::ok) {
                match line.split(' ').filter_map(|word| word.parse().ok()).collect::<Vec<_>>()[..] {
                    [time] => drawn.record_at(instant(time)),
                    [time, delta, motion] => {
                        updates.lock().unwrap().push(Update { time: instant(time), delta, motion });
                    }
                    _ => panic!("the demo reported `{line}`"),
                }
            }
        });
        demo.await_frames(1);
        demo.await_frames(WARM_UP_FRAMES);
        demo
    }

    /// Waits until it has updated and drawn this many more times.
    #[track_caller]
    pub fn await_frames(&self, count: usize) {
        let from = Instant::now();
        wait_until("the demo to update and draw", || {
            let now = Instant::now();
            self.drawn.count(from, now) >= count && self.updates(from, now).len() >= count
        });
    }

    /// Its updates from `from` to `to`.
    pub fn updates(&self, from: Instant, to: Instant) -> Vec<Update> {
        self.updates
            .lock()
            .unwrap()
            .iter()
            .copied()
            .filter(|update| (from..=to).contains(&update.time))
            .collect()
    }

    /// Waits until it has exited, and panics unless that was with 0.
    #[track_caller]
    pub fn expect_success(mut self) {
        let status = wait_for("the demo to exit", || self.child.try_wait().unwrap());
        assert!(status.success(), "the demo ended with {status}");
    }
}

impl Drop for Demo {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
