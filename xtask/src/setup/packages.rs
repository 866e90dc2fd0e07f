//! System packages: installed with apt where there is one, and named for the user elsewhere.

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use super::{lock, on_path, quietly, step};

/// Something that a task needs from the system.
#[derive(Clone, Copy)]
pub struct Need {
    /// What to look for on a system without Debian's packages.
    programs: &'static [&'static str],
    debian: &'static [&'static str],
}

pub const MINGW: Need = Need { programs: &["x86_64-w64-mingw32-gcc"], debian: &["gcc-mingw-w64-x86-64"] };
pub const WINE: Need = Need { programs: &["wine", "wineserver"], debian: &["wine", "wine64", "fonts-wine"] };
pub const XVFB: Need = Need { programs: &["Xvfb"], debian: &["xvfb"] };
pub const X11: Need = Need {
    programs: &["openbox"],
    debian: &["openbox", "libxkbcommon-x11-0", "libx11-xcb1", "libxcursor1", "libxi6", "libxrandr2"],
};
pub const WAYLAND: Need = Need { programs: &["weston"], debian: &["weston"] };
/// Vulkan and OpenGL in software. Wine builds its Direct3D on them.
pub const MESA: Need = Need {
    programs: &[],
    debian: &[
        "mesa-vulkan-drivers",
        "libvulkan1",
        "libgl1",
        "libegl1",
        "libgl1-mesa-dri",
        "libwayland-egl1",
        "libxrender1",
    ],
};
/// What the feature `gamepad` is built with on Linux.
const UDEV: Need = Need { programs: &[], debian: &["libudev-dev", "pkg-config"] };
// The benchmark builds SDL and GLFW from source.
pub const CMAKE: Need = Need { programs: &["cmake", "make", "g++"], debian: &["cmake", "make", "g++"] };
pub const MINGW_CXX: Need = Need { programs: &["x86_64-w64-mingw32-g++"], debian: &["g++-mingw-w64-x86-64"] };
pub const X11_HEADERS: Need = Need {
    programs: &[],
    debian: &[
        "pkg-config",
        "libx11-dev",
        "libxcursor-dev",
        "libxext-dev",
        "libxfixes-dev",
        "libxi-dev",
        "libxinerama-dev",
        "libxrandr-dev",
        "libxss-dev",
        "libxtst-dev",
    ],
};

pub fn ensure(needs: &[Need]) -> Result<()> {
    let shell = Shell::new()?;
    if !on_path("apt-get") {
        let missing: Vec<_> = needs.iter().filter(|need| !has_programs(need)).collect();
        ensure!(
            missing.is_empty(),
            "please install the packages that provide: {}\n(on Debian they are: {})",
            missing.iter().flat_map(|need| need.programs).copied().collect::<Vec<_>>().join(" "),
            missing.iter().flat_map(|need| need.debian).copied().collect::<Vec<_>>().join(" "),
        );
        return Ok(());
    }
    if missing_packages(&shell, needs)?.is_empty() {
        return Ok(());
    }
    let _lock = lock("packages")?;
    let missing = missing_packages(&shell, needs)?;
    install(&shell, &missing).with_context(|| {
        format!("please run, as root: apt-get install --no-install-recommends {}\nreason", missing.join(" "))
    })
}

/// Installs what a build with `--all-features` takes on this system.
pub fn ensure_all_features() -> Result<()> {
    if cfg!(target_os = "linux") { ensure(&[UDEV]) } else { Ok(()) }
}

fn has_programs(need: &Need) -> bool {
    need.programs.iter().all(|program| on_path(program))
}

fn missing_packages(shell: &Shell, needs: &[Need]) -> Result<Vec<&'static str>> {
    let format = "${db:Status-Status} ${Package}\n";
    let listing = cmd!(shell, "dpkg-query --show --showformat {format}").read()?;
    let installed: Vec<_> = listing.lines().filter_map(|line| line.strip_prefix("installed ")).collect();
    // A program from elsewhere, such as WineHQ's own Wine, would clash with Debian's package of it.
    let from_elsewhere =
        |need: &Need| !need.programs.is_empty() && has_programs(need) && !installed.contains(&need.debian[0]);
    let wanted = needs.iter().filter(|need| !from_elsewhere(need)).flat_map(|need| need.debian);
    Ok(wanted.copied().filter(|package| !installed.contains(package)).collect())
}

fn install(shell: &Shell, packages: &[&str]) -> Result<()> {
    if packages.is_empty() {
        return Ok(());
    }
    let title = format!("Installing the packages {}", packages.join(", "));
    let mut launcher = vec!["DEBIAN_FRONTEND=noninteractive"];
    if cmd!(shell, "id -u").read()? != "0" {
        // The password is asked for now, before a spinner can draw over the prompt.
        eprintln!("{title} needs sudo.");
        cmd!(shell, "sudo true").quiet().run()?;
        launcher.insert(0, "sudo");
    }
    let launcher = &launcher;
    step(&title, || {
        // One unreachable source fails the update, yet the rest may well have the packages.
        let update = quietly(cmd!(shell, "env {launcher...} apt-get update"));
        crate::process::check_interrupt()?;
        quietly(cmd!(shell, "env {launcher...} apt-get install -y --no-install-recommends {packages...}"))
            .map_err(|error| match update {
                Ok(()) => error,
                Err(earlier) => error.context(earlier),
            })
    })
}
