//! Where Wine differs from Windows.

use std::ffi::{CStr, c_char};
use std::ptr::null_mut;
use std::time::Duration;

use windows_sys::Win32::Foundation::HWND;
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleW, GetProcAddress};
use windows_sys::Win32::System::Threading::{AttachThreadInput, GetCurrentThreadId};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::*;
use windows_sys::Win32::UI::WindowsAndMessaging::*;
use windows_sys::{s, w};

use crate::{Code, Desktop, PATIENCE, wait_until};

/// A thread reads X events only between messages, so it is asked several times, with pauses.
const ROUND_TRIPS: usize = 3;
const PAUSE: Duration = Duration::from_micros(500);

/// Whether this program runs under Wine.
pub fn is_wine() -> bool {
    wine_version().is_some()
}

/// The major version of the Wine that this program runs under.
pub fn wine_version() -> Option<u32> {
    // SAFETY: the name ends in NUL.
    let ntdll = unsafe { GetModuleHandleW(w!("ntdll.dll")) };
    // SAFETY: ntdll is never unloaded, and the name ends in NUL.
    let export = unsafe { GetProcAddress(ntdll, s!("wine_get_version")) }?;
    // SAFETY: it takes nothing.
    let text = unsafe { export() } as *const c_char;
    // SAFETY: it returns a static C string, such as "8.0".
    unsafe { CStr::from_ptr(text) }.to_str().ok()?.split('.').next()?.parse().ok()
}

/// Waits until Wine's desktop process has handled the X events sent to it so far.
pub(crate) fn wait_for_desktop() {
    // SAFETY: the call takes no arguments.
    wait_for_thread_of(unsafe { GetDesktopWindow() });
}

fn wait_for_thread_of(hwnd: HWND) {
    for _ in 0..ROUND_TRIPS {
        std::thread::sleep(PAUSE);
        // SAFETY: the message carries no pointer, and the result is optional.
        unsafe {
            SendMessageTimeoutW(hwnd, WM_NULL, 0, 0, SMTO_BLOCK, PATIENCE.as_millis() as u32, null_mut())
        };
    }
}

/// Presses Alt so that it stays down. When a window hears from X of the focus or of a capture's end, Wine
/// replaces the state of the modifiers by that of X, which lacks injected keys.
pub(super) fn hold_alt(desktop: &Desktop, hwnd: isize) {
    wait_until("Alt to stay down", || {
        desktop.key(Code::AltLeft, true);
        if is_wine() {
            wait_for_desktop();
            wait_for_thread_of(hwnd as HWND);
        }
        // SAFETY: it takes no pointer.
        unsafe { GetAsyncKeyState(VK_MENU.into()) < 0 }
    });
}

/// Wine 10 ends a move or resize at the first message that finds the left button up, even one made with the
/// keyboard. So this sets the button's state in the window's thread, which no message tells of.
pub(super) fn feign_left_button(hwnd: isize, down: bool) {
    if wine_version() <= Some(8) {
        return;
    }
    // SAFETY: the call takes no arguments.
    let ours = unsafe { GetCurrentThreadId() };
    // SAFETY: the process id is optional.
    let theirs = unsafe { GetWindowThreadProcessId(hwnd as _, null_mut()) };
    // SAFETY: it takes only numbers, and fails if the window is gone.
    if unsafe { AttachThreadInput(ours, theirs, 1) } != 0 {
        let mut keys = [0; 256];
        // SAFETY: there is room for every key.
        unsafe { GetKeyboardState(keys.as_mut_ptr()) };
        keys[usize::from(VK_LBUTTON)] = u8::from(down) << 7;
        // SAFETY: every key is there.
        unsafe { SetKeyboardState(keys.as_ptr()) };
        // SAFETY: it takes only numbers.
        unsafe { AttachThreadInput(ours, theirs, 0) };
    }
}
