//! From the desktop to the app: a frame's events become Bevy's messages and changes to its windows.

use bevy_app::AppExit;
use bevy_ecs::world::World;
use bevy_input::keyboard::KeyboardFocusLost;
use bevy_input::mouse::{MouseButtonInput, MouseMotion, MouseScrollUnit, MouseWheel};
use bevy_input::touch::TouchPhase;
use bevy_math::{DVec2, IVec2, Vec2};
use bevy_window::{
    CursorEntered, CursorLeft, CursorMoved, FileDragAndDrop, Ime, MonitorSelection,
    WindowBackendScaleFactorChanged, WindowCloseRequested, WindowFocused, WindowMode, WindowMoved,
    WindowOccluded, WindowResized, WindowScaleFactorChanged, WindowThemeChanged,
};
use freewheel::{
    ButtonEvent, Capability, Event, EventKind, Frame, KeyEvent, PhysicalSize, Vector, WheelUnit,
};

use crate::messages::{send, send_alone};
use crate::monitors::Monitors;
use crate::pane::Pane;
use crate::{FreewheelEvent, keyboard, names};

pub(crate) fn deliver(
    world: &mut World,
    frame: &Frame<'_>,
    panes: &mut [Pane],
    closed: &mut [Pane],
    monitors: &mut Monitors,
) {
    frame.events().iter().for_each(|event| send_alone(world, FreewheelEvent(event.clone())));
    let mut has_lost_focus = false;
    for (event, typed) in keyboard::with_their_text(frame.events()) {
        match event.kind {
            EventKind::MonitorsChanged => monitors.list(world, frame.handle()),
            // Not every system announces a new monitor, but whoever sets one up leaves the app and returns.
            EventKind::EnteredMonitor(id) if monitors.entity(id).is_none() => {
                monitors.list(world, frame.handle())
            }
            EventKind::Focused(true) if !frame.handle().supports(Capability::MonitorEvents) => {
                has_lost_focus = false;
                monitors.list(world, frame.handle());
            }
            // The process is killed after this frame, so this is the app's one update in which to save.
            EventKind::SessionEnding => send_alone(world, AppExit::Success),
            EventKind::Focused(focused) => has_lost_focus = !focused,
            _ => {}
        }
        // A window that closes releases what was held in it, which Bevy would otherwise hold for good.
        let is_release = matches!(
            event.kind,
            EventKind::Key(KeyEvent { pressed: false, .. })
                | EventKind::Button(ButtonEvent { pressed: false, .. })
        );
        let mut listeners = panes.iter_mut().chain(closed.iter_mut().filter(|_| is_release));
        if let Some(pane) = listeners.find(|pane| Some(pane.native.id()) == event.window) {
            pane.on_event(world, event, typed);
        }
    }
    if has_lost_focus && !panes.iter().any(|pane| pane.native.is_focused()) {
        send(world, KeyboardFocusLost);
    }
    for pane in panes {
        monitors.place(world, pane.entity, pane.native.monitor());
        pane.undo_refused_size(world, frame.time().start);
        #[cfg(all(windows, feature = "accesskit"))]
        pane.screen_reader.deliver_actions(world);
    }
}

