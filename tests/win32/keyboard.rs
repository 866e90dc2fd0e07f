//! The keys that Windows treats specially, and text.

use std::ptr::null;
use std::thread;
use std::time::{Duration, Instant};

use freewheel::{Code, EventKind, Key, Modifiers, NamedKey, PhysicalPosition, PhysicalSize};
use freewheel_rig::{self as rig, Desktop, Gesture};
use windows_sys::Win32::Foundation::HWND;
use windows_sys::Win32::UI::Input::Ime::*;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::*;
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use crate::game::Game;
use crate::os;
use crate::support::{Stage, key_down, key_up};

/// Injects key events that all have one time, as those of AltGr do.
fn inject_together(keys: &[(u16, KEYBD_EVENT_FLAGS)]) {
    // SAFETY: it takes nothing.
    let time = unsafe { GetMessageTime() } as u32 | 1;
    let input = |&(scan_code, flags): &(u16, KEYBD_EVENT_FLAGS)| {
        let virtual_key = match (scan_code, flags & KEYEVENTF_UNICODE) {
            (0x1D, 0) => VK_CONTROL,
            (0x38, 0) => VK_MENU,
            _ => 0,
        };
        let ki = KEYBDINPUT { wVk: virtual_key, wScan: scan_code, dwFlags: flags, time, dwExtraInfo: 0 };
        INPUT { r#type: INPUT_KEYBOARD, Anonymous: INPUT_0 { ki } }
    };
    let inputs: Vec<_> = keys.iter().map(input).collect();
    // SAFETY: the count and the size are the vector's.
    unsafe { SendInput(inputs.len() as u32, inputs.as_ptr(), size_of::<INPUT>() as i32) };
}

/// Plays the left Ctrl and right Alt that a German layout makes of AltGr.
fn fake_alt_graph(stage: &Stage, down: bool) {
    let up = if down { 0 } else { KEYEVENTF_KEYUP };
    // On the event thread, so that both are queued before it looks, as they are when a driver sends them.
    let pair = move || inject_together(&[(0x1D, up), (0x38, up | KEYEVENTF_EXTENDEDKEY)]);
    stage.app.handle().on_event_thread(pair).unwrap();
}

/// Runs `act` on the event thread with the window's IME context, if it has one.
fn with_ime<T: Send + 'static>(stage: &Stage, act: impl FnOnce(HIMC) -> T + Send + 'static) -> Option<T> {
    let hwnd = os::hwnd(&stage.window);
    // SAFETY: it takes only a handle.
    let context = move || Some(unsafe { ImmGetContext(hwnd as HWND) }).filter(|context| !context.is_null());
    stage.app.handle().on_event_thread(move || context().map(act)).unwrap()
}

fn release_arrives_during(gesture: Gesture) {
    let desktop = Desktop::take();
    let game = Game::start();
    let held = || {
        game.log().changes().iter().rfind(|(control, _)| *control == Code::KeyW.into())
            == Some(&key_down(Code::KeyW))
    };
    desktop.key(Code::KeyW, true);
    rig::wait_until("W is down", held);
    let active = gesture.begin(&desktop, game.hwnd);
    game.await_frames(30);
    if rig::is_wine() {
        // On taking the capture, Wine replaces its key state by that of X, which lacks injected keys.
        // So press again, and fake the message that the modal loop keeps from the window.
        desktop.key(Code::KeyW, true);
        os::send(game.hwnd, WM_KEYDOWN, b'W'.into(), 0x0011_0001);
        game.await_frames(30);
    }
    assert!(held(), "W was released too soon");
    desktop.key(Code::KeyW, false);
    rig::wait_until("W is released", || !held());
    assert!(active.is_in_loop());
    active.end();

    let presses =
        game.catch_up(&desktop).changes().iter().filter(|change| **change == key_down(Code::KeyW)).count();
    assert!(!held() && (presses == 1 || rig::is_wine()));
}

