//! Copying and pasting text.
//!
//! Pasting is a conversation with the program that copied, and that program may hang. So it takes place
//! on a [`clerk`]'s thread, which the caller can give up on, and the event thread has no part in it.

mod clerk;
mod system;
#[cfg(not(any(windows, target_os = "macos")))]
#[allow(unsafe_code)]
mod wayland;

use std::sync::Mutex;

use clerk::Clerk;

use crate::backend::Backend;
use crate::error::require;
use crate::sync::Unpoisoned;
use crate::{Error, Handle, Result};

pub(crate) enum Clipboard {
    /// A headless app's own.
    Memory(Mutex<Option<String>>),
    System(&'static Clerk),
}

impl Clipboard {
    pub(crate) fn of(backend: &dyn Backend) -> Self {
        if backend.is_real() { Self::System(system::clerk(backend)) } else { Self::Memory(Mutex::default()) }
    }
}

impl Handle {
    /// The text on the clipboard, or `None` if it is empty or holds something else. Needs the `clipboard`
    /// feature.
    ///
    /// Any thread may call it. It waits for the program that copied the text, for at most two seconds.
    /// Line ends arrive as that program wrote them. A [`Headless`](crate::Headless) app
    /// has a clipboard of its own, in memory.
    ///
    /// # Errors
    /// [`Error::Os`], whose cause has one of these kinds if it is worth trying again later:
    ///
    /// | Kind | When |
    /// |---|---|
    /// | [`ResourceBusy`](std::io::ErrorKind::ResourceBusy) | another program keeps the clipboard open, on Windows |
    /// | [`TimedOut`](std::io::ErrorKind::TimedOut) | the program that copied last does not answer |
    /// | [`PermissionDenied`](std::io::ErrorKind::PermissionDenied) | no window of ours has the focus, on Wayland |
    pub fn clipboard_text(&self) -> Result<Option<String>> {
        match &self.0.clipboard {
            Clipboard::Memory(held) => Ok(held.lock().unpoisoned().clone()),
            Clipboard::System(clerk) => {
                clerk.ask(|board| board.read()).map_err(|cause| Error::os("read the clipboard", cause))
            }
        }
    }

    /// Puts text on the clipboard. Needs the `clipboard` feature.
    ///
    /// Any thread may call it, and it waits for at most two seconds. Other programs can paste the text
    /// even while the app hangs. On X11 and Wayland it outlives the process only if the desktop has a
    /// clipboard manager.
    ///
    /// ```
    /// # use freewheel::*;
    /// # let (mut app, desktop) = Headless::start()?;
    /// app.handle().set_clipboard_text("seed 1729")?;
    /// assert_eq!(app.handle().clipboard_text()?.as_deref(), Some("seed 1729"));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] if the text has a NUL, where other programs would cut it short. Otherwise
    /// as [`clipboard_text`](Self::clipboard_text). A copy that timed out may still take effect.
    pub fn set_clipboard_text(&self, text: &str) -> Result<()> {
        require!(!text.contains('\0'), "text for the clipboard must not contain a NUL character");
        let text = text.to_owned();
        match &self.0.clipboard {
            Clipboard::Memory(held) => {
                *held.lock().unpoisoned() = Some(text);
                Ok(())
            }
            Clipboard::System(clerk) => clerk
                .ask(move |board| board.write(&text))
                .map_err(|cause| Error::os("write to the clipboard", cause)),
        }
    }
}
