//! Owners that misbehave as only Windows allows. The test's own thread plays the other program.

use std::io::ErrorKind;
use std::ptr::{null, null_mut};

use freewheel_rig::wait_until;
use windows_sys::Win32::Foundation::HWND;
use windows_sys::Win32::System::DataExchange::*;
use windows_sys::Win32::UI::WindowsAndMessaging::*;
use windows_sys::w;

use crate::support::Stage;
use crate::{TEXT, fails_with};

const UNICODE_TEXT: u32 = 13;

/// A window that has opened the clipboard, and never reads its messages.
struct Rival(HWND);

impl Rival {
    fn open() -> Self {
        // SAFETY: the class is the system's, and the other pointers may be null.
        let hwnd = unsafe {
            CreateWindowExW(
                0,
                w!("STATIC"),
                null(),
                0,
                0,
                0,
                0,
                0,
                HWND_MESSAGE,
                null_mut(),
                null_mut(),
                null(),
            )
        };
        // SAFETY: it takes only a handle.
        wait_until("the clipboard to be free", || unsafe { OpenClipboard(hwnd) } != 0);
        Self(hwnd)
    }

    fn empty(&self) {
        // SAFETY: it takes nothing.
        assert_ne!(unsafe { EmptyClipboard() }, 0);
    }

    fn close(&self) {
        // SAFETY: it takes nothing.
        assert_ne!(unsafe { CloseClipboard() }, 0);
    }
}

impl Drop for Rival {
    fn drop(&mut self) {
        // SAFETY: this thread made the window.
        unsafe { DestroyWindow(self.0) };
    }
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_held_clipboard_is_an_error_and_keeps_its_text() {
    let stage = Stage::native();
    let handle = stage.app.handle();
    handle.set_clipboard_text(TEXT).unwrap();
    let rival = Rival::open();
    fails_with(ErrorKind::ResourceBusy, handle, || handle.clipboard_text());
    fails_with(ErrorKind::ResourceBusy, handle, || handle.set_clipboard_text("refused"));
    rival.close();
    assert_eq!(handle.clipboard_text().unwrap().as_deref(), Some(TEXT));
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn an_emptied_clipboard_has_no_text() {
    let stage = Stage::native();
    let rival = Rival::open();
    rival.empty();
    rival.close();
    drop(rival);
    assert_eq!(stage.app.handle().clipboard_text().unwrap(), None);
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_thread_whose_own_control_copied_last_can_copy() {
    let stage = Stage::native();
    let control = Rival::open();
    control.empty();
    control.close();
    stage.app.handle().set_clipboard_text(TEXT).unwrap();
    assert_eq!(stage.app.handle().clipboard_text().unwrap().as_deref(), Some(TEXT));
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn an_owner_that_never_delivers_its_promised_text_is_an_error_until_it_goes() {
    let stage = Stage::native();
    let handle = stage.app.handle();
    let rival = Rival::open();
    rival.empty();
    // SAFETY: null promises to render the text when it is asked for.
    unsafe { SetClipboardData(UNICODE_TEXT, null_mut()) };
    rival.close();
    fails_with(ErrorKind::TimedOut, handle, || handle.clipboard_text());
    drop(rival);
    // The request that was left behind ends only when this thread takes its messages.
    // SAFETY: the message is writable.
    unsafe { PeekMessageW(&mut MSG::default(), null_mut(), 0, 0, PM_NOREMOVE) };
    handle.set_clipboard_text(TEXT).unwrap();
    assert_eq!(handle.clipboard_text().unwrap().as_deref(), Some(TEXT));
}
