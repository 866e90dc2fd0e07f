//! Gamepads.
//!
//! Devices report [`Reading`]s, and [`Pads`] turns those into events, the same way for all of them. The
//! vocabulary and that policy are always built, since the headless backend and recordings use them. The
//! feature `gamepad` adds the `driver`, which reaches real devices.

#[cfg(feature = "gamepad")]
pub(crate) mod driver;
mod policy;
mod reading;
mod vocabulary;

pub(crate) use policy::Pads;
pub use reading::DeadZones;
pub(crate) use reading::Reading;
pub use vocabulary::{Gamepad, GamepadButton, GamepadEvent, GamepadId, GamepadInfo, Rumble, Side};

use std::time::Duration;

use crate::{Handle, Result};

impl Handle {
    /// Runs a gamepad's motors for `duration`, in place of any rumble before. They stop by themselves, even
    /// if the app hangs, and when the [`App`](crate::App) is dropped.
    ///
    /// Returns `false` if the pad has no motors or has been unplugged, which a player may do at any moment.
    ///
    /// ```
    /// # use freewheel::*;
    /// # let (mut app, desktop) = Headless::start()?;
    /// # desktop.plug_gamepad("pad");
    /// let frame = app.next_frame()?;
    /// for pad in frame.input().gamepads() {
    ///     frame.handle().rumble(pad.id(), Rumble::new(0.6, 0.2), std::time::Duration::from_millis(90))?;
    /// }
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`InvalidArgument`](crate::Error::InvalidArgument) unless both strengths are from 0 to 1.
    pub fn rumble(&self, gamepad: GamepadId, rumble: Rumble, duration: Duration) -> Result<bool> {
        rumble.check()?;
        Ok(self.link().set_rumble(gamepad, rumble, self.now() + duration))
    }

    /// Sets how far the sticks and triggers of all gamepads must move to count. It takes effect at once.
    ///
    /// # Errors
    /// [`InvalidArgument`](crate::Error::InvalidArgument) unless each zone is 0 or more, and under 1.
    pub fn set_dead_zones(&self, zones: DeadZones) -> Result<()> {
        zones.check()?;
        self.link().set_dead_zones(zones);
        Ok(())
    }
}
