//! One viewport: its window, what egui is told about it, and what a pass does to it.

use std::mem;
use std::sync::Arc;

use egui::output::IMEOutput;
use egui::{
    Context, DeferredViewportUiCallback, PlatformOutput, Pos2, RawInput, Rect, ScreenshotCallback, Vec2,
    ViewportBuilder, ViewportEvent, ViewportId, ViewportInfo, pos2, vec2,
};
use freewheel::dpi::Size;
use freewheel::{
    Capability, Drawable, EventKind, Frame, Handle, Monitor, PhysicalPosition, PhysicalSize, Result, Theme,
    Window,
};

#[cfg(feature = "accesskit")]
use crate::accessibility::Accessibility;
use crate::cursor::CursorState;
use crate::inbox::Inbox;
use crate::{builder, log_failure, log_missing};

pub(crate) type DeferredUi = Arc<DeferredViewportUiCallback>;

pub(crate) struct Viewport {
    pub(crate) window: Window,
    pub(crate) parent: Option<ViewportId>,
    /// `None` for the root and for an immediate viewport.
    pub(crate) deferred_ui: Option<DeferredUi>,
    /// Held from the start of a frame in which the viewport is due until its picture is made.
    pub(crate) drawable: Option<Drawable>,
    pub(crate) screenshots: Vec<ScreenshotCallback>,
    pub(crate) inbox: Inbox,
    pub(crate) cursor: CursorState,
    pub(crate) title: String,
    /// egui sets the minimum and the maximum apart, and freewheel together.
    pub(crate) limits: (Option<Size>, Option<Size>),
    pub(crate) close_requested: bool,
    /// The next frame has a pass even if the window cannot be drawn.
    pub(crate) must_run: bool,
    /// The UI has overridden the window's theme, which then says nothing about the system's.
    pub(crate) has_own_theme: bool,
    system_theme: Option<Theme>,
    builder: ViewportBuilder,
    /// As of the frame's events, like the drawable. The window's getters may be ahead.
    size: PhysicalSize<u32>,
    scale: f64,
    caret: Option<Rect>,
    #[cfg(feature = "accesskit")]
    accessibility: Accessibility,
}

impl Viewport {
    pub(crate) fn open(
        handle: &Handle,
        parent: Option<ViewportId>,
        builder: ViewportBuilder,
        zoom: f32,
        monitors: &[Monitor],
    ) -> Result<Self> {
        let options = builder::options(&builder, handle, zoom, monitors)?;
        #[cfg(feature = "accesskit")]
        let (window, accessibility) = Accessibility::create_window(handle, options)?;
        #[cfg(not(feature = "accesskit"))]
        let window = handle.create_window(options)?;
        if builder.mouse_passthrough == Some(true) {
            window.set_click_through(true)?;
        }
        if builder.window_level == Some(egui::WindowLevel::AlwaysOnTop) {
            log_failure("keep a window on top", window.set_always_on_top(true));
        }
        Ok(Self {
            parent,
            deferred_ui: None,
            drawable: None,
            screenshots: Vec::new(),
            inbox: Inbox::default(),
            cursor: CursorState::default(),
            title: builder::title(&builder).to_owned(),
            limits: builder::limits(&builder, zoom),
            close_requested: false,
            // A root that starts hidden needs a pass in which to show itself.
            must_run: parent.is_none(),
            has_own_theme: false,
            system_theme: None,
            builder,
            size: window.size(),
            scale: window.scale(),
            caret: None,
            #[cfg(feature = "accesskit")]
            accessibility,
            window,
        })
    }

    pub(crate) fn rebuild(&mut self, builder: ViewportBuilder, zoom: f32, monitors: &[Monitor]) {
        let (commands, needs_new_window) = self.builder.patch(builder);
        if needs_new_window {
            log_missing("a change to what is fixed when a window opens");
        }
        commands.into_iter().for_each(|command| self.command(command, zoom, monitors));
    }

    pub(crate) fn pixels_per_point(&self, zoom: f32) -> f32 {
        self.scale as f32 * zoom
    }

    /// Takes this window's events, and says whether it needs a pass now.
    pub(crate) fn begin_frame(&mut self, frame: &Frame<'_>, context: &Context) -> bool {
        let (id, zoom, mut changed) = (self.window.id(), context.zoom_factor(), false);
        for event in frame.events().iter().filter(|event| event.window == Some(id)) {
            match &event.kind {
                EventKind::Resized { size, scale } => (self.size, self.scale) = (*size, *scale),
                EventKind::CloseRequested => (self.close_requested, self.must_run) = (true, true),
                EventKind::Refused(reason) => tracing::warn!("the system refused egui's wish: {reason}"),
                EventKind::RedrawNeeded
                | EventKind::ThemeChanged(_)
                | EventKind::Maximized(_)
                | EventKind::Fullscreen(_) => changed = true,
                input => self.inbox.push(input, self.pixels_per_point(zoom)),
            }
        }
        #[cfg(feature = "accesskit")]
        {
            changed |= self.accessibility.take_requests(context, &mut self.inbox);
        }
        if changed || self.must_run || !self.inbox.is_empty() {
            self.drawable = frame.drawable(&self.window);
            if self.drawable.is_none() {
                self.redraw_later();
            }
        }
        mem::take(&mut self.must_run) || self.drawable.is_some()
    }

