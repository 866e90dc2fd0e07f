//! A window as the event thread knows it: whether it shows, and where its events and wishes go.

use std::sync::Arc;

use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::frame_callback::{FrameCallback, Surface};
use super::keyboard::Keyboard;
use super::monitor;
use super::pointer::Pointer;
use super::sizing::{Sizing, at_least_one_point};
use super::standing::Standing;
use super::system::System;
use super::text::Text;
use crate::link::{Link, Wish};
use crate::{EventKind, WindowId};

#[derive(Clone, Copy, PartialEq)]
enum Visibility {
    Hidden,
    Shown,
    /// Closed, but the system cannot hide it yet.
    Closing,
    Closed,
}

pub(super) struct Pane {
    pub(super) link: Arc<Link>,
    pub(super) id: WindowId,
    /// Outlives the app's reference, so that the window is destroyed on this thread.
    pub(super) window: Arc<Window>,
    pub(super) system: &'static dyn System,
    pub(super) keyboard: Keyboard,
    pub(super) text: Text,
    pub(super) pointer: Pointer,
    pub(super) frame_callback: FrameCallback,
    pub(super) sizing: Sizing,
    pub(super) standing: Standing,
    pub(super) calls_for_attention: bool,
    keeps_awake: bool,
    visibility: Visibility,
    /// Wishes that a window manager ignores until the window shows.
    postponed: Vec<Wish>,
}

impl Pane {
    pub(super) fn new(link: Arc<Link>, id: WindowId, surface: &Surface) -> Self {
        let window = &surface.window;
        let mut pane = Self {
            link,
            id,
            window: Arc::clone(window),
            system: surface.connection.system,
            keyboard: Keyboard::default(),
            text: Text::default(),
            pointer: Pointer::default(),
            frame_callback: FrameCallback::new(surface),
            sizing: Sizing::of(window),
            standing: Standing::default(),
            calls_for_attention: false,
            keeps_awake: false,
            visibility: Visibility::Hidden,
            postponed: Vec::new(),
        };
        pane.report_size();
        pane.report_theme(None);
        if let Ok(position) = window.outer_position() {
            pane.report(EventKind::Moved(position));
        }
        // Wayland names a window's monitor only once it shows.
        pane.report_monitor(window.current_monitor().or_else(|| window.available_monitors().next()));
        pane
    }

    pub(super) fn report(&self, fact: EventKind) {
        self.link.report(self.id, fact);
    }

    pub(super) fn is_shown(&self) -> bool {
        self.visibility == Visibility::Shown
    }

