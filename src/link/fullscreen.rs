//! Wishes for fullscreen, and seeing to it that no monitor is left in a mode of ours.
//!
//! X11 keeps a mode after the program has ended. Dropping a window never waits, and so can lose the race
//! with the end of `main`. So an exclusive mode lasts only as long as the app, whose drop does wait.

use std::sync::Arc;

use super::{Link, Wish};
use crate::error::require;
use crate::{Fullscreen, Result, WindowId};

impl Link {
    pub(crate) fn set_fullscreen(&self, id: WindowId, wish: Option<Fullscreen>) -> Result<()> {
        self.update(|state| {
            // The monitors as last listed are where the app got their names.
            if let Some((fullscreen, monitors)) = wish.zip(state.monitors.as_ref()) {
                fullscreen.check(monitors)?;
            }
            state.exclusive.entry(id).and_modify(|exclusive| *exclusive = false);
            if let Some(Fullscreen::Exclusive(..)) = wish {
                require!(
                    !state.frames.app_gone,
                    "an exclusive mode ends with the app, which has been dropped"
                );
                state.exclusive.insert(id, true);
            }
            state.edit_open(id, |window| window.wish(Wish::Fullscreen(wish)))
        })
    }

    /// The app has been dropped. Waits until every monitor is in its own mode again.
    pub(crate) fn give_back_modes(self: &Arc<Self>) {
        let windows = self.update(|state| std::mem::take(&mut state.exclusive));
        if windows.is_empty() {
            return;
        }
        // A closed window refuses, but its closing has the same effect.
        for (id, _) in windows.iter().filter(|(_, exclusive)| **exclusive) {
            _ = self.wish(*id, Wish::Fullscreen(None));
        }
        let link = Arc::clone(self);
        // If the event thread is stuck or gone, there is nothing more to try.
        _ = self.call(move |platform| {
            windows.into_keys().for_each(|id| link.apply_wishes(platform, id));
            Ok(())
        });
    }
}