desktop_tests! {
    fn a_press_from_before_a_round_trip_of_the_focus_does_not_stay_down() {
        let mut stage = Stage::native();
        let hwnd = os::hwnd(&stage.window);
        stage.app.handle().on_event_thread(move || {
            // The presses of a key and a button that have come up since, as they are left in the queue.
            os::post(hwnd, WM_KEYDOWN, b'P'.into(), 0x0019_0001);
            os::post(hwnd, WM_MBUTTONDOWN, 0x10, 0);
            [WM_KILLFOCUS, WM_SETFOCUS].into_iter().for_each(|change| _ = os::send(hwnd, change, 0, 0));
        }).unwrap();
        stage.until("both are released", |log| log.released(Code::KeyP) && log.released(freewheel::Button::Middle));
    }

    fn a_key_that_comes_just_after_the_focus_is_not_left_in_the_queue() {
        let desktop = Desktop::take();
        let game = Game::start();
        for round in 0..400 {
            [WM_KILLFOCUS, WM_SETFOCUS].into_iter().for_each(|change| _ = os::send(game.hwnd, change, 0, 0));
            // Sweeps across the moment at which the event thread goes back to sleep.
            let due = Instant::now() + Duration::from_micros(round as u64 / 2);
            while Instant::now() < due {}
            for (down, changes) in [(true, 2 * round + 1), (false, 2 * round + 2)] {
                desktop.key(Code::KeyP, down);
                game.until("the key arrives", |log| log.changes().len() >= changes);
            }
        }
    }

    fn an_active_window_that_was_left_without_the_keyboard_gets_it_back() {
        let mut stage = Stage::native();
        let window = stage.window.clone();
        let nudges: [fn(&Stage); 4] = [
            |stage| stage.window.set_visible(true).unwrap(),
            |stage| stage.window.request_focus().unwrap(),
            |stage| os::set_frame_size(os::hwnd(&stage.window), 500, 400),
            |stage| stage.tap(Code::ShiftLeft),
        ];
        for nudge in nudges {
            // SAFETY: no window means that nobody gets the keys.
            stage.app.handle().on_event_thread(|| _ = unsafe { SetFocus(std::ptr::null_mut()) }).unwrap();
            assert!(!window.is_focused());
            nudge(&stage);
            stage.until("it has the focus", |_| window.is_focused());
            stage.catch_up();
        }
    }

    fn a_lone_alt_or_f10_opens_no_menu_but_alt_f4_asks_to_close() {
        let mut stage = Stage::native();
        let taps = [Code::AltLeft, Code::KeyW, Code::F10, Code::KeyW];
        taps.into_iter().for_each(|code| stage.tap(code));
        stage.key(Code::AltLeft, true);
        stage.tap(Code::KeyB);
        stage.key(Code::AltLeft, false);
        stage.catch_up();

        let mut expected: Vec<_> = taps.into_iter().flat_map(|code| [key_down(code), key_up(code)]).collect();
        expected.extend([key_down(Code::AltLeft), key_down(Code::KeyB), key_up(Code::KeyB), key_up(Code::AltLeft)]);
        assert_eq!(stage.log.changes(), expected);
        assert!(!stage.log.kinds().any(|kind| matches!(kind, EventKind::InteractionStarted(_))));
        assert_eq!(rig::modal_loop(os::hwnd(&stage.window)), None);

        stage.key(Code::AltLeft, true);
        stage.tap(Code::F4);
        stage.until("it asks to close", |log| log.has(&EventKind::CloseRequested));
    }

    fn key_released_during_drag_arrives_during_drag() {
        release_arrives_during(Gesture::Move);
    }

    fn key_released_in_a_menu_arrives_while_it_is_open() {
        release_arrives_during(Gesture::SystemMenu);
    }

    fn key_released_while_close_is_held_arrives_meanwhile() {
        release_arrives_during(Gesture::CloseHeld);
    }

    fn a_posted_windows_key_with_no_release_is_released() {
        let mut stage = Stage::native();
        os::post(os::hwnd(&stage.window), WM_KEYDOWN, VK_LWIN.into(), 0x015B_0001);
        stage.until("it is released", |log| log.released(Code::MetaLeft));
        assert_eq!(stage.log.keys().iter().map(|key| (key.pressed, key.synthetic)).collect::<Vec<_>>(), [(true, false), (false, true)]);
    }

    fn a_posted_hangul_key_which_has_no_release_does_not_stick() {
        let mut stage = Stage::native();
        for lparam in [0x00F2_0001, 0x40F2_0001] {
            os::post(os::hwnd(&stage.window), WM_KEYDOWN, VK_HANGUL.into(), lparam);
        }
        stage.catch_up();
        assert_eq!(stage.log.changes(), [key_down(Code::Lang1), key_up(Code::Lang1)].repeat(2));
    }

    fn a_held_key_repeats_without_new_presses() {
        let mut stage = Stage::native();
        (0..4).for_each(|_| stage.key(Code::KeyW, true));
        stage.key(Code::KeyW, false);
        stage.catch_up();
        assert_eq!(stage.log.changes(), [key_down(Code::KeyW), key_up(Code::KeyW)]);
        assert!(stage.log.keys().iter().any(|key| key.repeat));
    }

    fn a_faked_alt_graph_has_no_ctrl_but_keeps_a_real_one() {
        let mut stage = Stage::native();
        let chord = |stage: &mut Stage| {
            fake_alt_graph(stage, true);
            stage.tap(Code::KeyQ);
            stage.until("Q arrives", |log| log.released(Code::KeyQ));
            fake_alt_graph(stage, false);
            stage.catch_up();
            let q = stage.log.keys().into_iter().find(|key| key.code == Code::KeyQ).unwrap();
            let changes = std::mem::take(&mut stage.log).changes();
            assert_eq!(changes, [key_down(Code::AltRight), key_down(Code::KeyQ), key_up(Code::KeyQ), key_up(Code::AltRight)]);
            q.modifiers & (Modifiers::CONTROL | Modifiers::ALT | Modifiers::ALT_GRAPH)
        };
        assert_eq!(chord(&mut stage), Modifiers::ALT_GRAPH);

        stage.key(Code::ControlLeft, true);
        stage.catch_up();
        assert_eq!(std::mem::take(&mut stage.log).keys()[0].key, Key::Named(NamedKey::Control));
        assert_eq!(chord(&mut stage), Modifiers::ALT_GRAPH | Modifiers::CONTROL);
        stage.key(Code::ControlLeft, false);
        stage.until("the real Ctrl is released", |log| log.released(Code::ControlLeft));
    }

    fn a_faked_alt_graph_whose_ctrl_comes_early_takes_it_back() {
        let mut stage = Stage::native();
        inject_together(&[(0x1D, 0)]);
        stage.until("Ctrl is down", |log| !log.changes().is_empty());
        inject_together(&[(0x38, KEYEVENTF_EXTENDEDKEY)]);
        stage.tap(Code::KeyQ);
        stage.until("Q arrives", |log| log.released(Code::KeyQ));
        fake_alt_graph(&stage, false);
        stage.until("AltGr is up", |log| log.released(Code::AltRight));
        let q = stage.log.keys().into_iter().find(|key| key.code == Code::KeyQ).unwrap();
        assert_eq!(q.modifiers & (Modifiers::CONTROL | Modifiers::ALT | Modifiers::ALT_GRAPH), Modifiers::ALT_GRAPH);
    }

    fn posted_surrogates_make_one_character_and_a_lone_one_harms_nothing() {
        let mut stage = Stage::native();
        stage.window.set_text_input(true).unwrap();
        stage.flush_wishes();
        [0xD83D, 0xDE04, 0xD83D, 0x61].into_iter().for_each(|unit| os::post(os::hwnd(&stage.window), WM_CHAR, unit, 1));
        stage.catch_up();
        assert_eq!(stage.log.text(), "\u{1F604}a");
    }

    fn injected_unicode_is_kept_for_text_input_that_comes_on_late() {
        let mut stage = Stage::native();
        inject_together(&[(0xE9, KEYEVENTF_UNICODE), (0xE9, KEYEVENTF_UNICODE | KEYEVENTF_KEYUP)]);
        stage.stall(std::time::Duration::from_millis(200));
        stage.window.set_text_input(true).unwrap();
        stage.catch_up();
        assert_eq!((&*stage.log.text(), stage.log.changes().len()), ("é", 0));
    }

    fn keys_are_not_translated_during_play() {
        let mut stage = Stage::native();
        let (characters, seen) = std::sync::mpsc::channel();
        let spy = move |message: freewheel::RawMessage| {
            (message.id == WM_CHAR).then(|| characters.send(message.wparam as u8).unwrap());
            None
        };
        let window = stage.app.create_window(Stage::options("spied on").on_message(spy)).unwrap();
        stage.adopt(&window);
        stage.tap(Code::KeyW);
        stage.catch_up();
        window.set_text_input(true).unwrap();
        stage.flush_wishes();
        stage.tap(Code::KeyT);
        stage.catch_up();
        assert_eq!(seen.try_iter().collect::<Vec<_>>(), b"t");
    }

    fn a_composition_driven_through_imm_gives_a_preedit_and_one_commit() {
        let mut stage = Stage::native();
        assert!(with_ime(&stage, |_| ()).is_none(), "the IME is attached during play");
        let window = stage.window.clone();
        let enable = move || window.set_text_input(true).and(window.set_caret_area(PhysicalPosition::new(40, 50), PhysicalSize::new(2, 16)));
        thread::spawn(enable).join().unwrap().unwrap();
        let caret = with_ime(&stage, |context| {
            let mut form = COMPOSITIONFORM::default();
            // SAFETY: `form` is writable.
            unsafe { ImmGetCompositionWindow(context, &mut form) };
            (form.ptCurrentPos.x, form.ptCurrentPos.y)
        });
        assert_eq!(caret, Some((40, 50)));

        let units: Vec<u16> = "にほん".encode_utf16().collect();
        // SAFETY: the length is the text's, in bytes.
        with_ime(&stage, move |context| unsafe { ImmSetCompositionStringW(context, SCS_SETSTR, units.as_ptr().cast(), 6, null(), 0) });
        stage.until("the preedit arrives", |log| log.kinds().any(|kind| matches!(kind, EventKind::Preedit { text, .. } if text == "にほん")));
        // The Enter that ends a composition reaches the window as this.
        os::post(os::hwnd(&stage.window), WM_KEYDOWN, VK_PROCESSKEY.into(), 0x001C_0001);
        // SAFETY: it takes only a handle.
        with_ime(&stage, |context| unsafe { ImmNotifyIME(context, NI_COMPOSITIONSTR, CPS_COMPLETE, 0) });
        os::post(os::hwnd(&stage.window), WM_KEYUP, VK_RETURN.into(), 0xC01C_0001_u32 as i32 as isize);
        stage.catch_up();
        assert_eq!((&*stage.log.text(), stage.log.changes().len()), ("にほん", 0));
        assert!(stage.log.has(&EventKind::Preedit { text: String::new(), cursor: None }));

        stage.window.set_text_input(false).unwrap();
        assert!(with_ime(&stage, |_| ()).is_none());
    }

    fn a_password_field_gets_text_but_no_ime() {
        let mut stage = Stage::native();
        stage.window.set_text_uses_ime(false).and(stage.window.set_text_input(true)).unwrap();
        assert!(with_ime(&stage, |_| ()).is_none());
        stage.tap(Code::KeyT);
        stage.catch_up();
        assert_eq!(stage.log.text(), "t");
        stage.window.set_text_uses_ime(true).unwrap();
        assert!(with_ime(&stage, |_| ()).is_some());
    }

    fn a_sent_layout_change_is_reported() {
        let mut stage = Stage::native();
        // SAFETY: zero means this thread.
        let layout = unsafe { GetKeyboardLayout(0) };
        os::send(os::hwnd(&stage.window), WM_INPUTLANGCHANGE, 0, layout as isize);
        stage.until("it is reported", |log| log.has(&EventKind::LayoutChanged));
    }

    fn a_press_that_windows_calls_a_repeat_after_shift_and_the_numpad_still_arrives() {
        let mut stage = Stage::native();
        let (extended, repeat) = (1 << 24, 1 << 30);
        os::send(os::hwnd(&stage.window), WM_KEYDOWN, VK_UP.into(), 0x0048_0001 | extended | repeat);
        os::send(os::hwnd(&stage.window), WM_KEYDOWN, b'W'.into(), 0x0011_0001 | repeat);
        stage.frame();
        assert_eq!(stage.log.changes(), [key_down(Code::ArrowUp)]);
    }

    fn a_window_that_came_to_the_front_untold_has_the_focus_after_a_wish_or_a_key() {
        let mut stage = Stage::native();
        let window = stage.window.clone();
        let nudges: [fn(&Stage); 2] = [|stage| stage.window.request_focus().unwrap(), |stage| stage.tap(Code::KeyW)];
        for nudge in nudges {
            // The last word of an activation in the background.
            os::send(os::hwnd(&window), WM_NCACTIVATE, 0, 0);
            assert!(!window.is_focused());
            nudge(&stage);
            stage.until("it has the focus", |_| window.is_focused());
        }
        stage.until("the key arrives", |log| log.released(Code::KeyW));
    }
}
