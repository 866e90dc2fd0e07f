//! Installs what a task is missing, and says so.

pub mod packages;
pub mod prefix;
pub mod target;

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use crate::process::{self, NO_LIMIT};

/// Fast enough for the spinner to look alive.
const SPINNER_TICK: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub struct Options {
    /// Build the standard library for Windows from source, as happens when rustup cannot supply it.
    #[arg(long)]
    std_from_source: bool,
}

pub fn run(options: &Options) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "only Linux needs setting up");
    packages::ensure(&[packages::MINGW, packages::WINE, packages::XVFB, packages::X11, packages::WAYLAND])?;
    packages::ensure_all_features()?;
    if options.std_from_source {
        target::build_windows_sysroot()?;
    }
    target::ensure_windows()?;
    prefix::Prefix::take()?;
    println!("Everything is set up. The cache is {}", cache_dir()?.display());
    Ok(())
}

/// Where large things are kept, shared by every checkout of this user.
fn cache_dir() -> Result<PathBuf> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let folder = variable("FREEWHEEL_CACHE")
        .or_else(|| Some(variable("XDG_CACHE_HOME")?.join("freewheel")))
        .or_else(|| Some(std::env::home_dir()?.join(".cache/freewheel")))
        .context("there is no home folder to keep a cache in: set FREEWHEEL_CACHE")?;
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    Ok(std::path::absolute(folder)?)
}

/// Claims `name` in the cache until the file is dropped, or gives `None` if another run has it.
fn try_lock(name: &str) -> Result<Option<File>> {
    let file = File::create(cache_dir()?.join(format!("{name}.lock")))?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error).context("cannot lock a file in the cache"),
    }
}

fn lock(name: &str) -> Result<File> {
    if let Some(file) = try_lock(name)? {
        return Ok(file);
    }
    step(&format!("Waiting for another run to set up {name}"), || {
        process::poll(name, NO_LIMIT, || try_lock(name))
    })
}

/// Announces slow `work`, and shows a spinner while it runs.
fn step<T>(title: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    eprintln!("==> {title}");
    let start = Instant::now();
    let style = ProgressStyle::with_template("    {spinner} {elapsed}")?;
    let spinner = ProgressBar::new_spinner().with_style(style);
    spinner.enable_steady_tick(SPINNER_TICK);
    let outcome = work();
    spinner.finish_and_clear();
    if outcome.is_ok() {
        eprintln!("    done in {} s", start.elapsed().as_secs());
    }
    outcome
}

/// Runs `command` silently, and puts its complaints in the error if it fails.
fn quietly(command: xshell::Cmd<'_>) -> Result<()> {
    let line = command.to_string();
    let output = command.ignore_status().output()?;
    ensure!(output.status.success(), "`{line}` failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    process::check_interrupt()
}

fn on_path(program: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|folder| Path::is_file(&folder.join(program)))
}
