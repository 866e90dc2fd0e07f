//! Polled state: what the events delivered so far add up to.

use dpi::PhysicalPosition;
use keyboard_types::{Code, Modifiers};

use crate::{
    Button, Event, EventKind, Gamepad, GamepadButton, GamepadEvent, GamepadId, Side, Vector, WheelUnit,
    WindowId,
};

/// What browsers scroll for one notch, used to add touchpad pixels to wheel notches.
const PIXELS_PER_NOTCH: f64 = 100.0;

/// More than two hands hold at once, so that playing never allocates.
pub(super) const CONTROLS_RESERVED: usize = 32;

/// Anything that can be held down. [`Code`], [`Button`] and [`GamepadButton`] convert into it, and so does
/// a pair of a pad and its button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Control {
    /// A physical key.
    Key(Code),
    /// A pointer button.
    Button(Button),
    /// A button of one gamepad.
    Gamepad(GamepadId, GamepadButton),
    /// A button of whichever gamepad, for a game with one player.
    AnyGamepad(GamepadButton),
}

impl Control {
    fn is_among(self, controls: &[Self]) -> bool {
        controls.iter().any(|control| match (self, *control) {
            (Self::AnyGamepad(wanted), Self::Gamepad(_, button)) => wanted == button,
            (wanted, control) => wanted == control,
        })
    }
}

impl From<Code> for Control {
    fn from(code: Code) -> Self {
        Self::Key(code)
    }
}

impl From<Button> for Control {
    fn from(button: Button) -> Self {
        Self::Button(button)
    }
}

impl From<GamepadButton> for Control {
    fn from(button: GamepadButton) -> Self {
        Self::AnyGamepad(button)
    }
}

impl From<(GamepadId, GamepadButton)> for Control {
    fn from((gamepad, button): (GamepadId, GamepadButton)) -> Self {
        Self::Gamepad(gamepad, button)
    }
}

/// The state of keyboard, pointer and gamepads after a frame's events, across all of the app's windows.
///
/// ```
/// # use freewheel::*;
/// # let (mut app, desktop) = Headless::start()?;
/// # let window = app.create_window(WindowOptions::new("game"))?;
/// # desktop.press(&window, Code::Space);
/// let input = app.next_frame()?.input();
/// let jump = input.pressed(Code::Space) || input.pressed(GamepadButton::South);
/// let fire = input.held(Button::Left) || input.trigger(Side::Right) > 0.5;
/// # assert!(jump && !fire);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    held: Vec<Control>,
    pressed: Vec<Control>,
    /// The presses again, with the modifiers that each had.
    chords: Vec<(Control, Modifiers)>,
    released: Vec<Control>,
    modifiers: Modifiers,
    pointer: Option<(WindowId, PhysicalPosition<f64>)>,
    focus: Option<WindowId>,
    wheel: Vector,
    raw_motion: Vector,
    gamepads: Vec<Gamepad>,
}

impl Input {
    /// Whether the key or button is down.
    pub fn held(&self, control: impl Into<Control>) -> bool {
        control.into().is_among(&self.held)
    }

    /// Whether it went down in this frame, even if it is up again. Repeats do not count.
    pub fn pressed(&self, control: impl Into<Control>) -> bool {
        control.into().is_among(&self.pressed)
    }

    /// Whether it went down in this frame while at least these modifiers were in effect, as in Alt+Enter or a
    /// Shift-click. They may be up again by now.
    pub fn pressed_with(&self, control: impl Into<Control>, modifiers: Modifiers) -> bool {
        let control = control.into();
        self.chords.iter().any(|&(pressed, with)| control.is_among(&[pressed]) && with.contains(modifiers))
    }

    /// Whether it came up in this frame, even if it is down again.
    pub fn released(&self, control: impl Into<Control>) -> bool {
        control.into().is_among(&self.released)
    }

    /// Everything that is down, oldest first.
    pub fn all_held(&self) -> &[Control] {
        &self.held
    }

    /// The modifiers and lock keys in effect after the frame's last event. A quick shortcut is over by then,
    /// so ask [`pressed_with`](Self::pressed_with) for those.
    pub fn modifiers(&self) -> Modifiers {
        self.modifiers
    }

    /// The window that has the pointer, and where in its content the pointer is.
    pub fn pointer(&self) -> Option<(WindowId, PhysicalPosition<f64>)> {
        self.pointer
    }

