//! Writes a recording. A frame only adds lines to a buffer; a thread of its own takes them to the disk.
//!
//! That thread writes as soon as there is anything, and a frame is recorded before the app sees it. So the
//! frame that crashes a program is usually on its way already.

use std::borrow::Cow;
use std::io::{self, Write};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::Duration;
use std::{mem, thread};

use serde::Serialize;

use super::format::{self, Canvas, FORMAT, Header, KIND, Line, MAX_FRAME, MAX_LINE, MAX_PART};
use crate::error::catch_panic;
use crate::link::Surface;
use crate::sync::Unpoisoned;
use crate::{Error, Event, FrameTime, Result, WindowId};

/// Seconds of ordinary play, so that a steady frame allocates nothing.
const RESERVED: usize = 256 << 10;

/// How much may wait for a stalled disk: about an hour of play. It also keeps each frame readable.
const MAX_BACKLOG: usize = MAX_FRAME;

/// How long the end of a recording waits for the disk. A sleeping one spins up in less.
const FINISH_TIMEOUT: Duration = Duration::from_secs(10);

pub(crate) struct Recorder {
    shared: Arc<Shared>,
    frames: u64,
}

struct Shared {
    outbox: Mutex<Outbox>,
    /// The writer waits here for lines, and the app for the writer's end.
    changed: Condvar,
}

#[derive(Default)]
struct Outbox {
    /// Whole lines only.
    lines: Vec<u8>,
    /// No more lines will come.
    closed: bool,
    failure: Option<Error>,
    writer_idle: bool,
    writer_gone: bool,
}

impl Recorder {
    pub(super) fn start(sink: impl Write + Send + 'static) -> Result<Self> {
        let mut outbox = Outbox { lines: Vec::with_capacity(RESERVED), ..Outbox::default() };
        outbox.add(&Header { freewheel: KIND.into(), format: FORMAT });
        let shared = Arc::new(Shared { outbox: Mutex::new(outbox), changed: Condvar::new() });
        let (writer, spare) = (Arc::clone(&shared), Vec::with_capacity(RESERVED));
        thread::Builder::new()
            .name("freewheel recorder".into())
            .spawn(move || writer.write(sink, spare))
            .map_err(|cause| Error::os("start the recorder's thread", cause))?;
        Ok(Self { shared, frames: 0 })
    }

    pub(super) fn frame(&mut self, time: FrameTime, events: &[Event]) {
        self.frames += 1;
        self.shared.post(|outbox| {
            events.iter().for_each(|event| outbox.add_event(event));
            outbox.add(&Line::Frame { time, events: events.len() });
        });
    }

    pub(super) fn drawable(&self, id: WindowId, surface: Option<Surface>) {
        self.shared.post(|outbox| outbox.add(&Line::Drawable(id, surface.map(Canvas::of))));
    }

    pub(super) fn is_running(&self) -> bool {
        !self.shared.outbox().closed
    }

    /// Writes the last line, and waits until it is out. It does so once, and then repeats its answer.
    pub(super) fn finish(&self) -> Result<()> {
        self.shared.post(|outbox| {
            outbox.add(&Line::End { frames: self.frames });
            outbox.closed = true;
        });
        let outbox = self.shared.outbox();
        let waited =
            self.shared.changed.wait_timeout_while(outbox, FINISH_TIMEOUT, |outbox| !outbox.writer_gone);
        let (mut outbox, _) = waited.unpoisoned();
        if !mem::replace(&mut outbox.writer_gone, true) {
            outbox.fail(io::Error::new(io::ErrorKind::TimedOut, "the disk did not take its end in time"));
        }
        outbox.failure.clone().map_or(Ok(()), Err)
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        // A failure has been logged.
        _ = self.finish();
    }
}

impl Shared {
    fn outbox(&self) -> MutexGuard<'_, Outbox> {
        self.outbox.lock().unpoisoned()
    }

    fn post(&self, change: impl FnOnce(&mut Outbox)) {
        let mut outbox = self.outbox();
        change(&mut outbox);
        let wake = mem::take(&mut outbox.writer_idle);
        drop(outbox);
        if wake {
            self.changed.notify_all();
        }
    }

    fn write(&self, sink: impl Write, spare: Vec<u8>) {
        let outcome = catch_panic(|| self.drain_into(sink, spare));
        let mut outbox = self.outbox();
        if let Err(cause) = outcome.map_err(io::Error::other).flatten() {
            outbox.fail(cause);
        }
        (outbox.lines, outbox.writer_gone) = (Vec::new(), true);
        self.changed.notify_all();
    }

    fn drain_into(&self, mut sink: impl Write, mut lines: Vec<u8>) -> io::Result<()> {
        loop {
            let idle = |outbox: &mut Outbox| {
                outbox.writer_idle = outbox.lines.is_empty() && !outbox.closed;
                outbox.writer_idle
            };
            let mut outbox = self.changed.wait_while(self.outbox(), idle).unpoisoned();
            mem::swap(&mut outbox.lines, &mut lines);
            drop(outbox);
            if lines.is_empty() {
                return Ok(());
            }
            sink.write_all(&lines)?;
            sink.flush()?;
            lines.clear();
            lines.shrink_to(RESERVED);
        }
    }
}

impl Outbox {
    fn add_event(&mut self, event: &Event) {
        if !format::is_finite(&event.kind) {
            return self.fail(io::Error::other(format!("JSON cannot hold a number in {:?}", event.kind)));
        }
        let start = self.lines.len();
        self.add(&Line::Event(Cow::Borrowed(event)));
        if self.lines.len() - start > MAX_LINE {
            self.lines.truncate(start);
            match serde_json::to_string(event) {
                Ok(json) => self.add_in_parts(&json),
                Err(cause) => self.fail(cause.into()),
            }
        }
    }

    fn add_in_parts(&mut self, mut json: &str) {
        while json.len() > MAX_PART {
            let part;
            (part, json) = json.split_at(json.floor_char_boundary(MAX_PART));
            self.add(&Line::Part(part.into()));
        }
        self.add(&Line::LastPart(json.into()));
    }

    fn add(&mut self, line: &impl Serialize) {
        if self.closed {
            return;
        }
        let start = self.lines.len();
        let cause = match serde_json::to_writer(&mut self.lines, line) {
            Ok(()) if self.lines.len() < MAX_BACKLOG => return self.lines.push(b'\n'),
            Ok(()) => io::Error::other(format!("{} MiB are waiting for the disk", MAX_BACKLOG >> 20)),
            Err(cause) => cause.into(),
        };
        self.lines.truncate(start);
        self.fail(cause);
    }

    /// Ends the recording where it is. What came before is still written, and plays as a file that was cut.
    fn fail(&mut self, cause: io::Error) {
        self.closed = true;
        if self.failure.is_none() {
            let failure = self.failure.insert(Error::os("write the recording", cause));
            tracing::error!("{failure}");
        }
    }
}
