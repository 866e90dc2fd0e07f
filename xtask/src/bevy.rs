//! The steps for `freewheel-bevy`, which has a workspace of its own so that nothing else builds Bevy.

use anyhow::{Result, ensure};

use crate::cargo::Cargo;
use crate::desktop::{Desktop, Kind};
use crate::process::RUN_LIMIT;
use crate::setup::packages;

const MANIFEST: &str = "--manifest-path=crates/freewheel-bevy/Cargo.toml";
/// The plugin with no renderer, which is about a third of Bevy.
const BARE: [&str; 3] = [MANIFEST, "--package=freewheel-bevy", "--no-default-features"];
/// One selection for every step that has a renderer, so that they all share Bevy's build.
const WHOLE: [&str; 3] = [MANIFEST, "--workspace", "--all-features"];

pub fn lint() -> Result<()> {
    eprintln!("==> Formatting, clippy and rustdoc for Bevy");
    // Not `--all`, which would follow the path dependencies.
    Cargo::host().build(["fmt", "--check", MANIFEST, "-pfreewheel-bevy", "-pfreewheel-bevy-demo"])?;
    // The renderer takes minutes to check, so once only: for Windows, where the plugin has all its parts.
    let windows = Cargo::windows()?;
    clippy(&windows, WHOLE)?;
    // With the examples, Bevy has the features that clippy has just checked it with.
    windows.document([&WHOLE[..], &["--lib", "--examples", "--no-deps"]].concat())?;
    if cfg!(windows) { Ok(()) } else { clippy(&Cargo::host(), BARE) }
}

fn clippy(cargo: &Cargo, selection: [&str; 3]) -> Result<()> {
    cargo.build([&["clippy"], &selection[..], &["--all-targets", "--", "-Dwarnings"]].concat())
}

pub fn test_headless() -> Result<()> {
    crate::test::without_desktop(&Cargo::host(), &[&["test"], &BARE[..]].concat())
}

/// The demo on each desktop, and what `lint` and `test_headless` leave out.
pub fn test_on_desktops() -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "Bevy's rendering is tested on Linux, with Mesa's software driver");
    for (kind, filter) in [(Kind::Wine, ""), (Kind::X11, ""), (Kind::Wayland, "every_update_is_drawn")] {
        let (cargo, selection) = build_examples(kind)?;
        if kind == Kind::X11 {
            clippy(&cargo, WHOLE)?;
        }
        let test = [&["test", "--tests"], &selection[..]].concat();
        cargo.build([&test[..], &["--no-run"]].concat())?;
        run_on(kind, &cargo, &[&test[..], &["--no-fail-fast", "--", "--include-ignored", filter]].concat())?;
    }
    Ok(())
}

/// The demo on freewheel and on winit, side by side.
pub fn measure() -> Result<()> {
    let (cargo, selection) = build_examples(Kind::Wine)?;
    // `cargo run` finds an example only in a package that is named.
    let selection: Vec<_> = selection.into_iter().filter(|&arg| arg != "--workspace").collect();
    let run = ["run", "--quiet", "--package=freewheel-bevy-demo", "--example=side_by_side"];
    run_on(Kind::Wine, &cargo, &[&run[..], &selection].concat())
}

/// Gives the arguments that select the same build again.
fn build_examples(kind: Kind) -> Result<(Cargo, Vec<&'static str>)> {
    if cfg!(target_os = "linux") {
        packages::ensure(&[packages::MESA])?;
    }
    // The Windows build is also the one that is measured.
    let profile = if kind == Kind::Wine { "--profile=brisk" } else { "--profile=dev" };
    let (cargo, selection) = (kind.cargo()?, [&WHOLE[..], &[profile]].concat());
    cargo.build([&["build", "--examples"], &selection[..]].concat())?;
    Ok((cargo, selection))
}

fn run_on(kind: Kind, cargo: &Cargo, args: &[&str]) -> Result<()> {
    Desktop::start(kind)?.run(&mut cargo.command(args), RUN_LIMIT)
}
