//! The adapter on the headless desktop, in virtual time.

mod input;
mod log;
mod viewports;

use std::time::Duration;

use egui::{Pos2, Ui, ViewportBuilder, ViewportId};
use freewheel::{
    App, Button, Code, Error, EventKind, Headless, HeadlessWindow, Pace, PhysicalPosition, Window,
};
use freewheel_egui::{Egui, Picture};

/// No animation of egui's own lasts this many frames.
const ENDLESS: usize = 200;

struct Stage {
    egui: Egui,
    window: Window,
    desktop: Headless,
    app: App,
}

impl Stage {
    fn new() -> Self {
        Self::with(ViewportBuilder::default())
    }

    fn with(root: ViewportBuilder) -> Self {
        let (app, desktop) = Headless::start().unwrap();
        app.handle().set_pace(Pace::OnDemand).unwrap();
        desktop.set_patience(Duration::ZERO);
        let mut egui = Egui::new(app.handle(), root).unwrap();
        egui.set_link_opener(|link| panic!("{link:?} was followed"));
        egui.context().all_styles_mut(|style| style.visuals.text_cursor.blink = false);
        Self { window: egui.window().clone(), egui, desktop, app }
    }

    /// Runs one frame.
    fn pictures(&mut self, ui: impl FnMut(&mut Ui)) -> freewheel::Result<Vec<Picture>> {
        self.egui.run(&self.app.next_frame()?, ui)
    }

    /// Runs frames until the app sleeps for good, and lists what was drawn.
    fn settle(&mut self, mut ui: impl FnMut(&mut Ui)) -> Vec<ViewportId> {
        let mut drawn = Vec::new();
        for _ in 0..ENDLESS {
            match self.pictures(&mut ui) {
                Err(Error::EndlessWait) => return drawn,
                pictures => drawn.extend(pictures.unwrap().into_iter().map(present)),
            }
        }
        panic!("the app never went to sleep");
    }

    /// The events that egui gets until the app sleeps.
    fn events(&mut self) -> Vec<egui::Event> {
        let mut events = Vec::new();
        self.settle(|ui| ui.input(|input| events.extend_from_slice(&input.events)));
        events
    }

    fn inject(&self, event: EventKind) {
        self.desktop.inject(&self.window, event);
    }

    /// Presses the keys in turn, and then releases them.
    fn chord(&self, codes: &[Code]) {
        codes.iter().for_each(|&code| self.desktop.press(&self.window, code));
        codes.iter().rev().for_each(|&code| self.desktop.release(&self.window, code));
    }

    fn point_at(&self, pixel: Pos2) {
        self.inject(EventKind::PointerMoved(PhysicalPosition::new(pixel.x, pixel.y).cast()));
    }

    fn click(&self, pixel: Pos2) {
        self.point_at(pixel);
        self.desktop.press(&self.window, Button::Left);
        self.desktop.release(&self.window, Button::Left);
    }

    fn native(&self) -> HeadlessWindow {
        self.desktop.windows().remove(0)
    }
}

fn present(mut picture: Picture) -> ViewportId {
    picture.textures.clear();
    picture.drawable.presented();
    picture.viewport
}
