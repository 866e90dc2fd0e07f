//! The shared state, and the conditions that threads wait for.

use std::collections::BTreeMap;

use super::commands::{Command, Commands};
use super::desktop::Session;
use super::frames::Frames;
use super::kick::Kick;
use super::record::Record;
use crate::gamepad::Pads;
use crate::input::Queue;
use crate::{Error, Monitor, Result, Time, WindowId};

/// What the app's thread is sleeping for, besides its deadline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Awaited {
    /// A reason to cut the pacing sleep short: a resize that needs a frame, or a new pace.
    Interruption,
    /// The second of those alone.
    NewPace,
    /// A reason to run a frame on demand, or to think again about when.
    Work,
    /// The first of those alone.
    #[cfg(feature = "replay")]
    Events,
    /// The answer to the kick, or news that none will come soon.
    Answer,
    /// Fewer frames in flight than the limit.
    Room,
    /// The compositor's wish for another frame of the pace window.
    Compositor,
    /// The end of the event thread.
    Exit,
}

pub(super) struct State {
    pub(super) commands: Commands,
    pub(super) input: Queue,
    pub(super) pads: Pads,
    pub(super) kick: Kick,
    pub(super) frames: Frames,
    pub(super) windows: BTreeMap<WindowId, Record>,
    pub(super) windows_made: u32,
    /// How many windows are open, and how many of those are showing. A frame never visits them all.
    pub(super) open: usize,
    pub(super) showing: usize,
    /// Windows whose state the app has not seen yet.
    pub(super) changed: Vec<WindowId>,
    /// Windows that need a redraw and can be drawn.
    pub(super) redraws: Vec<WindowId>,
    /// The depth of modal loops and user closures that keep the event thread from its own loop.
    pub(super) away: u32,
    pub(super) awaited: Option<Awaited>,
    /// The window whose resize the event thread is holding up, and whether it sleeps.
    pub(super) resize_wait: Option<(WindowId, bool)>,
    /// As last listed, if they ever were.
    pub(super) monitors: Option<Vec<Monitor>>,
    /// Windows that have asked for a mode, and whether that is still their wish.
    pub(super) exclusive: BTreeMap<WindowId, bool>,
    pub(super) session: Session,
    pub(super) session_announced: Option<Time>,
    /// The user is only watching a replay, so the app may not take their pointer.
    pub(super) spectating: bool,
    /// A panic in user code on the event thread, to be reported once.
    pub(super) panic: Option<Error>,
    pub(super) failure: Option<Error>,
}

impl State {
    pub(super) fn new() -> Self {
        Self {
            commands: Commands::default(),
            input: Queue::new(),
            pads: Pads::default(),
            kick: Kick::default(),
            frames: Frames::new(),
            windows: BTreeMap::new(),
            windows_made: 0,
            open: 0,
            showing: 0,
            changed: Vec::new(),
            redraws: Vec::new(),
            away: 0,
            awaited: None,
            resize_wait: None,
            monitors: None,
            exclusive: BTreeMap::new(),
            session: Session::default(),
            session_announced: None,
            spectating: false,
            panic: None,
            failure: None,
        }
    }

    pub(super) fn satisfies(&self, awaited: Awaited) -> bool {
        self.failure.is_some()
            || match awaited {
                Awaited::Interruption => self.frames.hurry || self.frames.pace_changed,
                Awaited::NewPace => self.frames.pace_changed,
                Awaited::Work => self.has_work() || self.frames.pace_changed || self.frames.alarms_changed,
                #[cfg(feature = "replay")]
                Awaited::Events => self.has_work(),
                Awaited::Answer => self.kick.is_answered() || self.away > 0,
                Awaited::Room => self.frames.has_room(),
                Awaited::Compositor => self.pace_window().is_none_or(|window| window.throttled.is_none()),
                Awaited::Exit => false,
            }
    }

    pub(super) fn has_work(&self) -> bool {
        !self.input.is_empty()
            || !self.redraws.is_empty()
            || self.frames.woken
            || self.panic.is_some()
            || self.failure.is_some()
    }

    /// Whether the app's thread sleeps for something that has now come about.
    pub(super) fn release_app(&mut self) -> bool {
        let released = self.awaited.is_some_and(|awaited| self.satisfies(awaited));
        self.awaited.take_if(|_| released);
        released
    }

    /// The same for the event thread in a resize.
    pub(super) fn release_resize(&mut self) -> bool {
        let Some((id, true)) = self.resize_wait else { return false };
        let released = !self.holds_resize(id);
        self.resize_wait = Some((id, !released));
        released
    }

    pub(super) fn holds_resize(&self, id: WindowId) -> bool {
        let Some(Record { latest, delivered, handshake, .. }) = self.windows.get(&id) else { return false };
        // A frame that knew of the size and is over without taking a drawable will not draw it.
        let passed_over =
            self.frames.ended && delivered.generation == latest.generation && !handshake.is_handed_out();
        latest.is_showing() && handshake.is_pending() && !passed_over && !self.frames.app_gone
    }

    /// The window whose monitor sets the pace: the chosen one, or else the oldest that is showing.
    pub(super) fn pace_window(&self) -> Option<&Record> {
        let chosen = self.frames.pace_window.and_then(|id| self.windows.get(&id));
        let oldest = || self.windows.values().find(|window| self.showing == 0 || window.latest.is_showing());
        chosen.filter(|window| !window.latest.closed).or_else(oldest)
    }

    pub(super) fn forget(&mut self, id: WindowId) {
        self.windows.remove(&id);
        self.exclusive.remove(&id);
        self.changed.retain(|other| *other != id);
    }

    /// Changes a window that the app may still use.
    pub(super) fn edit_open<T>(&mut self, id: WindowId, change: impl FnOnce(&mut Record) -> T) -> Result<T> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        self.edit(id, |window| (!window.latest.closed).then(|| change(window)))
            .flatten()
            .ok_or(Error::WindowClosed)
    }

    /// Changes a window's record, then brings up to date everything that follows from it.
    pub(super) fn edit<T>(&mut self, id: WindowId, change: impl FnOnce(&mut Record) -> T) -> Option<T> {
        let window = self.windows.get_mut(&id)?;
        let before = window.latest;
        let had_wishes = !window.wishes.is_empty();
        let result = change(window);
        window.settle(&before);

        let after = window.latest;
        self.open = self.open + usize::from(!after.closed) - usize::from(!before.closed);
        self.showing = self.showing + usize::from(after.is_showing()) - usize::from(before.is_showing());
        if after != before && !self.changed.contains(&id) {
            self.changed.push(id);
        }
        if !window.can_redraw() {
            self.redraws.retain(|other| *other != id);
        } else if !self.redraws.contains(&id) {
            self.redraws.push(id);
        }
        if !had_wishes && !window.wishes.is_empty() {
            self.commands.push(Command::Wishes(id));
        }
        Some(result)
    }
}
