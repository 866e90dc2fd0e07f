//! What the camera example sees: pillars on an endless tiled plain at dusk, painted from far to near.

use freewheel::Drawable;

use crate::canvas::{Canvas, Labels, Point, Rgb, align};
use crate::common::{Pixels, Result};

const ZENITH: Rgb = Rgb(0x1b2150);
const HAZE: Rgb = Rgb(0xf4a67c);
const SUN: Rgb = Rgb(0xfff1c9);
const GROUND: Rgb = Rgb(0x221c3d);
const TILE: Rgb = Rgb(0x43366a);
/// The faces towards the north, east, south and west.
const STONE: [Rgb; 4] = [Rgb(0xffcf9e), Rgb(0xd98b78), Rgb(0x35295a), Rgb(0xa86676)];

// In metres.
const TILE_SIDE: f64 = 3.0;
const SIGHT: f64 = 60.0;
const NEAREST: f64 = 0.05;

type Place = [f64; 3];

#[derive(Clone, Copy)]
pub struct View {
    /// East, up and north.
    pub eye: Place,
    pub yaw: f64,
    pub pitch: f64,
    pub hint: &'static str,
}

#[derive(Default)]
pub struct Colonnade(Labels);

impl Colonnade {
    pub fn present(&mut self, pixels: &mut Pixels, drawable: Drawable, view: View) -> Result {
        let (size, scale) = (drawable.size(), drawable.scale() as f32);
        pixels.present(size, |buffer| {
            let canvas = Canvas::new(buffer, size.width, scale, &mut self.0);
            Painter { size: canvas.size(), canvas, view }.paint();
        })?;
        drawable.presented();
        Ok(())
    }
}

struct Painter<'a> {
    canvas: Canvas<'a>,
    size: Point,
    view: View,
}

impl Painter<'_> {
    fn paint(mut self) {
        let ((width, height), [x, y, z]) = (self.size, self.view.eye);
        for top in (0..height as u32 + 1).step_by(2).map(|top| top as f32) {
            let elevation = self.view.pitch + f64::from(height / 2.0 - top).atan2(self.focal_length());
            let color = match elevation {
                0.0.. => ZENITH.mix(HAZE, (-elevation * 4.0).exp() as f32),
                _ => hazy(GROUND, y / (-elevation).tan().abs()),
            };
            self.canvas.rect((0.0, top), (width, top + 2.0), color);
        }
        let rim = |step| (f64::from(step) / 32.0 * std::f64::consts::TAU).sin_cos();
        let sun = (0..32).map(rim).map(|(sin, cos)| [x + 0.6 + cos * 0.6, y + 1.1 + sin * 0.6, z + 10.0]);
        self.face(&sun.collect::<Vec<_>>(), SUN);

        let reach = (SIGHT / TILE_SIDE) as i32;
        let around = |at: f64| (-reach..=reach).map(move |step| (at / TILE_SIDE) as i32 + step);
        let distance = |(east, north): (i32, i32)| {
            (f64::from(east) * TILE_SIDE - x).hypot(f64::from(north) * TILE_SIDE - z)
        };
        let cells = around(x).flat_map(|east| around(z).map(move |north| (east, north)));
        let mut cells: Vec<_> =
            cells.map(|cell| (cell, distance(cell))).filter(|(_, far)| *far < SIGHT).collect();
        cells.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        for &(cell, far) in
            cells.iter().filter(|((east, north), far)| (east + north) & 1 == 0 && *far < SIGHT / 2.0)
        {
            let color = hazy(TILE.mix(GROUND, (far * 2.0 / SIGHT) as f32), far);
            self.face(&square(cell, TILE_SIDE, 0.0), color);
        }
        for &(cell, far) in cells.iter().filter(|((east, north), _)| east & 3 == 2 && north % 3 == 0) {
            self.pillar(cell, far);
        }
        self.canvas.disc((width / 2.0, height / 2.0), 2.0, SUN);
        self.canvas.text(self.view.hint, (width / 2.0, height - 24.0), align::CENTER, 16.0, SUN);
    }

    fn pillar(&mut self, cell: (i32, i32), far: f64) {
        // They sink into the haze, and so never pop into sight.
        let tall =
            (5.0 + f64::from((cell.0 * 7 + cell.1 * 5).rem_euclid(4))) * ((SIGHT - far) / 12.0).min(1.0);
        let (foot, top, [x, _, z]) = (square(cell, 1.3, 0.0), square(cell, 1.3, tall), self.view.eye);
        for (from, stone) in STONE.into_iter().enumerate() {
            let to = (from + 1) % 4;
            let ([from_x, _, from_z], [to_x, _, to_z]) = (foot[from], foot[to]);
            if (to_x - from_x) * (z - from_z) > (to_z - from_z) * (x - from_x) {
                self.face(&[foot[from], foot[to], top[to], top[from]], hazy(stone, far));
            }
        }
    }

    /// Draws the part of a flat shape that is in front of the eye.
    fn face(&mut self, corners: &[Place], color: Rgb) {
        let seen: Vec<Place> = corners.iter().map(|corner| self.relative_to_eye(*corner)).collect();
        let mut visible = Vec::new();
        for (from, to) in seen.iter().zip(seen.iter().cycle().skip(1)) {
            visible.extend((from[2] >= NEAREST).then_some(*from));
            if (from[2] >= NEAREST) != (to[2] >= NEAREST) {
                let share = (NEAREST - from[2]) / (to[2] - from[2]);
                visible.push([0, 1, 2].map(|axis| from[axis] + (to[axis] - from[axis]) * share));
            }
        }
        let ((width, height), focal) = (self.size, self.focal_length());
        let project =
            |[x, y, z]: Place| (width / 2.0 + (x / z * focal) as f32, height / 2.0 - (y / z * focal) as f32);
        self.canvas.polygon(visible.into_iter().map(project), color);
    }

    /// To the right, up and ahead.
    fn relative_to_eye(&self, place: Place) -> Place {
        let [x, y, z] = [0, 1, 2].map(|axis| place[axis] - self.view.eye[axis]);
        let ((sin_yaw, cos_yaw), (sin, cos)) = (self.view.yaw.sin_cos(), self.view.pitch.sin_cos());
        let level = x * sin_yaw + z * cos_yaw;
        [x * cos_yaw - z * sin_yaw, y * cos - level * sin, y * sin + level * cos]
    }

    fn focal_length(&self) -> f64 {
        f64::from(self.size.1) * 0.85
    }
}

/// A level square around the middle of a cell, clockwise from its north-west corner.
fn square((east, north): (i32, i32), side: f64, height: f64) -> [Place; 4] {
    let [x, z] = [east, north].map(|cell| f64::from(cell) * TILE_SIDE);
    [(-0.5, 0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, -0.5)]
        .map(|(dx, dz)| [x + dx * side, height, z + dz * side])
}

fn hazy(color: Rgb, distance: f64) -> Rgb {
    HAZE.mix(color, (-distance / SIGHT * 1.2).exp() as f32)
}
