//! One window entity and its native window, from opening to closing.

use std::sync::PoisonError;

use bevy_ecs::prelude::{Entity, World};
use bevy_window::{
    RawHandleWrapper, RawHandleWrapperHolder, Window, WindowClosed, WindowCreated, WindowDestroyed,
    WindowMode, WindowWrapper,
};
use freewheel::dpi::Size;
use freewheel::{Capability, Handle, LogicalSize, PhysicalSize, RawMotionMode, Result, Time, WindowOptions};

use crate::cursor::CursorState;
use crate::messages::{send, send_alone};
use crate::monitors::Monitors;
#[cfg(all(windows, feature = "accesskit"))]
use crate::screen_reader::ScreenReader;
use crate::wishes::size_limits;
use crate::{FreewheelWindow, names};

pub(crate) struct Pane {
    pub(crate) entity: Entity,
    pub(crate) native: freewheel::Window,
    /// The component as both sides last knew it. Where the entity's differs, the app has made a wish.
    pub(crate) agreed: Window,
    /// The mode that is on its way. The refusal of some other wish can come before it.
    pub(crate) wished_mode: WindowMode,
    pub(crate) cursor: CursorState,
    /// When the size that the app asked for counts as refused.
    pub(crate) size_due: Option<Time>,
    /// Something is under way that takes another update, and no event may come to bring it.
    pub(crate) needs_update: bool,
    #[cfg(all(windows, feature = "accesskit"))]
    pub(crate) screen_reader: ScreenReader,
}

impl Pane {
    pub(crate) fn open(
        world: &mut World,
        entity: Entity,
        handle: &Handle,
        monitors: &Monitors,
    ) -> Result<Self> {
        let wanted = world.get::<Window>(entity).cloned().unwrap_or_default();
        let options = options(&wanted, handle, monitors);
        #[cfg(all(windows, feature = "accesskit"))]
        let (native, screen_reader) = ScreenReader::create_window(world, handle, options)?;
        #[cfg(not(all(windows, feature = "accesskit")))]
        let native = handle.create_window(options)?;
        // Bevy's apps get these without asking.
        native.set_text_uses_ime(false)?;
        native.set_text_input(true)?;
        native.set_raw_motion(RawMotionMode::Summed)?;

        // The options have no place for these, so they are left to differ, and become the first wishes.
        let Window { window_level, ime_enabled, ime_position, window_theme, .. } = Window::default();
        let mode =
            if monitors.fullscreen(wanted.mode, None).is_ok() { wanted.mode } else { WindowMode::Windowed };
        let agreed = Window { mode, window_level, ime_enabled, ime_position, window_theme, ..wanted };
        let mut pane = Self {
            entity,
            native,
            agreed,
            wished_mode: mode,
            cursor: CursorState::default(),
            size_due: None,
            needs_update: false,
            #[cfg(all(windows, feature = "accesskit"))]
            screen_reader,
        };
        let (size, scale) = (pane.native.size(), pane.native.scale());
        pane.record(world, |window| {
            window.resolution.set_physical_resolution(size.width, size.height);
            window.resolution.set_scale_factor(scale as f32);
        });
        pane.follow(world, monitors);
        let theme = pane.native.theme().map(names::window_theme);
        pane.record(world, |window| window.window_theme = window.window_theme.or(theme));

        // A headless window has no handle.
        let raw_handle = RawHandleWrapper::new(&WindowWrapper::new(pane.native.clone())).ok();
        world.entity_mut(entity).insert(FreewheelWindow(pane.native.clone()));
        pane.publish(world, raw_handle);
        monitors.place(world, entity, pane.native.monitor());
        send(world, WindowCreated { window: entity });
        Ok(pane)
    }

    /// Writes a fact into the component, so that it is not taken for a wish.
    pub(crate) fn record(&mut self, world: &mut World, fact: impl Fn(&mut Window)) {
        fact(&mut self.agreed);
        if let Some(mut window) = world.get_mut::<Window>(self.entity) {
            fact(&mut window);
        }
    }

    /// Takes the window off the screen, and from an entity that has only lost its `Window`.
    pub(crate) fn close(&self, world: &mut World) {
        self.native.close();
        if let Ok(mut entity) = world.get_entity_mut(self.entity) {
            entity.remove::<FreewheelWindow>();
            self.publish(world, None);
        }
        send_alone(world, WindowClosed { window: self.entity });
        // No event comes for this, and one more update must follow.
        self.native.handle().wake();
    }

    pub(crate) fn destroy(self, world: &mut World) {
        send(world, WindowDestroyed { window: self.entity });
    }

    /// Puts the raw handle where the renderer looks for it.
    fn publish(&self, world: &mut World, raw_handle: Option<RawHandleWrapper>) {
        let mut entity = world.entity_mut(self.entity);
        if let Some(holder) = entity.get::<RawHandleWrapperHolder>() {
            holder.0.lock().unwrap_or_else(PoisonError::into_inner).clone_from(&raw_handle);
        }
        match raw_handle {
            Some(raw_handle) => entity.insert(raw_handle),
            None => entity.remove::<RawHandleWrapper>(),
        };
    }
}

fn options(window: &Window, handle: &Handle, monitors: &Monitors) -> WindowOptions {
    // Until the window exists, its resolution is taken as logical unless the app has fixed the scale.
    let size: Size = match window.resolution.scale_factor_override() {
        Some(_) => PhysicalSize::new(window.physical_width(), window.physical_height()).into(),
        None => LogicalSize::new(window.width(), window.height()).into(),
    };
    let (min, max) = size_limits(&window.resize_constraints);
    let mut options = WindowOptions::new(&window.title)
        .size(size)
        .min_size(min)
        .resizable(window.resizable)
        .decorated(window.decorations)
        .transparent(window.transparent)
        // Or on Wayland no update that overlaps the last one's rendering could be drawn.
        .wait_for_compositor(false)
        .visible(window.visible || !handle.supports(Capability::HideWindow));
    if let Some(max) = max {
        options = options.max_size(max);
    }
    if let Some(name) = &window.name {
        options = options.app_id(name);
    }
    if let Some(position) = monitors.position(window.position, size, None)
        && handle.supports(Capability::WindowPosition)
    {
        options = options.position(position);
    }
    if let Ok(Some(fullscreen)) = monitors.fullscreen(window.mode, None) {
        options = options.fullscreen(fullscreen);
    }
    options
}
