//! One turn of the loop, and its tokens for drawing.

use std::time::Duration;

use dpi::PhysicalSize;

use crate::link::Surface;
use crate::{Event, EventKind, FrameTime, Handle, Input, Interaction, Stats, Window};

/// One turn of the loop: its times, its input, and the windows that it can draw.
///
/// It borrows the [`App`](crate::App), so it ends before the next wait. No call on it blocks.
///
/// ```
/// # use freewheel::*;
/// # let (mut app, desktop) = Headless::start()?;
/// # let window = app.create_window(WindowOptions::new("game"))?;
/// # desktop.press(&window, Code::Space);
/// let frame = app.next_frame()?;
/// for event in frame.events() {
///     match &event.kind {
///         EventKind::Key(key) if key.pressed => println!("{:?} at {:?}", key.code, event.time),
///         EventKind::Focused(false) => println!("pause"),
///         _ => {}
///     }
/// }
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Frame<'app> {
    pub(crate) handle: &'app Handle,
    pub(crate) time: FrameTime,
    pub(crate) events: &'app [Event],
    pub(crate) input: &'app Input,
    pub(crate) stats: &'app Stats,
    #[cfg(feature = "replay")]
    pub(crate) tape: &'app crate::replay::Tape,
}

impl<'app> Frame<'app> {
    /// The time to simulate. Short for [`time().delta`](FrameTime::delta).
    pub fn delta(&self) -> Duration {
        self.time.delta
    }

    /// The frame's index and all of its times.
    pub fn time(&self) -> FrameTime {
        self.time
    }

    /// What happened since the last frame, in order.
    pub fn events(&self) -> &'app [Event] {
        self.events
    }

    /// The state of keyboard, pointer and gamepads after those events.
    pub fn input(&self) -> &'app Input {
        self.input
    }

    /// How well the loop is keeping time.
    pub fn stats(&self) -> &'app Stats {
        self.stats
    }

    /// The app's handle.
    pub fn handle(&self) -> &'app Handle {
        self.handle
    }

    /// Whether this frame holds the user's request to close the window.
    pub fn close_requested(&self, window: &Window) -> bool {
        self.holds(window, &EventKind::CloseRequested)
    }

    /// Whether this frame holds [`EventKind::RedrawNeeded`] for the window. Games that draw every frame
    /// need not ask.
    pub fn needs_redraw(&self, window: &Window) -> bool {
        self.holds(window, &EventKind::RedrawNeeded)
    }

    fn holds(&self, window: &Window, kind: &EventKind) -> bool {
        self.handle.owns(window)
            && self.events.iter().any(|event| event.window == Some(window.id()) && event.kind == *kind)
    }

    /// The token for drawing a window in this frame.
    ///
    /// `None` while the window is minimised, hidden, closed or without area, and for a window of another
    /// app. On Wayland also until the compositor has used the last frame, which it never does for a
    /// window that cannot be seen. Once it has, a window that was refused [needs a redraw](Self::needs_redraw).
    pub fn drawable(&self, window: &Window) -> Option<Drawable> {
        if !self.handle.owns(window) {
            return None;
        }
        let native = window.native();
        let hand_out =
            || self.handle.link().hand_out(window.id(), self.time.index, native.has_frame_callbacks());
        #[cfg(feature = "replay")]
        let hand_out = || self.tape.surface(window.id(), self.time.index, hand_out);
        let surface = hand_out()?;
        native.will_present();
        Some(Drawable { window: window.clone(), surface, presented: false })
    }
}

/// One window's token for one frame. It can be sent to a render thread, and keeps its window alive.
///
/// Call [`presented`](Self::presented) when the picture is on its way to the screen. Dropping the token
/// means that the frame was skipped. Either lets a resize in progress take its next step.
///
/// ```
/// # use freewheel::*;
/// # let (mut app, desktop) = Headless::start()?;
/// # let window = app.create_window(WindowOptions::new("game"))?;
/// let (to_renderer, drawables) = std::sync::mpsc::channel::<Drawable>();
/// std::thread::spawn(move || {
///     for drawable in drawables {
///         // Render `drawable.window()` at `drawable.size()`, and present.
///         drawable.presented();
///     }
/// });
/// if let Some(drawable) = app.next_frame()?.drawable(&window) {
///     to_renderer.send(drawable).expect("the renderer is running");
/// }
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
#[must_use = "call `presented` after drawing; dropping a drawable skips the frame"]
pub struct Drawable {
    window: Window,
    surface: Surface,
    presented: bool,
}

impl Drawable {
    /// The size to draw, which agrees with the frame's events. Neither side is zero.
    pub fn size(&self) -> PhysicalSize<u32> {
        self.surface.state.size
    }

    /// Physical pixels per logical pixel.
    pub fn scale(&self) -> f64 {
        self.surface.state.scale
    }

    /// A number that grows whenever the window's size or scale changes.
    pub fn generation(&self) -> u64 {
        self.surface.state.generation
    }

    /// Whether the user is in the middle of a resize, so that more sizes will follow.
    pub fn is_resizing(&self) -> bool {
        self.surface.state.interaction == Some(Interaction::Resize)
    }

    /// The [index](FrameTime::index) of its frame.
    pub fn frame_index(&self) -> u64 {
        self.surface.frame
    }

    /// The window to draw.
    pub fn window(&self) -> &Window {
        &self.window
    }

    /// Says that the frame has been presented. It does not block.
    pub fn presented(mut self) {
        self.presented = true;
    }
}

impl Drop for Drawable {
    fn drop(&mut self) {
        self.window.handle().link().finish(self.window.id(), &self.surface, self.presented);
        if self.presented {
            self.window.native().did_present();
        }
    }
}
