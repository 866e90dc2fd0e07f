//! What the program does while the user acts.

use std::panic::panic_any;
use std::sync::atomic::Ordering;
use std::thread::{self, sleep};
use std::time::Duration;

use fastrand::Rng;
use freewheel::{App, Capability, Error, Handle, Pace, Window, WindowOptions};
use freewheel_rig::wait_until;

use crate::director::World;
use crate::game::{Canvas, Game, Order};
use crate::platform::Native;
use crate::script::{Trouble, pick};
use crate::setters::{self, Setter};
use crate::support::Stage;
use crate::watchdog::PLANNED;

const SETTER_THREADS: usize = 3;

pub fn make(trouble: Trouble, world: &World, game: &Game, rng: &mut Rng) {
    pause(rng, 100);
    match trouble {
        Trouble::Setters => {
            storm(setters::gentle, 150, &game.window, rng);
            check_last_title_wins(&game.window, rng);
        }
        Trouble::Toggles => storm(setters::toggle_in_place(rng), 40, &game.window, rng),
        Trouble::Upheaval => storm(setters::rough, 12, &game.window, rng),
        Trouble::Paces => (0..rng.u8(1..20)).for_each(|_| change_pace(game, rng)),
        Trouble::Stall => game.while_stalled(|| {
            pause(rng, 400);
            game.flush_wishes();
        }),
        Trouble::Block => block(game, rng),
        Trouble::Panics => panic_everywhere(game),
        Trouble::HiddenWindows => (0..rng.u8(1..6)).for_each(|_| open_and_drop(world, game, false, rng)),
        Trouble::Windows => (0..rng.u8(1..4)).for_each(|_| open_and_drop(world, game, true, rng)),
        Trouble::Exit(way) => way.check(),
    }
}

pub fn pause(rng: &mut Rng, most_millis: u64) {
    sleep(Duration::from_millis(rng.u64(..=most_millis)));
}

pub fn storm(setter: Setter, calls_each: usize, window: &Window, rng: &mut Rng) {
    thread::scope(|scope| {
        for mut rng in [(); SETTER_THREADS].map(|()| rng.fork()) {
            scope.spawn(move || {
                for _ in 0..calls_each {
                    setters::call(setter, window, &mut rng);
                    if rng.usize(..calls_each) < 20 {
                        pause(&mut rng, 20);
                    }
                }
            });
        }
    });
}

fn check_last_title_wins(window: &Window, rng: &mut Rng) {
    let (title, native) = (format!("freewheel soak, last {}", rng.u32(..)), Native::of(window));
    wait_until("promise 5: the last title wins", {
        _ = window.set_title(&title);
        || window.is_closed() || native.as_ref().is_none_or(|native| native.title() == title)
    });
}

fn change_pace(game: &Game, rng: &mut Rng) {
    let rate = Pace::Rate(rng.u32(30..1000).into());
    let pace =
        pick(rng, &[Pace::Display, rate, Pace::Unlimited, Pace::Present, Pace::LateStart, Pace::OnDemand]);
    game.handle().set_pace(pace).unwrap();
    let (kick, spin) = (rng.u8(..4) > 0, rng.bool());
    game.order(Order::Run(Box::new(move |app| {
        app.set_kick(kick);
        app.set_spin(spin);
    })));
    pause(rng, 30);
}

/// The event thread is let go only after these have happened, so any that waited for it would hang.
fn block(game: &Game, rng: &mut Rng) {
    let spare = game.handle().create_window(unseen(game.handle())).unwrap();
    game.while_blocked(|| {
        for setter in [setters::gentle, setters::toggle, setters::rough] {
            (0..20).for_each(|_| setters::call(setter, &spare, rng));
        }
        drop(spare);
        game.until_frames_flow("promise 1: frames flow while the event thread is blocked");
    });
}

fn panic_everywhere(game: &Game) {
    let handle = game.handle();
    let is_planned = |error| matches!(error, Error::Panicked(message) if message == PLANNED);
    assert!(handle.on_event_thread(|| panic_any(PLANNED)).is_err_and(is_planned));
    assert!(handle.create_window(unseen(handle).before_show(|_| panic_any(PLANNED))).is_err_and(is_planned));

    let before = game.seen().panics;
    handle.post_to_event_thread(|| panic_any(PLANNED)).unwrap();
    game.until("a frame reports the closure's panic", |seen| seen.panics == before + 1);
    if handle.supports(Capability::MessageHook) {
        game.hook_is_armed.store(true, Ordering::SeqCst);
        Native::of(&game.window).inspect(|native| native.poke());
        game.until("a frame reports the hook's panic", |seen| seen.panics == before + 2);
    }
}

/// On Wayland, which cannot hide a window, one that is never drawn never shows.
fn unseen(handle: &Handle) -> WindowOptions {
    let options = Stage::options("extra");
    if handle.supports(Capability::HideWindow) { options.visible(false) } else { options }
}

/// Opens a window in the game's app, the lifelong app or a new one. Its surface is the last to hold it.
fn open_and_drop(world: &World, game: &Game, shown: bool, rng: &mut Rng) {
    let options = if shown { Stage::options("extra") } else { unseen(game.handle()) };
    let frames = if shown { rng.u32(1..8) } else { 0 };
    let native = match rng.u8(..3) {
        0 => {
            let window = game.handle().create_window(options).unwrap();
            let (native, canvas) = leave_to_surface(world, window);
            if shown {
                game.order(Order::Draw(canvas, frames));
            }
            native
        }
        1 => draw_alone(world, &mut world.lifelong.lock().unwrap(), options, frames),
        _ => draw_alone(world, &mut App::new().unwrap(), options, frames),
    };
    if shown {
        // The game drops its guest after at most that many frames.
        let last = game.seen().frames + u64::from(frames) + 2;
        game.spur_until("promise 1: frames go on", |seen| seen.frames >= last);
    }
    native.into_iter().for_each(Native::await_end);
}

fn draw_alone(world: &World, app: &mut App, options: WindowOptions, frames: u32) -> Option<Native> {
    let (native, mut canvas) = leave_to_surface(world, app.create_window(options).unwrap());
    (0..frames).for_each(|_| _ = canvas.draw(&app.next_frame().unwrap()));
    drop(canvas);
    app.take_frame().unwrap();
    native
}

fn leave_to_surface(world: &World, window: Window) -> (Option<Native>, Canvas) {
    let (native, handle) = (Native::of(&window), window.handle().clone());
    let canvas = Canvas::new(&world.display, window.clone());
    drop(window);
    handle.on_event_thread(|| ()).unwrap();
    assert!(native.as_ref().is_none_or(Native::exists), "promise 6: the window went before its surface");
    (native, canvas)
}

impl Native {
    pub fn await_end(self) {
        wait_until("promise 6: the last handle destroys the window", || !self.exists());
    }
}
