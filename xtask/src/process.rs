//! Child processes that end with their owner: on success, on failure and on Ctrl-C.
//!
//! An interrupt only sets a flag. Every wait turns that flag into an error, so the stack unwinds and
//! each [`Process`] stops its own process group.

use std::process::{Child, ChildStdin, Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

/// How often a wait looks again: too short to notice, too long to cost anything.
const POLL: Duration = Duration::from_millis(20);
/// How long a process may take to tidy up before it is killed.
const GRACE: Duration = Duration::from_secs(3);
/// Servers start within seconds even on a busy machine; one that takes this long never will.
pub const START_LIMIT: Duration = Duration::from_secs(120);
/// Many times the length of the whole suite, so only a hung run meets it.
pub const RUN_LIMIT: Duration = Duration::from_secs(20 * 60);
/// For builds, which may queue behind other builds, and for programs that the user ends.
pub const NO_LIMIT: Duration = Duration::MAX;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Makes Ctrl-C, `SIGTERM` and `SIGHUP` fail the current wait instead of ending this process at once.
pub fn catch_interrupts() -> Result<()> {
    Ok(ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed))?)
}

/// Fails once the user has asked to stop.
pub fn check_interrupt() -> Result<()> {
    ensure!(!INTERRUPTED.load(Ordering::Relaxed), "interrupted");
    Ok(())
}

/// Calls `attempt` until it gives a value, `limit` passes or the user interrupts.
pub fn poll<T>(what: &str, limit: Duration, mut attempt: impl FnMut() -> Result<Option<T>>) -> Result<T> {
    let start = Instant::now();
    loop {
        check_interrupt()?;
        if let Some(value) = attempt()? {
            return Ok(value);
        }
        ensure!(start.elapsed() < limit, "gave up on {what} after {} s", limit.as_secs());
        std::thread::sleep(POLL);
    }
}

/// Runs `command` to its end, and fails unless it succeeds within `limit`.
pub fn run(command: &mut Command, limit: Duration) -> Result<()> {
    Process::spawn(command)?.finish(limit)
}

/// A running child. Dropping it stops the child and whatever the child started.
pub struct Process {
    child: Child,
    name: String,
    /// Some programs exit when their input closes, and `try_wait` must not do that.
    _input: Option<ChildStdin>,
}

impl Process {
    pub fn spawn(command: &mut Command) -> Result<Self> {
        let words = std::iter::once(command.get_program()).chain(command.get_args());
        let name = format!("`{}`", words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" "));
        os::isolate(command);
        let mut child = command.spawn().with_context(|| format!("cannot start {name}"))?;
        Ok(Self { _input: child.stdin.take(), child, name })
    }

    pub fn exit_status(&mut self) -> Result<Option<ExitStatus>> {
        Ok(self.child.try_wait()?)
    }

    /// Waits for the end, and fails unless that is a success within `limit`.
    pub fn finish(mut self, limit: Duration) -> Result<()> {
        let name = self.name.clone();
        let status = poll(&name, limit, || self.exit_status())?;
        ensure!(status.success(), "{name} failed ({status})");
        Ok(())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        os::ask_to_stop(&mut self.child);
        let asked = Instant::now();
        while matches!(self.child.try_wait(), Ok(None)) && asked.elapsed() < GRACE {
            std::thread::sleep(POLL);
        }
        os::kill(&mut self.child);
        let _ = self.child.wait();
    }
}

#[cfg(target_os = "linux")]
mod os {
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};

    use rustix::process::{Pid, Signal, kill_process_group, set_parent_process_death_signal, setsid};

    /// Gives the child a process group to be stopped by. It is a whole session, because Wine changes the
    /// terminal's mode, which suspends a background group.
    pub fn isolate(command: &mut Command) {
        let detach = || {
            setsid()?;
            Ok(set_parent_process_death_signal(Some(Signal::TERM))?)
        };
        // SAFETY: `detach` makes two system calls, and neither allocates nor locks.
        unsafe { command.pre_exec(detach) };
    }

    pub fn ask_to_stop(child: &mut Child) {
        let _ = kill_process_group(Pid::from_child(child), Signal::TERM);
    }

    pub fn kill(child: &mut Child) {
        let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
    }
}

#[cfg(not(target_os = "linux"))]
mod os {
    use std::process::{Child, Command};

    /// No servers are started here, and Ctrl-C reaches the children through the console.
    pub fn isolate(_: &mut Command) {}

    pub use kill as ask_to_stop;

    pub fn kill(child: &mut Child) {
        let _ = child.kill();
    }
}
