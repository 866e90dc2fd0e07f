//! What the frame loop does to the link: taking events, handing out drawables, and getting them back.

use std::mem;
use std::time::Duration;

use super::desktop::Session;
use super::record::Record;
use super::{Link, WindowState, Wish};
use crate::pacing::Conditions;
use crate::{Event, EventKind, Pace, Result, Time, WindowId};

/// Enough for one thread to simulate while another renders. More would only add latency.
const DEFAULT_IN_FLIGHT: usize = 2;

/// A renderer has no more news than this between two frames. Any beyond it is dropped.
const MAX_NOTES: usize = 16;

/// A compositor that has not asked for a frame in this long is not showing the window.
const COVERED_AFTER: Duration = Duration::from_millis(100);

/// News from the renderer for the pacer, about the frame with this index.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Note {
    Presented(u64, Time),
    Displayed(u64, Time),
}

/// One window in one frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Surface {
    pub(crate) frame: u64,
    pub(crate) state: WindowState,
}

#[derive(Debug)]
pub(super) struct Frames {
    pace: Pace,
    pub(super) pace_window: Option<WindowId>,
    pub(super) pace_changed: bool,
    /// A resize is waiting for a frame.
    pub(super) hurry: bool,
    pub(super) woken: bool,
    wake_time: Option<Time>,
    /// Timed redraws, at most one for each window.
    alarms: Vec<(WindowId, Time)>,
    pub(super) alarms_changed: bool,
    /// The frames that have live drawables, oldest first, and how many each has.
    in_flight: Vec<(u64, usize)>,
    in_flight_limit: usize,
    /// Something was presented since the last frame began.
    presented: bool,
    /// The app is between two frames.
    pub(super) ended: bool,
    notes: Vec<Note>,
    pub(super) resize_steps: u64,
    pub(super) resize_timeouts: u64,
    pub(super) app_gone: bool,
}

impl Frames {
    pub(super) fn new() -> Self {
        Self {
            pace: Pace::default(),
            pace_window: None,
            pace_changed: false,
            hurry: false,
            woken: false,
            wake_time: None,
            alarms: Vec::new(),
            alarms_changed: false,
            in_flight: Vec::with_capacity(DEFAULT_IN_FLIGHT + 1),
            in_flight_limit: DEFAULT_IN_FLIGHT,
            presented: false,
            ended: false,
            notes: Vec::with_capacity(MAX_NOTES),
            resize_steps: 0,
            resize_timeouts: 0,
            app_gone: false,
        }
    }

    pub(super) fn are_flowing(&self) -> bool {
        self.pace != Pace::OnDemand && !self.app_gone
    }

    pub(super) fn has_room(&self) -> bool {
        self.in_flight.len() < self.in_flight_limit
    }

    /// Keeps the earlier of two alarms. The app asks again when it draws for that one.
    pub(super) fn set_alarm(&mut self, id: WindowId, time: Time) {
        match self.alarms.iter_mut().find(|(window, _)| *window == id) {
            Some((_, earlier)) if *earlier <= time => return,
            Some((_, later)) => *later = time,
            None => self.alarms.push((id, time)),
        }
        self.alarms_changed = true;
    }

    pub(super) fn cancel_alarm(&mut self, id: WindowId) {
        self.alarms.retain(|(window, _)| *window != id);
    }

    fn note(&mut self, note: Note) {
        if self.notes.len() < MAX_NOTES {
            self.notes.push(note);
        }
    }
}

/// What the app needs to know to plan its next frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outlook {
    pub(crate) conditions: Conditions,
    pub(crate) has_work: bool,
    pub(crate) next_alarm: Option<Time>,
    /// Since when the pace window has been waiting for the compositor.
    pub(crate) throttled_since: Option<Time>,
}

impl Link {
    pub(crate) fn set_pace(&self, pace: Pace) {
        self.update(|state| state.frames.pace_changed |= mem::replace(&mut state.frames.pace, pace) != pace);
    }

    pub(crate) fn pace(&self) -> Pace {
        self.read(|state| state.frames.pace)
    }

    pub(crate) fn set_pace_window(&self, id: Option<WindowId>) {
        self.update(|state| state.frames.pace_window = id);
    }

    pub(crate) fn set_frames_in_flight(&self, limit: usize) {
        self.update(|state| state.frames.in_flight_limit = limit);
    }

