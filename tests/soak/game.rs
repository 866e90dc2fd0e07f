//! The program under test: an app with one window, whose loop runs on a thread of its own.

use std::panic::panic_any;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use freewheel::{App, Capability, Error, Frame, Handle, Pace, Window, WindowId};
use freewheel_rig::{PATIENCE, wait_until};

use crate::audit::Audit;
use crate::platform::is_wayland;
use crate::support::allocator::allocations;
use crate::support::{Log, Stage, paint};
use crate::watchdog::{self, PLANNED};

/// Frames count as flowing once this many come within a second. The slowest pace gives thirty.
const FLOWING: u64 = 5;

pub type Display = softbuffer::Context<Handle>;

/// A renderer's surface, which holds its window.
pub struct Canvas(softbuffer::Surface<Handle, Window>);

impl Canvas {
    pub fn new(display: &Display, window: Window) -> Self {
        // On X11 softbuffer's context keeps eight bytes of each present, and on Wayland each context leaves
        // objects on the connection for good. Neither may count as the library's leak.
        let own = (!is_wayland()).then(|| Display::new(window.handle().clone()).unwrap());
        Self(softbuffer::Surface::new(own.as_ref().unwrap_or(display), window).unwrap())
    }

    /// Draws if the frame allows, and then says how often the library allocated for that.
    pub fn draw(&mut self, frame: &Frame<'_>) -> Option<usize> {
        let window = self.0.window().clone();
        let (drawable, to_hand_out) = counted(|| frame.drawable(&window));
        let drawable = drawable?;
        paint(&mut self.0, drawable.size(), window.id());
        Some(to_hand_out + counted(|| drawable.presented()).1)
    }
}

fn counted<T>(work: impl FnOnce() -> T) -> (T, usize) {
    let before = allocations();
    (work(), allocations() - before)
}

pub enum Order {
    /// Between two frames.
    Run(Box<dyn FnOnce(&mut App) + Send>),
    /// Draws another window for this many frames, and then drops it.
    Draw(Canvas, u32),
    Return,
    Panic,
}

/// What the loop has seen.
#[derive(Default)]
pub struct Seen {
    pub audit: Audit,
    /// The events since the log was last taken.
    pub log: Log,
    pub frames: u64,
    pub presents: u64,
    /// The window that has the pointer.
    pub hovered: Option<WindowId>,
    /// How many frames failed with a planned panic of a closure or hook.
    pub panics: u64,
    /// How often the library has allocated on the loop's thread.
    pub allocations: usize,
}

/// Steers and watches the loop from any thread. Each clone holds the window.
#[derive(Clone)]
pub struct Game {
    pub window: Window,
    /// Makes the message hook panic, once.
    pub hook_is_armed: Arc<AtomicBool>,
    seen: Arc<Mutex<Seen>>,
    orders: mpsc::Sender<Order>,
    /// The loop holds the only strong reference.
    life: std::sync::Weak<()>,
}

impl Game {
    pub fn start(display: &Display) -> (Self, JoinHandle<()>) {
        let app = App::new().unwrap();
        let hook_is_armed = Arc::new(AtomicBool::new(false));
        let mut options = Stage::options("soak");
        if app.handle().supports(Capability::MessageHook) {
            let armed = Arc::clone(&hook_is_armed);
            options =
                options.on_message(move |_| armed.swap(false, Ordering::SeqCst).then(|| panic_any(PLANNED)));
        }
        let window = app.create_window(options).unwrap();
        let canvas = Canvas::new(display, window.clone());
        let ((orders, inbox), life) = (mpsc::channel(), Arc::new(()));
        let game = Self { window, hook_is_armed, seen: Arc::default(), orders, life: Arc::downgrade(&life) };
        let seen = Arc::clone(&game.seen);
        let thread = thread::spawn(move || {
            let _life = life;
            play(app, canvas, &inbox, &seen);
        });
        (game, thread)
    }

    pub fn handle(&self) -> &Handle {
        self.window.handle()
    }

