//! The process's one way to the system's clipboard: arboard, except on Wayland.

use std::io::{self, ErrorKind};
use std::sync::OnceLock;

use super::clerk::{Board, Clerk};
use crate::backend::Backend;

/// It is never dropped, because on X11 and Wayland the text that was copied would go with it.
pub(super) fn clerk(
    #[allow(unused_variables, reason = "only Wayland asks")] backend: &dyn Backend,
) -> &'static Clerk {
    static CLERK: OnceLock<Clerk> = OnceLock::new();
    CLERK.get_or_init(|| {
        #[cfg(not(any(windows, target_os = "macos")))]
        if let Some(clerk) = super::wayland::clerk(backend) {
            return clerk;
        }
        Clerk::new(|| Ok(Box::new(arboard::Clipboard::new().map_err(explain)?)))
    })
}

impl Board for arboard::Clipboard {
    fn read(&mut self) -> io::Result<Option<String>> {
        match self.get_text() {
            Err(arboard::Error::ContentNotAvailable) => Ok(None),
            outcome => outcome.map(Some).map_err(explain),
        }
    }

    fn write(&mut self, text: &str) -> io::Result<()> {
        self.set_text(text).map_err(explain)?;
        // arboard does not wait for the X server, so another program could still paste the old text. Reading does.
        if cfg!(not(any(windows, target_os = "macos"))) {
            _ = self.get_text();
        }
        Ok(())
    }
}

fn explain(error: arboard::Error) -> io::Error {
    match error {
        arboard::Error::ClipboardOccupied => {
            io::Error::new(ErrorKind::ResourceBusy, "another program is holding it open")
        }
        arboard::Error::ConversionFailure => {
            io::Error::new(ErrorKind::InvalidData, "its text is not valid Unicode")
        }
        other => io::Error::other(other.to_string()),
    }
}
