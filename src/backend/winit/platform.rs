//! What one app can ask of the event thread.

use std::cell::RefMut;
use std::io;
use std::sync::Arc;

use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::frame_callback::Surface;
use super::pane::Pane;
use super::sizing::at_least_one_point;
use super::thread::EventThread;
use super::{apps, cause, monitor};
use crate::backend::{NativeWindow, Platform};
use crate::link::{Link, Wish};
use crate::{Error, Monitor, Result, WindowId, WindowOptions};

/// One app's turn on the event thread.
pub(super) struct Visit<'a> {
    pub(super) thread: &'a EventThread,
    pub(super) active: &'a ActiveEventLoop,
    pub(super) link: &'a Arc<Link>,
}

impl Visit<'_> {
    fn pane(&self, id: WindowId) -> Option<RefMut<'_, Pane>> {
        let is_it = |pane: &&mut Pane| pane.id == id && Arc::ptr_eq(&pane.link, self.link);
        RefMut::filter_map(self.thread.panes.borrow_mut(), |panes| panes.values_mut().find(is_it)).ok()
    }
}

impl Platform for Visit<'_> {
    fn create_window(&self, id: WindowId, options: &WindowOptions) -> Result<Box<dyn NativeWindow>> {
        let connection = &self.thread.connection;
        let mut attributes = Window::default_attributes()
            .with_title(&options.title)
            .with_inner_size(at_least_one_point(options.size, self.active))
            .with_transparent(options.transparent)
            .with_visible(false);
        attributes.position = options.position.map(Into::into);
        let window = self
            .active
            .create_window(connection.system.describe(attributes, options)?)
            .map_err(|error| Error::os("create a window", io::Error::other(cause(&error))))?;
        if let Some(owner) = options.owner.as_ref().and_then(|owner| self.pane(owner.id())) {
            connection.system.set_owner(&window, &owner.window);
        }
        let surface = Surface::new(Arc::new(window), connection.clone(), options);
        let pane = Pane::new(Arc::clone(self.link), id, &surface);
        self.thread.panes.borrow_mut().insert(pane.window.id(), pane);
        Ok(Box::new(surface))
    }

    fn apply(&self, id: WindowId, wish: Wish) {
        let Some(mut pane) = self.pane(id) else { return };
        let this = Some(pane.window.id());
        let changes_input = matches!(wish, Wish::Grab(_) | Wish::RawMotion(_));
        match wish {
            Wish::RawMotion(true) => self.thread.listen_to_raw_motion(self.active, this),
            Wish::RawMotion(false) if self.thread.raw_receiver.get() == this => {
                self.thread.listen_to_raw_motion(self.active, None);
            }
            wish => pane.grant(self.active, wish),
        }
        // So that the wish holds for all input from here on, as it does on Windows.
        if changes_input {
            pane.system.sync();
        }
    }

    fn destroy_window(&self, id: WindowId) {
        if let Some(window) = self.pane(id).map(|pane| Arc::clone(&pane.window)) {
            self.thread.connection.system.withdraw_frame_request(&window);
            self.thread.panes.borrow_mut().remove(&window.id());
        }
    }

    fn monitors(&self) -> Vec<Monitor> {
        monitor::all(self.active, self.thread.connection.system)
    }

    fn stop(&self) {
        apps::leave(self.link);
    }
}
