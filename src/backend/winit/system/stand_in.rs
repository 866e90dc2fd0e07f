//! A thread that reads Wayland's socket while the user's code keeps the event thread from it.
//!
//! A compositor drops a client whose socket is full, which takes a moving mouse less than a second.

use std::io;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use wayland_client::Connection;

/// A socket holds a few hundred events, and this is 80 of an 8 kHz mouse.
const READ_INTERVAL: Duration = Duration::from_millis(10);

pub(super) struct StandIn(Sender<bool>);

impl StandIn {
    pub(super) fn start(connection: Connection) -> io::Result<Self> {
        let (sender, news) = mpsc::channel();
        std::thread::Builder::new()
            .name("freewheel stand-in".into())
            .spawn(move || serve(&connection, &news))?;
        Ok(Self(sender))
    }

    /// Calls nest.
    pub(super) fn set_needed(&self, needed: bool) {
        // The thread lasts as long as this.
        _ = self.0.send(needed);
    }
}

fn serve(connection: &Connection, news: &Receiver<bool>) {
    let mut depth = 0;
    loop {
        match news.recv_timeout(if depth == 0 { Duration::MAX } else { READ_INTERVAL }) {
            Ok(needed) => depth += if needed { 1 } else { -1 },
            // What it reads on the way waits in winit's queue. A broken connection ends winit's loop too.
            Err(RecvTimeoutError::Timeout) => _ = connection.roundtrip(),
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}
