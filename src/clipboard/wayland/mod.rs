//! Wayland's clipboard, through the core protocol that every compositor has.
//!
//! It serves only the client that has the keyboard, so it must use the connection of our windows. A
//! thread follows the focus and the offers on a queue of its own, and never waits for another program.
//!
//! smithay-clipboard does not fit: once a paste hangs it cannot copy either, and a second instance does
//! not help, because weston lets only one of a client's data devices paste.

mod events;

use std::collections::HashMap;
use std::io::{self, ErrorKind, Read};
use std::os::fd::AsFd;
use std::sync::{Arc, Mutex, MutexGuard, mpsc};
use std::thread;

use raw_window_handle::RawDisplayHandle;
use wayland_client::protocol::wl_data_device::WlDataDevice;
use wayland_client::protocol::wl_data_device_manager::WlDataDeviceManager;
use wayland_client::protocol::wl_data_offer::WlDataOffer;
use wayland_client::protocol::wl_keyboard::WlKeyboard;
use wayland_client::protocol::wl_pointer::WlPointer;
use wayland_client::{Connection, Proxy, QueueHandle};

use super::clerk::{Board, Clerk};
use crate::backend::Backend;
use crate::sync::Unpoisoned;

/// The names for UTF-8 text, best first.
const TEXT_TYPES: [&str; 3] = ["text/plain;charset=utf-8", "UTF8_STRING", "text/plain"];

/// `None` unless the backend is on Wayland. A copy must quote the key or click that asked for it, so this
/// listens from the start.
pub(super) fn clerk(backend: &dyn Backend) -> Option<Clerk> {
    let RawDisplayHandle::Wayland(handle) = backend.display_handle().ok()?.as_raw() else { return None };
    let display = handle.display.as_ptr().cast();
    // SAFETY: this is the backend's `wl_display`, which any thread may use and which is never closed.
    let shared = unsafe { wayland_client::backend::Backend::from_foreign_display(display) };
    let selection = Selection::listen(Connection::from_backend(shared)).map_err(|cause| cause.to_string());
    Some(Clerk::new(move || Ok(Box::new(selection.clone().map_err(io::Error::other)?))))
}

#[derive(Clone)]
struct Selection {
    connection: Connection,
    queue: QueueHandle<Self>,
    known: Arc<Mutex<Known>>,
}

#[derive(Default)]
struct Known {
    manager: Option<WlDataDeviceManager>,
    /// By their names in the registry.
    seats: HashMap<u32, Seat>,
    /// What all our sources serve. A compositor keeps the old source if no input came between two copies.
    text: Arc<str>,
}

#[derive(Default)]
struct Seat {
    keyboard: Option<WlKeyboard>,
    pointer: Option<WlPointer>,
    device: Option<WlDataDevice>,
    focused: bool,
    /// Of the latest input.
    serial: u32,
    copied: Option<Offer>,
    dragged: Option<Offer>,
}

struct Offer(WlDataOffer);

/// The best of [`TEXT_TYPES`] that an offer has, as an index.
type BestType = Mutex<Option<usize>>;

impl Drop for Offer {
    fn drop(&mut self) {
        self.0.destroy();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unpoisoned()
}

impl Known {
    fn focused_seat(&self) -> io::Result<(&Seat, &WlDataDevice)> {
        let focused = self.seats.values().filter(|seat| seat.focused);
        let seat = focused
            .filter_map(|seat| Some((seat, seat.device.as_ref()?)))
            .max_by_key(|(seat, _)| seat.serial);
        seat.ok_or_else(|| {
            io::Error::new(ErrorKind::PermissionDenied, "Wayland allows it only to the focused window")
        })
    }
}

impl Selection {
    fn listen(connection: Connection) -> io::Result<Self> {
        let mut events = connection.new_event_queue();
        let selection = Self { connection, queue: events.handle(), known: Arc::default() };
        selection.connection.display().get_registry(&selection.queue, ());
        let mut listener = selection.clone();
        let listen = move || while events.blocking_dispatch(&mut listener).is_ok() {};
        thread::Builder::new().name("freewheel selection".into()).spawn(listen)?;
        Ok(selection)
    }

    /// Waits until the compositor has seen our requests, and the listener its answers.
    fn catch_up(&self) -> io::Result<()> {
        let (done, answer) = mpsc::channel::<()>();
        self.connection.display().sync(&self.queue, done);
        self.connection.flush().map_err(io::Error::other)?;
        answer.recv().map_err(io::Error::other)
    }

    fn with_seat(&self, name: u32, change: impl FnOnce(&mut Seat)) {
        lock(&self.known).seats.get_mut(&name).map(change);
    }
}

impl Board for Selection {
    fn read(&mut self) -> io::Result<Option<String>> {
        self.catch_up()?;
        let (mut pipe, far_end) = io::pipe()?;
        {
            let known = lock(&self.known);
            let Some(Offer(offer)) = &known.focused_seat()?.0.copied else { return Ok(None) };
            let Some(best) = offer.data::<BestType>().and_then(|best| *lock(best)) else { return Ok(None) };
            offer.receive(TEXT_TYPES[best].into(), far_end.as_fd());
        }
        drop(far_end);
        self.connection.flush().map_err(io::Error::other)?;
        let mut text = String::new();
        pipe.read_to_string(&mut text)?;
        Ok(Some(text))
    }

    fn write(&mut self, text: &str) -> io::Result<()> {
        self.catch_up()?;
        {
            let mut known = lock(&self.known);
            let (seat, device) = known.focused_seat()?;
            let source = known.manager.as_ref().map(|manager| manager.create_data_source(&self.queue, ()));
            source
                .iter()
                .for_each(|source| TEXT_TYPES.into_iter().for_each(|name| source.offer(name.into())));
            device.set_selection(source.as_ref(), seat.serial);
            known.text = text.into();
        }
        // A refusal is silent.
        match self.read()? {
            Some(held) if held == text => Ok(()),
            _ => Err(io::Error::new(ErrorKind::PermissionDenied, "the compositor refused the copy")),
        }
    }
}
