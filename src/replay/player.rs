//! Reads a recording, one frame at a time.
//!
//! Recorded events have been through the input policy and recorded times through the pacer, so both go to
//! the frame as they are.

use std::collections::VecDeque;
use std::mem;

use super::format::{Canvas, Line, MAX_FRAME};
use super::lines::{Lines, Next, describe};
use crate::link::Surface;
use crate::{Error, Event, FrameTime, Result, WindowId};

pub(crate) struct Player {
    lines: Lines,
    frames: u64,
    /// The line that showed the current frame to be over.
    ahead: Option<Result<Line<'static>>>,
    /// The current frame's answers that the app has not asked for yet.
    drawables: VecDeque<(WindowId, Option<Canvas>)>,
    /// How many bytes the current frame has taken.
    length: usize,
}

impl Player {
    pub(super) fn new(lines: Lines) -> Self {
        Self { lines, frames: 0, ahead: None, drawables: VecDeque::new(), length: 0 }
    }

    /// Puts the next frame's events into `events`. Once the file has ended or failed, it stays so.
    pub(super) fn frame(&mut self, events: &mut Vec<Event>) -> Result<FrameTime> {
        events.clear();
        let time = self.read_frame(events).inspect_err(|error| self.ahead = Some(Err(error.clone())))?;
        self.frames += 1;
        self.read_drawables();
        Ok(time)
    }

    /// Ends the replay before the frame that was read last.
    pub(super) fn stop(&mut self) -> Error {
        let end = Error::ReplayEnded { frames: self.frames - 1 };
        self.ahead = Some(Err(end.clone()));
        end
    }

    /// The answer that this question got in the recording, if it was asked there.
    pub(super) fn drawable(&mut self, id: WindowId, frame: u64) -> Option<Option<Surface>> {
        let index = self.drawables.iter().position(|(window, _)| *window == id)?;
        self.drawables.remove(index).map(|(_, canvas)| canvas.map(|canvas| canvas.in_frame(frame)))
    }

    fn read_frame(&mut self, events: &mut Vec<Event>) -> Result<FrameTime> {
        let mut parts = String::new();
        loop {
            let misfit = match self.next_line()? {
                Line::Part(part) => {
                    parts += &part;
                    continue;
                }
                Line::LastPart(part) => match serde_json::from_str(&(mem::take(&mut parts) + &part)) {
                    Ok(event) => {
                        events.push(event);
                        continue;
                    }
                    Err(error) => format!("the parts that end here make no event: {}", describe(&error)),
                },
                _ if !parts.is_empty() => "the event before it lacks its last part".into(),
                Line::Event(event) if event.kind.has_impossible_scale() => "a scale must be positive".into(),
                Line::Event(event) => {
                    events.push(event.into_owned());
                    continue;
                }
                Line::Frame { time, .. } if time.index != self.frames => {
                    format!("frame {} is due, but this is frame {}", self.frames, time.index)
                }
                Line::Frame { time, events: count } if count == events.len() => return Ok(time),
                Line::Frame { events: count, .. } => {
                    format!("the frame had {count} events, but {} come before it", events.len())
                }
                Line::Drawable(..) => "a drawable must have an area and a scale, and follow its frame".into(),
                Line::End { frames } if frames != self.frames || !events.is_empty() => {
                    format!("lines are missing or doubled before this end of a run of {frames} frames")
                }
                Line::End { frames } => match self.lines.next::<serde::de::IgnoredAny>()? {
                    Next::End => return Err(Error::ReplayEnded { frames }),
                    _ => "it comes after the recording's end".into(),
                },
            };
            return Err(self.lines.damaged(misfit));
        }
    }

    /// Whatever else turns up, an error too, is left for the next frame.
    fn read_drawables(&mut self) {
        self.drawables.clear();
        self.length = 0;
        while self.ahead.is_none() {
            match self.next_line() {
                Ok(Line::Drawable(id, canvas)) if canvas.is_none_or(Canvas::is_possible) => {
                    self.drawables.push_back((id, canvas));
                }
                other => (self.ahead, self.length) = (Some(other), self.lines.length()),
            }
        }
    }

    fn next_line(&mut self) -> Result<Line<'static>> {
        if let Some(line) = self.ahead.take() {
            return line;
        }
        let Next::Line(line) = self.lines.next()? else {
            return Err(Error::ReplayCutOff { frames: self.frames, line: self.lines.number() });
        };
        self.length += self.lines.length();
        if self.length > MAX_FRAME {
            return Err(self
                .lines
                .damaged(format!("its frame is over the limit of {} MiB", MAX_FRAME >> 20)));
        }
        Ok(line)
    }
}
