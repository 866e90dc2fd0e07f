//! Raw motion that was read ahead of a click's message, and waits for it. No OS calls.

use std::collections::VecDeque;

use crate::{Button, Time, Vector};

/// Two frames of an 8 kHz mouse at 60 Hz, so that a click allocates nothing.
const RESERVED: usize = 272;

#[derive(Clone, Copy, PartialEq)]
enum Entry {
    Motion(Time, Vector),
    Click(Button, bool),
}

impl Entry {
    /// Left and right count as one, because only messages are sure to have them swapped for the user.
    fn click(button: Button, pressed: bool) -> Self {
        Self::Click(if button == Button::Right { Button::Left } else { button }, pressed)
    }
}

pub(super) struct Backlog(VecDeque<Entry>);

impl Default for Backlog {
    fn default() -> Self {
        Self(VecDeque::with_capacity(RESERVED))
    }
}

impl Backlog {
    pub(super) fn push_motion(&mut self, time: Time, delta: Vector) {
        self.0.push_back(Entry::Motion(time, delta));
    }

    pub(super) fn push_click(&mut self, button: Button, pressed: bool) {
        self.0.push_back(Entry::click(button, pressed));
    }

    /// Reports the motion before the first click.
    pub(super) fn advance(&mut self, report: impl FnMut(Time, Vector)) {
        let count = self.0.iter().take_while(|entry| matches!(entry, Entry::Motion(..))).count();
        self.pass(count, report);
    }

    /// This click's message has come: reports the motion before it. A touch has no report, and moves nothing.
    pub(super) fn reach(&mut self, button: Button, pressed: bool, report: impl FnMut(Time, Vector)) {
        if let Some(place) = self.0.iter().position(|entry| *entry == Entry::click(button, pressed)) {
            self.pass(place + 1, report);
        }
    }

    pub(super) fn flush(&mut self, report: impl FnMut(Time, Vector)) {
        self.pass(self.0.len(), report);
    }

    fn pass(&mut self, count: usize, mut report: impl FnMut(Time, Vector)) {
        for entry in self.0.drain(..count) {
            if let Entry::Motion(time, delta) = entry {
                report(time, delta);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn motion_waits_for_the_click_before_it_but_not_for_one_that_went_elsewhere() {
        let mut backlog = Backlog::default();
        for (x, button) in
            [(1.0, Button::Left), (2.0, Button::Middle), (3.0, Button::Back), (4.0, Button::Forward)]
        {
            backlog.push_motion(Time::ZERO, Vector { x, y: 0.0 });
            backlog.push_click(button, true);
        }
        let mut at_click = |button, pressed| {
            let mut passed = Vec::new();
            backlog.reach(button, pressed, |_, delta| passed.push(delta.x));
            passed
        };
        assert_eq!(at_click(Button::Middle, false), [0.0; 0], "no report tells of it");
        assert_eq!(at_click(Button::Right, true), [1.0], "the user's buttons are swapped");
        assert_eq!(at_click(Button::Back, true), [2.0, 3.0]);
    }
}
