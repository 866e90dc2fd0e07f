//! How often the library's threads have woken, by Linux's count of their context switches.

use std::fs;

/// The kernel counts all the time.
pub fn start_counting() {}

pub fn so_far() -> usize {
    let threads = fs::read_dir("/proc/self/task").unwrap();
    let statuses = threads.filter_map(|thread| fs::read_to_string(thread.ok()?.path().join("status")).ok());
    let ours: String = statuses.filter(|status| status.starts_with("Name:\tfreewheel")).collect();
    assert!(!ours.is_empty(), "no thread has the library's name");
    let counts = ours.lines().filter_map(|line| line.split_once("ctxt_switches:"));
    counts.map(|(_, count)| count.trim().parse::<usize>().unwrap()).sum()
}
