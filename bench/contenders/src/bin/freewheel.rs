//! freewheel: the loop of its README.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use freewheel::{App, Capability, EventKind, Frame, Grab, Pace, PhysicalSize, WindowOptions};
use workload::{IDLE_TITLE, POSITION, SIZE, Style, TITLE, game, os};

/// Enough kicks for a steady median, far enough apart for each to be answered.
const KICK_TRIALS: usize = 15;
const KICK_SPACING: Duration = Duration::from_millis(1);

fn main() -> Result<()> {
    let setup = game().setup;
    freewheel::run(|mut app| {
        let options = |title| WindowOptions::new(title).size(PhysicalSize::<u32>::from(SIZE));
        let _idle: Vec<_> = (0..setup.idle_windows)
            .map(|_| app.create_window(options(IDLE_TITLE)))
            .collect::<Result<_, _>>()?;
        let window = app.create_window(options(TITLE).position(POSITION.into()))?;
        match setup.style {
            Style::Documented => {}
            Style::KickOff => app.set_kick(false),
            Style::SpinOff => app.set_spin(false),
            Style::TextInput => window.set_text_input(true)?,
            Style::SwapChainWait => app.set_swap_chain_wait(&window, |limit| game().wait_for_room(limit)),
            other => bail!("freewheel has no {other:?} loop"),
        }
        let handle = app.handle().clone();
        game().set_waker(move || handle.wake());

        let (mut pace, mut reported, mut kick_cost) = (None, None, Duration::ZERO);
        loop {
            if pace.replace(game().pace()) != pace {
                app.handle().set_pace(translate(game().pace()))?;
            }
            if game().should_lock() {
                window.set_grab(Grab::Locked)?;
                if setup.style != Style::KickOff && app.handle().supports(Capability::Kick) {
                    kick_cost = cost_of_kick(&mut app);
                }
            }
            let frame = app.next_frame()?;
            note_wait(&frame, kick_cost);
            take_input(&frame);
            if let Some(drawable) = frame.drawable(&window) {
                game().input().size = drawable.size().into();
                game().frame();
                drawable.presented();
            }
            if let Some(shown) = game().feedback().filter(|&shown| reported.replace(shown) != Some(shown)) {
                // The game counts only the frames that it drew.
                let skipped = frame.time().index + 1 - game().frames();
                frame.handle().report_displayed(shown.frame + skipped, os::instant(shown.at));
            }
        }
    })
}

fn translate(pace: workload::Pace) -> Pace {
    match pace {
        workload::Pace::Rate(rate) => Pace::Rate(rate),
        workload::Pace::Unlimited => Pace::Unlimited,
        workload::Pace::Display(_) => Pace::LateStart,
        workload::Pace::OnDemand => Pace::OnDemand,
    }
}

/// `next_frame` kicks before its sleep ends, where no clock of ours can see it. So each frame is charged
/// what a kick costs by itself.
fn cost_of_kick(app: &mut App) -> Duration {
    let mut costs = [(); KICK_TRIALS].map(|()| {
        os::nap(KICK_SPACING);
        let start = Instant::now();
        app.kick();
        start.elapsed()
    });
    costs.sort();
    costs[KICK_TRIALS / 2]
}

/// All since the end of the sleep is input time: the wait for the kick, and taking the batch.
fn note_wait(frame: &Frame<'_>, kick_cost: Duration) {
    let stats = frame.stats();
    let since_sleep = frame.handle().now() - frame.time().start + stats.input_wait;
    game().woke_at(Instant::now() - since_sleep, stats.wake_lateness, kick_cost);
}

fn take_input(frame: &Frame<'_>) {
    for event in frame.events() {
        match &event.kind {
            EventKind::RawMotion(delta) => game().input().add_motion(delta.x),
            EventKind::Key(key) if key.pressed => game().input().key_presses += 1,
            EventKind::Text(text) => game().input().characters += text.chars().count() as u64,
            _ => {}
        }
    }
}