    pub(super) fn on_event(&mut self, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => self.report(EventKind::CloseRequested),
            WindowEvent::Destroyed => self.on_destroyed(),
            WindowEvent::Resized(size) => self.on_resized(size),
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => self.on_rescaled(scale_factor),
            WindowEvent::Moved(position) => {
                self.sizing.frame_is_known = false;
                self.report(EventKind::Moved(position));
            }
            WindowEvent::RedrawRequested => self.report(EventKind::RedrawNeeded),
            WindowEvent::ThemeChanged(theme) => self.report_theme(Some(theme)),
            WindowEvent::DroppedFile(path) => {
                let position =
                    self.system.pointer_in(&self.window).or(self.pointer.position).unwrap_or_default();
                self.report(EventKind::FileDropped { path, position });
            }
            WindowEvent::Focused(focused) => self.on_focus(focused),
            // winit's own keys for a change of focus come from a later moment than the events around them.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => self.on_key(&event),
            WindowEvent::ModifiersChanged(modifiers) => self.on_modifiers(modifiers.state()),
            WindowEvent::Ime(event) => self.on_ime(event),
            WindowEvent::CursorEntered { .. } => self.on_pointer_entered(),
            WindowEvent::CursorLeft { .. } => self.on_pointer_left(),
            WindowEvent::CursorMoved { position, .. } => self.on_pointer_moved(position),
            WindowEvent::MouseInput { button, state, .. } => self.on_button(button, state.is_pressed()),
            WindowEvent::MouseWheel { delta, .. } => self.on_wheel(delta),
            _ => {}
        }
    }

    pub(super) fn grant(&mut self, active: &ActiveEventLoop, wish: Wish) {
        match wish {
            _ if self.visibility == Visibility::Closed
                && !matches!(wish, Wish::Grab(_) | Wish::KeepAwake(_)) => {}
            Wish::Minimized(_)
            | Wish::Maximized(_)
            | Wish::Focus
            | Wish::AlwaysOnTop(_)
            | Wish::Fullscreen(_)
                if !self.is_shown() =>
            {
                self.postpone(wish)
            }
            Wish::Title(title) => self.window.set_title(&title),
            Wish::Size(size) => self.set_size(at_least_one_point(size, active)),
            Wish::Position(position) => self.window.set_outer_position(position),
            Wish::Visible(true) => {
                self.visibility = Visibility::Shown;
                self.window.set_visible(true);
                std::mem::take(&mut self.postponed).into_iter().for_each(|wish| self.grant(active, wish));
            }
            Wish::Visible(false) => self.hide(),
            Wish::Minimized(minimized) => self.window.set_minimized(minimized),
            Wish::Maximized(maximized) => self.set_maximized(maximized),
            Wish::Focus => self.system.focus(&self.window),
            Wish::SizeLimits(limits) => self.set_size_limits(limits),
            Wish::Resizable(resizable) => self.set_resizable(resizable),
            Wish::Decorated(decorated) => self.set_decorated(decorated),
            Wish::AlwaysOnTop(on_top) => self.set_always_on_top(on_top),
            Wish::ClickThrough(click_through) => self.set_click_through(click_through),
            Wish::Icon(icon) => self.set_icon(icon.as_ref()),
            Wish::Attention => self.call_for_attention(true),
            Wish::Theme(theme) => self.set_theme(theme),
            Wish::Fullscreen(fullscreen) => self.set_fullscreen(fullscreen),
            Wish::KeepAwake(keep_awake) => {
                if std::mem::replace(&mut self.keeps_awake, keep_awake) != keep_awake {
                    self.system.keep_awake(keep_awake);
                }
            }
            Wish::Drag(edge) => self.begin_drag(edge),
            Wish::Menu(position) => self.window.show_window_menu(position),
            // No system here has the capability.
            Wish::AspectRatio(_) => {}
            Wish::Close => self.close(),
            Wish::Cursor(cursor) => self.set_cursor(active, cursor),
            Wish::Grab(grab) => self.set_grab(grab),
            Wish::Warp(position) => self.warp(position),
            Wish::TextInput(on) => self.set_text_input(on),
            Wish::TextUsesIme(allowed) => self.set_text_uses_ime(allowed),
            Wish::Caret(position, size) => self.set_caret(position, size),
            // The thread has one receiver for all its windows.
            Wish::RawMotion(_) => {}
        }
    }

    /// Looks up what has no event, and tries again what could not be done before.
    pub(super) fn review(&mut self) {
        match self.visibility {
            Visibility::Closing => return self.close(),
            Visibility::Closed => return,
            Visibility::Shown | Visibility::Hidden => {}
        }
        self.review_state();
        self.insist();
        self.review_size();
        // On X11 the window's own copy of its monitor keeps the rate that it had when the window last moved.
        let current = self.window.current_monitor();
        self.report_monitor(self.window.available_monitors().find(|listed| Some(listed) == current.as_ref()));
        self.review_focus();
        self.review_locks();
        self.retry_grab();
    }

    /// Whether it needs another review even if nothing happens.
    pub(super) fn is_unsettled(&self) -> bool {
        match self.visibility {
            Visibility::Closing => true,
            Visibility::Closed => false,
            Visibility::Shown | Visibility::Hidden => {
                self.sizing.awaits_size() || self.standing.is_unsettled() || self.pointer.awaits_grab()
            }
        }
    }

    fn postpone(&mut self, wish: Wish) {
        wish.supersede(&mut self.postponed);
    }

    fn hide(&mut self) {
        if self.is_shown() {
            self.stand_down().for_each(|wish| self.postpone(wish));
        }
        self.end_dragging();
        self.visibility = Visibility::Hidden;
        self.keyboard.was_withdrawn = true;
        self.system.hide(&self.window);
    }

    fn close(&mut self) {
        self.give_back_mode();
        if !self.system.can_present_when_hidden() && self.link.has_drawables(self.id) {
            self.visibility = Visibility::Closing;
        } else {
            self.visibility = Visibility::Closed;
            self.system.hide(&self.window);
        }
    }

    /// On X11 another program can destroy a window.
    fn on_destroyed(&mut self) {
        self.replace_fullscreen(None);
        self.visibility = Visibility::Closed;
        self.report(EventKind::CloseRequested);
        self.link.close_window(self.id);
    }

    fn report_monitor(&self, monitor: Option<winit::monitor::MonitorHandle>) {
        let Some(monitor) = &monitor else { return };
        self.report(EventKind::EnteredMonitor(monitor::id(monitor)));
        if let Some(rate) = monitor::refresh_rate(monitor) {
            self.report(EventKind::RefreshRateChanged(rate));
        }
    }
}
