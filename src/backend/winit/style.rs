//! A window's frame, its looks and its place among other windows.

use winit::window::{self, Icon, ResizeDirection, WindowLevel};

use super::monitor;
use super::pane::Pane;
use crate::{Capability, Edge, EventKind, Fullscreen, Image, Theme};

impl Pane {
    pub(super) fn set_decorated(&mut self, decorated: bool) {
        self.frame_is_known = false;
        self.window.set_decorations(decorated);
        // Where the client draws the frame, winit would otherwise give its room to the content.
        if self.system.has_frame_callbacks() {
            _ = self.window.request_inner_size(self.size);
        }
    }

    pub(super) fn review_frame(&mut self) {
        if self.is_shown() && !std::mem::replace(&mut self.frame_is_known, true) {
            let window = &self.window;
            let corners = window.inner_position().ok().zip(window.outer_position().ok());
            let inset =
                corners.map(|(inner, outer)| (inner.x - outer.x, inner.y - outer.y)).unwrap_or_default();
            self.link.report_frame(self.id, inset.into(), window.outer_size(), window.inner_size());
            corners.into_iter().for_each(|(_, outer)| self.report(EventKind::Moved(outer)));
        }
    }

    pub(super) fn set_click_through(&self, click_through: bool) {
        if let Err(error) = self.system.set_click_through(&self.window, click_through) {
            self.report(EventKind::Refused(format!(
                "could not let clicks through: {}",
                super::cause(&error)
            )));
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
        self.system.set_theme(&self.window, theme);
        if theme.is_none() && !self.system.supports(Capability::SystemTheme) {
            self.link.forget_theme(self.id);
        }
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

    /// winit restores a monitor's mode only when told to leave fullscreen, and X11 never does by itself.
    pub(super) fn give_back_mode(&mut self) -> Option<Fullscreen> {
        self.exclusive.take().inspect(|_| self.window.set_fullscreen(None))
    }

    pub(super) fn set_fullscreen(&mut self, wish: Option<Fullscreen>) {
        let find = |id| self.window.available_monitors().find(|other| monitor::id(other) == id);
        let found = match wish {
            None => {
                self.exclusive = None;
                return self.window.set_fullscreen(None);
            }
            Some(Fullscreen::Borderless(None)) => Some(window::Fullscreen::Borderless(None)),
            Some(Fullscreen::Borderless(Some(id))) => {
                find(id).map(|monitor| window::Fullscreen::Borderless(Some(monitor)))
            }
            Some(Fullscreen::Exclusive(id, mode)) => find(id)
                .and_then(|monitor| monitor.video_modes().find(|other| monitor::mode(other) == mode))
                .map(window::Fullscreen::Exclusive),
        };
        match found {
            Some(_) if self.exclusive == wish => {}
            Some(_) => {
                self.give_back_mode();
                self.exclusive = wish.filter(|wish| matches!(wish, Fullscreen::Exclusive(..)));
                self.window.set_fullscreen(found);
            }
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
