//! What the process holds between two apps, which must not grow: promise 7.

use std::fmt;

use freewheel_rig as rig;

use crate::platform::is_wayland;
use crate::support::allocator;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Census {
    /// Bytes that Rust code has allocated and not freed.
    heap: usize,
    /// The part of the heap that is in small blocks.
    small: usize,
    /// Bytes in memory, which includes what the system's libraries hold.
    resident: usize,
    threads: usize,
    /// Kernel handles, or file descriptors.
    handles: usize,
}

/// The queues of winit and wayland-client keep the capacity of their longest backlog, which at worst is
/// all of one step's input behind a blocked event thread.
const WAYLAND_BACKLOG: usize = 1536 << 10;

/// What caches, pools and code that runs for the first time may add. It is the same however long the run, so a
/// longer run finds a slower leak.
fn room() -> Census {
    Census {
        heap: if is_wayland() { WAYLAND_BACKLOG } else { 128 << 10 },
        small: 32 << 10,
        resident: 48 << 20,
        // Windows' thread pool comes and goes by a few.
        threads: if cfg!(windows) { 4 } else { 0 },
        handles: if cfg!(windows) { 16 } else { 2 },
    }
}

impl Census {
    pub fn take() -> Self {
        Self {
            heap: allocator::live_bytes(),
            small: allocator::live_small_bytes(),
            resident: rig::resident_bytes(),
            threads: rig::thread_count(),
            handles: rig::handle_count(),
        }
    }

    pub fn is_level_with(self, start: Self) -> bool {
        let counts =
            |census: Self| [census.heap, census.small, census.resident, census.threads, census.handles];
        counts(self)
            .into_iter()
            .zip(counts(start))
            .zip(counts(room()))
            .all(|((now, then), room)| now <= then + room)
    }
}

impl fmt::Display for Census {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { heap, small, resident, threads, handles } = self;
        let kind = if cfg!(windows) { "handles" } else { "file descriptors" };
        write!(
            formatter,
            "{} KiB of heap ({} in small blocks), {} MiB resident, {threads} threads, {handles} {kind}",
            heap >> 10,
            small >> 10,
            resident >> 20
        )
    }
}

#[test]
fn growth_of_any_one_count_is_a_leak() {
    let start = Census::default();
    assert!(room().is_level_with(start));
    for grown in [
        Census { heap: room().heap + 1, ..start },
        Census { small: room().small + 1, ..start },
        Census { resident: room().resident + 1, ..start },
        Census { threads: room().threads + 1, ..start },
        Census { handles: room().handles + 1, ..start },
    ] {
        assert!(!grown.is_level_with(start), "{grown}");
    }
}
