//! The control: a window pumped by the thread that draws, as in most programs.

use std::marker::PhantomData;
use std::num::NonZeroIsize;
use std::ptr::{null, null_mut};

use raw_window_handle::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, Win32WindowHandle, WindowHandle,
};
use windows_sys::Win32::Foundation::{HINSTANCE, HWND, LPARAM, LRESULT, RECT, WPARAM};
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::UI::WindowsAndMessaging::*;
use windows_sys::core::PCWSTR;

use super::{client_rect, wide};

const CLASS: PCWSTR = windows_sys::w!("freewheel-rig-naive");
const STYLE: WINDOW_STYLE = WS_OVERLAPPEDWINDOW | WS_VISIBLE;
/// Clear of the screen's edges, so that every part of the frame can be gripped.
const POSITION: i32 = 60;

/// A plain Win32 window whose [`pump`](Self::pump) does not return during a modal loop.
pub struct NaiveWindow {
    hwnd: NonZeroIsize,
    /// Only the thread that made a window may pump or destroy it.
    _stays_on_its_thread: PhantomData<HWND>,
}

impl NaiveWindow {
    /// Shows a window with contents of that many pixels.
    pub fn new(title: &str, width: u32, height: u32) -> Self {
        let class = WNDCLASSW {
            lpfnWndProc: Some(procedure),
            hInstance: instance(),
            // SAFETY: the arrow is one of the system's cursors.
            hCursor: unsafe { LoadCursorW(null_mut(), IDC_ARROW) },
            lpszClassName: CLASS,
            ..Default::default()
        };
        // SAFETY: the name is static. For later windows this fails harmlessly, as the class exists.
        unsafe { RegisterClassW(&class) };

        let mut frame = RECT { left: 0, top: 0, right: width as i32, bottom: height as i32 };
        // SAFETY: `frame` is writable.
        unsafe { AdjustWindowRect(&mut frame, STYLE, 0) };
        let (title, at, size, none) = (wide(title), POSITION, crate::Rect::from(frame), null_mut());
        let (name, width, height) = (title.as_ptr(), size.width, size.height);
        // SAFETY: both strings end in NUL and outlive the call.
        let hwnd = unsafe {
            CreateWindowExW(0, CLASS, name, STYLE, at, at, width, height, none, none, instance(), null())
        };
        let Some(hwnd) = NonZeroIsize::new(hwnd as isize) else {
            panic!("cannot create a window: {}", std::io::Error::last_os_error());
        };
        Self { hwnd, _stays_on_its_thread: PhantomData }
    }

    /// Dispatches every waiting message of this thread.
    pub fn pump(&self) {
        let mut message = MSG::default();
        // SAFETY: `message` is writable.
        while unsafe { PeekMessageW(&mut message, null_mut(), 0, 0, PM_REMOVE) } != 0 {
            // SAFETY: `message` was just retrieved.
            unsafe { TranslateMessage(&message) };
            // SAFETY: as above.
            unsafe { DispatchMessageW(&message) };
        }
    }

    /// The window's handle, for gestures.
    pub fn hwnd(&self) -> isize {
        self.hwnd.get()
    }

    /// The width and height of the contents, which are zero while the window is minimised.
    pub fn size(&self) -> (u32, u32) {
        let contents = client_rect(self.hwnd());
        (contents.width as u32, contents.height as u32)
    }

    /// Whether the user has asked to close the window. It stays open until it is dropped.
    pub fn is_closed(&self) -> bool {
        // SAFETY: the window lives as long as `self`.
        unsafe { GetWindowLongPtrW(self.hwnd() as HWND, GWLP_USERDATA) != 0 }
    }
}

impl Drop for NaiveWindow {
    fn drop(&mut self) {
        // SAFETY: this thread made the window, and nothing else destroys it.
        unsafe { DestroyWindow(self.hwnd() as HWND) };
    }
}

impl HasWindowHandle for NaiveWindow {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        let mut handle = Win32WindowHandle::new(self.hwnd);
        handle.hinstance = NonZeroIsize::new(instance() as isize);
        // SAFETY: the window lives as long as `self`.
        Ok(unsafe { WindowHandle::borrow_raw(handle.into()) })
    }
}

impl HasDisplayHandle for NaiveWindow {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        Ok(DisplayHandle::windows())
    }
}

fn instance() -> HINSTANCE {
    // SAFETY: null names the running program.
    unsafe { GetModuleHandleW(null()) }
}

unsafe extern "system" fn procedure(hwnd: HWND, message: u32, wparam: WPARAM, lparam: LPARAM) -> LRESULT {
    if message == WM_CLOSE {
        // SAFETY: the user data holds only this flag.
        unsafe { SetWindowLongPtrW(hwnd, GWLP_USERDATA, 1) };
        return 0;
    }
    // SAFETY: the arguments are the system's own.
    unsafe { DefWindowProcW(hwnd, message, wparam, lparam) }
}
