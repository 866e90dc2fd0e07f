//! The animator on Windows: a message-only window on the GUI thread, and a helper that writes to it.
//!
//! This code may be in a DLL that is unloaded while its host's threads live on. So it uses no
//! thread-local and no thread pool: the window itself holds the way back to the ticker.

mod helper;
mod host;

use std::rc::Rc;
use std::sync::Arc;

use helper::Helper;
use host::GuiThread;
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::System::Threading::GetCurrentThreadId;
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::relay::{Courier, Relay, Route};
use super::ticker::{Callback, Ticker};
use crate::backend::win32::class::MessageWindow;
use crate::error::catch_panic;
use crate::{Pace, Result, Time};

const POSTED_TICK: u32 = WM_USER;
const SENT_TICK: u32 = WM_USER + 1;

/// The fields drop in order: the helper writes to the window, and the window points to the ticker.
pub(super) struct Native {
    _helper: Helper,
    _window: MessageWindow,
    _ticker: Rc<Ticker>,
}

impl Native {
    pub(super) fn start(pace: Pace, callback: Callback) -> Result<(Rc<Ticker>, Self)> {
        let relay = Arc::new(Relay::new()?);
        let ticker = Rc::new(Ticker::new(Box::<GuiThread>::default(), Arc::clone(&relay), pace, callback));
        let window = MessageWindow::new(procedure)?;
        // SAFETY: the window is ours, and is destroyed before our reference to the ticker is dropped.
        unsafe { SetWindowLongPtrW(window.hwnd, GWLP_USERDATA, Rc::as_ptr(&ticker) as _) };
        let helper = Helper::spawn(relay, Address { hwnd: window.hwnd as isize, thread: this_thread() })?;
        Ok((Rc::clone(&ticker), Self { _helper: helper, _window: window, _ticker: ticker }))
    }
}

extern "system" fn procedure(hwnd: HWND, id: u32, wparam: WPARAM, lparam: LPARAM) -> LRESULT {
    let route = match id {
        POSTED_TICK => Route::Posted,
        SENT_TICK => Route::Sent,
        // SAFETY: the arguments are the system's own.
        _ => return unsafe { DefWindowProcW(hwnd, id, wparam, lparam) },
    };
    // SAFETY: it takes no pointer.
    let ticker = unsafe { GetWindowLongPtrW(hwnd, GWLP_USERDATA) } as *const Ticker;
    if !ticker.is_null() {
        // SAFETY: the pointer is that of an `Rc` which outlives the window, and this is its thread.
        unsafe { Rc::increment_strong_count(ticker) };
        // SAFETY: this takes over the count just added, which lets the callback drop the animator.
        let ticker = unsafe { Rc::from_raw(ticker) };
        // The callback's captures may then be dropped here, and they too can panic.
        if let Err(panic) = catch_panic(move || ticker.on_message(route)) {
            tracing::error!("dropping the animator's callback panicked: {panic}");
        }
    }
    0
}

/// The GUI thread and its message window, for the helper.
struct Address {
    hwnd: isize,
    thread: u32,
}

impl Courier for Address {
    fn now(&self) -> Time {
        Time::now()
    }

    fn thread_holds_capture(&self) -> bool {
        let mut info = GUITHREADINFO { cbSize: size_of::<GUITHREADINFO>() as u32, ..Default::default() };
        // SAFETY: `info` is writable and states its size.
        unsafe { GetGUIThreadInfo(self.thread, &mut info) };
        // Threads whose windows are nested share one capture.
        thread_of(info.hwndCapture) == self.thread
    }

    fn deliver(&self, route: Route) -> bool {
        let hwnd = self.hwnd as HWND;
        let delivered = match route {
            // SAFETY: the message carries no pointer.
            Route::Posted => unsafe { PostMessageW(hwnd, POSTED_TICK, 0, 0) },
            // SAFETY: as above.
            Route::Sent => unsafe { SendNotifyMessageW(hwnd, SENT_TICK, 0, 0) },
        };
        delivered != 0 || thread_of(hwnd) == self.thread
    }
}

fn this_thread() -> u32 {
    // SAFETY: it takes no arguments.
    unsafe { GetCurrentThreadId() }
}

/// Zero if there is no such window.
fn thread_of(hwnd: HWND) -> u32 {
    // SAFETY: the process id is optional, and a stale handle only makes the call fail.
    unsafe { GetWindowThreadProcessId(hwnd, std::ptr::null_mut()) }
}
