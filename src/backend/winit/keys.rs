//! From winit's names for keys to those of `keyboard-types`.
//!
//! Both take them from the W3C's UI Events, so a name is looked up by its spelling, with few exceptions.

use std::fmt::Debug;
use std::io::{Cursor, Write};
use std::str::FromStr;

use keyboard_types::{Code, Modifiers, NamedKey};
use winit::keyboard::{self as native, KeyCode, ModifiersState, PhysicalKey};

use crate::Key;

/// Room for the longest name, so that a key allocates nothing.
const NAME_BYTES: usize = 40;

fn namesake<T: FromStr>(name: impl Debug) -> Option<T> {
    let mut spelling = Cursor::new([0; NAME_BYTES]);
    write!(spelling, "{name:?}").ok()?;
    str::from_utf8(&spelling.get_ref()[..spelling.position() as usize]).ok()?.parse().ok()
}

pub(super) fn code(key: PhysicalKey) -> Code {
    match key {
        PhysicalKey::Code(KeyCode::SuperLeft) => Code::MetaLeft,
        PhysicalKey::Code(KeyCode::SuperRight) => Code::MetaRight,
        PhysicalKey::Code(code) => namesake(code).unwrap_or(Code::Unidentified),
        PhysicalKey::Unidentified(_) => Code::Unidentified,
    }
}

pub(super) fn meaning(key: &native::Key) -> Option<Key> {
    match key {
        native::Key::Character(text) => text.chars().next().map(Key::Character),
        native::Key::Named(native::NamedKey::Space) => Some(Key::Character(' ')),
        native::Key::Named(native::NamedKey::Super) => Some(Key::Named(NamedKey::Meta)),
        native::Key::Named(named) => namesake(named).map(Key::Named),
        native::Key::Dead(_) => Some(Key::Named(NamedKey::Dead)),
        native::Key::Unidentified(_) => None,
    }
}

pub(super) fn modifiers(state: ModifiersState) -> Modifiers {
    [
        (ModifiersState::SHIFT, Modifiers::SHIFT),
        (ModifiersState::CONTROL, Modifiers::CONTROL),
        (ModifiersState::ALT, Modifiers::ALT),
        (ModifiersState::SUPER, Modifiers::META),
    ]
    .into_iter()
    .filter_map(|(native, modifier)| state.contains(native).then_some(modifier))
    .collect()
}

#[cfg(all(test, not(target_os = "macos")))]
mod tests {
    use winit::platform::scancode::PhysicalKeyExtScancode;

    use super::*;

    #[test]
    fn every_key_that_winit_knows_has_a_code_of_its_own() {
        let known: std::collections::HashSet<_> = (0..256)
            .map(PhysicalKey::from_scancode)
            .filter(|key| matches!(key, PhysicalKey::Code(_)))
            .collect();
        let codes: std::collections::HashSet<_> = known.iter().copied().map(code).collect();
        assert!(known.len() > 100 && !codes.contains(&Code::Unidentified));
        assert_eq!(codes.len(), known.len());
    }

    #[test]
    fn named_keys_keep_their_meaning() {
        for (native, key) in [
            (native::NamedKey::Enter, Key::Named(NamedKey::Enter)),
            (native::NamedKey::Super, Key::Named(NamedKey::Meta)),
            (native::NamedKey::Space, Key::Character(' ')),
            (native::NamedKey::TVAudioDescriptionMixDown, Key::Named(NamedKey::TVAudioDescriptionMixDown)),
        ] {
            assert_eq!(meaning(&native::Key::Named(native)), Some(key));
        }
    }
}
