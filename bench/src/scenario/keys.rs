//! What a key costs with text input off, as in play, and on.

use std::thread::sleep;

use anyhow::{Result, ensure};
use freewheel_rig::Code;
use workload::{Pace, Style, os};

use super::{RUN_OUT, Scenario, WARM_UP};
use crate::bench::{Bench, during};
use crate::contender::*;
use crate::figures::{Key, MICRO, PERCENT, Readings, Table, key};
use crate::frames::Span;
use crate::verdict::{Rule, Verdict};

pub const SCENARIO: Scenario = Scenario {
    name: "keys",
    title: "A key press and its release, with text input off and on",
    by_default: cfg!(windows),
    contenders: &[FREEWHEEL, AGAIN, TEXT_ON],
    measure,
    judge,
};

/// Many keys and few frames, so that the keys are nearly all of the cost.
const KEY_RATE: f64 = 1000.0;
const FRAME_RATE: f64 = 30.0;
const SECONDS: f64 = 0.35;

fn cpu() -> Key {
    key("", "CPU per key (µs)")
}

fn measure(bench: &Bench, contender: Contender, readings: &mut Readings) -> Result<()> {
    let player = bench.launch(contender, bench.setup(contender, Pace::Rate(FRAME_RATE), 0.0))?;
    player.focus();
    sleep(WARM_UP);
    let (server_before, mut sent) = (os::wineserver_cpu(), 0.0);
    let phase = during(|| {
        sent = bench.inject(KEY_RATE, SECONDS, |desktop| desktop.tap(Code::KeyA)).len() as f64;
        sleep(RUN_OUT);
    });
    let server_cpu = os::wineserver_cpu().zip(server_before).map(|(after, before)| after - before);
    let frames = player.finish()?.frames;
    let span = Span::over(&frames, &phase)?;

    let characters = span.growth(|frame| frame.characters as f64);
    ensure!((characters > 0.0) == (contender.style == Style::TextInput), "it got {characters} characters");
    readings.one(cpu(), span.growth(|frame| frame.overhead) / sent * MICRO);
    readings.one(key("", "wineserver's CPU per key (µs)"), server_cpu.map(|cpu| cpu / sent * MICRO));
    readings.one(
        key("", "Presses delivered (%)"),
        span.growth(|frame| frame.key_presses as f64) / sent * PERCENT,
    );
    readings.one(key("", "Characters per key"), characters / sent);
    Ok(())
}

fn judge(table: &Table) -> Vec<Verdict> {
    vec![table.against(cpu(), TEXT_ON, Rule::NoWorse).for_information()]
}
