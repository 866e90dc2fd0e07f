//! egui's own demo, drawn with wgpu. It sleeps until there is input or something moves.
//!
//! With `--describe` it prints its widgets, as a screen reader would get them, and its links in place of
//! opening them.

mod describe;
mod painter;
#[path = "../wgpu/surface.rs"]
mod surface;

use anyhow::Result;
use egui::ViewportBuilder;
use freewheel::Pace;
use freewheel_egui::Egui;
use painter::Painter;

fn main() -> Result<()> {
    freewheel::run(|mut app| {
        app.handle().set_pace(Pace::OnDemand)?;
        let root = ViewportBuilder::default().with_title("freewheel: egui").with_inner_size([1100.0, 720.0]);
        let mut egui = Egui::new(app.handle(), root)?;
        let mut painter = Painter::new(egui.window())?;
        egui.set_max_texture_side(painter.max_texture_side());
        egui_extras::install_image_loaders(egui.context());
        if std::env::args_os().any(|argument| argument == "--describe") {
            egui.context().add_plugin(describe::Describe);
            egui.set_link_opener(|link| eprintln!("link: {}", link.url));
        }

        let mut demo = egui_demo_lib::DemoWindows::default();
        while !egui.window().is_closed() {
            let frame = app.next_frame()?;
            let pictures = egui.run(&frame, |ui| {
                ui.painter().rect_filled(ui.max_rect(), 0, ui.visuals().extreme_bg_color);
                demo.logic(ui.ctx());
                demo.ui(ui);
            })?;
            painter.paint(pictures)?;
        }
        Ok(())
    })
}
