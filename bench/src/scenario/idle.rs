//! A tool that draws on demand: how soon it starts, whether it sleeps, and how soon another thread wakes it.

use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, Result};
use workload::{Command, Pace};

use super::Scenario;
use crate::bench::Bench;
use crate::contender::*;
use crate::figures::{Key, MEDIAN, MICRO, MILLI, Readings, Table, key};
use crate::verdict::{Rule, Verdict};

pub const SCENARIO: Scenario = Scenario {
    name: "idle",
    title: "Starting, idling and waking",
    by_default: true,
    contenders: &[FREEWHEEL, AGAIN, WINIT, SDL, GLFW],
    measure,
    judge,
};

/// Time for the messages that a new window gets to end.
const SETTLE: Duration = Duration::from_millis(300);
const IDLE_SECONDS: f64 = 0.4;

/// Wakes are over a refresh apart, as freewheel draws no faster than the display.
const WAKES: Command = Command::Wake { times: 12, apart: 0.02 };

fn start() -> Key {
    key("", "Launch to first frame (ms)")
}

fn wake_ups() -> Key {
    key("", "Idle wake-ups a second")
}

fn wake() -> Key {
    key("", "Wake from another thread, median (µs)")
}

fn measure(bench: &Bench, contender: Contender, readings: &mut Readings) -> Result<()> {
    let mut player = bench.launch(contender, bench.setup(contender, Pace::OnDemand, 0.0))?;
    let launched = player.launched;
    sleep(SETTLE);
    let before = player.ask(Command::Status)?.sleeps;
    let idle = bench.watch(IDLE_SECONDS);
    let after = player.ask(Command::Status)?.sleeps;
    player.ask(WAKES)?;
    let recording = player.finish()?;

    let first_frame = recording.frames[0].start;
    readings.one(start(), (first_frame - launched) * MILLI);
    readings.one(key("", "Of that, since `main` (ms)"), (first_frame - recording.entered_main) * MILLI);
    readings.one(wake_ups(), after.saturating_sub(before) as f64 / (idle.end - idle.start));
    let delays = recording.wakes.iter().map(|&wake| {
        let frame =
            recording.frames.iter().find(|frame| frame.start > wake).context("a wake brought no frame")?;
        Ok((frame.start - wake) * MICRO)
    });
    readings.pool(wake(), MEDIAN, delays.collect::<Result<Vec<_>>>()?);
    Ok(())
}

fn judge(table: &Table) -> Vec<Verdict> {
    vec![
        table.at_most(wake_ups(), 0.0),
        table.against_best(start(), Contender::is_peer, Rule::NoWorse),
        table.against_best(wake(), Contender::is_peer, Rule::NoWorse),
    ]
}
