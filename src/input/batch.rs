//! The events that the app has not taken yet: how they merge, and why they cannot grow without bound.

use std::mem::{self, discriminant};

use crate::{Event, EventKind, Time, WindowId};

/// Room for any ordinary frame, so that a steady one allocates nothing.
const RESERVED: usize = 512;

/// From here on even samples that the app wanted singly are merged: four seconds of an 8 kHz mouse.
pub(super) const SAMPLE_LIMIT: usize = 32_000;

/// From here on presses and text are dropped: hours of furious typing, in 8 MB.
pub(super) const LIMIT: usize = 120_000;

/// How far back motion looks for an event to merge with. A few kinds can interleave, and four axes for
/// each of eight gamepads.
const MERGE_DEPTH: usize = 40;

#[derive(Debug)]
pub(super) struct Batch {
    pub(super) events: Vec<Event>,
    /// The newest stamp given out. Devices and threads may disagree by a little; the stream must not.
    latest: Time,
    overflowed: bool,
}

impl Batch {
    pub(super) fn new() -> Self {
        Self { events: Vec::with_capacity(RESERVED), latest: Time::ZERO, overflowed: false }
    }

    /// Whether there is room for an event that cannot merge. The first refusal is announced.
    pub(super) fn admits(&mut self, time: Time) -> bool {
        let room = self.events.len() < LIMIT;
        if !room && !mem::replace(&mut self.overflowed, true) {
            self.append(time, None, EventKind::Overflow);
        }
        room
    }

    /// Adds an event that is never merged. The caller bounds how many there can be.
    pub(super) fn append(&mut self, time: Time, window: Option<WindowId>, kind: EventKind) {
        let time = self.stamp(time);
        self.events.push(Event { time, window, kind });
    }

    pub(super) fn stamp(&mut self, time: Time) -> Time {
        self.latest = self.latest.max(time);
        self.latest
    }

    /// Adds an event, folding into it an earlier one that it supersedes.
    pub(super) fn merge(&mut self, time: Time, window: Option<WindowId>, mut kind: EventKind) {
        if let Some(index) = self.superseded_by(window, &kind) {
            match (&mut kind, self.events.remove(index).kind) {
                (EventKind::RawMotion(sum), EventKind::RawMotion(delta))
                | (EventKind::Wheel { delta: sum, .. }, EventKind::Wheel { delta, .. }) => *sum += delta,
                _ => {}
            }
        }
        self.append(time, window, kind);
    }

    fn superseded_by(&self, window: Option<WindowId>, kind: &EventKind) -> Option<usize> {
        let earlier = self.events.iter().enumerate().rev();
        let same = |(_, event): &(usize, &Event)| event.window == window && same_kind(&event.kind, kind);
        let found = if self.events.len() > LIMIT {
            // Past the limit only the latest of each kind is kept, which bounds the rest.
            earlier.take(self.events.len() - LIMIT).find(same)
        } else if is_motion(kind) {
            earlier.take(MERGE_DEPTH).take_while(|(_, event)| is_motion(&event.kind)).find(same)
        } else if matches!(kind, EventKind::Wheel { .. } | EventKind::Preedit { .. }) {
            // Scrolling acts on what is under the pointer, so it does not even merge across motion.
            earlier.take(1).find(same)
        } else {
            None
        };
        found.map(|(index, _)| index)
    }

    /// Moves the first `count` events into `taken`, whose buffer is reused.
    pub(super) fn take(&mut self, count: usize, taken: &mut Vec<Event>) {
        taken.clear();
        taken.shrink_to(SAMPLE_LIMIT);
        taken.reserve(RESERVED);
        mem::swap(&mut self.events, taken);
        self.events.extend(taken.drain(count..));
        self.overflowed = false;
    }
}

fn is_motion(kind: &EventKind) -> bool {
    use EventKind::{Moved, PointerMoved, RawMotion, Resized};
    matches!(kind, PointerMoved(_) | RawMotion(_) | Moved(_) | Resized { .. })
        || matches!(kind, EventKind::Gamepad(_, event) if event.axis().is_some())
}

fn same_kind(a: &EventKind, b: &EventKind) -> bool {
    match (a, b) {
        (EventKind::Wheel { unit: a, .. }, EventKind::Wheel { unit: b, .. }) => a == b,
        (EventKind::Gamepad(pad, a), EventKind::Gamepad(other, b)) => pad == other && a.axis() == b.axis(),
        _ => discriminant(a) == discriminant(b),
    }
}
