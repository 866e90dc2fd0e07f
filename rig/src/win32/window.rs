//! Finds and inspects windows of any thread or process. A window is named by its `HWND`, as an `isize`.

use std::ptr::{null, null_mut};

use windows_sys::Win32::Foundation::{HWND, POINT, RECT};
use windows_sys::Win32::Graphics::Gdi::ClientToScreen;
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::wide;
use crate::{PATIENCE, Rect, wait_for, wait_until};

impl From<RECT> for Rect {
    fn from(RECT { left, top, right, bottom }: RECT) -> Self {
        Self { x: left, y: top, width: right - left, height: bottom - top }
    }
}

/// A loop inside the system that keeps a window's thread from its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModalLoop {
    /// The window is being moved or resized.
    MoveSize,
    /// A menu is open.
    Menu,
    /// The thread has captured the pointer, which is the only sign of a press held on the caption.
    Capture,
}

/// The modal loop that the window's thread is in, according to `GetGUIThreadInfo`.
pub fn modal_loop(hwnd: isize) -> Option<ModalLoop> {
    let info = thread_info(hwnd)?;
    if info.flags & GUI_INMOVESIZE != 0 {
        Some(ModalLoop::MoveSize)
    } else if info.flags & GUI_INMENUMODE != 0 {
        Some(ModalLoop::Menu)
    } else {
        (!info.hwndCapture.is_null()).then_some(ModalLoop::Capture)
    }
}

/// Waits for a visible top-level window whose title starts with `title`.
#[track_caller]
pub fn find_window(title: &str) -> isize {
    // SAFETY: null asks for any class and any title, and a stale `after` only ends the search.
    let next = |after: HWND| Some(unsafe { FindWindowExW(null_mut(), after, null(), null()) } as isize);
    wait_for(&format!("a window titled `{title}`"), || {
        std::iter::successors(next(null_mut()), |&hwnd| next(hwnd as HWND))
            .take_while(|&hwnd| hwnd != 0)
            .find(|&hwnd| is_visible(hwnd) && has_title(hwnd, title))
    })
}

/// Brings a window to the front and waits until it has the keyboard. Its thread must be pumping.
#[track_caller]
pub fn focus(hwnd: isize) {
    wait_until("the window to take the focus", || {
        // SAFETY: the call takes no arguments.
        let in_front = unsafe { GetForegroundWindow() } as isize == hwnd;
        if !in_front {
            // Windows lets only the source of the latest input change the foreground window.
            crate::input::Injector.pointer_by(0, 0);
            // SAFETY: a stale handle only makes the call fail.
            unsafe { SetForegroundWindow(hwnd as HWND) };
        }
        // In a dialog it is a child that has the focus.
        in_front
            && thread_info(hwnd)
                .is_some_and(|info| info.hwndActive as isize == hwnd && !info.hwndFocus.is_null())
    });
}

/// Asks a window to close, as its Close button does.
#[track_caller]
pub fn request_close(hwnd: isize) {
    post_system_command(hwnd, SC_CLOSE);
}

/// Where a window is, frame included.
#[track_caller]
pub fn window_rect(hwnd: isize) -> Rect {
    let mut rect = RECT::default();
    // SAFETY: `rect` is writable.
    assert!(unsafe { GetWindowRect(hwnd as HWND, &mut rect) } != 0, "the window is gone");
    rect.into()
}

/// Where a window's contents are on the screen.
#[track_caller]
pub fn client_rect(hwnd: isize) -> Rect {
    let (mut rect, mut origin) = (RECT::default(), POINT::default());
    // SAFETY: `rect` is writable.
    assert!(unsafe { GetClientRect(hwnd as HWND, &mut rect) } != 0, "the window is gone");
    // SAFETY: `origin` is writable.
    unsafe { ClientToScreen(hwnd as HWND, &mut origin) };
    Rect { x: origin.x, y: origin.y, ..rect.into() }
}

/// The pixel of the screen that the pointer is on.
pub fn pointer() -> (i32, i32) {
    let mut point = POINT::default();
    // SAFETY: `point` is writable.
    unsafe { GetCursorPos(&mut point) };
    (point.x, point.y)
}

pub(super) fn title_bar_rect(hwnd: isize) -> Rect {
    let mut info = TITLEBARINFO { cbSize: size_of::<TITLEBARINFO>() as u32, ..Default::default() };
    // SAFETY: `info` is writable and states its size.
    assert!(unsafe { GetTitleBarInfo(hwnd as HWND, &mut info) } != 0, "the window is gone");
    info.rcTitleBar.into()
}

/// Which part of itself the window says is at that pixel: one of the `HT*` numbers.
pub(super) fn hit_test(hwnd: isize, (x, y): (i32, i32)) -> u32 {
    let point = ((y as isize & 0xFFFF) << 16) | (x as isize & 0xFFFF);
    let (limit, mut part) = (PATIENCE.as_millis() as u32, 0);
    // SAFETY: the message carries no pointer, and `part` is writable.
    let answered =
        unsafe { SendMessageTimeoutW(hwnd as HWND, WM_NCHITTEST, 0, point, SMTO_NORMAL, limit, &mut part) };
    assert!(answered != 0, "the window does not answer messages");
    part as u32
}

#[track_caller]
pub(super) fn post_system_command(hwnd: isize, command: u32) {
    // SAFETY: the message carries no pointer.
    let posted = unsafe { PostMessageW(hwnd as HWND, WM_SYSCOMMAND, command as usize, 0) };
    assert!(posted != 0, "the window is gone");
}

fn thread_info(hwnd: isize) -> Option<GUITHREADINFO> {
    // SAFETY: the process id is optional.
    let thread = unsafe { GetWindowThreadProcessId(hwnd as HWND, null_mut()) };
    let mut info = GUITHREADINFO { cbSize: size_of::<GUITHREADINFO>() as u32, ..Default::default() };
    // SAFETY: `info` is writable and states its size. Thread zero would mean the foreground thread.
    (thread != 0 && unsafe { GetGUIThreadInfo(thread, &mut info) } != 0).then_some(info)
}

fn is_visible(hwnd: isize) -> bool {
    // SAFETY: a stale handle only makes the call fail.
    unsafe { IsWindowVisible(hwnd as HWND) != 0 }
}

fn has_title(hwnd: isize, start: &str) -> bool {
    let wanted = wide(start);
    let mut found = vec![0; wanted.len()];
    // SAFETY: `found` has the stated length. The call sends no message, so a frozen window cannot block it.
    unsafe { InternalGetWindowText(hwnd as HWND, found.as_mut_ptr(), found.len() as i32) };
    found == wanted
}
