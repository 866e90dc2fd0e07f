//! The clocks and counters of Windows on x86-64, or of the Linux beneath Wine.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use windows_sys::Wdk::System::SystemInformation::{NtQuerySystemInformation, SystemProcessInformation};
use windows_sys::Win32::Foundation::{HANDLE, STATUS_INFO_LENGTH_MISMATCH};
use windows_sys::Win32::System::Performance::{QueryPerformanceCounter, QueryPerformanceFrequency};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, GetCurrentThread, GetCurrentThreadId};
use windows_sys::Win32::System::WindowsProgramming::*;
use windows_sys::Win32::UI::WindowsAndMessaging::ClipCursor;

use super::linux;

/// Long enough to give the cycle counter's rate to a part in ten thousand.
const CYCLE_TRIAL: Duration = Duration::from_millis(1);

/// Wine's `Z:` is the root of the Linux file system. wineserver opens the files, so "self" is the server.
const SERVER_STATUS: &str = r"Z:\proc\self\stat";

pub fn is_wine() -> bool {
    static IS_WINE: LazyLock<bool> = LazyLock::new(freewheel_rig::is_wine);
    *IS_WINE
}

pub(super) fn shared_clock() -> f64 {
    let (mut frequency, mut counter) = (0, 0);
    // SAFETY: `counter` is writable.
    unsafe { QueryPerformanceCounter(&mut counter) };
    // SAFETY: `frequency` is writable.
    unsafe { QueryPerformanceFrequency(&mut frequency) };
    counter as f64 / frequency as f64
}

/// Windows counts CPU time precisely only in ticks of the time-stamp counter.
fn cycle_time(query: unsafe extern "system" fn(HANDLE, *mut u64) -> i32, of: HANDLE) -> f64 {
    static PER_SECOND: LazyLock<f64> = LazyLock::new(|| {
        // SAFETY: every x86-64 processor has the instruction.
        let cycles = || unsafe { std::arch::x86_64::_rdtsc() };
        let (start, before) = (Instant::now(), cycles());
        std::thread::sleep(CYCLE_TRIAL);
        (cycles() - before) as f64 / start.elapsed().as_secs_f64()
    });
    let mut cycles = 0;
    // SAFETY: `cycles` is writable.
    unsafe { query(of, &mut cycles) };
    cycles as f64 / *PER_SECOND
}

pub fn thread_cpu() -> f64 {
    if is_wine() {
        return linux::thread_cpu();
    }
    // SAFETY: the call takes no arguments.
    cycle_time(QueryThreadCycleTime, unsafe { GetCurrentThread() })
}

pub fn process_cpu() -> f64 {
    if is_wine() {
        return linux::process_cpu();
    }
    // SAFETY: the call takes no arguments.
    cycle_time(QueryProcessCycleTime, unsafe { GetCurrentProcess() })
}

/// The CPU time of the server that does the work of Windows' kernel. `None` on Windows.
pub fn wineserver_cpu() -> Option<f64> {
    static SERVER: LazyLock<Option<i64>> = LazyLock::new(|| {
        let status = std::fs::read_to_string(SERVER_STATUS).ok().filter(|_| is_wine())?;
        status.split_once(" (wineserver")?.0.parse().ok()
    });
    SERVER.map(linux::cpu_of)
}

/// How often this process's other threads have been switched to.
pub fn sleeps_of_other_threads() -> u64 {
    if is_wine() {
        return linux::sleeps_of_other_threads();
    }
    // SAFETY: the call takes no arguments.
    let this_thread = unsafe { GetCurrentThreadId() };
    let list = process_list();
    let mut rest = &list[..];
    loop {
        let process: SYSTEM_PROCESS_INFORMATION = read(rest);
        if process.UniqueProcessId as u32 == std::process::id() {
            let threads = rest[size_of_val(&process)..].chunks(size_of::<SYSTEM_THREAD_INFORMATION>());
            let threads =
                threads.take(process.NumberOfThreads as usize).map(read::<SYSTEM_THREAD_INFORMATION>);
            let others = threads.filter(|thread| thread.ClientId.UniqueThread as u32 != this_thread);
            // The SDK's name for the count of context switches.
            return others.map(|thread| u64::from(thread.Reserved3)).sum();
        }
        assert!(process.NextEntryOffset != 0, "Windows does not list this process");
        rest = &rest[process.NextEntryOffset as usize..];
    }
}

fn process_list() -> Vec<u8> {
    let mut list = vec![0_u8; 1 << 20];
    loop {
        let (room, length) = (list.as_mut_ptr().cast(), list.len() as u32);
        // SAFETY: `list` is writable for `length` bytes, and the heap aligns it.
        match unsafe { NtQuerySystemInformation(SystemProcessInformation, room, length, &mut 0) } {
            0 => return list,
            STATUS_INFO_LENGTH_MISMATCH => list.resize(2 * list.len(), 0),
            status => panic!("cannot list the threads: status {status:#x}"),
        }
    }
}

fn read<T: Copy>(bytes: &[u8]) -> T {
    // SAFETY: the slice is long enough, and this file reads only structures of numbers and raw pointers.
    unsafe { bytes[..size_of::<T>()].as_ptr().cast::<T>().read_unaligned() }
}

/// A short sleep. Windows has no timer as fine as a fast mouse, so there it spins.
pub fn nap(duration: Duration) {
    if is_wine() { linux::nap(duration) } else { spin_sleep::sleep(duration) }
}

/// Undoes the lock of a contender that has exited.
pub fn free_cursor() {
    // SAFETY: null means the whole screen.
    unsafe { ClipCursor(std::ptr::null()) };
}
