//! What all scenarios share: the desktop, the amount of work, and the length of a phase.

use std::cell::OnceCell;
use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use freewheel_rig::Desktop;
use serde::de::DeserializeOwned;
use workload::{CENTRE, Pace, SIZE, Setup, Work, os};

use crate::contender::Contender;
use crate::player::Player;

/// From phases of a few frames to as many frames as a contender has room for.
pub const LENGTHS: RangeInclusive<f64> = 0.1..=10.0;

/// The game of most scenarios: 120 frames a second, with 2 ms of work in each.
pub const RATE: f64 = 120.0;
pub const WORK: f64 = 0.002;

pub struct Bench {
    length: f64,
    work_per_second: Work,
    programs: PathBuf,
    desktop: OnceCell<Desktop>,
    refresh_rate: OnceCell<f64>,
}

impl Bench {
    pub fn new(length: f64) -> Result<Self> {
        Ok(Self {
            length,
            work_per_second: Work::per_second(),
            programs: std::env::current_exe()?.parent().context("a program lies in a folder")?.into(),
            desktop: OnceCell::new(),
            refresh_rate: OnceCell::new(),
        })
    }

    pub fn desktop(&self) -> &Desktop {
        self.desktop.get_or_init(Desktop::take)
    }

    /// A contender's game, with this many seconds of work in each frame.
    pub fn setup(&self, contender: Contender, pace: Pace, work: f64) -> Setup {
        let work = self.work_per_second.times(work);
        Setup { style: contender.style, pace, work, idle_windows: 0 }
    }

    /// Starts a contender, and waits for its first frame.
    pub fn launch(&self, contender: Contender, setup: Setup) -> Result<Player> {
        // Wine polls a window under the pointer to see it leave, so the pointer waits beside it.
        self.desktop().pointer_to(CENTRE.0 + SIZE.0 as i32, CENTRE.1);
        Player::launch(self.command(contender.program), setup)
    }

    /// Runs a program that prints one JSON value.
    pub fn ask<T: DeserializeOwned>(&self, program: &str) -> Result<T> {
        let output = self.command(program).stderr(Stdio::inherit()).output();
        let output = output.with_context(|| format!("cannot start {program}"))?;
        ensure!(output.status.success(), "{program} failed ({})", output.status);
        Ok(serde_json::from_slice(&output.stdout)?)
    }

    fn command(&self, program: &str) -> Command {
        Command::new(self.programs.join(program).with_extension(std::env::consts::EXE_EXTENSION))
    }

    pub fn refresh_rate(&self) -> Result<f64> {
        if let Some(&rate) = self.refresh_rate.get() {
            return Ok(rate);
        }
        let rate = self.ask("refresh-rate")?;
        Ok(*self.refresh_rate.get_or_init(|| rate))
    }

    /// The length of a phase that lasts `seconds` by default.
    pub fn phase(&self, seconds: f64) -> Duration {
        Duration::from_secs_f64(seconds * self.length)
    }

    /// Leaves the contender alone for a phase, and says when that was.
    pub fn watch(&self, seconds: f64) -> Range<f64> {
        during(|| std::thread::sleep(self.phase(seconds)))
    }

    /// Calls `inject` at `rate` for a phase, and returns the times of the calls. If the system cannot take
    /// input that fast, there are fewer.
    pub fn inject(&self, rate: f64, seconds: f64, inject: impl Fn(&Desktop)) -> Vec<f64> {
        let (desktop, start) = (self.desktop(), os::now());
        let end = start + self.phase(seconds).as_secs_f64();
        let mut times = Vec::new();
        loop {
            let (due, now) = (start + times.len() as f64 / rate, os::now());
            if due.max(now) >= end {
                return times;
            }
            if due > now {
                os::nap(Duration::from_secs_f64(due - now));
            }
            times.push(os::now());
            inject(desktop);
        }
    }
}

pub fn during(action: impl FnOnce()) -> Range<f64> {
    let start = os::now();
    action();
    start..os::now()
}
