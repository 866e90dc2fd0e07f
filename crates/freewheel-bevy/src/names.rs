//! Keys, buttons, cursors and themes, between freewheel's names and Bevy's.

use bevy_input::keyboard::{Key, KeyCode, NativeKey, NativeKeyCode};
use bevy_input::mouse::MouseButton;
use bevy_math::CompassOctant;
use bevy_window::{SystemCursorIcon, WindowTheme};
use freewheel::{Button, Code, CursorIcon, Edge, NamedKey, Theme};

/// Matches the variants that two enums spell alike, as both took them from the W3C, and then the `rest`.
macro_rules! namesakes {
    ($value:expr, $from:ident => $to:ident, [$($name:ident)*], $($rest:tt)*) => {
        match $value {
            $($from::$name => $to::$name,)*
            $($rest)*
        }
    };
}

#[expect(deprecated, reason = "Bevy still has the legacy keys")]
pub(crate) fn key_code(code: Code) -> KeyCode {
    namesakes!(code, Code => KeyCode, [
        Abort Again AltLeft AltRight ArrowDown ArrowLeft ArrowRight ArrowUp AudioVolumeDown AudioVolumeMute
        AudioVolumeUp Backquote Backslash Backspace BracketLeft BracketRight BrowserBack BrowserFavorites
        BrowserForward BrowserHome BrowserRefresh BrowserSearch BrowserStop CapsLock Comma ContextMenu
        ControlLeft ControlRight Convert Copy Cut Delete Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6
        Digit7 Digit8 Digit9 Eject End Enter Equal Escape F1 F10 F11 F12 F13 F14 F15 F16 F17 F18 F19 F2 F20
        F21 F22 F23 F24 F25 F26 F27 F28 F29 F3 F30 F31 F32 F33 F34 F35 F4 F5 F6 F7 F8 F9 Find Fn FnLock Help
        Hiragana Home Hyper Insert IntlBackslash IntlRo IntlYen KanaMode Katakana KeyA KeyB KeyC KeyD KeyE
        KeyF KeyG KeyH KeyI KeyJ KeyK KeyL KeyM KeyN KeyO KeyP KeyQ KeyR KeyS KeyT KeyU KeyV KeyW KeyX KeyY
        KeyZ Lang1 Lang2 Lang3 Lang4 Lang5 LaunchApp1 LaunchApp2 LaunchMail MediaPlayPause MediaSelect
        MediaStop MediaTrackNext MediaTrackPrevious Minus NonConvert NumLock Numpad0 Numpad1 Numpad2 Numpad3
        Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9 NumpadAdd NumpadBackspace NumpadClear
        NumpadClearEntry NumpadComma NumpadDecimal NumpadDivide NumpadEnter NumpadEqual NumpadHash
        NumpadMemoryAdd NumpadMemoryClear NumpadMemoryRecall NumpadMemoryStore NumpadMemorySubtract
        NumpadMultiply NumpadParenLeft NumpadParenRight NumpadStar NumpadSubtract Open PageDown PageUp Paste
        Pause Period Power PrintScreen Props Quote Resume ScrollLock Select Semicolon ShiftLeft ShiftRight
        Slash Sleep Space Suspend Tab Turbo Undo WakeUp
    ],
        Code::MetaLeft => KeyCode::SuperLeft,
        Code::MetaRight => KeyCode::SuperRight,
        _ => KeyCode::Unidentified(NativeKeyCode::Unidentified),
    )
}

pub(crate) fn logical_key(key: freewheel::Key) -> Key {
    match key {
        freewheel::Key::Character(' ') => Key::Space,
        freewheel::Key::Character(character) => Key::Character((&*character.encode_utf8(&mut [0; 4])).into()),
        freewheel::Key::Named(named) => named_key(named),
    }
}

