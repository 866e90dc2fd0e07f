//! Recognises the scene on the screen.

use freewheel_rig::{Rect, Screen, wait_until};
use scene::{BACKDROP, MARKER, MARKER_WIDTH, RING_RADIUS};

/// The wheel must be seen in this many positions. Two could be one frame and its predecessor.
const POSITIONS: usize = 4;

/// A pixel this far inside each edge.
fn inside_edges(Rect { x, y, width, height }: Rect, depth: i32) -> [(i32, i32); 4] {
    let (column, row) = (x + width / 8, y + height / 8);
    [(x + depth, row), (x + width - 1 - depth, row), (column, y + depth), (column, y + height - 1 - depth)]
}

/// A pixel in each direction from the centre, at this share of the ring's radius.
fn around_centre(area: Rect, share: f32) -> [(i32, i32); 4] {
    let (x, y) = area.center();
    let reach = (share * RING_RADIUS * area.width.min(area.height) as f32).round() as i32;
    [(x - reach, y), (x + reach - 1, y), (x, y - reach), (x, y + reach - 1)]
}

/// Waits until the marker lines all four edges, the ring is round and centred, and the wheel turns.
pub fn wait_for_moving_scene(when: &str, screen: &Screen, content: impl Fn() -> Rect) {
    let (mut seen, mut last_miss) = (Vec::new(), None);
    wait_until(&format!("a moving scene that fills its window {when}"), || {
        let area = content();
        let miss = first_miss(screen, inside_edges(area, 1), MARKER)
            .or_else(|| first_miss(screen, inside_edges(area, 2 * MARKER_WIDTH as i32), BACKDROP))
            .or_else(|| first_miss(screen, around_centre(area, 1.0), MARKER));
        // Printed only if the test fails, and then it tells a wrong picture from a frozen one.
        if std::mem::replace(&mut last_miss, miss) != miss {
            println!("{when}, in {area:?}, the first wrong pixel is {miss:?}");
        }
        let wheel = [0.2, 0.6].map(|share| around_centre(area, share).map(|point| screen.pixel(point)));
        if miss.is_none() && !seen.contains(&wheel) {
            seen.push(wheel);
        }
        seen.len() == POSITIONS
    });
}

/// Waits until the marker ends exactly where it should, which it does not in stretched buffers.
pub fn wait_for_sharp_marker(screen: &Screen, area: Rect) {
    let width = MARKER_WIDTH as i32;
    wait_until("buffers of the window's size", || {
        first_miss(screen, inside_edges(area, width - 1), MARKER).is_none()
            && first_miss(screen, inside_edges(area, width), BACKDROP).is_none()
    });
}

/// Whether the scene shows anywhere on the screen.
#[cfg(not(windows))]
pub fn shows_anywhere(screen: &Screen) -> bool {
    let Rect { width, height, .. } = screen.area();
    let row = |y| (0..width).step_by(100).map(move |x| (x, y));
    (0..height).step_by(100).flat_map(row).any(|point| screen.pixel(point) == Some(BACKDROP))
}

/// The first of these points that has another colour.
fn first_miss(screen: &Screen, points: [(i32, i32); 4], color: [u8; 3]) -> Option<(i32, i32)> {
    points.into_iter().find(|&point| screen.pixel(point) != Some(color))
}
