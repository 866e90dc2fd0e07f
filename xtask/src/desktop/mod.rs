//! Private desktops: each has its own Xvfb, and stops all that it started when dropped.

mod screenshot;
mod server;

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

pub use screenshot::Area;

use crate::cargo::Cargo;
use crate::process::Process;
use crate::setup::packages;
use crate::setup::prefix::Prefix;

pub const SCREEN_WIDTH: u16 = 1600;
pub const SCREEN_HEIGHT: u16 = 1000;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Kind {
    /// Wine's virtual desktop, with no window manager. On Windows, the real desktop.
    #[value(alias = "windows")]
    Wine,
    /// Xvfb with openbox.
    X11,
    /// weston's kiosk shell inside Xvfb: each window fills the screen, and the newest has the focus.
    Wayland,
}

impl Kind {
    /// Builds programs for this desktop.
    pub fn cargo(self) -> Result<Cargo> {
        if self == Self::Wine { Cargo::windows() } else { Ok(Cargo::host()) }
    }
}

/// A running desktop. The fields drop in order: clients before the servers that they use.
#[derive(Default)]
pub struct Desktop {
    /// Variables to set for a program on this desktop, or with `None` to remove.
    environment: Vec<(&'static str, Option<OsString>)>,
    prefix: Option<Prefix>,
    clients: Vec<Process>,
    screen: Option<Screen>,
}

struct Screen {
    display: String,
    _xvfb: Process,
    folder: TempDir,
}

impl Desktop {
    pub fn start(kind: Kind) -> Result<Self> {
        let mut desktop = Self::default();
        desktop.set("RUST_TEST_THREADS", "1");
        if cfg!(windows) && kind == Kind::Wine {
            desktop.set("FREEWHEEL_DESKTOP", "windows");
            return Ok(desktop);
        }
        ensure!(cfg!(target_os = "linux"), "this desktop can be started only on Linux");
        let screen = Screen::start()?;
        let (display, folder) = (screen.display.clone(), screen.folder.path().to_owned());
        desktop.screen = Some(screen);
        desktop.environment.extend([("WAYLAND_DISPLAY", None), ("WAYLAND_SOCKET", None)]);
        desktop.set("DISPLAY", &display);
        match kind {
            Kind::Wine => desktop.start_wine(&folder)?,
            Kind::X11 => desktop.start_openbox(&folder)?,
            Kind::Wayland => desktop.start_weston(&folder)?,
        }
        desktop.set("FREEWHEEL_INJECT_DISPLAY", display);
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

    /// Saves `area` of the screen, or all of it, as a PNG file.
    pub fn screenshot(&self, file: &Path, area: Option<Area>) -> Result<()> {
        let screen = self.screen.as_ref().context("only a private desktop can be photographed")?;
        screenshot::save(&screen.display, area.unwrap_or(Area::SCREEN), file)
            .with_context(|| format!("cannot save a screenshot as {}", file.display()))
    }

    fn set(&mut self, name: &'static str, value: impl Into<OsString>) {
        self.environment.push((name, Some(value.into())));
    }

    fn start_wine(&mut self, folder: &Path) -> Result<()> {
        let prefix = Prefix::take()?;
        for (name, value) in prefix.environment() {
            self.set(name, value);
        }
        self.set("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", "wine");
        self.set("FREEWHEEL_DESKTOP", "wine");
        // Wine opens its desktop for the first window, which rundll32 makes, and closes it soon after the
        // last program. The idle shell keeps it open between tests.
        let mut shell = prefix.command("wine", &["cmd", "/k", "start /wait rundll32 & echo opened"]);
        self.prefix = Some(prefix);
        let (shell, ()) = server::start(self.enter(&mut shell), folder, |printed| {
            printed.contains("opened").then_some(())
        })?;
        self.clients.push(shell);
        Ok(())
    }

    fn start_openbox(&mut self, folder: &Path) -> Result<()> {
        packages::ensure(&[packages::X11])?;
        let mut openbox = Command::new("openbox");
        openbox.args(["--sm-disable", "--startup", "echo managing"]);
        // The user's own key bindings and focus rules stay out of the tests.
        openbox.env("XDG_CONFIG_HOME", folder).env("XDG_CACHE_HOME", folder);
        let (openbox, ()) = server::start(self.enter(&mut openbox), folder, |printed| {
            printed.contains("managing").then_some(())
        })?;
        self.clients.push(openbox);
        self.set("FREEWHEEL_DESKTOP", "x11");
        Ok(())
    }

    fn start_weston(&mut self, folder: &Path) -> Result<()> {
        const SOCKET: &str = "wayland-freewheel";
        packages::ensure(&[packages::WAYLAND])?;
        self.set("XDG_RUNTIME_DIR", folder);
        let mut weston = Command::new("weston");
        // Wayland tells no client where it is. The kiosk shell puts every window at the origin.
        weston.args(["--backend=x11-backend.so", "--shell=kiosk-shell.so", "--use-pixman", "--no-config"]);
        weston.args(["--idle-time=0", &format!("--socket={SOCKET}")]);
        weston.args([format!("--width={SCREEN_WIDTH}"), format!("--height={SCREEN_HEIGHT}")]);
        let (weston, ()) =
            server::start(self.enter(&mut weston), folder, |_| folder.join(SOCKET).exists().then_some(()))?;
        self.clients.push(weston);
        self.environment.push(("DISPLAY", None));
        self.set("WAYLAND_DISPLAY", SOCKET);
        self.set("FREEWHEEL_DESKTOP", "wayland");
        Ok(())
    }
}

impl Screen {
    fn start() -> Result<Self> {
        packages::ensure(&[packages::XVFB])?;
        let folder = server::private_folder()?;
        let mut xvfb = Command::new("Xvfb");
        // Xvfb picks a free display number, and prints it once it accepts clients.
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0"]);
        xvfb.arg(format!("{SCREEN_WIDTH}x{SCREEN_HEIGHT}x24"));
        let (xvfb, display) = server::start(&mut xvfb, folder.path(), |printed| {
            printed.strip_suffix('\n').map(|number| format!(":{number}"))
        })?;
        Ok(Self { display, _xvfb: xvfb, folder })
    }
}
