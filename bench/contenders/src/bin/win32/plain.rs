//! The window and its loop.

use std::cell::Cell;
use std::ptr::{null, null_mut};

use anyhow::{Result, ensure};
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, RECT, WPARAM};
use windows_sys::Win32::UI::Input::*;
use windows_sys::Win32::UI::WindowsAndMessaging::*;
use workload::{CENTRE, POSITION, SIZE, Style, TITLE, game};

const STYLE: WINDOW_STYLE = WS_OVERLAPPEDWINDOW | WS_VISIBLE;
const TIMER_ID: usize = 1;
const GENERIC_DESKTOP_PAGE: u16 = 1;
const MOUSE_USAGE: u16 = 2;

thread_local! {
    static IN_MODAL_LOOP: Cell<bool> = const { Cell::new(false) };
}

pub fn run() -> Result<()> {
    let setup = game().setup;
    let known = matches!(setup.style, Style::Documented | Style::Paint | Style::Timer);
    ensure!(known, "Win32 has no {:?} loop", setup.style);
    let hwnd = open()?;
    let mut message = MSG::default();
    loop {
        if game().should_lock() {
            lock_cursor(hwnd)?;
        }
        game().wait(spin_sleep::sleep);
        // SAFETY: `message` is writable.
        while unsafe { PeekMessageW(&mut message, null_mut(), 0, 0, PM_REMOVE) } != 0 {
            // SAFETY: `message` was just retrieved.
            unsafe { TranslateMessage(&message) };
            // SAFETY: as above.
            unsafe { DispatchMessageW(&message) };
        }
        game().frame();
    }
}

fn open() -> Result<HWND> {
    let title: Vec<u16> = TITLE.encode_utf16().chain([0]).collect();
    let (name, none) = (title.as_ptr(), null_mut());
    let class = WNDCLASSW {
        style: CS_HREDRAW | CS_VREDRAW,
        lpfnWndProc: Some(procedure),
        lpszClassName: name,
        ..Default::default()
    };
    // SAFETY: the name ends in NUL, and is copied.
    unsafe { RegisterClassW(&class) };
    let mut frame = RECT { left: 0, top: 0, right: SIZE.0 as i32, bottom: SIZE.1 as i32 };
    // SAFETY: `frame` is writable.
    unsafe { AdjustWindowRect(&mut frame, STYLE, 0) };
    let ((x, y), width, height) = (POSITION, frame.right - frame.left, frame.bottom - frame.top);
    // SAFETY: the name ends in NUL, and outlives the call.
    let hwnd =
        unsafe { CreateWindowExW(0, name, name, STYLE, x, y, width, height, none, none, none, null()) };
    ensure!(!hwnd.is_null(), "cannot open a window: {}", std::io::Error::last_os_error());
    Ok(hwnd)
}

fn lock_cursor(hwnd: HWND) -> Result<()> {
    let mouse = RAWINPUTDEVICE {
        usUsagePage: GENERIC_DESKTOP_PAGE,
        usUsage: MOUSE_USAGE,
        dwFlags: 0,
        hwndTarget: hwnd,
    };
    // SAFETY: there is one device, of the stated size.
    let registered = unsafe { RegisterRawInputDevices(&mouse, 1, size_of_val(&mouse) as u32) };
    ensure!(registered != 0, "cannot get raw input: {}", std::io::Error::last_os_error());
    let (left, top) = CENTRE;
    // SAFETY: the rectangle is read during the call.
    unsafe { ClipCursor(&RECT { left, top, right: left + 1, bottom: top + 1 }) };
    Ok(())
}

fn read_raw_motion(handle: HRAWINPUT) {
    let (mut record, mut room) = (RAWINPUT::default(), size_of::<RAWINPUT>() as u32);
    let header = size_of::<RAWINPUTHEADER>() as u32;
    // SAFETY: `record` is writable for `room` bytes.
    if unsafe { GetRawInputData(handle, RID_INPUT, (&raw mut record).cast(), &mut room, header) } != u32::MAX
    {
        // SAFETY: only the mouse was asked for.
        game().input().add_motion(unsafe { record.data.mouse.lLastX }.into());
    }
}

fn set_modal(hwnd: HWND, modal: bool) {
    IN_MODAL_LOOP.set(modal);
    if modal && game().setup.style == Style::Timer {
        // SAFETY: with no callback, the timer only sends messages.
        unsafe { SetTimer(hwnd, TIMER_ID, USER_TIMER_MINIMUM, None) };
    } else {
        // SAFETY: the call takes no pointer.
        unsafe { KillTimer(hwnd, TIMER_ID) };
    }
}

unsafe extern "system" fn procedure(hwnd: HWND, message: u32, wparam: WPARAM, lparam: LPARAM) -> LRESULT {
    match (message, game().setup.style) {
        (WM_INPUT, _) => read_raw_motion(lparam as HRAWINPUT),
        (WM_SIZE, _) => game().input().size = (lparam as u32 & 0xFFFF, lparam as u32 >> 16),
        (WM_ENTERSIZEMOVE | WM_ENTERMENULOOP, _) => set_modal(hwnd, true),
        (WM_EXITSIZEMOVE | WM_EXITMENULOOP, _) => set_modal(hwnd, false),
        (WM_PAINT, Style::Paint) | (WM_TIMER, Style::Timer) if IN_MODAL_LOOP.get() => {
            game().wait(spin_sleep::sleep);
            game().frame();
        }
        _ => {}
    }
    // SAFETY: the arguments are the system's own.
    unsafe { DefWindowProcW(hwnd, message, wparam, lparam) }
}
