//! What the compositor tells the clipboard: of seats, of input, of offers, and of programs that paste.

use std::fs::File;
use std::io::Write;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, mpsc};
use std::thread;

use wayland_client::protocol::wl_callback::{self, WlCallback};
use wayland_client::protocol::wl_data_device::{self, WlDataDevice};
use wayland_client::protocol::wl_data_device_manager::WlDataDeviceManager;
use wayland_client::protocol::wl_data_offer::{self, WlDataOffer};
use wayland_client::protocol::wl_data_source::{self, WlDataSource};
use wayland_client::protocol::wl_keyboard::{self, WlKeyboard};
use wayland_client::protocol::wl_pointer::{self, WlPointer};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_seat::{self, WlSeat};
use wayland_client::{Connection, Dispatch, Proxy, QueueHandle, WEnum, delegate_noop, event_created_child};

use super::{BestType, Offer, Seat, Selection, TEXT_TYPES, lock};

/// The first version of a seat whose keyboard and pointer can be released.
const SEAT_VERSION: u32 = 3;

/// Hands text to a program that pastes. That may take for ever, so it has a thread to itself.
fn send(text: Arc<str>, pipe: OwnedFd) {
    let transfer = move || {
        // The reader may have made the pipe non-blocking. std can undo that only in a socket's name.
        let pipe = UnixStream::from(pipe);
        pipe.set_nonblocking(false)?;
        File::from(OwnedFd::from(pipe)).write_all(text.as_bytes())
    };
    if let Err(error) = thread::Builder::new().name("freewheel paste".into()).spawn(transfer) {
        tracing::warn!(%error, "could not hand the clipboard's text to another program");
    }
}

delegate_noop!(Selection: WlDataDeviceManager);

impl Dispatch<WlRegistry, ()> for Selection {
    fn event(
        this: &mut Self,
        registry: &WlRegistry,
        event: wl_registry::Event,
        (): &(),
        _: &Connection,
        queue: &QueueHandle<Self>,
    ) {
        let mut known = lock(&this.known);
        match event {
            wl_registry::Event::Global { name, interface, version } if interface == "wl_seat" => {
                registry.bind::<WlSeat, _, _>(name, version.min(SEAT_VERSION), queue, name);
                known.seats.insert(name, Seat::default());
            }
            wl_registry::Event::Global { name, interface, .. } if interface == "wl_data_device_manager" => {
                known.manager = Some(registry.bind(name, 1, queue, ()));
            }
            wl_registry::Event::GlobalRemove { name } => _ = known.seats.remove(&name),
            _ => {}
        }
    }
}

impl Dispatch<WlSeat, u32> for Selection {
    fn event(
        this: &mut Self,
        proxy: &WlSeat,
        event: wl_seat::Event,
        &name: &u32,
        _: &Connection,
        queue: &QueueHandle<Self>,
    ) {
        let wl_seat::Event::Capabilities { capabilities: WEnum::Value(has) } = event else { return };
        let manager = lock(&this.known).manager.clone();
        let can_release = proxy.version() >= SEAT_VERSION;
        this.with_seat(name, |seat| {
            if let (None, Some(manager)) = (&seat.device, manager) {
                seat.device = Some(manager.get_data_device(proxy, queue, name));
            }
            if has.contains(wl_seat::Capability::Keyboard) {
                seat.keyboard.get_or_insert_with(|| proxy.get_keyboard(queue, name));
            } else {
                seat.keyboard.take().filter(|_| can_release).inspect(WlKeyboard::release);
                seat.focused = false;
            }
            if has.contains(wl_seat::Capability::Pointer) {
                seat.pointer.get_or_insert_with(|| proxy.get_pointer(queue, name));
            } else {
                seat.pointer.take().filter(|_| can_release).inspect(WlPointer::release);
            }
        });
    }
}

impl Dispatch<WlKeyboard, u32> for Selection {
    fn event(
        this: &mut Self,
        _: &WlKeyboard,
        event: wl_keyboard::Event,
        &name: &u32,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        this.with_seat(name, |seat| match event {
            wl_keyboard::Event::Enter { serial, .. } => (seat.focused, seat.serial) = (true, serial),
            wl_keyboard::Event::Key { serial, .. } => seat.serial = serial,
            wl_keyboard::Event::Leave { .. } => seat.focused = false,
            _ => {}
        });
    }
}

impl Dispatch<WlPointer, u32> for Selection {
    fn event(
        this: &mut Self,
        _: &WlPointer,
        event: wl_pointer::Event,
        &name: &u32,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let wl_pointer::Event::Button { serial, .. } = event {
            this.with_seat(name, |seat| seat.serial = serial);
        }
    }
}

impl Dispatch<WlDataDevice, u32> for Selection {
    fn event(
        this: &mut Self,
        _: &WlDataDevice,
        event: wl_data_device::Event,
        &name: &u32,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        this.with_seat(name, |seat| match event {
            wl_data_device::Event::Selection { id } => seat.copied = id.map(Offer),
            wl_data_device::Event::Enter { id, .. } => seat.dragged = id.map(Offer),
            wl_data_device::Event::Leave | wl_data_device::Event::Drop => seat.dragged = None,
            _ => {}
        });
    }

    event_created_child!(Selection, WlDataDevice, [
        wl_data_device::EVT_DATA_OFFER_OPCODE => (WlDataOffer, BestType::default()),
    ]);
}

impl Dispatch<WlDataOffer, BestType> for Selection {
    fn event(
        _: &mut Self,
        _: &WlDataOffer,
        event: wl_data_offer::Event,
        best: &BestType,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let wl_data_offer::Event::Offer { mime_type } = event {
            let (mut best, rank) = (lock(best), TEXT_TYPES.iter().position(|&name| name == mime_type));
            *best = best.iter().copied().chain(rank).min();
        }
    }
}

impl Dispatch<WlDataSource, ()> for Selection {
    fn event(
        this: &mut Self,
        source: &WlDataSource,
        event: wl_data_source::Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        match event {
            wl_data_source::Event::Send { fd, .. } => send(Arc::clone(&lock(&this.known).text), fd),
            wl_data_source::Event::Cancelled => source.destroy(),
            _ => {}
        }
    }
}

impl Dispatch<WlCallback, mpsc::Sender<()>> for Selection {
    fn event(
        _: &mut Self,
        _: &WlCallback,
        _: wl_callback::Event,
        done: &mpsc::Sender<()>,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        _ = done.send(());
    }
}