impl Pane {
    fn on_event(&mut self, world: &mut World, event: &Event, typed: &[Event]) {
        let window = self.entity;
        match &event.kind {
            EventKind::CloseRequested => send(world, WindowCloseRequested { window }),
            &EventKind::Resized { size, scale } => {
                self.on_scale(world, scale);
                self.on_size(world, size);
            }
            EventKind::Moved(corner) => {
                let position = IVec2::new(corner.x, corner.y);
                self.record(world, |window| window.position.set(position));
                send(world, WindowMoved { window, position });
            }
            &EventKind::Focused(focused) => {
                self.record(world, |window| window.focused = focused);
                send(world, WindowFocused { window, focused });
            }
            &EventKind::Minimized(occluded) => send(world, WindowOccluded { window, occluded }),
            &EventKind::Fullscreen(fullscreen) => {
                self.on_fullscreen(world, fullscreen);
                self.wished_mode = WindowMode::Windowed;
            }
            &EventKind::ThemeChanged(theme) => {
                let theme = names::window_theme(theme);
                self.record(world, |window| window.window_theme = window.window_theme.and(Some(theme)));
                send(world, WindowThemeChanged { window, theme });
            }
            EventKind::Refused(reason) => {
                tracing::warn!("the system refused a change to the window {window}: {reason}");
                self.on_fullscreen(world, self.native.is_fullscreen());
            }
            EventKind::Key(key) => keyboard::on_key(world, window, key, typed),
            EventKind::Text(text) => keyboard::on_keyless_text(world, window, text),
            EventKind::Preedit { text, cursor } => {
                let cursor = cursor.as_ref().map(|range| (range.start, range.end));
                send(world, Ime::Preedit { window, value: text.clone(), cursor });
            }
            EventKind::PointerEntered => send(world, CursorEntered { window }),
            EventKind::PointerLeft => {
                self.record(world, |window| window.set_physical_cursor_position(None));
                send(world, CursorLeft { window });
            }
            EventKind::PointerMoved(point) => self.on_pointer(world, DVec2::new(point.x, point.y)),
            EventKind::Button(click) => {
                let (button, state) =
                    (names::mouse_button(click.button), keyboard::button_state(click.pressed));
                send(world, MouseButtonInput { button, state, window });
            }
            &EventKind::Wheel { delta, unit } => {
                let unit =
                    if unit == WheelUnit::Pixels { MouseScrollUnit::Pixel } else { MouseScrollUnit::Line };
                // Bevy counts how far the content moves, which is to the left when the wheel tilts right.
                let Vec2 { x, y } = vec2(delta);
                send(world, MouseWheel { unit, x: -x, y, window, phase: TouchPhase::Moved });
            }
            &EventKind::RawMotion(delta) => send(world, MouseMotion { delta: vec2(delta) }),
            EventKind::FileDropped { path, position } => {
                // The pointer reports nothing during another program's drag, and Bevy's message has no place.
                self.on_pointer(world, DVec2::new(position.x, position.y));
                send(world, FileDragAndDrop::DroppedFile { window, path_buf: path.clone() });
            }
            _ => {}
        }
    }

    fn on_scale(&mut self, world: &mut World, scale_factor: f64) {
        let window = self.entity;
        if self.agreed.resolution.base_scale_factor() != scale_factor as f32 {
            self.record(world, |window| window.resolution.set_scale_factor(scale_factor as f32));
            send(world, WindowBackendScaleFactorChanged { window, scale_factor });
            if self.agreed.resolution.scale_factor_override().is_none() {
                send(world, WindowScaleFactorChanged { window, scale_factor });
            }
        }
    }

    pub(crate) fn on_size(&mut self, world: &mut World, size: PhysicalSize<u32>) {
        self.size_due = None;
        self.record(world, |window| window.resolution.set_physical_resolution(size.width, size.height));
        let Vec2 { x: width, y: height } = self.agreed.size();
        send(world, WindowResized { window: self.entity, width, height });
    }

    /// The window manager has its own shortcut for this, and may refuse the app's wish.
    pub(crate) fn on_fullscreen(&mut self, world: &mut World, fullscreen: bool) {
        if fullscreen == (self.agreed.mode == WindowMode::Windowed) {
            let mode = match self.wished_mode {
                _ if !fullscreen => WindowMode::Windowed,
                WindowMode::Windowed => WindowMode::BorderlessFullscreen(MonitorSelection::Current),
                wished => wished,
            };
            self.record(world, |window| window.mode = mode);
        }
    }

    fn on_pointer(&mut self, world: &mut World, point: DVec2) {
        let scale = self.agreed.scale_factor();
        let delta = self.agreed.physical_cursor_position().map(|last| (point.as_vec2() - last) / scale);
        self.record(world, |window| window.set_physical_cursor_position(Some(point)));
        send(world, CursorMoved { window: self.entity, position: point.as_vec2() / scale, delta });
    }
}

fn vec2(vector: Vector) -> Vec2 {
    DVec2::new(vector.x, vector.y).as_vec2()
}
