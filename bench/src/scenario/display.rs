//! How old a frame's input is when a virtual display shows it. All get the same swap chain and feedback.

use std::thread::sleep;
use std::time::Duration;

use anyhow::Result;
use workload::Pace;

use super::Scenario;
use crate::bench::Bench;
use crate::contender::*;
use crate::figures::{Key, MEDIAN, MICRO, MILLI, PERCENT, Readings, Statistic, Table, key};
use crate::frames::Span;
use crate::verdict::{Rule, Verdict};

pub const SCENARIO: Scenario = Scenario {
    name: "display",
    title: "Taking input to virtual vblank, with work at a quarter of the period",
    by_default: cfg!(windows),
    contenders: &[FREEWHEEL, AGAIN, SWAP_CHAIN_WAIT, WINIT, WINIT_REDRAW, SDL_TUNED, GLFW_TUNED, SDL_LATE],
    measure,
    judge,
};

/// Time for a pacer to find the phase and the cost of a frame: 24 refreshes at 60 Hz.
const LOCK_ON: Duration = Duration::from_millis(400);
const SECONDS: f64 = 1.2;

fn latency() -> Key {
    key("", "Input to vblank, mean (ms)")
}

fn missed() -> Key {
    key("", "Refreshes with no new frame (%)")
}

fn measure(bench: &Bench, contender: Contender, readings: &mut Readings) -> Result<()> {
    let rate = bench.refresh_rate()?;
    let player = bench.launch(contender, bench.setup(contender, Pace::Display(rate), 0.25 / rate))?;
    sleep(LOCK_ON);
    let phase = bench.watch(SECONDS);
    let frames = player.finish()?.frames;
    let span = Span::over(&frames, &phase)?;

    let latencies = || span.frames().iter().filter_map(|frame| Some((frame.shown? - frame.start) * MILLI));
    readings.pool(latency(), Statistic::Mean, latencies());
    readings.pool(key("", "Median (ms)"), MEDIAN, latencies());
    readings.pool(key("", "p99 (ms)"), Statistic::Quantile(0.99), latencies());
    let refreshes = (span.growth(|frame| frame.shown.unwrap_or_default()) * rate).round();
    readings.pool(missed(), Statistic::Mean, [(1.0 - span.frames().len() as f64 / refreshes) * PERCENT]);
    readings.one(key("", "CPU per frame (µs)"), span.per_frame(|frame| frame.overhead) * MICRO);
    readings.one(key("", "Refresh rate (Hz)"), rate);
    Ok(())
}

fn judge(table: &Table) -> Vec<Verdict> {
    let rival = table.best(&latency(), Contender::is_peer);
    vec![
        table.against(latency(), rival, Rule::Times(0.5)),
        table.against(missed(), rival, Rule::Plus(1.0)),
        table.against(latency(), SDL_LATE, Rule::NoWorse).for_information(),
        table.against(missed(), SDL_LATE, Rule::NoWorse).for_information(),
    ]
}
