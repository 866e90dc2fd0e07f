//! Input through `SendInput`, on Windows and Wine.

use windows_sys::Win32::UI::Input::KeyboardAndMouse::*;
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::Key;
use crate::Button;
use crate::win32::{is_wine, metric, wait_for_desktop};

pub(crate) struct Injector;

impl Injector {
    pub fn connect() -> Self {
        Self
    }

    pub fn key(&self, key: Key, down: bool) {
        let [prefix, scan] = key.scan.to_be_bytes();
        // Windows derives the virtual key from the scan code, but Wine 8 has to be told.
        let virtual_key = match key.virtual_key {
            // SAFETY: the call takes only numbers.
            0 => (unsafe { MapVirtualKeyW(scan.into(), MAPVK_VSC_TO_VK_EX) }) as u16,
            fixed => fixed,
        };
        let extended = if prefix == 0 { 0 } else { KEYEVENTF_EXTENDEDKEY };
        let flags = KEYEVENTF_SCANCODE | extended | if down { 0 } else { KEYEVENTF_KEYUP };
        let ki = KEYBDINPUT { wVk: virtual_key, wScan: scan.into(), dwFlags: flags, ..Default::default() };
        send(INPUT { r#type: INPUT_KEYBOARD, Anonymous: INPUT_0 { ki } });
    }

    pub fn button(&self, button: Button, down: bool) {
        let (press, release, which) = match button {
            Button::Left => (MOUSEEVENTF_LEFTDOWN, MOUSEEVENTF_LEFTUP, 0),
            Button::Right => (MOUSEEVENTF_RIGHTDOWN, MOUSEEVENTF_RIGHTUP, 0),
            Button::Middle => (MOUSEEVENTF_MIDDLEDOWN, MOUSEEVENTF_MIDDLEUP, 0),
            Button::Back => (MOUSEEVENTF_XDOWN, MOUSEEVENTF_XUP, XBUTTON1),
            Button::Forward => (MOUSEEVENTF_XDOWN, MOUSEEVENTF_XUP, XBUTTON2),
        };
        mouse(if down { press } else { release }, (0, 0), which.into());
    }

    pub fn pointer_to(&self, x: i32, y: i32) {
        // The desktop spans 65,536 units each way. Aiming at the pixel's centre survives the rounding.
        let units =
            |pixel: i32, origin, extent| ((pixel - metric(origin)) * 65_536 + 32_768) / metric(extent);
        let place = (
            units(x, SM_XVIRTUALSCREEN, SM_CXVIRTUALSCREEN),
            units(y, SM_YVIRTUALSCREEN, SM_CYVIRTUALSCREEN),
        );
        let go = || mouse(MOUSEEVENTF_MOVE | MOUSEEVENTF_ABSOLUTE | MOUSEEVENTF_VIRTUALDESK, place, 0);
        go();
        // Wine grabs the X pointer to move it. Its desktop takes the grab for motion to the old place, and
        // may report that last. A second move finds the X pointer in the new place already.
        if is_wine() {
            wait_for_desktop();
            go();
        }
    }

    pub fn pointer_by(&self, dx: i32, dy: i32) {
        mouse(MOUSEEVENTF_MOVE, (dx, dy), 0);
    }

    pub fn wheel(&self, right: i32, up: i32) {
        for (axis, notches) in [(MOUSEEVENTF_HWHEEL, right), (MOUSEEVENTF_WHEEL, up)] {
            if notches != 0 {
                mouse(axis, (0, 0), notches * WHEEL_DELTA.cast_signed());
            }
        }
    }
}

fn mouse(flags: MOUSE_EVENT_FLAGS, (dx, dy): (i32, i32), data: i32) {
    let mi = MOUSEINPUT { dx, dy, mouseData: data.cast_unsigned(), dwFlags: flags, ..Default::default() };
    send(INPUT { r#type: INPUT_MOUSE, Anonymous: INPUT_0 { mi } });
}

fn send(input: INPUT) {
    // SAFETY: `input` is one record of the stated size.
    let sent = unsafe { SendInput(1, &input, size_of::<INPUT>() as i32) };
    assert!(sent == 1 || std::thread::panicking(), "SendInput failed: {}", std::io::Error::last_os_error());
}
