//! Turns readings into events, with no OS call and no clock.
//!
//! Each pad has what its device last said and what the app has been told, and its events are the
//! difference. So presses and releases cannot fail to pair up, and what a full queue refuses is simply
//! still different at the next reading.

use std::collections::BTreeMap;

use super::{DeadZones, GamepadButton, GamepadEvent, GamepadId, GamepadInfo, Reading, Rumble, Side};
use crate::Time;
use crate::input::Queue;

#[derive(Debug, Default)]
pub(crate) struct Pads {
    connected: BTreeMap<GamepadId, Pad>,
    newest: u32,
    zones: DeadZones,
    /// The system has announced a change of devices that the driver has not looked into.
    #[cfg(feature = "gamepad")]
    pub(crate) devices_changed: bool,
}

#[derive(Debug)]
struct Pad {
    info: GamepadInfo,
    reading: Reading,
    /// `None` until the app has been told of the pad itself.
    told: Option<Reading>,
    rumble: (Rumble, Time),
}

impl Pads {
    pub(crate) fn next_id(&self) -> GamepadId {
        GamepadId(self.newest.saturating_add(1))
    }

    pub(crate) fn oldest(&self) -> Option<GamepadId> {
        self.connected.keys().next().copied()
    }

    /// Takes in one fact about a pad. Positions are the device's own, with no dead zone.
    pub(crate) fn learn(&mut self, queue: &mut Queue, time: Time, id: GamepadId, fact: GamepadEvent) {
        let mut reading = self.connected.get(&id).map(|pad| pad.reading).unwrap_or_default();
        match fact {
            GamepadEvent::Connected(info) if id.0 > self.newest => {
                self.newest = id.0;
                self.connected.insert(id, Pad { info, reading, told: None, rumble: Default::default() });
            }
            GamepadEvent::Connected(_) => {}
            GamepadEvent::Disconnected => {
                if let Some(mut pad) = self.connected.remove(&id).filter(|pad| pad.told.is_some()) {
                    pad.reading = Reading::default();
                    pad.tell(self.zones, true, |event| queue.push_gamepad(time, id, event));
                    queue.push_gamepad(time, id, fact);
                }
            }
            GamepadEvent::Button { button, pressed, .. } => reading.press(button, pressed),
            GamepadEvent::Stick(side, position) => reading.sticks[side as usize] = position,
            GamepadEvent::Trigger(side, pull) => reading.triggers[side as usize] = pull,
        }
        self.read(queue, time, id, reading);
    }

    /// Takes in all of a pad's controls at once.
    pub(crate) fn read(&mut self, queue: &mut Queue, time: Time, id: GamepadId, reading: Reading) {
        if let Some(pad) = self.connected.get_mut(&id) {
            pad.reading = reading;
            pad.tell(self.zones, false, |event| queue.push_gamepad(time, id, event));
        }
    }

    pub(crate) fn set_dead_zones(&mut self, queue: &mut Queue, time: Time, zones: DeadZones) {
        self.zones = zones;
        for (id, pad) in &mut self.connected {
            pad.tell(zones, false, |event| queue.push_gamepad(time, *id, event));
        }
    }

    /// Says whether there are motors to run.
    pub(crate) fn set_rumble(&mut self, id: GamepadId, rumble: Rumble, until: Time) -> bool {
        let pad = self.connected.get_mut(&id).filter(|pad| pad.info.can_rumble);
        pad.map(|pad| pad.rumble = (rumble, until)).is_some()
    }

    /// How a pad's motors should be running at `now` and until when, unless they should be still.
    pub(crate) fn rumble(&self, id: GamepadId, now: Time) -> Option<(Rumble, Time)> {
        let (rumble, until) = self.connected.get(&id)?.rumble;
        (rumble != Rumble::OFF && now < until).then_some((rumble, until))
    }
}

impl Pad {
    /// Sends whatever the app has not been told. `send` says whether the event found room.
    fn tell(&mut self, zones: DeadZones, synthetic: bool, mut send: impl FnMut(GamepadEvent) -> bool) {
        if self.told.is_none() && !send(GamepadEvent::Connected(self.info.clone())) {
            return;
        }
        let told = self.told.get_or_insert_default();
        let now = self.reading.shaped(zones, told);
        // Axes go first, so that a press finds the stick where it was at the time.
        for side in [Side::Left, Side::Right] {
            let (stick, trigger) = (now.sticks[side as usize], now.triggers[side as usize]);
            if stick != told.sticks[side as usize] {
                send(GamepadEvent::Stick(side, stick));
            }
            if trigger != told.triggers[side as usize] {
                send(GamepadEvent::Trigger(side, trigger));
            }
        }
        (told.sticks, told.triggers) = (now.sticks, now.triggers);
        for &button in GamepadButton::ALL {
            let pressed = now.is_down(button);
            if pressed != told.is_down(button) && send(GamepadEvent::Button { button, pressed, synthetic }) {
                told.mark(button, pressed);
            }
        }
    }
}
