//! Spares winit a fault of Wine's, so that it sleeps as it does on Windows.
//!
//! winit's helper window asks for a paint after each of its messages, and ignores it. Once Wine has delivered
//! such a paint, it says for ever that another is waiting, and each wait ends at once. A window without
//! `WS_VISIBLE` gets none.

use std::ptr::{null, null_mut};

use windows_sys::Win32::Graphics::Gdi::{RDW_NOINTERNALPAINT, RedrawWindow};
use windows_sys::Win32::UI::WindowsAndMessaging::*;

pub fn hide_helper_window() {
    // SAFETY: the name ends in NUL, and null means any title.
    let hwnd = unsafe { FindWindowW(windows_sys::w!("Winit Thread Event Target"), null()) };
    assert!(!hwnd.is_null(), "winit no longer has its helper window");
    // winit must not see the style change, or it would ask for one last paint.
    // SAFETY: the default procedure can handle any message.
    let procedure = unsafe { SetWindowLongPtrW(hwnd, GWLP_WNDPROC, DefWindowProcW as *const () as isize) };
    // SAFETY: null means the whole window.
    unsafe { RedrawWindow(hwnd, null(), null_mut(), RDW_NOINTERNALPAINT) };
    // SAFETY: the style is the window's own, less `WS_VISIBLE`.
    unsafe { SetWindowLongPtrW(hwnd, GWL_STYLE, WS_POPUP as isize) };
    // SAFETY: this is the procedure that the window had.
    unsafe { SetWindowLongPtrW(hwnd, GWLP_WNDPROC, procedure) };
}
