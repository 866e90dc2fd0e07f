//! `cargo xtask bench`: builds the benchmark in `bench/`, and runs it on private desktops.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::cargo::Cargo;
use crate::desktop::{Desktop, Kind};
use crate::process::{self, NO_LIMIT};
use crate::setup::packages;

pub const MANIFEST: &str = "--manifest-path=bench/Cargo.toml";
const WORKSPACE: [&str; 3] = ["--release", MANIFEST, "--target-dir=bench/target"];
const DRIVER: &str = "--bin=freewheel-bench";
const HOST_DRIVER: &str = "bench/target/release/freewheel-bench";

/// The one scenario that runs the compiler instead of a window.
const BUILD: &str = "build";

#[derive(clap::Args)]
pub struct Options {
    /// modal, mouse, display, waiting, idle, fast, windows, keys or calls; or, by itself, build or bevy
    /// [default: all but those two, and on X11 without display, windows and keys].
    scenarios: Vec<String>,
    /// Where to run [default: Wine and X11 on Linux, and the real desktop on Windows].
    #[arg(long, value_name = "DESKTOP")]
    on: Option<Kind>,
    /// Fail if a target is missed.
    #[arg(long)]
    check: bool,
    /// How often to run each contender [default: 5].
    #[arg(long, value_name = "N")]
    repeats: Option<String>,
    /// Make every measured phase this many times as long.
    #[arg(long, value_name = "FACTOR")]
    length: Option<String>,
    /// Run only these contenders, such as `freewheel,sdl-tuned`.
    #[arg(long, value_name = "NAMES")]
    only: Option<String>,
}

impl Options {
    /// The driver checks them.
    fn arguments(&self) -> Vec<String> {
        let valued = [("repeats", &self.repeats), ("length", &self.length), ("only", &self.only)];
        let valued =
            valued.into_iter().filter_map(|(name, value)| Some(format!("--{name}={}", value.as_ref()?)));
        self.scenarios.iter().cloned().chain(valued).chain(self.check.then(|| "--check".into())).collect()
    }

    fn times_the_build(&self) -> bool {
        self.scenarios.iter().any(|scenario| scenario == BUILD)
    }
}

pub fn run(options: &Options) -> Result<()> {
    if options.scenarios.iter().any(|scenario| scenario == "bevy") {
        ensure!(options.arguments().len() == 1 && options.on.is_none(), "run `bevy` by itself");
        return crate::bevy::measure();
    }
    ensure!(options.on != Some(Kind::Wayland), "the benchmark runs under Wine, on X11 and on Windows");
    ensure!(!options.times_the_build() || options.scenarios.len() == 1, "run `{BUILD}` by itself");
    let kinds = match options.on {
        Some(kind) => vec![kind],
        None if cfg!(windows) => vec![Kind::Wine],
        None => vec![Kind::Wine, Kind::X11],
    };
    // Everything is compiled first, so that the measuring is one stretch with nothing to attend to.
    let cargos = kinds.iter().map(|&kind| prepare(kind, options)).collect::<Result<Vec<_>>>()?;
    let (mut summaries, mut passed) = (Vec::new(), true);
    for (kind, cargo) in kinds.into_iter().zip(cargos) {
        let name = match kind {
            Kind::Wine if cfg!(windows) => "windows",
            Kind::Wine => "wine",
            _ => "x11",
        };
        eprintln!("==> Benchmark on {name}");
        let folder = format!("target/bench/{name}");
        let summary = Path::new(&folder).join("summary.txt");
        _ = fs::remove_file(&summary);
        let outcome = measure(kind, &cargo, options, &folder);
        process::check_interrupt()?;
        passed &= outcome.is_ok();
        // A driver that wrote no summary did not merely miss a target.
        let summary = fs::read_to_string(summary).or_else(|missing| outcome.and(Err(missing.into())))?;
        summaries.push(format!("{name}: {summary}"));
    }
    ensure!(passed, summaries.join("; "));
    println!("{}", summaries.join("; "));
    Ok(())
}

/// The peers' C libraries take minutes to build, and clippy needs neither. For docs.rs they are left out.
pub fn clippy(cargo: &Cargo) -> Result<()> {
    let args = ["clippy", MANIFEST, "--workspace", "--all-targets", "--all-features", "--", "-Dwarnings"];
    process::run(cargo.command(args).env("DOCS_RS", "1"), NO_LIMIT)
}

fn prepare(kind: Kind, options: &Options) -> Result<Cargo> {
    let cargo = kind.cargo()?;
    if options.times_the_build() {
        Cargo::host().build(["build", DRIVER].iter().chain(&WORKSPACE))?;
        return Ok(cargo);
    }
    if cfg!(target_os = "linux") {
        let toolchain = if kind == Kind::Wine { packages::MINGW_CXX } else { packages::X11_HEADERS };
        packages::ensure(&[packages::CMAKE, toolchain])?;
    }
    cargo.build(["build"].iter().chain(&WORKSPACE))?;
    Ok(cargo)
}

fn measure(kind: Kind, cargo: &Cargo, options: &Options, folder: &str) -> Result<()> {
    let mut command = cargo.command(["run", "--quiet", DRIVER].iter().chain(&WORKSPACE).chain(&["--"]));
    let mut desktop = None;
    if options.times_the_build() {
        // The driver runs here, and the cargo that it starts inherits the target.
        let settings = command;
        command = Command::new(HOST_DRIVER);
        command.envs(settings.get_envs().filter_map(|(name, value)| Some((name, value?))));
    } else {
        desktop.insert(Desktop::start(kind)?).enter(&mut command);
    }
    process::run(command.args(options.arguments()).args(["--out", folder]), NO_LIMIT)
}
