//! `cargo xtask on`: one cargo command on a private desktop.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use crate::cargo::Cargo;
use crate::desktop::{Desktop, Kind};
use crate::process::{self, NO_LIMIT, Process, RUN_LIMIT};

#[derive(clap::Args)]
pub struct Options {
    desktop: Kind,
    /// Save the screen as a PNG file, then end the command.
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// When to take the screenshot, counted from the start of the built program.
    #[arg(long, value_name = "SECONDS", default_value = "3", value_parser = seconds, requires = "screenshot")]
    after: Duration,
    /// End the command as hung after this long [default: 20 minutes].
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// What to pass to cargo, such as `run --example demo`.
    #[arg(last = true, required = true, value_name = "CARGO ARGS")]
    args: Vec<String>,
}

fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

pub fn run(options: &Options) -> Result<()> {
    let cargo = options.desktop.cargo()?;
    build_ahead(&cargo, &options.args)?;
    let desktop = Desktop::start(options.desktop)?;
    let mut program = Process::spawn(desktop.enter(&mut cargo.command(&options.args)))?;
    let Some(file) = &options.screenshot else {
        return program.finish(options.timeout.unwrap_or(RUN_LIMIT));
    };
    let start = Instant::now();
    process::poll("the screenshot", NO_LIMIT, || match program.exit_status()? {
        Some(status) => bail!("the command ended before the screenshot ({status})"),
        None => Ok((start.elapsed() >= options.after).then_some(())),
    })?;
    desktop.screenshot(file, None)?;
    println!("Saved {}", file.display());
    Ok(())
}

/// Compiles what `args` will run, so that neither the desktop nor the time limit waits for the compiler.
fn build_ahead(cargo: &Cargo, args: &[String]) -> Result<()> {
    let args: Vec<&str> = args.iter().map(String::as_str).take_while(|&arg| arg != "--").collect();
    match args.as_slice() {
        ["run", rest @ ..] => cargo.build([&["build"], rest].concat()),
        ["test" | "bench", rest @ ..] if !rest.contains(&"--doc") => {
            cargo.build([&args[..], &["--no-run"]].concat())?;
            if !rest.iter().any(|arg| ["--lib", "-p", "--package"].contains(arg)) {
                build_examples(cargo, rest)?;
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

/// Integration tests launch the examples, but `cargo test --test NAME` does not build them.
fn build_examples(cargo: &Cargo, test_args: &[&str]) -> Result<()> {
    let shared = test_args.iter().copied().filter(|arg| ["--release", "--all-features"].contains(arg));
    if let Err(error) = cargo.build(["build", "--examples", "--keep-going"].into_iter().chain(shared)) {
        process::check_interrupt()?;
        eprintln!("warning: {error}; a test that launches an example may find an old one, or none");
    }
    Ok(())
}
