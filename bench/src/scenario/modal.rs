//! The user holds, drags and resizes the window and opens its menu. The rig proves each modal loop.

use std::ops::Range;
use std::thread::sleep;

use anyhow::{Result, ensure};
use freewheel_rig::{Button, Code, Gesture, ModalLoop, client_rect, modal_loop, wait_until, window_rect};
use workload::{Command, FrameRecord, Pace, Recording, Refreshes, ResizeStep};

use super::{RUN_OUT, Scenario, WARM_UP};
use crate::bench::{Bench, RATE, WORK, during};
use crate::contender::*;
use crate::figures::{Key, MAXIMUM, MEDIAN, MILLI, PERCENT, Readings, Statistic, Table, key};
use crate::frames::Span;
use crate::verdict::{Rule, Verdict};

pub const SCENARIO: Scenario = Scenario {
    name: "modal",
    title: "Modal gestures at 120 Hz",
    by_default: true,
    contenders: &[
        FREEWHEEL,
        AGAIN,
        WINIT_THREAD,
        WINIT,
        WINIT_REDRAW,
        SDL,
        SDL_TUNED,
        GLFW_TUNED,
        NAIVE,
        PAINT,
        TIMER,
    ],
    measure,
    judge,
};

const GESTURES: [(Gesture, &str); 5] = [
    (Gesture::TitleHeld, "Title held"),
    (Gesture::Move, "Move"),
    (Gesture::SystemMenu, "System menu"),
    (Gesture::Resize, "Resize"),
    (Gesture::CloseHeld, "Close held"),
];

/// Five repeats of five gestures make 3,000 frames. A loop that freezes gets shorter gestures, which can
/// only flatter it: its gaps are as long as they are.
const GESTURE_SECONDS: f64 = 1.02;
const FREEZING_GESTURE_SECONDS: f64 = 0.3;
const UNDISTURBED_SECONDS: f64 = 0.25;

const P99: Statistic = Statistic::Quantile(0.99);
const ALL_GESTURES: &str = "All gestures";
const RESIZE: &str = "Live resize";

fn delivered() -> Key {
    key(ALL_GESTURES, "Frames delivered (% of undisturbed)")
}

fn worst_error() -> Key {
    key(ALL_GESTURES, "Interval error, p99 of the worst gesture (ms)")
}

fn stale() -> Key {
    key(RESIZE, "Steps shown at a stale size (%)")
}

fn measure(bench: &Bench, contender: Contender, readings: &mut Readings) -> Result<()> {
    let mut player = bench.launch(contender, bench.setup(contender, Pace::Rate(RATE), WORK))?;
    let hwnd = player.focus();
    player.ask(Command::WatchResizes(hwnd))?;
    sleep(WARM_UP);
    let undisturbed = bench.watch(UNDISTURBED_SECONDS);
    let seconds = if contender.is_single_threaded() { FREEZING_GESTURE_SECONDS } else { GESTURE_SECONDS };
    let phases = GESTURES.map(|(gesture, _)| {
        if gesture == Gesture::SystemMenu {
            return hold_menu_open(bench, hwnd, seconds);
        }
        let mut active = gesture.begin(bench.desktop(), hwnd);
        let phase = during(|| active.keep_up(bench.phase(seconds)));
        active.end();
        phase
    });
    let recording = player.finish()?;

    let usual_rate = Span::over(&recording.frames, &undisturbed)?.rate();
    let spans =
        phases.iter().map(|phase| Span::over(&recording.frames, phase)).collect::<Result<Vec<_>>>()?;
    // Extra frames in one gesture must not make up for lost ones in another.
    let shares = spans.iter().map(|span| (span.rate() / usual_rate).min(1.0) * PERCENT);
    readings.pool(delivered(), Statistic::Mean, shares);
    readings.pool(
        key(ALL_GESTURES, "Frames"),
        Statistic::Sum,
        spans.iter().map(|span| span.frames().len() as f64),
    );
    for (((gesture, name), span), phase) in GESTURES.into_iter().zip(spans).zip(&phases) {
        let errors = || span.intervals().map(|interval| (interval - RATE.recip()).abs() * MILLI);
        readings.pool(worst_error(), P99, errors());
        readings.pool(key("Interval error, p99 (ms)", name), P99, errors());
        readings.pool(key("Longest gap (ms)", name), MAXIMUM, span.intervals().map(|gap| gap * MILLI));
        if gesture == Gesture::Resize {
            read_resize(&recording, phase, readings)?;
        }
    }
    Ok(())
}

/// Opens the system menu with a right click on the title. SDL and GLFW ignore the rig's Alt+Space.
fn hold_menu_open(bench: &Bench, hwnd: isize, seconds: f64) -> Range<f64> {
    let (desktop, frame) = (bench.desktop(), window_rect(hwnd));
    let is_open = || modal_loop(hwnd) == Some(ModalLoop::Menu);
    desktop.pointer_to(frame.center().0, frame.y.midpoint(client_rect(hwnd).y));
    sleep(RUN_OUT);
    desktop.click(Button::Right);
    wait_until("the system menu to open", is_open);
    let phase = bench.watch(seconds);
    assert!(is_open(), "the system menu closed by itself");
    wait_until("the system menu to close", || {
        desktop.tap(Code::Escape);
        sleep(RUN_OUT);
        !is_open()
    });
    phase
}

fn read_resize(recording: &Recording, phase: &Range<f64>, readings: &mut Readings) -> Result<()> {
    let steps: Vec<_> = recording.resize_steps.iter().filter(|step| phase.contains(&step.began)).collect();
    ensure!(!steps.is_empty(), "the window did not change its size");
    let staleness = steps.iter().map(|step| f64::from(is_stale(step, &recording.frames)) * PERCENT);
    readings.pool(stale(), Statistic::Mean, staleness);
    readings.one(key(RESIZE, "Steps a second"), steps.len() as f64 / (phase.end - phase.start));
    let held = steps.iter().map(|step| (step.ended - step.began) * MILLI);
    readings.pool(key(RESIZE, "Step held, median (ms)"), MEDIAN, held);
    Ok(())
}

/// A compositor shows a new border once the window procedure has returned. The step is stale if no frame of
/// its size has been presented by the first refresh after that.
fn is_stale(step: &ResizeStep, frames: &[FrameRecord]) -> bool {
    let refresh = Refreshes { period: RATE.recip() }.first_after(step.ended);
    !frames.iter().any(|frame| frame.size == step.size && (step.began..=refresh).contains(&frame.presented))
}

fn judge(table: &Table) -> Vec<Verdict> {
    vec![
        table.at_least(delivered(), 99.0),
        table.against_best(worst_error(), Contender::is_single_threaded, Rule::Times(0.5)),
        table.against(worst_error(), WINIT_THREAD, Rule::NoWorse),
        table.under(stale(), 1.0),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_is_stale_unless_its_size_is_presented_before_the_next_refresh() {
        let step = ResizeStep { began: 1.001, ended: 1.002, size: (2, 2) };
        let stale =
            |presented, size| is_stale(&step, &[FrameRecord { presented, size, ..Default::default() }]);
        assert!(!stale(1.008, (2, 2)));
        assert!(stale(1.009, (2, 2)), "after the refresh");
        assert!(stale(1.008, (1, 1)), "the old size");
        assert!(stale(0.5, (2, 2)), "an earlier visit to the size");
    }
}
