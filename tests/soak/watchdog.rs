//! Ends the run at the first panic on any thread, or when a job hangs, and tells what led to it.
//!
//! Every check is a panic. The watchdog's own thread never calls the library, so no fault can hold it up.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{panic, thread};

use freewheel::{Event, EventKind};

use crate::reset::PROBE;
use crate::support::Stage;

/// The message of the panics that are part of the script.
pub const PLANNED: &str = "a planned panic";

/// Longer than the rig's patience, so that a wait which can name its cause fails first.
const HANG: Duration = Duration::from_secs(45);
const LOOK_INTERVAL: Duration = Duration::from_millis(50);
const STEPS_KEPT: usize = 8;
const EVENTS_KEPT: usize = 30;

static WATCH: Mutex<Watch> = Mutex::new(Watch::new());

struct Watch {
    fault: Option<String>,
    /// What is under way, and since when.
    jobs: Vec<(String, Instant)>,
    steps: VecDeque<String>,
    events: VecDeque<Event>,
}

impl Watch {
    const fn new() -> Self {
        Self { fault: None, jobs: Vec::new(), steps: VecDeque::new(), events: VecDeque::new() }
    }

    fn verdict(&self, now: Instant) -> Result<(), String> {
        let hung = self.jobs.iter().any(|(_, since)| now.saturating_duration_since(*since) > HANG);
        let fault = self.fault.clone().or(hung.then(|| format!("a job has hung for {HANG:?}")));
        let Some(fault) = fault else { return Ok(()) };
        let events =
            self.events.iter().map(|event| format!("{:?} {:?} {:?}", event.time, event.window, event.kind));
        let jobs = self.jobs.iter().map(|(job, since)| format!("{job}, for {:.1?}", now - *since));
        Err([
            section("The last events", events),
            section("The last steps", self.steps.iter().cloned()),
            section("Under way", jobs),
            format!("The soak failed: {fault}"),
        ]
        .join("\n"))
    }
}

fn section(title: &str, lines: impl Iterator<Item = String>) -> String {
    lines.fold(format!("{title}:"), |text, line| text + "\n  " + &line)
}

fn watch() -> MutexGuard<'static, Watch> {
    WATCH.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `soak` on another thread, which is left behind if it fails.
pub fn guard<T: Send + 'static>(soak: impl FnOnce() -> T + Send + 'static) -> Result<T, String> {
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|panic| {
        if panic.payload_as_str() != Some(PLANNED) {
            watch().fault.get_or_insert_with(|| panic.to_string());
        }
    }));
    let soak = thread::spawn(soak);
    let verdict = loop {
        let finished = soak.is_finished();
        let verdict = watch().verdict(Instant::now());
        if finished || verdict.is_err() {
            break verdict;
        }
        thread::sleep(LOOK_INTERVAL);
    };
    panic::set_hook(usual_hook);
    verdict.map(|()| soak.join().expect("a panic is a fault"))
}

/// Does `work`, which counts as hung if it takes very long.
pub fn job<T>(name: impl Into<String>, work: impl FnOnce() -> T) -> T {
    let job = (name.into(), Instant::now());
    watch().jobs.push(job.clone());
    let result = work();
    watch().jobs.retain(|other| *other != job);
    result
}

pub fn note_step(step: String) {
    keep(&mut watch().steps, step, STEPS_KEPT);
}

pub fn note_events(events: &[Event]) {
    use EventKind::*;
    let is_telling = |event: &&Event| match event.kind {
        Key(key) => ![PROBE, Stage::MARK].contains(&key.code),
        PointerMoved(_) | RawMotion(_) | ModifiersChanged(_) | ThemeChanged(_) | RedrawNeeded | Woken => {
            false
        }
        _ => true,
    };
    events.iter().filter(is_telling).for_each(|event| keep(&mut watch().events, event.clone(), EVENTS_KEPT));
}

fn keep<T>(latest: &mut VecDeque<T>, item: T, room: usize) {
    if latest.len() == room {
        latest.pop_front();
    }
    latest.push_back(item);
}

#[test]
fn a_job_that_hangs_is_named_with_the_steps_before_it() {
    let (mut watch, start) = (Watch::new(), Instant::now());
    watch.jobs.push(("Setters".into(), start));
    watch.steps.push_back("41: Flood".into());
    assert_eq!(watch.verdict(start + HANG), Ok(()));
    let failure = watch.verdict(start + 2 * HANG).unwrap_err();
    assert!(["has hung", "Setters", "41: Flood"].iter().all(|part| failure.contains(part)), "{failure}");
}
