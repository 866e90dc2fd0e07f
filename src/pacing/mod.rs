//! When to start a frame, and what time to simulate.
//!
//! Everything here takes `now` as an argument and makes no OS call. [`Pacer`] is the entry point, and
//! [`Sleeper`] carries out its plans on whichever clock it is given.

mod backpressure;
mod fixed_step;
mod late_start;
mod pace;
mod pacer;
mod recent;
mod sleep;
mod smooth;
#[cfg(test)]
mod tests;
mod vblank;

pub use fixed_step::FixedStep;
pub use pace::{FrameTime, Pace, Stats, Timing};
pub(crate) use pacer::{Conditions, Pacer, Plan};
pub(crate) use recent::Recent;
pub(crate) use sleep::Sleeper;
pub(crate) use vblank::VblankEstimate;