    /// The window that has the keyboard focus. Unlike [`Window::is_focused`](crate::Window::is_focused), this
    /// is never ahead of the frame's events, so a replay gets the same answer.
    pub fn focus(&self) -> Option<WindowId> {
        self.focus
    }

    /// This frame's scrolling in notches. 100 pixels of a touchpad count as one notch.
    pub fn wheel(&self) -> Vector {
        self.wheel
    }

    /// This frame's [raw motion](crate::RawMotionMode), summed.
    pub fn raw_motion(&self) -> Vector {
        self.raw_motion
    }

    /// The connected gamepads, oldest first.
    pub fn gamepads(&self) -> &[Gamepad] {
        &self.gamepads
    }

    /// One gamepad, while it is connected.
    pub fn gamepad(&self, id: GamepadId) -> Option<&Gamepad> {
        self.gamepads.iter().find(|pad| pad.id() == id)
    }

    /// This [stick](Gamepad::stick) of whichever gamepad tilts it furthest. Centred if there is no pad.
    pub fn stick(&self, side: Side) -> Vector {
        let sticks = self.gamepads.iter().map(|pad| pad.stick(side));
        sticks.max_by(|a, b| a.x.hypot(a.y).total_cmp(&b.x.hypot(b.y))).unwrap_or_default()
    }

    /// This [trigger](Gamepad::trigger) of whichever gamepad pulls it furthest. Zero if there is no pad.
    pub fn trigger(&self, side: Side) -> f64 {
        self.gamepads.iter().map(|pad| pad.trigger(side)).fold(0.0, f64::max)
    }

    pub(crate) fn new() -> Self {
        Self {
            held: Vec::with_capacity(CONTROLS_RESERVED),
            pressed: Vec::with_capacity(CONTROLS_RESERVED),
            chords: Vec::with_capacity(CONTROLS_RESERVED),
            released: Vec::with_capacity(CONTROLS_RESERVED),
            modifiers: Modifiers::empty(),
            pointer: None,
            focus: None,
            wheel: Vector::default(),
            raw_motion: Vector::default(),
            gamepads: Vec::new(),
        }
    }

    /// Moves on to the frame that holds `events`.
    pub(crate) fn advance(&mut self, events: &[Event]) {
        self.pressed.clear();
        self.chords.clear();
        self.released.clear();
        self.wheel = Vector::default();
        self.raw_motion = Vector::default();
        for event in events {
            self.apply(event);
        }
    }

    fn apply(&mut self, event: &Event) {
        match event.kind {
            EventKind::Key(key) if !key.repeat => self.change(key.code.into(), key.pressed),
            EventKind::Button(button) => self.change(button.button.into(), button.pressed),
            EventKind::ModifiersChanged(modifiers) => self.modifiers = modifiers,
            EventKind::Focused(true) => self.focus = event.window,
            EventKind::Focused(false) if self.focus == event.window => self.focus = None,
            EventKind::PointerMoved(position) => self.pointer = event.window.map(|window| (window, position)),
            EventKind::PointerLeft => {
                self.pointer = self.pointer.filter(|(over, _)| Some(*over) != event.window)
            }
            EventKind::Wheel { delta, unit: WheelUnit::Notches } => self.wheel += delta,
            EventKind::Wheel { delta, unit: WheelUnit::Pixels } => {
                self.wheel += Vector { x: delta.x / PIXELS_PER_NOTCH, y: delta.y / PIXELS_PER_NOTCH };
            }
            EventKind::RawMotion(delta) => self.raw_motion += delta,
            EventKind::Gamepad(id, GamepadEvent::Button { button, pressed, .. }) => {
                self.change((id, button).into(), pressed);
            }
            EventKind::Gamepad(id, ref event) => Gamepad::follow(&mut self.gamepads, id, event),
            _ => {}
        }
    }

    fn change(&mut self, control: Control, pressed: bool) {
        self.held.retain(|held| *held != control);
        let edges = if pressed {
            self.held.push(control);
            if !self.chords.contains(&(control, self.modifiers)) {
                self.chords.push((control, self.modifiers));
            }
            &mut self.pressed
        } else {
            &mut self.released
        };
        if !edges.contains(&control) {
            edges.push(control);
        }
    }
}
