//! The user's hands, which write down all that they do.

use std::time::{Duration, Instant};

use fastrand::Rng;
use freewheel::{Button, Code, Control, Vector};
use freewheel_rig::Desktop;

use crate::ledger::{Entry, Ledger, REPEAT_DELAY};
use crate::platform::wine_version;
use crate::script::pick;
use crate::support::physical;

pub const LETTERS: [Code; 8] =
    [Code::KeyA, Code::KeyD, Code::KeyE, Code::KeyF, Code::KeyQ, Code::KeyR, Code::KeyS, Code::KeyW];
/// Without Alt and Meta, whose chords belong to the desktop.
const OTHER_KEYS: [Code; 5] = [Code::ShiftLeft, Code::ControlLeft, Code::Space, Code::ArrowUp, Code::Digit1];
pub const BUTTONS: [Button; 5] = [Button::Left, Button::Right, Button::Middle, Button::Back, Button::Forward];

/// Whether a key stays down across other input. Whenever it has moved the pointer, Wine 10 releases the keys
/// that the X server does not have down, which is all that were injected.
pub fn can_hold_keys() -> bool {
    wine_version() <= Some(8)
}

pub struct Hand<'a> {
    desktop: &'a Desktop,
    down: Vec<(Control, Instant)>,
    ledger: Ledger,
}

impl<'a> Hand<'a> {
    pub fn on(desktop: &'a Desktop) -> Self {
        Self { desktop, down: Vec::new(), ledger: Ledger::default() }
    }

    /// Presses it if it is up, and releases it if it is down.
    pub fn flip(&mut self, control: impl Into<Control>) {
        let (control, now) = (control.into(), Instant::now());
        let press = self.down.extract_if(.., |(down, _)| *down == control).next();
        match control {
            Control::Key(code) => self.desktop.key(code, press.is_none()),
            Control::Button(button) => self.desktop.button(physical(button), press.is_none()),
            _ => unreachable!("the rig has no gamepad"),
        }
        self.ledger.sent.push(Entry::change(control, press.is_none()));
        match press {
            None => self.down.push((control, now)),
            // `SendInput` never repeats.
            Some((_, since)) if cfg!(unix) && since.elapsed() >= REPEAT_DELAY => {
                self.ledger.lingered.push(control)
            }
            Some(_) => {}
        }
    }

    pub fn tap(&mut self, control: impl Into<Control> + Copy) {
        self.flip(control);
        self.flip(control);
    }

    /// Moves a mouse whose cursor is locked.
    pub fn aim(&mut self, x: i32, y: i32) {
        self.desktop.pointer_by(x, y);
        self.ledger.sent.push(Entry::Motion(Vector { x: x.into(), y: y.into() }));
    }

    /// Up to some hundred inputs of every kind, in bursts, with several things held at a time.
    pub fn flood(&mut self, rng: &mut Rng) {
        let strike = if can_hold_keys() { Self::flip } else { Self::tap };
        for _ in 0..rng.u32(50..400) {
            match rng.u8(..16) {
                0..4 => strike(self, pick(rng, &LETTERS)),
                4..6 => strike(self, pick(rng, &OTHER_KEYS)),
                6..10 => self.flip(pick(rng, &BUTTONS)),
                10 => self.scroll(pick(rng, &[(0, 1), (0, -2), (1, 0), (-1, 0)])),
                11 => std::thread::sleep(Duration::from_millis(rng.u64(..20))),
                12 => self.let_go(),
                // There and back, to stay over the window.
                _ => [1, -1].into_iter().for_each(|step| self.desktop.pointer_by(step, step)),
            }
        }
    }

    pub fn finish(mut self) -> Ledger {
        self.let_go();
        self.ledger
    }

    fn scroll(&mut self, (right, up): (i32, i32)) {
        self.desktop.wheel(right, up);
        self.ledger.sent.push(Entry::Wheel(Vector { x: right.into(), y: up.into() }));
    }

    fn let_go(&mut self) {
        while let Some(&(control, _)) = self.down.first() {
            self.flip(control);
        }
    }
}
