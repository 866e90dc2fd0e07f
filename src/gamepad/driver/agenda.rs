//! When to read the pads, and when to look for new ones. There is no clock here: `now` is an argument.

use std::time::Duration;

use crate::{GamepadId, Time};

/// The longest between two polls while frames are slow or absent. The briefest tap lasts longer, and a
/// game at 60 Hz never gets a poll besides its own.
const IDLE_POLL: Duration = Duration::from_millis(20);

/// A pad can take this long to appear in its slot after the system has announced it.
const SCANS_AFTER_CHANGE: [Duration; 3] =
    [Duration::ZERO, Duration::from_millis(300), Duration::from_secs(2)];

/// In case a pad comes unannounced. Only frames bring these about, so an idle app is left asleep.
const ROUTINE_SCAN: Duration = Duration::from_secs(3);

#[derive(Debug, Default)]
pub(super) struct Agenda {
    /// The slots that hold a pad.
    pub(super) plugged: Vec<(usize, GamepadId)>,
    /// The devices have to be asked. Otherwise nothing here ever falls due.
    polling: bool,
    /// When a frame wants the pads read.
    asked: Option<Time>,
    /// When the latest complete poll began and ended.
    polled: Option<(Time, Time)>,
    scans: [Option<Time>; SCANS_AFTER_CHANGE.len()],
    last_scan: Time,
    pub(super) app_waiting: bool,
    /// A frame has waited in vain, so none will until a poll is complete.
    pub(super) given_up: bool,
    pub(super) stopping: bool,
}

impl Agenda {
    pub(super) fn begin_polling(&mut self, now: Time) {
        (self.polling, self.scans[0], self.last_scan) = (true, Some(now), now);
    }

    pub(super) fn has_pads_to_poll(&self) -> bool {
        self.polling && !self.plugged.is_empty()
    }

    /// A frame wants the pads read at `due`. Says whether the poller has to hear of it.
    pub(super) fn ask(&mut self, due: Time) -> bool {
        let routine = self.polling && self.scans[0].is_none() && due - self.last_scan >= ROUTINE_SCAN;
        if routine {
            self.scans[0] = Some(due);
        }
        self.asked = self.has_pads_to_poll().then_some(due);
        routine || self.asked.is_some()
    }

    pub(super) fn devices_changed(&mut self, now: Time) {
        self.scans = SCANS_AFTER_CHANGE.map(|delay| self.polling.then_some(now + delay));
    }

    /// Says whether a scan is due, and takes it off the agenda.
    pub(super) fn take_scan(&mut self, now: Time) -> bool {
        let due = self.scans.iter_mut().filter_map(|scan| scan.take_if(|due| *due <= now)).count() > 0;
        if due {
            self.last_scan = now;
        }
        due
    }

    /// The same for a poll.
    pub(super) fn take_poll(&mut self, now: Time) -> bool {
        let due = self.next_poll().is_some_and(|due| due <= now);
        self.asked.take_if(|asked| *asked <= now);
        due
    }

    pub(super) fn finish_poll(&mut self, began: Time, ended: Time) {
        (self.polled, self.given_up) = (Some((began, ended)), false);
    }

    pub(super) fn was_polled_since(&self, time: Time) -> bool {
        self.end_of_poll_since(time).is_some()
    }

    /// When the latest poll ended, if it began no earlier than `time`.
    pub(super) fn end_of_poll_since(&self, time: Time) -> Option<Time> {
        self.polled.filter(|(began, _)| *began >= time).map(|(_, ended)| ended)
    }

    fn next_poll(&self) -> Option<Time> {
        let idle = self.polled.map_or(Time::ZERO, |(_, ended)| ended + IDLE_POLL);
        self.has_pads_to_poll().then(|| self.asked.map_or(idle, |asked| asked.min(idle)))
    }

    /// When the poller has something to do next, if ever.
    pub(super) fn next(&self) -> Option<Time> {
        self.scans.into_iter().chain([self.next_poll()]).flatten().min()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(millis: u64) -> Time {
        Time::ZERO + Duration::from_millis(millis)
    }

    fn after_first_scan(pads: &[(usize, GamepadId)]) -> Agenda {
        let mut agenda = Agenda::default();
        agenda.begin_polling(at(0));
        assert!(agenda.take_scan(at(0)));
        agenda.plugged.extend(pads);
        agenda
    }

    /// Plays the poller up to `end`, and counts its polls and its scans.
    fn run_until(agenda: &mut Agenda, end: Time) -> (usize, usize) {
        let (mut polls, mut scans) = (0, 0);
        while let Some(now) = agenda.next().filter(|next| *next <= end) {
            scans += usize::from(agenda.take_scan(now));
            if agenda.take_poll(now) {
                agenda.finish_poll(now, now);
                polls += 1;
            }
        }
        (polls, scans)
    }

    fn play_ten_seconds(agenda: &mut Agenda) -> (usize, usize) {
        (0..625).map(|frame| at(frame * 16)).fold((0, 0), |total, start| {
            agenda.ask(start);
            let (polls, scans) = run_until(agenda, start);
            (total.0 + polls, total.1 + scans)
        })
    }

    #[test]
    fn an_idle_app_with_no_pad_leaves_the_poller_nothing_to_wake_for() {
        assert_eq!(after_first_scan(&[]).next(), None);
    }

    #[test]
    fn a_game_gets_one_poll_a_frame_and_a_scan_every_three_seconds() {
        assert_eq!(play_ten_seconds(&mut after_first_scan(&[(0, GamepadId(1))])), (625, 3));
    }

    #[test]
    fn a_game_with_no_pad_gets_only_the_scans() {
        assert_eq!(play_ten_seconds(&mut after_first_scan(&[])), (0, 3));
    }

    #[test]
    fn a_sleeping_app_has_its_pad_polled_fifty_times_a_second() {
        assert_eq!(run_until(&mut after_first_scan(&[(0, GamepadId(1))]), at(9_999)), (500, 0));
    }

    #[test]
    fn a_device_change_brings_three_scans_and_then_peace() {
        let mut agenda = after_first_scan(&[]);
        agenda.devices_changed(at(60_000));
        assert_eq!(run_until(&mut agenda, at(60_000)), (0, 1));
        assert_eq!(run_until(&mut agenda, at(62_000)), (0, 2));
        assert_eq!(agenda.next(), None);
    }

    #[test]
    fn devices_that_report_by_themselves_are_never_polled_or_scanned() {
        let mut agenda = Agenda { plugged: vec![(0, GamepadId(1))], ..Agenda::default() };
        agenda.devices_changed(at(0));
        assert_eq!(play_ten_seconds(&mut agenda), (0, 0));
    }
}