    /// Asks for a pass in the next frame in which the window can be drawn.
    pub(crate) fn redraw_later(&self) {
        // It fails only for a window that will never be drawn again.
        _ = self.window.request_redraw();
    }

    pub(crate) fn info(&self, zoom: f32, monitors: &[Monitor]) -> ViewportInfo {
        let (window, pixels_per_point) = (&self.window, self.pixels_per_point(zoom));
        let monitor = monitors.iter().find(|monitor| Some(monitor.id) == window.monitor());
        let rect = |corner: Option<PhysicalPosition<i32>>, size| {
            corner.map(|PhysicalPosition { x, y }| {
                Rect::from_min_size(pos2(x as f32, y as f32), to_vec(size)) / pixels_per_point
            })
        };
        ViewportInfo {
            parent: self.parent,
            title: Some(self.title.clone()),
            native_pixels_per_point: Some(self.scale as f32),
            monitor_size: monitor.map(|monitor| to_vec(monitor.size) / pixels_per_point),
            inner_rect: rect(window.content_position(), self.size),
            outer_rect: rect(window.position(), window.outer_size()),
            minimized: window.handle().supports(Capability::Restore).then(|| window.is_minimized()),
            maximized: Some(window.is_maximized()),
            fullscreen: Some(window.is_fullscreen()),
            focused: Some(self.inbox.focused),
            ..Default::default()
        }
    }

    pub(crate) fn begin_pass(&mut self, input: &mut RawInput, zoom: f32) {
        let size = to_vec(self.size) / self.pixels_per_point(zoom);
        input.screen_rect = Some(Rect::from_min_size(Pos2::ZERO, size));
        if let Some(rate) = self.window.refresh_rate() {
            input.predicted_dt = rate.recip() as f32;
        }
        if !self.has_own_theme && self.window.handle().supports(Capability::SystemTheme) {
            self.system_theme = self.window.theme();
        }
        input.system_theme = self.system_theme.map(|theme| egui::Theme::from_dark_mode(theme == Theme::Dark));
        if mem::take(&mut self.close_requested) {
            input.viewports.entry(input.viewport_id).or_default().events.push(ViewportEvent::Close);
        }
        self.inbox.deliver(input, || log_failure("paste", self.window.handle().clipboard_text()).flatten());
        if !self.inbox.is_empty() {
            self.redraw_later();
        }
    }

    pub(crate) fn end_pass(&mut self, output: PlatformOutput, pixels_per_point: f32) {
        log_failure(
            "set the cursor",
            self.cursor.show(&self.window, output.cursor_icon, output.cursor_image),
        );
        log_failure("set up text input", self.follow_text_field(output.ime, pixels_per_point));
        #[cfg(feature = "accesskit")]
        if let Some(tree) = output.accesskit_update {
            log_failure("tell the screen reader", self.accessibility.update(tree));
        }
    }

    fn follow_text_field(&mut self, field: Option<IMEOutput>, pixels_per_point: f32) -> Result<()> {
        // Turning text input off ends a composition. It stays off until the next pass, or the wish to turn
        // it on would replace this one.
        let interrupt =
            self.inbox.is_composing() && field.is_some_and(|field| field.should_interrupt_composition);
        if interrupt {
            self.redraw_later();
        }
        let caret = field.filter(|_| !interrupt).map(|field| field.cursor_rect * pixels_per_point);
        let before = mem::replace(&mut self.caret, caret);
        if caret.is_some() != before.is_some() {
            self.set_text_input(caret.is_some())?;
        }
        caret.filter(|_| caret != before).map_or(Ok(()), |caret| self.set_caret(caret))
    }

    pub(crate) fn set_text_input(&mut self, on: bool) -> Result<()> {
        self.inbox.set_text_input(on);
        self.window.set_text_input(on)
    }

    pub(crate) fn set_caret(&self, pixels: Rect) -> Result<()> {
        let position = PhysicalPosition::new(pixels.left(), pixels.top());
        self.window.set_caret_area(position, PhysicalSize::new(pixels.width(), pixels.height()))
    }
}

impl Drop for Viewport {
    fn drop(&mut self) {
        // A renderer's surface may keep the native window for a while.
        self.window.close();
    }
}

pub(crate) fn to_vec(size: PhysicalSize<u32>) -> Vec2 {
    vec2(size.width as f32, size.height as f32)
}
