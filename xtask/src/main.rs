//! `cargo xtask`: sets up Wine and X, and runs the tests, the lints and the demo in them.

mod bench;
mod bevy;
mod cargo;
mod demo;
mod desktop;
mod lint;
mod on;
mod process;
mod setup;
mod soak;
mod test;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

/// Project tasks. On Linux each one first installs whatever it is missing.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Show the demo. With no display, compare it with a single-threaded loop and save pictures.
    Demo(demo::Options),
    /// Run the tests: plain, under loom, and on each desktop that this machine can start.
    Test(test::Options),
    /// Check the promises through a long random mix of gestures, input, stalls and panics.
    Soak(soak::Options),
    /// Compare freewheel with winit, SDL3, GLFW and plain Win32 loops.
    Bench(bench::Options),
    /// Check formatting, clippy and rustdoc for every platform.
    Lint,
    /// Run one cargo command on a private desktop.
    On(on::Options),
    /// Install everything now instead of on first use.
    Setup(setup::Options),
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(task: Task) -> Result<()> {
    process::catch_interrupts()?;
    std::env::set_current_dir(cargo::workspace_root())?;
    match task {
        Task::Demo(options) => demo::run(&options),
        Task::Test(options) => test::run(&options),
        Task::Soak(options) => soak::run(&options),
        Task::Bench(options) => bench::run(&options),
        Task::Lint => lint::run(),
        Task::On(options) => on::run(&options),
        Task::Setup(options) => setup::run(&options),
    }
}
