//! What only X11 and Wayland have. Each test runs on both, and where they differ it checks each in its
//! own terms.
#![cfg(target_os = "linux")]

#[path = "../support/mod.rs"]
mod support;

use support::child;

mod desktop;
mod display;
mod examples;
mod frames;
mod keys;
mod pointer;
mod screen;
mod windows;

fn on_wayland() -> bool {
    match std::env::var("FREEWHEEL_DESKTOP").as_deref() {
        Ok("wayland") => true,
        Ok("x11") => false,
        other => panic!("FREEWHEEL_DESKTOP is {other:?}: run `cargo xtask test`"),
    }
}
