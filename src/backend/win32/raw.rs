//! Raw mouse input, read in bulk.
//!
//! Reading ahead of the message queue would put motion ahead of the clicks among it, so clicks are taken
//! from the same reports. Their ordinary messages still follow, and are recognised by counting. A click
//! that has no report, from a touch screen or the one that brings the focus, thus still arrives.

use std::cell::{Cell, RefCell};
use std::ptr::null_mut;
use std::rc::Rc;
use std::time::Duration;

use windows_sys::Win32::System::Threading::{GetCurrentProcess, IsWow64Process};
use windows_sys::Win32::UI::Input::*;
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::cursor::Claim;
use super::decode::Message;
use super::raw_record::{BUTTONS, Odometer, WIDE_HEADER, reports};
use super::thread::EventThread;
use super::window::Pane;
use crate::{Button, ButtonEvent, EventKind, Time, Vector, WindowPart};

const GENERIC_DESKTOP_PAGE: u16 = 1;
const MOUSE_USAGE: u16 = 2;
const HEADER: usize = size_of::<RAWINPUTHEADER>();

/// Room for 680 reports: five frames of an 8 kHz mouse at 60 Hz in one call.
const BUFFER_BYTES: usize = 32 * 1024;

/// Reports carry no time, so a batch is spread evenly since the last one, at most this far apart.
const SLOWEST_REPORTS: Duration = Duration::from_millis(8);

/// A button's message follows its report at once. One that has not by now went to a hook or a child window.
const MESSAGE_OVERDUE: Duration = Duration::from_millis(100);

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
    last_button: Cell<Time>,
    /// For each button's release and press: how many we reported whose ordinary message has yet to come.
    ahead: [[Cell<u32>; 2]; BUTTONS.len()],
    /// The buttons whose press we reported.
    down: [Cell<bool>; BUTTONS.len()],
}

fn index_of(button: Button) -> usize {
    BUTTONS.iter().position(|other| *other == button).unwrap_or_default()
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

    /// Whether this button message repeats a report. Each report answers for one message.
    pub(super) fn has_reported(&self, button: Button, pressed: bool) -> bool {
        let ahead = &self.ahead[index_of(button)][usize::from(pressed)];
        ahead.replace(ahead.get().saturating_sub(1)) > 0
    }

    fn deliver(&self, bytes: &[u8], count: usize, header: usize) {
        let Some(pane) = self.target() else { return };
        let now = Time::now();
        let step = ((now - self.last_read.replace(now)) / count as u32).min(SLOWEST_REPORTS);
        let mut odometer = self.odometer.get();
        for (report, later) in reports(bytes, count, header).zip((0..count as u32).rev()) {
            let time = now - step * later;
            if let Some(delta) = odometer.motion(time, report, screen_size) {
                pane.link.report_at(time, pane.id, EventKind::RawMotion(delta));
            }
            for (button, pressed) in report.buttons(|| metric(SM_SWAPBUTTON) != 0) {
                self.deliver_button(&pane, time, button, pressed);
            }
        }
        self.odometer.set(odometer);
    }

    fn deliver_button(&self, pane: &Pane, time: Time, button: Button, pressed: bool) {
        let index = index_of(button);
        if !pane.is_locked() {
            // Reports come wherever the cursor is. A press on the frame or another window is not ours.
            let on_content = |at: &_| pane.link.part_at(pane.id, *at) == WindowPart::Content;
            match pane.cursor_in_content().filter(on_content) {
                Some(position) => pane.link.report_at(time, pane.id, EventKind::PointerMoved(position)),
                None if pressed => return,
                None => {}
            }
        }
        // A release follows its press by the same road, or it could overtake it.
        if self.down[index].replace(pressed) || pressed {
            self.last_button.set(time);
            self.ahead[index][usize::from(pressed)].update(|ahead| ahead + 1);
            pane.link.report_at(time, pane.id, EventKind::Button(ButtonEvent::new(button, pressed)));
        }
    }

    /// The queue is empty.
    pub(super) fn forget_overdue_messages(&self) {
        if Time::now() - self.last_button.get() > MESSAGE_OVERDUE {
            self.ahead.iter().flatten().for_each(|ahead| ahead.set(0));
        }
    }

    /// The window for which reports can be read in bulk. That would also take those of any other device
    /// that the program has registered with this thread.
    pub(super) fn bulk_target(&self) -> Option<Rc<Pane>> {
        let pane = self.target()?;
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
        (!devices.get(..count as usize)?.iter().any(is_rival)).then_some(pane)
    }

    /// The focus has moved, and with it any messages that were still to come.
    pub(super) fn forget_buttons(&self) {
        self.ahead.iter().flatten().for_each(|ahead| ahead.set(0));
        self.down.iter().for_each(|down| down.set(false));
    }
}

impl EventThread {
    pub(super) fn set_raw_motion(&self, pane: &Rc<Pane>, on: bool) {
        if !on && self.raw.target().is_none_or(|target| target.id != pane.id) {
            return;
        }
        self.raw.target.replace(on.then(|| Rc::clone(pane)));
        self.raw.odometer.take();
        self.raw.down.iter().for_each(|down| down.set(false));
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
            self.raw.deliver(bytes, 1, HEADER);
        }
    }
}
