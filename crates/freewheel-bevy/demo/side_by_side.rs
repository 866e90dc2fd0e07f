//! Measures `bevy_demo` on freewheel and on winit, in turns, and prints a Markdown table.
//!
//! Run it with `cargo xtask bench bevy`, on a machine that is doing nothing else.

#[cfg(not(windows))]
fn main() -> std::process::ExitCode {
    eprintln!("The gestures exist only on Windows and under Wine: run `cargo xtask bench bevy`.");
    std::process::ExitCode::FAILURE
}

#[cfg(windows)]
fn main() {
    windows::main();
}

#[cfg(windows)]
mod windows {
    use std::thread::sleep;
    use std::time::{Duration, Instant};

    use freewheel_rig::{self as rig, Desktop, Gesture};
    use launcher::{Demo, Plugin};

    const REPEATS: usize = 3;
    const PHASE: Duration = Duration::from_millis(1500);
    const MOUSE_RATE: f64 = 8000.0;
    /// The mouse goes this many pixels one way and then back, and so stays in the window.
    const MOUSE_SWING: u32 = 40;

    /// One phase of one run.
    struct Reading {
        frames_per_second: f64,
        longest_gap: f64,
        /// How much `Time::delta` changes from one update to the next, on average.
        jitter: f64,
    }

    pub fn main() {
        let desktop = Desktop::take();
        let (mut runs, mut mouse_rates) = ([Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
        for turn in 0..2 * REPEATS {
            // A, B, B, A, and so on, so that neither always goes first.
            let side = turn.div_ceil(2) % 2;
            let (readings, mouse_rate) = run(&desktop, [Plugin::Freewheel, Plugin::Winit][side]);
            runs[side].push(readings);
            mouse_rates[side].push(mouse_rate);
        }

        println!(
            "| Median of {REPEATS} runs: freewheel / winit | Frames a second | Longest gap (ms) | Jitter of `Time::delta` (ms) |"
        );
        println!("|---|---|---|---|");
        let gestures = Gesture::ALL.map(|gesture| format!("`{gesture:?}`"));
        for (phase, name) in
            ["At rest", "8 kHz mouse"].into_iter().chain(gestures.iter().map(String::as_str)).enumerate()
        {
            let cell = |figure: fn(&Reading) -> f64, digits: usize| {
                let medians = runs.each_ref().map(|runs| median(runs.iter().map(|run| figure(&run[phase]))));
                medians
                    .map(|value| if value.is_nan() { "-".into() } else { format!("{value:.digits$}") })
                    .join(" / ")
            };
            let cells =
                [cell(|it| it.frames_per_second, 0), cell(|it| it.longest_gap, 0), cell(|it| it.jitter, 2)];
            println!("| {name} | {} |", cells.join(" | "));
        }
        let [ours, theirs] = mouse_rates.map(|rates| median(rates.into_iter()));
        println!("\nThe mouse achieved {ours:.0} / {theirs:.0} reports a second.");
    }

    /// The reading of each phase, and the rate that the mouse achieved.
    fn run(desktop: &Desktop, plugin: Plugin) -> (Vec<Reading>, f64) {
        let demo = Demo::start(plugin);
        let window = rig::find_window(demo.title);
        rig::focus(window);
        let (x, y) = rig::client_rect(window).center();
        desktop.pointer_to(x, y);
        sleep(PHASE);

        let mut reports = 0;
        let mut phases = vec![timed(|| sleep(PHASE)), timed(|| reports = shake_mouse(desktop))];
        for gesture in Gesture::ALL {
            demo.await_frames(5);
            let mut active = gesture.begin(desktop, window);
            phases.push(timed(|| active.keep_up(PHASE)));
            active.end();
        }
        demo.await_frames(5);
        let readings = phases.into_iter().map(|(from, to)| read(&demo, from, to)).collect();
        rig::request_close(window);
        demo.expect_success();
        (readings, f64::from(reports) / PHASE.as_secs_f64())
    }

    fn timed(phase: impl FnOnce()) -> (Instant, Instant) {
        let from = Instant::now();
        phase();
        (from, Instant::now())
    }

    /// Says how many reports it sent. Those that fall due during a sleep go together after it.
    fn shake_mouse(desktop: &Desktop) -> u32 {
        let (start, mut sent) = (Instant::now(), 0);
        while start.elapsed() < PHASE {
            // Even a sleep of zero gives the processor away.
            if let Some(early) =
                Duration::from_secs_f64(f64::from(sent) / MOUSE_RATE).checked_sub(start.elapsed())
            {
                sleep(early);
            }
            desktop.pointer_by(if (sent / MOUSE_SWING).is_multiple_of(2) { 1 } else { -1 }, 0);
            sent += 1;
        }
        sent
    }

    fn read(demo: &Demo, from: Instant, to: Instant) -> Reading {
        let updates = demo.updates(from, to);
        let changes: Vec<_> =
            updates.array_windows().map(|[last, next]| (next.delta - last.delta).abs()).collect();
        Reading {
            frames_per_second: demo.drawn.count(from, to) as f64 / (to - from).as_secs_f64(),
            longest_gap: demo.drawn.longest_gap(from, to).as_secs_f64() * 1000.0,
            jitter: changes.iter().sum::<f64>() / changes.len() as f64 * 1000.0,
        }
    }

    fn median(values: impl Iterator<Item = f64>) -> f64 {
        let mut values: Vec<_> = values.collect();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    }
}
