//! Reads a recording line by line, and never holds more than one line's limit of it.

use std::io::{BufRead, Read};

use serde::de::DeserializeOwned;

use super::format::{FORMAT, Header, KIND, MAX_LINE};
use crate::{Error, Result};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const NO_HEADER: &str = "this is not the header of a freewheel recording, on a line of its own in UTF-8";

pub(super) struct Lines {
    source: Box<dyn BufRead + Send>,
    buffer: Vec<u8>,
    /// Of the line that was read last, from 1.
    number: u64,
}

pub(super) enum Next<T> {
    Line(T),
    /// The file ends in the middle of a line.
    Cut,
    End,
}

impl Lines {
    /// Reads the header.
    pub(super) fn open(source: Box<dyn BufRead + Send>) -> Result<Self> {
        let mut lines = Self { source, buffer: Vec::new(), number: 0 };
        let header = match lines.next::<Header<'_>>() {
            Ok(Next::Line(header)) if header.freewheel == KIND => header,
            Ok(Next::End) => return Err(lines.damaged("the file is empty")),
            Ok(Next::Cut) => return Err(lines.damaged("the file ends inside its header")),
            Ok(Next::Line(_)) => return Err(lines.damaged(NO_HEADER)),
            Err(Error::BadRecording { reason, .. }) => {
                return Err(lines.damaged(format!("{NO_HEADER} ({reason})")));
            }
            Err(error) => return Err(error),
        };
        match header.format {
            FORMAT => Ok(lines),
            0 => Err(lines.damaged("there is no format 0")),
            newer => Err(lines.damaged(format!(
                "it has format {newer}, and this version of freewheel reads format {FORMAT}: use a newer one"
            ))),
        }
    }

    pub(super) fn number(&self) -> u64 {
        self.number.max(1)
    }

    /// The size of the line that was read last.
    pub(super) fn length(&self) -> usize {
        self.buffer.trim_ascii().len()
    }

    pub(super) fn damaged(&self, reason: impl Into<String>) -> Error {
        Error::BadRecording { line: self.number(), reason: reason.into() }
    }

    /// The next line that is not blank.
    pub(super) fn next<T: DeserializeOwned>(&mut self) -> Result<Next<T>> {
        loop {
            self.buffer.clear();
            let most = BYTE_ORDER_MARK.len() + MAX_LINE + "\r\n".len();
            let read = self.source.by_ref().take(most as u64).read_until(b'\n', &mut self.buffer);
            if read.map_err(|cause| Error::os("read the recording", cause))? == 0 {
                return Ok(Next::End);
            }
            self.number += 1;
            let (line, whole) =
                self.buffer.strip_suffix(b"\n").map_or((&self.buffer[..], false), |line| (line, true));
            let line = line.strip_suffix(b"\r").unwrap_or(line);
            let line = line.strip_prefix(BYTE_ORDER_MARK).filter(|_| self.number == 1).unwrap_or(line);
            // After a power cut, a file system may fill what it never wrote with zeros.
            let zeros = !whole && line.last() == Some(&0);
            if line.len() > MAX_LINE && !zeros {
                return Err(self.damaged(format!("it is longer than the limit of {MAX_LINE} bytes")));
            }
            if line.trim_ascii().is_empty() {
                continue;
            }
            return match serde_json::from_slice(line) {
                Ok(parsed) => Ok(Next::Line(parsed)),
                Err(error) if zeros || (!whole && error.is_eof()) => Ok(Next::Cut),
                Err(error) => Err(self.damaged(describe(&error))),
            };
        }
    }
}

/// The parser would call every line the first, and list hundreds of keys as alternatives to a wrong one.
pub(super) fn describe(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let end = message.find(", expected one of").or_else(|| message.rfind(" at line "));
    format!("{} at column {}", &message[..end.unwrap_or(message.len())], error.column())
}
