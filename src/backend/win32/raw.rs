//! Raw mouse input, read in bulk.
//!
//! Keys, buttons and wheels all come from their ordinary messages, which keep their order. Reading ahead of
//! those would put motion before the clicks among it, so what follows a click waits in a [`Backlog`].

use std::cell::{Cell, RefCell};
use std::ptr::null_mut;
use std::rc::Rc;
use std::time::Duration;

use windows_sys::Win32::System::Threading::{GetCurrentProcess, IsWow64Process};
use windows_sys::Win32::UI::Input::*;
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::backlog::Backlog;
use super::cursor::Claim;
use super::decode::Message;
use super::raw_record::{Odometer, WIDE_HEADER, reports};
use super::thread::EventThread;
use super::window::Pane;
use crate::{Button, EventKind, Time, Vector};

const GENERIC_DESKTOP_PAGE: u16 = 1;
const MOUSE_USAGE: u16 = 2;
const HEADER: usize = size_of::<RAWINPUTHEADER>();

/// Room for 680 reports: five frames of an 8 kHz mouse at 60 Hz in one call.
const BUFFER_BYTES: usize = 32 * 1024;

/// Reports carry no time, so a batch is spread evenly since the last one, at most this far apart.
const SLOWEST_REPORTS: Duration = Duration::from_millis(8);

static REGISTRATION: Claim = Claim::new();

/// Windows wants raw input's buffers aligned for a pointer.
#[repr(align(8))]
struct Aligned<const N: usize>([u8; N]);

#[derive(Default)]
pub(super) struct RawMouse {
    target: RefCell<Option<Rc<Pane>>>,
    buffer: RefCell<Option<Box<Aligned<BUFFER_BYTES>>>>,
    odometer: Cell<Odometer>,
    last_read: Cell<Time>,
    backlog: RefCell<Backlog>,
}

fn metric(index: SYSTEM_METRICS_INDEX) -> i32 {
    // SAFETY: it takes no pointer.
    unsafe { GetSystemMetrics(index) }
}

fn screen_size(whole_desktop: bool) -> Vector {
    let (x, y) =
        if whole_desktop { (SM_CXVIRTUALSCREEN, SM_CYVIRTUALSCREEN) } else { (SM_CXSCREEN, SM_CYSCREEN) };
    Vector { x: metric(x).into(), y: metric(y).into() }
}

fn buffered_header() -> usize {
    let mut emulated = 0;
    if HEADER != WIDE_HEADER {
        // SAFETY: it takes nothing.
        let process = unsafe { GetCurrentProcess() };
        // SAFETY: `emulated` is writable.
        unsafe { IsWow64Process(process, &mut emulated) };
    }
    if emulated != 0 { WIDE_HEADER } else { HEADER }
}

impl RawMouse {
    fn target(&self) -> Option<Rc<Pane>> {
        self.target.borrow().clone()
    }

    /// Calls `report` for a button's message, between the motion before it and the motion after.
    pub(super) fn around_click(&self, button: Button, pressed: bool, report: impl FnOnce()) {
        self.backlog.borrow_mut().reach(button, pressed, self.reporter());
        report();
        self.backlog.borrow_mut().advance(self.reporter());
    }

    /// The messages of the clicks that are left went to the frame, a hook or another window.
    pub(super) fn flush(&self) {
        self.backlog.borrow_mut().flush(self.reporter());
    }

    fn reporter(&self) -> impl Fn(Time, Vector) {
        let target = self.target();
        move |time, delta| {
            target.iter().for_each(|pane| pane.link.report_at(time, pane.id, EventKind::RawMotion(delta)));
        }
    }

    fn deliver(&self, bytes: &[u8], count: usize, header: usize) {
        let now = Time::now();
        let step = ((now - self.last_read.replace(now)) / count as u32).min(SLOWEST_REPORTS);
        let (mut odometer, mut backlog) = (self.odometer.get(), self.backlog.borrow_mut());
        for (report, later) in reports(bytes, count, header).zip((0..count as u32).rev()) {
            let time = now - step * later;
            odometer
                .motion(time, report, screen_size)
                .into_iter()
                .for_each(|delta| backlog.push_motion(time, delta));
            report.buttons().for_each(|(button, pressed)| backlog.push_click(button, pressed));
            backlog.advance(self.reporter());
        }
        self.odometer.set(odometer);
    }

