//! Windows, natively.
//!
//! Each app has one event thread, which owns all of its windows. [`pump`] is that thread's loop,
//! [`procedure`] hands each message to the file for its topic, and [`doorbell`] is how other threads
//! reach it from outside.

mod backlog;
pub(crate) mod class;
mod cursor;
mod decode;
#[cfg(feature = "gamepad")]
mod devices;
mod doorbell;
mod focus;
mod frame;
mod fullscreen;
mod geometry;
mod holds;
mod icon;
mod keyboard;
mod keys;
mod layout;
mod modal;
pub(crate) mod monitor;
mod pointer;
mod procedure;
mod pump;
mod raw;
mod raw_record;
mod shell;
mod text;
mod thread;
pub(crate) mod vblank;
pub(crate) mod wait;
mod window;

use std::io;
use std::sync::{Arc, mpsc};

use doorbell::Doorbell;
use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle};
use thread::EventThread;
pub(crate) use wait::Bell;
use wait::Signal;

use super::{Backend, Platform};
use crate::link::Link;
use crate::pacing::VblankEstimate;
use crate::{Capability, Error, Result};

/// Starts an event thread, and waits until it can be rung.
pub(crate) fn start() -> Result<Arc<Link>> {
    let (ready, handshake) = mpsc::sync_channel(1);
    std::thread::Builder::new()
        .name("freewheel events".into())
        .spawn(move || EventThread::main(&ready))
        .map_err(|cause| Error::os("start the event thread", cause))?;
    handshake.recv().unwrap_or_else(|_| Err(Error::Disconnected("it ended while starting".into())))
}

/// Runs the user's program on the thread that this platform leaves free for it.
pub(crate) fn host<T: Send>(program: impl FnOnce() -> T + Send) -> T {
    program()
}

struct Win32 {
    doorbell: Doorbell,
    /// Not a message, which would overtake the input that it asks for, and pile up behind a modal loop.
    kick: Arc<Signal>,
}

impl Backend for Win32 {
    fn supports(&self, _capability: Capability) -> bool {
        true
    }

    fn ring(&self, _link: &Link, away: bool) {
        self.doorbell.ring(away);
    }

    fn enter(&self, link: &Link, visit: &mut dyn FnMut(&dyn Platform)) {
        if let Some(thread) = EventThread::current().filter(|thread| std::ptr::eq(&*thread.link, link)) {
            visit(&*thread);
        }
    }

    fn kick(&self) {
        self.kick.raise();
    }

    fn vblank(&self) -> Option<VblankEstimate> {
        vblank::from_compositor()
    }
}

impl HasDisplayHandle for Win32 {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        Ok(DisplayHandle::windows())
    }
}

pub(crate) fn last_error(action: &'static str) -> Error {
    Error::os(action, io::Error::last_os_error())
}

/// Text as Win32 takes it: UTF-16 with a NUL at the end.
fn wide(text: &str) -> Vec<u16> {
    text.encode_utf16().chain([0]).collect()
}

/// Text from a buffer that Win32 has filled, up to its first NUL.
fn narrow(buffer: &[u16]) -> String {
    String::from_utf16_lossy(buffer.split(|unit| *unit == 0).next().unwrap_or_default())
}
