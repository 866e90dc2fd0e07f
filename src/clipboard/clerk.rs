//! The thread that deals with the system's clipboard, one request at a time.
//!
//! No system lets a request be called off. A thread that is stuck in one is therefore replaced, and ends
//! by itself when the other program answers or dies.

use std::io::{self, ErrorKind};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use crate::sync::Unpoisoned;

/// How long a caller waits. A busy program needs a moment to hand over a large text. It is less than the
/// four seconds after which arboard takes an X11 owner's silence for an empty clipboard.
const PATIENCE: Duration = Duration::from_secs(2);

/// How long an obstacle is given to pass. Clipboard viewers open the clipboard briefly after each copy.
const RETRY_PERIOD: Duration = Duration::from_millis(500);

/// Short enough that a retry costs less than a frame.
const RETRY_INTERVAL: Duration = Duration::from_millis(5);

/// A system's clipboard. Its calls may block for ever.
pub(super) trait Board {
    fn read(&mut self) -> io::Result<Option<String>>;

    fn write(&mut self, text: &str) -> io::Result<()>;
}

type Open = dyn Fn() -> io::Result<Box<dyn Board>> + Send + Sync;
type Request = Box<dyn FnOnce(io::Result<&mut dyn Board>) + Send>;
type Inbox = Arc<Sender<Request>>;

pub(crate) struct Clerk {
    open: Arc<Open>,
    inbox: Mutex<Option<Inbox>>,
}

impl Clerk {
    pub(super) fn new(open: impl Fn() -> io::Result<Box<dyn Board>> + Send + Sync + 'static) -> Self {
        Self { open: Arc::new(open), inbox: Mutex::default() }
    }

    /// Has `work` done on the thread, again if something is in its way, and waits for the answer.
    pub(super) fn ask<T: Send + 'static>(
        &self,
        work: impl Fn(&mut dyn Board) -> io::Result<T> + Send + 'static,
    ) -> io::Result<T> {
        let asked = Instant::now();
        let (reply, answer) = mpsc::sync_channel(1);
        let inbox = self.start()?;
        _ = inbox.send(Box::new(move |board| {
            // A copy whose caller has left must not overwrite a newer one.
            if asked.elapsed() < PATIENCE {
                _ = reply.send(board.and_then(|board| persist(asked, || work(board))));
            }
        }));
        answer.recv_timeout(PATIENCE).unwrap_or_else(|silence| {
            self.lock().take_if(|current| Arc::ptr_eq(current, &inbox));
            Err(match silence {
                RecvTimeoutError::Disconnected if asked.elapsed() < PATIENCE => {
                    io::Error::other("the clipboard's thread panicked")
                }
                _ => io::Error::new(ErrorKind::TimedOut, "the program that owns it does not answer"),
            })
        })
    }

    /// Starts the thread, unless it is running.
    fn start(&self) -> io::Result<Inbox> {
        let mut current = self.lock();
        if let Some(inbox) = &*current {
            return Ok(Arc::clone(inbox));
        }
        let (inbox, requests) = mpsc::channel::<Request>();
        let open = Arc::clone(&self.open);
        thread::Builder::new().name("freewheel clipboard".into()).spawn(move || {
            let mut kept = None;
            for request in requests {
                match kept.take().map_or_else(&*open, Ok) {
                    Ok(board) => request(Ok(&mut **kept.insert(board))),
                    Err(cause) => request(Err(cause)),
                }
            }
        })?;
        Ok(Arc::clone(current.insert(Arc::new(inbox))))
    }

    fn lock(&self) -> MutexGuard<'_, Option<Inbox>> {
        self.inbox.lock().unpoisoned()
    }
}

fn persist<T>(asked: Instant, mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let may_pass = |kind| matches!(kind, ErrorKind::ResourceBusy | ErrorKind::PermissionDenied);
    loop {
        match attempt() {
            Err(cause) if may_pass(cause.kind()) && asked.elapsed() < RETRY_PERIOD => {
                thread::sleep(RETRY_INTERVAL);
            }
            outcome => return outcome,
        }
    }
}
