//! The window's frame: its parts, its limits and its theme.

use dpi::{PhysicalPosition, PhysicalSize, Position, Size};

use super::check_size;
use crate::Result;
use crate::error::require;

/// How far in from its edge a window without decorations can be resized, in logical pixels.
const BORDER: f64 = 6.0;

/// Light or dark.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Theme {
    /// Dark on light.
    Light,
    /// Light on dark.
    Dark,
}

/// A side or corner of a window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Edge {
    Left,
    Right,
    Top,
    TopLeft,
    TopRight,
    Bottom,
    BottomLeft,
    BottomRight,
}

/// What a part of a window does when it is clicked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WindowPart {
    /// Nothing: the click is the app's. Use it for a widget that lies on the title.
    Content,
    /// Moves the window, maximises it on a double click, and opens its menu on a right click. Without
    /// [`Capability::WindowMenu`](crate::Capability::WindowMenu) the right click is the app's.
    Title,
    /// Minimises the window.
    Minimize,
    /// Maximises or restores the window. On Windows 11, hovering offers the snap layouts.
    Maximize,
    /// Asks to close the window.
    Close,
    /// Resizes the window.
    Edge(Edge),
}

/// A rectangle of the content that acts as a part of the frame. See
/// [`Window::set_hit_regions`](crate::Window::set_hit_regions).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HitRegion {
    pub(super) position: Position,
    pub(super) size: Size,
    part: WindowPart,
}

impl HitRegion {
    /// The region with this top left corner and size. It may reach past the window's edge.
    pub fn new(part: WindowPart, position: impl Into<Position>, size: impl Into<Size>) -> Self {
        Self { position: position.into(), size: size.into(), part }
    }

    fn contains(&self, point: PhysicalPosition<f64>, scale: f64) -> bool {
        let PhysicalPosition::<f64> { x, y } = self.position.to_physical(scale);
        let PhysicalSize::<f64> { width, height } = self.size.to_physical(scale);
        (x..x + width).contains(&point.x) && (y..y + height).contains(&point.y)
    }
}

/// The part at a point of the content. `border` is the size of a window whose rim resizes it.
pub(crate) fn part_at(
    point: PhysicalPosition<f64>,
    scale: f64,
    regions: &[HitRegion],
    border: Option<PhysicalSize<u32>>,
) -> WindowPart {
    let edge = border.and_then(|size| {
        let side = |at: f64, length: u32| {
            usize::from(at >= BORDER * scale) + usize::from(at >= f64::from(length) - BORDER * scale)
        };
        use Edge::*;
        let rows = [
            [Some(TopLeft), Some(Top), Some(TopRight)],
            [Some(Left), None, Some(Right)],
            [Some(BottomLeft), Some(Bottom), Some(BottomRight)],
        ];
        rows[side(point.y, size.height)][side(point.x, size.width)]
    });
    let region = || regions.iter().rfind(|region| region.contains(point, scale)).map(|region| region.part);
    edge.map(WindowPart::Edge).or_else(region).unwrap_or(WindowPart::Content)
}

/// The sizes that a window's content may have.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct SizeLimits {
    pub(crate) min: Option<Size>,
    pub(crate) max: Option<Size>,
}

impl SizeLimits {
    pub(crate) fn check(self, scale: f64) -> Result<()> {
        self.min.into_iter().chain(self.max).try_for_each(check_size)?;
        let (min, max) = self.in_pixels(scale);
        require!(
            min.width <= max.width && min.height <= max.height,
            "the minimum size of {}x{} pixels is above the maximum of {}x{}",
            min.width,
            min.height,
            max.width,
            max.height
        );
        Ok(())
    }

    fn in_pixels(self, scale: f64) -> (PhysicalSize<u32>, PhysicalSize<u32>) {
        let or = |limit: Option<Size>, side| {
            limit.map_or(PhysicalSize::new(side, side), |size| size.to_physical(scale))
        };
        (or(self.min, 0), or(self.max, u32::MAX))
    }

    /// The nearest size within the limits, if `size` is outside them.
    pub(crate) fn correct(self, size: Size, scale: f64) -> Option<PhysicalSize<u32>> {
        let (asked, (min, max)) = (size.to_physical::<u32>(scale), self.in_pixels(scale));
        let within = PhysicalSize::new(
            asked.width.min(max.width).max(min.width),
            asked.height.min(max.height).max(min.height),
        );
        (within != asked).then_some(within)
    }

    /// The size with this ratio of width to height that is nearest to where the user has dragged `edge`.
    #[cfg(any(windows, test))]
    pub(crate) fn keep_ratio(
        self,
        size: PhysicalSize<u32>,
        ratio: f64,
        edge: Edge,
        scale: f64,
    ) -> PhysicalSize<u32> {
        let (min, max) = self.in_pixels(scale);
        let widths = |size: PhysicalSize<u32>| (f64::from(size.width), f64::from(size.height) * ratio);
        let ((across, down), least, most) = (widths(size), widths(min), widths(max));
        let width = match edge {
            Edge::Left | Edge::Right => across,
            Edge::Top | Edge::Bottom => down,
            _ => across.max(down),
        };
        let width = width.min(most.0.min(most.1)).max(least.0.max(least.1));
        PhysicalSize::new(width, width / ratio).cast()
    }
}

#[cfg(test)]
mod tests {
    use dpi::{LogicalPosition, LogicalSize};

    use super::*;

    #[test]
    fn the_rim_lies_over_the_regions_and_later_regions_over_earlier() {
        let region =
            |part, x, width| HitRegion::new(part, LogicalPosition::new(x, 0), LogicalSize::new(width, 30));
        let regions = [region(WindowPart::Title, 0, 10_000), region(WindowPart::Content, 50, 20)];
        let at =
            |x, y| part_at(PhysicalPosition::new(x, y), 2.0, &regions, Some(PhysicalSize::new(800, 600)));
        assert_eq!(
            [at(40.0, 59.0), at(110.0, 30.0), at(40.0, 60.0)],
            [WindowPart::Title, WindowPart::Content, WindowPart::Content]
        );
        assert_eq!(
            [at(40.0, 11.0), at(799.0, 588.0)],
            [WindowPart::Edge(Edge::Top), WindowPart::Edge(Edge::BottomRight)]
        );
    }

    #[test]
    fn a_ratio_follows_the_dragged_edge_within_the_limits() {
        let limits = SizeLimits {
            min: Some(PhysicalSize::new(100, 100).into()),
            max: Some(PhysicalSize::new(1000, 1000).into()),
        };
        let fit = |width, height, edge| {
            <(u32, u32)>::from(limits.keep_ratio(PhysicalSize::new(width, height), 2.0, edge, 1.0))
        };
        assert_eq!(
            [fit(400, 300, Edge::Right), fit(400, 300, Edge::Top), fit(400, 300, Edge::TopLeft)],
            [(400, 200), (600, 300), (600, 300)]
        );
        assert_eq!([fit(120, 100, Edge::Left), fit(400, 900, Edge::Bottom)], [(200, 100), (1000, 500)]);
    }
}
