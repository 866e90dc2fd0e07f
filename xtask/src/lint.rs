//! `cargo xtask lint`: formatting, clippy and rustdoc for every platform.

use anyhow::{Result, ensure};

use crate::cargo::Cargo;
use crate::setup::target::{self, MACOS, WINDOWS};

pub fn run() -> Result<()> {
    crate::setup::packages::ensure_all_features()?;
    eprintln!("==> Formatting");
    Cargo::host().build(["fmt", "--all", "--check"])?;
    Cargo::host().build(["fmt", "--all", "--check", "--manifest-path=bench/Cargo.toml"])?;
    lint("this machine", &Cargo::host())?;
    if cfg!(target_os = "linux") {
        lint("Windows", &Cargo::windows()?)?;
    }
    check_macos()?;
    check_windows_needs_no_winit()
}

fn lint(platform: &str, cargo: &Cargo) -> Result<()> {
    eprintln!("==> Clippy and rustdoc for {platform}");
    cargo.build(["clippy", "--workspace", "--all-targets", "--all-features", "--", "-Dwarnings"])?;
    cargo.build(["clippy", "--package=freewheel", "--lib", "--", "-Dwarnings"])?;
    cargo.document(["--workspace", "--exclude=xtask", "--lib", "--all-features", "--no-deps"])
}

fn check_macos() -> Result<()> {
    eprintln!("==> Type check for macOS");
    if let Err(error) = target::add(MACOS) {
        crate::process::check_interrupt()?;
        println!("NOT CHECKED: macOS, because its target cannot be installed here: {error:#}");
        return Ok(());
    }
    Cargo::cross(MACOS).build(["check", "--package=freewheel", "--lib", "--example=demo"])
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
