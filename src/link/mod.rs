//! Everything that the threads share: commands go down, events come up, and the kick times the hand-off.
//!
//! There is one lock. It is never held across a wait, a call that can re-enter, or user code, so taking
//! it cannot deadlock and a getter is never slow. Every change goes through [`Link::update`], which then
//! works out from the state alone who has become able to go on, and wakes exactly those. A wake-up cannot
//! be forgotten, and no thread is woken to find nothing to do.

mod call;
mod chrome;
mod commands;
mod desktop;
mod frames;
mod fullscreen;
mod gamepads;
mod kick;
#[cfg(all(test, loom))]
mod loom_tests;
#[cfg(feature = "replay")]
mod recall;
mod record;
mod reports;
mod state;
#[cfg(all(test, not(loom)))]
mod tests;
mod wishes;

pub(crate) use commands::{COMMAND_TURN, Wish};
pub(crate) use frames::{Note, Surface};
pub(crate) use kick::Collected;
#[cfg(feature = "replay")]
pub(crate) use recall::Recalled;
pub(crate) use record::WindowState;
pub(crate) use state::Awaited;
use state::State;
pub(crate) use wishes::Registration;

use crate::backend::{Backend, Bell};
use crate::sync::{Mutex, MutexGuard, Unpoisoned};
use crate::{Error, Result, Time};

pub(crate) struct Link {
    state: Mutex<State>,
    pub(crate) backend: Box<dyn Backend>,
    pub(crate) app_bell: Bell,
    /// Ends the event thread's wait for a frame, in a live resize or at a log-off.
    event_bell: Bell,
    /// Wakes the thread that reads gamepads and runs their motors, if there is one.
    #[cfg(feature = "gamepad")]
    pub(crate) gamepad_bell: Bell,
}

impl Link {
    pub(crate) fn new(backend: impl Backend) -> Result<Self> {
        Ok(Self {
            state: Mutex::new(State::new()),
            backend: Box::new(backend),
            app_bell: Bell::new()?,
            event_bell: Bell::new()?,
            #[cfg(feature = "gamepad")]
            gamepad_bell: Bell::new()?,
        })
    }

    pub(crate) fn now(&self) -> Time {
        self.backend.now()
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unpoisoned()
    }

    fn read<T>(&self, look: impl FnOnce(&State) -> T) -> T {
        look(&self.lock())
    }

    /// Changes the state, then wakes whoever was waiting for that change.
    fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.lock();
        let result = change(&mut state);
        let wake_app = state.release_app();
        let wake_event_thread = state.release_resize() | state.release_session();
        let ring = state.commands.take_ring();
        let away = state.away > 0;
        drop(state);
        if wake_app {
            self.app_bell.ring();
        }
        if wake_event_thread {
            self.event_bell.ring();
        }
        if ring {
            self.backend.ring(self, away);
        }
        result
    }

    /// Sleeps the app's thread until `awaited` holds or `until` has passed, and says whether it holds.
    pub(crate) fn wait(&self, awaited: Awaited, until: Option<Time>) -> Result<bool> {
        loop {
            let expired = until.is_some_and(|until| self.now() >= until);
            let holds = self.update(|state| {
                let holds = state.satisfies(awaited);
                state.awaited = (!holds && !expired).then_some(awaited);
                holds
            });
            if holds || expired {
                return Ok(holds);
            }
            self.backend.sleep(self, &self.app_bell, awaited, until)?;
        }
    }

    /// Every call of the app fails from now on. Commands are still served, so windows end in good order.
    pub(crate) fn fail(&self, reason: impl Into<String>) {
        self.update(|state| _ = state.failure.get_or_insert(Error::Disconnected(reason.into())));
    }

    /// Nobody will serve commands any more. Whoever waits for one gets an error instead.
    pub(crate) fn disconnect(&self, reason: impl Into<String>) {
        self.fail(reason);
        let unserved = self.update(|state| state.commands.close());
        // They may own windows, whose drop takes the lock.
        drop(unserved);
    }
}
