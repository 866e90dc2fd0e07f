//! A window's looks, and dragging it.

use winit::window::{self, Icon, ResizeDirection, UserAttentionType};

use super::pane::Pane;
use crate::{Capability, Edge, EventKind, Image, Theme};

impl Pane {
    pub(super) fn set_click_through(&self, click_through: bool) {
        if let Err(error) = self.system.set_click_through(&self.window, click_through) {
            self.report(EventKind::Refused(format!(
                "could not let clicks through: {}",
                super::cause(&error)
            )));
        }
        self.ask_for_commit();
    }

    /// On X11 the call goes on until it is taken back.
    pub(super) fn call_for_attention(&mut self, call: bool) {
        let call = call && !self.keyboard.focused;
        if std::mem::replace(&mut self.calls_for_attention, call) || call {
            self.window.request_user_attention(call.then_some(UserAttentionType::Informational));
        }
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

    pub(super) fn begin_drag(&mut self, edge: Option<Edge>) {
        // The window manager keeps the release. With no button down it would drag until the next click.
        if !self.lose_buttons() {
            return;
        }
        let begun = edge.map_or_else(
            || self.window.drag_window(),
            |edge| self.window.drag_resize_window(direction(edge)),
        );
        self.lend_grab();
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
