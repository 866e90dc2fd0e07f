//! What windows leave behind. It counts the heap of all threads, so this program has only the one test.
#![cfg(target_os = "linux")]

mod support;

use freewheel::{App, Handle, Pace, WindowOptions};
use freewheel_rig::{Desktop, wait_until};
use support::allocator::{Counting, live_small_bytes};
use support::{Stage, paint};

#[global_allocator]
static ALLOCATOR: Counting = Counting;

const WINDOWS: usize = 100;

/// What comes and goes with the timing, such as the blocks of a channel.
const NOISE: usize = 8 << 10;

/// Opens a window, draws it twice, and drops it straight after the second present.
fn show_and_drop(app: &mut App, display: &softbuffer::Context<Handle>, options: WindowOptions) {
    let window = app.create_window(options).unwrap();
    let mut canvas = softbuffer::Surface::new(display, window.clone()).unwrap();
    for _ in 0..2 {
        wait_until("the window is drawn", || {
            let Some(drawable) = app.next_frame().unwrap().drawable(&window) else { return false };
            paint(&mut canvas, drawable.size(), window.id());
            drawable.presented();
            true
        });
    }
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_dropped_window_leaves_nothing_behind_even_if_it_awaits_a_frame_callback() {
    let _desktop = Desktop::take();
    let mut app = App::new().unwrap();
    app.handle().set_pace(Pace::Unlimited).unwrap();
    let display = softbuffer::Context::new(app.handle().clone()).unwrap();
    let mut churn = |windows, waits| {
        let options = || Stage::options("brief").wait_for_compositor(waits);
        (0..windows).for_each(|_| show_and_drop(&mut app, &display, options()));
        app.handle().on_event_thread(|| ()).unwrap();
        app.take_frame().unwrap();
    };
    churn(10, true);

    for waits in [false, true] {
        let before = live_small_bytes();
        churn(WINDOWS, waits);
        let growth = || live_small_bytes().saturating_sub(before);
        println!("{WINDOWS} windows with wait_for_compositor({waits}) left {} bytes", growth());
        // winit frees a window a turn after it is dropped.
        wait_until("the windows' memory is freed", || growth() <= NOISE);
    }
}
