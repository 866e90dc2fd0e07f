//! A model of a display with a queue of frames in front of it. Times are in seconds.
//!
//! The pacer sees neither the display's phase nor the coming work. It wakes late by a random amount, and
//! hears of each frame's display time only afterwards, and with noise.

use std::collections::VecDeque;
use std::fmt;

use crate::Time;
use crate::pacing::{Conditions, Pace, Pacer};

/// Frames that are left out of the figures, while the pacer finds its feet.
const WARM_UP: u64 = 120;

/// SplitMix64, so that a seed means the same trace for ever.
pub(super) struct Rng(u64);

impl Rng {
    pub(super) fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub(super) fn uniform(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ (mixed >> 31)) >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub(super) fn normal(&mut self) -> f64 {
        (0..12).map(|_| self.uniform()).sum::<f64>() - 6.0
    }
}

/// What frames cost, in periods.
#[derive(Clone, Copy, Debug)]
pub(super) enum Work {
    /// Within about 2%.
    Steady(f64),
    /// Log-normal, with a deviation of 20%.
    Noisy(f64),
    /// Noisy, and one frame in a hundred takes four times as long.
    Spiky(f64),
    /// Noisy, at 0.2 and 0.6 in turn for 500 frames each.
    Stepped,
    /// Overloaded for 300 frames, and then noisy at 0.25.
    Recovering,
}

impl Work {
    fn cost(self, frame: u64, rng: &mut Rng) -> f64 {
        let (noise, spike) = (rng.normal(), rng.uniform() < 0.01);
        match self {
            Self::Steady(mean) => mean * (0.02 * noise).exp(),
            Self::Noisy(mean) => mean * (0.2 * noise).exp(),
            Self::Spiky(mean) => mean * (0.2 * noise).exp() * if spike { 4.0 } else { 1.0 },
            Self::Recovering => (if frame < 300 { 1.3 } else { 0.25 }) * (0.2 * noise).exp(),
            Self::Stepped => (if (frame / 500).is_multiple_of(2) { 0.2 } else { 0.6 }) * (0.2 * noise).exp(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Loop {
    /// No pacer: the next frame starts when the present returns.
    Blocked,
    Paced(Pace),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Display {
    /// The rate that the monitor states, and by what share its true period is longer.
    pub(super) rate: f64,
    pub(super) clock_error: f64,
    /// How many frames can wait for the screen. A present blocks until its frame has a place.
    pub(super) queue: usize,
    /// How long before a refresh a frame has to be there.
    pub(super) latch: f64,
    /// It shows a frame as soon as it has one, but no faster than its rate.
    pub(super) variable: bool,
    /// Between these frames, presents show nothing and return at once.
    pub(super) unblocked: Option<(u64, u64)>,
}

impl Default for Display {
    fn default() -> Self {
        Self { rate: 60.0, clock_error: 1e-4, queue: 1, latch: 0.001, variable: false, unblocked: None }
    }
}

#[derive(Debug, Default)]
pub(super) struct Outcome {
    /// From taking input to the refresh that shows it, in periods.
    latencies: Vec<f64>,
    /// Refreshes that had no new frame.
    pub(super) misses: u64,
}

impl Outcome {
    pub(super) fn pool(runs: impl IntoIterator<Item = Self>) -> Self {
        runs.into_iter().fold(Self::default(), |all, run| Self {
            latencies: [all.latencies, run.latencies].concat(),
            misses: all.misses + run.misses,
        })
    }

    pub(super) fn latency(&self) -> f64 {
        self.latencies.iter().sum::<f64>() / self.latencies.len() as f64
    }

    pub(super) fn miss_rate(&self) -> f64 {
        self.misses as f64 / (self.misses as f64 + self.latencies.len() as f64)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:.2} periods, {:5.2}% missed", self.latency(), 100.0 * self.miss_rate())
    }
}

impl Display {
    pub(super) fn run(self, pace: Loop, work: Work, seed: u64, frames: u64) -> Outcome {
        // Separate streams, so that every loop gets the same work.
        let (mut costs, mut noise) = (Rng::new(seed), Rng::new(!seed));
        let period = (1.0 + self.clock_error) / self.rate;
        let phase = costs.uniform() * period;
        let (mut pacer, mut outcome) = (Pacer::new(true), Outcome::default());
        let (mut now, mut last_shown) = (1.0, 0.0);
        let mut queued = VecDeque::<(u64, f64)>::new();
        for frame in 0..frames {
            if let Loop::Paced(pace) = pace {
                let conditions = Conditions {
                    pace,
                    refresh_rate: Some(self.rate),
                    drew: frame > 0,
                    nothing_to_draw: false,
                };
                let plan = pacer.plan(Time::from_seconds(now), conditions);
                if plan.start.seconds() > now {
                    now = plan.start.seconds() + 50e-6 * noise.normal().exp();
                }
                pacer.woke(plan, Time::from_seconds(now));
                pacer.start(Time::from_seconds(now));
            }
            let started = now;
            now += work.cost(frame, &mut costs) * period;
            if self.unblocked.is_some_and(|(from, to)| (from..to).contains(&frame)) {
                last_shown = now;
                continue;
            }

            let earliest = (now + self.latch).max(last_shown + period * 0.999);
            let shown = match self.variable {
                true => earliest.max(last_shown + period),
                false => phase + ((earliest - phase) / period).ceil() * period,
            };
            if frame >= WARM_UP {
                outcome.latencies.push((shown - started) / period);
                outcome.misses += (((shown - last_shown) / period).round() as u64).saturating_sub(1);
            }
            last_shown = shown;
            queued.push_back((frame, shown));
            if let Some((_, room)) = queued.iter().rev().nth(self.queue) {
                now = now.max(*room);
            }
            pacer.presented(frame, Time::from_seconds(now));
            while let Some((frame, shown)) = queued.pop_front_if(|(_, shown)| *shown <= now) {
                pacer.displayed(frame, Time::from_seconds(shown + 30e-6 * noise.normal()));
            }
        }
        outcome
    }
}
