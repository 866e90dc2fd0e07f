//! A running contender.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command as Process, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use freewheel_rig::PATIENCE;
use serde::de::DeserializeOwned;
use workload::{Command, Recording, Setup, Status, os};

/// A contender that has answered for the last time exits within this, or is killed.
const EXIT_TIME: Duration = Duration::from_secs(2);
const EXIT_POLL: Duration = Duration::from_millis(2);

pub struct Player {
    pub launched: f64,
    child: Child,
    answers: Receiver<String>,
}

impl Player {
    pub fn launch(mut process: Process, setup: Setup) -> Result<Self> {
        process.arg(serde_json::to_string(&setup)?).stdin(Stdio::piped()).stdout(Stdio::piped());
        let launched = os::now();
        let mut child =
            process.spawn().with_context(|| format!("cannot start {:?}", process.get_program()))?;
        let output = BufReader::new(child.stdout.take().expect("a pipe was asked for"));
        let (sender, answers) = channel();
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        let player = Self { launched, child, answers };
        player.answer::<Status>().context("no first frame came")?;
        Ok(player)
    }

    /// Gives the window the keyboard, and returns its `HWND`.
    #[cfg(windows)]
    pub fn focus(&self) -> isize {
        let hwnd = freewheel_rig::find_window(workload::TITLE);
        freewheel_rig::focus(hwnd);
        hwnd
    }

    /// The window manager gives each new window the keyboard.
    #[cfg(not(windows))]
    pub fn focus(&self) {}

    pub fn ask(&mut self, command: Command) -> Result<Status> {
        self.send(command)?;
        self.answer()
    }

    pub fn finish(mut self) -> Result<Recording> {
        self.send(Command::Finish)?;
        let recording: Recording = self.answer()?;
        ensure!(!recording.frames.is_empty(), "it recorded no frame");
        Ok(recording)
    }

    fn send(&mut self, command: Command) -> Result<()> {
        let line = serde_json::to_string(&command)? + "\n";
        let input = self.child.stdin.as_mut().expect("a pipe was asked for");
        input.write_all(line.as_bytes()).context("it has exited")
    }

    fn answer<T: DeserializeOwned>(&self) -> Result<T> {
        let line = self.answers.recv_timeout(PATIENCE).context("it has exited or hangs")?;
        Ok(serde_json::from_str(&line)?)
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        let asked = Instant::now();
        while matches!(self.child.try_wait(), Ok(None)) && asked.elapsed() < EXIT_TIME {
            std::thread::sleep(EXIT_POLL);
        }
        _ = self.child.kill();
        _ = self.child.wait();
        os::free_cursor();
    }
}
