//! What it costs to wake on time, with no input at all.

use std::thread::sleep;

use anyhow::Result;
use workload::{Command, Pace, os};

use super::{RUN_OUT, Scenario, WARM_UP};
use crate::bench::Bench;
use crate::contender::*;
use crate::figures::{MEDIAN, MICRO, Readings, Statistic, Table, key};
use crate::frames::Span;
use crate::verdict::{Rule, Verdict};

pub const SCENARIO: Scenario = Scenario {
    name: "waiting",
    title: "Waiting for the next frame",
    by_default: true,
    contenders: &[
        FREEWHEEL,
        AGAIN,
        SPIN_OFF,
        WINIT,
        WINIT_THREAD,
        SDL,
        SDL_TUNED,
        GLFW,
        GLFW_TUNED,
        GLFW_SHORT_SPIN,
    ],
    measure,
    judge,
};

/// Each rate with its seconds. The fastest is first, as it teaches a pacer its timer soonest.
const RATES: [(&str, f64, f64); 3] = [("240 Hz", 240.0, 0.3), ("144 Hz", 144.0, 0.35), ("60 Hz", 60.0, 0.6)];

/// A quarter of the shortest period.
const WORK: f64 = 0.001;

const P95: Statistic = Statistic::Quantile(0.95);
const CPU: &str = "CPU per frame (µs)";
const LATENESS: [(&str, Statistic); 2] =
    [("Wake lateness, median (µs)", MEDIAN), ("Wake lateness, p95 (µs)", P95)];
const ALLOCATIONS: &str = "Allocations per frame";

/// Lateness within this many microseconds is the same: reading the clock takes about as long.
const SAME_LATENESS: f64 = 1.0;

fn measure(bench: &Bench, contender: Contender, readings: &mut Readings) -> Result<()> {
    let mut player = bench.launch(contender, bench.setup(contender, Pace::Rate(RATES[0].1), WORK))?;
    sleep(WARM_UP);
    let mut phases = Vec::new();
    for (_, rate, seconds) in RATES {
        player.ask(Command::SetPace(Pace::Rate(rate)))?;
        sleep(RUN_OUT / 2);
        let before = os::wineserver_cpu();
        let phase = bench.watch(seconds);
        phases.push((phase, os::wineserver_cpu().zip(before).map(|(after, before)| after - before)));
        sleep(RUN_OUT / 2);
    }
    let frames = player.finish()?.frames;

    for ((group, rate, _), (phase, server_cpu)) in RATES.into_iter().zip(phases) {
        let span = Span::over(&frames, &phase)?;
        readings.one(key(group, CPU), span.per_frame(|frame| frame.overhead) * MICRO);
        let server_cpu = server_cpu.map(|cpu| cpu / (phase.end - phase.start) / span.rate() * MICRO);
        readings.one(key(group, "wineserver's CPU per frame (µs)"), server_cpu);
        for (column, statistic) in LATENESS {
            readings.pool(
                key(group, column),
                statistic,
                span.frames().iter().map(|frame| frame.lateness * MICRO),
            );
        }
        let errors = span.intervals().map(|interval| (interval - rate.recip()).abs() * MICRO);
        readings.pool(key(group, "Interval error, p95 (µs)"), P95, errors);
        let allocations = contender.is_rust().then(|| span.per_frame(|frame| frame.allocations as f64));
        readings.one(key(group, ALLOCATIONS), allocations);
    }
    Ok(())
}

fn judge(table: &Table) -> Vec<Verdict> {
    RATES
        .iter()
        .flat_map(|(group, ..)| [judge_cpu(table, group), table.at_most(key(group, ALLOCATIONS), 0.0)])
        .collect()
}

fn judge_cpu(table: &Table, group: &str) -> Verdict {
    let is_as_punctual = |peer| {
        LATENESS.iter().map(|(column, _)| key(group, column)).all(|key| {
            let both = table.value(&key, peer).zip(table.value(&key, FREEWHEEL));
            both.is_some_and(|(theirs, ours)| theirs <= ours + table.noise_floor(&key).max(SAME_LATENESS))
        })
    };
    match table.best(&key(group, CPU), |peer| peer.is_peer() && is_as_punctual(peer)) {
        Some(rival) => table.against(key(group, CPU), rival, Rule::Times(0.5)),
        None => {
            let rival = table.best(&key(group, LATENESS[1].0), Contender::is_peer);
            table
                .against(key(group, CPU), rival, Rule::Times(0.5))
                .noting("no peer is as punctual, and this is nearest")
        }
    }
}
