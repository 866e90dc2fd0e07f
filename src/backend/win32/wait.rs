//! Waiting, precisely and politely.
//!
//! The time-outs of Win32's waits round up to a tick of 15.6 ms, so deadlines use a high-resolution timer.
//! And a thread that owns any window, even a hidden one of COM's or the IME's, must answer sent messages
//! or it hangs their senders, so every wait does.

use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::ptr::{null, null_mut};

use windows_sys::Win32::Foundation::{HANDLE, WAIT_OBJECT_0};
use windows_sys::Win32::System::Threading::*;
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::last_error;
use crate::{Result, Time};

/// `QS_INPUT` as it has been since Windows 8, with `QS_TOUCH` and `QS_POINTER`.
pub(crate) const ANY_INPUT: u32 = QS_INPUT | 0x0800 | 0x1000;

pub(crate) fn own(handle: HANDLE, action: &'static str) -> Result<OwnedHandle> {
    if handle.is_null() {
        return Err(last_error(action));
    }
    // SAFETY: the caller has just created the handle, and nothing else holds it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

/// A timer that releases one wait each time it is set.
pub(super) struct Timer(OwnedHandle);

impl Timer {
    pub(super) fn new() -> Result<Self> {
        let flags = CREATE_WAITABLE_TIMER_HIGH_RESOLUTION;
        // SAFETY: no attributes and no name are both allowed.
        let timer = unsafe { CreateWaitableTimerExW(null(), null(), flags, TIMER_ALL_ACCESS) };
        own(timer, "create a high-resolution timer, which needs Windows 10 version 1803").map(Self)
    }

    /// Replaces any earlier setting, even one that has fired.
    pub(super) fn set(&self, due: Time) {
        // Negative means relative, in units of 100 ns. Zero is a date long past, which fires at once.
        let relative = -((due - Time::now()).as_nanos().div_ceil(100) as i64);
        // SAFETY: the handle is open, and the time is read before the call returns.
        unsafe { SetWaitableTimer(self.raw(), &relative, 0, None, null(), 0) };
    }

    pub(super) fn raw(&self) -> HANDLE {
        self.0.as_raw_handle()
    }
}

/// An event that releases one wait, however often it is raised.
pub(super) struct Signal(OwnedHandle);

impl Signal {
    pub(super) fn new() -> Result<Self> {
        // SAFETY: no attributes and no name are both allowed.
        own(unsafe { CreateEventW(null(), 0, 0, null()) }, "create an event").map(Self)
    }

    pub(super) fn raise(&self) {
        // SAFETY: the handle is open.
        unsafe { SetEvent(self.raw()) };
    }

    pub(super) fn raw(&self) -> HANDLE {
        self.0.as_raw_handle()
    }
}

/// Wakes one sleeping thread. A ring that nobody hears ends the next wait.
pub(crate) struct Bell {
    signal: Signal,
    timer: Timer,
}

impl Bell {
    pub(crate) fn new() -> Result<Self> {
        Ok(Self { signal: Signal::new()?, timer: Timer::new()? })
    }

    pub(crate) fn ring(&self) {
        self.signal.raise();
    }

    /// Sleeps until a ring, or until the real clock reaches `until`. Says whether it rang, and may return
    /// early. Window procedures of this thread may run meanwhile.
    pub(crate) fn wait(&self, until: Option<Time>) -> bool {
        let both = [self.signal.raw(), self.timer.raw()];
        let handles = &both[..if until.is_some() { 2 } else { 1 }];
        if let Some(until) = until {
            self.timer.set(until);
        }
        let woke = wait_for(handles, INFINITE, QS_SENDMESSAGE, MWMO_INPUTAVAILABLE);
        if woke == WAIT_OBJECT_0 + handles.len() as u32 {
            serve_sent_messages();
        }
        woke == WAIT_OBJECT_0
    }
}

/// Waits for one of `handles`, or for a message of the kinds in `mask`.
pub(super) fn wait_for(handles: &[HANDLE], timeout_ms: u32, mask: u32, flags: u32) -> u32 {
    // SAFETY: the count is the slice's. A handle that is not open makes the call fail, and no worse.
    let woke = unsafe {
        MsgWaitForMultipleObjectsEx(handles.len() as u32, handles.as_ptr(), timeout_ms, mask, flags)
    };
    tracing::trace!(target: "freewheel::wake", woke, mask);
    woke
}

/// Answers what other threads have sent, and leaves the rest of the queue alone.
pub(super) fn serve_sent_messages() {
    peek(0, 0, PM_NOREMOVE | PM_QS_SENDMESSAGE);
}

/// The next message from `first` to `last`, or of any kind if both are zero.
pub(super) fn peek(first: u32, last: u32, flags: u32) -> Option<MSG> {
    let mut message = MSG::default();
    // SAFETY: `message` is writable.
    (unsafe { PeekMessageW(&mut message, null_mut(), first, last, flags) } != 0).then_some(message)
}

/// Which of the kinds of message in `mask` are in this thread's queue.
pub(crate) fn queued(mask: u32) -> u32 {
    // SAFETY: it takes no pointer.
    unsafe { GetQueueStatus(mask) >> 16 }
}
