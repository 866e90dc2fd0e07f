//! A fast mouse under a locked cursor. Each move is one count to the right, so the motion that a frame has
//! summed says which moves it holds.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use freewheel_rig::PATIENCE;
use workload::{CENTRE, Command, FrameRecord, Pace, os};

use super::{RUN_OUT, Scenario, WARM_UP};
use crate::bench::{Bench, RATE, WORK};
use crate::contender::*;
use crate::figures::{MAXIMUM, MEDIAN, MICRO, MILLI, PERCENT, Readings, Statistic, Table, key};
use crate::frames::Span;
use crate::player::Player;
use crate::verdict::{Rule, Verdict};

pub const SCENARIO: Scenario = Scenario {
    name: "mouse",
    title: "A fast mouse, cursor locked, at 120 Hz",
    by_default: true,
    contenders: &[
        FREEWHEEL,
        AGAIN,
        KICK_OFF,
        WINIT_THREAD,
        WINIT_REDRAW,
        WINIT_PUMP,
        SDL_TUNED,
        GLFW_TUNED,
        NAIVE,
    ],
    measure,
    judge,
};

const SLOW: &str = "1 kHz";
const FAST: &str = "8 kHz";
const RATES: &[(&str, f64)] =
    if cfg!(windows) { &[(SLOW, 1000.0), (FAST, 8000.0)] } else { &[(SLOW, 1000.0)] };
const SECONDS: f64 = 0.6;

/// Long enough for a move to reach a frame.
const PROBE_TIME: Duration = Duration::from_millis(20);

/// Motion that has not arrived after this many seconds without any is lost.
const GIVEN_UP: f64 = 0.4;

const INPUT_TIME: &str = "App-thread input time per frame (µs)";
const AGE: &str = "Input age, median (ms)";
const CPU: &str = "CPU per record (µs)";
const MOTION_ERROR: &str = "Summed motion, worst error (counts)";
const ALLOCATIONS: &str = "Allocations per frame";

struct Flood {
    /// When each move was injected.
    moves: Vec<f64>,
    rate: f64,
    /// When the last of them had been delivered.
    end: f64,
    /// The contender's summed motion before and after.
    motion: (f64, f64),
    server_cpu: Option<f64>,
}

impl Flood {
    fn due(&self, index: usize) -> f64 {
        self.moves[0] + index as f64 / self.rate
    }
}

fn measure(bench: &Bench, contender: Contender, readings: &mut Readings) -> Result<()> {
    let mut player = launch_locked(bench, contender, Pace::Rate(RATE), WORK)?;
    let floods =
        RATES.iter().map(|&(_, rate)| flood(bench, &mut player, rate)).collect::<Result<Vec<_>>>()?;
    let frames = player.finish()?.frames;

    for (&(group, _), flood) in RATES.iter().zip(floods) {
        let (first, last, sent) =
            (flood.moves[0], flood.moves[flood.moves.len() - 1], flood.moves.len() as f64);
        let (moving, whole) =
            (Span::over(&frames, &(first..last))?, Span::over(&frames, &(first..flood.end))?);
        let delivered = flood.motion.1 - flood.motion.0;

        let input_times = moving.frames().iter().map(|frame| frame.input_time * MICRO);
        readings.pool(key(group, INPUT_TIME), Statistic::Mean, input_times);
        readings.pool(
            key(group, AGE),
            MEDIAN,
            ages(&flood, whole.frames()).into_iter().map(|age| age * MILLI),
        );
        readings.one(key(group, CPU), whole.growth(|frame| frame.overhead) / sent * MICRO);
        let server_cpu = flood.server_cpu.map(|cpu| cpu / sent * MICRO);
        readings.one(key(group, "wineserver's CPU per record (µs)"), server_cpu);
        readings.one(key(group, "Records sent a second"), (sent - 1.0) / (last - first));
        readings.one(key(group, "Records delivered (%)"), delivered / sent * PERCENT);

        let more = format!("{group}, in detail");
        readings.pool(key(&more, MOTION_ERROR), MAXIMUM, [(delivered - sent).abs()]);
        let lateness = flood.moves.iter().enumerate().map(|(index, sent)| (sent - flood.due(index)) * MILLI);
        readings.pool(key(&more, "Injector's lateness, mean (ms)"), Statistic::Mean, lateness);
        readings.one(key(&more, "Frames a second"), moving.rate());
        let input_times = moving.frames().iter().map(|frame| frame.input_time * MICRO);
        readings.pool(key(&more, "Input time, median (µs)"), MEDIAN, input_times);
        readings
            .one(key(&more, "Motion events per frame"), moving.per_frame(|frame| frame.motion_events as f64));
        let allocations = contender.is_rust().then(|| moving.per_frame(|frame| frame.allocations as f64));
        readings.one(key(&more, ALLOCATIONS), allocations);
    }
    Ok(())
}

