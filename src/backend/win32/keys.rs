//! The names of keys: scan codes for where they are, virtual keys for what they do.

use keyboard_types::{Code, NamedKey};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::*;

/// Runs of consecutive scan codes, as they appear in keyboard messages.
#[rustfmt::skip]
const POSITIONS: &[(u16, &[Code])] = {
    use Code::*;
    &[
        (0x01, &[
            Escape, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0, Minus, Equal,
            Backspace, Tab, KeyQ, KeyW, KeyE, KeyR, KeyT, KeyY, KeyU, KeyI, KeyO, KeyP, BracketLeft, BracketRight,
            Enter, ControlLeft, KeyA, KeyS, KeyD, KeyF, KeyG, KeyH, KeyJ, KeyK, KeyL, Semicolon, Quote, Backquote,
            ShiftLeft, Backslash, KeyZ, KeyX, KeyC, KeyV, KeyB, KeyN, KeyM, Comma, Period, Slash, ShiftRight,
            NumpadMultiply, AltLeft, Space, CapsLock, F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, Pause, ScrollLock,
            Numpad7, Numpad8, Numpad9, NumpadSubtract, Numpad4, Numpad5, Numpad6, NumpadAdd,
            Numpad1, Numpad2, Numpad3, Numpad0, NumpadDecimal,
        ]),
        (0x56, &[IntlBackslash, F11, F12, NumpadEqual]),
        (0x64, &[F13, F14, F15, F16, F17, F18, F19, F20, F21, F22, F23]),
        (0x70, &[KanaMode, Lang2, Lang1, IntlRo]),
        (0x76, &[F24, Lang4, Lang3, Convert]),
        (0x7B, &[NonConvert]),
        (0x7D, &[IntlYen, NumpadComma]),
        (0xE010, &[MediaTrackPrevious]),
        (0xE019, &[MediaTrackNext]),
        (0xE01C, &[NumpadEnter, ControlRight]),
        (0xE020, &[AudioVolumeMute, LaunchApp2, MediaPlayPause]),
        (0xE024, &[MediaStop]),
        (0xE02E, &[AudioVolumeDown]),
        (0xE030, &[AudioVolumeUp]),
        (0xE032, &[BrowserHome]),
        (0xE035, &[NumpadDivide]),
        (0xE037, &[PrintScreen, AltRight]),
        (0xE045, &[NumLock]),
        (0xE047, &[Home, ArrowUp, PageUp]),
        (0xE04B, &[ArrowLeft]),
        (0xE04D, &[ArrowRight]),
        (0xE04F, &[End, ArrowDown, PageDown, Insert, Delete]),
        (0xE05B, &[MetaLeft, MetaRight, ContextMenu, Power, Sleep]),
        (0xE063, &[WakeUp]),
        (0xE065, &[
            BrowserSearch, BrowserFavorites, BrowserRefresh, BrowserStop, BrowserForward, BrowserBack,
            LaunchApp1, LaunchMail, MediaSelect,
        ]),
        // Second codes: with Alt, with Ctrl, under an IME, and on Korean layouts.
        (0x54, &[PrintScreen]),
        (0xE046, &[Pause]),
        (0xE036, &[ShiftRight]),
        (0xF1, &[Lang2, Lang1]),
        (0xE0F1, &[Lang2, Lang1]),
    ]
};

/// Runs of consecutive virtual keys that type nothing.
#[rustfmt::skip]
const MEANINGS: &[(VIRTUAL_KEY, &[NamedKey])] = {
    use NamedKey::*;
    &[
        (VK_CANCEL, &[Cancel]),
        (VK_BACK, &[Backspace, Tab]),
        (VK_CLEAR, &[Clear, Enter]),
        (VK_SHIFT, &[Shift, Control, Alt, Pause, CapsLock, KanaMode]),
        (VK_KANJI, &[KanjiMode]),
        (VK_ESCAPE, &[Escape, Convert, NonConvert, Accept, ModeChange]),
        (VK_PRIOR, &[
            PageUp, PageDown, End, Home, ArrowLeft, ArrowUp, ArrowRight, ArrowDown,
            Select, Print, Execute, PrintScreen, Insert, Delete, Help,
        ]),
        (VK_LWIN, &[Meta, Meta, ContextMenu]),
        (VK_SLEEP, &[Standby]),
        (VK_F1, &[
            F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
            F13, F14, F15, F16, F17, F18, F19, F20, F21, F22, F23, F24,
        ]),
        (VK_NUMLOCK, &[NumLock, ScrollLock]),
        (VK_LSHIFT, &[
            Shift, Shift, Control, Control, Alt, Alt,
            BrowserBack, BrowserForward, BrowserRefresh, BrowserStop, BrowserSearch, BrowserFavorites, BrowserHome,
            AudioVolumeMute, AudioVolumeDown, AudioVolumeUp,
            MediaTrackNext, MediaTrackPrevious, MediaStop, MediaPlayPause,
            LaunchMail, LaunchMediaPlayer, LaunchApplication1, LaunchApplication2,
        ]),
    ]
};

/// The modifier keys, with the virtual key that tells each from its twin.
pub(super) const MODIFIERS: [(Code, VIRTUAL_KEY); 8] = [
    (Code::ShiftLeft, VK_LSHIFT),
    (Code::ShiftRight, VK_RSHIFT),
    (Code::ControlLeft, VK_LCONTROL),
    (Code::ControlRight, VK_RCONTROL),
    (Code::AltLeft, VK_LMENU),
    (Code::AltRight, VK_RMENU),
    (Code::MetaLeft, VK_LWIN),
    (Code::MetaRight, VK_RWIN),
];

fn look_up<T: Copy>(runs: &[(u16, &[T])], number: u16) -> Option<T> {
    runs.iter().find_map(|(first, run)| run.get(usize::from(number.checked_sub(*first)?)).copied())
}

pub(super) fn code(scan_code: u16) -> Code {
    look_up(POSITIONS, scan_code).unwrap_or(Code::Unidentified)
}

pub(super) fn scan_code(code: Code) -> Option<u16> {
    POSITIONS
        .iter()
        .find_map(|(first, run)| Some(first + run.iter().position(|other| *other == code)? as u16))
}

pub(super) fn named(virtual_key: VIRTUAL_KEY) -> Option<NamedKey> {
    look_up(MEANINGS, virtual_key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_runs_end_where_microsofts_table_says() {
        let known =
            [(0x11, Code::KeyW), (0x39, Code::Space), (0x45, Code::Pause), (0x53, Code::NumpadDecimal)];
        let extended = [(0xE038, Code::AltRight), (0xE053, Code::Delete), (0xE06D, Code::MediaSelect)];
        for (scan, expected) in known.into_iter().chain(extended) {
            assert_eq!((code(scan), scan_code(expected)), (expected, Some(scan)));
        }
        assert_eq!(code(0x55), Code::Unidentified);
    }

    #[test]
    fn named_keys_match_their_constants() {
        assert_eq!(named(VK_HELP), Some(NamedKey::Help));
        assert_eq!(named(VK_F24), Some(NamedKey::F24));
        assert_eq!(named(VK_LAUNCH_APP2), Some(NamedKey::LaunchApplication2));
        assert_eq!([named(VK_SPACE), named(VK_A), named(VK_NUMPAD0)], [None; 3]);
    }
}
