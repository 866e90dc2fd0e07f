//! When frames reached the screen. DXGI counts presents, and freewheel counts frames, some never presented.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use windows::Win32::Graphics::Dxgi::{DXGI_FRAME_STATISTICS, IDXGISwapChain1};
use windows::Win32::System::Performance::{QueryPerformanceCounter, QueryPerformanceFrequency};

/// Statistics lag by a few presents. Any older than this will not be heard of again.
const REMEMBERED: usize = 16;

#[derive(Default)]
pub struct Statistics {
    /// DXGI's number and the frame's index for each present that is not yet reported, oldest first.
    pending: VecDeque<(u32, u64)>,
}

impl Statistics {
    pub fn presented(&mut self, chain: &IDXGISwapChain1, frame: u64) {
        // SAFETY: the call takes no arguments.
        let Ok(number) = (unsafe { chain.GetLastPresentCount() }) else { return };
        if self.pending.len() == REMEMBERED {
            self.pending.pop_front();
        }
        self.pending.push_back((number, frame));
    }

    /// `None` also where there are no statistics: at first, after a change of mode, and under Wine.
    pub fn newly_displayed(&mut self, chain: &IDXGISwapChain1) -> Option<(u64, Instant)> {
        let mut latest = DXGI_FRAME_STATISTICS::default();
        // SAFETY: `latest` is writable.
        unsafe { chain.GetFrameStatistics(&mut latest) }.ok()?;
        let place = self.pending.iter().position(|&(number, _)| number == latest.PresentCount)?;
        let (_, frame) = self.pending.drain(..=place).next_back()?;
        // The time is that of the last refresh sampled, which need not be the one that showed the frame.
        if latest.SyncRefreshCount != latest.PresentRefreshCount {
            return None;
        }
        Some((frame, instant_of(latest.SyncQPCTime)?))
    }
}

/// Converts a past reading of the performance counter.
fn instant_of(reading: i64) -> Option<Instant> {
    let (mut frequency, mut counter) = (0, 0);
    // SAFETY: `frequency` is writable.
    unsafe { QueryPerformanceFrequency(&mut frequency) }.ok()?;
    // SAFETY: `counter` is writable.
    unsafe { QueryPerformanceCounter(&mut counter) }.ok()?;
    Instant::now()
        .checked_sub(Duration::try_from_secs_f64((counter - reading) as f64 / frequency as f64).ok()?)
}
