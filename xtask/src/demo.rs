//! `cargo xtask demo`: shows the demo, or with no display tours it and reports.

use std::process::Command;

use anyhow::{Result, ensure};

use crate::cargo::{Cargo, target_dir};
use crate::desktop::{Area, Desktop, Kind};
use crate::process::{self, NO_LIMIT, RUN_LIMIT};

#[derive(clap::Args)]
pub struct Options {
    /// Run the Windows build under Wine on your display.
    #[arg(long)]
    windows: bool,
    /// Draw from a single-threaded loop, to show the freeze. Implies --windows.
    #[arg(long)]
    naive: bool,
    /// Perform the gestures on both loops and report, as happens when there is no display.
    #[arg(long, conflicts_with_all = ["windows", "naive"])]
    tour: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let wants_wine = (options.windows || options.naive) && !cfg!(windows);
    let has_display = !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
    if options.tour || !has_display {
        return tour();
    }
    let cargo = if wants_wine { Cargo::windows()? } else { Cargo::host() };
    cargo.build(["build", "--example=demo"])?;
    let mut desktop = Desktop::users_own()?;
    if wants_wine {
        ensure!(is_set("DISPLAY"), "Wine needs an X display, such as Xwayland's, and DISPLAY is not set");
        desktop.start_wine()?;
    }
    let mut demo = cargo.command(["run", "--quiet", "--example=demo", "--"]);
    process::run(desktop.enter(demo.args(options.naive.then_some("--naive"))), NO_LIMIT)
}

fn tour() -> Result<()> {
    const TOUR: [&str; 3] = ["--package=freewheel-rig", "--features=tour", "--bin=tour"];
    let cargo = Cargo::windows()?;
    cargo.build(["build", "--example=demo"])?;
    cargo.build(["build"].iter().chain(&TOUR))?;
    let tour = |verb: &str| -> Command {
        cargo.command(["run", "--quiet"].iter().chain(&TOUR).chain(&["--", verb]))
    };

    let plot = target_dir().join("frame-times.png");
    process::run(Desktop::start(Kind::Wine)?.enter(tour("measure").arg(&plot)), RUN_LIMIT)?;
    println!("Plot:       {}", plot.display());

    // A run of its own, so that reading the screen cannot disturb the measurement.
    if !cfg!(windows) {
        let mut desktop = Desktop::start(Kind::Wine)?;
        let window = desktop.launch(&mut tour("pose"), parse_area)?;
        let screenshot = target_dir().join("demo.png");
        desktop.screenshot(&screenshot, Some(window))?;
        println!("Screenshot: {}", screenshot.display());
    }
    Ok(())
}

fn parse_area(printed: &str) -> Option<Area> {
    let [x, y, width, height] = *printed.strip_suffix('\n')?.split_whitespace().collect::<Vec<_>>() else {
        return None;
    };
    Some(Area {
        x: x.parse().ok()?,
        y: y.parse().ok()?,
        width: width.parse().ok()?,
        height: height.parse().ok()?,
    })
}