    pub(crate) fn wake(&self) {
        self.update(|state| state.frames.woken = true);
    }

    pub(crate) fn set_wake_time(&self, time: Option<Time>) {
        self.update(|state| (state.frames.wake_time, state.frames.alarms_changed) = (time, true));
    }

    pub(crate) fn note(&self, note: Note) {
        self.update(|state| state.frames.note(note));
    }

    pub(crate) fn app_dropped(&self) {
        self.update(|state| state.frames.app_gone = true);
    }

    /// The app is done with its frame. Says whether the frame went to a renderer.
    pub(crate) fn end_frame(&self) -> bool {
        self.update(|state| {
            state.frames.ended = true;
            state.frames.presented || !state.frames.in_flight.is_empty()
        })
    }

    /// Stops counting the oldest frame in flight, so that a leaked drawable costs one time-out only.
    pub(crate) fn abandon_oldest_frame(&self) {
        self.update(|state| {
            if !state.frames.has_room() {
                state.frames.in_flight.remove(0);
            }
        });
    }

    /// Looks ahead, and moves the renderer's news into `notes`.
    pub(crate) fn outlook(&self, drew: bool, notes: &mut Vec<Note>) -> Outlook {
        let now = self.now();
        self.update(|state| {
            state.ring_alarms(now);
            (state.frames.pace_changed, state.frames.alarms_changed) = (false, false);
            notes.append(&mut state.frames.notes);
            let pace_window = state.pace_window();
            Outlook {
                conditions: Conditions {
                    pace: state.frames.pace,
                    refresh_rate: pace_window.and_then(|window| window.latest.refresh_rate),
                    drew,
                    nothing_to_draw: state.open > 0 && !state.has_window_in_view(now),
                },
                has_work: state.has_work(),
                next_alarm: state
                    .frames
                    .alarms
                    .iter()
                    .map(|(_, time)| *time)
                    .chain(state.frames.wake_time)
                    .min(),
                throttled_since: pace_window.and_then(|window| window.throttled).map(|(_, since)| since),
            }
        })
    }

    pub(crate) fn pace_changed(&self) -> bool {
        self.read(|state| state.frames.pace_changed)
    }

    /// How many resize steps there have been, and how many of them waited in vain.
    pub(crate) fn resize_counts(&self) -> (u64, u64) {
        self.read(|state| (state.frames.resize_steps, state.frames.resize_timeouts))
    }

    /// Begins a frame: moves all queued events into `events`, and returns the time.
    ///
    /// A panic is reported ahead of the events, which stay queued. A failure is reported after them.
    pub(crate) fn take(&self, events: &mut Vec<Event>) -> Result<Time> {
        self.update(|state| {
            if let Some(error) =
                state.panic.take().or(state.failure.clone().filter(|_| state.input.is_empty()))
            {
                return Err(error);
            }
            // Read under the lock, so that no event of this frame is stamped after its start.
            let now = self.now();
            state.ring_alarms(now);
            let windows = &mut state.windows;
            let awaits_text = |id| {
                windows
                    .get(&id)
                    .is_some_and(|window| window.text_wanted && !window.text_flowing && !window.latest.closed)
            };
            state.input.take(events, |id| state.failure.is_none() && awaits_text(id));
            // Text typed after the app turned text input off is no longer wanted.
            events.retain(|event| {
                !matches!(event.kind, EventKind::Text(_) | EventKind::Preedit { .. })
                    || event.window.and_then(|id| windows.get(&id)).is_some_and(|window| window.text_wanted)
            });

            if state.session == Session::Announced
                && events.iter().any(|event| event.kind == EventKind::SessionEnding)
            {
                state.session = Session::Saving;
            }

            let time = state.input.stamp(now);
            if mem::take(&mut state.frames.woken) {
                events.push(Event { time, window: None, kind: EventKind::Woken });
            }
            if state.input.is_empty() {
                for id in state.changed.drain(..) {
                    windows.entry(id).and_modify(|window| window.delivered = window.latest);
                }
            } else {
                // Events stayed behind for late text, and a drawable must not know of those.
                for Event { window, kind, .. } in &*events {
                    window
                        .and_then(|id| windows.get_mut(&id))
                        .into_iter()
                        .for_each(|window| window.deliver(kind));
                }
            }
            for id in state.redraws.drain(..) {
                windows.entry(id).and_modify(|window| window.needs_redraw = false);
                events.push(Event { time, window: Some(id), kind: EventKind::RedrawNeeded });
            }
            (state.frames.hurry, state.frames.presented, state.frames.ended) = (false, false, false);
            Ok(now)
        })
    }

