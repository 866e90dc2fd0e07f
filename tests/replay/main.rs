//! Recording a run and playing it again, as a game's author would.

mod camera;
mod damage;
mod desktop;
mod identical;
#[path = "../support/mod.rs"]
mod support;
mod watching;
mod writing;

use std::io::{self, Cursor, Write};
use std::sync::{Arc, Mutex};

use freewheel::{App, Error, Frame, Headless, Window, WindowOptions};

/// A run with every kind of event. No later version may stop reading it.
const FIXTURE: &str = include_str!("format-1.jsonl");

/// A file in memory.
#[derive(Clone, Default)]
struct Memory(Arc<Mutex<Vec<u8>>>);

impl Memory {
    fn recording(app: &mut App) -> Self {
        let memory = Self::default();
        app.record_to(memory.clone()).unwrap();
        memory
    }

    fn text(&self) -> String {
        String::from_utf8(self.0.lock().unwrap().clone()).unwrap()
    }
}

impl Write for Memory {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// All that a loop can learn from a frame. `Debug` prints every bit of a float, and the sign of a zero.
fn observe(frame: &Frame<'_>, windows: &[&Window]) -> String {
    let drawables = windows.iter().map(|window| {
        let drawable = frame.drawable(window)?;
        let seen = (drawable.window().id(), drawable.frame_index(), drawable.size(), drawable.scale());
        Some((seen, drawable.generation(), drawable.is_resizing()))
    });
    format!("{:?}", (frame.time(), frame.events(), frame.input(), drawables.collect::<Vec<_>>()))
}

fn open(file: impl Into<Vec<u8>>) -> freewheel::Result<(App, Headless)> {
    Headless::replay_from(Cursor::new(file.into()))
}

/// The frames of a game with one window, and how they ended.
fn play(file: impl Into<Vec<u8>>) -> (Vec<String>, Error) {
    let (mut app, _) = match open(file) {
        Ok(replay) => replay,
        Err(error) => return (Vec::new(), error),
    };
    let window = app.create_window(WindowOptions::new("game")).unwrap();
    let mut frames = Vec::new();
    loop {
        match app.next_frame() {
            Ok(frame) => frames.push(observe(&frame, &[&window])),
            Err(error) => return (frames, error),
        }
    }
}
