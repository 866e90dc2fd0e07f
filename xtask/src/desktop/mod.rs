//! Private desktops: each has its own Xvfb, and stops all that it started when dropped.

mod screenshot;
mod server;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

pub use screenshot::Area;

use crate::cargo::Cargo;
use crate::process::{self, Process};
use crate::setup::packages;
use crate::setup::prefix::{Prefix, wine};

pub const SCREEN_WIDTH: u16 = 1600;
pub const SCREEN_HEIGHT: u16 = 1000;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Kind {
    /// Wine's virtual desktop, with no window manager. On Windows, the real desktop.
    #[value(alias = "windows")]
    Wine,
    /// Xvfb with openbox.
    X11,
    /// weston inside Xvfb. It puts windows where it likes, and the newest has the focus.
    Wayland,
}

impl Kind {
    /// Builds programs for this desktop.
    pub fn cargo(self) -> Result<Cargo> {
        if self == Self::Wine { Cargo::windows() } else { Ok(Cargo::host()) }
    }
}

/// A running desktop. The fields drop in order: programs before the servers that they use.
pub struct Desktop {
    /// Variables to set for a program on this desktop, or with `None` to remove.
    environment: Vec<(&'static str, Option<OsString>)>,
    prefix: Option<Prefix>,
    clients: Vec<Process>,
    /// Xvfb and the name of its display, unless this is the user's desktop.
    xvfb: Option<(Process, String)>,
    /// For logs and sockets.
    folder: TempDir,
}

impl Desktop {
    /// The desktop that the user is looking at.
    pub fn users_own() -> Result<Self> {
        let folder = server::private_folder()?;
        Ok(Self { environment: Vec::new(), prefix: None, clients: Vec::new(), xvfb: None, folder })
    }

    /// A desktop for tests.
    pub fn start(kind: Kind) -> Result<Self> {
        let mut desktop = Self::users_own()?;
        desktop.set("RUST_TEST_THREADS", "1");
        if cfg!(windows) && kind == Kind::Wine {
            desktop.set("FREEWHEEL_DESKTOP", "windows");
            return Ok(desktop);
        }
        ensure!(cfg!(target_os = "linux"), "this desktop can be started only on Linux");
        desktop.start_xvfb()?;
        match kind {
            Kind::Wine => desktop.start_wine()?,
            Kind::X11 => desktop.start_openbox()?,
            Kind::Wayland => desktop.start_weston()?,
        }
        Ok(desktop)
    }

    /// Makes `command` run on this desktop.
    pub fn enter<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        for (name, value) in &self.environment {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command
    }

    /// Runs `command` on this desktop. If it fails, this shows what the desktop's own programs have to say.
    pub fn run(&mut self, command: &mut Command, limit: Duration) -> Result<()> {
        let outcome = process::run(self.enter(command), limit);
        if outcome.is_err() {
            for status in self.clients.iter_mut().filter_map(|client| client.exit_status().ok().flatten()) {
                eprintln!("A part of the desktop has ended ({status})");
            }
            server::show_last_words(self.folder.path())?;
        }
        outcome
    }

    /// Starts `command` on this desktop and leaves it running, once `ready` finds a value in its output.
    pub fn launch<T>(&mut self, command: &mut Command, ready: impl Fn(&str) -> Option<T>) -> Result<T> {
        let (client, value) = server::start(self.enter(command), self.folder.path(), ready)?;
        self.clients.push(client);
        Ok(value)
    }

    /// Saves `area` of the screen, or all of it, as a PNG file.
    pub fn screenshot(&self, file: &Path, area: Option<Area>) -> Result<()> {
        let (_, display) = self.xvfb.as_ref().context("only a private desktop can be photographed")?;
        screenshot::save(display, area.unwrap_or(Area::SCREEN), file)
            .with_context(|| format!("cannot save a screenshot as {}", file.display()))
    }

    /// Opens Wine's virtual desktop, and has cargo run Windows programs in it.
    pub fn start_wine(&mut self) -> Result<()> {
        let prefix = Prefix::take()?;
        for (name, value) in prefix.environment() {
            self.set(name, value);
        }
        self.prefix = Some(prefix);
        self.set("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", wine());
        self.set("FREEWHEEL_DESKTOP", "wine");
        // Wine opens its desktop for the first window, which rundll32 makes, and closes it soon after the
        // last program. The idle shell keeps it open between tests.
        let mut shell = Command::new(wine());
        shell.args(["cmd", "/k", "start /wait rundll32 & echo opened"]);
        self.launch(&mut shell, |printed| printed.contains("opened").then_some(()))
    }

    fn start_xvfb(&mut self) -> Result<()> {
        packages::ensure(&[packages::XVFB])?;
        let mut xvfb = Command::new("Xvfb");
        // Xvfb picks a free display number, and prints it once it accepts clients.
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0"]);
        xvfb.arg(format!("{SCREEN_WIDTH}x{SCREEN_HEIGHT}x24"));
        let (xvfb, display) = server::start(&mut xvfb, self.folder.path(), |printed| {
            printed.strip_suffix('\n').map(|number| format!(":{number}"))
        })?;
        self.environment.extend([("WAYLAND_DISPLAY", None), ("WAYLAND_SOCKET", None)]);
        self.set("DISPLAY", &display);
        // Mesa's Vulkan would otherwise ask the user's own compositor which GPU to prefer.
        self.set("NODEVICE_SELECT", "1");
        self.set("FREEWHEEL_INJECT_DISPLAY", &display);
        self.xvfb = Some((xvfb, display));
        Ok(())
    }

    fn start_openbox(&mut self) -> Result<()> {
        packages::ensure(&[packages::X11])?;
        self.set("FREEWHEEL_DESKTOP", "x11");
        let mut openbox = Command::new("openbox");
        openbox.args(["--sm-disable", "--startup", "echo managing", "--config-file"]);
        openbox.arg(self.write("openbox.xml", include_str!("openbox.xml"))?);
        // The user's own key bindings and focus rules stay out of the tests.
        openbox.env("XDG_CONFIG_HOME", self.folder.path()).env("XDG_CACHE_HOME", self.folder.path());
        self.launch(&mut openbox, |printed| printed.contains("managing").then_some(()))
    }

    fn start_weston(&mut self) -> Result<()> {
        const SOCKET: &str = "wayland-freewheel";
        packages::ensure(&[packages::WAYLAND, packages::MESA])?;
        let folder = self.folder.path().to_owned();
        self.set("XDG_RUNTIME_DIR", &folder);
        let mut weston = Command::new("weston");
        // Not its pixman renderer, which in version 10 crashes on windows that draw their own frame.
        weston.args(["--backend=x11-backend.so", "--config"]);
        weston.arg(self.write("weston.ini", include_str!("weston.ini"))?);
        weston.args(["--idle-time=0", &format!("--socket={SOCKET}")]);
        weston.args([format!("--width={SCREEN_WIDTH}"), format!("--height={SCREEN_HEIGHT}")]);
        self.launch(&mut weston, |_| folder.join(SOCKET).exists().then_some(()))?;
        self.environment.push(("DISPLAY", None));
        self.set("WAYLAND_DISPLAY", SOCKET);
        self.set("FREEWHEEL_DESKTOP", "wayland");
        Ok(())
    }

    fn write(&self, name: &str, contents: &str) -> Result<PathBuf> {
        let path = self.folder.path().join(name);
        std::fs::write(&path, contents)?;
        Ok(path)
    }

    fn set(&mut self, name: &'static str, value: impl Into<OsString>) {
        self.environment.push((name, Some(value.into())));
    }
}
