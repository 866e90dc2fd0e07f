//! The thread that deals with the system's clipboard, one request at a time.
//!
//! No system lets a request be called off. A thread that is stuck in one is therefore replaced, and ends
//! by itself when the other program answers or dies.

use std::io::{self, ErrorKind};
use std::sync::mpsc::{self, Sender, TryRecvError};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use crate::Time;
use crate::backend::Bell;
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

/// The thread's end of a request. However it goes away, the caller wakes.
struct Reply<T> {
    answer: Option<Sender<io::Result<T>>>,
    bell: Arc<Bell>,
}

impl<T> Reply<T> {
    fn send(self, outcome: io::Result<T>) {
        _ = self.answer.as_ref().map(|answer| answer.send(outcome));
    }
}

impl<T> Drop for Reply<T> {
    fn drop(&mut self) {
        self.answer = None;
        self.bell.ring();
    }
}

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
        let asked = Time::now();
        let deadline = asked + PATIENCE;
        // On Windows the caller's thread may own the clipboard, and a bell answers the messages for it.
        let bell = Arc::new(Bell::new().map_err(io::Error::other)?);
        let (answer, answers) = mpsc::channel();
        let reply = Reply { answer: Some(answer), bell: Arc::clone(&bell) };
        let inbox = self.start()?;
        _ = inbox.send(Box::new(move |board| {
            // A copy whose caller has left must not overwrite a newer one.
            if Time::now() < deadline {
                reply.send(board.and_then(|board| persist(asked, || work(board))));
            }
        }));
        let failure = loop {
            match answers.try_recv() {
                Ok(outcome) => return outcome,
                Err(_) if Time::now() >= deadline => {
                    break io::Error::new(ErrorKind::TimedOut, "the program that owns it does not answer");
                }
                Err(TryRecvError::Disconnected) => break io::Error::other("the clipboard's thread panicked"),
                Err(TryRecvError::Empty) => _ = bell.wait(Some(deadline)),
            }
        };
        self.lock().take_if(|current| Arc::ptr_eq(current, &inbox));
        Err(failure)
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

fn persist<T>(asked: Time, mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let may_pass = |kind| matches!(kind, ErrorKind::ResourceBusy | ErrorKind::PermissionDenied);
    loop {
        match attempt() {
            Err(cause) if may_pass(cause.kind()) && Time::now() - asked < RETRY_PERIOD => {
                thread::sleep(RETRY_INTERVAL);
            }
            outcome => return outcome,
        }
    }
}
