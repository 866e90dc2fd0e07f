//! `cargo xtask test`: every suite, each where it needs to run.

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::cargo::{Cargo, target_dir};
use crate::desktop::{Desktop, Kind};
use crate::process::{self, RUN_LIMIT};
use crate::setup::packages;

#[derive(clap::Args)]
pub struct Options {
    /// Run just this suite. May be repeated.
    #[arg(long, value_name = "SUITE")]
    only: Vec<Suite>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Suite {
    /// Everything that needs no desktop.
    Plain,
    /// The model checks of the state that threads share.
    Loom,
    /// The Windows build: under Wine, or on the real desktop on Windows.
    #[value(alias = "windows")]
    Wine,
    /// The desktop tests on Xvfb with openbox.
    X11,
    /// The desktop tests on weston.
    Wayland,
    /// The GPU examples, on each of those desktops.
    Gpu,
}

/// The library, and the rig, whose own tests show that its input and gestures work on this desktop.
const DESKTOP_PACKAGES: [&str; 4] = ["-p", "freewheel", "-p", "freewheel-rig"];
/// Always built alone: beside another package, shared features would differ and wgpu would be built again.
const GPU_EXAMPLES: &str = "freewheel-gpu-examples";

pub fn run(options: &Options) -> Result<()> {
    let suites = match options.only.as_slice() {
        [] if cfg!(target_os = "linux") => Suite::value_variants(),
        [] if cfg!(windows) => &[Suite::Plain, Suite::Loom, Suite::Wine, Suite::Gpu],
        [] => &[Suite::Plain, Suite::Loom],
        chosen => chosen,
    };
    crate::setup::packages::ensure_all_features()?;
    let mut outcomes = Vec::new();
    for suite in suites {
        eprintln!("==> Testing: {}", suite.name());
        outcomes.push(suite.run());
        process::check_interrupt()?;
    }
    for (suite, outcome) in suites.iter().zip(&outcomes) {
        match outcome {
            Ok(()) => println!("{:8} passed", suite.name()),
            Err(error) => println!("{:8} FAILED: {error:#}", suite.name()),
        }
    }
    ensure!(outcomes.iter().all(Result::is_ok), "not every suite passed");
    Ok(())
}

impl Suite {
    fn name(self) -> String {
        match self {
            Self::Wine if cfg!(windows) => "windows".into(),
            _ => format!("{self:?}").to_lowercase(),
        }
    }

    fn run(self) -> Result<()> {
        match self {
            Self::Plain => without_desktop(
                &Cargo::host(),
                &["test", "--workspace", "--all-features", "--exclude", GPU_EXAMPLES],
            ),
            Self::Loom => under_loom(),
            Self::Wine => on_desktop(Kind::Wine, &DESKTOP_PACKAGES, "--tests", &["--include-ignored"]),
            Self::X11 => on_desktop(Kind::X11, &DESKTOP_PACKAGES, "--test=*", &["--ignored"]),
            Self::Wayland => on_desktop(Kind::Wayland, &DESKTOP_PACKAGES, "--test=*", &["--ignored"]),
            Self::Gpu => gpu_examples(),
        }
    }
}

fn without_desktop(cargo: &Cargo, args: &[&str]) -> Result<()> {
    cargo.build([args, &["--no-run"]].concat())?;
    process::run(cargo.command(args).arg("--no-fail-fast"), RUN_LIMIT)
}

fn under_loom() -> Result<()> {
    // Its own folder, or the flag would rebuild everything on each switch.
    let folder = format!("--target-dir={}", target_dir().join("loom").display());
    let (cargo, args) = (Cargo::host().with_flag("--cfg=loom"), ["test", &folder, "--lib", "loom"]);
    without_desktop(&cargo, &args)?;
    // A filter that matches nothing passes too.
    let listing = cargo.command(args).args(["--", "--list"]).output()?.stdout;
    ensure!(String::from_utf8_lossy(&listing).contains(": test"), "no test has `loom` in its path");
    Ok(())
}

fn gpu_examples() -> Result<()> {
    let test = |kind, filter| on_desktop(kind, &["-p", GPU_EXAMPLES], "--test=*", filter);
    if cfg!(windows) {
        println!("NOT TESTED: wgpu and OpenGL, because Windows comes with no software driver for them");
        return test(Kind::Wine, &["--ignored", "d3d11"]);
    }
    packages::ensure(&[packages::MESA])?;
    [Kind::Wine, Kind::X11, Kind::Wayland].into_iter().try_for_each(|kind| test(kind, &["--ignored"]))
}

fn on_desktop(kind: Kind, packages: &[&str], targets: &str, filter: &[&str]) -> Result<()> {
    let cargo = kind.cargo()?;
    let select = |verb, targets| [&[verb, "--all-features", targets], packages].concat();
    cargo.build(select("build", "--examples"))?;
    cargo.build([select("test", targets), vec!["--no-run"]].concat())?;
    let desktop = Desktop::start(kind)?;
    let mut command = cargo.command(select("test", targets));
    process::run(desktop.enter(command.args(["--no-fail-fast", "--"]).args(filter)), RUN_LIMIT)
}
