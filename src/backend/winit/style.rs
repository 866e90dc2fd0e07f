//! A window's frame, its looks and its place among other windows.

use winit::window::{self, Icon, ResizeDirection, WindowLevel};

use super::monitor;
use super::pane::Pane;
use crate::{Capability, Edge, EventKind, Fullscreen, Image, Theme};

impl Pane {
    pub(super) fn set_decorated(&self, decorated: bool) {
        self.window.set_decorations(decorated);
        // Where the client draws the frame, winit would otherwise give its room to the content.
        if self.system.has_frame_callbacks() {
            _ = self.window.request_inner_size(self.size);
        }
    }

    pub(super) fn set_always_on_top(&self, on_top: bool) {
        self.window.set_window_level(if on_top { WindowLevel::AlwaysOnTop } else { WindowLevel::Normal });
    }

    pub(super) fn set_icon(&self, image: Option<&Image>) {
        let icon = |image: &Image| {
            Icon::from_rgba(image.rgba.to_vec(), image.size.width.into(), image.size.height.into()).ok()
        };
        self.window.set_window_icon(image.and_then(icon));
    }

    pub(super) fn set_theme(&self, theme: Option<Theme>) {
        let theme =
            theme.map(|theme| if theme == Theme::Dark { window::Theme::Dark } else { window::Theme::Light });
        self.window.set_theme(theme);
        self.report_theme(theme);
    }

    /// Reports `theme`, or else the system's.
    pub(super) fn report_theme(&self, theme: Option<window::Theme>) {
        let system = || self.window.theme().filter(|_| self.system.supports(Capability::SystemTheme));
        if let Some(theme) = theme.or_else(system) {
            self.report(EventKind::ThemeChanged(if theme == window::Theme::Dark {
                Theme::Dark
            } else {
                Theme::Light
            }));
        }
    }

    pub(super) fn set_fullscreen(&self, wish: Option<Fullscreen>) {
        let find = |id| self.window.available_monitors().find(|other| monitor::id(other) == id);
        let found = match wish {
            None => return self.window.set_fullscreen(None),
            Some(Fullscreen::Borderless(None)) => Some(window::Fullscreen::Borderless(None)),
            Some(Fullscreen::Borderless(Some(id))) => {
                find(id).map(|monitor| window::Fullscreen::Borderless(Some(monitor)))
            }
            Some(Fullscreen::Exclusive(id, mode)) => find(id)
                .and_then(|monitor| monitor.video_modes().find(|other| monitor::mode(other) == mode))
                .map(window::Fullscreen::Exclusive),
        };
        match found {
            Some(_) => self.window.set_fullscreen(found),
            None => self.report(EventKind::Refused(
                "could not go fullscreen: the monitor or its mode is gone".into(),
            )),
        }
    }

    pub(super) fn begin_drag(&mut self, edge: Option<Edge>) {
        // The window manager keeps the release. With no button down it would drag until the next click.
        if !self.lose_buttons() {
            return;
        }
        let begun = edge.map_or_else(
            || self.window.drag_window(),
            |edge| self.window.drag_resize_window(direction(edge)),
        );
        if let Err(error) = begun {
            self.report(EventKind::Refused(format!("could not begin a drag: {}", super::cause(&error))));
        }
    }
}

fn direction(edge: Edge) -> ResizeDirection {
    match edge {
        Edge::Left => ResizeDirection::West,
        Edge::Right => ResizeDirection::East,
        Edge::Top => ResizeDirection::North,
        Edge::TopLeft => ResizeDirection::NorthWest,
        Edge::TopRight => ResizeDirection::NorthEast,
        Edge::Bottom => ResizeDirection::South,
        Edge::BottomLeft => ResizeDirection::SouthWest,
        Edge::BottomRight => ResizeDirection::SouthEast,
    }
}
