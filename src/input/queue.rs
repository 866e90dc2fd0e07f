//! Turns what backends report into the stream that the app sees: each press with one release, repeats
//! marked, modifiers tracked, and text only where it was asked for.

use keyboard_types::Modifiers;

use super::batch::{Batch, LIMIT, SAMPLE_LIMIT};
use super::held::{Held, Stimulus};
use super::state::CONTROLS_RESERVED;
use crate::{Control, Event, EventKind, GamepadEvent, GamepadId, KeyEvent, Time, Vector, WindowId};

/// What a key press would type, kept while text input is off in case the app turns it on in the frame
/// that is under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stroke {
    Character(char),
    /// A press that only the backend can translate, in its own encoding.
    Untranslated(u32),
}

#[derive(Debug)]
struct KeptStroke {
    /// Where in the batch its text belongs.
    index: usize,
    window: WindowId,
    stroke: Stroke,
}

#[derive(Debug)]
pub(crate) struct Queue {
    batch: Batch,
    held: Held,
    /// Modifiers that no held key explains: locks, sticky keys, keys that were down before the focus came.
    latched: Modifiers,
    announced: Modifiers,
    strokes: Vec<KeptStroke>,
}

impl Queue {
    pub(crate) fn new() -> Self {
        Self {
            batch: Batch::new(),
            held: Held::new(),
            latched: Modifiers::empty(),
            announced: Modifiers::empty(),
            strokes: Vec::with_capacity(CONTROLS_RESERVED),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.batch.events.is_empty()
    }

    /// Queues what happened to a window.
    pub(crate) fn push(&mut self, time: Time, window: WindowId, kind: EventKind) {
        match kind {
            EventKind::Key(key) => {
                self.stimulate(time, window, Stimulus::Key(KeyEvent { repeat: false, ..key }))
            }
            EventKind::Button(button) => self.stimulate(time, window, Stimulus::Button(button)),
            EventKind::ModifiersChanged(latched) => {
                self.latched = latched - self.held.modifiers();
                self.announce_modifiers(time, window);
            }
            EventKind::Text(text) => {
                let text = printable(text);
                if !text.is_empty() && self.batch.admits(time) {
                    self.batch.append(time, Some(window), EventKind::Text(text));
                }
            }
            EventKind::FileDropped { .. } if self.batch.admits(time) => {
                self.batch.append(time, Some(window), kind)
            }
            EventKind::FileDropped { .. } => {}
            EventKind::Focused(false) => {
                self.release(time, |owner, _| owner == window);
                self.latched &= Modifiers::CAPS_LOCK | Modifiers::NUM_LOCK | Modifiers::SCROLL_LOCK;
                self.announce_modifiers(time, window);
                self.batch.merge(time, Some(window), kind);
            }
            _ => self.batch.merge(time, Some(window), kind),
        }
    }

    /// Queues raw motion as an event of its own, while there is room for that.
    pub(crate) fn push_sample(&mut self, time: Time, window: WindowId, delta: Vector) {
        let add = if self.batch.events.len() < SAMPLE_LIMIT { Batch::append } else { Batch::merge };
        add(&mut self.batch, time, Some(window), EventKind::RawMotion(delta));
    }

    /// Queues a gamepad's event, which its policy has balanced already. Says whether there was room, as
    /// there always is for a sample, a release or a farewell.
    pub(crate) fn push_gamepad(&mut self, time: Time, id: GamepadId, event: GamepadEvent) -> bool {
        let begins = matches!(event, GamepadEvent::Connected(_) | GamepadEvent::Button { pressed: true, .. });
        let admitted = !begins || self.batch.admits(time);
        if admitted {
            let add = if event.axis().is_some() { Batch::merge } else { Batch::append };
            add(&mut self.batch, time, None, EventKind::Gamepad(id, event));
        }
        admitted
    }

    /// Queues what happened to the desktop as a whole.
    pub(crate) fn push_global(&mut self, time: Time, kind: EventKind) {
        self.batch.merge(time, None, kind);
    }

    /// Ends the presses that `chosen` picks, because their real releases will not arrive.
    pub(crate) fn release(&mut self, time: Time, chosen: impl Fn(WindowId, Control) -> bool) {
        while let Some((window, press)) = self.held.remove(&chosen) {
            self.emit(time, window, press.release(true));
        }
    }

    fn stimulate(&mut self, time: Time, window: WindowId, stimulus: Stimulus) {
        let control = stimulus.control();
        if !stimulus.pressed() {
            if let Some((owner, press)) = self.held.remove(|_, held| held == control) {
                self.emit(time, owner, press.release(stimulus.synthetic()));
            }
        } else if self.batch.admits(time) {
            if !self.held.contains(control) {
                self.held.insert(window, stimulus);
                self.emit(time, window, stimulus);
            } else if let Stimulus::Key(key @ KeyEvent { synthetic: false, .. }) = stimulus {
                self.emit(time, window, Stimulus::Key(KeyEvent { repeat: true, ..key }));
            }
        }
    }

    fn emit(&mut self, time: Time, window: WindowId, stimulus: Stimulus) {
        self.batch.append(time, Some(window), stimulus.into_event(self.modifiers()));
        self.announce_modifiers(time, window);
    }

    pub(crate) fn modifiers(&self) -> Modifiers {
        self.held.modifiers() | self.latched
    }

    fn announce_modifiers(&mut self, time: Time, window: WindowId) {
        let modifiers = self.modifiers();
        if modifiers != self.announced {
            self.announced = modifiers;
            self.batch.merge(time, Some(window), EventKind::ModifiersChanged(modifiers));
        }
    }

    /// Remembers what the press just queued would type.
    pub(crate) fn keep_stroke(&mut self, window: WindowId, stroke: Stroke) {
        let index = self.batch.events.len();
        if index + self.strokes.len() < LIMIT {
            self.strokes.push(KeptStroke { index, window, stroke });
        }
    }

    #[cfg(not(windows))]
    pub(crate) fn keeps_stroke(&self, window: WindowId, stroke: Stroke) -> bool {
        self.strokes.iter().any(|kept| kept.window == window && kept.stroke == stroke)
    }

    /// Turns a window's kept strokes into text, each right after its key, as if text had been on.
    pub(crate) fn translate_strokes(&mut self, window: WindowId, mut translate: impl FnMut(u32) -> String) {
        if self.strokes.is_empty() {
            return;
        }
        // A key that has been delivered already may have been followed by a wake or a redraw.
        let earliest = self.stamp(Time::ZERO);
        let events = &mut self.batch.events;
        let mut rest = events.split_off(0).into_iter();
        let mut inserted = 0;
        self.strokes.retain_mut(|kept| {
            kept.index += inserted;
            if kept.window != window {
                return true;
            }
            let text = printable(match kept.stroke {
                Stroke::Character(character) => character.into(),
                Stroke::Untranslated(press) => translate(press),
            });
            if !text.is_empty() {
                events.extend(rest.by_ref().take(kept.index.saturating_sub(events.len())));
                let time = events.last().map_or(earliest, |key| key.time);
                events.push(Event { time, window: Some(window), kind: EventKind::Text(text) });
                inserted += 1;
            }
            false
        });
        events.extend(rest);
    }

    /// The time for an event that is added to those just taken: `now`, unless some were left behind.
    pub(crate) fn stamp(&mut self, now: Time) -> Time {
        self.batch.events.first().map(|next| next.time).unwrap_or_else(|| self.batch.stamp(now))
    }

    /// Moves the queued events into `taken`. If a window's text input is about to come on, its first
    /// kept stroke and all that follows stay behind, so that the text keeps its place.
    pub(crate) fn take(&mut self, taken: &mut Vec<Event>, awaits_text: impl Fn(WindowId) -> bool) {
        let queued = self.batch.events.len();
        let staying = self.strokes.iter().position(|kept| awaits_text(kept.window));
        self.strokes.drain(..staying.unwrap_or(self.strokes.len()));
        let count = self.strokes.first().map_or(queued, |kept| kept.index.min(queued));
        self.strokes.iter_mut().for_each(|kept| kept.index = kept.index.saturating_sub(count));
        self.batch.take(count, taken);
    }
}

fn printable(mut text: String) -> String {
    text.retain(|character| !character.is_control());
    text
}
