//! Input through XTEST. It serves Wayland too, since weston runs inside the X server.

use x11rb::errors::ReplyError;
use x11rb::protocol::xproto::{
    BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, KEY_PRESS_EVENT, KEY_RELEASE_EVENT, MOTION_NOTIFY_EVENT,
};
use x11rb::protocol::xtest::ConnectionExt;
use x11rb::rust_connection::RustConnection;

use super::Key;
use crate::Button;

/// X numbers its keys this much higher than Linux does.
const KEYCODE_OFFSET: u8 = 8;
const ABSOLUTE: u8 = 0;
const RELATIVE: u8 = 1;
// X reports each notch of the wheel as a click of one of these buttons.
const WHEEL_UP: u8 = 4;
const WHEEL_DOWN: u8 = 5;
const WHEEL_LEFT: u8 = 6;
const WHEEL_RIGHT: u8 = 7;

pub(crate) struct Injector {
    connection: RustConnection,
}

impl Injector {
    pub fn connect() -> Self {
        let display = std::env::var("FREEWHEEL_INJECT_DISPLAY")
            .expect("FREEWHEEL_INJECT_DISPLAY names no private desktop: run `cargo xtask test`");
        match x11rb::connect(Some(&display)) {
            Ok((connection, _)) => Self { connection },
            Err(error) => panic!("cannot reach the display {display}: {error}"),
        }
    }

    pub fn key(&self, key: Key, down: bool) {
        self.send(if down { KEY_PRESS_EVENT } else { KEY_RELEASE_EVENT }, key.evdev + KEYCODE_OFFSET, 0, 0);
    }

    pub fn button(&self, button: Button, down: bool) {
        let number = match button {
            Button::Left => 1,
            Button::Middle => 2,
            Button::Right => 3,
            Button::Back => 8,
            Button::Forward => 9,
        };
        self.send(if down { BUTTON_PRESS_EVENT } else { BUTTON_RELEASE_EVENT }, number, 0, 0);
    }

    pub fn pointer_to(&self, x: i32, y: i32) {
        self.send(MOTION_NOTIFY_EVENT, ABSOLUTE, x, y);
    }

    pub fn pointer_by(&self, dx: i32, dy: i32) {
        self.send(MOTION_NOTIFY_EVENT, RELATIVE, dx, dy);
    }

    pub fn wheel(&self, right: i32, up: i32) {
        for (number, notches) in
            [(WHEEL_RIGHT, right), (WHEEL_LEFT, -right), (WHEEL_UP, up), (WHEEL_DOWN, -up)]
        {
            for _ in 0..notches {
                self.send(BUTTON_PRESS_EVENT, number, 0, 0);
                self.send(BUTTON_RELEASE_EVENT, number, 0, 0);
            }
        }
    }

    /// Returns once the server has taken the event, as `SendInput` does.
    fn send(&self, kind: u8, detail: u8, x: i32, y: i32) {
        let [x, y] = [x, y].map(|value| i16::try_from(value).expect("X coordinates have 16 bits"));
        let request =
            self.connection.xtest_fake_input(kind, detail, x11rb::CURRENT_TIME, x11rb::NONE, x, y, 0);
        let outcome = request.map_err(ReplyError::from).and_then(|cookie| cookie.check());
        assert!(outcome.is_ok() || std::thread::panicking(), "XTEST failed: {outcome:?}");
    }
}
