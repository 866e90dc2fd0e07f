//! The game's own coordinates: the star is at zero, y runs down, and 800 by 600 units always fit the window.

use std::ops::{Add, Mul, Sub};

use freewheel::{PhysicalPosition, PhysicalSize};

const SIZE: Vec2 = Vec2(800.0, 600.0);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stage {
    /// Pixels per unit. It comes from the size in pixels, so it includes the monitor's scale.
    pub scale: f32,
    /// The star's pixel.
    pub centre: Vec2,
}

impl Stage {
    pub fn fit(window: PhysicalSize<u32>) -> Self {
        let (width, height) = (window.width.max(1) as f32, window.height.max(1) as f32);
        Self { scale: (width / SIZE.0).min(height / SIZE.1), centre: Vec2(width, height) * 0.5 }
    }

    pub fn point(self, pixel: PhysicalPosition<f64>) -> Vec2 {
        (Vec2(pixel.x as f32, pixel.y as f32) - self.centre) * self.scale.recip()
    }

    /// The pixels of a rectangle around `middle`.
    pub fn area(self, middle: Vec2, size: Vec2) -> (PhysicalPosition<f32>, PhysicalSize<f32>) {
        ((self.centre + (middle - size * 0.5) * self.scale).xy().into(), (size * self.scale).xy().into())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vec2(pub f32, pub f32);

impl Vec2 {
    pub const ZERO: Self = Self(0.0, 0.0);

    pub fn polar(angle: f32, length: f32) -> Self {
        Self(angle.cos(), angle.sin()) * length
    }

    pub fn angle(self) -> f32 {
        self.1.atan2(self.0)
    }

    pub fn length(self) -> f32 {
        self.0.hypot(self.1)
    }

    pub fn xy(self) -> (f32, f32) {
        (self.0, self.1)
    }
}

impl Add for Vec2 {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl Sub for Vec2 {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

impl Mul<f32> for Vec2 {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }
}

/// A value before and after the last step, so that a frame can show it in between.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moving<T> {
    before: T,
    pub now: T,
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Moving<T> {
    pub fn new(value: T) -> Self {
        Self { before: value, now: value }
    }

    pub fn step(&mut self, change: T) {
        *self = Self { before: self.now, now: self.now + change };
    }

    pub fn at(self, blend: f32) -> T {
        self.before + (self.now - self.before) * blend
    }
}
