//! `cargo xtask test`: every suite, each where it needs to run.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::cargo::Cargo;
use crate::desktop::{Desktop, Kind};
use crate::process::{self, RUN_LIMIT};
use crate::setup::packages;

#[derive(clap::Args)]
pub struct Options {
    /// Run just this suite. May be repeated.
    #[arg(long, value_name = "SUITE")]
    only: Vec<Suite>,
    /// Run just Bevy's rendering tests, which no other choice includes. They build Bevy twice.
    #[arg(long, conflicts_with = "only")]
    bevy: bool,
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
    /// The Bevy plugin with no renderer.
    BevyHeadless,
}

/// One selection for every suite. With another, shared features would differ and much would be built again.
const PACKAGES: [&str; 3] = ["--workspace", "--exclude=xtask", "--all-features"];

pub fn run(options: &Options) -> Result<()> {
    if options.bevy {
        return crate::bevy::test_on_desktops();
    }
    let suites = match options.only.as_slice() {
        [] if cfg!(target_os = "linux") => Suite::value_variants(),
        [] if cfg!(windows) => &[Suite::Plain, Suite::Wine, Suite::BevyHeadless],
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
            Self::BevyHeadless => "bevy-headless".into(),
            _ => format!("{self:?}").to_lowercase(),
        }
    }

    fn run(self) -> Result<()> {
        match self {
            Self::Plain => without_desktop(&Cargo::host(), &[&["test"], &PACKAGES[..]].concat())
                .and(without_desktop(&Cargo::host(), &["test", "--package=xtask"])),
            Self::Loom => under_loom(),
            Self::Wine if cfg!(windows) => {
                println!(
                    "NOT TESTED: wgpu and OpenGL, because Windows comes with no software driver for them"
                );
                let filter = ["--include-ignored", "--skip=wgpu", "--skip=opengl", "--skip=egui_demo"];
                on_desktop(Kind::Wine, "--tests", &filter)
            }
            Self::Wine => on_desktop(Kind::Wine, "--tests", &["--include-ignored"]),
            Self::X11 => on_desktop(Kind::X11, "--test=*", &["--ignored"]),
            Self::Wayland => on_desktop(Kind::Wayland, "--test=*", &["--ignored"]),
            Self::BevyHeadless => crate::bevy::test_headless(),
        }
    }
}

pub fn without_desktop(cargo: &Cargo, args: &[&str]) -> Result<()> {
    cargo.build([args, &["--no-run"]].concat())?;
    process::run(cargo.command(args).arg("--no-fail-fast"), RUN_LIMIT)
}

fn under_loom() -> Result<()> {
    // The flag goes to the library alone, so that its dependencies need not be built again.
    let build = [
        "rustc",
        "--package=freewheel",
        "--lib",
        "--profile=test",
        "--all-features",
        "--message-format=json-render-diagnostics",
    ];
    let built = Cargo::host().command(build).args(["--", "--cfg=loom"]).stderr(Stdio::inherit()).output()?;
    let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter::<serde_json::Value>();
    let program =
        messages.filter_map(|message| Some(message.ok()?["executable"].as_str()?.to_owned())).last();
    let program = program.context("the models did not build")?;
    // A filter that matches nothing passes too.
    let listing = Command::new(&program).args(["loom", "--list"]).output()?.stdout;
    ensure!(String::from_utf8_lossy(&listing).contains(": test"), "no test has `loom` in its path");
    process::run(Command::new(&program).arg("loom"), RUN_LIMIT)
}

fn on_desktop(kind: Kind, targets: &str, filter: &[&str]) -> Result<()> {
    let cargo = kind.cargo()?;
    let select = |verb, targets| [&[verb, targets], &PACKAGES[..]].concat();
    if cfg!(target_os = "linux") {
        packages::ensure(&[packages::MESA])?;
    }
    cargo.build(select("build", "--examples"))?;
    cargo.build([select("test", targets), vec!["--no-run"]].concat())?;
    let mut command = cargo.command(select("test", targets));
    Desktop::start(kind)?.run(command.args(["--no-fail-fast", "--"]).args(filter), RUN_LIMIT)
}
