//! One window is drawn, and the rest are idle. They should cost a frame nothing.

use std::thread::sleep;
use std::time::Duration;

use anyhow::Result;
use workload::{Pace, Setup};

use super::{Scenario, WARM_UP};
use crate::bench::Bench;
use crate::contender::*;
use crate::figures::{Key, MICRO, Readings, Table, key};
use crate::frames::Span;
use crate::verdict::{Rule, Verdict};

pub const SCENARIO: Scenario = Scenario {
    name: "windows",
    title: "1, 10 and 100 windows",
    by_default: cfg!(windows),
    contenders: &[FREEWHEEL, AGAIN],
    measure,
    judge,
};

const COUNTS: [usize; 3] = [1, 10, 100];

/// Unpaced, so that no spin hides what a frame costs.
const WORK: f64 = 0.001;
const SECONDS: f64 = 0.15;

/// Time for the messages that each new window gets to end.
const SETTLE_PER_WINDOW: Duration = Duration::from_millis(5);

fn cpu(count: usize) -> Key {
    key("CPU per frame (µs)", &format!("{count} open"))
}

fn measure(bench: &Bench, contender: Contender, readings: &mut Readings) -> Result<()> {
    for count in COUNTS {
        let setup = Setup { idle_windows: count - 1, ..bench.setup(contender, Pace::Unlimited, WORK) };
        let player = bench.launch(contender, setup)?;
        sleep(WARM_UP + SETTLE_PER_WINDOW * count as u32);
        let phase = bench.watch(SECONDS);
        let frames = player.finish()?.frames;
        readings.one(cpu(count), Span::over(&frames, &phase)?.per_frame(|frame| frame.overhead) * MICRO);
    }
    Ok(())
}

fn judge(table: &Table) -> Vec<Verdict> {
    COUNTS[1..].iter().map(|&count| table.against_own(cpu(count), &cpu(1), Rule::NoWorse)).collect()
}
