//! The Win32 calls that tests make, as another program or a renderer would.

use std::ptr::null_mut;

use freewheel::Window;
use freewheel::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use windows_sys::Win32::Foundation::{HWND, RECT};
use windows_sys::Win32::UI::WindowsAndMessaging::*;
use windows_sys::w;

pub const DIALOG_TITLE: &str = "freewheel dialog";

pub fn hwnd(window: &Window) -> isize {
    match window.window_handle().unwrap().as_raw() {
        RawWindowHandle::Win32(handle) => handle.hwnd.get(),
        other => panic!("{other:?} is no Win32 handle"),
    }
}

pub fn exists(hwnd: isize) -> bool {
    // SAFETY: it takes only a handle.
    unsafe { IsWindow(hwnd as HWND) != 0 }
}

pub fn is_visible(hwnd: isize) -> bool {
    // SAFETY: it takes only a handle.
    unsafe { IsWindowVisible(hwnd as HWND) != 0 }
}

pub fn is_hung(hwnd: isize) -> bool {
    // SAFETY: it takes only a handle.
    unsafe { IsHungAppWindow(hwnd as HWND) != 0 }
}

/// Read without sending a message, which would itself run the window's thread.
pub fn title(hwnd: isize) -> String {
    let mut text = [0; 128];
    // SAFETY: `text` has the stated room.
    let length = unsafe { InternalGetWindowText(hwnd as HWND, text.as_mut_ptr(), text.len() as i32) };
    String::from_utf16_lossy(&text[..length as usize])
}

pub fn post(hwnd: isize, message: u32, wparam: usize, lparam: isize) {
    // SAFETY: no test posts a pointer.
    assert_ne!(unsafe { PostMessageW(hwnd as HWND, message, wparam, lparam) }, 0);
}

pub fn send(hwnd: isize, message: u32, wparam: usize, lparam: isize) -> isize {
    // SAFETY: a test that sends a pointer keeps its target alive.
    unsafe { SendMessageW(hwnd as HWND, message, wparam, lparam) }
}

/// Sets the size of the frame, and waits for the window's thread to agree.
pub fn set_frame_size(hwnd: isize, width: i32, height: i32) {
    // SAFETY: it takes only handles.
    unsafe { SetWindowPos(hwnd as HWND, null_mut(), 0, 0, width, height, SWP_NOMOVE | SWP_NOZORDER) };
}

/// Moves the frame, as Win+Shift+Arrow does.
pub fn move_frame(hwnd: isize, x: i32, y: i32) {
    // SAFETY: it takes only handles.
    unsafe { SetWindowPos(hwnd as HWND, null_mut(), x, y, 0, 0, SWP_NOSIZE | SWP_NOZORDER) };
}

pub fn message_box(owner: isize) {
    // SAFETY: both strings are constants that end in a NUL.
    unsafe { MessageBoxW(owner as HWND, w!("Press Enter."), w!("freewheel dialog"), MB_OK) };
}

/// The rectangle that the cursor is held in.
pub fn cursor_limits() -> freewheel_rig::Rect {
    let mut rect = RECT::default();
    // SAFETY: `rect` is writable.
    unsafe { GetClipCursor(&mut rect) };
    freewheel_rig::Rect {
        x: rect.left,
        y: rect.top,
        width: rect.right - rect.left,
        height: rect.bottom - rect.top,
    }
}

/// The cursor that this thread shows, or zero.
pub fn cursor() -> isize {
    // SAFETY: it takes nothing.
    unsafe { GetCursor() as isize }
}

pub fn system_cursor(name: *const u16) -> isize {
    // SAFETY: the name is one of the system's constants.
    unsafe { LoadCursorW(null_mut(), name) as isize }
}
