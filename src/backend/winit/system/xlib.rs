//! The Xlib connections, and surviving their loss.
//!
//! Renderers get a connection of their own. On a shared one, a renderer that waits for a reply also reads
//! the events ahead of it, and those then lie in a queue while the event thread sleeps on an empty socket.
//!
//! Xlib ends the process when a connection breaks. Since version 1.7 it can be told not to.

use std::ffi::{c_int, c_void};
use std::ptr::{self, NonNull};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use libloading::Library;
use raw_window_handle::{DisplayHandle, HasDisplayHandle, RawDisplayHandle, XlibDisplayHandle};
use winit::event_loop::{EventLoopProxy, OwnedDisplayHandle};
use winit::platform::x11::register_xlib_error_hook;
use x11_dl::xlib::{Display, True, XAnyEvent, XEvent, Xlib, xEvent};
use x11_dl::xlib_xcb::Xlib_xcb;
use x11rb::connection::RequestConnection;
use x11rb::protocol::randr;
use x11rb::xcb_ffi::XCBConnection;

use super::unix::Attempt;
use crate::backend::winit::thread::{DISPLAY_LOST, Message};

type ErrorHandler = unsafe extern "C" fn(*mut Display) -> c_int;
type ExitHandler = unsafe extern "C" fn(*mut Display, *mut c_void);
type SetExitHandler = unsafe extern "C" fn(*mut Display, ExitHandler, *mut c_void);

/// What the handlers need, which Xlib calls on whichever thread finds a connection broken.
struct Watch {
    /// The addresses of our connections.
    displays: [usize; 2],
    /// For the connections of other libraries.
    previous: Option<ErrorHandler>,
    proxy: EventLoopProxy<Message>,
}

static WATCH: OnceLock<Watch> = OnceLock::new();
static LOST: AtomicBool = AtomicBool::new(false);

pub(super) struct Displays {
    /// winit's connection, so that our requests keep their order with its own.
    pub(super) events: XCBConnection,
    pub(super) rendering: XCBConnection,
    pub(super) screen: usize,
    handle: XlibDisplayHandle,
}

// SAFETY: the pointer is only handed out, and winit has made Xlib thread-safe with `XInitThreads`.
unsafe impl Send for Displays {}
// SAFETY: as above.
unsafe impl Sync for Displays {}

impl Displays {
    pub(super) fn open(winit: OwnedDisplayHandle, proxy: EventLoopProxy<Message>) -> Attempt<Self> {
        let RawDisplayHandle::Xlib(XlibDisplayHandle { display: Some(events), screen, .. }) =
            Box::leak(Box::new(winit)).display_handle()?.as_raw()
        else {
            return Err("winit has no Xlib connection".into());
        };
        let (xlib, bridge) = (Xlib::open()?, Xlib_xcb::open()?);
        // SAFETY: a null name means the display that the environment names.
        let rendering = unsafe { (xlib.XOpenDisplay)(ptr::null()) };
        let rendering = NonNull::new(rendering).ok_or("the X server refused a second connection")?;
        survive_loss(&xlib, [events.cast(), rendering], proxy);
        // winit would keep a renderer's error, and panic over it in some later call of its own.
        let address = rendering.addr().get();
        register_xlib_error_hook(Box::new(move |display, _| {
            let is_a_renderers = display.addr() == address;
            if is_a_renderers {
                tracing::warn!("the X server refused a renderer's request");
            }
            is_a_renderers
        }));
        let as_xcb = |display: NonNull<Display>| {
            // SAFETY: the display is open.
            let xcb = unsafe { (bridge.XGetXCBConnection)(display.as_ptr()) };
            // SAFETY: neither display is ever closed, and this does not close it.
            unsafe { XCBConnection::from_raw_xcb_connection(xcb, false) }
        };
        let server = as_xcb(events.cast())?;
        if let Some(randr) = server.extension_information(randr::X11_EXTENSION_NAME)? {
            let (display, screen_change) = (events.as_ptr().cast(), randr.first_event.into());
            // SAFETY: the display is open, and the function lives for good.
            unsafe { (xlib.XESetWireToEvent)(display, screen_change, Some(pass_on)) };
        }
        Ok(Self {
            events: server,
            rendering: as_xcb(rendering)?,
            screen: screen.try_into()?,
            handle: XlibDisplayHandle::new(Some(rendering.cast()), screen),
        })
    }

    pub(super) fn for_renderers(&self) -> DisplayHandle<'_> {
        // SAFETY: the connection is never closed.
        unsafe { DisplayHandle::borrow_raw(self.handle.into()) }
    }

    pub(super) fn are_connected(&self) -> bool {
        !LOST.load(Ordering::Relaxed) && self.events.has_error().is_none()
    }
}

/// Xlib drops an event that nothing translates. winit lists the monitors anew only after RandR's news of a
/// change, of which it reads just the type.
unsafe extern "C" fn pass_on(display: *mut Display, event: *mut XEvent, wire: *mut xEvent) -> c_int {
    const SENT_BY_A_CLIENT: u8 = 0x80;
    // SAFETY: an event on the wire has 32 bytes, and begins with its type.
    let type_ = (unsafe { wire.cast::<u8>().read() } & !SENT_BY_A_CLIENT).into();
    // SAFETY: Xlib has made room for the event.
    unsafe { event.write(XAnyEvent { type_, serial: 0, send_event: 0, display, window: 0 }.into()) };
    True
}

fn survive_loss(xlib: &Xlib, displays: [NonNull<Display>; 2], proxy: EventLoopProxy<Message>) {
    // SAFETY: the library is loaded already, so nothing runs.
    let Ok(library) = (unsafe { Library::new("libX11.so.6") }) else { return };
    // SAFETY: the type is that of the declaration in Xlib.h.
    let Ok(set_exit_handler) = (unsafe { library.get::<SetExitHandler>(b"XSetIOErrorExitHandler\0") }) else {
        return;
    };
    WATCH.get_or_init(|| Watch {
        displays: displays.map(|display| display.addr().get()),
        // SAFETY: the handler may be called on any thread, at any time.
        previous: unsafe { (xlib.XSetIOErrorHandler)(Some(on_broken_connection)) },
        proxy,
    });
    for display in displays {
        // SAFETY: the display is open, and the handler reads no data.
        unsafe { set_exit_handler(display.as_ptr(), stay_alive, ptr::null_mut()) };
    }
}

unsafe extern "C" fn on_broken_connection(display: *mut Display) -> c_int {
    let watch = WATCH.wait();
    if !watch.displays.contains(&display.addr()) {
        // SAFETY: it gets the call that Xlib would have made.
        return watch.previous.map_or(0, |previous| unsafe { previous(display) });
    }
    if !LOST.swap(true, Ordering::Relaxed) {
        _ = watch.proxy.send_event(Message::Quit(DISPLAY_LOST));
    }
    0
}

extern "C" fn stay_alive(_: *mut Display, _: *mut c_void) {}
