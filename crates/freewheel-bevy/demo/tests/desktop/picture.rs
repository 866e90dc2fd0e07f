//! Recognises the galaxy on the screen.

use freewheel_rig::{Rect, Screen, wait_until};

const SPACE: [u8; 3] = [10, 12, 28];
const CORE: [u8; 3] = [255; 3];

/// The stars must be seen in this many positions. Two could be one frame and its predecessor.
const POSITIONS: usize = 4;

/// Waits until space reaches the far corners, the core is in the middle, and the stars move.
pub fn wait_for_moving_galaxy(when: &str, screen: &Screen, content: impl Fn() -> Rect) {
    let (mut seen, mut last_miss) = (Vec::new(), None);
    wait_until(&format!("a moving galaxy that fills its window {when}"), || {
        let area @ Rect { x, y, width, height } = content();
        let (middle, right, row, bottom) = (x + width / 2, x + width - 2, y + height / 2, y + height - 2);
        // Not the left side, which the system menu covers and a move may take off the screen.
        let marks = [((right, y + 1), SPACE), ((right, bottom), SPACE), ((middle, row), CORE)];
        let miss = marks.into_iter().find(|&(point, color)| screen.pixel(point) != Some(color));
        // Printed only if the test fails, and then it tells a wrong picture from a frozen one.
        if std::mem::replace(&mut last_miss, miss) != miss {
            println!("{when}, in {area:?}, the first missing pixel is {miss:?}");
        }
        let stars: Vec<_> = (5..25).map(|step| screen.pixel((middle + step * width / 100, row))).collect();
        if miss.is_none() && !seen.contains(&stars) {
            seen.push(stars);
        }
        seen.len() == POSITIONS
    });
}
