//! The person at the keyboard: real injected input on a desktop, and the same calls on a headless one.

use std::cell::Cell;

use freewheel::{Button, Code, EventKind, Grab, Headless, PhysicalPosition, Vector, WheelUnit, Window};
use freewheel_rig as rig;

#[allow(clippy::large_enum_variant, reason = "a test has one")]
pub enum User {
    Headless { desktop: Headless, pointer: Cell<(i32, i32)> },
    Native(rig::Desktop),
}

impl User {
    pub fn key(&self, window: &Window, code: Code, down: bool) {
        match self {
            Self::Headless { desktop, .. } if down => desktop.press(window, code),
            Self::Headless { desktop, .. } => desktop.release(window, code),
            Self::Native(desktop) => desktop.key(code, down),
        }
    }

    pub fn button(&self, window: &Window, button: Button, down: bool) {
        match self {
            Self::Headless { desktop, .. } if down => desktop.press(window, button),
            Self::Headless { desktop, .. } => desktop.release(window, button),
            Self::Native(desktop) => desktop.button(physical(button), down),
        }
    }

    pub fn wheel(&self, window: &Window, right: i32, up: i32) {
        match self {
            Self::Headless { desktop, .. } => {
                let delta = Vector { x: right.into(), y: up.into() };
                desktop.inject(window, EventKind::Wheel { delta, unit: WheelUnit::Notches });
            }
            Self::Native(desktop) => desktop.wheel(right, up),
        }
    }

    /// Moves the pointer to a pixel of the screen.
    pub fn point_at(&self, window: &Window, x: i32, y: i32) {
        let (desktop, pointer) = match self {
            Self::Headless { desktop, pointer } => (desktop, pointer),
            Self::Native(desktop) => return desktop.pointer_to(x, y),
        };
        pointer.set((x, y));
        let (size, origin) = (window.size().cast::<i32>(), window.content_position().unwrap());
        let (mut x, mut y) = (x - origin.x, y - origin.y);
        if desktop.windows().iter().any(|native| native.grab == Grab::Confined) {
            (x, y) = (x.clamp(0, size.width - 1), y.clamp(0, size.height - 1));
        }
        let solid = !desktop.windows().iter().any(|native| native.click_through);
        if solid && (0..size.width).contains(&x) && (0..size.height).contains(&y) {
            desktop.inject(window, EventKind::PointerEntered);
            desktop.inject(window, EventKind::PointerMoved(PhysicalPosition::new(x, y).cast()));
        } else {
            desktop.inject(window, EventKind::PointerLeft);
        }
    }

    /// Moves the mouse itself.
    pub fn nudge(&self, window: &Window, dx: i32, dy: i32) {
        match self {
            Self::Headless { desktop, pointer } => {
                desktop.inject(window, EventKind::RawMotion(Vector { x: dx.into(), y: dy.into() }));
                self.point_at(window, pointer.get().0 + dx, pointer.get().1 + dy);
            }
            Self::Native(desktop) => desktop.pointer_by(dx, dy),
        }
    }
}

pub fn physical(button: Button) -> rig::Button {
    match button {
        Button::Left => rig::Button::Left,
        Button::Right => rig::Button::Right,
        Button::Middle => rig::Button::Middle,
        Button::Back => rig::Button::Back,
        _ => rig::Button::Forward,
    }
}
