//! Events: what happened, when, and to which window.

use std::ops::{AddAssign, Range};
use std::path::PathBuf;

use dpi::{PhysicalPosition, PhysicalSize};
use keyboard_types::{Code, Modifiers, NamedKey};

use crate::{GamepadEvent, GamepadId, MonitorId, Theme, Time, WindowId};

/// One thing that happened.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Event {
    /// When it reached the event thread. Never earlier than the event before it.
    pub time: Time,
    /// The window that it concerns, or `None` if it concerns the whole app.
    pub window: Option<WindowId>,
    /// What it was.
    pub kind: EventKind,
}

impl Event {
    /// An event such as a frame holds, for a test of code that takes them.
    pub fn new(time: Time, window: Option<WindowId>, kind: EventKind) -> Self {
        Self { time, window, kind }
    }
}

/// What an [`Event`] was.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub enum EventKind {
    /// The user asked to close the window. It stays until you close or drop it.
    CloseRequested,
    /// The content's size or scale changed. A window's first event of this kind gives both as they began.
    Resized {
        /// The new size. A side is zero if the user dragged it shut; minimising leaves it as it was.
        size: PhysicalSize<u32>,
        /// Physical pixels per logical pixel.
        scale: f64,
    },
    /// The top left corner of the window's frame moved to this point on the desktop.
    Moved(PhysicalPosition<i32>),
    /// The window gained or lost the keyboard focus. Held keys and buttons are released before a loss.
    Focused(bool),
    /// The window was minimised or restored.
    Minimized(bool),
    /// The window was maximised or restored.
    Maximized(bool),
    /// The window began or ceased to fill a monitor.
    Fullscreen(bool),
    /// The window's frame is now light or dark.
    ThemeChanged(Theme),
    /// The system would not carry out a wish, for this reason. The window is as it was.
    Refused(String),
    /// The user took hold of the window's frame or opened a menu.
    InteractionStarted(Interaction),
    /// The user let go.
    InteractionEnded(Interaction),
    /// Most of the window is now on this monitor.
    EnteredMonitor(MonitorId),
    /// A monitor came, went or changed. This has no window.
    MonitorsChanged,
    /// The window's monitor now refreshes at this rate, in hertz.
    RefreshRateChanged(f64),
    /// The window should be drawn: it is new, exposed or resized, or you requested it. At most one per
    /// window and frame, and only while the window is drawable.
    RedrawNeeded,
    /// A key went down, repeated or came up.
    Key(KeyEvent),
    /// The modifiers or lock keys changed.
    ModifiersChanged(Modifiers),
    /// The keyboard layout changed, and with it the [labels](crate::Handle::key_label) of the keys.
    LayoutChanged,
    /// Text was typed or an IME committed it, while [text input](crate::Window::set_text_input) was on.
    /// It holds no control characters: Enter, Tab and Backspace are keys.
    Text(String),
    /// What the IME is composing, to be shown at the caret in place of the previous preedit.
    Preedit {
        /// The text so far. Empty when the composition has ended.
        text: String,
        /// The IME's cursor or selection, in bytes of `text`.
        cursor: Option<Range<usize>>,
    },
    /// The pointer came over the window's content.
    PointerEntered,
    /// The pointer left the window's content. While a button is held, this waits for the release.
    PointerLeft,
    /// The pointer moved to this point of the content. While a button is held, it may lie outside.
    PointerMoved(PhysicalPosition<f64>),
    /// A pointer button went down or came up.
    Button(ButtonEvent),
    /// A wheel turned or a touchpad scrolled.
    Wheel {
        /// How far. Positive is away from the user, and to the right. Fine wheels give fractions.
        delta: Vector,
        /// What `delta` counts.
        unit: WheelUnit,
    },
    /// The mouse moved by this many counts, right and down. See [`RawMotionMode`](crate::RawMotionMode).
    RawMotion(Vector),
    /// Something happened to a gamepad. It concerns no window, and arrives whichever has the focus.
    Gamepad(GamepadId, GamepadEvent),
    /// The user dropped a file on the window. Several files give one event each.
    FileDropped {
        /// Whole, however long it is, and even if it is not valid Unicode.
        #[cfg_attr(feature = "serde", serde(with = "any_path"))]
        path: PathBuf,
        /// Where in the content.
        position: PhysicalPosition<f64>,
    },
    /// The user is logging off, or an installer wants the program gone, and the process may be killed. Save
    /// in this frame: the system is held until it ends, for at most four seconds. This has no window.
    SessionEnding,
    /// [`Handle::wake`](crate::Handle::wake) was called, once or more, since the last frame.
    Woken,
    /// So much input queued up that presses and text after this point were dropped. No release of a
    /// delivered press is ever dropped.
    Overflow,
}

