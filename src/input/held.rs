//! The presses that have been queued and still await their release.

use keyboard_types::{Modifiers, NamedKey};

use super::state::CONTROLS_RESERVED;
use crate::{ButtonEvent, Control, EventKind, Key, KeyEvent, WindowId};

/// A key or button going down or up.
#[derive(Clone, Copy, Debug)]
pub(super) enum Stimulus {
    Key(KeyEvent),
    Button(ButtonEvent),
}

impl Stimulus {
    pub(super) fn control(self) -> Control {
        match self {
            Self::Key(key) => key.code.into(),
            Self::Button(button) => button.button.into(),
        }
    }

    pub(super) fn pressed(self) -> bool {
        match self {
            Self::Key(key) => key.pressed,
            Self::Button(button) => button.pressed,
        }
    }

    pub(super) fn synthetic(self) -> bool {
        match self {
            Self::Key(key) => key.synthetic,
            Self::Button(button) => button.synthetic,
        }
    }

    /// The release that ends this press.
    pub(super) fn release(self, synthetic: bool) -> Self {
        match self {
            Self::Key(key) => Self::Key(KeyEvent { pressed: false, repeat: false, synthetic, ..key }),
            Self::Button(button) => Self::Button(ButtonEvent { pressed: false, synthetic, ..button }),
        }
    }

    pub(super) fn into_event(self, modifiers: Modifiers) -> EventKind {
        match self {
            Self::Key(key) => EventKind::Key(KeyEvent { modifiers, ..key }),
            Self::Button(button) => EventKind::Button(button),
        }
    }
}

#[derive(Debug)]
pub(super) struct Held(Vec<(WindowId, Stimulus)>);

impl Held {
    pub(super) fn new() -> Self {
        Self(Vec::with_capacity(CONTROLS_RESERVED))
    }

    pub(super) fn contains(&self, control: Control) -> bool {
        self.0.iter().any(|(_, press)| press.control() == control)
    }

    pub(super) fn insert(&mut self, window: WindowId, press: Stimulus) {
        self.0.push((window, press));
    }

    /// Removes the oldest press that `chosen` picks.
    pub(super) fn remove(
        &mut self,
        chosen: impl Fn(WindowId, Control) -> bool,
    ) -> Option<(WindowId, Stimulus)> {
        let index = self.0.iter().position(|(window, press)| chosen(*window, press.control()))?;
        Some(self.0.remove(index))
    }

    pub(super) fn modifiers(&self) -> Modifiers {
        let modifier = |(_, press): &(WindowId, Stimulus)| match press {
            Stimulus::Key(KeyEvent { key: Key::Named(named), .. }) => match named {
                NamedKey::Shift => Modifiers::SHIFT,
                NamedKey::Control => Modifiers::CONTROL,
                NamedKey::Alt => Modifiers::ALT,
                NamedKey::AltGraph => Modifiers::ALT_GRAPH,
                NamedKey::Meta => Modifiers::META,
                _ => Modifiers::empty(),
            },
            _ => Modifiers::empty(),
        };
        self.0.iter().map(modifier).collect()
    }
}
