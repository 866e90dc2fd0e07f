//! A window's size, its scale and its limits.
//!
//! A fixed size is a pair of equal limits. winit sets those once, from whatever size the window has at
//! that moment, and confuses them with the app's own. So both are kept here, and sent after each change.

use std::time::{Duration, Instant};

use dpi::{LogicalSize, PhysicalPosition, PhysicalSize, Size};
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::pane::Pane;
use crate::EventKind;
use crate::window::SizeLimits;

/// How long a size that was asked for is expected. A window manager may never grant it.
const PATIENCE: Duration = Duration::from_millis(500);

/// On Wayland winit raises the minimum to this, and a maximum below the minimum ends the connection.
const LEAST_MAXIMUM: LogicalSize<u32> = LogicalSize::new(2, 1);

pub(super) struct Sizing {
    size: PhysicalSize<u32>,
    scale: f64,
    /// When the scale changed, until that has been reported.
    rescaled: Option<Instant>,
    limits: SizeLimits,
    /// The last size that was neither maximised nor fullscreen.
    plain: LogicalSize<f64>,
    asked: Option<(LogicalSize<f64>, Instant)>,
    fixed: Option<LogicalSize<f64>>,
    /// Measuring the frame takes several round trips, so it waits for a move or resize and a review.
    pub(super) frame_is_known: bool,
    /// How much higher the frame is than the content.
    frame_height: u32,
    decorated_once_restored: Option<bool>,
}

impl Sizing {
    pub(super) fn of(window: &Window) -> Self {
        let (size, scale) = (window.inner_size(), window.scale_factor());
        Self {
            size,
            scale,
            rescaled: None,
            limits: SizeLimits::default(),
            plain: size.to_logical(scale),
            asked: None,
            fixed: None,
            frame_is_known: false,
            frame_height: 0,
            decorated_once_restored: None,
        }
    }

    pub(super) fn awaits_size(&self) -> bool {
        self.rescaled.is_some()
    }
}

impl Pane {
    pub(super) fn set_size(&mut self, size: Size) {
        let logical = size.to_logical(self.sizing.scale);
        self.sizing.asked = Some((logical, Instant::now()));
        if let Some(fixed) = &mut self.sizing.fixed {
            *fixed = logical;
            self.send_limits();
        }
        // Where the client decides its own size, no event follows.
        if let Some(size) = self.window.request_inner_size(size) {
            self.on_resized(size);
        }
    }

    pub(super) fn set_size_limits(&mut self, limits: SizeLimits) {
        self.sizing.limits = limits;
        self.send_limits();
    }

    pub(super) fn set_resizable(&mut self, resizable: bool) {
        let Sizing { asked, plain, fixed, .. } = self.sizing;
        let expected = asked.filter(|(_, when)| when.elapsed() < PATIENCE).map(|(size, _)| size);
        // On Wayland winit is about to raise the minimum.
        self.window.set_max_inner_size(None::<Size>);
        self.window.set_resizable(resizable);
        // winit declines under Xfwm, which would never free the window again.
        self.sizing.fixed = (!self.window.is_resizable()).then(|| fixed.or(expected).unwrap_or(plain));
        self.send_limits();
    }

    /// winit would add a frame of our own to the size that a maximised window was given, and a compositor
    /// ends the connection over that. So the wish waits until the window is restored.
    pub(super) fn set_decorated(&mut self, decorated: bool) {
        let waits = self.system.client_draws_frame() && self.window.is_maximized();
        self.sizing.decorated_once_restored = waits.then_some(decorated);
        if waits {
            return;
        }
        self.sizing.frame_is_known = false;
        self.window.set_decorations(decorated);
        if self.system.client_draws_frame() {
            // winit would otherwise give the frame's room to the content.
            _ = self.window.request_inner_size(self.sizing.size);
            self.send_limits();
        }
    }

