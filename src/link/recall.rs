//! In a replay: makes what the link knows of windows and gamepads agree with the recorded events.

use std::collections::BTreeMap;

use super::record::Record;
use super::{Link, WindowState};
use crate::{Event, EventKind, Grab, WindowId};

/// The windows as the events so far describe them, whatever the headless desktop made of the app's wishes.
#[derive(Default)]
pub(crate) struct Recalled(BTreeMap<WindowId, Record>);

impl Link {
    /// Gives the user their pointer back, for good.
    pub(crate) fn begin_spectating(&self) {
        self.update(|state| {
            state.spectating = true;
            for id in Vec::from_iter(state.windows.keys().copied()) {
                state.edit(id, |window| (window.pointer.grab, window.pointer.warp) = (Grab::Free, None));
            }
        });
    }

    pub(crate) fn recall(&self, recalled: &mut Recalled, events: &[Event]) {
        for event in events {
            match (&event.kind, event.window) {
                (EventKind::Gamepad(id, fact), _) => self.report_gamepad(*id, fact.clone()),
                (fact, Some(id)) => _ = recalled.0.entry(id).or_insert_with(Record::unborn).learn(fact),
                (_, None) => {}
            }
        }
        self.update(|state| {
            recalled.0.retain(|id, recorded| {
                let exists = state.edit(*id, |window| {
                    // These are the app's own doing, or counted here.
                    let WindowState { hidden, closed, generation, .. } = window.latest;
                    window.latest = WindowState { hidden, closed, generation, ..recorded.latest };
                });
                state.edit(*id, |window| window.delivered = window.latest);
                // Another thread of the app may not have made its window yet.
                exists.is_some() || id.0 > state.windows_made
            });
        });
    }
}
