//! Four scenes, each a function of time alone.

use std::f32::consts::{PI, TAU};

use tiny_skia::{Color, FillRule, Paint, PathBuilder, Pixmap, Stroke, Transform};

pub const SCENES: [fn(&mut Canvas, f32); 4] = [pendulums, orbits, ridges, globe];

type Point = (f32, f32);

/// Pendulums of slightly different lengths, which fall in and out of step.
fn pendulums(canvas: &mut Canvas, time: f32) {
    for along in fractions(15) {
        let angle = 0.62 * (TAU * (0.40 + 0.22 * along) * time).cos();
        let length = 1.65 - along;
        let bob = (length * angle.sin(), length * angle.cos() - 0.85);
        canvas.line([(0.0, -0.85), bob], shade(along, 0.35));
        canvas.dot(bob, 0.055, shade(along, 1.0));
    }
}

/// Planets that keep Kepler's third law.
fn orbits(canvas: &mut Canvas, time: f32) {
    canvas.dot((0.0, 0.0), 0.13, shade(0.0, 0.2));
    canvas.dot((0.0, 0.0), 0.09, shade(0.0, 1.0));
    for along in fractions(6) {
        let radius = 0.35 + along;
        let at = |angle: f32| (radius * angle.cos(), radius * (0.55 * angle.sin() - 0.2 * angle.cos()));
        let angle = time * radius.powf(-1.5) + 14.0 * along;
        canvas.line(fractions(48).map(|turn| at(TAU * turn)), shade(along, 0.3));
        for tail in fractions(10) {
            canvas.dot(
                at(angle - 0.25 * (1.0 - tail) / radius),
                0.01 + 0.035 * tail,
                shade(along, tail * tail),
            );
        }
    }
}

/// Lines that a swell runs through.
fn ridges(canvas: &mut Canvas, time: f32) {
    for depth in fractions(22) {
        let line = fractions(64).map(|along| {
            let swell = (11.0 * along - 2.2 * time + 4.0 * depth).sin()
                + 0.5 * (19.0 * along + 1.3 * time - 7.0 * depth).sin();
            (2.6 * along - 1.3, 1.2 * depth - 0.6 + 0.17 * swell * (PI * along).sin().powi(2))
        });
        canvas.line(line, shade(depth, 1.0));
    }
}

/// Points spread over a turning sphere by the golden angle.
fn globe(canvas: &mut Canvas, time: f32) {
    let (golden_angle, (tilt_sin, tilt_cos)) = (PI * (3.0 - 5f32.sqrt()), 0.4f32.sin_cos());
    for (along, index) in fractions(150).zip(0u8..) {
        let (y, angle) = (2.0 * along - 1.0, golden_angle * f32::from(index) + 0.7 * time);
        let ring = (1.0 - y * y).sqrt();
        let (x, nearness) = (ring * angle.cos(), 0.5 + 0.5 * ring * angle.sin());
        let place = (0.8 * (x * tilt_cos - y * tilt_sin), 0.8 * (x * tilt_sin + y * tilt_cos));
        canvas.dot(place, 0.012 + 0.022 * nearness, shade(along, 0.2 + 0.8 * nearness));
    }
}

/// `count` even steps from 0 to 1.
fn fractions(count: u8) -> impl Iterator<Item = f32> {
    (0..count).map(move |index| f32::from(index) / f32::from(count - 1))
}

/// From amber at 0 through pink and violet to cyan at 1.
fn shade(along: f32, opacity: f32) -> Paint<'static> {
    let wave = |phase: f32| 0.65 + 0.35 * (TAU * (0.62 * along + phase)).cos();
    let mut paint = Paint::default();
    paint.set_color(color(wave(-0.08), wave(0.2), wave(0.55), opacity));
    paint
}

/// GDI wants blue first, so that is what tiny-skia is given as red.
fn color(red: f32, green: f32, blue: f32, opacity: f32) -> Color {
    Color::from_rgba(blue, green, red, opacity).unwrap_or(Color::WHITE)
}

/// A picture whose middle is the origin, and which reaches at least 1.4 to each side and 1 up and down.
pub struct Canvas<'a> {
    pixmap: &'a mut Pixmap,
    view: Transform,
}

impl<'a> Canvas<'a> {
    pub fn new(pixmap: &'a mut Pixmap) -> Self {
        pixmap.fill(color(0.07, 0.09, 0.15, 1.0));
        let (x, y) = (pixmap.width() as f32 / 2.0, pixmap.height() as f32 / 2.0);
        let scale = y.min(x / 1.4);
        Self { pixmap, view: Transform::from_scale(scale, scale).post_translate(x, y) }
    }

    fn dot(&mut self, (x, y): Point, radius: f32, paint: Paint) {
        if let Some(circle) = PathBuilder::from_circle(x, y, radius) {
            self.pixmap.fill_path(&circle, &paint, FillRule::Winding, self.view, None);
        }
    }

    fn line(&mut self, points: impl IntoIterator<Item = Point>, paint: Paint) {
        let mut path = PathBuilder::new();
        for (x, y) in points {
            if path.is_empty() { path.move_to(x, y) } else { path.line_to(x, y) }
        }
        if let Some(path) = path.finish() {
            let hairline = Stroke { width: 0.0, ..Stroke::default() };
            self.pixmap.stroke_path(&path, &paint, &hairline, self.view, None);
        }
    }
}
