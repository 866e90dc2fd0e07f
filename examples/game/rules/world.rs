//! One round, in fixed steps. Lengths are in the stage's units, angles in radians and times in seconds.

use std::collections::VecDeque;
use std::f32::consts::{FRAC_PI_2, PI, TAU};

use fastrand::Rng;

use super::effects::{Effects, Tint};
use super::stage::{Moving, Vec2};

pub const LIVES: u32 = 3;
pub const STAR_RADIUS: f32 = 30.0;
pub const ORBIT: f32 = 112.0;
/// The angle from the shield's middle to each of its ends.
pub const SHIELD_REACH: f32 = 0.42;
/// Comets appear and vanish this far out.
pub const HORIZON: f32 = 560.0;
/// This many saves charge the nova.
pub const FULL_CHARGE: u32 = 12;

/// A comet meets the shield between these distances, and a little beyond its ends.
const SHIELD_BAND: std::ops::Range<f32> = ORBIT - 10.0..ORBIT + 12.0;
const GRACE: f32 = 0.12;
const KEY_TURN_SPEED: f32 = 6.0;
const SHIELD_STIFFNESS: f32 = 28.0;
const RETURN_SPEED: f32 = 460.0;
const NOVA_SPEED: f32 = 800.0;
const COLLISION_DISTANCE: f32 = 30.0;
const TAIL_STEPS: usize = 48;
/// The comets come at their fastest after this long.
const RAMP: f32 = 50.0;
/// The star's end is shown for this long, which also keeps a frantic click from skipping the next screen.
const AFTERGLOW: f32 = 1.6;

#[derive(Clone, Copy, Default)]
pub struct Steering {
    /// An angle to turn to.
    pub aim: Option<f32>,
    /// From -1 to 1, clockwise.
    pub turn: f32,
}

#[derive(Debug, PartialEq)]
pub struct Comet {
    pub place: Moving<Vec2>,
    /// Where it has been, newest first.
    pub tail: VecDeque<Vec2>,
    pub tint: Tint,
    /// How far it heads to one side of the star, which makes a spiral.
    curl: f32,
    /// Its velocity, once the shield has sent it back.
    returning: Option<Vec2>,
}

#[derive(Debug, PartialEq)]
pub struct World {
    pub time: Moving<f32>,
    pub shield: Moving<f32>,
    pub comets: Vec<Comet>,
    /// The radius of the nova, while one spreads.
    pub nova: Option<Moving<f32>>,
    pub effects: Effects,
    pub score: u32,
    pub lives: u32,
    pub charge: u32,
    /// Saves since the last hit.
    streak: u32,
    aim: f32,
    turn: f32,
    /// When the next comet comes, and from where.
    next: (f32, f32),
    ends_at: f32,
    random: Rng,
}

impl World {
    pub fn new(seed: u64) -> Self {
        Self {
            time: Moving::new(0.0),
            shield: Moving::new(-FRAC_PI_2),
            comets: Vec::new(),
            nova: None,
            effects: Effects::new(seed),
            score: 0,
            lives: LIVES,
            charge: FULL_CHARGE,
            streak: 0,
            aim: -FRAC_PI_2,
            turn: 0.0,
            next: (0.0, -0.4),
            ends_at: f32::INFINITY,
            random: Rng::with_seed(seed),
        }
    }

    pub fn multiplier(&self) -> u32 {
        1 + self.streak / 5
    }

    pub fn has_ended(&self) -> bool {
        self.time.now >= self.ends_at
    }

    /// The angle of the comet that the shield has to meet next.
    pub fn threat(&self) -> Option<f32> {
        let can_be_met =
            |comet: &&Comet| comet.returning.is_none() && comet.place.now.length() > SHIELD_BAND.start;
        self.comets.iter().find(can_be_met).map(|comet| comet.place.now.angle())
    }

    pub fn steer(&mut self, steering: Steering) {
        (self.aim, self.turn) = (steering.aim.unwrap_or(self.aim), steering.turn);
    }

    /// Plays the next step by itself, and cannot lose.
    pub fn show_off(&mut self) {
        self.steer(Steering { aim: self.threat(), turn: 0.0 });
        self.lives = LIVES;
    }

    pub fn can_fire(&self) -> bool {
        self.charge == FULL_CHARGE && self.lives > 0
    }

    pub fn fire_nova(&mut self) {
        if self.can_fire() {
            (self.charge, self.nova) = (0, Some(Moving::new(STAR_RADIUS)));
        }
    }

