//! What the player wants, whether a mouse, a keyboard or a gamepad says it.

use freewheel::{Button, Code, EventKind, Frame, GamepadButton, GamepadEvent, Modifiers, Side};

use super::stage::{Stage, Vec2};
use super::world::Steering;

/// A stick that springs back passes through the centre at any angle, so a slight tilt does not aim.
const MIN_TILT: f64 = 0.4;

#[derive(Clone, Copy, Default)]
pub struct Orders {
    pub steering: Steering,
    pub confirm: bool,
    pub back: bool,
    pub pause: bool,
    /// The player can no longer play: the focus or a gamepad has gone.
    pub interrupted: bool,
    pub toggle_fullscreen: bool,
}

#[derive(Debug, Default, PartialEq)]
pub struct Controls {
    /// Follows the events, since `Window::size` may be ahead of them.
    pub stage: Stage,
}

impl Controls {
    pub fn read(&mut self, frame: Frame<'_>) -> Orders {
        let (input, mut orders) = (frame.input(), Orders::default());
        for event in frame.events() {
            match event.kind {
                EventKind::Resized { size, .. } => self.stage = Stage::fit(size),
                EventKind::PointerMoved(pixel) => orders.steering.aim = Some(self.stage.point(pixel).angle()),
                EventKind::Focused(false) | EventKind::Gamepad(_, GamepadEvent::Disconnected) => {
                    orders.interrupted = true;
                }
                _ => {}
            }
        }
        // Gamepads report to a window in the background too.
        if input.focus().is_none() {
            return orders;
        }

        let stick = input.stick(Side::Left);
        if stick.x.hypot(stick.y) > MIN_TILT {
            orders.steering.aim = Some(Vec2(stick.x as f32, -stick.y as f32).angle());
        }
        let held = |arrow, letter| f32::from(input.held(arrow) || input.held(letter));
        orders.steering.turn = held(Code::ArrowRight, Code::KeyD) - held(Code::ArrowLeft, Code::KeyA);

        let pressed = |key, button: GamepadButton| input.pressed(key) || input.pressed(button);
        let alt_enter = input.pressed_with(Code::Enter, Modifiers::ALT);
        let enter = input.pressed(Code::Enter) && !alt_enter;
        orders.confirm = pressed(Code::Space, GamepadButton::South) || input.pressed(Button::Left) || enter;
        orders.back = pressed(Code::Escape, GamepadButton::East);
        orders.pause = pressed(Code::KeyP, GamepadButton::Start);
        orders.toggle_fullscreen = pressed(Code::F11, GamepadButton::Select) || alt_enter;
        orders
    }
}
