//! Keys and text. Bevy has a key's text in the key's own message, and keeps the IME's text apart.

use bevy_ecs::prelude::{Entity, World};
use bevy_input::ButtonState;
use bevy_input::keyboard::{self, KeyboardInput};
use bevy_window::{Ime, Window};
use freewheel::{Code, Event, EventKind, Key, KeyEvent, Modifiers, NamedKey};

use crate::messages::send;
use crate::names;

const SHORTCUT: Modifiers = Modifiers::CONTROL.union(Modifiers::ALT).union(Modifiers::META);

/// Splits events into groups: a press with the text that it typed, or any other event alone.
pub(crate) fn with_their_text(mut events: &[Event]) -> impl Iterator<Item = (&Event, &[Event])> {
    std::iter::from_fn(move || {
        let first = events.split_off_first()?;
        let is_press = matches!(first.kind, EventKind::Key(KeyEvent { pressed: true, .. }));
        let is_its_text = |next: &&Event| {
            is_press && (next.time, next.window) == (first.time, first.window) && text_of(next).is_some()
        };
        Some((first, events.split_off(..events.iter().take_while(is_its_text).count())?))
    })
}

fn text_of(event: &Event) -> Option<&str> {
    if let EventKind::Text(text) = &event.kind { Some(text) } else { None }
}

pub(crate) fn on_key(world: &mut World, window: Entity, key: &KeyEvent, typed: &[Event]) {
    let mut text: String = typed.iter().filter_map(text_of).collect();
    if text.is_empty() && key.pressed {
        text.extend(untyped_text(key));
    }
    let input = KeyboardInput {
        key_code: names::key_code(key.code),
        logical_key: names::logical_key(key.key),
        state: button_state(key.pressed),
        text: (!text.is_empty()).then(|| text.as_str().into()),
        repeat: key.repeat,
        window,
    };
    send(world, input);
}

/// What winit gives as text and freewheel does not. Text fields that were written for Bevy look for it.
fn untyped_text(key: &KeyEvent) -> Option<char> {
    match key.key {
        Key::Character(character) => key.modifiers.intersects(SHORTCUT).then_some(character),
        Key::Named(NamedKey::Enter) => Some('\r'),
        Key::Named(NamedKey::Tab) => Some('\t'),
        Key::Named(NamedKey::Backspace) => Some('\x08'),
        Key::Named(NamedKey::Escape) => Some('\x1b'),
        Key::Named(_) => None,
    }
}

/// Text that no key typed: the IME's, or that of an on-screen keyboard or a password manager.
pub(crate) fn on_keyless_text(world: &mut World, window: Entity, text: &str) {
    if world.get::<Window>(window).is_some_and(|window| window.ime_enabled) {
        return send(world, Ime::Commit { window, value: text.into() });
    }
    for pressed in [true, false] {
        let input = KeyboardInput {
            key_code: names::key_code(Code::Unidentified),
            logical_key: keyboard::Key::Character(text.into()),
            state: button_state(pressed),
            text: pressed.then(|| text.into()),
            repeat: false,
            window,
        };
        send(world, input);
    }
}

pub(crate) fn button_state(pressed: bool) -> ButtonState {
    if pressed { ButtonState::Pressed } else { ButtonState::Released }
}
