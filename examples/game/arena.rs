//! Draws the sky and the round. `blend` says how far the frame lies between the last two steps.

use std::f32::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;

use crate::canvas::{Canvas, Point, Rgb, align};
use crate::rules::effects::{Look, Particle, Tint};
use crate::rules::stage::Vec2;
use crate::rules::world::{Comet, FULL_CHARGE, HORIZON, LIVES, ORBIT, SHIELD_REACH, STAR_RADIUS, World};

pub const NIGHT: Rgb = Rgb(0x070818);
pub const WHITE: Rgb = Rgb(0xffffff);
pub const ICE: Rgb = Rgb(0x58e1ff);
pub const GOLD: Rgb = Rgb(0xffc95c);
pub const EMBER: Rgb = Rgb(0xff7a3c);
const ROSE: Rgb = Rgb(0xff4fa7);
const CENTRE: Point = (0.0, 0.0);

pub fn draw_sky(canvas: &mut Canvas<'_>) {
    let (width, height) = canvas.size();
    canvas.rect((-width, -height), (width, height), NIGHT);
    canvas.glow((-330.0, 210.0), 620.0, Rgb(0x2c1454));
    canvas.glow((360.0, -220.0), 560.0, Rgb(0x082f52));
    let mut random = Rng::with_seed(7);
    for _ in 0..420 {
        let place = ((random.f32() - 0.5) * 1500.0, (random.f32() - 0.5) * 900.0);
        let brightness = random.f32().powi(3);
        canvas.faded(0.25 + brightness * 0.6, |canvas| canvas.disc(place, 0.6 + brightness, Rgb(0xcfdcff)));
    }
}

pub fn draw_world(canvas: &mut Canvas<'_>, world: &World, blend: f32) {
    if world.lives > 0 {
        draw_star(canvas, world, world.time.at(blend));
        draw_shield(canvas, world.shield.at(blend));
    }
    if let Some(radius) = world.nova.map(|nova| nova.at(blend)) {
        canvas.faded(1.0 - radius / HORIZON, |canvas| {
            canvas.faded(0.25, |canvas| canvas.line(arc(CENTRE, radius - 9.0, 0.0, TAU), 20.0, GOLD));
            canvas.line(arc(CENTRE, radius, 0.0, TAU), 4.0, GOLD.mix(WHITE, 0.6));
        });
    }
    world.comets.iter().for_each(|comet| draw_comet(canvas, comet, blend));
    world.effects.particles.iter().for_each(|particle| draw_particle(canvas, particle, blend));
}

/// The star reddens as it is hit, and the ring around it is the nova's charge.
fn draw_star(canvas: &mut Canvas<'_>, world: &World, time: f32) {
    let color = GOLD.mix(Rgb(0xff4630), (LIVES - world.lives) as f32 / LIVES as f32);
    let radius = STAR_RADIUS - 2.0 + (time * 3.0).sin();
    canvas.glow(CENTRE, radius * 4.2, color.mix(EMBER, 0.5));
    canvas.disc(CENTRE, radius, color.mix(WHITE, 0.15));
    canvas.glow((-5.0, -6.0), radius * 1.4, WHITE);
    for notch in 0..FULL_CHARGE {
        let (share, is_full) = (TAU / FULL_CHARGE as f32, world.can_fire());
        let from = notch as f32 * share - FRAC_PI_2 + if is_full { time } else { 0.0 };
        let light = if is_full {
            1.0
        } else if notch < world.charge {
            0.65
        } else {
            0.13
        };
        canvas.faded(light, |canvas| {
            canvas.line(arc(CENTRE, 46.0, from, share * 0.6), 3.0, GOLD.mix(WHITE, 0.5))
        });
    }
}

fn draw_shield(canvas: &mut Canvas<'_>, angle: f32) {
    canvas.faded(0.25, |canvas| canvas.line(arc(CENTRE, ORBIT, 0.0, TAU), 1.0, ICE));
    for (width, opacity, color) in [(24.0, 0.08, ICE), (16.0, 0.18, ICE), (9.0, 1.0, ICE), (3.5, 0.9, WHITE)]
    {
        let shield = arc(CENTRE, ORBIT, angle - SHIELD_REACH, 2.0 * SHIELD_REACH);
        canvas.faded(opacity, |canvas| canvas.line(shield, width, color));
    }
}

fn draw_comet(canvas: &mut Canvas<'_>, comet: &Comet, blend: f32) {
    let (head, color) = (comet.place.at(blend), color_of(comet.tint));
    let spine: Vec<Vec2> = [head].into_iter().chain(comet.tail.iter().copied().skip(3).step_by(4)).collect();
    canvas.faded((HORIZON - head.length()) / 60.0, |canvas| {
        for (length, width, opacity) in [(1.0, 8.0, 0.2), (0.7, 6.0, 0.35), (0.4, 4.5, 0.8)] {
            let part = &spine[..(spine.len() as f32 * length).ceil() as usize];
            canvas.faded(opacity, |canvas| canvas.polygon(taper(part, width), color));
        }
        canvas.glow(head.xy(), 32.0, color);
        canvas.disc(head.xy(), 5.5, color.mix(WHITE, 0.8));
    });
}

fn draw_particle(canvas: &mut Canvas<'_>, particle: &Particle, blend: f32) {
    let (place, life) = (particle.place.at(blend), particle.life.at(blend));
    match particle.look {
        Look::Spark(tint) => canvas.faded(life * 1.5, |canvas| {
            let streak = [place.xy(), (place - particle.velocity * 0.045).xy()];
            canvas.line(streak, 0.8 + 1.8 * life, color_of(tint).mix(WHITE, life * 0.6));
        }),
        Look::Flash(tint) => canvas.faded(life * life, |canvas| {
            canvas.glow(place.xy(), 56.0, color_of(tint));
            canvas.line(arc(place.xy(), 52.0 - 44.0 * life * life, 0.0, TAU), 1.5, color_of(tint));
        }),
        Look::Points(points) => canvas.faded(life * 2.0, |canvas| {
            canvas.text(&format!("+{points}"), place.xy(), align::CENTER, 16.0, WHITE);
        }),
    }
}

fn color_of(tint: Tint) -> Rgb {
    match tint {
        Tint::Ember => EMBER,
        Tint::Rose => ROSE,
        Tint::Ice => ICE,
        Tint::Gold => GOLD,
    }
}

fn arc((x, y): Point, radius: f32, from: f32, sweep: f32) -> impl Iterator<Item = Point> {
    let pieces = (sweep * radius.sqrt()).ceil();
    (0..=pieces as u32)
        .map(move |piece| (Vec2(x, y) + Vec2::polar(from + sweep * piece as f32 / pieces, radius)).xy())
}

/// The outline of a shape along `spine` that narrows from `width` on each side to a point.
fn taper(spine: &[Vec2], width: f32) -> impl Iterator<Item = Point> {
    let side = move |width: f32| {
        spine.windows(2).enumerate().map(move |(index, pair)| {
            let width = width * (1.0 - index as f32 / (spine.len() - 1) as f32);
            (pair[0] + Vec2::polar((pair[1] - pair[0]).angle() + FRAC_PI_2, width)).xy()
        })
    };
    side(width).chain(spine.last().map(|tip| tip.xy())).chain(side(-width).rev())
}