/// Waits until raw motion arrives, as each library takes its own time to lock the cursor.
pub(super) fn launch_locked(bench: &Bench, contender: Contender, pace: Pace, work: f64) -> Result<Player> {
    let mut player = bench.launch(contender, bench.setup(contender, pace, work))?;
    player.focus();
    bench.desktop().pointer_to(CENTRE.0, CENTRE.1);
    // Wine may drop a lock that is taken as the window opens, and then echoes moves with wrong counts.
    sleep(WARM_UP);
    player.ask(Command::LockCursor)?;
    sleep(RUN_OUT);
    let start = Instant::now();
    while player.ask(Command::Status)?.motion == 0.0 {
        ensure!(start.elapsed() < PATIENCE, "no raw motion arrives");
        bench.desktop().pointer_by(1, 0);
        sleep(PROBE_TIME);
    }
    sleep(RUN_OUT);
    Ok(player)
}

fn flood(bench: &Bench, player: &mut Player, rate: f64) -> Result<Flood> {
    let before = player.ask(Command::Status)?.motion;
    // The question allocated, and must not fall in a measured frame.
    sleep(PROBE_TIME);
    let server_before = os::wineserver_cpu();
    let moves = bench.inject(rate, SECONDS, |desktop| desktop.pointer_by(1, 0));
    // A contender that has fallen behind is charged for catching up.
    let mut flood = Flood { moves, rate, end: os::now(), motion: (before, before), server_cpu: None };
    let stopped = flood.end;
    while flood.motion.1 - before < flood.moves.len() as f64 && os::now() - flood.end < GIVEN_UP {
        ensure!(os::now() - stopped < PATIENCE.as_secs_f64(), "motion keeps arriving");
        sleep(RUN_OUT);
        let motion = player.ask(Command::Status)?.motion;
        if motion != flood.motion.1 {
            (flood.end, flood.motion.1) = (os::now(), motion);
            flood.server_cpu = os::wineserver_cpu().zip(server_before).map(|(after, before)| after - before);
        }
    }
    Ok(flood)
}

/// From when each move was due to the start of the first frame that holds it. A device would not have waited
/// for a busy core, so the injector's lateness counts.
///
/// A library may report each move twice, or lose some. A move counts as lost from the first frame after
/// which the library never catches up, which can only make its input look younger.
fn ages(flood: &Flood, frames: &[FrameRecord]) -> Vec<f64> {
    let (before, after) = flood.motion;
    let copies = ((after - before) / flood.moves.len() as f64).round().max(1.0);
    let mut lost = f64::INFINITY;
    let mut holds: Vec<_> = (frames.iter().rev())
        .map(|frame| {
            let sent = flood.moves.partition_point(|&injected| injected < frame.start) as f64;
            let delivered = (frame.motion - before) / copies;
            lost = lost.min(sent - delivered);
            (frame.start, delivered + lost)
        })
        .collect();
    holds.reverse();
    let age = |index| {
        let (start, _) = holds.iter().find(|&&(_, held)| held >= index as f64 + 1.0)?;
        Some(start - flood.due(index))
    };
    (0..flood.moves.len()).filter_map(age).collect()
}

fn judge(table: &Table) -> Vec<Verdict> {
    let mut verdicts = Vec::new();
    for &(group, _) in RATES {
        let input_time = key(group, INPUT_TIME);
        let rival = if cfg!(windows) {
            table.best(&input_time, Contender::is_single_threaded)
        } else {
            Some(WINIT_PUMP)
        };
        let more = format!("{group}, in detail");
        verdicts.extend([
            table.against(input_time, rival, Rule::Times(0.1)),
            table.against(key(group, AGE), rival, Rule::Plus(0.5)),
            table.at_most(key(&more, MOTION_ERROR), 0.0),
            table.at_most(key(&more, ALLOCATIONS), 0.0),
        ]);
    }
    if cfg!(windows) {
        let is_winit = |contender: Contender| contender.program == "winit";
        verdicts.extend([
            table.against_best(key(FAST, CPU), Contender::is_peer, Rule::Times(0.5)),
            table.against_best(key(FAST, CPU), Contender::is_peer, Rule::Times(1.0 / 3.0)).for_information(),
            table.against_best(key(FAST, CPU), is_winit, Rule::Times(0.5)),
            table.against_best(key(FAST, CPU), is_winit, Rule::Times(1.0 / 3.0)).for_information(),
        ]);
    } else {
        verdicts.extend([
            table.against_best(key(SLOW, INPUT_TIME), Contender::is_single_threaded, Rule::Times(0.1)),
            table.against(key(SLOW, CPU), WINIT_THREAD, Rule::Times(1.2)),
        ]);
    }
    verdicts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ages_of_three_moves(sums: [f64; 2]) -> Vec<f64> {
        let flood = Flood {
            moves: vec![1.0, 2.0, 3.0],
            rate: 1.0,
            end: 9.0,
            motion: (0.0, sums[1]),
            server_cpu: None,
        };
        let frame = |start, motion| FrameRecord { start, motion, ..Default::default() };
        ages(&flood, &[frame(4.0, sums[0]), frame(8.0, sums[1])])
    }

    #[test]
    fn a_move_ages_until_the_frame_whose_sum_includes_it() {
        assert_eq!(ages_of_three_moves([2.0, 3.0]), [3.0, 2.0, 5.0]);
    }

    #[test]
    fn doubled_or_lost_moves_do_not_make_a_peer_look_slow() {
        assert_eq!(ages_of_three_moves([4.0, 6.0]), [3.0, 2.0, 5.0]);
        assert_eq!(ages_of_three_moves([2.0, 2.0]), [3.0, 2.0, 1.0]);
    }
}
