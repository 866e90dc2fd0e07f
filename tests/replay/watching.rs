//! A recording shown in an app's own windows. The viewer's desktop is a headless one, for its clock.

use std::io::Cursor;
use std::time::Duration;

use freewheel::*;

use crate::Memory;

const FRAMES: u64 = 40;

fn seen(frame: Frame<'_>) -> String {
    format!("{:?}", (frame.time(), frame.events(), frame.input()))
}

/// A run at 50 Hz, in which the player goes away for an hour after frame 20.
fn record() -> (String, Vec<String>) {
    let (mut app, desktop) = Headless::start().unwrap();
    let file = Memory::recording(&mut app);
    let window = app.create_window(WindowOptions::new("game")).unwrap();
    app.handle().set_pace(Pace::Rate(50.0)).unwrap();
    let frames = Vec::from_iter((0..FRAMES).map(|index| {
        match index {
            5 => desktop.press(&window, Code::KeyW),
            21 => desktop.advance(Duration::from_secs(3600)),
            _ => {}
        }
        seen(app.next_frame().unwrap())
    }));
    app.finish_recording().unwrap();
    (file.text(), frames)
}

fn watch(file: String) -> (App, Headless, Window) {
    let (mut app, desktop) = Headless::start().unwrap();
    app.replay_from(Cursor::new(file)).unwrap();
    let window = app.create_window(WindowOptions::new("game").size(PhysicalSize::new(300, 200))).unwrap();
    (app, desktop, window)
}

#[test]
fn the_viewer_sees_the_recorded_frames_at_their_speed_in_a_window_of_their_own() {
    let (file, recorded) = record();
    let (mut app, desktop, window) = watch(file);
    let mut starts = Vec::new();
    for recorded in recorded {
        desktop.press(&window, Code::Escape);
        let frame = app.next_frame().unwrap();
        assert_eq!(seen(frame), recorded);
        assert_eq!(frame.drawable(&window).unwrap().size(), PhysicalSize::new(300, 200));
        starts.push(frame.handle().now());
    }
    let gaps = Vec::from_iter(starts.windows(2).map(|pair| (pair[1] - pair[0]).as_millis()));
    assert_eq!(gaps[18..23], [20, 20, 1000, 20, 20]);
    assert!(matches!(app.next_frame(), Err(Error::ReplayEnded { frames: FRAMES })));
}

#[test]
fn the_viewer_keeps_the_pointer_and_can_close_the_window_in_the_middle_of_a_pause() {
    let (mut app, desktop, window) = watch(record().0);
    window.set_grab(Grab::Locked).unwrap();
    (0..=20).for_each(|_| _ = app.next_frame().unwrap());
    assert_eq!(desktop.windows()[0].grab, Grab::Free);

    let closed = app.handle().now() + Duration::from_millis(300);
    desktop.inject_at(closed, &window, EventKind::CloseRequested);
    for _ in 0..2 {
        assert!(matches!(app.next_frame(), Err(Error::ReplayEnded { frames: 21 })));
        assert_eq!(app.handle().now(), closed);
    }
}

#[test]
fn a_panic_on_the_event_thread_costs_the_viewer_no_frame() {
    let (file, recorded) = record();
    let (mut app, _desktop, _window) = watch(file);
    app.handle().post_to_event_thread(|| panic!("a bug")).unwrap();
    assert!(matches!(app.next_frame(), Err(Error::Panicked(_))));
    assert_eq!(seen(app.next_frame().unwrap()), recorded[0]);
}

#[test]
fn a_replay_cannot_start_in_the_middle_of_a_run() {
    let (mut app, _desktop) = Headless::start().unwrap();
    app.next_frame().unwrap();
    let error = app.replay_from(Cursor::new(record().0)).unwrap_err();
    assert!(error.to_string().contains("before the first frame"), "{error}");
}
