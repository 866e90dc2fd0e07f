//! Finds out whether the renderer already blocks on vsync.
//!
//! If it does, a timer of ours can only hurt: it keeps the queue of frames too short to absorb a spike,
//! and where our clock is the slower one it drops a refresh now and then. The only way to learn is to let
//! frames run and see whether something pushes back. A renderer that gets further ahead of the display
//! than any queue could hold is not blocking, and from then on the timer paces it.

/// Three queued frames, one on screen and one being drawn put a blocked renderer under five ahead.
const MAX_LEAD: f64 = 5.5;

/// How much faster than stated a display may be. A stated 59 Hz can be 59.94.
const TOLERANCE: f64 = 0.02;

/// This many frames in a row at the display's rate, with no help from us, show a blocking renderer.
const PROOF: u32 = 30;

/// Frames until the first new look at a renderer that used to block and stopped, as presents do behind a
/// lock screen or while a swap chain is rebuilt. Each look in vain doubles it.
const FIRST_RETRY: u32 = 64;

#[derive(Debug)]
pub(super) struct Backpressure {
    /// While frames run unhindered: how many periods they are ahead of the display.
    lead: Option<f64>,
    /// The latest frames that we did not hold back: how many, and how many periods they took.
    streak: (u32, f64),
    /// For a renderer that has blocked before: the frames between looks, and those left until the next.
    retry: Option<(u32, u32)>,
}

impl Backpressure {
    pub(super) fn new(may_block: bool) -> Self {
        Self { lead: may_block.then_some(0.0), streak: (0, 0.0), retry: None }
    }

    pub(super) fn renderer_sets_the_rate(&self) -> bool {
        self.lead.is_some()
    }

    /// A frame that presented was followed by the next after `periods`, with or without a sleep of ours.
    pub(super) fn observe(&mut self, periods: f64, slept: bool) {
        if self.proves_blocking(periods, slept) {
            self.lead.get_or_insert(0.0);
            self.retry = Some((FIRST_RETRY, FIRST_RETRY));
        }
        if let Some(lead) = self.lead {
            self.lead = Some((lead + 1.0 - TOLERANCE - periods).max(0.0)).filter(|lead| *lead < MAX_LEAD);
        } else if let Some((gap, left)) = &mut self.retry {
            *left -= 1;
            if *left == 0 {
                *gap = gap.saturating_mul(2);
                *left = *gap;
                self.lead = Some(0.0);
            }
        }
    }

    fn proves_blocking(&mut self, periods: f64, slept: bool) -> bool {
        let (frames, total) = self.streak;
        self.streak = if slept { (0, 0.0) } else { (frames + 1, total + periods) };
        if self.streak.0 < PROOF {
            return false;
        }
        let (frames, total) = std::mem::take(&mut self.streak);
        (total / f64::from(frames) - 1.0).abs() < TOLERANCE
    }
}
