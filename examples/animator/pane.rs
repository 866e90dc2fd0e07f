//! An ordinary child window, which draws its scene when it gets `WM_PAINT`.

use std::cell::Cell;
use std::ptr::null;
use std::time::Duration;

use tiny_skia::Pixmap;
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, RECT, WPARAM};
use windows_sys::Win32::Graphics::Gdi::*;
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use crate::scenes::{Canvas, SCENES};

thread_local! {
    static CLOCK: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// One update: moves the scenes on, and leaves the painting to the message loop.
pub fn advance(panes: &[HWND], delta: Duration) {
    CLOCK.set(CLOCK.get() + delta);
    for &pane in panes {
        // SAFETY: no rectangle means the whole window.
        unsafe { InvalidateRect(pane, null(), 0) };
    }
}

pub extern "system" fn procedure(hwnd: HWND, id: u32, wparam: WPARAM, lparam: LPARAM) -> LRESULT {
    match id {
        WM_PAINT => paint(hwnd),
        // The scene covers everything, so erasing would only flicker.
        WM_ERASEBKGND => {}
        // SAFETY: the arguments are the system's own.
        _ => return unsafe { DefWindowProcW(hwnd, id, wparam, lparam) },
    }
    0
}

fn paint(hwnd: HWND) {
    let (mut painting, mut area) = (PAINTSTRUCT::default(), RECT::default());
    // SAFETY: `painting` is writable.
    let context = unsafe { BeginPaint(hwnd, &mut painting) };
    // SAFETY: `area` is writable.
    unsafe { GetClientRect(hwnd, &mut area) };
    if let Some(mut pixmap) = Pixmap::new(area.right as u32, area.bottom as u32) {
        // SAFETY: it takes no pointer.
        let scene = SCENES[unsafe { GetDlgCtrlID(hwnd) } as usize];
        scene(&mut Canvas::new(&mut pixmap), CLOCK.get().as_secs_f32());
        show(&pixmap, context);
    }
    // SAFETY: `painting` is what `BeginPaint` filled in.
    unsafe { EndPaint(hwnd, &painting) };
}

fn show(pixmap: &Pixmap, context: HDC) {
    let (width, height, pixels) = (pixmap.width(), pixmap.height(), pixmap.data().as_ptr().cast());
    let header = BITMAPINFOHEADER {
        biSize: size_of::<BITMAPINFOHEADER>() as u32,
        biWidth: width as i32,
        biHeight: -(height as i32),
        biPlanes: 1,
        biBitCount: 32,
        ..Default::default()
    };
    let format = BITMAPINFO { bmiHeader: header, ..Default::default() };
    // SAFETY: `format` describes the pixmap's pixels.
    unsafe {
        SetDIBitsToDevice(context, 0, 0, width, height, 0, 0, 0, height, pixels, &format, DIB_RGB_COLORS)
    };
}
