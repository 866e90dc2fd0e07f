//! Format 1: a header, and then one of [`Line`] on each line, as JSON.
//!
//! Events and frame times are written as their serde derives have them. So renaming a field or a variant
//! of one is a change of format, which the fixture in the tests will catch.

use std::borrow::Cow;

use dpi::PhysicalSize;
use serde::{Deserialize, Serialize};

use crate::link::{Surface, WindowState};
use crate::{Event, EventKind, FrameTime, GamepadEvent, Interaction, Vector, WindowId};

pub(super) const FORMAT: u64 = 1;
pub(super) const KIND: &str = "recording";

/// The most bytes in a line, without its ending.
pub(super) const MAX_LINE: usize = 64 << 10;

/// The most bytes in a part. JSON's escapes make at most six of each, which leaves room to spare.
pub(super) const MAX_PART: usize = MAX_LINE / 8;

/// The most bytes in the lines of one frame. A full queue of events takes under half.
pub(super) const MAX_FRAME: usize = 64 << 20;

/// Later formats may add to it, but keep these.
#[derive(Serialize, Deserialize)]
pub(super) struct Header<'a> {
    pub(super) freewheel: Cow<'a, str>,
    pub(super) format: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) enum Line<'a> {
    Event(Cow<'a, Event>),
    /// A piece of the JSON of an event that is too long for one line. Texts and paths have no bound.
    Part(Cow<'a, str>),
    LastPart(Cow<'a, str>),
    /// Starts a frame with the events above it. Their count gives away a line that was lost or doubled.
    Frame {
        time: FrameTime,
        events: usize,
    },
    /// What the frame above it answered when asked for a window's drawable.
    Drawable(WindowId, Option<Canvas>),
    End {
        frames: u64,
    },
}

/// All that a [`Drawable`](crate::Drawable) tells.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Canvas {
    size: PhysicalSize<u32>,
    scale: f64,
    generation: u64,
    resizing: bool,
}

impl Canvas {
    pub(super) fn of(surface: Surface) -> Self {
        let WindowState { size, scale, generation, interaction, .. } = surface.state;
        Self { size, scale, generation, resizing: interaction == Some(Interaction::Resize) }
    }

    pub(super) fn in_frame(self, frame: u64) -> Surface {
        let Self { size, scale, generation, resizing } = self;
        let interaction = resizing.then_some(Interaction::Resize);
        Surface {
            frame,
            state: WindowState { size, scale, generation, interaction, ..WindowState::default() },
        }
    }

    pub(super) fn is_possible(self) -> bool {
        self.size.width > 0 && self.size.height > 0 && dpi::validate_scale_factor(self.scale)
    }
}

/// JSON has no way to write an infinity or a NaN.
pub(super) fn is_finite(kind: &EventKind) -> bool {
    match *kind {
        EventKind::Resized { scale: number, .. }
        | EventKind::RefreshRateChanged(number)
        | EventKind::Gamepad(_, GamepadEvent::Trigger(_, number)) => number.is_finite(),
        EventKind::PointerMoved(dpi::PhysicalPosition { x, y })
        | EventKind::FileDropped { position: dpi::PhysicalPosition { x, y }, .. }
        | EventKind::Wheel { delta: Vector { x, y }, .. }
        | EventKind::RawMotion(Vector { x, y })
        | EventKind::Gamepad(_, GamepadEvent::Stick(_, Vector { x, y })) => x.is_finite() && y.is_finite(),
        _ => true,
    }
}
