//! The event thread: what it owns, how it begins and how it ends.
//!
//! Almost any Win32 call can re-enter a window procedure. So the state here is in `Cell`s behind shared
//! references, and no `RefCell` stays borrowed across such a call.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Arc, mpsc};

use keyboard_types::Code;
use windows_sys::Win32::Foundation::HWND;
use windows_sys::Win32::UI::HiDpi::*;
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::class::{Class, MessageWindow};
use super::doorbell::{Doorbell, Reminder};
use super::holds::Holds;
use super::keyboard::Keyboard;
use super::raw::RawMouse;
use super::wait::Signal;
use super::window::Pane;
use super::{Win32, layout, monitor, procedure};
use crate::backend::{NativeWindow, Platform};
use crate::error::catch_panic;
use crate::link::{Link, Wish};
use crate::{Monitor, Result, WindowId, WindowOptions};

thread_local! {
    static CURRENT: RefCell<Option<Rc<EventThread>>> = const { RefCell::new(None) };
}

pub(super) struct EventThread {
    pub(super) link: Arc<Link>,
    pub(super) kick: Arc<Signal>,
    pub(super) keyboard: Keyboard,
    pub(super) holds: Holds,
    pub(super) raw: RawMouse,
    pub(super) panes: RefCell<BTreeMap<HWND, Rc<Pane>>>,
    /// Commands have had their turn, and wait for the reminder.
    pub(super) resting: Cell<bool>,
    /// The innermost thing that the thread is doing is a command, not a modal loop of the system.
    pub(super) in_command: Cell<bool>,
    pub(super) stopping: Cell<bool>,
    /// How many of the system's modal loops are running for our windows.
    pub(super) modal_depth: Cell<u32>,
    pub(super) class: Class,
    #[cfg(feature = "gamepad")]
    pub(super) device_watch: Cell<Option<super::devices::DeviceWatch>>,
    // The reminder writes to the message window, so it goes first.
    pub(super) reminder: Reminder,
    pub(super) messages: MessageWindow,
}

impl EventThread {
    pub(super) fn current() -> Option<Rc<Self>> {
        CURRENT.try_with(|current| current.borrow().clone()).ok().flatten()
    }

    pub(super) fn main(ready: &mpsc::SyncSender<Result<Arc<Link>>>) {
        become_dpi_aware();
        let thread = match Self::new() {
            Ok(thread) => Rc::new(thread),
            Err(error) => return drop(ready.send(Err(error))),
        };
        CURRENT.set(Some(Rc::clone(&thread)));
        _ = ready.send(Ok(Arc::clone(&thread.link)));
        let ending =
            catch_panic(|| thread.pump()).and_then(|result| result.map_err(|error| error.to_string()));
        CURRENT.take();
        let link = Arc::clone(&thread.link);
        drop(thread);
        link.disconnect(ending.err().unwrap_or_else(|| "the app has ended".into()));
    }

    fn new() -> Result<Self> {
        let messages = MessageWindow::new(procedure::of_message_window)?;
        let kick = Arc::new(Signal::new()?);
        let backend = Win32 { doorbell: Doorbell::new(messages.hwnd), kick: Arc::clone(&kick) };
        Ok(Self {
            link: Arc::new(Link::new(backend)?),
            kick,
            keyboard: Keyboard::new(),
            holds: Holds::new(),
            raw: RawMouse::default(),
            panes: RefCell::default(),
            resting: Cell::new(false),
            in_command: Cell::new(false),
            stopping: Cell::new(false),
            modal_depth: Cell::new(0),
            class: Class::register(procedure::of_window)?,
            #[cfg(feature = "gamepad")]
            device_watch: Cell::new(None),
            reminder: Reminder::new(messages.hwnd)?,
            messages,
        })
    }

    pub(super) fn pane(&self, hwnd: HWND) -> Option<Rc<Pane>> {
        self.panes.borrow().get(&hwnd).cloned()
    }

    pub(super) fn pane_of(&self, id: WindowId) -> Option<Rc<Pane>> {
        self.panes.borrow().values().find(|pane| pane.id == id).cloned()
    }
}

impl Platform for EventThread {
    fn create_window(&self, id: WindowId, options: &WindowOptions) -> Result<Box<dyn NativeWindow>> {
        self.create_pane(id, options)
    }

    fn apply(&self, id: WindowId, wish: Wish) {
        if let Some(pane) = self.pane_of(id) {
            self.grant(&pane, wish);
        }
    }

    fn destroy_window(&self, id: WindowId) {
        if let Some(pane) = self.pane_of(id) {
            self.grant(&pane, Wish::Close);
            // SAFETY: this thread made the window.
            unsafe { DestroyWindow(pane.hwnd) };
        }
    }

    fn monitors(&self) -> Vec<Monitor> {
        monitor::all(|id| self.link.known_modes(id))
    }

    fn key_label(&self, code: Code) -> Option<String> {
        layout::label(code)
    }

    fn translate(&self, press: u32) -> String {
        layout::Press::from_bits(press).typed()
    }

    #[cfg(feature = "gamepad")]
    fn watch_devices(&self) -> Result<()> {
        self.register_for_devices()
    }

    fn stop(&self) {
        self.stopping.set(true);
        // A dialog that a closure opened may still be running its loop. Such loops end on `WM_QUIT`.
        // SAFETY: it takes no pointer.
        unsafe { PostQuitMessage(0) };
    }
}

/// Asks for true pixels on every monitor. The process is included, or a render thread would be told a
/// scaled size; that part fails harmlessly where a manifest or a host has decided already.
fn become_dpi_aware() {
    // The second version also scales the frame. Wine knows only the first.
    for context in [DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2, DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE] {
        // SAFETY: the context is one of the system's constants.
        unsafe { SetProcessDpiAwarenessContext(context) };
        // SAFETY: as above.
        if !unsafe { SetThreadDpiAwarenessContext(context) }.is_null() {
            return;
        }
    }
}
