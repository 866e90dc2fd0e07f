//! An idle app wakes no thread. The library traces each wake, and this program counts the traces.
//! The benchmark counts the same from outside, as context switches.
#![cfg(windows)]

mod support;

use std::thread;
use std::time::Duration;

use freewheel::{App, Code, Pace, WindowOptions};
use freewheel_rig as rig;
use support::wakes;

fn wakes_during(duration: Duration) -> usize {
    let before = wakes::so_far();
    thread::sleep(duration);
    wakes::so_far() - before
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn an_on_demand_app_that_nobody_touches_wakes_no_thread() {
    wakes::start_counting();
    let desktop = rig::Desktop::take();
    let mut app = App::new().unwrap();
    let window = app.create_window(WindowOptions::new("freewheel idle")).unwrap();
    let game = thread::spawn(move || while !app.next_frame().unwrap().input().pressed(Code::Escape) {});
    rig::focus(rig::find_window("freewheel idle"));
    // Wine polls a pointer that is over a window, to learn when it leaves.
    desktop.pointer_to(1500, 900);
    assert!(wakes_during(Duration::from_millis(500)) > 0, "a paced app does wake");

    window.handle().set_pace(Pace::OnDemand).unwrap();
    desktop.tap(Code::KeyA);
    rig::wait_until("it comes to rest", || wakes_during(Duration::from_secs(1)) == 0);
    assert_eq!(wakes_during(Duration::from_secs(3)), 0);
    desktop.tap(Code::Escape);
    game.join().unwrap();
}
