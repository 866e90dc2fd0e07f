//! A pool of cached Wine prefixes. A run holds one by a file lock, so runs never share a desktop.

use std::ffi::OsString;
use std::fs::File;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use super::{cache_dir, packages, quietly, step, try_lock};
use crate::desktop::{SCREEN_HEIGHT, SCREEN_WIDTH};
use crate::process::{self, RUN_LIMIT};

/// Rust's standard library imports `ProcessPrng`. Wine 8 lacks it, and every program exits silently with 53.
const RANDOM_SHIM: &str = "
    #include <windows.h>
    BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
    __declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T length) {
        return SystemFunction036(data, (ULONG)length);
    }
";

const CAPTION_FONT: &str = "/usr/share/wine/fonts/marlett.ttf";

/// The Wine to use. `WINE` and `WINESERVER` name another than the one on the path, as for winetricks.
pub fn wine() -> OsString {
    std::env::var_os("WINE").unwrap_or("wine".into())
}

/// A server speaks only to its own version, so by default it is the one beside [`wine`].
fn wineserver() -> OsString {
    std::env::var_os("WINESERVER")
        .unwrap_or_else(|| PathBuf::from(wine()).with_file_name("wineserver").into())
}

/// Debian's Wine 8 has no preloader to reserve the addresses that Windows needs. Linux may put the heap on
/// one, and so one program in some thousands fails to start. Those that we start from now on get no random heap.
#[cfg(target_os = "linux")]
fn fix_addresses() {
    // SAFETY: it takes only a number. A container may refuse, which leaves the odds as they were.
    unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as _) };
}

/// A prefix that no other run uses. Dropping it ends every program in it.
pub struct Prefix {
    folder: PathBuf,
    _lock: File,
}

impl Prefix {
    /// Takes the first free prefix of the pool, and builds it if it is new or out of date.
    pub fn take() -> Result<Self> {
        packages::ensure(&[packages::MINGW])?;
        if std::env::var_os("WINE").is_none() {
            packages::ensure(&[packages::WINE])?;
        }
        #[cfg(target_os = "linux")]
        fix_addresses();
        let (shell, wine) = (Shell::new()?, wine());
        let version = cmd!(shell, "{wine} --version").ignore_stderr().read().context("cannot run Wine")?;
        // Such as `wine-8.0`. Each version rewrites a prefix that another has made.
        let release = version.split_whitespace().next().context("Wine does not tell its version")?;
        let mut slot = 0;
        let prefix = loop {
            let name = format!("{release}-{slot}");
            if let Some(lock) = try_lock(&name)? {
                break Self { folder: cache_dir()?.join(name), _lock: lock };
            }
            slot += 1;
        };
        // The last holder may have been killed before it could do this.
        prefix.stop();

        let recipe = format!("{version}\n{}{RANDOM_SHIM}", settings());
        let stamp = prefix.folder.join("recipe");
        if shell.read_file(&stamp).ok().as_ref() != Some(&recipe) {
            let title = format!("Creating a Wine prefix in {} (700 MB)", prefix.folder.display());
            step(&title, || prefix.build(&shell))?;
            shell.write_file(stamp, recipe)?;
        }
        Ok(prefix)
    }

    pub fn environment(&self) -> [(&'static str, OsString); 3] {
        [
            ("WINEPREFIX", self.folder.clone().into()),
            ("WINEDEBUG", std::env::var_os("WINEDEBUG").unwrap_or("-all".into())),
            // No offers to download Mono and Gecko, and no entries in the user's menus.
            ("WINEDLLOVERRIDES", "mscoree=;mshtml=;winemenubuilder.exe=".into()),
        ]
    }

    /// A command in this prefix with no display. Its output is discarded, because Wine's services inherit
    /// it, and a pipe would never close.
    fn command(&self, program: OsString, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(args).envs(self.environment()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    fn build(&self, shell: &Shell) -> Result<()> {
        shell.remove_path(&self.folder)?;
        process::run(&mut self.command(wine(), &["wineboot", "--init"]), RUN_LIMIT)?;
        shell.write_file(self.folder.join("drive_c/settings.reg"), settings())?;
        process::run(&mut self.command(wine(), &["reg", "import", r"C:\settings.reg"]), RUN_LIMIT)?;
        self.stop();

        // Debian's Wine misses its own symbol font, and would draw letters on the caption buttons.
        if shell.path_exists(CAPTION_FONT) {
            shell.copy_file(CAPTION_FONT, self.folder.join("drive_c/windows/Fonts"))?;
        }
        let shim = self.folder.join("drive_c/windows/system32/bcryptprimitives.dll");
        if !shim.exists() {
            let compile = cmd!(shell, "x86_64-w64-mingw32-gcc -shared -x c - -o {shim} -ladvapi32");
            quietly(compile.stdin(RANDOM_SHIM))?;
        }
        Ok(())
    }

    /// Ends this prefix's server and programs, and no others. It fails harmlessly if none run.
    fn stop(&self) {
        let _ = self.command(wineserver(), &["--kill"]).status();
        let _ = self.command(wineserver(), &["--wait"]).status();
    }
}

impl Drop for Prefix {
    fn drop(&mut self) {
        self.stop();
    }
}

/// In a virtual desktop Wine draws the frames and runs real modal loops; under a window manager a drag
/// enters none, and any loop would pass the freeze tests. A crash dialog would wait for a click.
/// With X input methods on, Wine 10 hangs or crashes in Xlib when several threads come and go at once.
fn settings() -> String {
    format!(
        r#"REGEDIT4

[HKEY_CURRENT_USER\Software\Wine\Explorer]
"Desktop"="Default"

[HKEY_CURRENT_USER\Software\Wine\Explorer\Desktops]
"Default"="{SCREEN_WIDTH}x{SCREEN_HEIGHT}"

[HKEY_CURRENT_USER\Software\Wine\X11 Driver]
"UseXIM"="N"

[HKEY_CURRENT_USER\Software\Wine\WineDbg]
"ShowCrashDialog"=dword:00000000
"#
    )
}
