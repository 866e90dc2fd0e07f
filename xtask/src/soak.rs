//! `cargo xtask soak`: the program in `tests/soak`, for longer and on a harder machine.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::desktop::{Desktop, Kind};
use crate::process::{self, RUN_LIMIT};
use crate::setup::packages;

const TEST: [&str; 5] = ["test", "--quiet", "--all-features", "--package=freewheel", "--test=soak"];

#[derive(clap::Args)]
pub struct Options {
    /// Where to run. May be repeated [default: each desktop that this machine can start].
    #[arg(long, value_name = "DESKTOP")]
    on: Vec<Kind>,
    /// Decides the sequence of actions [default: a random one].
    #[arg(long)]
    seed: Option<u64>,
    /// How long to run on each desktop.
    #[arg(long, default_value_t = 60)]
    seconds: u64,
    /// Run everything on one core, the desktop included.
    #[arg(long)]
    pin: bool,
    /// Keep this many threads spinning meanwhile.
    #[arg(long, value_name = "THREADS", default_value_t = 0)]
    load: usize,
}

pub fn run(options: &Options) -> Result<()> {
    let kinds = match options.on.as_slice() {
        [] if cfg!(windows) => &[Kind::Wine],
        [] => Kind::value_variants(),
        chosen => chosen,
    };
    packages::ensure_all_features()?;
    for kind in kinds {
        kind.cargo()?.build(TEST.into_iter().chain(["--no-run"]))?;
    }
    if options.pin {
        pin_to_one_core()?;
    }
    for _ in 0..options.load {
        std::thread::spawn(|| {
            loop {
                std::hint::spin_loop();
            }
        });
    }

    let seed = options.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000);
    let mut repeats = Vec::new();
    for &kind in kinds {
        let command = options.command_line(kind, seed);
        eprintln!("==> {command}");
        if let Err(error) = soak(kind, seed, options.seconds) {
            process::check_interrupt()?;
            eprintln!("{error:#}");
            repeats.push(command);
        }
    }
    ensure!(repeats.is_empty(), "the soak failed. To repeat its actions:\n{}", repeats.join("\n"));
    Ok(())
}

fn soak(kind: Kind, seed: u64, seconds: u64) -> Result<()> {
    let mut command = kind.cargo()?.command(TEST);
    command.args(["--", "--ignored", "--nocapture"]);
    command.env("FREEWHEEL_SOAK_SEED", seed.to_string()).env("FREEWHEEL_SOAK_SECONDS", seconds.to_string());
    Desktop::start(kind)?.run(&mut command, Duration::from_secs(seconds).saturating_add(RUN_LIMIT))
}

impl Options {
    fn command_line(&self, kind: Kind, seed: u64) -> String {
        let name = kind.to_possible_value().expect("each desktop has a name");
        let pin = if self.pin { " --pin" } else { "" };
        let Self { seconds, load, .. } = self;
        format!(
            "cargo xtask soak --on {} --seed {seed} --seconds {seconds} --load {load}{pin}",
            name.get_name()
        )
    }
}

/// The threads and processes that start after this inherit it.
#[cfg(target_os = "linux")]
fn pin_to_one_core() -> Result<()> {
    let core = core_affinity::get_core_ids().and_then(|mut cores| cores.pop());
    ensure!(core.is_some_and(core_affinity::set_for_current), "cannot pin this process to a core");
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn pin_to_one_core() -> Result<()> {
    anyhow::bail!("--pin works only on Linux; on Windows use `start /affinity 1 cargo xtask soak`")
}
