//! The same picture from the usual loop: pump the messages, draw, sleep.

use crate::common::Result;
use crate::picture::Picture;

#[cfg(windows)]
pub fn ride(mut picture: Picture) -> Result<Picture> {
    use std::time::{Duration, Instant};

    use crate::{Activity, FRAMES_PER_SECOND, Pixels, SIZE};

    let window = freewheel_rig::NaiveWindow::new("freewheel: the naive loop", SIZE.width, SIZE.height);
    let mut pixels = Pixels::on_this_thread(&window)?;
    let start = Instant::now();
    let mut due = start;
    while !window.is_closed() {
        // This does not return until the user lets go, so no frame ever sees anything but an idle window.
        window.pump();
        let (width, height) = window.size();
        let draw = |buffer: &mut [u32]| picture.draw(buffer, width, 1.0, start.elapsed(), Activity::IDLE);
        pixels.present((width, height).into(), draw)?;

        due = Instant::now().max(due + Duration::from_secs(1).div_f64(FRAMES_PER_SECOND));
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
    }
    Ok(picture)
}

#[cfg(not(windows))]
pub fn ride(_: Picture) -> Result<Picture> {
    Err("--naive shows a freeze that needs Windows: run `cargo xtask demo --naive` to see it under Wine"
        .into())
}
