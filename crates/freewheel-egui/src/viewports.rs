//! All open viewports: which of them run in a frame, and what follows from their passes.

use std::collections::BTreeSet;
use std::mem;

use egui::{
    Context, FullOutput, OpenUrl, OrderedViewportIdMap, OutputCommand, RawInput, ViewportBuilder,
    ViewportCommand, ViewportId, ViewportIdPair, ViewportOutput,
};
use freewheel::{Error, EventKind, Frame, Handle, Monitor, Result, Window};

use crate::picture::{Sketch, Sketchbook};
use crate::repaint::Repaints;
use crate::viewport::{DeferredUi, Viewport};
use crate::{Picture, links, log_failure, log_missing};

pub(crate) struct Viewports {
    pub(crate) max_texture_side: Option<usize>,
    pub(crate) open_link: Box<dyn FnMut(&OpenUrl)>,
    open: OrderedViewportIdMap<Viewport>,
    monitors: Vec<Monitor>,
    sketchbook: Sketchbook,
    repaints: Repaints,
    /// Those that asked for a repaint before this frame began.
    urgent: egui::ViewportIdSet,
    /// The root's pass has been told of a request to close, and nothing has cancelled it.
    closing: bool,
    /// Why a window did not open. This happens inside egui's callback, which cannot return it.
    failure: Option<Error>,
    context: Context,
    handle: Handle,
}

impl Viewports {
    pub(crate) fn new(handle: &Handle, context: &Context) -> Self {
        Self {
            max_texture_side: None,
            open_link: Box::new(links::open),
            open: Default::default(),
            monitors: list_monitors(handle),
            sketchbook: Sketchbook::default(),
            repaints: Repaints::new(context),
            urgent: Default::default(),
            closing: false,
            failure: None,
            context: context.clone(),
            handle: handle.clone(),
        }
    }

    pub(crate) fn window_of(&self, id: ViewportId) -> Option<Window> {
        Some(self.open.get(&id)?.window.clone())
    }

    pub(crate) fn deferred_ui(&self, id: ViewportId) -> Option<DeferredUi> {
        self.open.get(&id)?.deferred_ui.clone()
    }

    pub(crate) fn open(
        &mut self,
        id: ViewportId,
        parent: Option<ViewportId>,
        builder: ViewportBuilder,
    ) -> Result<&mut Viewport> {
        let viewport =
            Viewport::open(&self.handle, parent, builder, self.context.zoom_factor(), &self.monitors)?;
        self.repaints.add(id, &viewport.window);
        Ok(self.open.entry(id).or_insert(viewport))
    }

    /// Opens a child's window, or brings it in line with its builder.
    pub(crate) fn show(&mut self, ids: ViewportIdPair, builder: ViewportBuilder, ui: Option<DeferredUi>) {
        if let Some(viewport) = self.open.get_mut(&ids.this) {
            viewport.rebuild(builder, self.context.zoom_factor(), &self.monitors);
            (viewport.parent, viewport.deferred_ui) = (Some(ids.parent), ui);
            return;
        }
        match self.open(ids.this, Some(ids.parent), builder) {
            Ok(viewport) => viewport.deferred_ui = ui,
            Err(error) => self.failure = Some(error),
        }
    }

    /// Takes the frame's events, and returns the root and deferred viewports that should run.
    pub(crate) fn begin_frame(&mut self, frame: &Frame<'_>) -> Vec<ViewportId> {
        self.urgent = self.repaints.take_urgent();
        if frame.events().iter().any(|event| event.kind == EventKind::MonitorsChanged) {
            self.monitors = list_monitors(&self.handle);
        }
        let mut stirred = Vec::new();
        for (&id, viewport) in &mut self.open {
            if viewport.begin_frame(frame, &self.context) {
                stirred.push(id);
            }
        }
        let hosts: BTreeSet<_> = stirred.into_iter().map(|id| self.host_of(id)).collect();
        let mut hosts = Vec::from_iter(hosts);
        // Parents first, so that a child runs with the newest callback.
        hosts.sort_by_key(|&id| self.lineage(id).count());
        hosts
    }

    /// The viewport itself, its parent, and so on up to the root.
    fn lineage(&self, id: ViewportId) -> impl Iterator<Item = ViewportId> {
        // The limit ends the walk if a viewport has been shown inside itself.
        std::iter::successors(Some(id), |id| self.open.get(id)?.parent).take(self.open.len())
    }

    /// The viewport whose pass includes this one's.
    fn host_of(&self, id: ViewportId) -> ViewportId {
        self.lineage(id).find(|&id| self.deferred_ui(id).is_some()).unwrap_or(ViewportId::ROOT)
    }