    pub fn step(&mut self, seconds: f32) {
        self.time.step(seconds);
        self.aim += self.turn * KEY_TURN_SPEED * seconds;
        self.shield.step(shortest_turn(self.shield.now, self.aim) * SHIELD_STIFFNESS * seconds);
        if let Some(nova) = &mut self.nova {
            nova.step(NOVA_SPEED * seconds);
        }
        self.nova.take_if(|nova| nova.now > HORIZON);
        self.effects.step(seconds);

        let difficulty = (self.time.now / RAMP).min(1.0);
        if self.time.now >= self.next.0 && self.lives > 0 {
            self.launch(difficulty);
        }
        let returned = self.comets.iter().filter(|comet| comet.returning.is_some());
        let missiles: Vec<Vec2> = returned.map(|comet| comet.place.now).collect();
        let mut comets = std::mem::take(&mut self.comets);
        comets.retain_mut(|comet| {
            comet.fly(185.0 + 130.0 * difficulty, seconds);
            self.survives(comet, &missiles)
        });
        self.comets = comets;
    }

    /// Some comets follow closely beside the one before, so that one sweep takes them all.
    fn launch(&mut self, difficulty: f32) {
        let (angle, swerve) = (self.next.1, self.random.f32() * 2.0 - 1.0);
        let spirals = self.random.f32() < 0.15 + 0.4 * difficulty;
        let (tint, curl) = if spirals { (Tint::Rose, 0.45_f32.copysign(swerve)) } else { (Tint::Ember, 0.0) };
        let place = Moving::new(Vec2::polar(angle, HORIZON));
        self.comets.push(Comet { place, tail: VecDeque::new(), tint, curl, returning: None });
        let follows = !spirals && self.random.f32() < 0.45;
        let (wait, spread) = if follows { (0.3, 0.5) } else { (1.1 - 0.7 * difficulty, PI) };
        self.next = (self.time.now + wait, angle + swerve * spread);
    }

    fn survives(&mut self, comet: &mut Comet, missiles: &[Vec2]) -> bool {
        let (place, distance) = (comet.place.now, comet.place.now.length());
        if comet.returning.is_some() {
            return distance < HORIZON;
        }
        let is_struck = missiles.iter().any(|&missile| (missile - place).length() < COLLISION_DISTANCE);
        if is_struck || self.nova.is_some_and(|nova| nova.now >= distance) {
            self.effects.burst(place, comet.tint, 18);
            self.reward(place, if is_struck { 30 } else { 10 });
            return false;
        }
        if distance < STAR_RADIUS {
            self.take_hit(place);
            return false;
        }
        let off_centre = shortest_turn(self.shield.now, place.angle());
        if self.lives > 0 && SHIELD_BAND.contains(&distance) && off_centre.abs() < SHIELD_REACH + GRACE {
            comet.returning = Some(Vec2::polar(place.angle() + off_centre, RETURN_SPEED));
            comet.tint = Tint::Ice;
            comet.tail.clear();
            (self.streak, self.charge) = (self.streak + 1, FULL_CHARGE.min(self.charge + 1));
            self.effects.burst(place, Tint::Ice, 12);
            self.reward(place, 10);
        }
        true
    }

    fn reward(&mut self, place: Vec2, points: u32) {
        if self.lives > 0 {
            self.score += points * self.multiplier();
            self.effects.announce(place, points * self.multiplier());
        }
    }

    fn take_hit(&mut self, place: Vec2) {
        (self.lives, self.streak, self.effects.shake) = (self.lives.saturating_sub(1), 0, 1.0);
        self.effects.burst(place, Tint::Ember, 30);
        if self.lives == 0 {
            self.effects.burst(Vec2::ZERO, Tint::Gold, 110);
            (self.ends_at, self.nova) = (self.time.now + AFTERGLOW, Some(Moving::new(STAR_RADIUS)));
        }
    }
}

impl Comet {
    fn fly(&mut self, speed: f32, seconds: f32) {
        self.tail.push_front(self.place.now);
        self.tail.truncate(TAIL_STEPS);
        // Every comet closes in at the same speed, so they arrive in the order in which they came.
        let falling = Vec2::polar(self.place.now.angle() + PI + self.curl, speed / self.curl.cos());
        self.place.step(self.returning.unwrap_or(falling) * seconds);
    }
}

fn shortest_turn(from: f32, to: f32) -> f32 {
    (to - from + PI).rem_euclid(TAU) - PI
}
