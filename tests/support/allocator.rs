//! An allocator that counts, for the programs that make it their global one.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};

#[derive(Clone, Copy)]
struct Usage {
    allocations: usize,
    bytes: isize,
    peak: isize,
}

thread_local! {
    /// For each thread, since tests run side by side.
    static USAGE: Cell<Usage> = const { Cell::new(Usage { allocations: 0, bytes: 0, peak: 0 }) };
}

/// A block of this size or more counts as a buffer, and a smaller one as an object.
const LARGE: usize = 2 << 10;

static SMALL_BYTES: AtomicUsize = AtomicUsize::new(0);
static LARGE_BYTES: AtomicUsize = AtomicUsize::new(0);

fn tally(layout: Layout) -> &'static AtomicUsize {
    if layout.size() < LARGE { &SMALL_BYTES } else { &LARGE_BYTES }
}

pub struct Counting;

// SAFETY: the system's allocator does the work. Growing goes through these two, and counts both blocks.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Usage { allocations, bytes, peak } = USAGE.get();
        let bytes = bytes + layout.size() as isize;
        USAGE.set(Usage { allocations: allocations + 1, bytes, peak: peak.max(bytes) });
        tally(layout).fetch_add(layout.size(), Ordering::Relaxed);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        USAGE.set(Usage { bytes: USAGE.get().bytes - layout.size() as isize, ..USAGE.get() });
        tally(layout).fetch_sub(layout.size(), Ordering::Relaxed);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(block, layout) }
    }
}

/// How often this thread has allocated.
pub fn allocations() -> usize {
    USAGE.get().allocations
}

/// The most that this thread has held at once.
pub fn peak_bytes() -> isize {
    USAGE.get().peak
}

/// What all threads hold now.
pub fn live_bytes() -> usize {
    live_small_bytes() + LARGE_BYTES.load(Ordering::Relaxed)
}

/// The same without large blocks, so that a queue's spare capacity cannot hide leaked objects.
pub fn live_small_bytes() -> usize {
    SMALL_BYTES.load(Ordering::Relaxed)
}
