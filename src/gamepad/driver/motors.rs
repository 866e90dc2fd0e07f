//! The motors of a pad that gilrs has found.

#[cfg(not(target_os = "linux"))]
pub(super) use elsewhere::Motors;
#[cfg(target_os = "linux")]
pub(super) use linux::Motors;

#[cfg(target_os = "linux")]
mod linux {
    use std::sync::Mutex;

    use evdev::raw_stream::RawDevice;
    use evdev::{FFEffect, FFEffectData, FFEffectKind, FFReplay, FFTrigger};
    use gilrs::LinuxGamepadExt;

    use crate::Rumble;
    use crate::sync::Unpoisoned;

    /// An effect in the kernel, which ends it when the process ends, however that happens.
    pub(crate) struct Motors(Mutex<FFEffect>);

    impl Motors {
        /// `None` if the pad has no motors, or the user may not write to its device.
        pub(crate) fn open(pad: &gilrs::Gamepad<'_>) -> Option<Self> {
            let effect = RawDevice::open(pad.devpath()).ok()?.upload_ff_effect(effect(Rumble::OFF)).ok()?;
            let motors = Self(Mutex::new(effect));
            motors.try_set(Rumble::OFF).is_ok().then_some(motors)
        }

        pub(crate) fn set(&self, rumble: Rumble) {
            if let Err(error) = self.try_set(rumble) {
                tracing::warn!("a gamepad refused to set its motors: {error}");
            }
        }

        fn try_set(&self, rumble: Rumble) -> std::io::Result<()> {
            let mut playing = self.0.lock().unpoisoned();
            if rumble == Rumble::OFF {
                return playing.stop();
            }
            playing.update(effect(rumble))?;
            playing.play(1)
        }
    }

    fn effect(rumble: Rumble) -> FFEffectData {
        let [strong_magnitude, weak_magnitude] = rumble.speeds();
        FFEffectData {
            direction: 0,
            trigger: FFTrigger::default(),
            // A length of zero plays until it is stopped.
            replay: FFReplay::default(),
            kind: FFEffectKind::Rumble { strong_magnitude, weak_magnitude },
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod elsewhere {
    /// gilrs reaches no motors on macOS, so there are none, and each pad says that it cannot rumble.
    pub(crate) enum Motors {}

    impl Motors {
        pub(crate) fn open(_pad: &gilrs::Gamepad<'_>) -> Option<Self> {
            None
        }

        pub(crate) fn set(&self, _rumble: crate::Rumble) {
            match *self {}
        }
    }
}
