//! How the event thread begins on Linux and the BSDs: with the first app, and for good.

use std::error::Error as StdError;
use std::sync::{OnceLock, mpsc};

use keyboard_types::Modifiers;
use winit::event_loop::EventLoop;
use winit::platform::wayland::{EventLoopBuilderExtWayland, EventLoopExtWayland, WindowAttributesExtWayland};
use winit::window::WindowAttributes;

use super::System;
use super::wayland::Wayland;
use super::x11::X11;
use crate::backend::winit::thread::{EventThread, Message};
use crate::backend::winit::{Connection, cause};
use crate::error::catch_panic;
use crate::{Error, Result, WindowOptions};

pub(super) type Attempt<T> = Result<T, Box<dyn StdError>>;

/// Runs the user's program on the thread that this platform leaves free for it.
pub(crate) fn host<T: Send>(program: impl FnOnce() -> T + Send) -> T {
    program()
}

/// winit allows one attempt in a process, so a failure is remembered too.
pub(in crate::backend::winit) fn connect() -> Result<Connection> {
    static CONNECTION: OnceLock<Result<Connection>> = OnceLock::new();
    CONNECTION.get_or_init(spawn).clone()
}

fn spawn() -> Result<Connection> {
    let (ready, handshake) = mpsc::sync_channel(1);
    // winit panics at a missing library or extension.
    let main = move || match catch_panic(|| open().map_err(|error| cause(&*error))).flatten() {
        Ok((event_loop, connection)) => {
            _ = ready.send(Ok(connection.clone()));
            // Dropping the loop would talk to a server that may be gone.
            EventThread::run(Box::leak(Box::new(event_loop)), connection);
        }
        Err(cause) => _ = ready.send(Err(Error::NoDisplay(cause))),
    };
    std::thread::Builder::new()
        .name("freewheel events".into())
        .spawn(main)
        .map_err(|cause| Error::os("start the event thread", cause))?;
    handshake.recv().unwrap_or_else(|_| Err(Error::Disconnected("it ended while starting".into())))
}

fn open() -> Attempt<(EventLoop<Message>, Connection)> {
    let event_loop = EventLoop::with_user_event().with_any_thread(true).build()?;
    let (display, proxy) = (event_loop.owned_display_handle(), event_loop.create_proxy());
    let system: Box<dyn System> = match event_loop.is_wayland() {
        true => Box::new(Wayland::new(display, proxy.clone())?),
        false => Box::new(X11::new(display, proxy.clone())?),
    };
    Ok((event_loop, Connection { system: Box::leak(system), proxy }))
}

/// Sets Wayland's application id and X11's class, which winit keeps in one place.
pub(super) fn with_app_id(attributes: WindowAttributes, options: &WindowOptions) -> WindowAttributes {
    let executable = || Some(std::env::current_exe().ok()?.file_name()?.to_string_lossy().into_owned());
    match options.app_id.clone().or_else(executable) {
        Some(name) => attributes.with_name(&name, &name),
        None => attributes,
    }
}

/// Reads a mask of X11's eight modifiers, which Wayland's keymaps keep in the same order.
pub(super) fn locks_in(mask: u32) -> Modifiers {
    const LOCK: u32 = 1 << 1;
    const MOD_2: u32 = 1 << 4;
    let mut locks = Modifiers::empty();
    locks.set(Modifiers::CAPS_LOCK, mask & LOCK != 0);
    locks.set(Modifiers::NUM_LOCK, mask & MOD_2 != 0);
    locks
}
