//! macOS, where the main thread is the event thread and the user's program moves to another.

use std::cell::Cell;
use std::sync::{Mutex, MutexGuard};
use std::{io, panic, thread};

use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle};
use winit::event_loop::EventLoop;

use super::System;
use crate::backend::winit::thread::{EventThread, Message};
use crate::backend::winit::{Connection, apps, cause};
use crate::error::catch_panic;
use crate::sync::Unpoisoned;
use crate::{Capability, Error, Result};

/// What the main thread has, so that a program which fits there fits here.
const STACK_BYTES: usize = 8 << 20;

thread_local! {
    /// The loop between one run and the next, since winit makes only one.
    static RESTING: Cell<Option<EventLoop<Message>>> = const { Cell::new(None) };
}

/// `None` outside of a run. A failure to start stays.
fn current() -> MutexGuard<'static, Option<Result<Connection>>> {
    static CURRENT: Mutex<Option<Result<Connection>>> = Mutex::new(None);
    CURRENT.lock().unpoisoned()
}

pub(in crate::backend::winit) fn connect() -> Result<Connection> {
    current().clone().unwrap_or_else(|| {
        let rule = "on macOS an app exists only inside freewheel::run, called on the main thread";
        Err(Error::os("start an app", io::Error::other(rule)))
    })
}

/// Runs the user's program on the thread that this platform leaves free for it.
pub(crate) fn host<T: Send>(program: impl FnOnce() -> T + Send) -> T {
    // Where this cannot be the event thread, the program joins the run under way or learns why it cannot.
    if thread::current().name() != Some("main") || current().is_some() {
        return program();
    }
    let build =
        || catch_panic(|| EventLoop::with_user_event().build().map_err(|error| cause(&error))).flatten();
    let mut event_loop = match RESTING.take().map_or_else(build, Ok) {
        Ok(event_loop) => event_loop,
        Err(cause) => {
            *current() = Some(Err(Error::NoDisplay(cause)));
            return program();
        }
    };
    let connection = Connection { system: &MacOs, proxy: event_loop.create_proxy() };
    apps::reopen();
    *current() = Some(Ok(connection.clone()));
    let outcome = thread::scope(|scope| {
        let quit = QuitOnDrop(connection.clone());
        let builder = thread::Builder::new().name("freewheel app".into()).stack_size(STACK_BYTES);
        let app = builder.spawn_scoped(scope, move || {
            let _quit = quit;
            program()
        });
        let app = app.expect("the system has no thread left for the program");
        EventThread::run(&mut event_loop, connection);
        app.join()
    });
    *current() = None;
    RESTING.set(Some(event_loop));
    outcome.unwrap_or_else(|payload| panic::resume_unwind(payload))
}

/// Gives the main thread back when the program returns or panics.
struct QuitOnDrop(Connection);

impl Drop for QuitOnDrop {
    fn drop(&mut self) {
        self.0.send(Message::Quit("freewheel::run has returned"));
    }
}

struct MacOs;

impl System for MacOs {
    fn supports(&self, capability: Capability) -> bool {
        use Capability::*;
        matches!(
            capability,
            WindowPosition
                | HideWindow
                | Restore
                | Focus
                | WarpCursor
                | AlwaysOnTop
                | SystemTheme
                | ExclusiveFullscreen
                | DroppedFiles
        )
    }
}

impl HasDisplayHandle for MacOs {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        Ok(DisplayHandle::appkit())
    }
}
