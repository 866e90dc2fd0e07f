//! The physical keys of a PC keyboard.

use keyboard_types::Code::{self, *};

/// One key, as each system numbers it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Key {
    /// The scan code in set 1, with any `0xE0` prefix in the high byte.
    pub scan: u16,
    /// Linux's `KEY_*` number.
    pub evdev: u8,
    /// Windows' `VK_*` number where no layout changes it, or else zero.
    pub virtual_key: u16,
}

/// Runs of keys, each with its first scan code. Linux took its numbers for these from the scan codes.
#[rustfmt::skip]
const RUNS: &[(u8, &[Code])] = &[
    (0x01, &[Escape, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0]),
    (0x0C, &[Minus, Equal, Backspace]),
    (0x0F, &[Tab, KeyQ, KeyW, KeyE, KeyR, KeyT, KeyY, KeyU, KeyI, KeyO, KeyP, BracketLeft, BracketRight]),
    (0x1C, &[Enter, ControlLeft, KeyA, KeyS, KeyD, KeyF, KeyG, KeyH, KeyJ, KeyK, KeyL, Semicolon, Quote]),
    (0x29, &[Backquote, ShiftLeft, Backslash, KeyZ, KeyX, KeyC, KeyV, KeyB, KeyN, KeyM, Comma, Period]),
    (0x35, &[Slash, ShiftRight, NumpadMultiply, AltLeft, Space, CapsLock]),
    (0x3B, &[F1, F2, F3, F4, F5, F6, F7, F8, F9, F10]),
    (0x46, &[ScrollLock, Numpad7, Numpad8, Numpad9, NumpadSubtract, Numpad4, Numpad5, Numpad6, NumpadAdd]),
    (0x4F, &[Numpad1, Numpad2, Numpad3, Numpad0, NumpadDecimal]),
    (0x56, &[IntlBackslash, F11, F12]),
];

/// The other keys: scan code, Linux's number, virtual key.
const OTHERS: &[(Code, u16, u8, u16)] = &[
    (NumpadEnter, 0xE01C, 96, 0x0D),
    (ControlRight, 0xE01D, 97, 0xA3),
    (NumpadDivide, 0xE035, 98, 0x6F),
    (PrintScreen, 0xE037, 99, 0x2C),
    (AltRight, 0xE038, 100, 0xA5),
    (Home, 0xE047, 102, 0x24),
    (ArrowUp, 0xE048, 103, 0x26),
    (PageUp, 0xE049, 104, 0x21),
    (ArrowLeft, 0xE04B, 105, 0x25),
    (ArrowRight, 0xE04D, 106, 0x27),
    (End, 0xE04F, 107, 0x23),
    (ArrowDown, 0xE050, 108, 0x28),
    (PageDown, 0xE051, 109, 0x22),
    (Insert, 0xE052, 110, 0x2D),
    (Delete, 0xE053, 111, 0x2E),
    (MetaLeft, 0xE05B, 125, 0x5B),
    (MetaRight, 0xE05C, 126, 0x5C),
    (ContextMenu, 0xE05D, 127, 0x5D),
];

impl Key {
    #[track_caller]
    pub fn at(code: Code) -> Self {
        let mut numbered = RUNS.iter().flat_map(|&(first, run)| run.iter().zip(first..));
        if let Some((_, number)) = numbered.find(|&(&other, _)| other == code) {
            return Self { scan: number.into(), evdev: number, virtual_key: 0 };
        }
        match OTHERS.iter().find(|entry| entry.0 == code) {
            Some(&(_, scan, evdev, virtual_key)) => Self { scan, evdev, virtual_key },
            None => panic!("the rig cannot press {code}"),
        }
    }
}
