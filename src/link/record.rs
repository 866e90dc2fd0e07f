//! What is known and wished of one window, and the policy that joins the two.

use dpi::{PhysicalPosition, PhysicalSize, Position, Size};

use super::Wish;
use super::chrome::Chrome;
use crate::resize::Handshake;
use crate::window::SizeLimits;
use crate::{Cursor, EventKind, Grab, Interaction, MonitorId, RawMotionMode, Theme, Time};

/// A snapshot of a window.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct WindowState {
    pub(crate) size: PhysicalSize<u32>,
    pub(crate) scale: f64,
    /// Counts the changes of size and scale.
    pub(crate) generation: u64,
    pub(crate) position: Option<PhysicalPosition<i32>>,
    /// From the frame's corner to the content's, and how much larger the frame is.
    pub(crate) inset: PhysicalPosition<i32>,
    pub(crate) margin: PhysicalSize<u32>,
    pub(crate) monitor: Option<MonitorId>,
    pub(crate) theme: Option<Theme>,
    pub(crate) refresh_rate: Option<f64>,
    pub(crate) interaction: Option<Interaction>,
    pub(crate) focused: bool,
    pub(crate) hovered: bool,
    pub(crate) minimized: bool,
    pub(crate) maximized: bool,
    pub(crate) fullscreen: bool,
    pub(crate) hidden: bool,
    pub(crate) closed: bool,
}

impl WindowState {
    /// Takes in a fact about the window, and says whether it was of a kind that the state holds.
    pub(super) fn learn(&mut self, fact: &EventKind) -> bool {
        match *fact {
            EventKind::Resized { size, scale } => (self.size, self.scale) = (size, scale),
            EventKind::Moved(position) => self.position = Some(position),
            EventKind::Focused(focused) => self.focused = focused,
            EventKind::Minimized(minimized) => self.minimized = minimized,
            EventKind::Maximized(maximized) => self.maximized = maximized,
            EventKind::Fullscreen(fullscreen) => self.fullscreen = fullscreen,
            EventKind::ThemeChanged(theme) => self.theme = Some(theme),
            EventKind::EnteredMonitor(monitor) => self.monitor = Some(monitor),
            EventKind::RefreshRateChanged(rate) => self.refresh_rate = Some(rate),
            EventKind::InteractionStarted(interaction) => self.interaction = Some(interaction),
            EventKind::InteractionEnded(ended) => _ = self.interaction.take_if(|current| *current == ended),
            EventKind::PointerEntered => self.hovered = true,
            EventKind::PointerLeft => self.hovered = false,
            _ => return false,
        }
        true
    }

    pub(crate) fn is_showing(&self) -> bool {
        !(self.closed || self.hidden || self.minimized) && self.size.width > 0 && self.size.height > 0
    }
}

/// The app's standing wishes for the pointer. They hold only while the window is in use.
#[derive(Debug, Default)]
pub(super) struct PointerWishes {
    pub(super) cursor: Cursor,
    pub(super) grab: Grab,
    pub(super) raw_motion: RawMotionMode,
    pub(super) passes_through: bool,
    pub(super) warp: Option<PhysicalPosition<f64>>,
}

/// What the backend was last told about the pointer.
#[derive(Debug, Default)]
pub(super) struct PointerGranted {
    cursor: Cursor,
    pub(super) grab: Grab,
    pub(super) raw: bool,
}

