//! The main window, its menus and its loop. Only [`run`] and [`on_command`] know of freewheel.

use std::cell::RefCell;
use std::ptr::{null, null_mut};

use freewheel::{Animator, Pace};
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, RECT, WPARAM};
use windows_sys::Win32::Graphics::Gdi::CreateSolidBrush;
use windows_sys::Win32::UI::WindowsAndMessaging::*;
use windows_sys::core::PCWSTR;
use windows_sys::w;

use crate::pane;
use crate::scenes::SCENES;

const GAP: i32 = 8;
const GAP_COLOR: u32 = 0x0014_0C08;

const EXIT: usize = 1;
const PAUSE: usize = 2;
const ABOUT: usize = 3;
/// The command of the first of [`PACES`].
const FIRST_PACE: usize = 10;

const PACES: [(PCWSTR, Pace); 5] = [
    (w!("The &display's"), Pace::Display),
    (w!("&30 Hz"), Pace::Rate(30.0)),
    (w!("&120 Hz"), Pace::Rate(120.0)),
    (w!("&240 Hz"), Pace::Rate(240.0)),
    (w!("&Full speed"), Pace::Unlimited),
];

thread_local! {
    static ANIMATOR: RefCell<Option<Animator>> = const { RefCell::new(None) };
}

pub fn run() -> freewheel::Result<()> {
    let panes = create_windows();
    ANIMATOR.set(Some(Animator::start(Pace::Display, move |time| pane::advance(&panes, time.delta))?));

    let mut message = MSG::default();
    // SAFETY: `message` is writable.
    while unsafe { GetMessageW(&mut message, null_mut(), 0, 0) } > 0 {
        // SAFETY: `message` was just retrieved.
        unsafe { TranslateMessage(&message) };
        // SAFETY: as above.
        unsafe { DispatchMessageW(&message) };
    }
    ANIMATOR.take().map_or(Ok(()), Animator::stop)
}

fn on_command(hwnd: HWND, command: usize, animator: &Animator) -> freewheel::Result<()> {
    // SAFETY: it takes no pointer.
    let menu = unsafe { GetMenu(hwnd) };
    match command {
        // SAFETY: this thread made the window.
        EXIT => _ = unsafe { DestroyWindow(hwnd) },
        ABOUT => {
            let text = w!("This box runs a message loop of its own.\nThe animation has not noticed.");
            // SAFETY: both strings end in a NUL.
            unsafe { MessageBoxW(hwnd, text, w!("About the animator"), MB_ICONINFORMATION) };
        }
        PAUSE => {
            if animator.is_paused() {
                animator.resume()?;
            } else {
                animator.pause();
            }
            let check = if animator.is_paused() { MF_CHECKED } else { MF_UNCHECKED };
            // SAFETY: it takes no pointer.
            unsafe { CheckMenuItem(menu, PAUSE as u32, check) };
        }
        _ => {
            if let Some(&(_, pace)) = PACES.get(command.wrapping_sub(FIRST_PACE)) {
                animator.set_pace(pace)?;
                check_pace(menu, command);
            }
        }
    }
    Ok(())
}

extern "system" fn procedure(hwnd: HWND, id: u32, wparam: WPARAM, lparam: LPARAM) -> LRESULT {
    match id {
        WM_SIZE => lay_out(hwnd),
        WM_COMMAND => ANIMATOR.with_borrow(|animator| {
            if animator.as_ref().is_some_and(|animator| on_command(hwnd, wparam & 0xFFFF, animator).is_err())
            {
                // The callback has panicked, which `run` will report.
                quit();
            }
        }),
        WM_DESTROY => quit(),
        // SAFETY: the arguments are the system's own.
        _ => return unsafe { DefWindowProcW(hwnd, id, wparam, lparam) },
    }
    0
}

fn quit() {
    // SAFETY: it takes no pointer.
    unsafe { PostQuitMessage(0) };
}

