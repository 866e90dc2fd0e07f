//! Everything in the window: the arena, and each screen's words on top of it.

use freewheel::PhysicalSize;

use crate::arena::{self, EMBER, GOLD, ICE, NIGHT, WHITE};
use crate::canvas::{Canvas, Labels, Rgb, align};
use crate::rules::name::{CELL, Name};
use crate::rules::scores::{PLACES, Scores};
use crate::rules::stage::{Stage, Vec2};
use crate::rules::world::{LIVES, World};
use crate::rules::{Game, Screen};

const MIST: Rgb = Rgb(0x93a0cf);
const SLATE: Rgb = Rgb(0x343b66);

#[derive(Default)]
pub struct Picture {
    labels: Labels,
    /// The sky is slow to draw and quick to copy, so it is kept until the stage changes.
    sky: Vec<u32>,
    stage: Stage,
}

impl Picture {
    pub fn draw(&mut self, pixels: &mut [u32], size: PhysicalSize<u32>, game: &Game) {
        let (stage, world) = (Stage::fit(size), &game.world);
        if stage != self.stage {
            self.stage = stage;
            self.sky = vec![0; pixels.len()];
            let mut canvas = Canvas::new(&mut self.sky, size.width, stage.scale, &mut self.labels);
            canvas.origin = stage.centre.xy();
            arena::draw_sky(&mut canvas);
        }
        pixels.copy_from_slice(&self.sky);

        let canvas = &mut Canvas::new(pixels, size.width, stage.scale, &mut self.labels);
        let shake = Vec2::polar(world.time.now * 70.0, 9.0 * world.effects.shake * stage.scale);
        canvas.origin = (stage.centre + shake).xy();
        let blend = game.clock.blend() as f32;
        match game.screen {
            Screen::Title | Screen::Playing => arena::draw_world(canvas, world, blend),
            Screen::Paused => canvas.faded(0.45, |canvas| arena::draw_world(canvas, world, blend)),
            Screen::GameOver | Screen::Naming | Screen::Scores => {}
        }
        canvas.origin = stage.centre.xy();
        match game.screen {
            Screen::Title => draw_title(canvas),
            Screen::Playing => {
                draw_status(canvas, world);
                if world.can_fire() {
                    canvas.text("Nova ready: click, Space or (A)", (0.0, 272.0), align::CENTER, 15.0, GOLD);
                }
            }
            Screen::Paused => {
                draw_status(canvas, world);
                heading(canvas, "PAUSED");
                prompt(canvas, "Click, Space or (A) to go on", "Esc or (B) to give up");
            }
            Screen::GameOver => {
                heading(canvas, "GAME OVER");
                canvas.faded(0.3, |canvas| canvas.glow((0.0, -10.0), 190.0, EMBER));
                canvas.text(&world.score.to_string(), (0.0, -10.0), align::CENTER, 120.0, GOLD);
                caption(canvas, &format!("You held out for {:.1} seconds", world.time.now), 75.0);
                let news = if game.scores.admits(world.score) { "That is a high score!" } else { "" };
                prompt(canvas, "Click, Space or (A) to go on", news);
            }
            Screen::Naming => draw_name(canvas, &game.name, world.score),
            Screen::Scores => draw_scores(canvas, &game.scores),
        }
    }
}

fn draw_title(canvas: &mut Canvas<'_>) {
    canvas.text("P E R I H E L I O N", (0.0, -218.0), align::CENTER, 80.0, WHITE);
    caption(canvas, "Shield your star. Send the comets back.", -158.0);
    prompt(
        canvas,
        "Click, Space or (A) to play",
        "Mouse, stick or arrows aim  ·  Esc pauses  ·  F11 fills the screen",
    );
}

fn draw_status(canvas: &mut Canvas<'_>, world: &World) {
    let (width, height) = canvas.size();
    let (right, top) = (width / 2.0 - 32.0, 46.0 - height / 2.0);
    let score_width = canvas.text(&world.score.to_string(), (-right, top), align::LEFT, 48.0, WHITE);
    if world.multiplier() > 1 {
        let place = (score_width + 12.0 - right, top + 6.0);
        canvas.text(&format!("×{}", world.multiplier()), place, align::LEFT, 22.0, ICE);
    }
    for life in 0..LIVES {
        let place = (right - 8.0 - 28.0 * life as f32, top);
        if life < world.lives {
            canvas.glow(place, 24.0, EMBER);
        }
        canvas.disc(place, 7.0, if life < world.lives { GOLD } else { SLATE });
    }
}

fn draw_name(canvas: &mut Canvas<'_>, name: &Name, score: u32) {
    heading(canvas, "YOUR NAME");
    canvas.text(&format!("{score} points"), (0.0, -70.0), align::CENTER, 34.0, GOLD);
    let typed = name.letters.iter().map(|letter| (letter, WHITE));
    let mut letters = typed.chain(name.preedit.iter().map(|letter| (letter, GOLD)));
    for index in 0..name.cells() {
        let (Vec2(x, y), half, letter) = (name.cell(index), CELL * 0.5 - Vec2(3.0, 0.0), letters.next());
        let is_caret = index == name.caret();
        let (light, color) = if is_caret { (0.25, ICE) } else { (0.3, SLATE) };
        canvas.faded(light, |canvas| canvas.rect((x - half.0, y - half.1), (x + half.0, y + half.1), color));
        canvas.rect(
            (x - half.0, y + half.1 - 2.0),
            (x + half.0, y + half.1),
            letter.map_or(color, |letter| letter.1),
        );
        if let Some((letter, color)) = letter {
            canvas.text(&letter.to_string(), (x, y - 1.0), align::CENTER, 40.0, color);
        }
    }
    prompt(canvas, "Enter or (A) when you are done", "Type, or dial letters on the D-pad");
}

fn draw_scores(canvas: &mut Canvas<'_>, scores: &Scores) {
    heading(canvas, "HIGH SCORES");
    for place in 0..PLACES {
        let (y, color) =
            (place as f32 * 50.0 - 80.0, if scores.newest == Some(place) { GOLD } else { WHITE });
        canvas.faded(0.3, |canvas| canvas.rect((-230.0, y - 22.0), (230.0, y + 22.0), SLATE));
        canvas.text(&(place + 1).to_string(), (-204.0, y), align::CENTER, 17.0, MIST);
        if let Some((name, score)) = scores.rows().get(place) {
            canvas.text(name, (-172.0, y), align::LEFT, 30.0, color);
            canvas.text(&score.to_string(), (210.0, y), align::RIGHT, 30.0, color);
        }
    }
    prompt(canvas, "Click, Space or (A) to go on", "");
}

fn heading(canvas: &mut Canvas<'_>, text: &str) {
    canvas.text(text, (0.0, -170.0), align::CENTER, 64.0, WHITE);
}

fn caption(canvas: &mut Canvas<'_>, text: &str, y: f32) {
    canvas.text(text, (0.0, y), align::CENTER, 16.0, MIST);
}

/// What to do next, on a button, with a remark below it.
fn prompt(canvas: &mut Canvas<'_>, action: &str, remark: &str) {
    let ends = [(-150.0, 195.0), (150.0, 195.0)];
    canvas.line(ends, 44.0, ICE.mix(NIGHT, 0.45));
    canvas.line(ends, 41.0, ICE.mix(NIGHT, 0.92));
    canvas.text(action, (0.0, 195.0), align::CENTER, 18.0, ICE);
    caption(canvas, remark, 242.0);
}
