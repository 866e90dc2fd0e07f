//! How other threads get the event thread's attention, whatever loop it is in.
//!
//! A message posted to a window is delivered by our loop, by menus, by dialogs and by the move loop, but
//! not while a caption button is held: that loop takes mouse messages only. A sent message passes every
//! filter, but also arrives in the middle of other calls. So we post, unless the thread is away.

use std::ffi::c_void;
use std::ptr::null;
use std::time::Duration;

use windows_sys::Win32::Foundation::{FILETIME, HWND};
use windows_sys::Win32::System::Threading::*;
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::last_error;
use super::thread::EventThread;
use super::wait::{ANY_INPUT, queued};
use crate::link::COMMAND_TURN;
use crate::{Result, Time};

/// Commands are waiting. `wParam` says whether the message was sent rather than posted.
pub(super) const RING: u32 = WM_USER;
/// The [`Reminder`] has fired.
pub(super) const REMIND: u32 = WM_USER + 1;

/// The shortest wait that a reminder can be asked for. It takes up to a timer tick.
const SOON: Duration = Duration::from_millis(1);

/// The event thread's message window, for any thread.
pub(super) struct Doorbell {
    hwnd: isize,
}

impl Doorbell {
    pub(super) fn new(hwnd: HWND) -> Self {
        Self { hwnd: hwnd as isize }
    }

    pub(super) fn ring(&self, away: bool) {
        let hwnd = self.hwnd as HWND;
        // SAFETY: the message carries no pointer.
        let post = || unsafe { PostMessageW(hwnd, RING, 0, 0) } != 0;
        if let Some(thread) = EventThread::current().filter(|thread| thread.messages.hwnd == hwnd) {
            // Sent to our own thread, it would run commands inside the caller.
            if !post() || away {
                thread.reminder.set(SOON);
            }
        } else if away || !post() {
            // SAFETY: the message carries no pointer.
            unsafe { SendNotifyMessageW(hwnd, RING, 1, 0) };
        }
    }
}

/// Sends [`REMIND`] after a delay, from the system's thread pool. Unlike `WM_TIMER` it arrives in any loop.
pub(super) struct Reminder(PTP_TIMER);

impl Reminder {
    pub(super) fn new(hwnd: HWND) -> Result<Self> {
        extern "system" fn fire(_: PTP_CALLBACK_INSTANCE, hwnd: *mut c_void, _: PTP_TIMER) {
            // SAFETY: the message carries no pointer.
            unsafe { SendNotifyMessageW(hwnd, REMIND, 0, 0) };
        }
        // SAFETY: the context is a handle, which is never dereferenced.
        let timer = unsafe { CreateThreadpoolTimer(Some(fire), hwnd, null()) };
        if timer == 0 { Err(last_error("create a thread pool timer")) } else { Ok(Self(timer)) }
    }

    pub(super) fn set(&self, delay: Duration) {
        let relative = (delay.as_nanos() as u64 / 100).wrapping_neg();
        let due = FILETIME { dwLowDateTime: relative as u32, dwHighDateTime: (relative >> 32) as u32 };
        // SAFETY: the timer is open, and the time is read before the call returns.
        unsafe { SetThreadpoolTimer(self.0, &due, 0, 0) };
    }
}

impl Drop for Reminder {
    fn drop(&mut self) {
        // SAFETY: the timer is open. No time means stop.
        unsafe { SetThreadpoolTimer(self.0, null(), 0, 0) };
        // SAFETY: the callback never blocks, so this returns.
        unsafe { WaitForThreadpoolTimerCallbacks(self.0, 1) };
        // SAFETY: nothing uses the timer any more.
        unsafe { CloseThreadpoolTimer(self.0) };
    }
}

impl EventThread {
    pub(super) fn on_ring(&self, sent: bool) {
        if self.resting.get() {
            return;
        }
        if sent && self.in_command.get() {
            // A closure may merely be sending a message, and the next must not run inside it. If it is
            // showing a dialog, that will deliver a posted ring.
            return Doorbell::new(self.messages.hwnd).ring(false);
        }
        // Posted and sent messages outrank input, so it gets in only while no ring is answered.
        let (turn_ends, nested) = (Time::now() + COMMAND_TURN, self.in_command.replace(true));
        if !self.link.serve(self, || Time::now() >= turn_ends && queued(ANY_INPUT) != 0) {
            self.resting.set(true);
            self.reminder.set(SOON);
        }
        self.in_command.set(nested);
    }

    pub(super) fn on_reminder(&self) {
        self.resting.set(false);
        self.watch_holds();
        self.on_ring(true);
    }
}