    /// The state of the windows, without any events.
    fn situation(&self, id: ViewportId) -> RawInput {
        let zoom = self.context.zoom_factor();
        let describe = |(&id, viewport): (_, &Viewport)| (id, viewport.info(zoom, &self.monitors));
        let mut input = RawInput {
            viewport_id: id,
            viewports: self.open.iter().map(describe).collect(),
            max_texture_side: self.max_texture_side,
            time: Some(self.handle.now().since_start().as_secs_f64()),
            ..Default::default()
        };
        // An immediate viewport has its pass even if its window did not open.
        input.focused = input.viewports.entry(id).or_default().focused == Some(true);
        input
    }

    pub(crate) fn begin_pass(&mut self, id: ViewportId) -> RawInput {
        let mut input = self.situation(id);
        if let Some(viewport) = self.open.get_mut(&id) {
            viewport.begin_pass(&mut input, self.context.zoom_factor());
            if input.viewport().close_requested() {
                match viewport.parent {
                    // It is the parent that stops showing a child.
                    Some(parent) => self.context.request_repaint_of(parent),
                    None => self.closing = true,
                }
            }
        }
        input
    }

    pub(crate) fn end_pass(&mut self, id: ViewportId, output: FullOutput) {
        let FullOutput { mut platform_output, textures_delta, shapes, pixels_per_point, .. } = output;
        self.serve(mem::take(&mut platform_output.commands));
        if let Some(viewport) = self.open.get_mut(&id) {
            viewport.end_pass(platform_output, pixels_per_point);
        }
        // At once, because the next pass may change the font atlas.
        let primitives = self.context.tessellate(shapes, pixels_per_point);
        self.sketchbook.add(Sketch { viewport: id, textures: textures_delta, primitives, pixels_per_point });
    }

    fn serve(&mut self, commands: Vec<OutputCommand>) {
        for command in commands {
            match command {
                OutputCommand::CopyText(text) => {
                    _ = log_failure("copy", self.handle.set_clipboard_text(&text))
                }
                OutputCommand::OpenUrl(link) => (self.open_link)(&link),
                OutputCommand::CopyImage(_) => log_missing("images on the clipboard"),
                // An offer for Linux's primary selection, which comes with every selection.
                OutputCommand::TextSelectionSettled(_) => {}
            }
        }
    }

    /// Opens, changes and closes windows until they are those that egui wants.
    pub(crate) fn follow(&mut self, wanted: OrderedViewportIdMap<ViewportOutput>) {
        self.close_unless(|id| wanted.contains_key(&id));
        for (id, ViewportOutput { parent, builder, viewport_ui_cb, commands, .. }) in wanted {
            if viewport_ui_cb.is_some() {
                self.show(ViewportIdPair::from_self_and_parent(id, parent), builder, viewport_ui_cb);
            }
            self.command(id, commands);
        }
        if mem::take(&mut self.closing) {
            self.close_unless(|_| false);
        }
    }

    fn close_unless(&mut self, keep: impl Fn(ViewportId) -> bool) {
        for (id, _) in self.open.extract_if(.., |&id, _| !keep(id)) {
            self.repaints.remove(id);
        }
    }

    fn command(&mut self, id: ViewportId, commands: Vec<ViewportCommand>) {
        let Some(viewport) = self.open.get_mut(&id) else { return };
        for command in commands {
            self.closing &= !(id == ViewportId::ROOT && command == ViewportCommand::CancelClose);
            viewport.command(command, self.context.zoom_factor(), &self.monitors);
        }
    }

    pub(crate) fn end_frame(&mut self, frame: &Frame<'_>) -> Result<Vec<Picture>> {
        // A window that cannot be drawn has no pass, but still takes commands.
        for id in mem::take(&mut self.urgent) {
            if self.open.contains_key(&id) && !self.sketchbook.has(id) {
                let output = self.context.run_logic(&self.situation(id), |_| ());
                self.serve(output.platform_output.commands);
                output.viewport_commands.into_iter().for_each(|(id, commands)| self.command(id, commands));
            }
        }
        let failure = self.failure.take();
        let pictures = self.sketchbook.finish(|id| {
            let viewport = self.open.get_mut(&id)?;
            let drawable = || viewport.drawable.take().or_else(|| frame.drawable(&viewport.window));
            let Some(drawable) = failure.is_none().then(drawable).flatten() else {
                viewport.redraw_later();
                return None;
            };
            Some((drawable, mem::take(&mut viewport.screenshots)))
        });
        self.open.values_mut().for_each(|viewport| viewport.drawable = None);
        failure.map_or(Ok(pictures), Err)
    }
}

fn list_monitors(handle: &Handle) -> Vec<Monitor> {
    log_failure("list the monitors", handle.monitors()).unwrap_or_default()
}
