//! What must hold of every frame, whatever the user did: promise 4, as far as the stream alone can show it.

use std::collections::HashMap;

use freewheel::{Control, Event, EventKind, Input, Interaction, Time, Vector, WindowId};

use crate::support::Log;

/// A frame's polled state.
#[derive(Debug, Default, PartialEq)]
pub struct Polled {
    held: Vec<Control>,
    wheel: Vector,
    raw_motion: Vector,
}

impl From<&Input> for Polled {
    fn from(input: &Input) -> Self {
        Self { held: input.all_held().into(), wheel: input.wheel(), raw_motion: input.raw_motion() }
    }
}

/// What the events so far add up to.
#[derive(Debug, Default)]
pub struct Audit {
    latest: Time,
    held: Vec<(Control, Option<WindowId>)>,
    interactions: HashMap<Option<WindowId>, Interaction>,
}

impl Audit {
    pub fn frame(&mut self, news: &Log, start: Time, polled: &Polled) -> Result<(), String> {
        for event in &news.0 {
            self.event(event, start).map_err(|fault| format!("{event:?} {fault}"))?;
        }
        let held = self.held.iter().map(|(control, _)| *control).collect();
        let expected = Polled { held, wheel: news.wheel(), raw_motion: news.raw_motion() };
        if *polled == expected {
            Ok(())
        } else {
            Err(format!("the events add up to {expected:?}, not {polled:?}"))
        }
    }

    /// Whether every press and every interaction has had its end.
    pub fn is_at_rest(&self) -> bool {
        self.held.is_empty() && self.interactions.is_empty()
    }

    fn event(&mut self, event: &Event, start: Time) -> Result<(), &'static str> {
        let window = event.window;
        require((self.latest..=start).contains(&event.time), "is out of order")?;
        self.latest = event.time;
        match event.kind {
            EventKind::Key(key) if key.repeat => {
                require(self.holds(key.code.into()), "repeats a key that is up")
            }
            EventKind::Key(key) => self.change(key.code.into(), window, key.pressed),
            EventKind::Button(click) => self.change(click.button.into(), window, click.pressed),
            EventKind::Focused(false) => {
                require(self.held.iter().all(|(_, owner)| *owner != window), "leaves something held")
            }
            EventKind::InteractionStarted(begun) => {
                require(self.interactions.insert(window, begun).is_none(), "comes before the last has ended")
            }
            EventKind::InteractionEnded(ended) => {
                require(self.interactions.remove(&window) == Some(ended), "had no start")
            }
            EventKind::Overflow => Err("says that input was dropped, far below the bound"),
            _ => Ok(()),
        }
    }

    fn holds(&self, control: Control) -> bool {
        self.held.iter().any(|(held, _)| *held == control)
    }

    fn change(
        &mut self,
        control: Control,
        window: Option<WindowId>,
        pressed: bool,
    ) -> Result<(), &'static str> {
        if pressed {
            require(!self.holds(control), "presses what is down")?;
            self.held.push((control, window));
            return Ok(());
        }
        let press = self.held.extract_if(.., |held| *held == (control, window)).next();
        require(press.is_some(), "releases what its window does not hold")
    }
}

fn require(holds: bool, fault: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(fault) }
}

#[cfg(test)]
pub mod tests {
    use std::time::Duration;

    use freewheel::{Code, Key, KeyEvent};

    use super::*;

    pub fn key(code: Code, pressed: bool) -> EventKind {
        EventKind::Key(KeyEvent::new(code, Key::Character('a'), pressed))
    }

    pub fn repeat(code: Code) -> EventKind {
        let mut key = KeyEvent::new(code, Key::Character('a'), true);
        key.repeat = true;
        EventKind::Key(key)
    }

    /// These events, a millisecond apart.
    pub fn log(kinds: &[EventKind]) -> Log {
        let event = |(millis, kind)| Event::new(at(millis), None, kind);
        Log((0..).zip(kinds.iter().cloned()).map(event).collect())
    }

    fn at(millis: u64) -> Time {
        Time::ZERO + Duration::from_millis(millis)
    }

    fn judge(log: &Log) -> Result<(), String> {
        Audit::default().frame(log, at(100), &Polled::default())
    }

    #[test]
    fn a_sound_frame_passes_and_each_seeded_fault_is_named() {
        let [down, up] = [true, false].map(|pressed| key(Code::KeyA, pressed));
        let drag = EventKind::InteractionStarted(Interaction::Move);
        assert_eq!(judge(&log(&[down.clone(), repeat(Code::KeyA), up.clone()])), Ok(()));
        for (events, fault) in [
            (vec![down.clone(), down.clone()], "presses what is down"),
            (vec![down.clone(), up.clone(), up], "releases what"),
            (vec![repeat(Code::KeyA)], "repeats a key that is up"),
            (vec![down.clone(), EventKind::Focused(false)], "leaves something held"),
            (vec![down], "add up to"),
            (vec![EventKind::RawMotion(Vector { x: 1.0, y: 0.0 })], "add up to"),
            (vec![drag.clone(), drag], "before the last has ended"),
            (vec![EventKind::InteractionEnded(Interaction::Move)], "had no start"),
            (vec![EventKind::Overflow], "dropped"),
        ] {
            assert!(judge(&log(&events)).is_err_and(|said| said.contains(fault)), "{events:?}");
        }
    }

    #[test]
    fn time_may_neither_run_backwards_nor_pass_the_frame() {
        for time in [at(2), at(101)] {
            let mut events = log(&[EventKind::Woken, EventKind::Woken]);
            events.0[0].time = time;
            assert!(judge(&events).is_err_and(|said| said.contains("out of order")));
        }
    }
}