    /// Lets `frame` draw a window, if it can be drawn. With `throttle`, no later frame may until the
    /// compositor has asked for one, since its present could block for as long as the window is covered.
    pub(crate) fn hand_out(&self, id: WindowId, frame: u64, throttle: bool) -> Option<Surface> {
        let throttle = throttle.then(|| (frame, self.now()));
        self.update(|state| {
            let window = state.windows.get_mut(&id)?;
            let WindowState { hidden, closed, .. } = window.latest;
            let surface = Surface { frame, state: WindowState { hidden, closed, ..window.delivered } };
            if !surface.state.is_showing() {
                return None;
            }
            if window.throttled.is_some_and(|(other, _)| other != frame) {
                // An app that draws on demand would otherwise go to sleep with its picture out of date.
                state.edit(id, |window| window.needs_redraw = true);
                return None;
            }
            window.drawables += 1;
            window.presents += 1;
            window.handshake.hand_out(surface.state.generation);
            match state.frames.in_flight.last_mut() {
                Some((newest, drawables)) if *newest == frame => *drawables += 1,
                _ => state.frames.in_flight.push((frame, 1)),
            }
            if throttle.is_some() {
                state.edit(id, |window| window.throttled = throttle);
            }
            Some(surface)
        })
    }

    /// Whether a renderer may be about to present to this window.
    #[cfg(not(windows))]
    pub(crate) fn has_drawables(&self, id: WindowId) -> bool {
        self.read(|state| state.windows.get(&id).is_some_and(|window| window.drawables > 0))
    }

    /// How many drawables of a window have been presented, or may yet be.
    pub(crate) fn presents(&self, id: WindowId) -> u64 {
        self.read(|state| state.windows.get(&id).map_or(0, |window| window.presents))
    }

    /// A drawable was presented or dropped.
    pub(crate) fn finish(&self, id: WindowId, surface: &Surface, presented: bool) {
        let now = self.now();
        self.update(|state| {
            let sets_the_pace =
                state.pace_window().zip(state.windows.get(&id)).is_some_and(|(a, b)| std::ptr::eq(a, b));
            state.edit(id, |window| window.finish(surface, presented));
            let frames = &mut state.frames;
            frames.presented |= presented;
            if presented && sets_the_pace {
                frames.note(Note::Presented(surface.frame, now));
            }
            frames.in_flight.retain_mut(|(frame, drawables)| {
                *drawables -= usize::from(*frame == surface.frame);
                *drawables > 0
            });
        });
    }
}

impl super::State {
    fn has_window_in_view(&self, now: Time) -> bool {
        let covered =
            |window: &Record| window.throttled.is_some_and(|(_, since)| now - since > COVERED_AFTER);
        self.showing > 0 && self.windows.values().any(|window| window.latest.is_showing() && !covered(window))
    }

    fn ring_alarms(&mut self, now: Time) {
        self.frames.woken |= self.frames.wake_time.take_if(|time| *time <= now).is_some();
        while let Some(index) = self.frames.alarms.iter().position(|(_, time)| *time <= now) {
            let (id, _) = self.frames.alarms.swap_remove(index);
            self.edit(id, |window| window.needs_redraw = true);
        }
    }
}

impl Record {
    fn deliver(&mut self, fact: &EventKind) {
        self.delivered.learn(fact);
        if let EventKind::Resized { .. } = fact {
            self.delivered.generation = self.latest.generation.min(self.delivered.generation + 1);
        }
    }

    fn finish(&mut self, surface: &Surface, presented: bool) {
        self.drawables = self.drawables.saturating_sub(1);
        self.presents = self.presents.saturating_sub((!presented).into());
        self.handshake.finish(surface.state.generation, presented);
        if presented {
            self.last_presented = Some(surface.frame);
            if mem::take(&mut self.show_when_presented) && !self.latest.closed {
                self.wish(Wish::Visible(true));
            }
        } else if self.last_presented != Some(surface.frame) {
            // With nothing presented, the compositor has nothing to answer.
            self.throttled.take_if(|(frame, _)| *frame == surface.frame);
        }
    }
}
