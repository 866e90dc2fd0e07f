//! A frame that the app draws itself: which part a point is, and what a click on it does.

use std::time::Duration;

use dpi::{PhysicalPosition, PhysicalSize};

use super::record::Record;
use super::{Link, Wish};
use crate::window::part_at;
use crate::{
    Button, ButtonEvent, Capability, Cursor, CursorIcon, Edge, EventKind, Grab, HitRegion, Result, Time,
    WindowId, WindowPart,
};

/// The default of GNOME and KDE. Windows times its own.
const DOUBLE_CLICK: Duration = Duration::from_millis(400);

#[derive(Debug, Default)]
pub(super) struct Chrome {
    undecorated: bool,
    fixed_size: bool,
    regions: Vec<HitRegion>,
    /// The system has a menu for the title.
    has_menu: bool,
    /// The last press of the left button.
    pressed: Option<(WindowPart, Time)>,
}

impl Chrome {
    pub(super) fn is_custom(&self) -> bool {
        self.undecorated || !self.regions.is_empty()
    }
}

impl Link {
    /// Event thread: the content begins this far into the system's frame, and the two have these sizes.
    pub(crate) fn report_frame(
        &self,
        id: WindowId,
        inset: PhysicalPosition<i32>,
        frame: PhysicalSize<u32>,
        content: PhysicalSize<u32>,
    ) {
        let margin = PhysicalSize::new(
            frame.width.saturating_sub(content.width),
            frame.height.saturating_sub(content.height),
        );
        _ = self.edit(id, |window| (window.latest.inset, window.latest.margin) = (inset, margin));
    }

    /// Event thread: the window follows a theme that the system does not tell.
    #[cfg(not(windows))]
    pub(crate) fn forget_theme(&self, id: WindowId) {
        _ = self.edit(id, |window| window.latest.theme = None);
    }

    pub(crate) fn set_decorated(&self, id: WindowId, decorated: bool) -> Result<()> {
        self.edit(id, |window| {
            window.chrome.undecorated = !decorated;
            window.wish(Wish::Decorated(decorated));
        })
    }

    pub(crate) fn set_resizable(&self, id: WindowId, resizable: bool) -> Result<()> {
        self.edit(id, |window| {
            window.chrome.fixed_size = !resizable;
            window.wish(Wish::Resizable(resizable));
        })
    }

    pub(crate) fn set_hit_regions(&self, id: WindowId, regions: &[HitRegion]) -> Result<()> {
        let has_menu = self.backend.supports(Capability::WindowMenu);
        self.edit(id, |window| {
            window.chrome.has_menu = has_menu;
            regions.clone_into(&mut window.chrome.regions);
        })
    }

    /// The part of a window at a point of its content.
    pub(crate) fn part_at(&self, id: WindowId, point: PhysicalPosition<f64>) -> WindowPart {
        self.read(|state| state.windows.get(&id).map_or(WindowPart::Content, |window| window.part_at(point)))
    }
}

impl Record {
    fn part_at(&self, point: PhysicalPosition<f64>) -> WindowPart {
        let (chrome, state) = (&self.chrome, &self.latest);
        if state.fullscreen || self.granted.grab != Grab::Free {
            return WindowPart::Content;
        }
        let border = (chrome.undecorated && !chrome.fixed_size && !state.maximized).then_some(state.size);
        part_at(point, state.scale, &chrome.regions, border)
    }

    /// The arrows of the rim, if the pointer is on it.
    pub(super) fn rim_cursor(&self) -> Option<Cursor> {
        let WindowPart::Edge(edge) = self.part_at(self.last_pointer?) else { return None };
        Some(Cursor::Icon(match edge {
            Edge::Left | Edge::Right => CursorIcon::EwResize,
            Edge::Top | Edge::Bottom => CursorIcon::NsResize,
            Edge::TopLeft | Edge::BottomRight => CursorIcon::NwseResize,
            Edge::TopRight | Edge::BottomLeft => CursorIcon::NeswResize,
        }))
    }

    /// Acts on a click as the part under the pointer should, and returns the events that the app gets.
    pub(super) fn click(&mut self, time: Time, click: ButtonEvent) -> [Option<EventKind>; 2] {
        let Some(point) = self.last_pointer else { return [Some(EventKind::Button(click)), None] };
        let part = match self.part_at(point) {
            WindowPart::Title if click.button == Button::Right && !self.chrome.has_menu => {
                WindowPart::Content
            }
            part => part,
        };
        let earlier = match (click.button, click.pressed) {
            (Button::Left, true) => self.chrome.pressed.replace((part, time)),
            (Button::Left, false) if part != WindowPart::Title => self.chrome.pressed.take(),
            _ => None,
        };
        let again = earlier.filter(|(pressed, _)| *pressed == part && !click.synthetic);
        let toggle = (!self.chrome.fixed_size).then_some(Wish::Maximized(!self.latest.maximized));
        let wish = match (part, click.button, click.pressed) {
            (WindowPart::Title, Button::Left, true)
                if again.is_some_and(|(_, then)| time - then < DOUBLE_CLICK) =>
            {
                toggle
            }
            (WindowPart::Title, Button::Left, true) => Some(Wish::Drag(None)),
            (WindowPart::Title, Button::Right, true) => Some(Wish::Menu(point)),
            (WindowPart::Edge(edge), Button::Left, true) => Some(Wish::Drag(Some(edge))),
            (WindowPart::Minimize, _, false) if again.is_some() => Some(Wish::Minimized(true)),
            (WindowPart::Maximize, _, false) if again.is_some() => toggle,
            _ => None,
        };
        wish.into_iter().for_each(|wish| self.wish(wish));
        // The system keeps the release of a press that begins a drag.
        let taken = click.pressed && matches!(part, WindowPart::Title | WindowPart::Edge(_));
        let closes = part == WindowPart::Close && !click.pressed && again.is_some();
        [(!taken).then_some(EventKind::Button(click)), closes.then_some(EventKind::CloseRequested)]
    }
}
