//! Fake devices beside the real event thread.

use freewheel_rig::{Desktop, Gesture, find_window, focus};
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::fake::{Fake, frames_until};
use crate::{App, Code, GamepadButton, WindowOptions};

#[allow(unsafe_code)]
fn announce_device_change(hwnd: isize) {
    // SAFETY: this kind of change carries no pointer.
    let sent = unsafe { SendNotifyMessageW(hwnd as _, WM_DEVICECHANGE, DBT_DEVNODES_CHANGED as usize, 0) };
    assert_ne!(sent, 0);
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn typing_goes_on_while_a_device_change_hangs_in_a_fake_scan() {
    let desktop = Desktop::take();
    let (mut app, fake, _) = Fake::with_one_pad_on(App::new().unwrap());
    let _window = app.create_window(WindowOptions::new("freewheel slow scan")).unwrap();
    let hwnd = find_window("freewheel slow scan");
    focus(hwnd);

    let scan = fake.hold_next_scan(|| announce_device_change(hwnd));
    for code in [Code::KeyA, Code::KeyB, Code::KeyC] {
        desktop.tap(code);
        announce_device_change(hwnd);
        frames_until(&mut app, "the key", |frame| frame.input().released(code));
    }
    fake.press(0, GamepadButton::South, true);
    frames_until(&mut app, "the button", |frame| frame.input().pressed(GamepadButton::South));
    assert_eq!(scan.thread(), "freewheel gamepad scan");

    fake.plug(3);
    drop(scan);
    frames_until(&mut app, "the second pad", |frame| frame.input().gamepads().len() == 2);
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_fake_pad_is_read_in_every_modal_loop() {
    let desktop = Desktop::take();
    let (mut app, fake, _) = Fake::with_one_pad_on(App::new().unwrap());
    let _window = app.create_window(WindowOptions::new("freewheel modal pad")).unwrap();
    let hwnd = find_window("freewheel modal pad");
    for gesture in Gesture::ALL {
        let active = gesture.begin(&desktop, hwnd);
        for down in [true, false] {
            fake.press(0, GamepadButton::West, down);
            frames_until(&mut app, "the button", |frame| frame.input().held(GamepadButton::West) == down);
        }
        assert!(active.is_in_loop(), "{gesture:?} ended early");
        active.end();
    }
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn real_xinput_starts_and_takes_a_device_change_with_or_without_a_pad() {
    let _desktop = Desktop::take();
    let mut app = App::new().unwrap();
    app.enable_gamepads().unwrap();
    let _window = app.create_window(WindowOptions::new("freewheel xinput")).unwrap();
    announce_device_change(find_window("freewheel xinput"));
    frames_until(&mut app, "thirty frames", |frame| frame.time().index == 30);
}
