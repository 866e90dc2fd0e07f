//! What the app, the poller and the scanner share, and the work of the last two.

use std::sync::{Arc, Mutex, MutexGuard, mpsc};

use super::Devices;
use super::agenda::Agenda;
use crate::backend::Bell;
use crate::gamepad::Reading;
use crate::link::Link;
use crate::sync::Unpoisoned;
use crate::{GamepadEvent, GamepadId, GamepadInfo, Result, Rumble, Time};

pub(super) struct Station {
    pub(super) link: Arc<Link>,
    /// Never held across a call to a device.
    agenda: Mutex<Agenda>,
    /// Ends the app's wait for a poll.
    app_bell: Bell,
}

/// The pads whose motors are running, and how hard.
type Running = Vec<(usize, GamepadId, Rumble)>;

impl Station {
    pub(super) fn new(link: &Arc<Link>) -> Result<Arc<Self>> {
        Ok(Arc::new(Self { link: Arc::clone(link), agenda: Mutex::default(), app_bell: Bell::new()? }))
    }

    pub(super) fn agenda(&self) -> MutexGuard<'_, Agenda> {
        self.agenda.lock().unpoisoned()
    }

    pub(super) fn plug(&self, slot: usize, info: GamepadInfo) {
        // Held throughout, so that whoever has seen the event finds the pad on the agenda.
        let mut agenda = self.agenda();
        agenda.plugged.push((slot, self.link.report_gamepad_plugged(info)));
        drop(agenda);
        self.link.gamepad_bell.ring();
    }

    /// `None` unplugs the slot's pad.
    pub(super) fn report(&self, slot: usize, reading: Option<Reading>) {
        let mut agenda = self.agenda();
        let Some(index) = agenda.plugged.iter().position(|(other, _)| *other == slot) else { return };
        match reading {
            Some(reading) => self.link.report_reading(agenda.plugged[index].1, reading),
            None => self.link.report_gamepad(agenda.plugged.remove(index).1, GamepadEvent::Disconnected),
        }
    }

    /// App: asks for a poll at `due`. Says whether there will be one.
    pub(super) fn ask(&self, due: Time) -> bool {
        let mut agenda = self.agenda();
        let (ring, polls) = (agenda.ask(due), agenda.has_pads_to_poll());
        drop(agenda);
        if ring {
            self.link.gamepad_bell.ring();
        }
        polls
    }

    /// App: waits for a poll that began no earlier than `due`, and returns when it ended.
    pub(super) fn await_poll(&self, due: Time, deadline: Time) -> Option<Time> {
        loop {
            let mut agenda = self.agenda();
            let ended = agenda.end_of_poll_since(due);
            let pending = ended.is_none() && agenda.has_pads_to_poll();
            agenda.given_up |= pending && Time::now() >= deadline;
            agenda.app_waiting = pending && !agenda.given_up;
            if !agenda.app_waiting {
                return ended;
            }
            drop(agenda);
            self.app_bell.wait(Some(deadline));
        }
    }

    pub(super) fn stop(&self) {
        self.agenda().stopping = true;
        self.link.gamepad_bell.ring();
    }

    /// Scanner: looks into each empty slot.
    pub(super) fn scan(&self, devices: &dyn Devices) {
        for slot in 0..devices.slots_to_ask() {
            let agenda = self.agenda();
            let wanted = !agenda.stopping && agenda.plugged.iter().all(|(other, _)| *other != slot);
            drop(agenda);
            if wanted && let Some(info) = devices.probe(slot) {
                self.plug(slot, info);
            }
        }
    }

    /// Poller: works through the agenda until the app ends.
    pub(super) fn run(&self, devices: &dyn Devices, scanner: &mpsc::SyncSender<()>) {
        let (mut plugged, mut running) = (Vec::new(), Running::new());
        loop {
            let changed = self.link.take_device_change();
            let mut agenda = self.agenda();
            if agenda.stopping {
                break;
            }
            let now = Time::now();
            if changed {
                agenda.devices_changed(now);
            }
            let (scan, poll) = (agenda.take_scan(now), agenda.take_poll(now));
            plugged.clone_from(&agenda.plugged);
            drop(agenda);

            if poll {
                self.poll(devices, &plugged, now);
            }
            if scan {
                _ = scanner.try_send(());
            }
            let rumble_ends = self.run_motors(devices, &plugged, &mut running);
            let next = self.agenda().next();
            self.link.gamepad_bell.wait(next.into_iter().chain(rumble_ends).min());
        }
        running.into_iter().for_each(|(slot, ..)| devices.set_motors(slot, Rumble::OFF));
    }

    fn poll(&self, devices: &dyn Devices, plugged: &[(usize, GamepadId)], began: Time) {
        plugged.iter().for_each(|&(slot, _)| self.report(slot, devices.read(slot)));
        let mut agenda = self.agenda();
        agenda.finish_poll(began, Time::now());
        let wake_app = std::mem::take(&mut agenda.app_waiting);
        drop(agenda);
        if wake_app {
            self.app_bell.ring();
        }
    }

    /// Sets the motors that are not as wished, and returns when the next one has to stop.
    fn run_motors(
        &self,
        devices: &dyn Devices,
        plugged: &[(usize, GamepadId)],
        running: &mut Running,
    ) -> Option<Time> {
        running.retain(|&(slot, id, _)| plugged.contains(&(slot, id)));
        let run = |&(slot, id): &(usize, GamepadId)| {
            let wish = self.link.rumble(id);
            let wanted = wish.map(|(rumble, _)| (slot, id, rumble));
            let before = running.iter().position(|(_, other, _)| *other == id).map(|at| running.remove(at));
            if wanted != before {
                devices.set_motors(slot, wanted.map_or(Rumble::OFF, |(.., rumble)| rumble));
            }
            running.extend(wanted);
            wish.map(|(_, until)| until)
        };
        plugged.iter().filter_map(run).min()
    }
}
