//! Linux and macOS: gilrs, which knows the layouts of hundreds of pads.
//!
//! Its wait cannot be interrupted, and its own hot-plug thread never ends. So a process has one reader,
//! which sleeps until a device speaks and serves every app. It outlives them, and costs nothing then.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, Weak, mpsc};

use gilrs::ev::filter::axis_dpad_to_button;
use gilrs::{Axis, Button, EventType, Filter, Gilrs, GilrsBuilder};

use super::motors::Motors;
use super::{Devices, Station, spawn};
use crate::error::catch_panic;
use crate::gamepad::Reading;
use crate::sync::Unpoisoned;
use crate::{Error, GamepadButton, GamepadInfo, Result, Rumble};

/// Whether the reader runs. Its lock is held while it starts.
static STARTED: Mutex<bool> = Mutex::new(false);
static HUB: Mutex<Hub> = Mutex::new(Hub { pads: BTreeMap::new(), apps: Vec::new() });

struct Hub {
    pads: BTreeMap<usize, Pad>,
    apps: Vec<Weak<Station>>,
}

struct Pad {
    info: GamepadInfo,
    reading: Reading,
    motors: Option<Arc<Motors>>,
}

fn hub() -> MutexGuard<'static, Hub> {
    HUB.lock().unpoisoned()
}

pub(super) struct Subscription;

pub(super) fn open(station: &Arc<Station>) -> Result<Subscription> {
    let mut started = STARTED.lock().unpoisoned();
    if !*started {
        let (ready, outcome) = mpsc::sync_channel(1);
        spawn("freewheel gilrs", move || read_for_ever(&ready))?;
        let outcome = outcome.recv().unwrap_or_else(|_| Err("gilrs panicked".into()));
        outcome.map_err(|cause| Error::os("reach the gamepads", io::Error::other(cause)))?;
        *started = true;
    }
    let mut hub = hub();
    for (slot, pad) in &hub.pads {
        station.plug(*slot, pad.info.clone());
        station.report(*slot, Some(pad.reading));
    }
    hub.apps.retain(|app| app.strong_count() > 0);
    hub.apps.push(Arc::downgrade(station));
    Ok(Subscription)
}

impl Devices for Subscription {
    fn set_motors(&self, slot: usize, rumble: Rumble) {
        let motors = hub().pads.get(&slot).and_then(|pad| pad.motors.clone());
        motors.inspect(|motors| motors.set(rumble));
    }
}

fn read_for_ever(ready: &mpsc::SyncSender<Result<(), String>>) {
    // Dead zones are our policy. Its force feedback would wake a thread twenty times a second for good.
    let mut gilrs = match GilrsBuilder::new().with_default_filters(false).with_force_feedback(false).build() {
        Ok(gilrs) => gilrs,
        Err(error) => return drop(ready.send(Err(error.to_string()))),
    };
    _ = ready.send(Ok(()));
    let Err(panic) = catch_panic(|| -> std::convert::Infallible {
        gilrs.gamepads().for_each(|(_, pad)| plug(&pad));
        loop {
            // The filter tells presses from releases by what gilrs has been told of its earlier results.
            let event = gilrs.next_event_blocking(None).filter_ev(&axis_dpad_to_button, &mut gilrs);
            if let Some(event) = event {
                gilrs.update(&event);
                follow(&gilrs, event);
            }
        }
    });
    tracing::error!("gamepads are lost, because gilrs panicked: {panic}");
    let mut hub = hub();
    std::mem::take(&mut hub.pads).into_keys().for_each(|slot| hub.tell(|app| app.report(slot, None)));
    drop(hub);
    *STARTED.lock().unpoisoned() = false;
}

fn plug(pad: &gilrs::Gamepad<'_>) {
    let (slot, motors) = (pad.id().into(), Motors::open(pad).map(Arc::new));
    let info = GamepadInfo { name: pad.name().into(), can_rumble: motors.is_some() };
    let mut hub = hub();
    // macOS announces the pads that it has listed already.
    if !hub.pads.contains_key(&slot) {
        hub.tell(|app| app.plug(slot, info.clone()));
        hub.pads.insert(slot, Pad { info, reading: Reading::default(), motors });
    }
}

fn follow(gilrs: &Gilrs, event: gilrs::Event) {
    if event.event == EventType::Connected {
        return plug(&gilrs.gamepad(event.id));
    }
    let (slot, mut hub) = (event.id.into(), hub());
    if event.event == EventType::Disconnected {
        hub.pads.remove(&slot);
    }
    let reading = hub.pads.get_mut(&slot).map(|pad| {
        apply(&mut pad.reading, event.event);
        pad.reading
    });
    hub.tell(|app| app.report(slot, reading));
}

impl Hub {
    fn tell(&self, news: impl Fn(&Station)) {
        self.apps.iter().filter_map(Weak::upgrade).for_each(|app| news(&app));
    }
}

fn apply(reading: &mut Reading, event: EventType) {
    match event {
        EventType::AxisChanged(axis, value, _) => move_axis(reading, axis, value.into()),
        // gilrs follows each press and release with one of these.
        EventType::ButtonChanged(button, value, _) => move_button(reading, button, value.into()),
        _ => {}
    }
}

fn move_axis(reading: &mut Reading, axis: Axis, value: f64) {
    match axis {
        Axis::LeftStickX => reading.sticks[0].x = value,
        Axis::LeftStickY => reading.sticks[0].y = value,
        Axis::RightStickX => reading.sticks[1].x = value,
        Axis::RightStickY => reading.sticks[1].y = value,
        _ => {}
    }
}

fn move_button(reading: &mut Reading, button: Button, value: f64) {
    let button = match button {
        Button::LeftTrigger2 => return reading.triggers[0] = value,
        Button::RightTrigger2 => return reading.triggers[1] = value,
        Button::South => GamepadButton::South,
        Button::East => GamepadButton::East,
        Button::West => GamepadButton::West,
        Button::North => GamepadButton::North,
        Button::DPadUp => GamepadButton::Up,
        Button::DPadDown => GamepadButton::Down,
        Button::DPadLeft => GamepadButton::Left,
        Button::DPadRight => GamepadButton::Right,
        Button::LeftTrigger => GamepadButton::LeftShoulder,
        Button::RightTrigger => GamepadButton::RightShoulder,
        Button::LeftThumb => GamepadButton::LeftStick,
        Button::RightThumb => GamepadButton::RightStick,
        Button::Select => GamepadButton::Select,
        Button::Start => GamepadButton::Start,
        Button::Mode => GamepadButton::Guide,
        _ => return,
    };
    // Some pads measure the pressure on every button.
    reading.press(button, value > 0.5);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Vector;

    #[test]
    fn made_up_gilrs_values_keep_shoulders_apart_from_triggers() {
        let mut reading = Reading::default();
        move_button(&mut reading, Button::LeftTrigger, 1.0);
        move_button(&mut reading, Button::RightTrigger2, 0.25);
        move_axis(&mut reading, Axis::RightStickY, -0.5);
        let down: Vec<_> = GamepadButton::ALL.iter().filter(|button| reading.is_down(**button)).collect();
        assert_eq!(down, [&GamepadButton::LeftShoulder]);
        assert_eq!(reading.triggers, [0.0, 0.25]);
        assert_eq!(reading.sticks, [Vector::default(), Vector { x: 0.0, y: -0.5 }]);
    }
}
