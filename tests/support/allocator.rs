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

static LIVE_BYTES: AtomicUsize = AtomicUsize::new(0);

pub struct Counting;

// SAFETY: the system's allocator does the work. Growing goes through these two, and counts both blocks.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Usage { allocations, bytes, peak } = USAGE.get();
        let bytes = bytes + layout.size() as isize;
        USAGE.set(Usage { allocations: allocations + 1, bytes, peak: peak.max(bytes) });
        LIVE_BYTES.fetch_add(layout.size(), Ordering::Relaxed);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        USAGE.set(Usage { bytes: USAGE.get().bytes - layout.size() as isize, ..USAGE.get() });
        LIVE_BYTES.fetch_sub(layout.size(), Ordering::Relaxed);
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
    LIVE_BYTES.load(Ordering::Relaxed)
}
