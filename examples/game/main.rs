//! Perihelion: turn a shield around your star, and send the comets back.
//!
//! Aim with the mouse, a stick or the arrow keys. A click, Space or A fires the nova. Escape or Start pauses,
//! and F11 or Select fills the screen. The high scores last until the game is closed.
//!
//! `--record FILE` writes a session down, and `--replay FILE` shows it again.

mod arena;
#[path = "../common/canvas.rs"]
mod canvas;
#[path = "../common/mod.rs"]
mod common;
mod picture;
mod rules;

use freewheel::Error::{ReplayCutOff, ReplayEnded};
use freewheel::{App, LogicalSize, WindowOptions};

use common::{Pixels, Result};
use picture::Picture;
use rules::Game;

fn main() -> Result {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    freewheel::run(|mut app| {
        match arguments.as_slice() {
            [] => {}
            [option, file] if option == "--record" => app.record(file)?,
            [option, file] if option == "--replay" => app.replay(file)?,
            _ => return Err("usage: game [--record FILE | --replay FILE]".into()),
        }
        play(&mut app)?;
        Ok(app.finish_recording()?)
    })
}

fn play(app: &mut App) -> Result {
    app.enable_gamepads()?;
    let options = WindowOptions::new("freewheel: Perihelion").size(LogicalSize::new(960, 640));
    let window = app.create_window(options.min_size(LogicalSize::new(400, 300)))?;
    let (mut game, mut picture, mut pixels) = (Game::new()?, Picture::default(), Pixels::new(&window)?);
    while !game.has_quit {
        let frame = match app.next_frame() {
            Err(end @ (ReplayEnded { .. } | ReplayCutOff { .. })) => {
                eprintln!("{end}");
                break;
            }
            frame => frame?,
        };
        let screen = game.screen;
        game.update(frame, &window)?;
        if game.screen != screen {
            println!("{:?}", game.screen);
        }
        if let Some(drawable) = frame.drawable(&window) {
            pixels.present(drawable.size(), |buffer| picture.draw(buffer, drawable.size(), &game))?;
            drawable.presented();
        }
    }
    for (name, score) in game.scores.rows() {
        println!("{name}: {score}");
    }
    Ok(())
}
