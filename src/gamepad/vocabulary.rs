//! The public vocabulary of gamepads.

use crate::error::require;
use crate::{Result, Vector};

/// Names a gamepad until it is unplugged. An app numbers its pads from 1, and never reuses a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct GamepadId(pub(crate) u32);

impl From<GamepadId> for u32 {
    fn from(id: GamepadId) -> Self {
        id.0
    }
}

/// A gamepad's button, named for its place and not for what is printed on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum GamepadButton {
    /// A on an Xbox pad, Cross on a PlayStation pad.
    South,
    /// B, or Circle.
    East,
    /// X, or Square.
    West,
    /// Y, or Triangle.
    North,
    /// Up on the directional pad.
    Up,
    /// Down on the directional pad.
    Down,
    /// Left on the directional pad.
    Left,
    /// Right on the directional pad.
    Right,
    /// LB, or L1.
    LeftShoulder,
    /// RB, or R1.
    RightShoulder,
    /// The left trigger as a button: down from 30% of its travel past the dead zone, and up below 20%.
    LeftTrigger,
    /// The right trigger as a button.
    RightTrigger,
    /// The left stick, pressed in.
    LeftStick,
    /// The right stick, pressed in.
    RightStick,
    /// Back, View or Share.
    Select,
    /// Start, Menu or Options.
    Start,
    /// The logo. Windows keeps it for itself.
    Guide,
}

impl GamepadButton {
    /// Every button, for a bindings screen.
    pub const ALL: &[Self] = &[
        Self::South,
        Self::East,
        Self::West,
        Self::North,
        Self::Up,
        Self::Down,
        Self::Left,
        Self::Right,
        Self::LeftShoulder,
        Self::RightShoulder,
        Self::LeftTrigger,
        Self::RightTrigger,
        Self::LeftStick,
        Self::RightStick,
        Self::Select,
        Self::Start,
        Self::Guide,
    ];
}

/// Which of the two sticks or triggers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Side {
    /// The one for the left hand.
    Left,
    /// The one for the right hand.
    Right,
}

/// What happened to a gamepad.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub enum GamepadEvent {
    /// It was plugged in, or was there from the start. This is a pad's first event.
    Connected(GamepadInfo),
    /// It is gone. This is its last event: its buttons have been released and its axes centred.
    Disconnected,
    /// A button went down or came up.
    Button {
        /// Which button.
        button: GamepadButton,
        /// Down or up.
        pressed: bool,
        /// The pad went away while the button was down. Do not act on this release.
        synthetic: bool,
    },
    /// A stick moved to this point of the unit circle. Positive is to the right, and away from the player.
    Stick(Side, Vector),
    /// A trigger moved to this point from 0, at rest, to 1.
    Trigger(Side, f64),
}

impl GamepadEvent {
    /// The axis that this is a sample of, if it is one: whether that is a stick, and on which side.
    pub(crate) fn axis(&self) -> Option<(bool, Side)> {
        match *self {
            Self::Stick(side, _) => Some((true, side)),
            Self::Trigger(side, _) => Some((false, side)),
            _ => None,
        }
    }
}

/// What kind of gamepad was plugged in.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct GamepadInfo {
    /// A name to show to the player.
    pub name: String,
    /// Whether [`Handle::rumble`](crate::Handle::rumble) can reach any motors in it.
    pub can_rumble: bool,
}

/// A connected gamepad's sticks and triggers. For its buttons ask [`Input`](crate::Input).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gamepad {
    id: GamepadId,
    sticks: [Vector; 2],
    triggers: [f64; 2],
}

impl Gamepad {
    /// The name that events use for this pad.
    pub fn id(&self) -> GamepadId {
        self.id
    }

    /// Where a stick is in the unit circle. Positive is to the right, and away from the player.
    pub fn stick(&self, side: Side) -> Vector {
        self.sticks[side as usize]
    }

    /// How far a trigger is pulled, from 0 to 1.
    pub fn trigger(&self, side: Side) -> f64 {
        self.triggers[side as usize]
    }

    /// Brings a list of the connected pads up to date with an event.
    pub(crate) fn follow(connected: &mut Vec<Self>, id: GamepadId, event: &GamepadEvent) {
        match (event, connected.iter_mut().find(|pad| pad.id == id)) {
            (GamepadEvent::Connected(_), None) => {
                connected.push(Self { id, sticks: Default::default(), triggers: Default::default() });
            }
            (GamepadEvent::Disconnected, _) => connected.retain(|pad| pad.id != id),
            (GamepadEvent::Stick(side, position), Some(pad)) => pad.sticks[*side as usize] = *position,
            (GamepadEvent::Trigger(side, pull), Some(pad)) => pad.triggers[*side as usize] = *pull,
            _ => {}
        }
    }
}

/// How hard a gamepad's two motors run, each from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Rumble {
    /// The heavy motor, which thuds.
    pub strong: f64,
    /// The light motor, which buzzes.
    pub weak: f64,
}

impl Rumble {
    /// Both motors at rest.
    pub const OFF: Self = Self::new(0.0, 0.0);

    /// The heavy and the light motor at these strengths.
    pub const fn new(strong: f64, weak: f64) -> Self {
        Self { strong, weak }
    }

    pub(super) fn check(self) -> Result<()> {
        for strength in [self.strong, self.weak] {
            require!((0.0..=1.0).contains(&strength), "a rumble of {strength} is refused: it must be 0 to 1");
        }
        Ok(())
    }
}
