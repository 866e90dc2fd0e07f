//! Counts what this process holds, for tests that look for leaks.

use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};

use windows_sys::Win32::Foundation::{GetHandleInformation, HANDLE, INVALID_HANDLE_VALUE};
use windows_sys::Win32::System::Diagnostics::ToolHelp::*;
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, GetProcessHandleCount};

/// Handles are multiples of four, lowest free first. After this many free ones in a row there are no more.
const FREE_RUN: usize = 1024;

/// How many threads this process has.
pub fn thread_count() -> usize {
    // SAFETY: the call takes only numbers.
    let snapshot = unsafe { CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0) };
    assert!(snapshot != INVALID_HANDLE_VALUE, "cannot list threads: {}", std::io::Error::last_os_error());
    // SAFETY: the handle is open, and nothing else owns it.
    let snapshot = unsafe { OwnedHandle::from_raw_handle(snapshot) };

    let mut entry = THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..Default::default() };
    let mut count = 0;
    // SAFETY: `entry` is writable and states its size.
    let mut found = unsafe { Thread32First(snapshot.as_raw_handle(), &mut entry) };
    while found != 0 {
        count += usize::from(entry.th32OwnerProcessID == std::process::id());
        // SAFETY: as above.
        found = unsafe { Thread32Next(snapshot.as_raw_handle(), &mut entry) };
    }
    count
}

/// How many kernel handles this process has open. Windows and GDI objects are not among them.
pub fn handle_count() -> usize {
    // SAFETY: the call takes no arguments.
    let process = unsafe { GetCurrentProcess() };
    let mut count = 0;
    // SAFETY: `count` is writable.
    unsafe { GetProcessHandleCount(process, &mut count) };
    // Wine always answers zero.
    if count == 0 { count_by_trying() } else { count as usize }
}

/// How many bytes of this process are in memory.
pub fn resident_bytes() -> usize {
    // SAFETY: the call takes no arguments.
    let process = unsafe { GetCurrentProcess() };
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    // SAFETY: `counters` is writable, and of the stated size.
    let read = unsafe { K32GetProcessMemoryInfo(process, &mut counters, size_of_val(&counters) as u32) };
    assert!(read != 0, "cannot measure memory: {}", std::io::Error::last_os_error());
    counters.WorkingSetSize
}

fn count_by_trying() -> usize {
    let (mut count, mut slot, mut last_open) = (0, 1, 0);
    while slot - last_open <= FREE_RUN {
        // SAFETY: the call only reads, and fails for a handle that is not open.
        if unsafe { GetHandleInformation((slot * 4) as HANDLE, &mut 0) } != 0 {
            count += 1;
            last_open = slot;
        }
        slot += 1;
    }
    count
}
