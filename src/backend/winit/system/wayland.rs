//! Wayland. We speak to the compositor over winit's connection, with an event queue of our own.

use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::Mutex;

use keyboard_types::Modifiers;
use raw_window_handle::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle,
};
use wayland_client::backend::{Backend, ObjectId};
use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_keyboard::{self, WlKeyboard};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_seat::{self, WlSeat};
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_client::{Connection, Dispatch, EventQueue, Proxy, QueueHandle, WEnum};
use wayland_protocols::xdg::shell::client::xdg_toplevel::XdgToplevel;
use winit::event_loop::{EventLoopProxy, OwnedDisplayHandle};
use winit::platform::wayland::WindowExtWayland;
use winit::window::{Window, WindowAttributes};

use super::System;
use super::stand_in::StandIn;
use super::unix::{Attempt, locks_in, with_app_id};
use super::wl_callback::FrameRequests;
use crate::backend::winit::thread::Message;
use crate::sync::Unpoisoned;
use crate::{Capability, Result, WindowOptions};

pub(super) struct Wayland {
    display: &'static OwnedDisplayHandle,
    connection: Connection,
    can_confine: bool,
    stand_in: StandIn,
    frame_requests: &'static FrameRequests,
    seat: Mutex<(EventQueue<Seat>, Seat)>,
}

impl Wayland {
    pub(super) fn new(display: OwnedDisplayHandle, event_loop: EventLoopProxy<Message>) -> Attempt<Self> {
        let display = &*Box::leak(Box::new(display));
        let RawDisplayHandle::Wayland(raw) = display.display_handle()?.as_raw() else {
            return Err("winit has no Wayland connection".into());
        };
        let join = || {
            // SAFETY: the leaked handle keeps the connection open for good.
            let backend = unsafe { Backend::from_foreign_display(raw.display.as_ptr().cast()) };
            Connection::from_backend(backend)
        };
        let connection = join();
        let (globals, mut queue) = registry_queue_init(&connection)?;
        let can_confine = globals
            .contents()
            .with_list(|list| list.iter().any(|global| global.interface == "zwp_pointer_constraints_v1"));
        // A compositor with no seat has no keys to lock. Version 3 can release a keyboard.
        _ = globals.bind::<WlSeat, _, _>(&queue.handle(), 3..=3, ());
        let mut seat = Seat::default();
        queue.roundtrip(&mut seat)?;
        let frame_requests = FrameRequests::new(event_loop);
        // With a queue of its own, or each thread could take the answer that the other sleeps for.
        let stand_in = StandIn::start(join())?;
        Ok(Self {
            display,
            connection,
            can_confine,
            stand_in,
            frame_requests,
            seat: Mutex::new((queue, seat)),
        })
    }

    fn surface(&self, window: &Window) -> Option<WlSurface> {
        // SAFETY: it is the surface of a live window.
        unsafe { self.adopt(raw_surface(window)?) }
    }

    fn toplevel(&self, window: &Window) -> Option<XdgToplevel> {
        // SAFETY: it is the toplevel of a live window.
        unsafe { self.adopt(window.xdg_toplevel()?) }
    }

    /// # Safety
    /// `object` must be a live `wl_proxy` that winit made, so that its destruction is tracked.
    unsafe fn adopt<T: Proxy>(&self, object: NonNull<c_void>) -> Option<T> {
        // SAFETY: the caller's promise.
        let id = unsafe { ObjectId::from_ptr(T::interface(), object.as_ptr().cast()) };
        T::from_id(&self.connection, id.ok()?).ok()
    }
}

fn raw_surface(window: &Window) -> Option<NonNull<c_void>> {
    let RawWindowHandle::Wayland(raw) = window.window_handle().ok()?.as_raw() else { return None };
    Some(raw.surface)
}

impl System for Wayland {
    fn supports(&self, capability: Capability) -> bool {
        capability == Capability::WindowMenu || (capability == Capability::ConfineCursor && self.can_confine)
    }

    fn is_connected(&self) -> bool {
        self.connection.flush().is_ok()
    }

    fn set_away(&self, away: bool) {
        self.stand_in.set_needed(away);
    }

    fn sync(&self) {
        // A broken connection ends winit's loop too.
        _ = self.connection.roundtrip();
    }

    fn describe(&self, attributes: WindowAttributes, options: &WindowOptions) -> Result<WindowAttributes> {
        Ok(with_app_id(attributes, options))
    }

    fn set_owner(&self, window: &Window, owner: &Window) {
        if let Some(toplevel) = self.toplevel(window) {
            toplevel.set_parent(self.toplevel(owner).as_ref());
        }
    }

    /// A surface with no picture does not show. It cannot be shown again without winit's help.
    fn hide(&self, window: &Window) {
        if let Some(surface) = self.surface(window) {
            surface.attach(None, 0, 0);
            surface.commit();
        }
    }

    /// The compositor would end the connection.
    fn can_present_when_hidden(&self) -> bool {
        false
    }

    fn client_draws_frame(&self) -> bool {
        true
    }

    fn changes_await_a_commit(&self) -> bool {
        true
    }

    fn has_frame_callbacks(&self) -> bool {
        true
    }

    fn request_frame_callback(&self, window: &Window) {
        if let Some(surface) = raw_surface(window) {
            // SAFETY: it is the surface of a live window.
            unsafe { self.frame_requests.open(window.id(), surface) };
        }
    }

    fn awaits_frame_callback(&self, window: &Window) -> bool {
        self.frame_requests.is_open(window.id())
    }

    fn withdraw_frame_request(&self, window: &Window) {
        self.frame_requests.withdraw(window.id());
    }

    fn commit(&self, window: &Window) {
        if let Some(surface) = self.surface(window) {
            surface.commit();
        }
    }

    /// winit has read our events from the socket along with its own.
    fn locks(&self) -> Modifiers {
        let (queue, seat) = &mut *self.seat.lock().unpoisoned();
        // A broken connection ends winit's loop too.
        _ = queue.dispatch_pending(seat);
        seat.locks
    }

    fn drags_outlast_leaving(&self) -> bool {
        false
    }
}

impl HasDisplayHandle for Wayland {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        self.display.display_handle()
    }
}

/// Listens to the keyboard a second time, for the lock keys that winit does not pass on.
#[derive(Default)]
struct Seat {
    keyboard: Option<WlKeyboard>,
    locks: Modifiers,
}

impl Dispatch<WlSeat, ()> for Seat {
    fn event(
        this: &mut Self,
        seat: &WlSeat,
        event: wl_seat::Event,
        _: &(),
        _: &Connection,
        queue: &QueueHandle<Self>,
    ) {
        let wl_seat::Event::Capabilities { capabilities: WEnum::Value(devices) } = event else { return };
        if devices.contains(wl_seat::Capability::Keyboard) {
            this.keyboard.get_or_insert_with(|| seat.get_keyboard(queue, ()));
        } else if let Some(keyboard) = this.keyboard.take() {
            keyboard.release();
        }
    }
}

impl Dispatch<WlKeyboard, ()> for Seat {
    fn event(
        this: &mut Self,
        _: &WlKeyboard,
        event: wl_keyboard::Event,
        _: &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let wl_keyboard::Event::Modifiers { mods_locked, .. } = event {
            this.locks = locks_in(mods_locked);
        }
    }
}

impl Dispatch<WlRegistry, GlobalListContents> for Seat {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}
