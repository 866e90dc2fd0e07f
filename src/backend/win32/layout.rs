//! What keys type in the current layout.

use std::cell::{Cell, RefCell};

use keyboard_types::{Code, Modifiers, NamedKey};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::*;

use super::{keys, narrow};
use crate::Key;

/// `ToUnicode` leaves a pending dead key as it is. Windows 10 version 1607 and later.
const LOOK_ONLY: u32 = 0b100;

const DOWN: u8 = 0x80;
const TOGGLED: u8 = 0x01;

/// A key and the modifiers that it was pressed with: all that is needed to translate it, now or later.
#[derive(Clone, Copy, Debug)]
pub(super) struct Press {
    virtual_key: u8,
    scan_code: u8,
    modifiers: Modifiers,
}

impl Press {
    pub(super) fn new(virtual_key: VIRTUAL_KEY, scan_code: u16, modifiers: Modifiers) -> Self {
        Self { virtual_key: virtual_key as u8, scan_code: scan_code as u8, modifiers }
    }

    pub(super) fn to_bits(self) -> u32 {
        u32::from(self.virtual_key) | u32::from(self.scan_code) << 8 | self.modifiers.bits() << 16
    }

    pub(super) fn from_bits(bits: u32) -> Self {
        Self {
            virtual_key: bits as u8,
            scan_code: (bits >> 8) as u8,
            modifiers: Modifiers::from_bits_retain(bits >> 16),
        }
    }

    /// The text that `TranslateMessage` would have made. Like that call it remembers a dead key, for the
    /// next press whether that is translated here or there.
    pub(super) fn typed(self) -> String {
        let (text, dead) = self.translate(0);
        if dead { String::new() } else { text }
    }

    /// The characters, and whether they are an accent that waits for the next key.
    fn translate(self, flags: u32) -> (String, bool) {
        let mut state = [0; 256];
        for (modifiers, key, value) in [
            (Modifiers::SHIFT, VK_SHIFT, DOWN),
            (Modifiers::CONTROL | Modifiers::ALT_GRAPH, VK_CONTROL, DOWN),
            (Modifiers::ALT | Modifiers::ALT_GRAPH, VK_MENU, DOWN),
            (Modifiers::CAPS_LOCK, VK_CAPITAL, TOGGLED),
        ] {
            if self.modifiers.intersects(modifiers) {
                state[usize::from(key)] = value;
            }
        }
        let mut units = [0; 8];
        let (key, scan, room) = (self.virtual_key.into(), self.scan_code.into(), units.len() as i32);
        // SAFETY: the state has 256 bytes, and `units` has the stated room.
        let count = unsafe { ToUnicode(key, scan, state.as_ptr(), units.as_mut_ptr(), room, flags) };
        (narrow(&units[..count.abs().min(room) as usize]), count < 0)
    }
}

/// Forgets an accent that was waiting for its letter, so that it cannot land in the next text field.
pub(super) fn drop_dead_key() {
    Press::new(VK_SPACE, keys::scan_code(Code::Space).unwrap_or_default(), Modifiers::empty()).typed();
}

/// The modifiers that choose among the characters on a key.
const LEVELS: [Modifiers; 3] = [Modifiers::SHIFT, Modifiers::CAPS_LOCK, Modifiers::ALT_GRAPH];

/// The meanings of keys, each asked of Windows once, so that play translates nothing.
pub(super) struct Meanings {
    known: RefCell<Vec<Option<Key>>>,
    /// The last key was dead, so what Windows says of the next may be the two combined.
    after_dead_key: Cell<bool>,
}

impl Meanings {
    pub(super) fn new() -> Self {
        Self { known: RefCell::new(vec![None; 256 << LEVELS.len()]), after_dead_key: Cell::new(false) }
    }

    pub(super) fn forget(&self) {
        self.known.borrow_mut().fill(None);
    }

    pub(super) fn of(&self, press: Press) -> Key {
        if let Some(named) = keys::named(press.virtual_key.into()) {
            return Key::Named(named);
        }
        let slot = LEVELS.iter().fold(press.virtual_key.into(), |slot: usize, level| {
            slot << 1 | usize::from(press.modifiers.contains(*level))
        });
        let known = self.known.borrow()[slot];
        let key = known.unwrap_or_else(|| ask(press));
        if !self.after_dead_key.replace(key == Key::Named(NamedKey::Dead)) {
            self.known.borrow_mut()[slot] = Some(key);
        }
        key
    }
}

fn ask(press: Press) -> Key {
    let levels = press.modifiers & LEVELS.into_iter().collect();
    // AltGr gives most keys no character. They then keep the one that they have without it.
    let meaning = [levels, levels - Modifiers::ALT_GRAPH].into_iter().find_map(|modifiers| {
        let (text, dead) = Press { modifiers, ..press }.translate(LOOK_ONLY);
        if dead { Some(Key::Named(NamedKey::Dead)) } else { text.chars().last().map(Key::Character) }
    });
    meaning.unwrap_or(Key::Named(NamedKey::Unidentified))
}

pub(super) fn map_key(from: u16, how: MAP_VIRTUAL_KEY_TYPE) -> u16 {
    // SAFETY: it takes no pointer.
    unsafe { MapVirtualKeyW(from.into(), how) as u16 }
}

/// The character on the key, or else the layout's name for it.
pub(super) fn label(code: Code) -> Option<String> {
    let scan_code = keys::scan_code(code)?;
    let virtual_key = map_key(scan_code, MAPVK_VSC_TO_VK_EX);
    let (text, _) = Press::new(virtual_key, scan_code, Modifiers::empty()).translate(LOOK_ONLY);
    let on_numpad = code.to_string().starts_with("Numpad");
    if let Some(character) =
        text.chars().last().filter(|c| !c.is_control() && !c.is_whitespace() && !on_numpad)
    {
        // The capital of "ß" is two letters, which is not what the key says.
        let capital = character.to_uppercase();
        return Some(if capital.len() == 1 { capital.collect() } else { character.into() });
    }
    let mut name = [0; 64];
    let key = i32::from(scan_code & 0xFF) << 16 | i32::from(scan_code > 0xFF) << 24;
    // SAFETY: `name` has the stated room.
    (unsafe { GetKeyNameTextW(key, name.as_mut_ptr(), name.len() as i32) } > 0).then(|| narrow(&name))
}
