use std::time::Duration;

use bevy_input::keyboard::{Key, KeyCode, KeyboardFocusLost, KeyboardInput};
use bevy_input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll, MouseButton};
use bevy_input::{ButtonInput, ButtonState};
use bevy_math::Vec2;
use bevy_window::{CursorMoved, FileDragAndDrop, Ime, Window, WindowEvent};
use freewheel::{Button, Code, EventKind, PhysicalPosition, Vector, WheelUnit};

use crate::Game;

impl Game {
    /// Holds these keys in turn and lets them go, and gives the meaning and the text of each press.
    fn chord(&mut self, codes: &[Code]) -> Vec<(Key, Option<String>)> {
        codes.iter().for_each(|&code| self.desktop.press(&self.native(), code));
        codes.iter().for_each(|&code| self.desktop.release(&self.native(), code));
        self.play(1);
        self.presses()
    }

    fn presses(&mut self) -> Vec<(Key, Option<String>)> {
        let presses =
            self.take::<KeyboardInput>().into_iter().filter(|key| key.state == ButtonState::Pressed);
        presses.map(|key| (key.logical_key, key.text.map(|text| text.as_str().into()))).collect()
    }
}

fn typed(text: &str) -> (Key, Option<String>) {
    (Key::Character(text.into()), Some(text.into()))
}

fn pointer_at(x: f64, y: f64) -> EventKind {
    EventKind::PointerMoved(PhysicalPosition::new(x, y))
}

#[test]
fn a_player_walks_and_fires() {
    let mut game = Game::start();
    let window = game.native();
    game.desktop.press(&window, Code::KeyW);
    game.desktop.press(&window, Button::Left);
    game.desktop.release(&window, Button::Left);
    game.play(1);
    assert!(game.resource::<ButtonInput<KeyCode>>().just_pressed(KeyCode::KeyW));
    let buttons = game.resource::<ButtonInput<MouseButton>>();
    assert!(buttons.just_pressed(MouseButton::Left) && !buttons.pressed(MouseButton::Left));

    game.play(1);
    let keys = game.resource::<ButtonInput<KeyCode>>();
    assert!(keys.pressed(KeyCode::KeyW) && !keys.just_pressed(KeyCode::KeyW));
    game.desktop.release(&window, Code::KeyW);
    game.play(1);
    assert!(game.resource::<ButtonInput<KeyCode>>().just_released(KeyCode::KeyW));
}

#[test]
fn keys_carry_their_meaning_and_text_as_they_do_under_winit() {
    let mut game = Game::start();
    assert!(!game.on_desktop().text_uses_ime);
    assert_eq!(game.chord(&[Code::ShiftLeft, Code::KeyH]), [(Key::Shift, None), typed("H")]);
    assert_eq!(game.chord(&[Code::ControlLeft, Code::KeyC]), [(Key::Control, None), typed("c")]);
    assert_eq!(
        game.chord(&[Code::Space, Code::Enter]),
        [(Key::Space, Some(" ".into())), (Key::Enter, Some("\r".into()))]
    );
    game.desktop.press(&game.native(), Code::MetaLeft);
    game.play(1);
    assert!(game.resource::<ButtonInput<KeyCode>>().pressed(KeyCode::SuperLeft));
    assert!(game.resource::<ButtonInput<Key>>().pressed(Key::Super));
}

#[test]
fn text_from_an_on_screen_keyboard_is_typed_by_a_key_that_does_not_stick() {
    let mut game = Game::start();
    game.receive([EventKind::Text("é".into())]);
    assert_eq!(game.presses(), [typed("é")]);
    assert_eq!(game.resource::<ButtonInput<KeyCode>>().get_pressed().len(), 0);
}

#[test]
fn an_ime_composes_and_commits_while_plain_keys_still_type() {
    let mut game = Game::start();
    let window = game.window;
    game.runner.world_mut().get_mut::<Window>(window).unwrap().ime_enabled = true;
    game.play(1);
    assert!(game.on_desktop().text_uses_ime);
    assert_eq!(game.take::<Ime>(), [Ime::Enabled { window }]);

    game.desktop.press(&game.native(), Code::KeyA);
    game.desktop.advance(Duration::from_millis(1));
    game.receive([
        EventKind::Text("日".into()),
        EventKind::Preedit { text: "ほん".into(), cursor: Some(3..6) },
    ]);
    assert_eq!(game.presses(), [typed("a")]);
    assert_eq!(
        game.take::<Ime>(),
        [
            Ime::Commit { window, value: "日".into() },
            Ime::Preedit { window, value: "ほん".into(), cursor: Some((3, 6)) }
        ]
    );
}

#[test]
fn switching_to_another_program_lets_go_of_the_keys() {
    let mut game = Game::start();
    game.desktop.press(&game.native(), Code::KeyW);
    game.play(1);
    game.receive([EventKind::Focused(false)]);
    assert!(game.resource::<ButtonInput<KeyCode>>().just_released(KeyCode::KeyW));
    assert!(!game.get::<Window>().focused);
    assert_eq!(game.take::<KeyboardFocusLost>().len(), 1);
}

#[test]
fn the_pointer_is_reported_in_logical_pixels_until_it_leaves() {
    let mut game = Game::start();
    game.receive([EventKind::Resized { size: (2560, 1440).into(), scale: 2.0 }]);
    game.receive([EventKind::PointerEntered, pointer_at(200.0, 100.0)]);
    game.receive([pointer_at(220.0, 100.0)]);
    let moved = game.take::<CursorMoved>().pop().unwrap();
    assert_eq!((moved.position, moved.delta), (Vec2::new(110.0, 50.0), Some(Vec2::new(10.0, 0.0))));
    assert_eq!(game.get::<Window>().cursor_position(), Some(moved.position));
    game.receive([EventKind::PointerLeft]);
    assert_eq!(game.get::<Window>().cursor_position(), None);
}

#[test]
fn picking_sees_a_click_between_the_moves_that_surround_it() {
    let mut game = Game::start();
    game.take::<WindowEvent>();
    game.desktop.inject(&game.native(), pointer_at(10.0, 10.0));
    game.desktop.press(&game.native(), Button::Left);
    game.receive([pointer_at(50.0, 10.0)]);
    use WindowEvent::{CursorMoved, MouseButtonInput};
    assert!(matches!(game.take()[..], [CursorMoved(_), MouseButtonInput(_), CursorMoved(_)]));
}

#[test]
fn a_fast_mouse_and_the_wheel_add_up_without_a_grab() {
    let mut game = Game::start();
    let wheel = EventKind::Wheel { delta: Vector { x: 1.0, y: 2.0 }, unit: WheelUnit::Notches };
    game.receive(std::iter::repeat_n(EventKind::RawMotion(Vector { x: 1.0, y: -2.0 }), 133).chain([wheel]));
    assert_eq!(game.resource::<AccumulatedMouseMotion>().delta, Vec2::new(133.0, -266.0));
    assert_eq!(game.resource::<AccumulatedMouseScroll>().delta, Vec2::new(-1.0, 2.0));
}

#[test]
fn a_dropped_file_arrives_with_the_cursor_where_it_fell() {
    let mut game = Game::start();
    game.receive([EventKind::FileDropped { path: "level.ron".into(), position: (30.0, 40.0).into() }]);
    let window = game.window;
    assert_eq!(
        game.take::<FileDragAndDrop>(),
        [FileDragAndDrop::DroppedFile { window, path_buf: "level.ron".into() }]
    );
    assert_eq!(game.get::<Window>().cursor_position(), Some(Vec2::new(30.0, 40.0)));
}
