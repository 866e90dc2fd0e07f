//! Wayland's frame callbacks, by which a compositor asks for the next frame of a window that can be seen.
//!
//! A callback is requested when a drawable is handed out, and travels with the renderer's commit.
//!
//! An app may say that it presented without having committed anything, and then no answer comes. If its
//! window shows, we commit for it after a while, and a compositor answers that only if the window can be
//! seen. If its window never had a picture, no compositor answers at all, so it is not made to wait.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use raw_window_handle::{HandleError, HasWindowHandle, WindowHandle};
use winit::window::Window;

use super::Connection;
use super::pane::Pane;
use super::thread::Message;
use crate::backend::NativeWindow;
use crate::{EventKind, WindowOptions};

/// A callback that takes longer than this, three refreshes at 60 Hz, is probably not on its way.
const PATIENCE: Duration = Duration::from_millis(50);

/// The part of a window that the app holds.
pub(super) struct Surface {
    pub(super) window: Arc<Window>,
    pub(super) connection: Connection,
    /// The system has frame callbacks, and the app wants to wait for them.
    throttled: bool,
    /// The app has presented, and yet the window has never shown.
    blank: Arc<AtomicBool>,
}

impl Surface {
    pub(super) fn new(window: Arc<Window>, connection: Connection, options: &WindowOptions) -> Self {
        let throttled = options.waits_for_compositor && connection.system.has_frame_callbacks();
        Self { window, connection, throttled, blank: Arc::default() }
    }
}

impl NativeWindow for Surface {
    fn draws_while_hidden(&self) -> bool {
        !cfg!(target_os = "macos")
    }

    fn has_frame_callbacks(&self) -> bool {
        self.throttled && !self.blank.load(Ordering::Relaxed)
    }

    fn will_present(&self) {
        if self.throttled {
            self.connection.system.request_frame_callback(&self.window);
        }
    }

    fn did_present(&self) {
        self.connection.system.flush_rendering();
        if self.throttled {
            self.connection.send(Message::Presented(self.window.id()));
        }
    }
}

impl HasWindowHandle for Surface {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        self.window.window_handle()
    }
}

pub(super) struct FrameCallback {
    blank: Arc<AtomicBool>,
    has_shown: bool,
    /// When to stop waiting and do something.
    due: Option<Instant>,
}

impl FrameCallback {
    pub(super) fn new(surface: &Surface) -> Self {
        Self { blank: Arc::clone(&surface.blank), has_shown: false, due: None }
    }
}

impl Pane {
    pub(super) fn on_presented(&mut self) {
        if self.frame_callback.blank.load(Ordering::Relaxed) {
            self.release_if_blank();
        } else if self.system.awaits_frame_callback(&self.window) {
            self.frame_callback.due = Some(Instant::now() + PATIENCE);
        }
    }

    pub(super) fn on_frame_callback(&mut self) {
        let callback = &mut self.frame_callback;
        (callback.has_shown, callback.due) = (true, None);
        callback.blank.store(false, Ordering::Relaxed);
        self.link.report_frame_callback(self.id);
    }

    /// A compositor ignores most changes to a window until its next commit, which winit asks for after some only.
    pub(super) fn ask_for_commit(&self) {
        if self.system.changes_await_a_commit() {
            self.report(EventKind::RedrawNeeded);
        }
    }

    /// Acts on a callback that is overdue, or says when it will be.
    pub(super) fn chase_frame_callback(&mut self, now: Instant) -> Option<Instant> {
        let overdue = self.frame_callback.due.take_if(|due| *due <= now).is_some();
        // With no drawable out, this commit cannot fall in the middle of a renderer's.
        if overdue && !self.release_if_blank() && self.is_shown() && !self.link.has_drawables(self.id) {
            // A new request, in case the old one was answered in the moment before it had a listener.
            self.system.withdraw_frame_request(&self.window);
            self.system.request_frame_callback(&self.window);
            self.system.commit(&self.window);
        }
        self.frame_callback.due
    }

    fn release_if_blank(&mut self) -> bool {
        let callback = &mut self.frame_callback;
        callback.has_shown |= self.window.current_monitor().is_some();
        callback.blank.store(!callback.has_shown, Ordering::Relaxed);
        if !callback.has_shown {
            self.link.report_frame_callback(self.id);
        }
        !callback.has_shown
    }
}
