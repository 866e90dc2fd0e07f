//! The last few seconds of frame times. Its axis is time, so a freeze is as wide as it was long.

use std::collections::VecDeque;
use std::time::Duration;

use crate::canvas::{Canvas, Rgb, align};
use crate::scene::NIGHT;

pub const HEIGHT: f32 = 120.0;
const BARS: usize = 150;
/// The time that one bar stands for.
const SLOT: Duration = Duration::from_millis(40);
/// The gap that reaches the top of the graph, and looks like a stall: three frames of a 60 Hz display.
const CEILING_MS: f32 = 50.0;
/// The figures change this seldom, in bars, so that they can be read.
const BARS_PER_READING: u64 = 10;
const MARGIN: f32 = 24.0;

const TEXT: Rgb = Rgb(0xf2ecff);
const FAINT: Rgb = Rgb(0x8f88b8);
const RULE: Rgb = Rgb(0x2b2750);
const STALL: Rgb = Rgb(0xff4d6d);

/// What the window is doing, and the colour that stands for it.
#[derive(Clone, Copy, PartialEq)]
pub struct Activity(pub &'static str, pub Rgb);

impl Activity {
    pub const IDLE: Self = Self("idle", Rgb(0x7d76c9));
    pub const MOVING: Self = Self("moving", Rgb(0x35e0c2));
    pub const RESIZING: Self = Self("resizing", Rgb(0xffc15e));
    pub const MENU: Self = Self("menu open", Rgb(0x6cc4ff));
    pub const HELD: Self = Self("button held", Rgb(0xe39bff));
}

#[derive(Clone, Copy)]
struct Bar {
    /// The longest gap between frames that touched this slot.
    gap_ms: f32,
    frames: u32,
    activity: Activity,
}

#[derive(Default)]
pub struct Graph {
    /// Newest first.
    bars: VecDeque<Bar>,
    /// How many bars there have ever been.
    started: u64,
    last_frame: Duration,
    rate: String,
    longest: String,
}

impl Graph {
    /// Notes a frame at `now`, which is counted from the first.
    pub fn record(&mut self, now: Duration, activity: Activity) {
        let gap_ms = (now - std::mem::replace(&mut self.last_frame, now)).as_secs_f32() * 1000.0;
        if let Some(bar) = self.bars.front_mut() {
            bar.gap_ms = bar.gap_ms.max(gap_ms);
            bar.frames += 1;
        }
        let due = now.div_duration_f64(SLOT) as u64 + 1;
        let before = std::mem::replace(&mut self.started, due);
        for _ in (before..due).take(BARS) {
            self.bars.push_front(Bar { gap_ms, frames: 0, activity });
        }
        self.bars.truncate(BARS);
        if before / BARS_PER_READING != due / BARS_PER_READING {
            self.take_reading();
        }
    }

    fn take_reading(&mut self) {
        let last_second =
            self.bars.iter().skip(1).take(Duration::from_secs(1).div_duration_f32(SLOT) as usize);
        let (slots, frames) =
            last_second.fold((0, 0), |(slots, frames), bar| (slots + 1, frames + bar.frames));
        self.rate = format!("{:.0} fps", frames as f32 / (SLOT * slots).as_secs_f32());
        self.longest = format!("{:.1} ms", self.bars.iter().map(|bar| bar.gap_ms).fold(0.0, f32::max));
    }

    /// Draws the graph along the bottom of the canvas.
    pub fn draw(&self, canvas: &mut Canvas) {
        let (width, bottom) = canvas.size();
        let (top, floor) = (bottom - HEIGHT, bottom - 26.0);
        let (left, right) = (MARGIN + 44.0, width - MARGIN);
        let level = |gap_ms: f32| floor - 56.0 * (gap_ms / CEILING_MS).min(1.0).sqrt();
        canvas.rect((0.0, top), (width, bottom), NIGHT);

        canvas.text("time between frames", (MARGIN, top + 20.0), align::LEFT, 13.0, FAINT);
        let mut pen = right;
        for (text, color) in [(&*self.longest, TEXT), ("   longest ", FAINT), (&*self.rate, TEXT)] {
            pen -= canvas.text(text, (pen, top + 20.0), align::RIGHT, 15.0, color);
        }
        for (gap_ms, label) in [(8.3, "8 ms"), (25.0, "25 ms"), (CEILING_MS, "50 ms")] {
            canvas.rect((left, level(gap_ms)), (right, level(gap_ms) + 1.0), RULE);
            canvas.text(label, (left - 8.0, level(gap_ms)), align::RIGHT, 12.0, FAINT);
        }

        let pitch = (right - left) / BARS as f32;
        let mut age = 0;
        for run in Vec::from_iter(&self.bars).chunk_by(|newer, older| newer.activity == older.activity) {
            let (end, Activity(name, color)) = (right - pitch * age as f32, run[0].activity);
            for (index, bar) in run.iter().enumerate() {
                let (x, stalled) = (end - pitch * index as f32, bar.gap_ms >= CEILING_MS);
                canvas.rect(
                    (x - pitch, level(bar.gap_ms)),
                    (x - 1.0, floor),
                    if stalled { STALL } else { color },
                );
            }
            let span = pitch * run.len() as f32;
            if run[0].activity != Activity::IDLE && span > 7.0 * name.len() as f32 {
                canvas.text(name, (end - span / 2.0, floor + 12.0), align::CENTER, 12.0, color);
            }
            age += run.len();
        }
    }
}
