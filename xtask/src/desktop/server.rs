//! Starts a display server or window manager, and waits until it is ready.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, bail};
use tempfile::TempDir;

use crate::process::{self, Process, START_LIMIT};

/// A folder for logs and sockets that only this user can enter, as Wayland demands.
pub fn private_folder() -> Result<TempDir> {
    let folder = TempDir::with_prefix("freewheel-")?;
    #[cfg(unix)]
    fs::set_permissions(&folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    Ok(folder)
}

/// Starts `command` with its logs in `folder`, and shows `ready` its output until that gives a value.
pub fn start<T>(
    command: &mut Command,
    folder: &Path,
    ready: impl Fn(&str) -> Option<T>,
) -> Result<(Process, T)> {
    let name =
        Path::new(command.get_program()).file_name().unwrap_or_default().to_string_lossy().into_owned();
    let [output, errors] = ["out", "err"].map(|extension| folder.join(&name).with_extension(extension));
    command.stdin(Stdio::piped()).stdout(File::create(&output)?).stderr(File::create(&errors)?);
    let mut server = Process::spawn(command)?;
    let value = process::poll(&name, START_LIMIT, || match server.exit_status()? {
        Some(status) => {
            bail!("{name} ended before it was ready ({status}):\n{}", fs::read_to_string(&errors)?)
        }
        None => Ok(ready(&fs::read_to_string(&output)?)),
    })?;
    Ok((server, value))
}

/// Prints the end of each server's error log in `folder`.
pub fn show_last_words(folder: &Path) -> Result<()> {
    const LINES: usize = 5;
    for entry in fs::read_dir(folder)? {
        let log = entry?.path();
        if log.extension().is_some_and(|extension| extension == "err") {
            let (name, text) = (log.file_stem().unwrap_or_default().display(), fs::read_to_string(&log)?);
            let lines = text.lines().skip(text.lines().count().saturating_sub(LINES));
            lines.for_each(|line| eprintln!("{name}: {line}"));
        }
    }
    Ok(())
}