    pub fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap()
    }

    pub fn take_log(&self) -> Log {
        std::mem::take(&mut self.seen().log)
    }

    pub fn has_ended(&self) -> bool {
        self.life.strong_count() == 0
    }

    /// An app that has ended drops the order.
    pub fn order(&self, order: Order) {
        _ = self.orders.send(order);
        self.handle().wake();
    }

    /// Waits until the event thread has carried out the wishes so far.
    pub fn flush_wishes(&self) {
        self.handle().on_event_thread(|| ()).expect("promise 1: the event thread answers");
    }

    /// Waits until the loop has seen something, or has ended.
    #[track_caller]
    pub fn until(&self, what: &str, mut done: impl FnMut(&Seen) -> bool) {
        wait_until(what, || done(&self.seen()) || self.has_ended());
    }

    /// Like [`until`](Self::until), for what an app that draws on demand has to be woken for.
    #[track_caller]
    pub fn spur_until(&self, what: &str, mut done: impl FnMut(&Seen) -> bool) {
        self.until(what, |seen| {
            if self.handle().pace() == Pace::OnDemand {
                self.handle().wake();
            }
            done(seen)
        });
    }

    /// Waits for one second with enough frames in it. Noise can spoil some seconds, but not all.
    #[track_caller]
    pub fn until_frames_flow(&self, what: &str) {
        let mut from = (Instant::now(), self.seen().frames);
        self.spur_until(what, |seen| {
            if from.0.elapsed() > Duration::from_secs(1) {
                from = (Instant::now(), seen.frames);
            }
            seen.frames >= from.1 + FLOWING
        });
    }

    /// Keeps the loop from taking frames for as long as `work` takes.
    pub fn while_stalled<T>(&self, work: impl FnOnce() -> T) -> T {
        while_halted(|halt| self.order(Order::Run(Box::new(|_| halt()))), work)
    }

    /// Keeps the event thread in a closure for as long as `work` takes.
    pub fn while_blocked<T>(&self, work: impl FnOnce() -> T) -> T {
        while_halted(|halt| self.handle().post_to_event_thread(halt).unwrap(), work)
    }
}

/// Has `send` pass another thread a closure that returns only after `work`.
fn while_halted<T>(send: impl FnOnce(Box<dyn FnOnce() + Send>), work: impl FnOnce() -> T) -> T {
    let ((arrive, arrival), (_release, released)) = (mpsc::channel(), mpsc::channel::<()>());
    send(Box::new(move || {
        _ = arrive.send(());
        _ = released.recv();
    }));
    let arrival = arrival.recv_timeout(PATIENCE);
    assert_ne!(arrival, Err(mpsc::RecvTimeoutError::Timeout), "promise 1: the thread never took up its work");
    work()
}

fn play(mut app: App, mut canvas: Canvas, inbox: &mpsc::Receiver<Order>, seen: &Mutex<Seen>) {
    let mut guests = Vec::new();
    loop {
        let before = allocations();
        match app.next_frame() {
            Ok(frame) => {
                let (to_begin, to_draw) = (allocations() - before, canvas.draw(&frame));
                guests.retain_mut(|(guest, frames_left): &mut (Canvas, u32)| {
                    guest.draw(&frame);
                    *frames_left -= 1;
                    *frames_left > 0
                });
                seen.lock().unwrap().add(&frame, to_begin, to_draw);
            }
            Err(Error::Panicked(message)) if message == PLANNED => seen.lock().unwrap().panics += 1,
            Err(error) => panic!("a frame failed: {error}"),
        }
        for order in inbox.try_iter() {
            match order {
                Order::Run(work) => work(&mut app),
                Order::Draw(guest, frames) => guests.push((guest, frames)),
                Order::Return => return,
                Order::Panic => panic_any(PLANNED),
            }
        }
    }
}

impl Seen {
    fn add(&mut self, frame: &Frame<'_>, to_begin: usize, to_draw: Option<usize>) {
        watchdog::note_events(frame.events());
        let news = Log(frame.events().into());
        if let Err(fault) = self.audit.frame(&news, frame.time().start, &frame.input().into()) {
            panic!("promise 4: {fault}");
        }
        self.log.0.extend(news.0);
        self.frames += 1;
        self.hovered = frame.input().pointer().map(|(window, _)| window);
        self.presents += u64::from(to_draw.is_some());
        // On Wayland winit allocates for each drawable.
        self.allocations += to_begin + to_draw.filter(|_| !is_wayland()).unwrap_or(0);
    }
}
