//! From the app to the desktop: what has changed in a `Window` becomes a call on the native window.

use std::time::Duration;

use bevy_ecs::change_detection::DetectChangesMut;
use bevy_ecs::world::World;
use bevy_window::{
    ClosingWindow, Ime, Window, WindowClosing, WindowLevel, WindowMode, WindowResizeConstraints,
    WindowScaleFactorChanged,
};
use freewheel::dpi::Size;
use freewheel::{Error, LogicalSize, PhysicalPosition, PhysicalSize, Result, Time, WindowPart};

use crate::messages::{send, send_alone};
use crate::monitors::Monitors;
use crate::names;
use crate::pane::Pane;

/// How long a window manager gets to grant a size. It says nothing when it refuses one.
const SIZE_PATIENCE: Duration = Duration::from_millis(500);

/// The longest side that freewheel accepts, which stands in for a side without a limit.
const LONGEST_SIDE: f32 = 16_384.0;

/// Bevy gives the IME a point, and systems want an area to keep clear of.
const CARET: PhysicalSize<u32> = PhysicalSize::new(10, 10);

impl Pane {
    /// Carries out whatever the app has changed on the entity.
    pub(crate) fn follow(&mut self, world: &mut World, monitors: &Monitors) {
        let window = self.entity;
        let is_closing = world.get::<ClosingWindow>(window).is_some();
        if is_closing {
            send_alone(world, WindowClosing { window });
        }
        let Some(mut component) = world.get_mut::<Window>(window) else { return };
        let wanted = component.bypass_change_detection();
        let (old_scale, had_ime) = (self.agreed.scale_factor(), self.agreed.ime_enabled);
        self.follow_looks(wanted);
        let mode_is_refused = self.follow_mode(wanted, monitors);
        self.follow_place(wanted, monitors);
        self.follow_input(wanted);
        self.follow_requests(wanted);

        if mode_is_refused {
            self.on_fullscreen(world, self.native.is_fullscreen());
        }
        let (scale, has_ime) = (self.agreed.scale_factor(), self.agreed.ime_enabled);
        if scale != old_scale {
            send(world, WindowScaleFactorChanged { window, scale_factor: scale.into() });
        }
        if has_ime != had_ime {
            send(world, if has_ime { Ime::Enabled { window } } else { Ime::Disabled { window } });
        }
        #[cfg(all(windows, feature = "accesskit"))]
        self.screen_reader.describe(world, window);
        let awaits_image = self.cursor.follow(world, window, &self.native);
        self.needs_update =
            is_closing || awaits_image || scale != old_scale || has_ime != had_ime || self.size_due.is_some();
    }

    fn follow_looks(&mut self, wanted: &Window) {
        let Self { native, agreed, .. } = self;
        if adopt(&mut agreed.title, &wanted.title) {
            attempt("title", native.set_title(&wanted.title));
        }
        if adopt(&mut agreed.decorations, &wanted.decorations) {
            attempt("decorations", native.set_decorated(wanted.decorations));
        }
        if adopt(&mut agreed.resizable, &wanted.resizable) {
            attempt("resizable", native.set_resizable(wanted.resizable));
        }
        if adopt(&mut agreed.window_level, &wanted.window_level) {
            attempt(
                "window_level",
                native.set_always_on_top(wanted.window_level == WindowLevel::AlwaysOnTop),
            );
        }
        if adopt(&mut agreed.window_theme, &wanted.window_theme) {
            attempt("window_theme", native.set_theme(wanted.window_theme.map(names::theme)));
        }
        if adopt(&mut agreed.visible, &wanted.visible) {
            attempt("visible", native.set_visible(wanted.visible));
        }
    }

    /// Says whether a new mode was refused.
    fn follow_mode(&mut self, wanted: &Window, monitors: &Monitors) -> bool {
        let enter =
            |mode: WindowMode| self.native.set_fullscreen(monitors.fullscreen(mode, self.native.monitor())?);
        if !adopt(&mut self.agreed.mode, &wanted.mode) {
            return false;
        }
        let accepted = attempt("mode", enter(wanted.mode));
        self.wished_mode = if accepted { wanted.mode } else { WindowMode::Windowed };
        !accepted
    }

