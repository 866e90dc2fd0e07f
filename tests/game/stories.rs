//! What a player does, and what the game makes of it.

use std::f32::consts::FRAC_PI_2;
use std::time::Duration;

use freewheel::*;

use crate::Session;
use crate::rules::Screen;
use crate::rules::name::CELL;
use crate::rules::scores::Scores;
use crate::rules::stage::Vec2;
use crate::rules::world::LIVES;

#[track_caller]
fn assert_shield_faces(session: &mut Session, direction: Vec2) {
    session.run(20);
    let facing = Vec2::polar(session.game.world.shield.now, 1.0);
    assert!((facing - direction).length() < 0.01, "{facing:?}");
}

#[test]
fn a_player_who_switches_away_finds_the_round_as_they_left_it() {
    let mut session = Session::start();
    session.tap(Button::Left);
    session.run(60);
    assert_eq!((session.native().grab, session.native().keeps_awake), (Grab::Confined, true));
    let left_at = session.game.world.time.now;

    session.inject(EventKind::Focused(false));
    assert_eq!(session.game.screen, Screen::Paused);
    assert!(session.is_idle());
    session.inject_after(Duration::from_secs(600), EventKind::Focused(true));
    assert_eq!((session.game.screen, session.game.world.time.now), (Screen::Paused, left_at));
    assert_eq!((session.native().grab, session.native().keeps_awake), (Grab::Free, false));

    session.inject_after(Duration::from_secs(5), EventKind::Button(ButtonEvent::new(Button::Left, true)));
    assert_eq!((session.game.screen, session.game.world.nova), (Screen::Playing, None));
    session.run(1);
    assert!((0.01..0.05).contains(&(session.game.world.time.now - left_at)));
}

#[test]
fn on_a_display_that_is_faster_than_the_steps_a_comet_still_moves_evenly() {
    let mut session = Session::start();
    session.inject(EventKind::RefreshRateChanged(144.0));
    session.tap(Button::Left);
    session.run(20);
    let distances = [(); 30].map(|()| {
        session.run(1);
        session.game.world.comets[0].place.at(session.game.clock.blend() as f32).length()
    });
    let strides = Vec::from_iter(distances.windows(2).map(|pair| pair[0] - pair[1]));
    assert!(strides.iter().all(|stride| (1.25..1.35).contains(stride)), "{strides:?}");
}

#[test]
fn the_title_plays_by_itself_only_while_it_has_the_focus() {
    let mut session = Session::start();
    session.run(600);
    assert!(session.game.world.score > 0);
    session.inject(EventKind::Focused(false));
    assert!(session.is_idle());
}

#[test]
fn the_mouse_aims_from_the_middle_of_a_window_of_any_size_and_the_keys_turn() {
    let mut session = Session::start();
    session.tap(Button::Left);
    session.inject(EventKind::PointerMoved((700, 250).into()));
    assert_shield_faces(&mut session, Vec2(1.0, 0.0));

    session.tap(Code::F11);
    session.run(1);
    assert!(session.window.is_fullscreen());
    session.inject(EventKind::PointerMoved((700, 540).into()));
    assert_shield_faces(&mut session, Vec2(-1.0, 0.0));

    let before = session.game.world.shield.now;
    session.desktop.press(&session.window, Code::ArrowRight);
    session.run(20);
    assert!(session.game.world.shield.now > before + FRAC_PI_2);

    session.desktop.press(&session.window, Code::AltLeft);
    session.desktop.press(&session.window, Code::Enter);
    session.desktop.release(&session.window, Code::AltLeft);
    session.run(2);
    assert!(!session.window.is_fullscreen() && session.game.world.can_fire());
}

#[test]
fn a_gamepad_alone_gets_from_the_title_into_the_table() {
    let mut session = Session::start();
    let pad = session.desktop.plug_gamepad("pad");
    session.tap(GamepadButton::South);
    pad.tilt(Side::Left, 0.0, -1.0);
    assert_shield_faces(&mut session, Vec2(0.0, 1.0));
    session.tap(GamepadButton::South);
    while session.game.world.lives == LIVES {
        assert_eq!(pad.rumble(), Rumble::OFF);
        session.run(1);
    }
    assert_ne!(pad.rumble(), Rumble::OFF);

    use GamepadButton::{Down, East, Left, Right, South, Start, Up};
    for button in [Start, East, South, Up, Up, Right, Down, Right, Left, South] {
        session.tap(button);
    }
    assert_eq!(session.game.scores.rows(), [("B9".to_owned(), session.game.world.score)]);
}

#[test]
fn a_gamepad_pauses_when_it_is_unplugged_and_does_nothing_in_the_background() {
    let mut session = Session::start();
    let (first, _second) = (session.desktop.plug_gamepad("first"), session.desktop.plug_gamepad("second"));
    session.tap(GamepadButton::South);
    first.unplug();
    session.run(1);
    assert_eq!(session.game.screen, Screen::Paused);
    session.inject(EventKind::Focused(false));
    session.tap(GamepadButton::Start);
    assert_eq!(session.game.screen, Screen::Paused);
    session.inject(EventKind::Focused(true));
    session.tap(GamepadButton::Start);
    assert_eq!(session.game.screen, Screen::Playing);
}

#[test]
fn a_name_is_typed_and_composed_with_text_input_on_only_meanwhile() {
    let mut session = Session::start();
    assert!(!session.native().text_input);
    session.earn_a_high_score();
    assert!(session.native().text_input && session.is_idle());
    let caret = |session: &Session| session.native().caret_area.unwrap();
    let (first, size) = caret(&session);
    let cells_moved = |session: &Session| ((caret(session).0.x - first.x) / size.width).round();
    assert!((size.height - f64::from(CELL.1) * 500.0 / 600.0).abs() <= 0.5, "{size:?}");

    for key in [Code::Space, Code::KeyP, Code::KeyX, Code::Backspace] {
        session.tap(key);
    }
    session.inject(EventKind::Preedit { text: "ゆき".into(), cursor: Some(3..3) });
    assert_eq!(
        (&session.game.name.letters[..], &session.game.name.preedit[..]),
        (&['p'][..], &['ゆ', 'き'][..])
    );
    assert_eq!(cells_moved(&session), 2.0);

    session.inject(EventKind::Preedit { text: String::new(), cursor: None });
    session.inject(EventKind::Text("雪 and far too much".into()));
    assert_eq!(cells_moved(&session), 9.0);
    session.tap(Code::Enter);
    assert_eq!(session.game.scores.rows()[0].0, "p雪 and far");
    assert!(!session.native().text_input && session.is_idle());
}

#[test]
fn an_enter_that_is_still_held_does_not_skip_the_name() {
    let mut session = Session::start();
    session.tap(Button::Left);
    session.defend(300);
    session.lose();
    for _ in 0..3 {
        session.desktop.press(&session.window, Code::Enter);
        session.run(1);
        assert_eq!(session.game.screen, Screen::Naming);
    }
}

#[test]
fn a_full_table_takes_only_a_better_score_and_the_earlier_of_two_equals_stays_ahead() {
    let mut scores = Scores::default();
    assert!(!scores.admits(0));
    for (name, score) in [("a", 30), ("b", 50), ("c", 30), ("d", 10), ("e", 20), ("f", 40)] {
        scores.add(name.into(), score);
    }
    assert_eq!(String::from_iter(scores.rows().iter().map(|row| row.0.as_str())), "bface");
    assert_eq!((scores.newest, scores.admits(20), scores.admits(21)), (Some(1), false, true));
}
