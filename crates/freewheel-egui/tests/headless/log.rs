//! Reads the log.

use std::fmt::{Debug, Write};
use std::sync::{Arc, Mutex};

use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

/// What this thread logs while `body` runs.
pub fn during(body: impl FnOnce()) -> String {
    let log = Arc::new(Log::default());
    tracing::subscriber::with_default(Arc::clone(&log), body);
    log.0.lock().unwrap().clone()
}

#[derive(Default)]
struct Log(Mutex<String>);

impl Subscriber for Log {
    fn event(&self, event: &Event<'_>) {
        event.record(&mut |_: &Field, value: &dyn Debug| {
            writeln!(self.0.lock().unwrap(), "{value:?}").unwrap()
        });
    }

    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}
