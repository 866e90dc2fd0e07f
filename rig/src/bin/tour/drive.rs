//! Launches the demo and performs the gestures on it.

use std::error::Error;
use std::io::Read;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use freewheel_rig::{Desktop, FrameLog, Gesture, PATIENCE, example, find_window, request_close, window_rect};

/// How long each gesture lasts: a freeze that nobody could take for noise.
pub const HOLD: Duration = Duration::from_secs(1);
/// The pause between gestures, which shows in the plot that a frozen loop resumes.
const REST: Duration = Duration::from_millis(400);
/// Time for the demo's first frames, which fill its caches, to pass.
const WARM_UP: Duration = Duration::from_secs(1);

/// One loop's tour of the gestures.
pub struct Run {
    pub name: &'static str,
    pub frames: FrameLog,
    pub spans: Vec<Span>,
}

/// A time in which the window's thread was proven to be in one modal loop, or was left alone.
pub struct Span {
    pub name: &'static str,
    pub from: Instant,
    pub to: Instant,
}

/// The running demo, which ends with this value even if a gesture fails.
struct Demo {
    process: Child,
    hwnd: isize,
}

impl Demo {
    fn launch(args: &[&str]) -> std::io::Result<Self> {
        let process = Command::new(example("demo")).args(args).stdout(Stdio::piped()).spawn()?;
        let mut demo = Self { process, hwnd: 0 };
        demo.hwnd = find_window("freewheel");
        sleep(WARM_UP);
        Ok(demo)
    }

    /// Closes the demo as a user would, and reads the frame times that it prints on its way out.
    fn close(mut self) -> Result<FrameLog, Box<dyn Error>> {
        request_close(self.hwnd);
        let mut printed = String::new();
        self.process.stdout.take().ok_or("the demo has no output")?.read_to_string(&mut printed)?;
        let status = self.process.wait()?;
        if !status.success() {
            return Err(format!("the demo failed ({status})").into());
        }
        let (frames, now, wall_now) = (FrameLog::new(), Instant::now(), SystemTime::now());
        for line in printed.lines() {
            frames
                .record_at(now - wall_now.duration_since(UNIX_EPOCH + Duration::from_micros(line.parse()?))?);
        }
        Ok(frames)
    }
}

impl Drop for Demo {
    fn drop(&mut self) {
        let _ = self.process.kill();
    }
}

pub fn measure(name: &'static str, args: &[&str]) -> Result<Run, Box<dyn Error>> {
    eprintln!("Performing every gesture on: {name}");
    let (desktop, demo) = (Desktop::take(), Demo::launch(&[args, &["--log-frames"]].concat())?);
    let mut spans = vec![timed("untouched", || sleep(HOLD))];
    for gesture in Gesture::ALL {
        sleep(REST);
        let mut active = gesture.begin(&desktop, demo.hwnd);
        spans.push(timed(describe(gesture), || active.keep_up(HOLD)));
        active.end();
    }
    sleep(REST);
    Ok(Run { name, spans, frames: demo.close()? })
}

/// Fills the demo's graph with gestures, and stays in the last one.
pub fn pose() -> Result<(), Box<dyn Error>> {
    let (desktop, demo) = (Desktop::take(), Demo::launch(&[])?);
    for gesture in [Gesture::Move, Gesture::Resize, Gesture::CloseHeld] {
        let mut active = gesture.begin(&desktop, demo.hwnd);
        active.keep_up(HOLD);
        active.end();
        sleep(REST);
    }
    let mut menu = Gesture::SystemMenu.begin(&desktop, demo.hwnd);
    menu.keep_up(HOLD);
    let frame = window_rect(demo.hwnd);
    println!("{} {} {} {}", frame.x, frame.y, frame.width, frame.height);
    menu.keep_up(PATIENCE);
    Ok(())
}

fn timed(name: &'static str, action: impl FnOnce()) -> Span {
    let from = Instant::now();
    action();
    Span { name, from, to: Instant::now() }
}

fn describe(gesture: Gesture) -> &'static str {
    match gesture {
        Gesture::TitleHeld => "title held",
        Gesture::Move => "move",
        Gesture::Resize => "resize",
        Gesture::CloseHeld => "Close held",
        Gesture::TitleRightHeld => "right held",
        Gesture::SystemMenu => "menu",
        Gesture::KeyboardMove => "key move",
        Gesture::KeyboardSize => "key size",
    }
}
