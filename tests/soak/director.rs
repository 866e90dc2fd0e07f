//! Takes the script step by step: starts each act with its troubles, and judges the outcome.

use std::fmt;
use std::sync::Mutex;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use fastrand::Rng;
use freewheel::{App, Code};
use freewheel_rig::{Desktop, PATIENCE};

use crate::acts::{User, check_text};
use crate::census::Census;
use crate::game::{Display, Game, Order};
use crate::hand::can_hold_keys;
use crate::ledger::Ledger;
use crate::platform::{Gesture, Native};
use crate::reset::{catch_up, reset};
use crate::script::{self, Act, Ending, ROUND, Step, Trouble};
use crate::support::{Log, wakes};
use crate::troubles;
use crate::watchdog::{self, job};

/// Threads and windows take a moment to go after their last handle.
const CENSUS_DELAY: Duration = Duration::from_millis(200);

/// What lasts for the whole run.
pub struct World {
    pub display: Display,
    /// An app that is never dropped, so that what it keeps of past windows shows as a leak.
    pub lifelong: Mutex<App>,
    desktop: Desktop,
}

#[derive(Default)]
pub struct Report {
    elapsed: Duration,
    steps: usize,
    troubles: usize,
    gestures: usize,
    apps: usize,
    frames: u64,
    /// Presses and releases, sent and received.
    exact: (usize, usize),
    diverted: (usize, usize),
    start: Census,
    /// Tells what only warms up from what keeps growing.
    halfway: Census,
    end: Census,
}

struct Director<'a> {
    world: &'a World,
    /// `None` from an ending until the next step.
    running: Option<(Game, JoinHandle<()>)>,
    report: Report,
}

/// Runs whole rounds until `duration` has passed.
pub fn run(seed: u64, duration: Duration) -> Report {
    let began = Instant::now();
    wakes::start_counting();
    let lifelong = job("the first app", || App::new().unwrap());
    let display = Display::new(lifelong.handle().clone()).unwrap();
    let world = World { display, lifelong: lifelong.into(), desktop: Desktop::take() };
    let mut director = Director { world: &world, running: None, report: Report::default() };
    director.warm_up();
    for (index, step) in script::steps(seed).enumerate() {
        watchdog::note_step(format!(
            "{index}, at {:.1?}: {:?} with {:?}",
            began.elapsed(),
            step.act,
            step.troubles
        ));
        director.take(&step);
        if (index + 1) % ROUND == 0 {
            director.check_for_leaks();
            if director.report.halfway == Census::default() && began.elapsed() >= duration / 2 {
                director.report.halfway = director.report.end;
            }
            if began.elapsed() >= duration {
                break;
            }
        }
    }
    Report { elapsed: began.elapsed(), ..director.report }
}

