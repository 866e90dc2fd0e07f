//! A game that runs on a thread of its own while the test plays the user.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, JoinHandle};

use freewheel::{App, Code, Frame, Pace, PhysicalPosition, Stats, Window, WindowOptions};
use freewheel_rig::{self as rig, Desktop, FrameLog};

use crate::os;
use crate::support::{Log, Stage};

#[derive(Default)]
struct Shared {
    log: Mutex<Log>,
    stats: Mutex<Stats>,
    /// Held by the game during each frame, as a game holds its world.
    world: Mutex<()>,
    over: AtomicBool,
}

pub struct Game {
    pub window: Window,
    pub hwnd: isize,
    pub frames: FrameLog,
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

pub fn options() -> WindowOptions {
    Stage::options("game").position(PhysicalPosition::new(200, 150))
}

pub fn present(frame: &Frame<'_>, window: &Window) {
    if let Some(drawable) = frame.drawable(window) {
        drawable.presented();
    }
}

impl Game {
    pub fn start() -> Self {
        Self::with(options(), present)
    }

    /// Runs at 120 Hz, and calls `draw` in each frame.
    pub fn with(options: WindowOptions, mut draw: impl FnMut(&Frame<'_>, &Window) + Send + 'static) -> Self {
        let mut app = App::new().unwrap();
        app.handle().set_pace(Pace::Rate(120.0)).unwrap();
        let window = app.create_window(options).unwrap();
        let (frames, shared) = (FrameLog::new(), Arc::new(Shared::default()));
        let thread = thread::spawn({
            let (window, frames, shared) = (window.clone(), frames.clone(), Arc::clone(&shared));
            move || {
                while !shared.over.load(Ordering::SeqCst) {
                    let frame = app.next_frame().unwrap();
                    frames.record();
                    shared.log.lock().unwrap().0.extend_from_slice(frame.events());
                    *shared.stats.lock().unwrap() = *frame.stats();
                    drop(shared.world.lock().unwrap());
                    draw(&frame, &window);
                }
            }
        });
        let game = Self { hwnd: os::hwnd(&window), window, frames, shared, thread: Some(thread) };
        rig::focus(game.hwnd);
        game.await_frames(3);
        game.shared.log.lock().unwrap().0.clear();
        game
    }

    pub fn log(&self) -> Log {
        self.shared.log.lock().unwrap().clone()
    }

    pub fn stats(&self) -> Stats {
        self.await_frames(2);
        *self.shared.stats.lock().unwrap()
    }

    /// The game hangs in its next frame, for as long as the guard lives.
    pub fn stall(&self) -> MutexGuard<'_, ()> {
        self.shared.world.lock().unwrap()
    }

    pub fn await_frames(&self, count: usize) {
        let from = std::time::Instant::now();
        rig::wait_until("frames come", || self.frames.count(from, std::time::Instant::now()) >= count);
    }

    #[track_caller]
    pub fn until(&self, what: &str, done: impl Fn(&Log) -> bool) {
        rig::wait_until(what, || done(&self.shared.log.lock().unwrap()));
    }

    /// Waits until all input so far has arrived, and returns it.
    #[track_caller]
    pub fn catch_up(&self, desktop: &Desktop) -> Log {
        desktop.tap(Stage::MARK);
        self.until("the marking key arrives", |log| log.released(Stage::MARK));
        let mut log = self.shared.log.lock().unwrap();
        log.forget(Stage::MARK);
        log.clone()
    }

    /// Answers the message box that is open.
    pub fn dismiss_dialog(&self, desktop: &Desktop) {
        let dialog = rig::find_window(os::DIALOG_TITLE);
        rig::focus(dialog);
        desktop.tap(Code::Enter);
        rig::wait_until("the dialog closes", || !os::exists(dialog));
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        self.shared.over.store(true, Ordering::SeqCst);
        self.window.handle().wake();
        if thread::panicking() {
            // The game may be stuck, which is then the very failure.
            eprintln!("{:?}", self.log().kinds().collect::<Vec<_>>());
            return self.window.close();
        }
        self.thread.take().unwrap().join().unwrap();
        self.window.close();
        rig::wait_until("the window goes", || !os::is_visible(self.hwnd));
    }
}
