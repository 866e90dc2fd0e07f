//! The US keyboard of the headless desktop.

use keyboard_types::{Code, NamedKey};

use crate::Key;

/// Keys that type something other than a letter, without and with Shift.
const SYMBOLS: [(Code, char, char); 22] = [
    (Code::Space, ' ', ' '),
    (Code::Backquote, '`', '~'),
    (Code::Digit1, '1', '!'),
    (Code::Digit2, '2', '@'),
    (Code::Digit3, '3', '#'),
    (Code::Digit4, '4', '$'),
    (Code::Digit5, '5', '%'),
    (Code::Digit6, '6', '^'),
    (Code::Digit7, '7', '&'),
    (Code::Digit8, '8', '*'),
    (Code::Digit9, '9', '('),
    (Code::Digit0, '0', ')'),
    (Code::Minus, '-', '_'),
    (Code::Equal, '=', '+'),
    (Code::BracketLeft, '[', '{'),
    (Code::BracketRight, ']', '}'),
    (Code::Backslash, '\\', '|'),
    (Code::Semicolon, ';', ':'),
    (Code::Quote, '\'', '"'),
    (Code::Comma, ',', '<'),
    (Code::Period, '.', '>'),
    (Code::Slash, '/', '?'),
];

pub(super) fn meaning(code: Code, shift: bool) -> Key {
    if let Some(&(_, plain, shifted)) = SYMBOLS.iter().find(|(symbol, ..)| *symbol == code) {
        return Key::Character(if shift { shifted } else { plain });
    }
    // The web's names for codes and for keys agree, but for a letter's prefix and a modifier's side.
    let name = code.to_string();
    if let Some(Ok(letter)) = name.strip_prefix("Key").map(str::parse::<char>) {
        return Key::Character(if shift { letter } else { letter.to_ascii_lowercase() });
    }
    let sideless = name.trim_end_matches("Left").trim_end_matches("Right");
    Key::Named(name.parse().or_else(|_| sideless.parse()).unwrap_or(NamedKey::Unidentified))
}

pub(super) fn label(code: Code) -> Option<String> {
    match meaning(code, false) {
        Key::Named(NamedKey::Unidentified) => None,
        Key::Named(_) | Key::Character(' ') => Some(code.to_string()),
        Key::Character(character) => Some(character.to_ascii_uppercase().into()),
    }
}
