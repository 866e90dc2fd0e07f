//! Windows: XInput's four slots.

use std::sync::Arc;

use windows_sys::Win32::Foundation::ERROR_SUCCESS;
use windows_sys::Win32::UI::Input::XboxController::*;

use super::{Devices, Station};
use crate::gamepad::Reading;
use crate::{GamepadButton, GamepadInfo, Result, Rumble, Vector};

const BUTTONS: [(XINPUT_GAMEPAD_BUTTON_FLAGS, GamepadButton); 14] = [
    (XINPUT_GAMEPAD_A, GamepadButton::South),
    (XINPUT_GAMEPAD_B, GamepadButton::East),
    (XINPUT_GAMEPAD_X, GamepadButton::West),
    (XINPUT_GAMEPAD_Y, GamepadButton::North),
    (XINPUT_GAMEPAD_DPAD_UP, GamepadButton::Up),
    (XINPUT_GAMEPAD_DPAD_DOWN, GamepadButton::Down),
    (XINPUT_GAMEPAD_DPAD_LEFT, GamepadButton::Left),
    (XINPUT_GAMEPAD_DPAD_RIGHT, GamepadButton::Right),
    (XINPUT_GAMEPAD_LEFT_SHOULDER, GamepadButton::LeftShoulder),
    (XINPUT_GAMEPAD_RIGHT_SHOULDER, GamepadButton::RightShoulder),
    (XINPUT_GAMEPAD_LEFT_THUMB, GamepadButton::LeftStick),
    (XINPUT_GAMEPAD_RIGHT_THUMB, GamepadButton::RightStick),
    (XINPUT_GAMEPAD_BACK, GamepadButton::Select),
    (XINPUT_GAMEPAD_START, GamepadButton::Start),
];

pub(super) struct XInput;

pub(super) fn open(station: &Arc<Station>) -> Result<XInput> {
    station.link.call(|platform| platform.watch_devices())?;
    Ok(XInput)
}

impl Devices for XInput {
    fn slots_to_ask(&self) -> usize {
        XUSER_MAX_COUNT as usize
    }

    fn probe(&self, slot: usize) -> Option<GamepadInfo> {
        let mut abilities = XINPUT_CAPABILITIES::default();
        // SAFETY: `abilities` is writable.
        let status = unsafe { XInputGetCapabilities(slot as u32, 0, &mut abilities) };
        let XINPUT_VIBRATION { wLeftMotorSpeed: strong, wRightMotorSpeed: weak } = abilities.Vibration;
        (status == ERROR_SUCCESS).then(|| GamepadInfo {
            // XInput knows no names. The number is the one that the pad's lights show.
            name: format!("XInput controller {}", slot + 1),
            can_rumble: strong != 0 || weak != 0,
        })
    }

    fn read(&self, slot: usize) -> Option<Reading> {
        let mut state = XINPUT_STATE::default();
        // SAFETY: `state` is writable.
        (unsafe { XInputGetState(slot as u32, &mut state) } == ERROR_SUCCESS).then(|| decode(&state.Gamepad))
    }

    fn set_motors(&self, slot: usize, rumble: Rumble) {
        let [strong, weak] = rumble.speeds();
        let speeds = XINPUT_VIBRATION { wLeftMotorSpeed: strong, wRightMotorSpeed: weak };
        // SAFETY: the speeds are read before the call returns. If the pad is gone, the next poll says so.
        unsafe { XInputSetState(slot as u32, &speeds) };
    }
}

fn decode(pad: &XINPUT_GAMEPAD) -> Reading {
    let axis = |value: i16| f64::from(value) / f64::from(i16::MAX);
    let mut reading = Reading::default();
    reading.sticks = [(pad.sThumbLX, pad.sThumbLY), (pad.sThumbRX, pad.sThumbRY)]
        .map(|(x, y)| Vector { x: axis(x), y: axis(y) });
    reading.triggers = [pad.bLeftTrigger, pad.bRightTrigger].map(|pull| f64::from(pull) / f64::from(u8::MAX));
    BUTTONS.into_iter().for_each(|(flag, button)| reading.press(button, pad.wButtons & flag != 0));
    reading
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_made_up_xinput_state_is_decoded_control_by_control() {
        let reading = decode(&XINPUT_GAMEPAD {
            wButtons: XINPUT_GAMEPAD_X | XINPUT_GAMEPAD_BACK,
            bRightTrigger: 255,
            sThumbLY: i16::MAX,
            sThumbRX: -i16::MAX,
            ..XINPUT_GAMEPAD::default()
        });
        let down: Vec<_> = GamepadButton::ALL.iter().filter(|button| reading.is_down(**button)).collect();
        assert_eq!(down, [&GamepadButton::West, &GamepadButton::Select]);
        assert_eq!(reading.sticks, [Vector { x: 0.0, y: 1.0 }, Vector { x: -1.0, y: 0.0 }]);
        assert_eq!(reading.triggers, [0.0, 1.0]);
    }

    #[test]
    fn real_xinput_finds_no_pad_in_a_slot_that_it_does_not_have() {
        let beyond = XInput.slots_to_ask();
        assert_eq!((XInput.probe(beyond), XInput.read(beyond)), (None, None));
    }
}
