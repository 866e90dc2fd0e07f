//! What the user did, held against what the app received: promise 4.

use std::time::Duration;

use freewheel::{Control, EventKind, Time, Vector};

use crate::support::Log;

/// No desktop repeats a key that has been down for less.
pub const REPEAT_DELAY: Duration = Duration::from_millis(200);

/// How many inputs a failure shows on each side of the first difference.
const CONTEXT: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entry {
    Down(Control),
    Up(Control),
    Wheel(Vector),
    Motion(Vector),
    /// A release or press that the library made up.
    Synthetic(Control),
    /// A repeat that came sooner than any desktop repeats, which is how a doubled press would look.
    Echo(Control),
}

impl Entry {
    pub fn change(control: Control, pressed: bool) -> Self {
        if pressed { Self::Down(control) } else { Self::Up(control) }
    }
}

#[derive(Default)]
pub struct Ledger {
    pub sent: Vec<Entry>,
    /// Keys that a busy machine kept down for so long that the desktop may have repeated them.
    pub lingered: Vec<Control>,
}

impl Ledger {
    /// Everything arrived once and in order. Motion and scrolling may merge, but not across anything else.
    pub fn check_exact(&self, log: &Log) -> Result<(), String> {
        let (sent, received) = (merged(&self.sent), merged(&self.received(log)));
        let Some(at) = (0..sent.len().max(received.len())).find(|at| sent.get(*at) != received.get(*at))
        else {
            return Ok(());
        };
        let around = |entries: &[Entry]| {
            format!(
                "{:?}",
                entries.iter().skip(at.saturating_sub(CONTEXT)).take(2 * CONTEXT).collect::<Vec<_>>()
            )
        };
        Err(format!(
            "input {at} differs\n  of {} sent:     {}\n  of {} received: {}",
            sent.len(),
            around(&sent),
            received.len(),
            around(&received)
        ))
    }

    /// Some presses went to other windows. Those that came here came once and in order.
    pub fn check_diverted(&self, log: &Log) -> Result<(), String> {
        let mut sent = self.sent.iter();
        let is_invented = |entry: &Entry| match *entry {
            // After a change of focus, the first repeat counts as the press. And if a release went elsewhere,
            // the next press counts as a repeat.
            Entry::Down(control) | Entry::Echo(control) => {
                !self.lingered.contains(&control) && !sent.any(|other| *other == Entry::Down(control))
            }
            _ => false,
        };
        let invented = self.received(log).into_iter().find(is_invented);
        invented.map_or(Ok(()), |entry| Err(format!("{entry:?} was doubled, invented or reordered")))
    }

    /// How many presses and releases were sent, and how many arrived.
    pub fn counts(&self, log: &Log) -> (usize, usize) {
        let count = |entries: &[Entry]| {
            entries.iter().filter(|entry| matches!(entry, Entry::Down(_) | Entry::Up(_))).count()
        };
        (count(&self.sent), count(&self.received(log)))
    }

    /// Motion counts only if some was entered, since a free cursor's is not exact.
    fn received(&self, log: &Log) -> Vec<Entry> {
        let with_motion = self.sent.iter().any(|entry| matches!(entry, Entry::Motion(_)));
        let mut last_press = Time::ZERO;
        let entries = log.0.iter().filter_map(|event| match event.kind {
            EventKind::Key(key) if key.repeat => {
                let is_due =
                    event.time - last_press >= REPEAT_DELAY || self.lingered.contains(&key.code.into());
                (!is_due).then_some(Entry::Echo(key.code.into()))
            }
            EventKind::Key(key) if key.synthetic => Some(Entry::Synthetic(key.code.into())),
            EventKind::Key(key) => {
                last_press = if key.pressed { event.time } else { last_press };
                Some(Entry::change(key.code.into(), key.pressed))
            }
            EventKind::Button(click) if click.synthetic => Some(Entry::Synthetic(click.button.into())),
            EventKind::Button(click) => Some(Entry::change(click.button.into(), click.pressed)),
            EventKind::Wheel { delta, .. } => Some(Entry::Wheel(delta)),
            EventKind::RawMotion(delta) if with_motion => Some(Entry::Motion(delta)),
            _ => None,
        });
        entries.collect()
    }
}

fn merged(entries: &[Entry]) -> Vec<Entry> {
    let mut merged = Vec::new();
    for entry in entries {
        match (merged.last_mut(), *entry) {
            (Some(Entry::Wheel(sum)), Entry::Wheel(delta))
            | (Some(Entry::Motion(sum)), Entry::Motion(delta)) => {
                *sum += delta;
            }
            _ => merged.push(*entry),
        }
    }
    merged
}

#[cfg(test)]
mod tests {
    use freewheel::Code::{KeyA, KeyB};

    use super::*;
    use crate::audit::tests::{key, log, repeat};

    const STEP: Vector = Vector { x: 1.0, y: 0.0 };

    /// A tap of A with a move in it, another move, and a tap of B.
    fn story() -> (Ledger, Vec<EventKind>) {
        use Entry::*;
        let (a, b, moved) = (KeyA.into(), KeyB.into(), EventKind::RawMotion(STEP));
        let sent = vec![Down(a), Motion(STEP), Up(a), Motion(STEP), Down(b), Up(b)];
        let events =
            vec![key(KeyA, true), moved.clone(), key(KeyA, false), moved, key(KeyB, true), key(KeyB, false)];
        (Ledger { sent, lingered: Vec::new() }, events)
    }

    #[test]
    fn losing_doubling_or_swapping_any_input_is_caught() {
        let (ledger, events) = story();
        assert_eq!(ledger.check_exact(&log(&events)), Ok(()));
        for at in 0..events.len() {
            let mut faults = [events.clone(), events.clone(), events.clone()];
            faults[0].remove(at);
            faults[1].insert(at, events[at].clone());
            faults[2].swap(at, (at + 1) % events.len());
            faults.iter().for_each(|fault| assert!(ledger.check_exact(&log(fault)).is_err(), "{fault:?}"));
        }
    }

    #[test]
    fn a_repeat_is_a_doubled_press_unless_the_key_was_down_for_long() {
        let (mut ledger, mut events) = story();
        events.insert(1, repeat(KeyA));
        assert!(ledger.check_exact(&log(&events)).is_err() && ledger.check_diverted(&log(&events)).is_err());
        ledger.lingered.push(KeyA.into());
        assert_eq!(ledger.check_exact(&log(&events)), Ok(()));
    }

    #[test]
    fn diverted_presses_may_be_missing_but_not_doubled_or_out_of_order() {
        let judge = |codes: &[_]| {
            let taps = codes.iter().flat_map(|code| [key(*code, true), key(*code, false)]);
            story().0.check_diverted(&log(&taps.collect::<Vec<_>>()))
        };
        assert_eq!(judge(&[KeyB]), Ok(()));
        assert!(judge(&[KeyB, KeyA]).is_err() && judge(&[KeyA, KeyA]).is_err());
    }
}
