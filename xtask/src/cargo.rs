//! Cargo commands for one platform.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Result;

use crate::process::{self, NO_LIMIT};
use crate::setup::target::{self, WINDOWS};

pub fn workspace_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the workspace")
}

pub fn target_dir() -> PathBuf {
    workspace_root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// Which platform to build for, and how.
#[derive(Clone, Default)]
pub struct Cargo {
    target: Option<&'static str>,
    /// Given to both rustc and rustdoc.
    flags: Vec<String>,
}

impl Cargo {
    pub fn host() -> Self {
        Self::default()
    }

    pub fn cross(target: &'static str) -> Self {
        Self { target: Some(target), flags: Vec::new() }
    }

    /// Builds for Windows, after installing what that takes.
    pub fn windows() -> Result<Self> {
        if cfg!(windows) {
            return Ok(Self::host());
        }
        let cargo = Self::cross(WINDOWS);
        Ok(match target::ensure_windows()? {
            Some(sysroot) => cargo.with_flag(format!("--sysroot={}", sysroot.display())),
            None => cargo,
        })
    }

    pub fn with_flag(mut self, flag: impl Into<String>) -> Self {
        self.flags.push(flag.into());
        self
    }

    pub fn command(&self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Command {
        let mut command = Command::new("cargo");
        command.args(args).stdin(Stdio::null());
        if let Some(target) = self.target {
            command.env("CARGO_BUILD_TARGET", target);
        }
        if !self.flags.is_empty() {
            self.pass_flags(&mut command, "RUSTFLAGS");
            self.pass_flags(&mut command, "RUSTDOCFLAGS");
        }
        command
    }

    /// Runs a command that only compiles, and so needs neither a desktop nor a time limit.
    pub fn build(&self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<()> {
        process::run(&mut self.command(args), NO_LIMIT)
    }

    /// Runs `cargo doc`, failing on any warning.
    pub fn document(&self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<()> {
        let mut command = self.command(["doc"]);
        self.clone().with_flag("-Dwarnings").pass_flags(&mut command, "RUSTDOCFLAGS");
        process::run(command.args(args), NO_LIMIT)
    }

    /// Adds our flags to the user's, in the encoded form that allows spaces in paths.
    fn pass_flags(&self, command: &mut Command, variable: &str) {
        let inherited = env::var(variable).unwrap_or_default();
        let flags = inherited.split_whitespace().chain(self.flags.iter().map(String::as_str));
        command.env(format!("CARGO_ENCODED_{variable}"), flags.collect::<Vec<_>>().join("\x1f"));
    }
}
