//! The picture that the GPU examples share: a tiled wheel that tumbles inside a ring.
//!
//! It is a list of coloured triangles, back to front, so a renderer needs one buffer and one draw call.
//! A wrong size shows at once: the ring stops being round, and the marker leaves the window's edges.

use std::f32::consts::TAU;
use std::time::Duration;

use freewheel::PhysicalSize;

/// The colour of the ring, and of the marker along the edges.
pub const MARKER: [u8; 3] = [120, 230, 220];
/// How wide the marker is, in pixels.
pub const MARKER_WIDTH: u32 = 4;
/// The colour between the marker and the ring.
pub const BACKDROP: [u8; 3] = [12, 14, 28];
/// The ring's radius, as a share of the window's shorter side.
pub const RING_RADIUS: f32 = 0.44;
/// How many vertices every picture has: the backdrop, the bands, the tiles and four edges.
pub const VERTICES: usize = 6 * (1 + BANDS * SEGMENTS + TILES.0 * TILES.1 + 4);

const GLOW: [u8; 3] = [46, 38, 96];
const BANDS: usize = 4;
const SEGMENTS: usize = 96;
/// How many tiles go round the wheel, and round its tyre.
const TILES: (usize, usize) = (36, 14);

/// A corner of a triangle.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// From -1 to 1 across the window, with y upwards.
    pub position: [f32; 2],
    /// Red, green, blue and alpha, for a target that does not convert to sRGB.
    pub color: [u8; 4],
}

/// The picture at `time`, laid out for a window of `size`.
pub fn triangles(time: Duration, size: PhysicalSize<u32>) -> Vec<Vertex> {
    let half = [size.width as f32 / 2.0, size.height as f32 / 2.0];
    let radius = RING_RADIUS * size.width.min(size.height) as f32;
    let mut canvas = Canvas { half, vertices: Vec::with_capacity(VERTICES) };
    let ([x, y], width) = (half, MARKER_WIDTH as f32);

    canvas.rectangle([-x, -y], [x, y], BACKDROP);
    canvas.ring(radius);
    canvas.wheel(time.as_secs_f32(), radius);
    for side in [-1.0, 1.0] {
        canvas.rectangle([side * x, -y], [side * (x - width), y], MARKER);
        canvas.rectangle([-x, side * y], [x, side * (y - width)], MARKER);
    }
    canvas.vertices
}

/// Takes points in pixels from the window's centre.
struct Canvas {
    half: [f32; 2],
    vertices: Vec<Vertex>,
}

impl Canvas {
    fn quad(&mut self, corners: [([f32; 2], [u8; 3]); 4]) {
        let [a, b, c, d] = corners.map(|([x, y], [red, green, blue])| Vertex {
            position: [x / self.half[0], y / self.half[1]],
            color: [red, green, blue, u8::MAX],
        });
        self.vertices.extend_from_slice(&[a, b, c, a, c, d]);
    }

    fn rectangle(&mut self, from: [f32; 2], to: [f32; 2], color: [u8; 3]) {
        self.quad([from, [to[0], from[1]], to, [from[0], to[1]]].map(|point| (point, color)));
    }

    /// Bands that fade from one colour to the next. The solid one keeps its colour in stretched buffers.
    fn ring(&mut self, radius: f32) {
        let stops: [_; BANDS + 1] = [
            (0.0, GLOW),
            (radius - 4.0, BACKDROP),
            (radius - 2.5, MARKER),
            (radius + 2.5, MARKER),
            (radius + 4.0, BACKDROP),
        ];
        for segment in 0..SEGMENTS {
            let [from, to] = [segment, segment + 1].map(|at| (TAU * at as f32 / SEGMENTS as f32).sin_cos());
            for &[inner, outer] in stops.array_windows() {
                let corners = [(inner, from), (outer, from), (outer, to), (inner, to)];
                self.quad(corners.map(|((radius, color), (sin, cos))| ([radius * cos, radius * sin], color)));
            }
        }
    }

    fn wheel(&mut self, time: f32, radius: f32) {
        let (pitch, yaw) = ((0.9 + 0.5 * (0.7 * time).sin()).sin_cos(), (0.5 * time).sin_cos());
        // A point at these angles round the wheel and round the tyre, as the viewer sees it.
        let place = |round: f32, across: f32, hub: f32, tyre: f32| {
            let reach = hub + tyre * across.cos();
            let (x, y) = turn(reach, 0.0, (round + time).sin_cos());
            let (y, z) = turn(y, tyre * across.sin(), pitch);
            let (x, z) = turn(x, z, yaw);
            [x, y, z]
        };
        let step = (TAU / TILES.0 as f32, TAU / TILES.1 as f32);
        let mut tiles = Vec::with_capacity(TILES.0 * TILES.1);
        for index in 0..TILES.0 * TILES.1 {
            let (round, across) = ((index / TILES.1) as f32 * step.0, (index % TILES.1) as f32 * step.1);
            let corners = [(-0.44, -0.44), (0.44, -0.44), (0.44, 0.44), (-0.44, 0.44)]
                .map(|(u, v)| place(round + u * step.0, across + v * step.1, 0.6, 0.25));
            let color = shade(round, place(round, across, 0.0, 1.0));
            let depth = corners[0][2] + corners[2][2];
            tiles.push((
                depth,
                corners.map(|[x, y, z]| ([x, y].map(|at| radius * at / (1.0 - 0.3 * z)), color)),
            ));
        }
        tiles.sort_by(|a, b| a.0.total_cmp(&b.0));
        tiles.into_iter().for_each(|(_, corners)| self.quad(corners));
    }
}

fn turn(a: f32, b: f32, (sin, cos): (f32, f32)) -> (f32, f32) {
    (a * cos - b * sin, a * sin + b * cos)
}

/// The colour of a tile with this hue and normal, lit from the upper left.
fn shade(hue: f32, [x, y, z]: [f32; 3]) -> [u8; 3] {
    let light = (-0.36 * x + 0.48 * y + 0.8 * z).max(0.0);
    [0.0, 1.4, 2.8].map(|phase| {
        let paint = 0.6 + 0.4 * (hue + phase).cos();
        (255.0 * (paint * (0.16 + 0.84 * light) + 0.4 * light.powi(24))) as u8
    })
}
