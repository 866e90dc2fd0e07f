//! A thousand frames a second and more, where a kick's round trip could cost more than it saves.

use anyhow::Result;
use workload::{Command, Pace};

use super::Scenario;
use crate::bench::Bench;
use crate::contender::*;
use crate::figures::{MICRO, Readings, Statistic, Table, key};
use crate::frames::Span;
use crate::verdict::{Rule, Verdict};

pub const SCENARIO: Scenario = Scenario {
    name: "fast",
    title: "1,000 and more frames a second, with 100 µs of work and a 1 kHz mouse",
    by_default: true,
    contenders: &[FREEWHEEL, AGAIN, KICK_OFF, WINIT_PUMP, SDL_TUNED, GLFW_TUNED],
    measure,
    judge,
};

const PACES: [(&str, Pace); 2] = [("1,000 Hz", Pace::Rate(1000.0)), ("Unlimited", Pace::Unlimited)];
const WORK: f64 = 0.0001;
const MOUSE_RATE: f64 = 1000.0;
const SECONDS: f64 = 0.2;

const FRAME_TIME: &str = "Frame time, mean (µs)";
const CPU: &str = "CPU per frame (µs)";

fn measure(bench: &Bench, contender: Contender, readings: &mut Readings) -> Result<()> {
    let mut player = super::mouse::launch_locked(bench, contender, PACES[0].1, WORK)?;
    let mut phases = Vec::new();
    for (_, pace) in PACES {
        player.ask(Command::SetPace(pace))?;
        let moves = bench.inject(MOUSE_RATE, SECONDS, |desktop| desktop.pointer_by(1, 0));
        phases.push(moves[0]..moves[moves.len() - 1]);
    }
    let frames = player.finish()?.frames;

    for ((group, _), phase) in PACES.into_iter().zip(phases) {
        let span = Span::over(&frames, &phase)?;
        readings.one(key(group, "Frames a second"), span.rate());
        readings.one(key(group, FRAME_TIME), span.rate().recip() * MICRO);
        let input_times = span.frames().iter().map(|frame| frame.input_time * MICRO);
        readings.pool(key(group, "App-thread input time per frame (µs)"), Statistic::Mean, input_times);
        readings.one(key(group, CPU), span.per_frame(|frame| frame.overhead) * MICRO);
    }
    Ok(())
}

fn judge(table: &Table) -> Vec<Verdict> {
    let mut verdicts = Vec::new();
    for key in [key(PACES[0].0, CPU), key(PACES[1].0, FRAME_TIME)] {
        verdicts.push(table.against_best(key.clone(), Contender::is_peer, Rule::NoWorse));
        verdicts.extend(KICK_OFF.runs_here().then(|| table.against(key, KICK_OFF, Rule::NoWorse)));
    }
    verdicts.into_iter().map(Verdict::for_information).collect()
}
