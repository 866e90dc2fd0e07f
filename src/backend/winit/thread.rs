//! The event thread's loop: events, then commands, then a review of what has no event.
//!
//! winit has no event for a window being minimised or maximised, for a new refresh rate or for the lock
//! keys. So every wake-up is followed by one review, at once or, if there has just been one, a little
//! later. An idle thread owes none, and sleeps. Each of those changes wakes the loop, except that on Wayland
//! a new monitor or rate does not, and is found after the next event or present.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use scoped_tls::scoped_thread_local;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, DeviceEvents, EventLoop};
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;
use winit::window::WindowId as NativeId;

use super::pane::Pane;
use super::platform::Visit;
use super::{Connection, apps};
use crate::backend::Platform;
use crate::error::catch_panic;
use crate::link::{COMMAND_TURN, Link};

/// The least time between reviews. On X11 each costs round trips, which a fast mouse must not multiply.
const REVIEW_INTERVAL: Duration = Duration::from_millis(50);

/// With very many windows, reviews are spaced out so that they take one part in this many of the time.
const REVIEW_SHARE: u32 = 10;

pub(super) const DISPLAY_LOST: &str = "the connection to the display server was lost";

scoped_thread_local!(static THREAD: EventThread);
scoped_thread_local!(static ACTIVE: ActiveEventLoop);

#[derive(Clone, Copy, Debug)]
pub(super) enum Message {
    /// Some app has commands.
    Ring,
    Presented(NativeId),
    #[cfg_attr(target_os = "macos", expect(dead_code, reason = "only Wayland has them"))]
    FrameCallback(NativeId),
    /// Ends the loop, for this reason.
    Quit(&'static str),
}

/// No cell stays borrowed while commands are served, since those run the user's closures.
pub(super) struct EventThread {
    pub(super) connection: Connection,
    pub(super) panes: RefCell<HashMap<NativeId, Pane>>,
    /// The window that raw motion goes to.
    pub(super) raw_receiver: Cell<Option<NativeId>>,
}

impl EventThread {
    /// Runs the loop on this thread until it ends, however it does, and then tells every app.
    pub(super) fn run(event_loop: &mut EventLoop<Message>, connection: Connection) {
        let thread = Self { connection, panes: RefCell::default(), raw_receiver: Cell::new(None) };
        let mut turns = Turns { thread: &thread, rung: true, links: Vec::new(), next_review: Instant::now() };
        match catch_panic(|| event_loop.run_app_on_demand(&mut turns)) {
            Err(panic) if thread.connection.system.is_connected() => {
                apps::disconnect_all(&format!("it panicked: {panic}"));
            }
            _ => apps::disconnect_all(DISPLAY_LOST),
        }
        // Renderers may still hold these windows, and no other thread may be the one to destroy them.
        std::mem::forget(thread);
    }

    /// Calls `visit` if this is the event thread, which runs the user's code only while it serves.
    pub(super) fn enter(link: &Link, visit: &mut dyn FnMut(&dyn Platform)) {
        if THREAD.is_set()
            && let Some(link) = &apps::find(link)
        {
            THREAD.with(|thread| ACTIVE.with(|active| visit(&Visit { thread, active, link })));
        }
    }

    fn with_pane(&self, id: NativeId, change: impl FnOnce(&mut Pane)) {
        self.panes.borrow_mut().get_mut(&id).map(change);
    }

    pub(super) fn listen_to_raw_motion(&self, active: &ActiveEventLoop, receiver: Option<NativeId>) {
        self.raw_receiver.set(receiver);
        let on = receiver.is_some();
        active.listen_device_events(if on { DeviceEvents::Always } else { DeviceEvents::Never });
        self.connection.system.listen_to_raw_motion(on);
    }
}

struct Turns<'a> {
    thread: &'a EventThread,
    rung: bool,
    /// Kept for its capacity.
    links: Vec<Arc<Link>>,
    next_review: Instant,
}

impl Turns<'_> {
    fn serve(&mut self, active: &ActiveEventLoop) {
        let thread = self.thread;
        apps::list_into(&mut self.links);
        self.rung = false;
        for link in self.links.drain(..) {
            let deadline = Instant::now() + COMMAND_TURN;
            let serve = || link.serve(&Visit { thread, active, link: &link }, || Instant::now() >= deadline);
            self.rung |= !THREAD.set(thread, || ACTIVE.set(active, serve));
        }
    }

    /// Reviews the windows if it is time to, and says when the next review is owed.
    fn review(&mut self, now: Instant) -> Option<Instant> {
        let mut panes = self.thread.panes.borrow_mut();
        if now < self.next_review {
            return (!panes.is_empty()).then_some(self.next_review);
        }
        panes.values_mut().for_each(Pane::review);
        self.next_review = now + REVIEW_INTERVAL.max(now.elapsed() * REVIEW_SHARE);
        panes.values().any(Pane::is_unsettled).then_some(self.next_review)
    }
}

impl ApplicationHandler<Message> for Turns<'_> {
    fn resumed(&mut self, active: &ActiveEventLoop) {
        self.thread.listen_to_raw_motion(active, None);
    }

    fn user_event(&mut self, active: &ActiveEventLoop, message: Message) {
        match message {
            Message::Ring => self.rung = true,
            Message::Presented(id) => self.thread.with_pane(id, Pane::on_presented),
            Message::FrameCallback(id) => self.thread.with_pane(id, Pane::on_frame_callback),
            Message::Quit(reason) => {
                apps::disconnect_all(reason);
                active.exit();
            }
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, id: NativeId, event: WindowEvent) {
        self.thread.with_pane(id, |pane| pane.on_event(event));
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (DeviceEvent::MouseMotion { delta }, Some(id)) = (event, self.thread.raw_receiver.get()) {
            self.thread.with_pane(id, |pane| pane.on_raw_motion(delta));
        }
    }

    fn about_to_wait(&mut self, active: &ActiveEventLoop) {
        if self.rung {
            self.serve(active);
        }
        let now = Instant::now();
        let review = self.review(now);
        let mut panes = self.thread.panes.borrow_mut();
        let alarm = panes.values_mut().filter_map(|pane| pane.chase_frame_callback(now)).chain(review).min();
        active.set_control_flow(match alarm {
            _ if self.rung => ControlFlow::Poll,
            Some(alarm) => ControlFlow::WaitUntil(alarm),
            None => ControlFlow::Wait,
        });
    }
}
