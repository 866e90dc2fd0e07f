//! The real threads on the real clock, with fake devices in place of XInput.

mod cost;
mod fake;
#[cfg(windows)]
mod windows;

use std::thread::sleep;
use std::time::{Duration, Instant};

use fake::{Fake, frames_until, start};
use freewheel_rig::wait_until;

use crate::{Event, EventKind, GamepadButton, GamepadEvent, Pace, Rumble, Side};

const FULL: Rumble = Rumble::new(1.0, 0.5);

/// Long enough that a thread which polled or scanned would have.
const QUIET: Duration = Duration::from_millis(300);

#[test]
fn a_fake_pad_is_read_afresh_for_each_frame() {
    let (mut app, fake, _) = Fake::with_one_pad();
    app.handle().set_pace(Pace::Rate(200.0)).unwrap();
    // A busy machine makes the poller miss frames. Polling on its own, it would catch under half.
    let mut streak = 0;
    wait_until("ten frames in a row that each hold the change made before them", || {
        let down = streak % 2 == 0;
        fake.press(0, GamepadButton::South, down);
        let input = app.next_frame().unwrap().input();
        let edge =
            if down { input.pressed(GamepadButton::South) } else { input.released(GamepadButton::South) };
        streak = if edge || (streak == 0 && input.held(GamepadButton::South)) { streak + 1 } else { 0 };
        streak == 10
    });
}

#[test]
fn a_tap_on_a_fake_pad_survives_a_stalled_frame() {
    let (mut app, fake, _) = Fake::with_one_pad();
    for down in [true, false] {
        fake.press(0, GamepadButton::East, down);
        let reads = fake.reads();
        wait_until("polls without a frame", || fake.reads() >= reads + 2);
    }
    let input = app.next_frame().unwrap().input();
    assert!(input.pressed(GamepadButton::East) && input.released(GamepadButton::East));
}

#[test]
fn a_fake_pad_wakes_an_app_that_sleeps_on_demand() {
    let (mut app, fake, _) = Fake::with_one_pad();
    app.handle().set_pace(Pace::OnDemand).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            sleep(QUIET);
            fake.press(0, GamepadButton::Start, true);
        });
        assert!(app.next_frame().unwrap().input().pressed(GamepadButton::Start));
    });
}

#[test]
fn empty_fake_slots_are_left_alone_until_devices_change() {
    let (mut app, fake) = start(fake::bare_app(), Fake::default());
    wait_until("the first scan", || fake.probes() == 4);
    fake.plug(2);
    sleep(QUIET);
    assert_eq!((fake.probes(), fake.reads()), (4, 0));
    app.handle().link().report_device_change();
    frames_until(&mut app, "the pad", |frame| frame.input().gamepads().len() == 1);
}

#[test]
fn a_hanging_fake_scan_delays_neither_frames_nor_the_connected_pad() {
    let (mut app, fake, _) = Fake::with_one_pad();
    let scan = fake.hold_next_scan(|| app.handle().link().report_device_change());
    fake.press(0, GamepadButton::North, true);
    frames_until(&mut app, "the press", |frame| frame.input().pressed(GamepadButton::North));
    drop(app);
    assert_eq!(scan.thread(), "freewheel gamepad scan");
}

#[test]
fn a_fake_pad_that_hangs_does_not_hang_the_loop() {
    let (mut app, fake, _) = Fake::with_one_pad();
    let read = fake.hold_next_read();
    // Only the first of these frames waits for it.
    app.handle().set_pace(Pace::Unlimited).unwrap();
    let waits = (0..200).map(|_| app.next_frame().unwrap().stats().input_wait);
    assert!(waits.filter(|wait| *wait >= Duration::from_millis(1)).count() < 50);
    assert_eq!(read.thread(), "freewheel gamepads");
}

#[test]
fn unplugging_a_fake_pad_lets_go_of_everything_and_its_return_is_a_new_pad() {
    let (mut app, fake, first) = Fake::with_one_pad();
    fake.press(0, GamepadButton::LeftTrigger, true);
    frames_until(&mut app, "the pull", |frame| frame.input().trigger(Side::Left) == 1.0);
    fake.unplug(0);
    let mut events: Vec<Event> = Vec::new();
    frames_until(&mut app, "the loss", |frame| {
        events.extend_from_slice(frame.events());
        frame.input().gamepads().is_empty()
    });
    let release =
        GamepadEvent::Button { button: GamepadButton::LeftTrigger, pressed: false, synthetic: true };
    let expected = [GamepadEvent::Trigger(Side::Left, 0.0), release, GamepadEvent::Disconnected];
    let kinds: Vec<_> = events.into_iter().map(|event| event.kind).collect();
    assert_eq!(kinds, expected.map(|event| EventKind::Gamepad(first, event)));

    fake.plug(0);
    frames_until(&mut app, "a routine scan", |frame| {
        frame.input().gamepads().iter().any(|pad| pad.id() != first)
    });
}

#[test]
fn fake_motors_stop_by_themselves_while_the_app_hangs() {
    let (app, fake, pad) = Fake::with_one_pad();
    assert!(app.handle().rumble(pad, FULL, Duration::MAX).unwrap());
    wait_until("the start", || fake.motors() == [FULL]);
    let renewed = Instant::now();
    app.handle().rumble(pad, FULL, QUIET).unwrap();
    wait_until("the stop", || fake.motors() == [FULL, Rumble::OFF]);
    assert!(renewed.elapsed() >= QUIET);
}

#[test]
fn fake_motors_have_stopped_when_the_app_has_ended_and_the_threads_follow() {
    let (app, fake, pad) = Fake::with_one_pad();
    let handle = app.handle().clone();
    handle.rumble(pad, FULL, Duration::MAX).unwrap();
    wait_until("the start", || fake.motors() == [FULL]);
    drop(app);
    assert_eq!(fake.motors(), [FULL, Rumble::OFF]);
    wait_until("the threads' end", || std::sync::Arc::strong_count(&fake) == 1);
}

#[test]
fn the_real_devices_open_twice_over_and_frames_flow_with_or_without_a_pad() {
    for _ in 0..2 {
        let mut app = fake::bare_app();
        app.enable_gamepads().unwrap();
        app.enable_gamepads().unwrap();
        frames_until(&mut app, "ten frames", |frame| frame.time().index == 10);
        assert!(!app.handle().rumble(crate::GamepadId(99), FULL, QUIET).unwrap());
    }
}
