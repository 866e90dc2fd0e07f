//! X11, Wayland and macOS, through winit.
//!
//! winit allows one event loop in a process, so one [`thread`] serves every app, one after another or at
//! once. Each window is a [`pane`], whose events go to the file for their topic. What winit leaves out,
//! or leaves different, is made up for in [`system`].
//!
//! None of these systems can wait for keys but not for motion, so there is no kick: input is taken and
//! stamped as it arrives.

mod apps;
mod frame_callback;
mod keyboard;
mod keys;
mod monitor;
mod pane;
mod platform;
mod pointer;
mod sizing;
mod standing;
mod style;
mod system;
mod text;
mod thread;

use std::sync::Arc;

use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle};
use system::System;
pub(crate) use system::host;
use thread::{EventThread, Message};
use winit::event_loop::EventLoopProxy;

use super::{Backend, Platform};
use crate::link::Link;
use crate::{Capability, Result};

/// Joins the event thread, after starting it if this is the first app.
pub(crate) fn start() -> Result<Arc<Link>> {
    let link = Arc::new(Link::new(system::connect()?)?);
    apps::join(&link)?;
    Ok(link)
}

/// The process's connection to its window system. It is never closed, so raw handles never dangle.
#[derive(Clone)]
struct Connection {
    system: &'static dyn System,
    proxy: EventLoopProxy<Message>,
}

impl Connection {
    fn send(&self, message: Message) {
        // This fails once the loop is gone, which every app has been told.
        _ = self.proxy.send_event(message);
    }
}

impl Backend for Connection {
    fn supports(&self, capability: Capability) -> bool {
        self.system.supports(capability)
    }

    fn ring(&self, _link: &Link, _away: bool) {
        self.send(Message::Ring);
    }

    fn set_away(&self, away: bool) {
        self.system.set_away(away);
    }

    fn enter(&self, link: &Link, visit: &mut dyn FnMut(&dyn Platform)) {
        EventThread::enter(link, visit);
    }
}

impl HasDisplayHandle for Connection {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        self.system.display_handle()
    }
}

/// What winit says went wrong, without the place in its source that it puts first.
fn cause(error: &dyn std::error::Error) -> String {
    let text = error.to_string();
    let located = text.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    located.map_or(&*text, |(_, cause)| cause).to_owned()
}
