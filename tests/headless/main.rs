//! The shared layers, in virtual time, through the headless backend.

mod pacing;
mod properties;
mod threads;
mod windows;

use std::time::Duration;

use freewheel::{App, Headless, Window, WindowOptions};

/// An app whose window has had its first frame.
fn start() -> (App, Headless, Window) {
    let (mut app, desktop) = Headless::start().unwrap();
    desktop.set_patience(Duration::ZERO);
    let window = app.create_window(WindowOptions::new("test")).unwrap();
    app.next_frame().unwrap().drawable(&window).unwrap().presented();
    (app, desktop, window)
}

fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}
