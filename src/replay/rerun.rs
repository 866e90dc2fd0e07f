//! Plays a recording with no display, as fast as the app can go.
//!
//! The headless desktop still carries out the app's wishes, but its own events are dropped: the recording
//! holds what the real desktop answered.

use super::player::Player;
use crate::link::{Link, Recalled};
use crate::{Event, FrameTime, Headless, Result};

pub(crate) struct Rerun {
    pub(super) player: Player,
    desktop: Headless,
    recalled: Recalled,
}

impl Rerun {
    pub(super) fn new(player: Player, desktop: Headless) -> Self {
        Self { player, desktop, recalled: Recalled::default() }
    }

    pub(super) fn frame(&mut self, link: &Link, events: &mut Vec<Event>) -> Result<FrameTime> {
        link.backend.before_frame(link);
        link.take(events)?;
        let time = self.player.frame(events)?;
        self.desktop.advance(time.start - link.now());
        link.recall(&mut self.recalled, events);
        Ok(time)
    }
}
