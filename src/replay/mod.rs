//! Recording a run, and playing it again.
//!
//! The tape sits where a frame is made: it sees the times and events that the app is about to see, and
//! each answer to a request for a drawable. All else that a frame holds follows from those.

mod format;
mod lines;
mod player;
mod recorder;
mod rerun;
mod screening;

use std::fmt;
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;
use std::sync::Mutex;

use lines::Lines;
use player::Player;
use recorder::Recorder;
use rerun::Rerun;
use screening::Screening;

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
    Rerun(Box<Mutex<Rerun>>),
    Screening(Box<Mutex<Screening>>),
}

impl Tape {
    fn is_playing(&self) -> bool {
        matches!(self, Self::Rerun(_) | Self::Screening(_))
    }

    /// The next frame, if it comes from the tape.
    pub(crate) fn play(&mut self, link: &Link, events: &mut Vec<Event>) -> Result<Option<FrameTime>> {
        match self {
            Self::Rerun(rerun) => rerun.get_mut().unpoisoned().frame(link, events),
            Self::Screening(show) => show.get_mut().unpoisoned().frame(link, events),
            _ => return Ok(None),
        }
        .map(Some)
    }

    pub(crate) fn record(&mut self, time: FrameTime, events: &[Event]) {
        match self {
            Self::Blank => *self = Self::Off,
            Self::Recording(recorder) => recorder.frame(time, events),
            Self::Off | Self::Rerun(_) | Self::Screening(_) => {}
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
            Self::Blank | Self::Off | Self::Screening(_) => live(),
            Self::Recording(recorder) => {
                let surface = live();
                recorder.drawable(id, surface);
                surface
            }
            Self::Rerun(rerun) => {
                let recorded = rerun.lock().unpoisoned().player.drawable(id, frame);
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
    /// Records every frame of this run into a file, replacing any that is there, for [`replay`](Self::replay)
    /// or [`Headless::replay`]. The file holds all that the player types into the app. Needs the `replay`
    /// feature.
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

    /// Shows a [recorded](Self::record) run in this app's windows, at the speed at which it was made. Each
    /// frame has the recorded times, events and input. Its drawables and the windows' getters are those of
    /// the real windows, and so need not agree with the events. Needs the `replay` feature.
    ///
    /// The viewer's input is ignored and their pointer is never grabbed. A gap between two frames lasts at
    /// most a second. The replay ends as [`Headless::replay`] does, or with [`Error::ReplayEnded`] when the
    /// viewer closes a window.
    ///
    /// # Errors
    /// As [`Headless::replay`], and [`Error::InvalidArgument`] after the first frame, or in a run that is
    /// already being recorded or replayed.
    pub fn replay(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.replay_from(open(path.as_ref())?)
    }

    /// Like [`replay`](Self::replay), from any reader.
    pub fn replay_from(&mut self, source: impl Read + Send + 'static) -> Result<()> {
        require!(
            matches!(self.tape, Tape::Blank),
            "a replay must start before the first frame, in a run that is neither recorded nor replayed"
        );
        self.tape = Tape::Screening(Box::new(Mutex::new(Screening::new(player(source)?))));
        self.handle().link().begin_spectating();
        Ok(())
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
        Self::replay_from(open(path.as_ref())?)
    }

    /// Like [`replay`](Self::replay), from any reader.
    pub fn replay_from(source: impl Read + Send + 'static) -> Result<(App, Self)> {
        let player = player(source)?;
        let (mut app, desktop) = Self::start()?;
        app.tape = Tape::Rerun(Box::new(Mutex::new(Rerun::new(player, desktop.clone()))));
        Ok((app, desktop))
    }
}

fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|cause| file_error("open the recording", path, cause))
}

fn player(source: impl Read + Send + 'static) -> Result<Player> {
    Lines::open(Box::new(BufReader::new(source))).map(Player::new)
}

fn file_error(action: &'static str, path: &Path, cause: io::Error) -> Error {
    Error::os(action, io::Error::new(cause.kind(), format!("{}: {cause}", path.display())))
}
