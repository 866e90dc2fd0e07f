//! A first-person camera. Click to lock the cursor, look with the mouse, walk with WASD, jump with Space,
//! and press Escape to free the cursor. With the feature `gamepad`, the sticks walk and look.
//!
//! With the feature `replay`, `--record FILE` writes the walk down and `--replay FILE` takes it again.
//! [`walk`] knows of neither, and ends in exactly the same place.

#[expect(dead_code, reason = "the demo draws more kinds of shape")]
#[path = "common/canvas.rs"]
mod canvas;
#[path = "common/colonnade.rs"]
mod colonnade;
mod common;

use std::f64::consts::FRAC_PI_2;
use std::time::Duration;

use freewheel::{App, Button, Code, FixedStep, GamepadButton, Grab, Input, Rumble, Side, WindowOptions};

use colonnade::{Colonnade, View};
use common::{Pixels, Result};

const RADIANS_PER_COUNT: f64 = 0.002;
const RADIANS_PER_SECOND: f64 = 2.5;
// In metres and seconds.
const EYE_HEIGHT: f64 = 1.7;
const WALKING_SPEED: f64 = 6.0;
const JUMPING_SPEED: f64 = 5.0;
const GRAVITY: f64 = 14.0;

fn main() -> Result {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let mut player = Player::default();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => freewheel::run(|mut app| walk(&mut app, &mut player))?,
        #[cfg(feature = "replay")]
        ["--record", file] => freewheel::run(|mut app| -> Result {
            app.record(file)?;
            walk(&mut app, &mut player)?;
            Ok(app.finish_recording()?)
        })?,
        #[cfg(feature = "replay")]
        ["--replay", file] => freewheel::run(|mut app| replay(&mut app, file, &mut player))?,
        _ => {
            return Err(
                "usage: camera [--record FILE | --replay FILE], both with the feature `replay`".into()
            );
        }
    }
    println!("ended at {:?}, facing {:?}", player.feet, (player.yaw, player.pitch));
    Ok(())
}

fn walk(app: &mut App, player: &mut Player) -> Result {
    #[cfg(feature = "gamepad")]
    app.enable_gamepads()?;
    let window = app.create_window(WindowOptions::new("freewheel camera"))?;
    let (mut pixels, mut scene) = (Pixels::new(&window)?, Colonnade::default());
    let mut physics = FixedStep::new(100.0)?;
    let (mut before, mut locked) = (player.feet, false);
    loop {
        let frame = app.next_frame()?;
        let input = frame.input();
        if frame.close_requested(&window) {
            return Ok(());
        }
        if input.pressed(Button::Left) || input.pressed(Code::Escape) {
            locked = !input.pressed(Code::Escape);
            window.set_grab(if locked { Grab::Locked } else { Grab::Free })?;
        }
        // Looking and presses belong to the frame: a fixed step would lag, and may not run in each one.
        player.look(input, frame.delta().as_secs_f64());
        if (input.pressed(Code::Space) || input.pressed(GamepadButton::South)) && player.feet[1] == 0.0 {
            player.rising = JUMPING_SPEED;
        }
        for step in physics.advance(frame.delta()) {
            before = player.feet;
            player.step(input, step.as_secs_f64());
            for pad in input.gamepads().iter().filter(|_| before[1] > 0.0 && player.feet[1] == 0.0) {
                frame.handle().rumble(pad.id(), Rumble::new(0.6, 0.2), Duration::from_millis(90))?;
            }
        }
        if let Some(drawable) = frame.drawable(&window) {
            let mut eye =
                [0, 1, 2].map(|axis| before[axis] + (player.feet[axis] - before[axis]) * physics.blend());
            eye[1] += EYE_HEIGHT;
            let hint = if locked {
                "WASD walks, Space jumps, Escape frees the cursor"
            } else {
                "Click to look around"
            };
            let view = View { eye, yaw: player.yaw, pitch: player.pitch, hint };
            scene.present(&mut pixels, drawable, view)?;
        }
    }
}

#[derive(Default)]
struct Player {
    /// East, up and north.
    feet: [f64; 3],
    rising: f64,
    yaw: f64,
    pitch: f64,
}

impl Player {
    /// A mouse gives a distance, and a stick a speed.
    fn look(&mut self, input: &Input, seconds: f64) {
        let (mouse, stick) = (input.raw_motion(), input.stick(Side::Right));
        self.yaw += stick.x * RADIANS_PER_SECOND * seconds + mouse.x * RADIANS_PER_COUNT;
        self.pitch += stick.y * RADIANS_PER_SECOND * seconds - mouse.y * RADIANS_PER_COUNT;
        self.pitch = self.pitch.clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    fn step(&mut self, input: &Input, seconds: f64) {
        let keys = |plus, minus| f64::from(input.held(plus)) - f64::from(input.held(minus));
        let stick = input.stick(Side::Left);
        let (right, ahead) = (stick.x + keys(Code::KeyD, Code::KeyA), stick.y + keys(Code::KeyW, Code::KeyS));
        let stride = WALKING_SPEED * seconds / right.hypot(ahead).max(1.0);
        let (sin, cos) = self.yaw.sin_cos();
        self.feet[0] += (right * cos + ahead * sin) * stride;
        self.feet[2] += (ahead * cos - right * sin) * stride;
        self.feet[1] = (self.feet[1] + self.rising * seconds).max(0.0);
        self.rising = if self.feet[1] > 0.0 { self.rising - GRAVITY * seconds } else { 0.0 };
    }
}

#[cfg(feature = "replay")]
fn replay(app: &mut App, file: &str, player: &mut Player) -> Result {
    use freewheel::Error::{ReplayCutOff, ReplayEnded};

    app.replay(file)?;
    let outcome = walk(app, player);
    match outcome.as_ref().map_err(|error| error.downcast_ref()) {
        Err(Some(end @ (ReplayEnded { .. } | ReplayCutOff { .. }))) => eprintln!("{end}"),
        _ => return outcome,
    }
    Ok(())
}