#[expect(deprecated, reason = "Bevy still has the legacy keys")]
fn named_key(named: NamedKey) -> Key {
    namesakes!(named, NamedKey => Key, [
        AVRInput AVRPower Accept Again AllCandidates Alphanumeric Alt AltGraph AppSwitch ArrowDown ArrowLeft
        ArrowRight ArrowUp Attn AudioBalanceLeft AudioBalanceRight AudioBassBoostDown AudioBassBoostToggle
        AudioBassBoostUp AudioFaderFront AudioFaderRear AudioSurroundModeNext AudioTrebleDown AudioTrebleUp
        AudioVolumeDown AudioVolumeMute AudioVolumeUp Backspace BrightnessDown BrightnessUp BrowserBack
        BrowserFavorites BrowserForward BrowserHome BrowserRefresh BrowserSearch BrowserStop Call Camera
        CameraFocus Cancel CapsLock ChannelDown ChannelUp Clear Close ClosedCaptionToggle CodeInput
        ColorF0Red ColorF1Green ColorF2Yellow ColorF3Blue ColorF4Grey ColorF5Brown Compose ContextMenu
        Control Convert Copy CrSel Cut DVR Delete Dimmer DisplaySwap Eisu Eject End EndCall Enter EraseEof
        Escape ExSel Execute Exit F1 F10 F11 F12 F13 F14 F15 F16 F17 F18 F19 F2 F20 F21 F22 F23 F24 F25 F26
        F27 F28 F29 F3 F30 F31 F32 F33 F34 F35 F4 F5 F6 F7 F8 F9 FavoriteClear0 FavoriteClear1
        FavoriteClear2 FavoriteClear3 FavoriteRecall0 FavoriteRecall1 FavoriteRecall2 FavoriteRecall3
        FavoriteStore0 FavoriteStore1 FavoriteStore2 FavoriteStore3 FinalMode Find Fn FnLock GoBack GoHome
        GroupFirst GroupLast GroupNext GroupPrevious Guide GuideNextDay GuidePreviousDay HangulMode
        HanjaMode Hankaku HeadsetHook Help Hibernate Hiragana HiraganaKatakana Home Hyper Info Insert
        InstantReplay JunjaMode KanaMode KanjiMode Katakana Key11 Key12 LastNumberRedial LaunchApplication1
        LaunchApplication2 LaunchCalendar LaunchContacts LaunchMail LaunchMediaPlayer LaunchMusicPlayer
        LaunchPhone LaunchScreenSaver LaunchSpreadsheet LaunchWebBrowser LaunchWebCam LaunchWordProcessor
        Link ListProgram LiveContent Lock LogOff MailForward MailReply MailSend MannerMode MediaApps
        MediaAudioTrack MediaClose MediaFastForward MediaLast MediaPause MediaPlay MediaPlayPause
        MediaRecord MediaRewind MediaSkipBackward MediaSkipForward MediaStepBackward MediaStepForward
        MediaStop MediaTopMenu MediaTrackNext MediaTrackPrevious MicrophoneToggle MicrophoneVolumeDown
        MicrophoneVolumeMute MicrophoneVolumeUp ModeChange NavigateIn NavigateNext NavigateOut
        NavigatePrevious New NextCandidate NextFavoriteChannel NextUserProfile NonConvert Notification
        NumLock OnDemand Open PageDown PageUp Pairing Paste Pause PinPDown PinPMove PinPToggle PinPUp Play
        PlaySpeedDown PlaySpeedReset PlaySpeedUp Power PowerOff PreviousCandidate Print PrintScreen Process
        Props RandomToggle RcLowBattery RecordSpeedNext Redo RfBypass Romaji STBInput STBPower Save
        ScanChannelsToggle ScreenModeNext ScrollLock Select Settings Shift SingleCandidate Soft1 Soft2 Soft3
        Soft4 SpeechCorrectionList SpeechInputToggle SpellCheck SplitScreenToggle Standby Subtitle Symbol
        SymbolLock TV TV3DMode TVAntennaCable TVAudioDescription TVAudioDescriptionMixDown
        TVAudioDescriptionMixUp TVContentsMenu TVDataService TVInput TVInputComponent1 TVInputComponent2
        TVInputComposite1 TVInputComposite2 TVInputHDMI1 TVInputHDMI2 TVInputHDMI3 TVInputHDMI4 TVInputVGA1
        TVMediaContext TVNetwork TVNumberEntry TVPower TVRadioService TVSatellite TVSatelliteBS
        TVSatelliteCS TVSatelliteToggle TVTerrestrialAnalog TVTerrestrialDigital TVTimer Tab Teletext Undo
        VideoModeNext VoiceDial WakeUp Wink Zenkaku ZenkakuHankaku ZoomIn ZoomOut ZoomToggle
    ],
        NamedKey::Meta => Key::Super,
        NamedKey::Dead => Key::Dead(None),
        _ => Key::Unidentified(NativeKey::Unidentified),
    )
}

pub(crate) fn mouse_button(button: Button) -> MouseButton {
    namesakes!(button, Button => MouseButton, [Left Right Middle Back Forward], _ => MouseButton::Other(0))
}

pub(crate) fn cursor_icon(icon: SystemCursorIcon) -> CursorIcon {
    namesakes!(icon, SystemCursorIcon => CursorIcon, [
        Default ContextMenu Help Pointer Progress Wait Cell Crosshair Text VerticalText Alias Copy Move NoDrop
        NotAllowed Grab Grabbing EResize NResize NeResize NwResize SResize SeResize SwResize WResize EwResize
        NsResize NeswResize NwseResize ColResize RowResize AllScroll ZoomIn ZoomOut
    ],)
}

pub(crate) fn window_theme(theme: Theme) -> WindowTheme {
    namesakes!(theme, Theme => WindowTheme, [Light Dark],)
}

pub(crate) fn theme(theme: WindowTheme) -> Theme {
    namesakes!(theme, WindowTheme => Theme, [Light Dark],)
}

pub(crate) fn edge(direction: CompassOctant) -> Edge {
    match direction {
        CompassOctant::North => Edge::Top,
        CompassOctant::NorthEast => Edge::TopRight,
        CompassOctant::East => Edge::Right,
        CompassOctant::SouthEast => Edge::BottomRight,
        CompassOctant::South => Edge::Bottom,
        CompassOctant::SouthWest => Edge::BottomLeft,
        CompassOctant::West => Edge::Left,
        CompassOctant::NorthWest => Edge::TopLeft,
    }
}
