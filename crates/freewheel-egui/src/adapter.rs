//! The public face: runs egui's passes within a frame.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use egui::{Context, FullOutput, ImmediateViewport, OpenUrl, Ui, ViewportBuilder, ViewportId};
use freewheel::{Frame, Handle, Result, Window};

use crate::Picture;
use crate::viewports::Viewports;

/// An egui context with its windows. Dropping it closes them.
///
/// It stays on the thread of the loop. Other threads use a clone of the [`context`](Self::context), whose
/// repaint requests and viewport commands wake the loop.
pub struct Egui {
    context: Context,
    root: Window,
    /// Shared with egui's callback for immediate viewports, and so never borrowed during a pass.
    viewports: Rc<RefCell<Viewports>>,
}

impl Egui {
    /// Opens the root viewport's window, which shows with its first picture.
    ///
    /// # Errors
    /// Those of [`Handle::create_window`].
    pub fn new(handle: &Handle, root: ViewportBuilder) -> Result<Self> {
        let context = Context::default();
        context.set_embed_viewports(false);
        let mut viewports = Viewports::new(handle, &context);
        let root = viewports.open(ViewportId::ROOT, None, root)?.window.clone();
        Ok(Self { context, root, viewports: Rc::new(RefCell::new(viewports)) })
    }

    /// The context, for fonts, styles and other threads. Its repaint callback is in use.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The root viewport's window. It [is closed](Window::is_closed) once the user or the UI has asked for
    /// that and the UI has not [cancelled](egui::ViewportCommand::CancelClose) it.
    pub fn window(&self) -> &Window {
        &self.root
    }

    /// The window of any open viewport.
    pub fn window_of(&self, viewport: ViewportId) -> Option<Window> {
        self.viewports.borrow().window_of(viewport)
    }

    /// Tells egui the longest side of a texture that the renderer can make.
    pub fn set_max_texture_side(&mut self, pixels: usize) {
        self.viewports.borrow_mut().max_texture_side = Some(pixels);
    }

    /// Has `open` follow links, in place of the user's browser.
    pub fn set_link_opener(&mut self, open: impl FnMut(&OpenUrl) + 'static) {
        self.viewports.borrow_mut().open_link = Box::new(open);
    }

    /// Gives egui the frame's events, and runs the viewports that have input or need a repaint: the root
    /// with `ui`, and deferred ones with their own callbacks. Call it for every frame.
    ///
    /// Draw the pictures in their order. There is at most one for each window, and none for an idle one.
    /// A game that draws every frame calls [`Context::request_repaint`] in `ui`.
    ///
    /// # Errors
    /// Those of [`Handle::create_window`], if a viewport's window cannot be opened. The others are
    /// unharmed, and are drawn by the next call. What else fails is logged.
    pub fn run(&mut self, frame: &Frame<'_>, mut ui: impl FnMut(&mut Ui)) -> Result<Vec<Picture>> {
        // egui has one such callback for each thread, and this thread may have another `Egui`.
        let viewports = Rc::downgrade(&self.viewports);
        Context::set_immediate_viewport_renderer(move |context, immediate| {
            let viewports = viewports.upgrade().expect("immediate viewports are shown within `Egui::run`");
            run_immediate(context, &viewports, immediate);
        });

        let due = self.viewports.borrow_mut().begin_frame(frame);
        for id in due {
            // A parent's pass may have closed this viewport, or have made it immediate.
            let deferred = self.viewports.borrow().deferred_ui(id);
            let mut output = match deferred {
                Some(deferred) => run_pass(&self.context, &self.viewports, id, |ui| deferred(ui)),
                None if id == ViewportId::ROOT => run_pass(&self.context, &self.viewports, id, &mut ui),
                None => continue,
            };
            let wanted = std::mem::take(&mut output.viewport_output);
            let mut viewports = self.viewports.borrow_mut();
            viewports.end_pass(id, output);
            viewports.follow(wanted);
        }
        self.viewports.borrow_mut().end_frame(frame)
    }
}

fn run_pass(
    context: &Context,
    viewports: &RefCell<Viewports>,
    id: ViewportId,
    ui: impl FnMut(&mut Ui),
) -> FullOutput {
    let input = viewports.borrow_mut().begin_pass(id);
    context.run_ui(input, ui)
}

/// Runs inside the parent's pass, whose output will hold this viewport's commands.
fn run_immediate(context: &Context, viewports: &RefCell<Viewports>, immediate: ImmediateViewport<'_>) {
    let ImmediateViewport { ids, builder, viewport_ui_cb } = immediate;
    viewports.borrow_mut().show(ids, builder, None);
    let output = run_pass(context, viewports, ids.this, viewport_ui_cb);
    viewports.borrow_mut().end_pass(ids.this, output);
}

impl fmt::Debug for Egui {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Egui").field("window", &self.root).finish_non_exhaustive()
    }
}
