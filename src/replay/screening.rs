//! Plays a recording in an app's own windows, at the speed at which it was made.
//!
//! The frames come from the file and the drawables from the desktop. Of the viewer's own input, only the
//! wish to close a window is heeded.

use std::time::Duration;

use super::player::Player;
use crate::link::{Awaited, Link};
use crate::{Event, EventKind, FrameTime, Result, Time};

/// No frame can be added to redraw a window, and nobody wants to watch a pause, so longer gaps are cut to this.
const LONGEST_GAP: Duration = Duration::from_secs(1);

pub(crate) struct Screening {
    player: Player,
    /// A frame that has been read and not yet played, since a panic may be reported first.
    next: Option<FrameTime>,
    /// When the last frame started in the recording, and when it was due here.
    last: Option<(Time, Time)>,
    live_events: Vec<Event>,
}

impl Screening {
    pub(super) fn new(player: Player) -> Self {
        Self { player, next: None, last: None, live_events: Vec::new() }
    }

    /// Waits until the next frame is due, and puts its events into `events`.
    pub(super) fn frame(&mut self, link: &Link, events: &mut Vec<Event>) -> Result<FrameTime> {
        let time = self.next.map_or_else(|| self.player.frame(events), Ok)?;
        self.next = Some(time);
        // A frame that is late starts a new series, with no burst.
        let due = self.last.map(|(recorded, due)| due + (time.start - recorded).min(LONGEST_GAP));
        let due = due.unwrap_or_default().max(link.now());
        loop {
            link.backend.before_frame(link);
            let now = link.take(&mut self.live_events)?;
            if self.live_events.iter().any(|event| event.kind == EventKind::CloseRequested) {
                self.next = None;
                return Err(self.player.stop());
            }
            if now >= due {
                (self.next, self.last) = (None, Some((time.start, due)));
                return Ok(time);
            }
            link.end_frame();
            link.wait(Awaited::Events, Some(due))?;
        }
    }
}
