//! A cyclist in silhouette. Places are measured from the road below the pedals, with up negative.

use std::f32::consts::{PI, TAU};

use crate::canvas::{Canvas, Point, Rgb};

const WHEEL_RADIUS: f32 = 41.0;
const SPOKES: u32 = 12;
const REAR_HUB: Point = (-52.0, -WHEEL_RADIUS);
const FRONT_HUB: Point = (72.0, -WHEEL_RADIUS);
const CRANK: Point = (0.0, -33.0);
const SEAT_TUBE: Point = (-18.0, -92.0);
const HEAD_TUBE: Point = (51.0, -99.0);
const HAND: Point = (70.0, -108.0);
const HIP: Point = (-23.0, -120.0);
/// How far the road passes in one radian of the pedals.
const GEARING: f64 = 52.0;
const SCARF: Rgb = Rgb(0x35e0c2);

pub fn draw(canvas: &mut Canvas, origin: Point, distance: f64, ink: Rgb) {
    let angle = |length: f64| (distance / length % f64::from(TAU)) as f32;
    let mut pen = Pen { canvas, origin, ink };
    pen.wheel(REAR_HUB, angle(WHEEL_RADIUS.into()));
    pen.wheel(FRONT_HUB, angle(WHEEL_RADIUS.into()));
    pen.frame();
    pen.leg(angle(GEARING));
    pen.leg(angle(GEARING) + PI);
    pen.body((2.0 * angle(GEARING)).sin(), angle(17.0));
}

struct Pen<'a, 'b> {
    canvas: &'a mut Canvas<'b>,
    origin: Point,
    ink: Rgb,
}

impl Pen<'_, '_> {
    fn wheel(&mut self, hub: Point, angle: f32) {
        let rim = |count: u32, radius| {
            (0..=count).map(move |step| toward(hub, angle + TAU * step as f32 / count as f32, radius))
        };
        self.line(rim(36, WHEEL_RADIUS - 2.5), 5.0);
        for end in rim(SPOKES, WHEEL_RADIUS - 3.0).skip(1) {
            self.line([hub, end], 0.8);
        }
        self.disc(hub, 4.5, self.ink);
        self.disc(toward(hub, angle, WHEEL_RADIUS - 11.0), 2.6, SCARF);
    }

    fn frame(&mut self) {
        self.line([CRANK, REAR_HUB, SEAT_TUBE, HEAD_TUBE], 3.5);
        self.line([(-22.0, -106.0), CRANK, (54.0, -88.0)], 4.5);
        self.line(
            [FRONT_HUB, (65.0, -54.0), (49.0, -106.0), HAND, (76.0, -102.0), (73.0, -94.0), (65.0, -93.0)],
            3.5,
        );
        self.line([(-33.0, -109.0), (-10.0, -107.0)], 4.0);
        self.disc(CRANK, 10.0, self.ink);
    }

    fn leg(&mut self, angle: f32) {
        let pedal = toward(CRANK, angle, 19.0);
        let ankle = (pedal.0 - 7.0, pedal.1 - 9.0);
        let knee = joint(HIP, ankle, 52.0);
        self.line([CRANK, pedal], 3.0);
        self.limb(HIP, 11.0, knee, 6.5);
        self.limb(knee, 6.5, ankle, 3.5);
        self.limb(ankle, 4.5, (pedal.0 + 7.0, pedal.1 - 2.0), 2.5);
    }

    fn body(&mut self, bob: f32, flutter: f32) {
        let (back, shoulder) = ((2.0, -143.0 + bob / 2.0), (31.0, -153.0 + bob));
        let (head, elbow) = ((52.0, -169.0 + bob), joint(HAND, shoulder, 32.0));
        self.limb(HIP, 12.0, back, 13.0);
        self.limb(back, 13.0, shoulder, 11.0);
        self.limb(shoulder, 7.0, elbow, 4.5);
        self.limb(elbow, 4.5, HAND, 3.5);
        self.limb(shoulder, 5.0, head, 4.5);
        self.disc(head, 10.5, self.ink);
        self.limb((head.0 + 2.0, head.1 - 5.0), 9.0, (head.0 - 14.0, head.1 - 7.0), 3.5);
        self.line([(head.0, head.1 - 4.0), (head.0 + 16.0, head.1 - 1.0)], 2.5);

        let edge = |step: u32, side: f32| {
            let along = step as f32 / 16.0;
            let wave = 6.0 * along * (flutter - 9.0 * along).sin();
            (41.0 - 78.0 * along, bob - 161.0 - 19.0 * along.sqrt() + wave + side * (3.5 - 2.0 * along))
        };
        let outline = (0..=16).map(|step| edge(step, -1.0)).chain((0..=16).rev().map(|step| edge(step, 1.0)));
        self.canvas.polygon(outline.map(shift(self.origin)), SCARF);
        self.capsule(((39.0, bob - 165.0), 3.0), ((45.0, bob - 156.0), 3.0), SCARF);
    }

    fn limb(&mut self, from: Point, from_radius: f32, to: Point, to_radius: f32) {
        self.capsule((from, from_radius), (to, to_radius), self.ink);
    }

    /// Two half circles, and the space between them.
    fn capsule(&mut self, from: (Point, f32), to: (Point, f32), color: Rgb) {
        let across = heading(from.0, to.0) + PI / 2.0;
        let cap = |(center, radius), start: f32| {
            (0..=6).map(move |step| toward(center, start + PI * step as f32 / 6.0, radius))
        };
        self.canvas.polygon(cap(from, across).chain(cap(to, across + PI)).map(shift(self.origin)), color);
    }

    fn line(&mut self, points: impl IntoIterator<Item = Point>, width: f32) {
        self.canvas.line(points.into_iter().map(shift(self.origin)), width, self.ink);
    }

    fn disc(&mut self, center: Point, radius: f32, color: Rgb) {
        self.canvas.disc(shift(self.origin)(center), radius, color);
    }
}

fn shift(by: Point) -> impl Fn(Point) -> Point {
    move |(x, y)| (x + by.0, y + by.1)
}

fn toward((x, y): Point, angle: f32, distance: f32) -> Point {
    (x + distance * angle.cos(), y + distance * angle.sin())
}

fn heading(from: Point, to: Point) -> f32 {
    (to.1 - from.1).atan2(to.0 - from.0)
}

/// Where two bones of that `length` meet, when their other ends are at `from` and `to`.
fn joint(from: Point, to: Point, length: f32) -> Point {
    let reach = (to.0 - from.0).hypot(to.1 - from.1) / (2.0 * length);
    toward(from, heading(from, to) - reach.min(1.0).acos(), length)
}
