//! When the app updates.

use std::time::Duration;

use bevy_ecs::message::{Message, MessageCursor, Messages};
use bevy_ecs::prelude::{Resource, World};
use bevy_window::{PresentMode, RequestRedraw, Window, WindowCloseRequested};
use freewheel::{Handle, Pace, Result};

use crate::pane::Pane;

/// Bevy takes a few updates to get its first picture out, whether or not anything happens.
const STARTING_UPDATES: u32 = 5;

/// When the app updates, in place of `WinitSettings`. Change it at any time.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct UpdateModes {
    /// While one of its windows has the focus.
    pub focused: UpdateMode,
    /// While none has.
    pub unfocused: UpdateMode,
}

impl UpdateModes {
    /// Continuous, but in the background no faster than the display. This is the default.
    pub const fn game() -> Self {
        Self { focused: UpdateMode::Continuous, unfocused: UpdateMode::Paced(Pace::Display) }
    }

    /// On demand, and anyway every five seconds, or every minute in the background.
    pub const fn desktop_app() -> Self {
        Self {
            focused: UpdateMode::OnDemand { wait: Duration::from_secs(5) },
            unfocused: UpdateMode::OnDemand { wait: Duration::from_secs(60) },
        }
    }

    /// The same with and without the focus.
    pub const fn always(mode: UpdateMode) -> Self {
        Self { focused: mode, unfocused: mode }
    }
}

impl Default for UpdateModes {
    fn default() -> Self {
        Self::game()
    }
}

/// What starts the next update.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum UpdateMode {
    /// The display, or with no wait if every window's `present_mode` turns vsync off.
    Continuous,
    /// This pace, such as [`Pace::Rate`] for a frame limiter. One that freewheel refuses ends the app.
    Paced(Pace),
    /// An event, a `RequestRedraw` or a [wake](crate::FreewheelHandle), no faster than the display.
    OnDemand {
        /// The longest to go without an update. `Duration::MAX` is for ever.
        wait: Duration,
    },
}

#[derive(Default)]
pub(crate) struct Updates {
    count: u32,
    redraws: MessageCursor<RequestRedraw>,
    close_requests: MessageCursor<WindowCloseRequested>,
    has_timer: bool,
}

impl Updates {
    /// Settles what the next frame waits for.
    pub(crate) fn plan(&mut self, world: &World, handle: &Handle, panes: &[Pane]) -> Result<()> {
        let windows = || panes.iter().filter_map(|pane| world.get::<Window>(pane.entity));
        let modes = world.get_resource::<UpdateModes>().copied().unwrap_or_default();
        let mode = if windows().any(|window| window.focused) { modes.focused } else { modes.unfocused };
        let (pace, wait) = match mode {
            UpdateMode::Continuous if !panes.is_empty() && !windows().any(has_vsync) => {
                (Pace::Unlimited, None)
            }
            // This leaves the rate to a present that blocks, and keeps it itself where none does.
            UpdateMode::Continuous => (Pace::Display, None),
            UpdateMode::Paced(pace) => (pace, None),
            UpdateMode::OnDemand { wait } => {
                (Pace::OnDemand, Some(wait).filter(|wait| *wait != Duration::MAX))
            }
        };
        handle.set_pace(pace)?;
        if std::mem::replace(&mut self.has_timer, wait.is_some()) || wait.is_some() {
            handle.set_wake_time(wait.map(|wait| handle.now() + wait));
        }

        let requested = has_news(&mut self.redraws, world) | has_news(&mut self.close_requests, world);
        if pace == Pace::OnDemand
            && (requested || self.count < STARTING_UPDATES || panes.iter().any(|pane| pane.needs_update))
        {
            handle.wake();
        }
        self.count = self.count.saturating_add(1);
        Ok(())
    }
}

fn has_vsync(window: &Window) -> bool {
    matches!(window.present_mode, PresentMode::AutoVsync | PresentMode::Fifo | PresentMode::FifoRelaxed)
}

fn has_news<M: Message>(cursor: &mut MessageCursor<M>, world: &World) -> bool {
    world.get_resource::<Messages<M>>().is_some_and(|messages| cursor.read(messages).count() > 0)
}
