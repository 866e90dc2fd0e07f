//! How often the library's threads have woken, by the trace that it leaves of each wake.

use std::sync::atomic::{AtomicUsize, Ordering};

use tracing::span::{Attributes, Id, Record};

static WAKES: AtomicUsize = AtomicUsize::new(0);

struct Counter;

impl tracing::Subscriber for Counter {
    fn enabled(&self, metadata: &tracing::Metadata<'_>) -> bool {
        metadata.target() == "freewheel::wake"
    }

    fn event(&self, _: &tracing::Event<'_>) {
        WAKES.fetch_add(1, Ordering::SeqCst);
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

pub fn start_counting() {
    tracing::subscriber::set_global_default(Counter).unwrap();
}

pub fn so_far() -> usize {
    WAKES.load(Ordering::SeqCst)
}