    fn follow_place(&mut self, wanted: &Window, monitors: &Monitors) {
        let Self { native, agreed, .. } = self;
        // The limits go first, or the old ones would bind a size that changes with them.
        if adopt(&mut agreed.resize_constraints, &wanted.resize_constraints) {
            let (min, max) = size_limits(&wanted.resize_constraints);
            attempt("resize_constraints", native.set_size_limits(Some(min), max));
        }
        let size = PhysicalSize::new(wanted.physical_width(), wanted.physical_height());
        if adopt(&mut agreed.position, &wanted.position)
            && let Some(position) = monitors.position(wanted.position, size.into(), native.monitor())
        {
            attempt("position", native.set_position(position));
        }
        if agreed.physical_size() != wanted.physical_size() {
            let patience =
                if attempt("resolution", native.set_size(size)) { SIZE_PATIENCE } else { Duration::ZERO };
            self.size_due = Some(native.handle().now() + patience);
        }
        agreed.resolution.clone_from(&wanted.resolution);
    }

    fn follow_input(&mut self, wanted: &Window) {
        let Self { native, agreed, .. } = self;
        if adopt(&mut agreed.focused, &wanted.focused) && wanted.focused {
            attempt("focused", native.request_focus());
        }
        if adopt(&mut agreed.ime_enabled, &wanted.ime_enabled) {
            attempt("ime_enabled", native.set_text_uses_ime(wanted.ime_enabled));
        }
        if adopt(&mut agreed.ime_position, &wanted.ime_position) {
            let caret = wanted.ime_position * wanted.scale_factor();
            attempt("ime_position", native.set_caret_area(PhysicalPosition::new(caret.x, caret.y), CARET));
        }
        if let Some(point) = wanted.physical_cursor_position()
            && agreed.physical_cursor_position() != Some(point)
        {
            attempt("cursor position", native.warp_cursor(PhysicalPosition::new(point.x, point.y)));
        }
    }

    fn follow_requests(&mut self, wanted: &mut Window) {
        let (native, requests) = (&self.native, &mut wanted.internal);
        if let Some(maximized) = requests.take_maximize_request() {
            attempt("maximised state", native.set_maximized(maximized));
        }
        if let Some(minimized) = requests.take_minimize_request() {
            attempt("minimised state", native.set_minimized(minimized));
        }
        let title = requests.take_move_request().then_some(WindowPart::Title);
        if let Some(part) = requests.take_resize_request().map(names::edge).map(WindowPart::Edge).or(title) {
            attempt("drag", native.begin_drag(part));
        }
        self.agreed.internal = wanted.internal;
    }

    /// Gives the component back its true size, once the one that the app asked for is overdue.
    pub(crate) fn undo_refused_size(&mut self, world: &mut World, now: Time) {
        if self.size_due.is_some_and(|due| due <= now) {
            self.on_size(world, self.native.size());
        }
    }
}

/// Brings `agreed` up to date, and says whether that changed it.
pub(crate) fn adopt<T: Clone + PartialEq>(agreed: &mut T, wanted: &T) -> bool {
    let differs = agreed != wanted;
    if differs {
        agreed.clone_from(wanted);
    }
    differs
}

/// A wish that fails is logged, and the app goes on. Says whether it was accepted.
pub(crate) fn attempt(what: &str, outcome: Result<()>) -> bool {
    match &outcome {
        // The app has closed its `FreewheelWindow`, or the next frame will report the display's loss.
        Ok(()) | Err(Error::WindowClosed | Error::Disconnected(_)) => {}
        Err(error) => tracing::warn!("cannot set a window's {what}: {error}"),
    }
    outcome.is_ok()
}

pub(crate) fn size_limits(constraints: &WindowResizeConstraints) -> (Size, Option<Size>) {
    let WindowResizeConstraints { min_width, min_height, max_width, max_height } =
        constraints.check_constraints();
    let size =
        |width: f32, height: f32| LogicalSize::new(width.min(LONGEST_SIDE), height.min(LONGEST_SIDE)).into();
    let has_max = max_width.is_finite() || max_height.is_finite();
    (size(min_width, min_height), has_max.then(|| size(max_width, max_height)))
}
