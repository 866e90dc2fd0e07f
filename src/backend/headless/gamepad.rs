//! The gamepads of the headless desktop.

use super::Headless;
use crate::{GamepadButton, GamepadEvent, GamepadId, GamepadInfo, Rumble, Side, Vector};

/// A gamepad in a test's hands. What it does passes through the same dead zones and merging as real input.
///
/// ```
/// use freewheel::{GamepadButton, Headless, Side};
///
/// let (mut app, desktop) = Headless::start()?;
/// let pad = desktop.plug_gamepad("test pad");
/// pad.press(GamepadButton::South);
/// pad.tilt(Side::Left, 0.0, 1.0);
/// let input = app.next_frame()?.input();
/// assert!(input.pressed(GamepadButton::South));
/// assert_eq!(input.stick(Side::Left).y, 1.0);
/// # Ok::<(), freewheel::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct HeadlessGamepad {
    desktop: Headless,
    id: GamepadId,
}

impl Headless {
    /// Plugs in a gamepad that can rumble. The app sees it with or without the feature `gamepad`.
    pub fn plug_gamepad(&self, name: impl Into<String>) -> HeadlessGamepad {
        self.gamepad(self.link.report_gamepad_plugged(GamepadInfo { name: name.into(), can_rumble: true }))
    }

    /// The gamepad with this id, such as one that a replay has plugged in.
    pub fn gamepad(&self, id: GamepadId) -> HeadlessGamepad {
        HeadlessGamepad { desktop: self.clone(), id }
    }

    pub(super) fn oldest_gamepad(&self) -> HeadlessGamepad {
        self.gamepad(self.link.oldest_gamepad().expect("no gamepad is plugged in: call `plug_gamepad` first"))
    }
}

impl HeadlessGamepad {
    /// The name that events use for this pad.
    pub fn id(&self) -> GamepadId {
        self.id
    }

    /// Presses a button, or pulls a trigger all the way.
    pub fn press(&self, button: GamepadButton) {
        self.change(button, true);
    }

    /// Releases a button or trigger.
    pub fn release(&self, button: GamepadButton) {
        self.change(button, false);
    }

    pub(super) fn change(&self, button: GamepadButton, pressed: bool) {
        self.report(GamepadEvent::Button { button, pressed, synthetic: false });
    }

    /// Holds a stick at this point, from -1 to 1 to the right and away from the player.
    pub fn tilt(&self, side: Side, x: f64, y: f64) {
        self.report(GamepadEvent::Stick(side, Vector { x, y }));
    }

    /// Holds a trigger at this point, from 0 to 1.
    pub fn pull(&self, side: Side, pull: f64) {
        self.report(GamepadEvent::Trigger(side, pull));
    }

    /// Pulls the plug. Nothing that the pad does afterwards reaches the app.
    pub fn unplug(&self) {
        self.report(GamepadEvent::Disconnected);
    }

    /// How its motors are running now.
    pub fn rumble(&self) -> Rumble {
        self.desktop.link.rumble(self.id).map_or(Rumble::OFF, |(rumble, _)| rumble)
    }

    fn report(&self, fact: GamepadEvent) {
        self.desktop.link.report_gamepad(self.id, fact);
    }
}
