//! Where Wine differs from Windows.

use std::ptr::null_mut;
use std::time::Duration;

use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleW, GetProcAddress};
use windows_sys::Win32::UI::WindowsAndMessaging::*;
use windows_sys::{s, w};

use crate::PATIENCE;

/// The desktop reads X events only between messages, so it is asked several times, with pauses.
const DESKTOP_ROUND_TRIPS: usize = 3;
const PAUSE: Duration = Duration::from_micros(500);

/// Whether this program runs under Wine.
pub fn is_wine() -> bool {
    // SAFETY: the name ends in NUL.
    let ntdll = unsafe { GetModuleHandleW(w!("ntdll.dll")) };
    // SAFETY: ntdll is never unloaded, and the name ends in NUL.
    unsafe { GetProcAddress(ntdll, s!("wine_get_version")) }.is_some()
}

/// Waits until Wine's desktop process has handled the X events sent to it so far.
pub(crate) fn wait_for_desktop() {
    // SAFETY: the call takes no arguments.
    let desktop = unsafe { GetDesktopWindow() };
    for _ in 0..DESKTOP_ROUND_TRIPS {
        std::thread::sleep(PAUSE);
        // SAFETY: the message carries no pointer, and the result is optional.
        unsafe {
            SendMessageTimeoutW(desktop, WM_NULL, 0, 0, SMTO_BLOCK, PATIENCE.as_millis() as u32, null_mut())
        };
    }
}