#[derive(Debug, Default)]
pub(super) struct Record {
    /// As the event thread knows it.
    pub(super) latest: WindowState,
    /// As of the current frame.
    pub(super) delivered: WindowState,
    /// For the backend, oldest first, and at most one of each kind.
    pub(super) wishes: Vec<Wish>,
    pub(super) pointer: PointerWishes,
    pub(super) granted: PointerGranted,
    pub(super) last_pointer: Option<PhysicalPosition<f64>>,
    pub(super) chrome: Chrome,
    pub(super) limits: SizeLimits,
    /// The app wants the screen kept awake, and the backend has been told to.
    pub(super) awake_wanted: bool,
    awake_granted: bool,
    pub(super) handshake: Handshake,
    /// The app wants text, and the backend has begun to produce it.
    pub(super) text_wanted: bool,
    pub(super) text_flowing: bool,
    /// The caret area that the backend was last given, and the scale at the time.
    pub(super) caret: Option<(Position, Size, f64)>,
    pub(super) needs_redraw: bool,
    pub(super) show_when_presented: bool,
    /// The frame that drew last, and when, until the compositor asks for another.
    pub(super) throttled: Option<(u64, Time)>,
    pub(super) last_presented: Option<u64>,
    /// How many of its drawables have been presented, or may yet be.
    pub(super) presents: u64,
    /// How many of its drawables are live.
    pub(super) drawables: usize,
}

impl Record {
    /// A window that does not exist yet: nothing can be drawn on it, and it counts as closed.
    pub(super) fn unborn() -> Self {
        Self { latest: WindowState { closed: true, scale: 1.0, ..WindowState::default() }, ..Self::default() }
    }

    pub(super) fn wish(&mut self, wish: Wish) {
        wish.supersede(&mut self.wishes);
    }

    pub(super) fn can_redraw(&self) -> bool {
        self.needs_redraw && self.latest.is_showing() && self.throttled.is_none()
    }

    /// Takes in a fact about the window, and says whether it is news.
    pub(super) fn learn(&mut self, fact: &EventKind) -> bool {
        let before = self.latest;
        match fact {
            EventKind::RedrawNeeded => {
                self.needs_redraw = true;
                return false;
            }
            EventKind::PointerLeft => self.last_pointer = None,
            _ => {}
        }
        !self.latest.learn(fact) || self.latest != before
    }

    /// Draws the consequences of whatever changed since `before`.
    pub(super) fn settle(&mut self, before: &WindowState) {
        let now = self.latest;
        let resized = (now.size, now.scale) != (before.size, before.scale);
        if resized {
            self.handshake.resized();
            self.latest.generation = self.handshake.generation();
        }
        // The end of a resize is when a deferred swap chain takes its final size.
        let let_go = before.interaction == Some(Interaction::Resize) && now.interaction != before.interaction;
        self.needs_redraw |= resized || let_go || (now.is_showing() && !before.is_showing());
        self.grant_pointer(resized || now.position != before.position);
        let awake = self.awake_wanted && now.is_showing();
        if std::mem::replace(&mut self.awake_granted, awake) != awake {
            self.wish(Wish::KeepAwake(awake));
        }
    }

    fn grant_pointer(&mut self, displaced: bool) {
        let in_use = self.latest.focused && self.latest.is_showing() && self.latest.interaction.is_none();
        let grab = if in_use && !self.pointer.passes_through { self.pointer.grab } else { Grab::Free };
        let locked = grab == Grab::Locked;

        let raw = locked || (in_use && self.pointer.raw_motion != RawMotionMode::WhenLocked);
        if raw != self.granted.raw {
            self.granted.raw = raw;
            self.wish(Wish::RawMotion(raw));
        }
        if let Some(position) = self.pointer.warp.take_if(|_| in_use) {
            self.wish(Wish::Warp(position));
        }
        // A grab is a rectangle of the desktop, so it has to follow the window.
        if grab != self.granted.grab || (displaced && grab != Grab::Free) {
            self.granted.grab = grab;
            self.wish(Wish::Grab(grab));
        }
        let overriding = if locked { Some(Cursor::Hidden) } else { self.rim_cursor() };
        let cursor = overriding.as_ref().unwrap_or(&self.pointer.cursor);
        if *cursor != self.granted.cursor {
            self.granted.cursor = cursor.clone();
            self.wish(Wish::Cursor(self.granted.cursor.clone()));
        }
    }
}