impl Director<'_> {
    /// Starts what the system keeps for the whole process, before the first census.
    fn warm_up(&mut self) {
        use Trouble::*;
        watchdog::note_step("warming up".into());
        self.take(&Step {
            act: Act::Flood,
            troubles: vec![Setters, Toggles, Panics, HiddenWindows],
            seed: 0,
        });
        self.end_app();
        thread::sleep(CENSUS_DELAY);
        self.report = Report { start: Census::take(), ..Report::default() };
    }

    fn check_for_leaks(&mut self) {
        self.end_app();
        let (start, began) = (self.report.start, Instant::now());
        loop {
            thread::sleep(CENSUS_DELAY);
            let now = Census::take();
            if now.is_level_with(start) {
                return self.report.end = now;
            }
            assert!(began.elapsed() < PATIENCE, "promise 7: from {start} to {now}");
        }
    }

    fn end_app(&mut self) {
        if let Some(running) = self.running.take() {
            self.report.frames +=
                job("ending the app", || end(running, Ending::Return, &mut Rng::with_seed(0)));
        }
    }

    fn take(&mut self, step: &Step) {
        let world = self.world;
        let running = self.running.take().unwrap_or_else(|| {
            self.report.apps += 1;
            job("starting an app", || Game::start(&world.display))
        });
        let origin = job("resetting the window", || reset(&world.desktop, &running.0));
        let mut user = User { desktop: &world.desktop, origin, rng: Rng::with_seed(step.seed) };
        job(format!("{:?}", step.act), || match step.act {
            Act::End(ending, gesture) => self.end_amid(step, &mut user, running, ending, gesture),
            _ => {
                self.play(step, &mut user, &running.0);
                self.running = Some(running);
            }
        });
        self.report.steps += 1;
        self.report.troubles += step.troubles.len();
    }

    fn play(&mut self, step: &Step, user: &mut User<'_>, game: &Game) {
        let (world, rng) = (self.world, user.rng.fork());
        let amid_troubles =
            |act: &mut dyn FnMut() -> Ledger| amid(world, game.clone(), step, rng.clone(), |_| act());
        match step.act {
            Act::Flood => _ = self.judge(step, game, &amid_troubles(&mut || user.flood())),
            Act::Type => check_text(&self.judge(step, game, &amid_troubles(&mut || user.type_letters(game)))),
            Act::Aim => {
                user.lock_cursor(game);
                self.judge(step, game, &amid_troubles(&mut || user.aim()));
            }
            Act::Hang => {
                let ledger = amid_troubles(&mut || game.while_stalled(|| user.flood()));
                self.judge(step, game, &ledger);
                user.origin = reset(user.desktop, game);
                game.while_stalled(|| user.resize_unaided(game));
                self.report.gestures += 1;
            }
            Act::Gesture(gesture) => {
                // Its release falls into the gesture, where the system may swallow it.
                if can_hold_keys() {
                    user.desktop.key(Code::KeyW, true);
                }
                let mut held = user.grip(gesture, game);
                amid(world, game.clone(), step, rng, |_| {
                    user.drag(&mut held);
                    user.desktop.key(Code::KeyW, false);
                    game.until_frames_flow("promise 1: frames flow while the user holds the window");
                    game.flush_wishes();
                });
                if step.diverts_input() {
                    // The keys that end a gesture must reach its window.
                    _ = game.window.request_focus();
                    game.flush_wishes();
                    drop(held);
                } else {
                    held.end();
                }
                self.report.gestures += 1;
            }
            Act::Steady => user.play_steadily(game),
            Act::Idle => user.idle(game),
            Act::End(..) => unreachable!("an ending consumes the game"),
        }
    }

    fn end_amid(
        &mut self,
        step: &Step,
        user: &mut User<'_>,
        (game, thread): (Game, JoinHandle<()>),
        ending: Ending,
        gesture: Option<Gesture>,
    ) {
        let (native, mut rng) = (Native::of(&game.window), user.rng.fork());
        let mut held = gesture.map(|gesture| user.grip(gesture, &game));
        self.report.gestures += usize::from(held.is_some());
        self.report.frames += amid(self.world, game, step, rng.fork(), |game| {
            thread::scope(|scope| {
                scope.spawn(|| match &mut held {
                    Some(held) => user.drag(held),
                    None => drop(user.flood()),
                });
                troubles::pause(&mut rng, 150);
                end((game, thread), ending, &mut rng)
            })
        });
        // The user has not let go.
        native.into_iter().for_each(Native::await_end);
    }

    /// Holds what arrived against what was sent, and returns the former.
    fn judge(&mut self, step: &Step, game: &Game, ledger: &Ledger) -> Log {
        let (log, verdict, total);
        if step.diverts_input() {
            game.flush_wishes();
            game.until_frames_flow("promise 1: frames flow");
            log = game.take_log();
            (verdict, total) = (ledger.check_diverted(&log), &mut self.report.diverted);
        } else {
            log = catch_up(&self.world.desktop, game);
            (verdict, total) = (ledger.check_exact(&log), &mut self.report.exact);
        }
        verdict.unwrap_or_else(|fault| panic!("promise 4: {fault}"));
        let (sent, received) = ledger.counts(&log);
        *total = (total.0 + sent, total.1 + received);
        log
    }
}

/// Does `act` while each of the step's troubles is made on a thread of its own.
fn amid<T>(world: &World, game: Game, step: &Step, mut rng: Rng, act: impl FnOnce(Game) -> T) -> T {
    thread::scope(|scope| {
        for &trouble in &step.troubles {
            let (game, mut rng) = (game.clone(), rng.fork());
            scope.spawn(move || {
                job(format!("{trouble:?}"), move || troubles::make(trouble, world, &game, &mut rng))
            });
        }
        act(game)
    })
}

/// Ends an app, and says how many frames it ran.
fn end((game, thread): (Game, JoinHandle<()>), ending: Ending, rng: &mut Rng) -> u64 {
    if ending == Ending::WindowFirst {
        game.window.close();
        game.until("promise 4: closing ends each press and interaction", |seen| seen.audit.is_at_rest());
    }
    game.order(if ending == Ending::Panic { Order::Panic } else { Order::Return });
    assert_eq!(thread.join().is_err(), ending == Ending::Panic);
    if ending == Ending::WindowStays {
        game.flush_wishes();
        let exists = Native::of(&game.window).is_none_or(|native| native.exists());
        assert!(exists && !game.window.is_closed(), "promise 6: the window went with its app");
        troubles::storm(crate::setters::toggle, 5, &game.window, rng);
    }
    game.seen().frames
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { elapsed, steps, troubles, gestures, apps, frames, exact, diverted, start, halfway, end } =
            self;
        writeln!(formatter, "Done:      {steps} steps with {troubles} troubles in {elapsed:.0?}")?;
        writeln!(formatter, "           {gestures} gestures, {apps} apps ended, {frames} frames")?;
        writeln!(formatter, "Input:     {} presses and releases sent, {} received", exact.0, exact.1)?;
        writeln!(formatter, "Diverted:  {} sent while the focus moved, {} received", diverted.0, diverted.1)?;
        writeln!(formatter, "At start:  {start}")?;
        writeln!(formatter, "Halfway:   {halfway}")?;
        write!(formatter, "At end:    {end}")
    }
}