    fn send_limits(&self) {
        let Sizing { limits, fixed, scale, .. } = self.sizing;
        let limit = |own: Option<Size>| Some(fixed.map(Size::from).or(own)?.to_physical::<u32>(scale));
        let least = LEAST_MAXIMUM.to_physical::<u32>(scale);
        let raise = |max: PhysicalSize<u32>| (max.width.max(least.width), max.height.max(least.height));
        // A renderer may commit between any two of these, and must not find the minimum above the maximum.
        self.window.set_max_inner_size(None::<Size>);
        self.window.set_min_inner_size(limit(limits.min));
        self.window.set_max_inner_size(limit(limits.max).map(raise).map(PhysicalSize::<u32>::from));
        self.ask_for_commit();
    }

    /// The limits were sent in terms of a scale or a frame that has changed.
    fn renew_limits(&self) {
        if self.sizing.fixed.is_some() || self.sizing.limits != SizeLimits::default() {
            self.send_limits();
        }
    }

    pub(super) fn on_rescaled(&mut self, scale: f64) {
        (self.sizing.scale, self.sizing.rescaled) = (scale, Some(Instant::now()));
        self.renew_limits();
    }

    pub(super) fn on_resized(&mut self, size: PhysicalSize<u32>) {
        self.sizing.frame_is_known = false;
        self.review_state();
        let Sizing { rescaled, size: before, .. } = self.sizing;
        if !(rescaled.is_some() && size == before && self.system.repeats_size_when_rescaled()) {
            self.sizing.size = size;
            self.report_size();
        }
        if self.system.client_draws_frame() {
            self.review_frame();
        }
    }

    pub(super) fn report_size(&mut self) {
        let Sizing { size, scale, .. } = self.sizing;
        self.sizing.rescaled = None;
        if !self.is_enlarged() {
            self.sizing.plain = size.to_logical(scale);
        }
        self.report(EventKind::Resized { size, scale });
    }

    pub(super) fn review_size(&mut self) {
        if let Some(decorated) = self.sizing.decorated_once_restored {
            self.set_decorated(decorated);
        }
        if self.sizing.rescaled.is_some_and(|since| since.elapsed() >= PATIENCE) {
            self.report_size();
        }
        self.review_frame();
    }

    fn review_frame(&mut self) {
        // A frame of our own costs nothing to measure, and a compositor can take it away with no event.
        let own_frame = self.system.client_draws_frame();
        if self.is_shown() && !std::mem::replace(&mut self.sizing.frame_is_known, !own_frame) {
            let height = self.report_frame();
            if std::mem::replace(&mut self.sizing.frame_height, height) != height && own_frame {
                self.renew_limits();
            }
        }
    }

    /// Returns how much higher the frame is than the content.
    fn report_frame(&self) -> u32 {
        let window = &self.window;
        let (inner, content) = (window.inner_position().ok(), window.inner_size());
        let (outer, frame) = match self.system.frame_margins(window) {
            Some([left, right, top, bottom]) => (
                inner.map(|inner| PhysicalPosition::new(inner.x - left as i32, inner.y - top as i32)),
                PhysicalSize::new(content.width + left + right, content.height + top + bottom),
            ),
            None => (window.outer_position().ok(), window.outer_size()),
        };
        let corners = inner.zip(outer);
        let inset = corners.map(|(inner, outer)| (inner.x - outer.x, inner.y - outer.y)).unwrap_or_default();
        self.link.report_frame(self.id, inset.into(), frame, content);
        corners.into_iter().for_each(|(_, outer)| self.report(EventKind::Moved(outer)));
        frame.height.saturating_sub(content.height)
    }
}

/// winit panics on Wayland at a side that rounds to no logical pixel.
pub(super) fn at_least_one_point(size: Size, active: &ActiveEventLoop) -> Size {
    let Size::Physical(PhysicalSize { width, height }) = size else { return size };
    let point = active.available_monitors().map(|monitor| monitor.scale_factor()).fold(1.0, f64::max) as u32;
    PhysicalSize::new(width.max(point), height.max(point)).into()
}
