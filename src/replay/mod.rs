//! Recording a run, and playing it again with no display.
//!
//! The tape sits where a frame is made: it sees the times and events that the app is about to see, and
//! each answer to a request for a drawable. All else that a frame holds follows from those.

mod format;
mod lines;
mod player;
mod recorder;

use std::fmt;
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;
use std::sync::Mutex;

use lines::Lines;
use player::Player;
use recorder::Recorder;

use crate::error::require;
use crate::link::{Link, Surface};
use crate::sync::Unpoisoned;
use crate::{App, Error, Event, FrameTime, Headless, Result, WindowId};

#[derive(Default)]
pub(crate) enum Tape {
    /// No frame has begun, so a recording would be whole.
    #[default]
    Blank,
    Off,
    Recording(Recorder),
    Playing(Box<Mutex<Player>>),
}

impl Tape {
    pub(crate) fn is_playing(&self) -> bool {
        matches!(self, Self::Playing(_))
    }

    /// The next frame, if it comes from the tape.
    pub(crate) fn play(&mut self, link: &Link, events: &mut Vec<Event>) -> Result<Option<FrameTime>> {
        let Self::Playing(player) = self else { return Ok(None) };
        player.get_mut().unpoisoned().frame(link, events).map(Some)
    }

    pub(crate) fn record(&mut self, time: FrameTime, events: &[Event]) {
        match self {
            Self::Blank => *self = Self::Off,
            Self::Recording(recorder) => recorder.frame(time, events),
            Self::Off | Self::Playing(_) => {}
        }
    }

    /// A window's surface in this frame. `live` gives it as things stand now.
    pub(crate) fn surface(
        &self,
        id: WindowId,
        frame: u64,
        live: impl FnOnce() -> Option<Surface>,
    ) -> Option<Surface> {
        match self {
            Self::Blank | Self::Off => live(),
            Self::Recording(recorder) => {
                let surface = live();
                recorder.drawable(id, surface);
                surface
            }
            Self::Playing(player) => {
                let recorded = player.lock().unpoisoned().drawable(id, frame);
                recorded.unwrap_or_else(live)
            }
        }
    }

    fn check_blank(&self) -> Result<()> {
        require!(!self.is_playing(), "a replay cannot be recorded: copy its file instead");
        require!(matches!(self, Self::Blank), "a run can be recorded once, starting before its first frame");
        Ok(())
    }
}

impl fmt::Debug for Tape {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Tape").finish_non_exhaustive()
    }
}

impl App {
    /// Records every frame of this run into a file, replacing any that is there, for [`Headless::replay`].
    /// The file holds all that the player types into the app.
    ///
    /// No frame waits for the disk. If writing fails, the app runs on unrecorded:
    /// [`is_recording`](Self::is_recording) turns false, the cause is logged, and
    /// [`finish_recording`](Self::finish_recording) returns it.
    ///
    /// # Errors
    /// [`Error::Os`] if the file cannot be created. [`Error::InvalidArgument`] after the first frame, in a
    /// replay, and the second time.
    pub fn record(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.tape.check_blank()?;
        let path = path.as_ref();
        self.record_to(File::create(path).map_err(|cause| file_error("create the recording", path, cause))?)
    }

    /// Like [`record`](Self::record), into any writer. Another thread writes to it and flushes it.
    pub fn record_to(&mut self, sink: impl Write + Send + 'static) -> Result<()> {
        self.tape.check_blank()?;
        self.tape = Tape::Recording(Recorder::start(sink)?);
        Ok(())
    }

    /// Whether frames are being recorded.
    pub fn is_recording(&self) -> bool {
        matches!(&self.tape, Tape::Recording(recorder) if recorder.is_running())
    }

    /// Ends the recording, if there is one, and waits up to ten seconds for the rest to be written.
    /// Dropping the app does the same, but cannot return the error.
    ///
    /// # Errors
    /// [`Error::Os`] if any part could not be written. The file then plays up to that part.
    pub fn finish_recording(&mut self) -> Result<()> {
        match &self.tape {
            Tape::Recording(recorder) => recorder.finish(),
            _ => Ok(()),
        }
    }
}

impl Headless {
    /// Makes an app whose frames are those of a [recorded](App::record) run: the same times, events, input
    /// and drawables, bit for bit, and with no sleep between them. Input injected into it is ignored.
    ///
    /// The file is read as it plays. After its last frame [`App::next_frame`] fails for good with
    /// [`Error::ReplayEnded`], or with [`Error::ReplayCutOff`] or [`Error::BadRecording`].
    ///
    /// ```no_run
    /// # use freewheel::*;
    /// let (mut app, _desktop) = Headless::replay("bug.jsonl")?;
    /// loop {
    ///     match app.next_frame() {
    ///         Err(Error::ReplayEnded { .. }) => break,
    ///         frame => println!("{:?}", frame?.events()),
    ///     }
    /// }
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Os`] if the file cannot be read, and [`Error::BadRecording`] if it is no recording or has a
    /// newer format.
    pub fn replay(path: impl AsRef<Path>) -> Result<(App, Self)> {
        let path = path.as_ref();
        Self::replay_from(File::open(path).map_err(|cause| file_error("open the recording", path, cause))?)
    }

    /// Like [`replay`](Self::replay), from any reader.
    pub fn replay_from(source: impl Read + Send + 'static) -> Result<(App, Self)> {
        let lines = Lines::open(Box::new(BufReader::new(source)))?;
        let (mut app, desktop) = Self::start()?;
        app.tape = Tape::Playing(Box::new(Mutex::new(Player::new(lines, desktop.clone()))));
        Ok((app, desktop))
    }
}

fn file_error(action: &'static str, path: &Path, cause: io::Error) -> Error {
    Error::os(action, io::Error::new(cause.kind(), format!("{}: {cause}", path.display())))
}
