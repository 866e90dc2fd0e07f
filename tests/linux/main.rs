//! What only X11 and Wayland have. Each test runs on both, and where they differ it checks each in its
//! own terms.
#![cfg(target_os = "linux")]

#[path = "../support/mod.rs"]
mod support;

use freewheel::Capability;
use support::Stage;
use support::child::{self, Program, this_test_again};

mod desktop;
mod display;
mod examples;
mod frames;
mod fullscreen;
mod keys;
mod limits;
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

/// Whether the test can go on. Wayland must say that it lacks the capability.
fn has(stage: &Stage, capability: Capability) -> bool {
    assert_eq!(stage.app.handle().supports(capability), !on_wayland());
    !on_wayland()
}

/// On Wayland, runs this test again and returns every message that it exchanged with the compositor.
fn trace() -> Option<String> {
    let mut again = this_test_again().filter(|_| on_wayland())?;
    Some(Program::start(again.env("WAYLAND_DEBUG", "client")).passes())
}
