//! The pointer: its events, its looks and its grab.

use dpi::PhysicalPosition;
use winit::error::ExternalError;
use winit::event::{MouseButton, MouseScrollDelta};
use winit::event_loop::ActiveEventLoop;
use winit::window::{CursorGrabMode, CustomCursor};

use super::pane::Pane;
use crate::{Button, ButtonEvent, Control, Cursor, EventKind, Grab, Vector, WheelUnit};

#[derive(Default)]
pub(super) struct Pointer {
    inside: bool,
    pub(super) position: Option<PhysicalPosition<f64>>,
    /// One bit for each button that is down.
    buttons: u8,
    grab: Grab,
    /// The system has refused `grab` so far.
    refused: bool,
    /// The window manager has the pointer for a drag, which a grab would break off.
    lent: bool,
    /// Where a cursor belongs that counts as locked but is merely confined.
    anchor: Option<PhysicalPosition<f64>>,
    last_wheel: Echo<Vector>,
    last_raw_motion: Echo<Vector>,
}

impl Pointer {
    pub(super) fn awaits_grab(&self) -> bool {
        self.refused
    }
}

/// Picks out the second of each pair, from a source that says everything twice.
#[derive(Default)]
struct Echo<T>(Option<T>);

impl<T: Copy + PartialEq> Echo<T> {
    fn is_echo(&mut self, value: T, doubled: bool) -> bool {
        let is_echo = self.0.take() == Some(value);
        self.0 = (doubled && !is_echo).then_some(value);
        is_echo
    }
}

impl Pane {
    pub(super) fn on_pointer_entered(&mut self) {
        self.pointer.inside = true;
        self.report(EventKind::PointerEntered);
    }

    pub(super) fn on_pointer_left(&mut self) {
        self.pointer.inside = false;
        if self.pointer.buttons != 0 && !self.system.drags_outlast_leaving() {
            self.lose_buttons();
        }
        self.leave_unless_dragging();
    }

    /// Says whether any was down.
    pub(super) fn lose_buttons(&mut self) -> bool {
        self.link.report_lost(self.id, |control| matches!(control, Control::Button(_)));
        std::mem::take(&mut self.pointer.buttons) != 0
    }

    /// A window that goes off the screen hears of no release.
    pub(super) fn end_dragging(&mut self) {
        if self.pointer.buttons != 0 {
            self.lose_buttons();
            self.leave_unless_dragging();
        }
    }

    fn leave_unless_dragging(&mut self) {
        if !self.pointer.inside && self.pointer.buttons == 0 {
            self.pointer.position = None;
            self.report(EventKind::PointerLeft);
        }
    }

    pub(super) fn on_pointer_moved(&mut self, position: PhysicalPosition<f64>) {
        // X11 also says where the pointer is when the focus comes, wherever that may be.
        if self.pointer.inside || self.pointer.buttons != 0 {
            self.pointer.position = Some(position);
            self.report(EventKind::PointerMoved(position));
        }
    }

    pub(super) fn on_button(&mut self, button: MouseButton, pressed: bool) {
        let button = match button {
            MouseButton::Left => Button::Left,
            MouseButton::Right => Button::Right,
            MouseButton::Middle => Button::Middle,
            MouseButton::Back => Button::Back,
            MouseButton::Forward => Button::Forward,
            MouseButton::Other(_) => return,
        };
        let bit = 1 << button as u8;
        self.pointer.buttons = if pressed { self.pointer.buttons | bit } else { self.pointer.buttons & !bit };
        self.report(EventKind::Button(ButtonEvent::new(button, pressed)));
        self.leave_unless_dragging();
    }

