//! Wayland's clipboard, through the core protocol that every compositor has.
//!
//! It serves only the client that has the keyboard, so it must use the connection of our windows.

use std::io::{self, ErrorKind};
use std::sync::atomic::{AtomicPtr, Ordering};
use std::thread;

use raw_window_handle::RawDisplayHandle;
use smithay_clipboard::Clipboard;

use super::clerk::{Board, Clerk, RETRY_INTERVAL};
use crate::backend::Backend;

/// `None` unless the backend is on Wayland.
pub(super) fn clerk(backend: &dyn Backend) -> Option<Clerk> {
    let RawDisplayHandle::Wayland(handle) = backend.display_handle().ok()?.as_raw() else { return None };
    let display = AtomicPtr::new(handle.display.as_ptr());
    let clerk = Clerk::new(move || {
        // SAFETY: this is the backend's `wl_display`, which any thread may use and which is never closed.
        Ok(Box::new(unsafe { Clipboard::new(display.load(Ordering::Relaxed)) }))
    });
    // A copy must quote the key or click that asked for it, so listen from the start. If that fails, the
    // first request tries again and reports it.
    _ = clerk.start();
    Some(clerk)
}

impl Board for Clipboard {
    fn read(&mut self) -> io::Result<Option<String>> {
        // smithay-clipboard tells most of its errors apart by their words alone.
        self.load().map(Some).or_else(|error| match &*error.to_string() {
            "selection is empty" | "supported mime-type is not found" => Ok(None),
            "no events received on any seat" | "client doesn't have focus" => Err(io::Error::new(
                ErrorKind::PermissionDenied,
                "Wayland allows it only to the focused window",
            )),
            _ => Err(error),
        })
    }

    /// A refusal is silent, so the text is read back.
    fn write(&mut self, text: &str) -> io::Result<()> {
        self.store(text);
        // Until the compositor has answered, a read would go to the last owner.
        thread::sleep(RETRY_INTERVAL);
        match self.read()? {
            Some(held) if without_line_ends(&held).eq(without_line_ends(text)) => Ok(()),
            _ => Err(io::Error::new(ErrorKind::PermissionDenied, "the compositor refused the copy")),
        }
    }
}

/// Reading changes them.
fn without_line_ends(text: &str) -> impl Iterator<Item = u8> {
    text.bytes().filter(|byte| !matches!(byte, b'\r' | b'\n'))
}
