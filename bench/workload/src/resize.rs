//! Times each step of a resize from outside the library, by standing in front of its window procedure.

use std::sync::OnceLock;

use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use crate::game::lock;
use crate::{ResizeStep, game, os};

static LIBRARY_PROCEDURE: OnceLock<WNDPROC> = OnceLock::new();

pub(crate) fn watch(hwnd: isize) {
    // SAFETY: the window is this process's, and `procedure` passes every message on.
    let address = unsafe { SetWindowLongPtrW(hwnd as HWND, GWLP_WNDPROC, procedure as *const () as isize) };
    assert!(address != 0, "the window to watch is gone");
    // SAFETY: the value goes only to `CallWindowProcW`, which takes whatever the call above returns.
    LIBRARY_PROCEDURE.get_or_init(|| unsafe { std::mem::transmute::<isize, WNDPROC>(address) });
}

unsafe extern "system" fn procedure(hwnd: HWND, message: u32, wparam: WPARAM, lparam: LPARAM) -> LRESULT {
    let resized = message == WM_WINDOWPOSCHANGED && {
        // SAFETY: this message points at a `WINDOWPOS`.
        let change = unsafe { &*(lparam as *const WINDOWPOS) };
        change.flags & SWP_NOSIZE == 0
    };
    let step = resized.then(|| (os::now(), freewheel_rig::client_rect(hwnd as isize)));
    // SAFETY: the arguments are the system's own.
    let result = unsafe { CallWindowProcW(*LIBRARY_PROCEDURE.wait(), hwnd, message, wparam, lparam) };
    if let Some((began, content)) = step {
        let size = (content.width as u32, content.height as u32);
        lock(&game().recording).resize_steps.push(ResizeStep { began, ended: os::now(), size });
    }
    result
}
