//! The game's own work: a fixed amount of arithmetic, so that it takes longer on a busy core.

use std::hint::black_box;

use serde::{Deserialize, Serialize};

use crate::os;

/// A few milliseconds: long beside the clock's resolution.
const TRIAL: Work = Work { steps: 2_000_000 };
const TRIALS: usize = 15;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Work {
    steps: u64,
}

impl Work {
    /// Measures how much work takes one second of this machine's CPU.
    pub fn per_second() -> Self {
        let mut costs: [f64; TRIALS] = std::array::from_fn(|_| TRIAL.run());
        costs.sort_by(f64::total_cmp);
        TRIAL.times(costs[TRIALS / 2].recip())
    }

    pub fn times(self, factor: f64) -> Self {
        Self { steps: (self.steps as f64 * factor) as u64 }
    }

    /// Does the work, and returns the CPU time that it took.
    #[inline(never)]
    pub(crate) fn run(self) -> f64 {
        let before = os::thread_cpu();
        // Each step needs the one before, so the compiler can neither skip nor overlap them.
        black_box((0..self.steps).fold(black_box(1_u64), |x, _| (x ^ x >> 7).wrapping_mul(0x9E37_79B9)));
        os::thread_cpu() - before
    }
}
