//! Turns egui's repaint requests, from any thread, into redraws of the right window.

use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use egui::{Context, RequestRepaintInfo, ViewportId, ViewportIdMap, ViewportIdSet};
use freewheel::Window;

pub(crate) struct Repaints(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    windows: ViewportIdMap<Window>,
    urgent: ViewportIdSet,
}

impl Repaints {
    pub(crate) fn new(context: &Context) -> Self {
        let state = Arc::default();
        // A clone of the context must not keep the windows alive.
        let weak = Arc::downgrade(&state);
        context.set_request_repaint_callback(move |request| {
            if let Some(state) = weak.upgrade() {
                Self(state).request(request);
            }
        });
        Self(state)
    }

    pub(crate) fn add(&self, viewport: ViewportId, window: &Window) {
        self.state().windows.insert(viewport, window.clone());
    }

    pub(crate) fn remove(&self, viewport: ViewportId) {
        self.state().windows.remove(&viewport);
    }

    /// The viewports that have asked to be repainted at once, as sending a command also does.
    pub(crate) fn take_urgent(&self) -> ViewportIdSet {
        mem::take(&mut self.state().urgent)
    }

    fn request(&self, RequestRepaintInfo { viewport_id, delay, .. }: RequestRepaintInfo) {
        let mut state = self.state();
        // A window that is yet to open is drawn when it does. One that refuses is closed, and needs nothing.
        let Some(window) = state.windows.get(&viewport_id).cloned() else { return };
        if delay.is_zero() {
            state.urgent.insert(viewport_id);
            _ = window.request_redraw();
            // A hidden window gets no redraw, yet there may be a command to show it.
            window.handle().wake();
        } else {
            _ = window.request_redraw_at(window.handle().now() + delay);
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
