//! Window classes that clean up after themselves, and the window that only takes messages.

use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicU32, Ordering};

use windows_sys::Win32::Foundation::{HINSTANCE, HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::System::LibraryLoader::*;
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::{last_error, wide};
use crate::Result;

pub(crate) type Procedure = extern "system" fn(HWND, u32, WPARAM, LPARAM) -> LRESULT;

/// Its address tells apart the copies of freewheel in one process, and its value the classes of each.
static CLASSES_MADE: AtomicU32 = AtomicU32::new(0);

/// The executable or DLL that holds this code.
pub(super) fn this_module() -> HINSTANCE {
    let mut module = null_mut();
    let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    // SAFETY: with these flags the second argument is only an address, and it lies in a loaded module.
    unsafe { GetModuleHandleExW(flags, CLASSES_MADE.as_ptr().cast(), &mut module) };
    module
}

/// A class with a name of its own. Drop it after its windows.
pub(super) struct Class {
    name: Vec<u16>,
}

impl Class {
    /// Without `CS_OWNDC`. A window would then be erased through the device context that its renderer holds,
    /// and of two threads that use one at the same moment, one fails.
    pub(super) fn register(procedure: Procedure) -> Result<Self> {
        let number = CLASSES_MADE.fetch_add(1, Ordering::Relaxed);
        let name = wide(&format!("freewheel {:p} {number}", &CLASSES_MADE));
        let class = WNDCLASSW {
            lpfnWndProc: Some(procedure),
            hInstance: this_module(),
            lpszClassName: name.as_ptr(),
            ..WNDCLASSW::default()
        };
        // SAFETY: the name ends in a NUL, and the call copies it.
        if unsafe { RegisterClassW(&class) } == 0 {
            return Err(last_error("register a window class"));
        }
        Ok(Self { name })
    }

    /// A hidden window, placed by the system unless `position` is given.
    pub(super) fn create(
        &self,
        title: &str,
        style: u32,
        position: Option<(i32, i32)>,
        parent: HWND,
    ) -> Result<HWND> {
        let (class, title, module) = (self.name.as_ptr(), wide(title), this_module());
        let ((x, y), side) = (position.unwrap_or((CW_USEDEFAULT, CW_USEDEFAULT)), CW_USEDEFAULT);
        // SAFETY: both strings end in a NUL and outlive the call.
        let hwnd = unsafe {
            CreateWindowExW(
                0,
                class,
                title.as_ptr(),
                style,
                x,
                y,
                side,
                side,
                parent,
                null_mut(),
                module,
                null(),
            )
        };
        if hwnd.is_null() { Err(last_error("create a window")) } else { Ok(hwnd) }
    }
}

impl Drop for Class {
    fn drop(&mut self) {
        // SAFETY: the name ends in a NUL.
        unsafe { UnregisterClassW(self.name.as_ptr(), this_module()) };
    }
}

/// An address for messages that every loop on this thread delivers. Modal loops drop thread messages.
pub(crate) struct MessageWindow {
    pub(crate) hwnd: HWND,
    _class: Class,
}

impl MessageWindow {
    pub(crate) fn new(procedure: Procedure) -> Result<Self> {
        let class = Class::register(procedure)?;
        Ok(Self { hwnd: class.create("", 0, None, HWND_MESSAGE)?, _class: class })
    }
}

impl Drop for MessageWindow {
    fn drop(&mut self) {
        // SAFETY: this type is not `Send`, so this is the thread that made the window.
        unsafe { DestroyWindow(self.hwnd) };
    }
}
