//! The soak: a seeded mix of all that a user and a program can do at once, while a watchdog checks the
//! eight promises. `docs/soak.md` says how, and `cargo xtask soak` runs it for longer.
#![cfg(any(windows, target_os = "linux"))]

#[path = "../support/mod.rs"]
mod support;

mod acts;
mod audit;
mod census;
mod director;
mod exit;
mod game;
mod hand;
mod ledger;
#[cfg_attr(windows, path = "win32.rs")]
#[cfg_attr(not(windows), path = "linux.rs")]
mod platform;
mod reset;
mod script;
mod setters;
mod troubles;
mod watchdog;

use std::time::Duration;

use support::allocator::Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The run that is part of `cargo xtask test`.
const DEFAULT_SEED: u64 = 1;
const DEFAULT_SECONDS: u64 = 10;

fn setting(name: &str) -> Option<u64> {
    let text = std::env::var(name).ok()?;
    Some(text.parse().unwrap_or_else(|error| panic!("{name} is `{text}`: {error}")))
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn the_promises_hold_through_a_random_mix_of_everything() {
    if let Some(way) = exit::Way::of_this_process() {
        return way.leave_windows_open();
    }
    let seed = setting("FREEWHEEL_SOAK_SEED").unwrap_or(DEFAULT_SEED);
    let duration = Duration::from_secs(setting("FREEWHEEL_SOAK_SECONDS").unwrap_or(DEFAULT_SECONDS));
    match watchdog::guard(move || director::run(seed, duration)) {
        Ok(report) => println!("\n{report}"),
        Err(failure) => panic!("{failure}\nThe seed was {seed}."),
    }
}
