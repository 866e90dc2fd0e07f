//! Rust's standard library for other platforms: from rustup, or else built from source.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use super::{cache_dir, lock, on_path, packages, quietly, step};

pub const WINDOWS: &str = "x86_64-pc-windows-gnu";

const LIBRARY_SOURCE: &str = "lib/rustlib/src/rust/library";

/// Installs `target` with rustup, unless the compiler already has it.
pub fn add(target: &str) -> Result<()> {
    let shell = Shell::new()?;
    if is_installed(&shell, target)? {
        return Ok(());
    }
    let _lock = lock("rustup")?;
    step(&format!("Installing the Rust target {target}"), || {
        quietly(cmd!(shell, "rustup target add {target}"))
    })
}

/// Makes Windows builds possible, and gives the sysroot for them if it is not the compiler's own.
pub fn ensure_windows() -> Result<Option<PathBuf>> {
    ensure!(cfg!(target_os = "linux"), "the Windows build can be made only on Windows and Linux");
    packages::ensure(&[packages::MINGW])?;
    let sysroot = built_sysroot(&Shell::new()?)?;
    if sysroot.exists() {
        return Ok(Some(sysroot));
    }
    let Err(error) = add(WINDOWS) else { return Ok(None) };
    crate::process::check_interrupt()?;
    eprintln!("    {error:#}");
    build_windows_sysroot().map(Some).with_context(|| format!("please install the Rust target {WINDOWS}"))
}

/// Compiles the standard library for Windows into the cache.
pub fn build_windows_sysroot() -> Result<PathBuf> {
    let shell = Shell::new()?;
    let sysroot = built_sysroot(&shell)?;
    let _lock = lock("sysroot")?;
    if sysroot.exists() {
        return Ok(sysroot);
    }
    // Not built in the cache, whose path may hold a space, which MinGW's dlltool cannot take.
    let (scratch, staging) = (tempfile::tempdir()?, tempfile::tempdir_in(cache_dir()?)?);
    shell.change_dir(library_source(&shell, scratch.path())?);
    let (build, staged) = (scratch.path().join("build"), staging.path().join("sysroot"));
    step("Building the standard library for Windows (a minute or two)", || {
        shell.set_var("RUSTC_BOOTSTRAP", "1");
        shell.set_var("RUSTFLAGS", "-Zforce-unstable-if-unmarked -Cembed-bitcode=yes");
        let what = ["--manifest-path=sysroot/Cargo.toml", "--features=backtrace"];
        quietly(cmd!(shell, "cargo build --release {what...} --target {WINDOWS} --target-dir {build}"))?;

        let libraries = shell.create_dir(staged.join("lib/rustlib").join(WINDOWS).join("lib"))?;
        for file in shell.read_dir(build.join(WINDOWS).join("release/deps"))? {
            if file.extension().is_some_and(|extension| extension == "rlib" || extension == "rmeta") {
                shell.copy_file(&file, &libraries)?;
            }
        }
        for name in ["rsbegin", "rsend"] {
            let object = libraries.join(name).with_extension("o");
            quietly(cmd!(shell, "rustc --target {WINDOWS} --emit=obj -o {object} rtstartup/{name}.rs"))?;
        }
        // Renamed last, so that a sysroot which exists is whole.
        Ok(std::fs::rename(&staged, &sysroot)?)
    })?;
    Ok(sysroot)
}

fn is_installed(shell: &Shell, target: &str) -> Result<bool> {
    Ok(Path::new(&cmd!(shell, "rustc --print target-libdir --target {target}").read()?).exists())
}

fn compiler_version(shell: &Shell) -> Result<String> {
    let banner = cmd!(shell, "rustc --version").read()?;
    Ok(banner.split(' ').nth(1).context("rustc printed no version")?.to_owned())
}

fn built_sysroot(shell: &Shell) -> Result<PathBuf> {
    Ok(cache_dir()?.join(format!("sysroot-{}", compiler_version(shell)?)))
}

/// Finds the source of this compiler's standard library, or fetches it into `scratch`.
fn library_source(shell: &Shell, scratch: &Path) -> Result<PathBuf> {
    let installed = Path::new(&cmd!(shell, "rustc --print sysroot").read()?).join(LIBRARY_SOURCE);
    if installed.exists() {
        return Ok(installed);
    }
    let version = compiler_version(shell)?;
    let conda = ["micromamba", "mamba", "conda"].into_iter().find(|program| on_path(program));
    let conda = conda.with_context(|| format!("neither rust-src {version} nor micromamba is installed"))?;
    let folder = scratch.join("source");
    step(&format!("Fetching rust-src {version} from conda-forge"), || {
        quietly(cmd!(shell, "{conda} create -y --no-deps -p {folder} -c conda-forge rust-src={version}"))
    })?;
    Ok(folder.join(LIBRARY_SOURCE))
}
