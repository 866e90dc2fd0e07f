//! An evening landscape that scrolls for ever, so that any hitch shows.

use std::f32::consts::TAU;

use crate::canvas::{Canvas, Rgb};
use crate::cyclist;

/// The scene is this many units high, from the top of the sky down to the road.
pub const HEIGHT: f32 = 380.0;
pub const NIGHT: Rgb = Rgb(0x12102a);
/// How fast the road passes, in units a second.
const SPEED: f64 = 260.0;

const SKY: [Rgb; 6] =
    [Rgb(0x191845), Rgb(0x3a2a6e), Rgb(0x863f85), Rgb(0xe2627a), Rgb(0xffa36b), Rgb(0xffd08a)];
/// The sky is bands of flat colour, which fill far faster than a true gradient.
const SKY_BANDS: u32 = 150;
const SKY_BOTTOM: f32 = 300.0;
const SUN: Rgb = Rgb(0xfff0c2);

/// A range of hills, which passes slower the further away it is.
struct Ridge {
    color: Rgb,
    pace: f64,
    base: f32,
    height: f32,
    wavelength: f32,
    wooded: bool,
}

const RIDGES: [Ridge; 4] = [
    Ridge { color: Rgb(0xe58383), pace: 0.03, base: 292.0, height: 78.0, wavelength: 190.0, wooded: false },
    Ridge { color: Rgb(0xbf6083), pace: 0.08, base: 318.0, height: 62.0, wavelength: 150.0, wooded: false },
    Ridge { color: Rgb(0x8f4780), pace: 0.18, base: 346.0, height: 44.0, wavelength: 230.0, wooded: true },
    Ridge { color: Rgb(0x5d3472), pace: 0.40, base: 374.0, height: 24.0, wavelength: 300.0, wooded: true },
];

pub fn draw(canvas: &mut Canvas, seconds: f64) {
    let (width, distance) = (canvas.size().0, seconds * SPEED);
    draw_sky(canvas, width);
    // The stars keep clear of the captions.
    draw_stars(canvas, width * 0.6, seconds);
    canvas.disc((width * 0.42, 232.0), 104.0, SUN);
    for (index, ridge) in RIDGES.iter().enumerate() {
        // Each range is filled only down to where the next one is sure to cover it.
        let bottom = RIDGES.get(index + 1).map_or(HEIGHT, |next| next.base) + 1.0;
        ridge.draw(canvas, width, bottom, distance * ridge.pace + 1000.0 * index as f64);
    }
    draw_verge(canvas, width, distance);
    cyclist::draw(canvas, (width * 0.42, HEIGHT), distance, NIGHT);
}

fn draw_sky(canvas: &mut Canvas, width: f32) {
    let band_height = SKY_BOTTOM / SKY_BANDS as f32;
    for band in 0..SKY_BANDS {
        let place = band as f32 / SKY_BANDS as f32 * (SKY.len() - 1) as f32;
        let color = SKY[place as usize].mix(SKY[place as usize + 1], place.fract());
        canvas.rect((0.0, band as f32 * band_height), (width, (band + 1) as f32 * band_height), color);
    }
}

fn draw_stars(canvas: &mut Canvas, width: f32, seconds: f64) {
    for (x, star) in passing(width, 0.0, 12.0) {
        let depth = random(star).powi(2);
        let twinkle = 0.7 + 0.3 * (seconds * 2.5 + star as f64 * 1.7).sin() as f32;
        let (x, y, size) = (x + 12.0 * random(!star), 6.0 + depth * 110.0, 0.6 + random(star << 8).powi(3));
        canvas.disc((x, y), size, SKY[2].mix(SUN, twinkle * (1.0 - 0.8 * depth)));
    }
}

impl Ridge {
    fn draw(&self, canvas: &mut Canvas, width: f32, bottom: f32, scroll: f64) {
        let spacing = self.wavelength / 12.0;
        let crest: Vec<_> =
            passing(width, scroll, spacing).map(|(x, step)| (x, self.crest(step), step)).collect();
        let outline = crest.iter().map(|&(x, y, _)| (x, y));
        canvas.polygon(outline.chain([(width + spacing, bottom), (-spacing, bottom)]), self.color);
        for &(x, y, step) in crest.iter().filter(|&&(.., step)| self.wooded && random(step << 4) > 0.6) {
            let height = self.wavelength * (0.07 + 0.07 * random(!step));
            draw_fir(canvas, x, y + 3.0, height, self.color);
        }
    }

    /// Three octaves of noise, each straight between its corners.
    fn crest(&self, step: i64) -> f32 {
        let octave = |span: i64| {
            let (corner, along) =
                (step.div_euclid(span) + span * 7919, step.rem_euclid(span) as f32 / span as f32);
            random(corner) * (1.0 - along) + random(corner + 1) * along
        };
        self.base - self.height * (0.72 * octave(7) + 0.21 * octave(3) + 0.07 * octave(1))
    }
}

fn draw_fir(canvas: &mut Canvas, x: f32, ground: f32, height: f32, color: Rgb) {
    const HALF: [(f32, f32); 6] =
        [(0.0, 1.0), (0.14, 0.68), (0.07, 0.68), (0.21, 0.38), (0.11, 0.38), (0.29, 0.0)];
    let outline = HALF.into_iter().chain(HALF.into_iter().rev().map(|(out, up)| (-out, up)));
    canvas.polygon(outline.map(|(out, up)| (x + out * height, ground - up * height)), color);
}

fn draw_verge(canvas: &mut Canvas, width: f32, distance: f64) {
    for (x, tuft) in passing(width, distance, 46.0) {
        let (x, size) = (x + 30.0 * random(tuft), 5.0 + 9.0 * random(!tuft));
        let blades = (0..7).map(|corner| {
            let (lean, reach) =
                ((corner as f32 - 3.0) / 20.0 * TAU, if corner % 2 == 1 { size } else { 2.0 });
            (x + reach * lean.sin(), HEIGHT + 2.0 - reach * lean.cos())
        });
        canvas.polygon(blades, NIGHT);
    }
}

/// The places in view, and the numbers, of marks that stand `spacing` apart on a scrolling strip.
fn passing(width: f32, scroll: f64, spacing: f32) -> impl Iterator<Item = (f32, i64)> {
    let first = (scroll / f64::from(spacing)) as i64 - 1;
    let marks = first..first + (width / spacing) as i64 + 5;
    marks.map(move |mark| ((mark as f64 * f64::from(spacing) - scroll) as f32, mark))
}

/// A number from 0 to 1 that depends only on `seed`.
fn random(seed: i64) -> f32 {
    const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
    let stir = |bits: u64| (bits ^ (bits >> 29)).wrapping_mul(GOLDEN_RATIO);
    (stir(stir(stir(seed as u64))) >> 40) as f32 / (1 << 24) as f32
}
