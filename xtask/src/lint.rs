//! `cargo xtask lint`: formatting, clippy and rustdoc for every platform.

use anyhow::{Result, ensure};

use crate::cargo::Cargo;
use crate::setup::target::{self, WINDOWS};

/// Each must build alone, as must the library with none.
const FEATURES: [&str; 5] = ["", "clipboard", "gamepad", "replay", "serde"];

/// Targets that no test runs on, and what to check there beside the library.
const TYPE_CHECKED: [(&str, &str); 3] = [
    ("aarch64-apple-darwin", "--example=demo"),
    ("x86_64-pc-windows-msvc", "--all-features"),
    ("i686-pc-windows-msvc", "--all-features"),
];

pub fn run() -> Result<()> {
    crate::setup::packages::ensure_all_features()?;
    eprintln!("==> Formatting");
    Cargo::host().build(["fmt", "--all", "--check"])?;
    Cargo::host().build(["fmt", "--all", "--check", crate::bench::MANIFEST])?;
    lint("this machine", &Cargo::host())?;
    if cfg!(target_os = "linux") {
        lint("Windows", &Cargo::windows()?)?;
    }
    for (target, what) in TYPE_CHECKED {
        type_check(target, what)?;
    }
    check_windows_needs_no_winit()?;
    crate::bevy::lint()
}

fn lint(platform: &str, cargo: &Cargo) -> Result<()> {
    eprintln!("==> Clippy and rustdoc for {platform}");
    cargo.build(["clippy", "--workspace", "--all-targets", "--all-features", "--", "-Dwarnings"])?;
    for feature in FEATURES {
        cargo.build(["clippy", "--package=freewheel", "--lib", "--features", feature, "--", "-Dwarnings"])?;
    }
    crate::bench::clippy(cargo)?;
    cargo.document(["--workspace", "--exclude=xtask", "--lib", "--all-features", "--no-deps"])
}

fn type_check(target: &'static str, what: &str) -> Result<()> {
    eprintln!("==> Type check for {target}");
    if let Err(error) = target::add(target) {
        crate::process::check_interrupt()?;
        println!("NOT CHECKED: {target}, because it cannot be installed here: {error:#}");
        return Ok(());
    }
    Cargo::cross(target).build(["check", "--package=freewheel", "--lib", what])
}

fn check_windows_needs_no_winit() -> Result<()> {
    eprintln!("==> Dependencies of the Windows build");
    let args = ["tree", "--package=freewheel", "--all-features", "--edges=normal,build", "--prefix=none"];
    let shell = xshell::Shell::new()?;
    let tree = xshell::cmd!(shell, "cargo {args...} --target {WINDOWS}").read()?;
    ensure!(
        !tree.lines().any(|line| line.starts_with("winit ")),
        "the Windows build depends on winit: see `cargo tree --target {WINDOWS} --all-features -i winit`"
    );
    Ok(())
}
