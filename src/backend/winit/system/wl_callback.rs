//! Requests for Wayland's frame callbacks.
//!
//! A compositor never answers the request of a window that is destroyed, and winit's own would then leak.
//! Ours are made with libwayland itself, which puts them in winit's event queue, so that the event thread
//! wakes for the answer. wayland-client would put them in another.

use std::collections::HashMap;
use std::ffi::c_void;
use std::ptr::{self, NonNull};
use std::sync::Mutex;

use wayland_client::Proxy;
use wayland_client::protocol::wl_callback::WlCallback;
use wayland_client::protocol::wl_surface::REQ_FRAME_OPCODE;
use wayland_sys::client::{wayland_client_handle, wl_proxy};
use wayland_sys::common::wl_argument;
use winit::event_loop::EventLoopProxy;
use winit::window::WindowId as NativeId;

use crate::backend::winit::thread::Message;
use crate::sync::Unpoisoned;

/// The requests that await an answer, at most one for each window.
pub(super) struct FrameRequests {
    open: Mutex<HashMap<NativeId, Request>>,
    event_loop: EventLoopProxy<Message>,
}

impl FrameRequests {
    pub(super) fn new(event_loop: EventLoopProxy<Message>) -> &'static Self {
        Box::leak(Box::new(Self { open: Mutex::default(), event_loop }))
    }

    /// # Safety
    /// `surface` must be the `wl_surface` of the window, and live until this returns.
    pub(super) unsafe fn open(&'static self, id: NativeId, surface: NonNull<c_void>) {
        let mut open = self.open.lock().unpoisoned();
        if open.contains_key(&id) {
            return;
        }
        let library = wayland_client_handle();
        let interface = WlCallback::interface().c_ptr.expect("winit has wayland-client use libwayland");
        let mut new_object = wl_argument { n: 0 };
        // SAFETY: the surface is live, and this request's one argument is a new callback.
        let callback = unsafe {
            (library.wl_proxy_marshal_array_constructor)(
                surface.as_ptr().cast(),
                REQ_FRAME_OPCODE.into(),
                &mut new_object,
                interface,
            )
        };
        if let Some(callback) = NonNull::new(callback) {
            let (listener, this) = (ptr::from_ref(&LISTENER).cast_mut(), ptr::from_ref(self).cast_mut());
            // SAFETY: the listener has the callback's one event. Both pointers are static, and only read.
            unsafe { (library.wl_proxy_add_listener)(callback.as_ptr(), listener.cast(), this.cast()) };
            open.insert(id, Request(callback));
        }
    }

    pub(super) fn is_open(&self, id: NativeId) -> bool {
        self.open.lock().unpoisoned().contains_key(&id)
    }

    pub(super) fn withdraw(&self, id: NativeId) {
        self.open.lock().unpoisoned().remove(&id);
    }
}

static LISTENER: extern "C" fn(&FrameRequests, *mut wl_proxy, u32) = on_done;

extern "C" fn on_done(requests: &FrameRequests, callback: *mut wl_proxy, _time: u32) {
    let mut open = requests.open.lock().unpoisoned();
    for (id, _) in open.extract_if(|_, request| request.0.as_ptr() == callback) {
        // This fails once the loop is gone, which every app has been told.
        _ = requests.event_loop.send_event(Message::FrameCallback(id));
    }
}

struct Request(NonNull<wl_proxy>);

// SAFETY: libwayland lets any thread destroy a proxy.
unsafe impl Send for Request {}

impl Drop for Request {
    fn drop(&mut self) {
        // SAFETY: the proxy is ours alone, and the connection is never closed.
        unsafe { (wayland_client_handle().wl_proxy_destroy)(self.0.as_ptr()) };
    }
}
