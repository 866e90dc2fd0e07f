//! Reaches real gamepads, on threads that exist only once the app has asked for them.
//!
//! XInput reports nothing by itself, and asking it about an empty slot can take long. So one thread, the
//! poller, reads the pads that are known to be there, just before each frame, and another, the scanner,
//! looks into the empty slots. Neither involves the event thread, so modal loops do not affect them.
//! Other systems send their events, and leave the poller only the motors to run.

mod agenda;
#[cfg(not(windows))]
mod gilrs;
#[cfg(not(windows))]
mod motors;
mod station;
#[cfg(test)]
mod tests;
#[cfg(windows)]
#[allow(unsafe_code)]
mod xinput;

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use station::Station;
#[cfg(windows)]
use xinput::open;

#[cfg(not(windows))]
use self::gilrs::open;
use super::Reading;
use crate::link::Link;
use crate::pacing::Recent;
use crate::{Error, GamepadInfo, Result, Rumble, Time};

/// No pad reports more often than this, so frames that are closer together share a poll.
const SHARED_WITHIN: Duration = Duration::from_millis(1);

/// The share of polls that should be done by the time the frame starts.
const PUNCTUAL: f64 = 0.9;

/// How long an app's end waits for the motors to stop. It takes a moment unless a driver hangs.
const STOP_TIMEOUT: Duration = Duration::from_secs(1);

/// A system's gamepads, each in a numbered slot. It reports facts, and makes no policy.
trait Devices: Send + Sync + 'static {
    /// How many slots have to be asked. None, if the system tells the [`Station`] by itself.
    fn slots_to_ask(&self) -> usize {
        0
    }

    /// What is in a slot that was empty. This may take long.
    fn probe(&self, _slot: usize) -> Option<GamepadInfo> {
        None
    }

    /// `None` if the pad is gone.
    fn read(&self, _slot: usize) -> Option<Reading> {
        None
    }

    /// Runs a pad's motors until the next call.
    fn set_motors(&self, slot: usize, rumble: Rumble);
}

impl Rumble {
    /// The strong and the weak motor's speed, as drivers count them.
    #[cfg(any(windows, target_os = "linux"))]
    fn speeds(self) -> [u16; 2] {
        [self.strong, self.weak].map(|strength| (strength * f64::from(u16::MAX)).round() as u16)
    }
}

/// The app's end of the threads. Dropping it stops them, and the motors.
pub(crate) struct Driver {
    station: Arc<Station>,
    /// When the coming frame's poll is due, once it has been asked for.
    asked: Option<Time>,
    round_trips: Recent<32>,
    /// Hangs up when the poller has ended.
    poller: mpsc::Receiver<()>,
}

impl Driver {
    pub(crate) fn start(link: &Arc<Link>) -> Result<Self> {
        let station = Station::new(link)?;
        let devices = open(&station)?;
        Self::on(station, Arc::new(devices))
    }

    fn on(station: Arc<Station>, devices: Arc<dyn Devices>) -> Result<Self> {
        // One request can wait, so a change in the middle of a scan is followed by another scan.
        let (scanner, requests) = mpsc::sync_channel(1);
        if devices.slots_to_ask() > 0 {
            station.agenda().begin_polling(Time::now());
            let (station, devices) = (Arc::clone(&station), Arc::clone(&devices));
            spawn("freewheel gamepad scan", move || requests.iter().for_each(|()| station.scan(&*devices)))?;
        }
        let (alive, poller) = mpsc::channel();
        let shared = Arc::clone(&station);
        spawn("freewheel gamepads", move || {
            shared.run(&*devices, &scanner);
            drop(alive);
        })?;
        Ok(Self { station, asked: None, round_trips: Recent::default(), poller })
    }

    /// Has the pads read just before `start`, though no more than `patience` before.
    pub(crate) fn kick_ahead(&mut self, start: Time, patience: Duration, now: Time) {
        let lead = self.round_trips.quantile(PUNCTUAL).unwrap_or_default().min(patience);
        self.kick((start - lead).max(now));
    }

    pub(crate) fn kick(&mut self, due: Time) {
        self.asked = self.station.ask(due).then_some(due);
    }

    /// A frame is starting: has the pads read now, unless that has been seen to.
    pub(crate) fn kick_unless_fresh(&mut self, now: Time) {
        if self.asked.is_none_or(|due| due > now) {
            self.asked = None;
            if !self.station.agenda().was_polled_since(now - SHARED_WITHIN) {
                self.kick(now);
            }
        }
    }

    /// Waits for this frame's poll, at most until `deadline`.
    pub(crate) fn collect(&mut self, deadline: Time) {
        if let Some(due) = self.asked.take()
            && let Some(done) = self.station.await_poll(due, deadline)
        {
            self.round_trips.record(done - due);
        }
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        self.station.stop();
        _ = self.poller.recv_timeout(STOP_TIMEOUT);
    }
}

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<()> {
    let spawned = thread::Builder::new().name(name.into()).spawn(work);
    spawned.map(drop).map_err(|cause| Error::os("start a thread for gamepads", cause))
}
