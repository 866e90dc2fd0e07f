//! A scene that never stops. Drag the window, resize it, hold its Close button or open its menu.
//!
//! `--naive` draws the same picture from a single-threaded Win32 loop, which freezes in each of those.
//! `--log-frames` prints the time of every frame on the way out.

#[path = "../common/canvas.rs"]
#[expect(dead_code, reason = "the game uses the rest")]
mod canvas;
#[path = "../common/mod.rs"]
mod common;
mod cyclist;
mod graph;
mod naive;
mod picture;
mod scene;

use std::time::Duration;

use freewheel::{App, Code, Interaction, LogicalSize, Pace, WindowOptions};

use common::{Pixels, Result};
use graph::Activity;
use picture::Picture;

const SIZE: LogicalSize<u32> = LogicalSize::new(800, 500);
const FRAMES_PER_SECOND: f64 = 120.0;

fn main() -> Result {
    let (mut naive, mut log_frames) = (false, false);
    for argument in std::env::args().skip(1) {
        match argument.as_str() {
            "--naive" => naive = true,
            "--log-frames" => log_frames = true,
            _ => return Err(format!("unknown argument {argument}: try --naive or --log-frames").into()),
        }
    }
    let picture = if naive {
        naive::ride(Picture::new("without it: one thread", log_frames))?
    } else {
        freewheel::run(move |app| ride(app, Picture::new("the loop that never stops", log_frames)))?
    };
    Ok(picture.print_log()?)
}

fn ride(mut app: App, mut picture: Picture) -> Result<Picture> {
    let window = app.create_window(WindowOptions::new("freewheel").size(SIZE))?;
    let mut pixels = Pixels::new(&window)?;
    window.handle().set_pace(Pace::Rate(FRAMES_PER_SECOND))?;
    let mut time = Duration::ZERO;
    loop {
        let frame = app.next_frame()?;
        if frame.close_requested(&window) || frame.input().pressed(Code::Escape) {
            return Ok(picture);
        }
        time += frame.delta();
        let activity = match window.interaction() {
            None => Activity::IDLE,
            Some(Interaction::Move) => Activity::MOVING,
            Some(Interaction::Resize) => Activity::RESIZING,
            Some(Interaction::Menu) => Activity::MENU,
            Some(_) => Activity::HELD,
        };
        if let Some(drawable) = frame.drawable(&window) {
            let (size, scale) = (drawable.size(), drawable.scale() as f32);
            pixels.present(size, |buffer| picture.draw(buffer, size.width, scale, time, activity))?;
            drawable.presented();
        }
    }
}
