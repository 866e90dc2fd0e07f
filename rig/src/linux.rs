//! Counts what this process holds, for tests that look for leaks.

use std::fs;

/// How many threads this process has.
pub fn thread_count() -> usize {
    status("Threads:")
}

/// How many file descriptors this process has open.
pub fn handle_count() -> usize {
    // The listing takes one itself.
    fs::read_dir("/proc/self/fd").expect("/proc is mounted").count() - 1
}

/// How many bytes of this process are in memory.
pub fn resident_bytes() -> usize {
    status("VmRSS:") * 1024
}

fn status(field: &str) -> usize {
    let status = fs::read_to_string("/proc/self/status").expect("/proc is mounted");
    let value =
        status.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().next()?.parse().ok());
    value.unwrap_or_else(|| panic!("/proc/self/status has no {field}"))
}
