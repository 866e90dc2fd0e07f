//! Injects input where a device's would enter the system.

mod key;
#[cfg(windows)]
mod send_input;
#[cfg(not(windows))]
mod xtest;

pub(crate) use key::Key;
#[cfg(windows)]
pub(crate) use send_input::Injector;
#[cfg(not(windows))]
pub(crate) use xtest::Injector;
