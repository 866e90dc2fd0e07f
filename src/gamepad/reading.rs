//! What a device says of itself, and the dead zones that make that fit for a game.

use super::{GamepadButton, Side};
use crate::error::require;
use crate::{Result, Vector};

/// Where a trigger counts as pressed, and as released again. A trembling finger stays within the gap.
const TRIGGER_DOWN: f64 = 0.3;
const TRIGGER_UP: f64 = 0.2;

const TRIGGERS: [GamepadButton; 2] = [GamepadButton::LeftTrigger, GamepadButton::RightTrigger];

/// The share of a control's travel that counts as rest. The remainder is stretched, so that values still
/// rise smoothly from 0 to 1.
///
/// A stick's zone is a circle, so it does not pull a slanted stick onto an axis. The defaults are those
/// that XInput recommends, which allow for a worn pad.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DeadZones {
    /// The radius for the left stick. The default is about 0.24.
    pub left_stick: f64,
    /// The radius for the right stick. The default is about 0.27.
    pub right_stick: f64,
    /// For both triggers. The default is about 0.12.
    pub triggers: f64,
}

impl Default for DeadZones {
    fn default() -> Self {
        Self::new(7849.0 / 32767.0, 8689.0 / 32767.0, 30.0 / 255.0)
    }
}

impl DeadZones {
    /// No dead zones, for a game that has its own.
    pub const NONE: Self = Self::new(0.0, 0.0, 0.0);

    /// Each is a share of the travel: 0 or more, and under 1.
    pub const fn new(left_stick: f64, right_stick: f64, triggers: f64) -> Self {
        Self { left_stick, right_stick, triggers }
    }

    pub(super) fn check(self) -> Result<()> {
        for zone in [self.left_stick, self.right_stick, self.triggers] {
            require!(
                (0.0..1.0).contains(&zone),
                "a dead zone of {zone} is refused: it must be 0 or more, and under 1"
            );
        }
        Ok(())
    }
}

/// All of a pad's controls at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Reading {
    buttons: u32,
    pub(super) sticks: [Vector; 2],
    pub(super) triggers: [f64; 2],
}

impl Reading {
    pub(super) fn is_down(&self, button: GamepadButton) -> bool {
        self.buttons & 1 << button as u32 != 0
    }

    pub(super) fn mark(&mut self, button: GamepadButton, down: bool) {
        self.buttons = self.buttons & !(1 << button as u32) | u32::from(down) << button as u32;
    }

    /// A trigger that is only a switch goes all the way.
    pub(super) fn press(&mut self, button: GamepadButton, down: bool) {
        match TRIGGERS.iter().position(|trigger| *trigger == button) {
            Some(side) => self.triggers[side] = f64::from(down),
            None => self.mark(button, down),
        }
    }

    /// What the app should see of this reading, if it has seen `before`.
    pub(super) fn shaped(mut self, zones: DeadZones, before: &Self) -> Self {
        for (side, zone) in [(Side::Left, zones.left_stick), (Side::Right, zones.right_stick)] {
            let side = side as usize;
            let Vector { x, y } = self.sticks[side];
            let radius = x.hypot(y);
            self.sticks[side] = match stretch(radius, zone) {
                0.0 => Vector::default(),
                tilt => Vector { x: x / radius * tilt, y: y / radius * tilt },
            };
            self.triggers[side] = stretch(self.triggers[side], zones.triggers);
            let threshold = if before.is_down(TRIGGERS[side]) { TRIGGER_UP } else { TRIGGER_DOWN };
            self.mark(TRIGGERS[side], self.triggers[side] >= threshold);
        }
        self
    }
}

/// A device with a broken range can report what is not a number. That counts as rest.
fn stretch(travel: f64, zone: f64) -> f64 {
    if travel.is_finite() && travel > zone { ((travel - zone) / (1.0 - zone)).min(1.0) } else { 0.0 }
}
