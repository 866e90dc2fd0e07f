//! X11, Wayland and macOS have no backend yet.

use std::sync::Arc;

use crate::link::Link;
use crate::{Error, Result};

pub(crate) fn start() -> Result<Arc<Link>> {
    Err(Error::NoDisplay("only Windows is supported".into()))
}

/// Runs the user's program on the thread that this platform leaves free for it.
pub(crate) fn host<T: Send>(program: impl FnOnce() -> T + Send) -> T {
    program()
}