    /// A bulk read would also take the reports of any other device that the program has registered with
    /// this thread.
    pub(super) fn can_be_read_in_bulk(&self) -> bool {
        let Some(pane) = self.target() else { return false };
        let mut devices = [RAWINPUTDEVICE::default(); 16];
        let (mut room, size) = (devices.len() as u32, size_of::<RAWINPUTDEVICE>() as u32);
        // SAFETY: there is room for the stated number of devices, of the stated size.
        let count = unsafe { GetRegisteredRawInputDevices(devices.as_mut_ptr(), &mut room, size) };
        // SAFETY: the process is not asked for.
        let thread_of = |hwnd| unsafe { GetWindowThreadProcessId(hwnd, null_mut()) };
        let is_rival = |device: &RAWINPUTDEVICE| {
            (device.usUsagePage, device.usUsage) != (GENERIC_DESKTOP_PAGE, MOUSE_USAGE)
                && (device.hwndTarget.is_null() || thread_of(device.hwndTarget) == thread_of(pane.hwnd))
        };
        devices.get(..count as usize).is_some_and(|devices| !devices.iter().any(is_rival))
    }
}

impl EventThread {
    pub(super) fn set_raw_motion(&self, pane: &Rc<Pane>, on: bool) {
        if !on && self.raw.target().is_none_or(|target| target.id != pane.id) {
            return;
        }
        self.raw.flush();
        self.raw.target.replace(on.then(|| Rc::clone(pane)));
        self.raw.odometer.take();
        let (flags, target) = if on { (0, pane.hwnd) } else { (RIDEV_REMOVE, null_mut()) };
        let mouse = RAWINPUTDEVICE {
            usUsagePage: GENERIC_DESKTOP_PAGE,
            usUsage: MOUSE_USAGE,
            dwFlags: flags,
            hwndTarget: target,
        };
        REGISTRATION.set(pane.hwnd, on, || {
            // SAFETY: there is one device, of the stated size.
            if unsafe { RegisterRawInputDevices(&mouse, 1, size_of_val(&mouse) as u32) } == 0 {
                pane.report(EventKind::Refused(
                    super::last_error("register for raw mouse input").to_string(),
                ));
            }
        });
    }

    /// Takes every waiting report out of the queue.
    pub(super) fn read_raw_buffer(&self) {
        let mut buffer = self.raw.buffer.take().unwrap_or_else(|| Box::new(Aligned([0; BUFFER_BYTES])));
        loop {
            let mut room = BUFFER_BYTES as u32;
            // SAFETY: the buffer is aligned, and writable for `room` bytes.
            let count = unsafe { GetRawInputBuffer(buffer.0.as_mut_ptr().cast(), &mut room, HEADER as u32) };
            if count == 0 || count == u32::MAX {
                break;
            }
            self.raw.deliver(&buffer.0, count as usize, buffered_header());
            // Unless the buffer may have been full, that was all. What has arrived since can wait.
            if (count as usize) < BUFFER_BYTES / size_of::<RAWINPUT>() / 2 {
                break;
            }
        }
        self.raw.buffer.replace(Some(buffer));
    }

    /// A report that was retrieved as a message, which the bulk read can no longer see.
    pub(super) fn on_raw_message(&self, message: Message) {
        let mut record = Aligned([0; size_of::<RAWINPUT>()]);
        let (handle, mut room) = (message.lparam as HRAWINPUT, size_of::<RAWINPUT>() as u32);
        // SAFETY: the buffer is aligned, and writable for `room` bytes.
        let length = unsafe {
            GetRawInputData(handle, RID_INPUT, record.0.as_mut_ptr().cast(), &mut room, HEADER as u32)
        };
        if let Some(bytes) = record.0.get(..length as usize) {
            // The queue keeps its order, so the message of any earlier click has been and gone.
            self.raw.flush();
            self.raw.deliver(bytes, 1, HEADER);
        }
    }
}
