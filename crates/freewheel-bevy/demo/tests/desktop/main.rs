//! The demo, run as a user runs it and judged by the pixels on the screen.

#[cfg(windows)]
mod gestures;
mod picture;
#[cfg(windows)]
mod resize;
#[cfg(windows)]
mod screen_reader;

use std::thread::sleep;
use std::time::{Duration, Instant};

use freewheel_rig::{Code, Desktop, Screen, Window, wait_until};
use launcher::{Demo, Plugin};
use picture::wait_for_moving_galaxy;

/// Enough sizes that many arrive in the middle of a frame.
const STORM_STEPS: i32 = 100;
/// Shorter than a frame.
const STORM_PAUSE: Duration = Duration::from_millis(5);

fn storm(window: &Window) {
    for step in 0..STORM_STEPS {
        window.resize(150 + step * 97 % 400, 1 + step * 61 % 300);
        sleep(STORM_PAUSE);
    }
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test --bevy"]
fn the_galaxy_fills_its_window_whatever_the_user_does() {
    let (desktop, screen) = (Desktop::take(), Screen::open());
    let demo = Demo::start(Plugin::Freewheel);
    let window = Window::find(&screen, demo.title);
    let expect_galaxy = |when| wait_for_moving_galaxy(when, &screen, || window.content());
    expect_galaxy("at the start");

    storm(&window);
    window.resize(420, 300);
    wait_until("the last size", || window.content().size() == (420, 300));
    expect_galaxy("after a storm of resizes");

    window.drag_corner(&desktop, 20, || expect_galaxy("while the border is held"));
    assert_ne!(window.content().size(), (420, 300), "the drag resized nothing");

    window.minimize();
    wait_until("half a second of updates that draw nothing", || {
        let (from, to) = (Instant::now() - Duration::from_millis(500), Instant::now());
        demo.updates(from, to).len() >= 3 && demo.drawn.count(from, to) == 0
    });
    window.restore();
    expect_galaxy("after being minimised");

    window.close();
    demo.expect_success();
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test --bevy"]
fn a_player_moves_the_mouse_goes_fullscreen_and_opens_and_closes_a_second_window() {
    let (desktop, screen) = (Desktop::take(), Screen::open());
    let demo = Demo::start(Plugin::Freewheel);
    let window = Window::find(&screen, demo.title);
    let start = Instant::now();
    wait_until("raw motion", || {
        desktop.pointer_by(1, 0);
        demo.updates(start, Instant::now()).iter().any(|update| update.motion > 0.0)
    });

    let windowed = window.content().size();
    desktop.tap(Code::F11);
    wait_until("fullscreen", || window.content().width > windowed.0);
    wait_for_moving_galaxy("in fullscreen", &screen, || window.content());
    desktop.tap(Code::F11);
    wait_until("the size from before", || window.content().size() == windowed);

    desktop.tap(Code::KeyN);
    let second = Window::find(&screen, "freewheel: another view");
    wait_for_moving_galaxy("in the second window", &screen, || second.content());
    second.close();
    demo.await_frames(10);
    wait_for_moving_galaxy("after the second has closed", &screen, || window.content());
    window.close();
    demo.expect_success();
}

/// The one test that runs on Wayland too, which tells nobody where a window is.
#[test]
#[ignore = "needs a desktop: run cargo xtask test --bevy"]
fn every_update_is_drawn() {
    let desktop = Desktop::take();
    let demo = Demo::start(Plugin::Freewheel);
    let from = Instant::now();
    demo.await_frames(40);
    let to = Instant::now();
    demo.await_frames(2);
    let (updates, drawn) = (demo.updates(from, to).len(), demo.drawn.count(from, to));
    // Up to two frames are under way at either end.
    assert!(updates.abs_diff(drawn) <= 2, "{drawn} of {updates} updates were drawn");
    desktop.tap(Code::Escape);
    demo.expect_success();
}

/// An `AppExit` ends the loop with the window open, and the frame just extracted still on the render thread.
#[test]
#[ignore = "needs a desktop: run cargo xtask test --bevy"]
fn quitting_with_a_resized_frame_in_flight_is_clean() {
    let (desktop, screen) = (Desktop::take(), Screen::open());
    let demo = Demo::start(Plugin::Freewheel);
    storm(&Window::find(&screen, demo.title));
    desktop.tap(Code::Escape);
    demo.expect_success();
}