    pub(super) fn on_wheel(&mut self, delta: MouseScrollDelta) {
        let (left, up, unit) = match delta {
            MouseScrollDelta::LineDelta(x, y) => (x.into(), y.into(), WheelUnit::Notches),
            MouseScrollDelta::PixelDelta(PhysicalPosition { x, y }) => (x, y, WheelUnit::Pixels),
        };
        // Subtracted rather than negated, which would give a zero a sign.
        let delta = Vector { x: 0.0 - left, y: up };
        let doubled = left.abs() + up.abs() == 1.0 && self.system.doubles_notches();
        if delta != Vector::default() && !self.pointer.last_wheel.is_echo(delta, doubled) {
            self.report(EventKind::Wheel { delta, unit });
        }
    }

    pub(super) fn on_raw_motion(&mut self, (x, y): (f64, f64)) {
        let grabbed = self.pointer.grab != Grab::Free && !self.pointer.refused;
        let doubled = grabbed && self.system.doubles_grabbed_motion();
        if !self.pointer.last_raw_motion.is_echo(Vector { x, y }, doubled) {
            self.report(EventKind::RawMotion(Vector { x, y }));
        }
    }

    pub(super) fn set_cursor(&self, active: &ActiveEventLoop, cursor: Cursor) {
        match &cursor {
            Cursor::Icon(icon) => self.window.set_cursor(*icon),
            Cursor::Image(image) => {
                let (size, hotspot) = (image.image.size, image.hotspot);
                match CustomCursor::from_rgba(
                    &*image.image.rgba,
                    size.width,
                    size.height,
                    hotspot.x,
                    hotspot.y,
                ) {
                    Ok(source) => self.window.set_cursor(active.create_custom_cursor(source)),
                    Err(error) => {
                        self.report(EventKind::Refused(format!("could not make a cursor: {error}")))
                    }
                }
            }
            Cursor::Hidden => {}
        }
        self.window.set_cursor_visible(cursor != Cursor::Hidden);
    }

    pub(super) fn set_grab(&mut self, grab: Grab) {
        if grab != self.pointer.grab {
            if let Some(anchor) = self.pointer.anchor.take() {
                self.warp(anchor);
            }
            self.pointer.grab = grab;
            self.try_grab();
        }
    }

    /// X11 refuses while another program has the pointer, as during the click that gave us the focus.
    pub(super) fn retry_grab(&mut self) {
        if self.pointer.refused && !(self.pointer.lent && self.system.is_left_button_down()) {
            self.try_grab();
        }
    }

    /// On X11 a drag ends the grab, which is then due again at the release.
    pub(super) fn lend_grab(&mut self) {
        (self.pointer.refused, self.pointer.lent) = (self.pointer.grab != Grab::Free, true);
    }

    fn try_grab(&mut self) {
        let mode = match self.pointer.grab {
            Grab::Free => CursorGrabMode::None,
            Grab::Confined => CursorGrabMode::Confined,
            Grab::Locked => CursorGrabMode::Locked,
        };
        let mut outcome = self.window.set_cursor_grab(mode);
        if let (Err(ExternalError::NotSupported(_)), CursorGrabMode::Locked) = (&outcome, mode) {
            // X11 has no lock. A hidden cursor that cannot leave, and is put back afterwards, looks the same.
            outcome = self.window.set_cursor_grab(CursorGrabMode::Confined);
            self.pointer.anchor = self.pointer.position.filter(|_| outcome.is_ok());
        }
        self.pointer.lent = false;
        self.pointer.refused = matches!(outcome, Err(ExternalError::Os(_)));
        if let Err(ExternalError::NotSupported(_)) = outcome {
            self.report(EventKind::Refused("this compositor cannot hold the cursor".into()));
        }
    }

    pub(super) fn warp(&mut self, position: PhysicalPosition<f64>) {
        if let Some(anchor) = &mut self.pointer.anchor {
            *anchor = position;
        }
        match self.window.set_cursor_position(position) {
            // A lock may follow before the system reports the move.
            Ok(()) => self.pointer.position = Some(position),
            Err(error) => self.report(EventKind::Refused(format!("could not move the cursor: {error}"))),
        }
    }
}