impl EventKind {
    /// No system reports one, but a test or a damaged recording may, and `dpi` would panic at it later.
    pub(crate) fn has_impossible_scale(&self) -> bool {
        matches!(*self, Self::Resized { scale, .. } if !dpi::validate_scale_factor(scale))
    }
}

/// What the user is doing to a window. Each of these stops a single-threaded loop on Windows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Interaction {
    /// Holding or dragging the title bar, or moving the window with the keyboard.
    Move,
    /// Dragging a border, or sizing the window with the keyboard.
    Resize,
    /// Using a menu.
    Menu,
    /// Holding a caption button, or the right button on the title bar.
    Hold,
}

/// A key went down, repeated or came up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct KeyEvent {
    /// Where the key is, whatever the layout. Bind game controls to this.
    pub code: Code,
    /// What the key means in the current layout. Bind shortcuts to this. A release carries the meaning
    /// that its press had.
    pub key: Key,
    /// Down or up.
    pub pressed: bool,
    /// The key was down already.
    pub repeat: bool,
    /// The system delivered no such event: it stands for a change that a menu, a drag or another
    /// window's focus hid.
    pub synthetic: bool,
    /// The modifiers once this event has taken effect.
    pub modifiers: Modifiers,
}

impl KeyEvent {
    /// A press or release as a keyboard reports it. The rest is filled in when it is queued.
    pub fn new(code: Code, key: Key, pressed: bool) -> Self {
        Self { code, key, pressed, repeat: false, synthetic: false, modifiers: Modifiers::empty() }
    }
}

/// What a key means in the current layout.
///
/// This is [`keyboard_types::Key`] without the `String`, so that a held key allocates nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Key {
    /// The character on the key, with Shift, Caps Lock and AltGr applied but not Ctrl.
    Character(char),
    /// A key that types nothing, or nothing yet ([`NamedKey::Dead`]).
    Named(NamedKey),
}

impl From<Key> for keyboard_types::Key {
    fn from(key: Key) -> Self {
        match key {
            Key::Character(character) => Self::Character(character.into()),
            Key::Named(named) => Self::Named(named),
        }
    }
}

/// A pointer button, after the system has swapped left and right for those who ask it to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Button {
    /// The primary button.
    Left,
    /// The secondary button.
    Right,
    /// The wheel, pressed.
    Middle,
    /// The first side button.
    Back,
    /// The second side button.
    Forward,
}

/// A pointer button went down or came up, where the last [`EventKind::PointerMoved`] put the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct ButtonEvent {
    /// Which button.
    pub button: Button,
    /// Down or up.
    pub pressed: bool,
    /// The window lost the pointer while the button was down. Do not count this release as a click.
    pub synthetic: bool,
}

impl ButtonEvent {
    /// A press or release as a mouse reports it.
    pub fn new(button: Button, pressed: bool) -> Self {
        Self { button, pressed, synthetic: false }
    }
}

/// What the delta of an [`EventKind::Wheel`] counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum WheelUnit {
    /// Clicks of a wheel.
    Notches,
    /// Physical pixels, from a touchpad.
    Pixels,
}

/// A movement or a tilt along two axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub struct Vector {
    /// Horizontal.
    pub x: f64,
    /// Vertical.
    pub y: f64,
}

impl From<Vector> for [f64; 2] {
    fn from(Vector { x, y }: Vector) -> Self {
        [x, y]
    }
}

impl AddAssign for Vector {
    fn add_assign(&mut self, other: Self) {
        self.x += other.x;
        self.y += other.y;
    }
}

/// serde refuses a path that is not Unicode. Such a path is written in its system's own units instead.
/// So is every path in a binary format, most of which could not tell the two apart.
#[cfg(feature = "serde")]
mod any_path {
    use std::ffi::OsString;
    use std::path::{Path, PathBuf};

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Name {
        Unicode(String),
        Native(OsString),
    }

    pub(super) fn serialize<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return path.as_os_str().serialize(serializer);
        }
        path.as_os_str()
            .to_owned()
            .into_string()
            .map_or_else(Name::Native, Name::Unicode)
            .serialize(serializer)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PathBuf, D::Error> {
        if !deserializer.is_human_readable() {
            return OsString::deserialize(deserializer).map(PathBuf::from);
        }
        Name::deserialize(deserializer).map(|name| match name {
            Name::Unicode(name) => name.into(),
            Name::Native(name) => name.into(),
        })
    }
}
