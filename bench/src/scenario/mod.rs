//! The scenarios. Each file measures one run of one contender, and judges the pooled figures.

mod build;
mod calls;
mod display;
mod fast;
mod idle;
mod keys;
#[cfg(windows)]
mod modal;
mod mouse;
mod waiting;
mod windows;

use std::time::Duration;

use anyhow::Result;

use crate::bench::Bench;
use crate::contender::Contender;
use crate::figures::{Readings, Table};
use crate::verdict::Verdict;

/// Time for a new window's first messages to pass, and for a pacer to learn its timer.
const WARM_UP: Duration = Duration::from_millis(150);

/// Time for what was injected to reach a frame.
const RUN_OUT: Duration = Duration::from_millis(50);

pub struct Scenario {
    pub name: &'static str,
    pub title: &'static str,
    /// Whether it runs unasked. X11 gets fewer, to keep the whole run under a quarter of an hour.
    pub by_default: bool,
    pub contenders: &'static [Contender],
    pub measure: fn(&Bench, Contender, &mut Readings) -> Result<()>,
    pub judge: fn(&Table) -> Vec<Verdict>,
}

/// X11 has no modal loops. The scenario is still listed there, with nobody to run it.
#[cfg(not(windows))]
mod modal {
    pub const SCENARIO: super::Scenario =
        super::Scenario { name: "modal", contenders: &[], ..super::idle::SCENARIO };
}

pub const SCENARIOS: &[Scenario] = &[
    modal::SCENARIO,
    mouse::SCENARIO,
    display::SCENARIO,
    waiting::SCENARIO,
    idle::SCENARIO,
    fast::SCENARIO,
    windows::SCENARIO,
    keys::SCENARIO,
    calls::SCENARIO,
    build::SCENARIO,
];
