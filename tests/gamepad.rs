//! What a game sees of gamepads, with the headless backend's fake ones. No feature is needed.

use std::time::Duration;

use freewheel::GamepadButton::{East, RightTrigger, South};
use freewheel::*;

/// An app that has seen its one pad connect.
fn start() -> (App, Headless, HeadlessGamepad) {
    let (mut app, desktop) = Headless::start().unwrap();
    let pad = desktop.plug_gamepad("fake");
    assert!(matches!(&news(&mut app)[..], [GamepadEvent::Connected(info)] if info.name == "fake"));
    (app, desktop, pad)
}

fn news(app: &mut App) -> Vec<GamepadEvent> {
    let of_pads = |event: &Event| match &event.kind {
        EventKind::Gamepad(_, news) => Some(news.clone()),
        _ => None,
    };
    app.next_frame().unwrap().events().iter().filter_map(of_pads).collect()
}

fn change(button: GamepadButton, pressed: bool) -> GamepadEvent {
    GamepadEvent::Button { button, pressed, synthetic: false }
}

fn left_stick(x: f64, y: f64) -> GamepadEvent {
    GamepadEvent::Stick(Side::Left, Vector { x, y })
}

#[test]
fn two_players_fake_pads_are_polled_apart_and_together() {
    let (mut app, desktop, one) = start();
    let two = desktop.plug_gamepad("second");
    one.press(South);
    two.press(South);
    two.release(South);
    one.tilt(Side::Left, 0.5, 0.0);
    two.tilt(Side::Left, 0.0, -1.0);
    let input = app.next_frame().unwrap().input();
    assert!(input.held(South) && input.held((one.id(), South)) && !input.held((two.id(), South)));
    assert!(input.pressed((two.id(), South)) && input.released(South) && !input.pressed(East));
    assert_eq!(input.stick(Side::Left), Vector { x: 0.0, y: -1.0 });
    assert!(input.gamepad(one.id()).unwrap().stick(Side::Left).x > 0.0);
    let input = app.next_frame().unwrap().input();
    assert!(input.held(South) && !input.pressed(South));
}

#[test]
fn a_worn_fake_stick_is_silent_and_wakes_no_sleeping_app() {
    let (mut app, desktop, pad) = start();
    app.handle().set_pace(Pace::OnDemand).unwrap();
    desktop.set_patience(Duration::ZERO);
    pad.tilt(Side::Left, 0.16, -0.16);
    pad.tilt(Side::Right, f64::NAN, f64::INFINITY);
    pad.pull(Side::Left, 0.1);
    assert!(matches!(app.next_frame(), Err(Error::EndlessWait)));
    app.handle().set_dead_zones(DeadZones::NONE).unwrap();
    assert_eq!(app.next_frame().unwrap().input().trigger(Side::Left), 0.1);
}

#[test]
fn a_fake_stick_keeps_its_direction_and_rises_smoothly_to_the_unit_circle() {
    let (mut app, _, pad) = start();
    let mut before = 0.0;
    for step in 0..=140 {
        let travel = f64::from(step) / 100.0;
        pad.tilt(Side::Left, travel * 0.96, travel * -0.28);
        let Vector { x, y } = app.next_frame().unwrap().input().stick(Side::Left);
        let tilt = x.hypot(y);
        assert!((-1e-12..0.014).contains(&(tilt - before)), "{before} jumps to {tilt}");
        assert!((x * 0.28 + y * 0.96).abs() < 1e-12 && (tilt == 0.0) == (step < 24), "{step}: ({x}, {y})");
        before = tilt;
    }
    assert!((before - 1.0).abs() < 1e-12);
}

#[test]
fn a_trembling_fake_trigger_is_one_press() {
    let (mut app, _, pad) = start();
    app.handle().set_dead_zones(DeadZones::NONE).unwrap();
    [0.29, 0.31, 0.28, 0.32, 0.21, 0.19, 0.25].into_iter().for_each(|pull| pad.pull(Side::Right, pull));
    let at = |pull| GamepadEvent::Trigger(Side::Right, pull);
    assert_eq!(
        news(&mut app),
        [at(0.31), change(RightTrigger, true), at(0.19), change(RightTrigger, false), at(0.25)]
    );
}

#[test]
fn fake_stick_samples_merge_but_never_across_a_button_or_a_key() {
    let (mut app, desktop, pad) = start();
    let window = app.create_window(WindowOptions::new("game")).unwrap();
    pad.tilt(Side::Left, 0.5, 0.5);
    pad.tilt(Side::Left, 1.0, 0.0);
    pad.press(South);
    pad.press(South);
    pad.tilt(Side::Left, 0.0, 1.0);
    desktop.press(&window, Code::Space);
    pad.tilt(Side::Left, -1.0, 0.0);
    pad.release(East);
    let expected = [left_stick(1.0, 0.0), change(South, true), left_stick(0.0, 1.0), left_stick(-1.0, 0.0)];
    assert_eq!(news(&mut app), expected);
}