/// Shows the main window, and returns its children.
fn create_windows() -> Vec<HWND> {
    let (main, child) = (w!("animator"), w!("pane"));
    register(main, procedure);
    register(child, pane::procedure);
    let create = |class, title, style, parent, menu| {
        // SAFETY: both strings end in a NUL.
        let hwnd = unsafe {
            CreateWindowExW(0, class, title, style, 80, 60, 800, 600, parent, menu, null_mut(), null())
        };
        assert!(!hwnd.is_null(), "cannot create a window: {}", std::io::Error::last_os_error());
        hwnd
    };
    let style = WS_OVERLAPPEDWINDOW | WS_CLIPCHILDREN;
    let window = create(main, w!("freewheel animator"), style, null_mut(), menu_bar());
    // A child's menu is its number, which picks its scene.
    let panes = (0..SCENES.len()).map(|id| create(child, w!(""), WS_CHILD | WS_VISIBLE, window, id as HMENU));
    let panes = panes.collect();
    lay_out(window);
    // SAFETY: it takes no pointer.
    unsafe { ShowWindow(window, SW_SHOW) };
    panes
}

fn register(name: PCWSTR, procedure: extern "system" fn(HWND, u32, WPARAM, LPARAM) -> LRESULT) {
    let class = WNDCLASSW {
        style: CS_HREDRAW | CS_VREDRAW,
        lpfnWndProc: Some(procedure),
        // SAFETY: the arrow is one of the system's cursors.
        hCursor: unsafe { LoadCursorW(null_mut(), IDC_ARROW) },
        // SAFETY: it takes no pointer.
        hbrBackground: unsafe { CreateSolidBrush(GAP_COLOR) },
        lpszClassName: name,
        ..WNDCLASSW::default()
    };
    // SAFETY: the name ends in a NUL.
    unsafe { RegisterClassW(&class) };
}

fn menu_bar() -> HMENU {
    let paces = PACES.iter().zip(FIRST_PACE..).map(|(&(label, _), command)| (label, command));
    let menus = [
        (w!("&File"), vec![(w!("E&xit"), EXIT)]),
        (w!("&Animation"), vec![(w!("&Pause"), PAUSE)]),
        (w!("&Rate"), paces.collect()),
        (w!("&Help"), vec![(w!("&About..."), ABOUT)]),
    ];
    // SAFETY: it takes no arguments.
    let bar = unsafe { CreateMenu() };
    for (title, items) in menus {
        // SAFETY: it takes no arguments.
        let menu = unsafe { CreatePopupMenu() };
        for (label, command) in items {
            // SAFETY: the label ends in a NUL.
            unsafe { AppendMenuW(menu, MF_STRING, command, label) };
        }
        // SAFETY: the title ends in a NUL.
        unsafe { AppendMenuW(bar, MF_POPUP, menu as usize, title) };
    }
    check_pace(bar, FIRST_PACE);
    bar
}

fn check_pace(menu: HMENU, command: usize) {
    let (first, last) = (FIRST_PACE as u32, (FIRST_PACE + PACES.len() - 1) as u32);
    // SAFETY: it takes no pointer.
    unsafe { CheckMenuRadioItem(menu, first, last, command as u32, MF_BYCOMMAND) };
}

/// Two panes by two.
fn lay_out(window: HWND) {
    let mut area = RECT::default();
    // SAFETY: `area` is writable.
    unsafe { GetClientRect(window, &mut area) };
    let (width, height) = ((area.right - 3 * GAP) / 2, (area.bottom - 3 * GAP) / 2);
    for id in 0..SCENES.len() as i32 {
        let (x, y) = (GAP + id % 2 * (width + GAP), GAP + id / 2 * (height + GAP));
        // SAFETY: it takes no pointer.
        let pane = unsafe { GetDlgItem(window, id) };
        // SAFETY: as above.
        unsafe { MoveWindow(pane, x, y, width, height, 1) };
    }
}
