//! The gestures that put a window's thread in a modal loop.

use std::time::{Duration, Instant};

use freewheel_rig::{self as rig, Desktop, Gesture, Screen, Window};
use launcher::{Demo, Plugin};

use crate::picture::wait_for_moving_galaxy;

/// Long enough for many frames, and for the last one in flight to land.
const HOLD: Duration = Duration::from_secs(1);

#[test]
#[ignore = "needs a desktop: run cargo xtask test --bevy"]
fn the_app_updates_and_draws_through_every_gesture() {
    let (desktop, screen) = (Desktop::take(), Screen::open());
    let demo = Demo::start(Plugin::Freewheel);
    let (window, hwnd) = (Window::find(&screen, demo.title), rig::find_window(demo.title));
    for gesture in Gesture::ALL {
        let mut active = gesture.begin(&desktop, hwnd);
        active.keep_up(HOLD / 4);
        demo.await_frames(20);
        wait_for_moving_galaxy(&format!("during {gesture:?}"), &screen, || window.content());
        assert!(active.is_in_loop(), "{gesture:?} ended by itself");
        active.end();
    }
    window.close();
    demo.expect_success();
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test --bevy"]
fn on_winit_the_same_app_freezes() {
    let desktop = Desktop::take();
    let demo = Demo::start(Plugin::Winit);
    for gesture in [Gesture::CloseHeld, Gesture::TitleRightHeld] {
        let mut active = gesture.begin(&desktop, rig::find_window(demo.title));
        active.keep_up(HOLD);
        let from = Instant::now();
        active.keep_up(HOLD);
        let to = Instant::now();
        active.end();
        demo.await_frames(5);
        assert_eq!((demo.updates(from, to).len(), demo.drawn.count(from, to)), (0, 0), "during {gesture:?}");
    }
}