#[test]
fn eight_fake_pads_stirred_through_a_stall_leave_one_sample_an_axis() {
    let (mut app, desktop, first) = start();
    let pads: Vec<_> = (1..8).map(|_| desktop.plug_gamepad("fake")).chain([first]).collect();
    news(&mut app);
    for turn in (0..100).map(f64::from) {
        for (pad, side) in pads.iter().flat_map(|pad| [(pad, Side::Left), (pad, Side::Right)]) {
            pad.tilt(side, turn.cos(), turn.sin());
            pad.pull(side, 0.2 + turn / 10_000.0);
        }
    }
    assert_eq!(news(&mut app).len(), 8 * 4);
}

#[test]
fn a_fake_pad_pulled_out_mid_jump_is_centred_and_released_and_then_silent() {
    let (mut app, _, pad) = start();
    pad.press(South);
    pad.tilt(Side::Left, 1.0, 0.0);
    news(&mut app);
    pad.unplug();
    pad.unplug();
    pad.press(East);
    let release = GamepadEvent::Button { button: South, pressed: false, synthetic: true };
    assert_eq!(news(&mut app), [left_stick(0.0, 0.0), release, GamepadEvent::Disconnected]);
    let input = app.next_frame().unwrap().input();
    assert!(input.all_held().is_empty() && input.gamepads().is_empty());
}

#[test]
fn a_flood_from_fake_pads_is_bounded_and_stays_balanced() {
    let (mut app, desktop, pad) = start();
    pad.press(East);
    for turn in (0..100_000).map(f64::from) {
        pad.press(South);
        pad.tilt(Side::Left, turn.cos(), turn.sin());
        pad.release(South);
    }
    desktop.plug_gamepad("came and went unseen").unplug();
    let late = desktop.plug_gamepad("late");
    pad.release(East);
    pad.tilt(Side::Left, 0.0, 1.0);

    let frame = app.next_frame().unwrap();
    let count = |kind: EventKind| frame.events().iter().filter(|event| event.kind == kind).count();
    let [presses, releases] =
        [true, false].map(|down| count(EventKind::Gamepad(pad.id(), change(South, down))));
    assert!(frame.events().len() < 121_000 && presses == releases && count(EventKind::Overflow) == 1);
    assert!(frame.input().all_held().is_empty() && frame.input().stick(Side::Left).y == 1.0);
    late.press(South);
    assert!(matches!(&news(&mut app)[..], [GamepadEvent::Connected(_), GamepadEvent::Button { .. }]));
}

#[test]
fn fake_motors_run_for_their_time_and_no_longer_than_the_app() {
    let (app, desktop, pad) = start();
    let (handle, thud) = (app.handle().clone(), Rumble::new(0.8, 0.1));
    assert!(handle.rumble(pad.id(), thud, Duration::from_millis(200)).unwrap());
    desktop.advance(Duration::from_millis(199));
    assert_eq!(pad.rumble(), thud);
    desktop.advance(Duration::from_millis(1));
    assert_eq!(pad.rumble(), Rumble::OFF);
    handle.rumble(pad.id(), thud, Duration::MAX).unwrap();
    drop(app);
    assert_eq!(pad.rumble(), Rumble::OFF);
}

#[test]
fn rumbling_a_fake_pad_that_just_left_is_no_error_but_a_bad_number_is() {
    let (app, _, pad) = start();
    pad.unplug();
    let rumble = |strong| app.handle().rumble(pad.id(), Rumble::new(strong, 0.0), Duration::from_secs(1));
    assert!(!rumble(1.0).unwrap());
    for bad in [-0.1, 1.5, f64::NAN] {
        assert!(rumble(bad).unwrap_err().to_string().contains(&bad.to_string()));
        assert!(app.handle().set_dead_zones(DeadZones::new(0.0, 0.0, bad)).is_err());
    }
}

#[test]
fn a_fake_pad_can_be_scripted_and_pressed_like_a_key() {
    let (mut app, desktop, pad) = start();
    let window = app.create_window(WindowOptions::new("game")).unwrap();
    desktop.press(&window, South);
    let later = app.handle().now() + Duration::from_secs(1);
    desktop.inject_at(later, &window, EventKind::Gamepad(pad.id(), change(South, false)));
    assert_eq!(news(&mut app), [change(South, true)]);
    desktop.advance(Duration::from_secs(1));
    assert_eq!(news(&mut app), [change(South, false)]);
}
