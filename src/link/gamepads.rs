//! Gamepads on the link: readings go up into the one stream of events, and rumble goes down.

use super::Link;
use crate::gamepad::Pads;
use crate::input::Queue;
use crate::{DeadZones, GamepadEvent, GamepadId, GamepadInfo, Rumble, Time};

impl Link {
    fn edit_pads<T>(&self, change: impl FnOnce(&mut Pads, &mut Queue, Time) -> T) -> T {
        let now = self.now();
        self.update(|state| change(&mut state.pads, &mut state.input, now))
    }

    pub(crate) fn report_gamepad_plugged(&self, info: GamepadInfo) -> GamepadId {
        self.edit_pads(|pads, queue, now| {
            let id = pads.next_id();
            pads.learn(queue, now, id, GamepadEvent::Connected(info));
            id
        })
    }

    pub(crate) fn report_gamepad(&self, id: GamepadId, fact: GamepadEvent) {
        self.edit_pads(|pads, queue, now| pads.learn(queue, now, id, fact));
    }

    pub(crate) fn oldest_gamepad(&self) -> Option<GamepadId> {
        self.read(|state| state.pads.oldest())
    }

    pub(crate) fn set_dead_zones(&self, zones: DeadZones) {
        self.edit_pads(|pads, queue, now| pads.set_dead_zones(queue, now, zones));
    }

    /// Says whether the pad has motors to run.
    pub(crate) fn set_rumble(&self, id: GamepadId, rumble: Rumble, until: Time) -> bool {
        let running = self.edit_pads(|pads, _, _| pads.set_rumble(id, rumble, until));
        #[cfg(feature = "gamepad")]
        if running {
            self.gamepad_bell.ring();
        }
        running
    }

    /// How a pad's motors should be running and until when, unless they should be still.
    pub(crate) fn rumble(&self, id: GamepadId) -> Option<(Rumble, Time)> {
        let now = self.now();
        self.read(|state| state.pads.rumble(id, now).filter(|_| !state.frames.app_gone))
    }
}

#[cfg(feature = "gamepad")]
impl Link {
    pub(crate) fn report_reading(&self, id: GamepadId, reading: crate::gamepad::Reading) {
        self.edit_pads(|pads, queue, now| pads.read(queue, now, id, reading));
    }

    /// Event thread: some device has come or gone. Finding out which is slow, and left to the driver.
    #[cfg(any(windows, test))]
    pub(crate) fn report_device_change(&self) {
        self.update(|state| state.pads.devices_changed = true);
        self.gamepad_bell.ring();
    }

    pub(crate) fn take_device_change(&self) -> bool {
        self.update(|state| std::mem::take(&mut state.pads.devices_changed))
    }
}
