//! Planets round a sun, above a status bar.

use std::f64::consts::TAU;

use freewheel::Drawable;

use crate::canvas::{Canvas, Labels, Rgb, align};
use crate::command::Command;
use crate::palette::COLORS;

pub const BACKGROUND: Rgb = Rgb(0x14_17_24);
pub const BAR: Rgb = Rgb(0x2A_30_48);
pub const INK: Rgb = Rgb(0xE4_E8_F4);
const BAR_HEIGHT: f32 = 28.0;

pub struct Scene {
    pub seconds: f64,
    pub animated: bool,
    pub sun: Rgb,
    pub status: String,
    labels: Labels,
}

impl Scene {
    pub fn new() -> Self {
        let status = "Drop a file here".into();
        Self { seconds: 0.0, animated: true, sun: COLORS[0].1, status, labels: Labels::default() }
    }

    pub fn draw(&mut self, pixels: &mut [u32], drawable: &Drawable) {
        pixels.fill(BACKGROUND.0);
        let mut canvas =
            Canvas::new(pixels, drawable.size().width, drawable.scale() as f32, &mut self.labels);
        let (width, height) = canvas.size();
        let (x, y) = (width / 2.0, (height - BAR_HEIGHT) / 2.0);
        let unit = x.min(y).max(1.0) / 6.0;
        canvas.disc((x, y), unit, self.sun);
        for (orbit, (_, color)) in (2..=5_u8).zip(&COLORS[1..]) {
            let radius = f32::from(orbit) * unit;
            let turns = self.seconds / f64::from(orbit).powf(1.5);
            let behind = |step: u8| {
                let (sin, cos) = ((turns - f64::from(step) * 0.01) * TAU).sin_cos();
                (x + radius * cos as f32, y + radius * sin as f32)
            };
            canvas.line((0..20).map(behind), 2.0, BACKGROUND.mix(*color, 0.35));
            canvas.disc(behind(0), unit / 4.0, *color);
        }
        for (row, command) in (1..).map(|row: u8| f32::from(row)).zip(Command::ALL) {
            let hint = format!("Ctrl+{} {command:?}", command.letter());
            canvas.text(&hint, (12.0, row * 20.0), align::LEFT, 14.0, BACKGROUND.mix(INK, 0.6));
        }
        canvas.rect((0.0, height - BAR_HEIGHT), (width, height), BAR);
        canvas.text(&self.status, (12.0, height - BAR_HEIGHT / 2.0), align::LEFT, 14.0, INK);
    }
}
