//! Sparks, flashes and floating points. Nothing in the round depends on them.

use std::f32::consts::TAU;

use fastrand::Rng;

use super::stage::{Moving, Vec2};

/// The share of its speed that a particle loses, per second.
const DRAG: f32 = 2.6;
const SHAKE_SECONDS: f32 = 0.45;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tint {
    Ember,
    Rose,
    Ice,
    Gold,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Look {
    Spark(Tint),
    Flash(Tint),
    Points(u32),
}

#[derive(Debug, PartialEq)]
pub struct Particle {
    pub look: Look,
    pub place: Moving<Vec2>,
    pub velocity: Vec2,
    /// Runs from 1 down to 0.
    pub life: Moving<f32>,
    seconds: f32,
}

#[derive(Debug, PartialEq)]
pub struct Effects {
    pub particles: Vec<Particle>,
    /// How hard the picture shakes, from 0 to 1.
    pub shake: f32,
    random: Rng,
}

impl Effects {
    pub fn new(seed: u64) -> Self {
        Self { particles: Vec::new(), shake: 0.0, random: Rng::with_seed(seed) }
    }

    /// More sparks also fly further.
    pub fn burst(&mut self, place: Vec2, tint: Tint, sparks: u16) {
        self.add(Look::Flash(tint), place, Vec2::ZERO, 0.4);
        for _ in 0..sparks {
            let speed = (0.2 + self.random.f32()) * 70.0 * f32::from(sparks).sqrt();
            let (velocity, seconds) =
                (Vec2::polar(self.random.f32() * TAU, speed), 0.4 + self.random.f32() * 0.7);
            self.add(Look::Spark(tint), place, velocity, seconds);
        }
    }

    pub fn announce(&mut self, place: Vec2, points: u32) {
        let outwards = Vec2::polar(place.angle() + 0.7, 1.0);
        self.add(Look::Points(points), place + outwards * 24.0, outwards * 90.0, 0.9);
    }

    pub fn step(&mut self, seconds: f32) {
        self.shake = (self.shake - seconds / SHAKE_SECONDS).max(0.0);
        self.particles.retain_mut(|particle| {
            particle.velocity = particle.velocity * (1.0 - DRAG * seconds);
            particle.place.step(particle.velocity * seconds);
            particle.life.step(-seconds / particle.seconds);
            particle.life.now > 0.0
        });
    }

    fn add(&mut self, look: Look, place: Vec2, velocity: Vec2, seconds: f32) {
        self.particles.push(Particle {
            look,
            place: Moving::new(place),
            velocity,
            life: Moving::new(1.0),
            seconds,
        });
    }
}
