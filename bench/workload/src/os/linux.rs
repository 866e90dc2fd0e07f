//! The Linux kernel's clocks and counters.
//!
//! The Windows build asks the kernel too when it runs under Wine. Wine's own calls count in ticks of 10 ms
//! or not at all, and go through wineserver, whose time is being measured.

use std::time::Duration;

#[cfg(not(windows))]
use libc::{SYS_clock_gettime as CLOCK_GETTIME, SYS_getrusage as GETRUSAGE, SYS_nanosleep as NANOSLEEP};

#[cfg(windows)]
const NANOSLEEP: i64 = 35;
#[cfg(windows)]
const GETRUSAGE: i64 = 98;
#[cfg(windows)]
const CLOCK_GETTIME: i64 = 228;

const CLOCK_PROCESS_CPUTIME: i64 = 2;
const CLOCK_THREAD_CPUTIME: i64 = 3;
const RUSAGE_SELF: i64 = 0;
const RUSAGE_THREAD: i64 = 1;

/// # Safety
/// The arguments must be what that system call takes, and the kernel must be Linux.
#[cfg(not(windows))]
unsafe fn call(number: i64, first: i64, second: i64) -> i64 {
    // SAFETY: the caller's promise.
    unsafe { libc::syscall(number, first, second) }
}

/// # Safety
/// The arguments must be what that system call takes, and the kernel must be Linux.
#[cfg(windows)]
unsafe fn call(number: i64, first: i64, second: i64) -> i64 {
    let result;
    // SAFETY: the caller's promise. The instruction overwrites only the registers named.
    unsafe {
        std::arch::asm!(
            "syscall",
            inlateout("rax") number => result, in("rdi") first, in("rsi") second,
            out("rcx") _, out("r11") _, options(nostack),
        );
    }
    result
}

fn clock(id: i64) -> f64 {
    let mut time = [0_i64; 2];
    // SAFETY: `time` is a writable `timespec`.
    let result = unsafe { call(CLOCK_GETTIME, id, time.as_mut_ptr() as i64) };
    assert!(result == 0, "the kernel has no clock {id}");
    time[0] as f64 + time[1] as f64 / 1e9
}

#[cfg(not(windows))]
pub(super) fn shared_clock() -> f64 {
    clock(libc::CLOCK_MONOTONIC.into())
}

pub fn thread_cpu() -> f64 {
    clock(CLOCK_THREAD_CPUTIME)
}

pub fn process_cpu() -> f64 {
    clock(CLOCK_PROCESS_CPUTIME)
}

/// The clock's number is made as `clock_getcpuclockid` makes it.
#[cfg(windows)]
pub(super) fn cpu_of(process: i64) -> f64 {
    clock(!process << 3 | CLOCK_PROCESS_CPUTIME)
}

/// How often this process's other threads have gone to sleep, so how often they woke.
pub fn sleeps_of_other_threads() -> u64 {
    const VOLUNTARY_SWITCHES: usize = 16;
    let sleeps = |who| {
        let mut usage = [0_u64; 18];
        // SAFETY: `usage` is a writable `rusage`.
        unsafe { call(GETRUSAGE, who, usage.as_mut_ptr() as i64) };
        usage[VOLUNTARY_SWITCHES]
    };
    sleeps(RUSAGE_SELF) - sleeps(RUSAGE_THREAD)
}

/// A short sleep that takes no core from the contender.
pub fn nap(duration: Duration) {
    let time = [duration.as_secs(), duration.subsec_nanos().into()];
    // SAFETY: `time` is a `timespec`, and the time left is optional.
    unsafe { call(NANOSLEEP, time.as_ptr() as i64, 0) };
}
