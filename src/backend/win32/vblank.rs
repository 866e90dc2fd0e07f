//! The compositor's timing. It is only read: the calls that wait for a vertical blank return at once
//! when a monitor sleeps, and cannot be interrupted when it does not.

use std::ptr::null_mut;

use windows_sys::Win32::Graphics::Dwm::{DWM_TIMING_INFO, DwmGetCompositionTimingInfo};
use windows_sys::Win32::System::Performance::{QueryPerformanceCounter, QueryPerformanceFrequency};

use crate::Time;
use crate::pacing::VblankEstimate;

/// The pacer judges whether the answer makes sense for the window's monitor.
pub(crate) fn from_compositor() -> Option<VblankEstimate> {
    let mut timing = DWM_TIMING_INFO { cbSize: size_of::<DWM_TIMING_INFO>() as u32, ..Default::default() };
    // SAFETY: `timing` is writable and states its size. Since Windows 8.1 the window must be null.
    if unsafe { DwmGetCompositionTimingInfo(null_mut(), &mut timing) } < 0 {
        return None;
    }
    let (mut frequency, mut counter) = (0, 0);
    // SAFETY: `frequency` is writable.
    unsafe { QueryPerformanceFrequency(&mut frequency) };
    // SAFETY: `counter` is writable.
    unsafe { QueryPerformanceCounter(&mut counter) };
    let seconds = |ticks: i64| ticks as f64 / frequency as f64;
    let at = Time::now().seconds() + seconds((timing.qpcVBlank as i64).wrapping_sub(counter));
    (at > 0.0).then(|| VblankEstimate {
        at: Time::from_seconds(at),
        period: seconds(timing.qpcRefreshPeriod as i64),
    })
}
