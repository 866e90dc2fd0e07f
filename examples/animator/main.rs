//! A plain Win32 program that keeps its own message loop, and gains smooth animation from one call.
//!
//! Open a menu or the About box, drag or resize the window, or hold its Close button: nothing stops.

#[cfg(windows)]
mod pane;
#[cfg(windows)]
mod program;
#[cfg(windows)]
mod scenes;

#[cfg(windows)]
fn main() -> freewheel::Result<()> {
    program::run()
}

/// There is no Win32 loop to join here, and the error says so.
#[cfg(not(windows))]
fn main() -> freewheel::Result<()> {
    freewheel::Animator::start(freewheel::Pace::Display, |_| {})?.stop()
}
