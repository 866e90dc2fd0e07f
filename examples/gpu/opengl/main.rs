//! OpenGL through glutin, drawn on the thread that runs the loop.

mod context;
mod painter;

use std::time::Duration;

use anyhow::Result;
use context::Context;
use freewheel::{Code, WindowOptions};
use painter::Painter;

fn main() -> Result<()> {
    freewheel::run(|mut app| {
        let context = Context::open(app.handle(), WindowOptions::new("freewheel: OpenGL"))?;
        let painter = Painter::new(&context)?;
        let mut time = Duration::ZERO;
        loop {
            let frame = app.next_frame()?;
            if frame.close_requested(context.window()) || frame.input().pressed(Code::Escape) {
                return Ok(());
            }
            time += frame.delta();
            if let Some(drawable) = frame.drawable(context.window()) {
                context.resize(drawable.size());
                painter.paint(drawable.size(), &scene::triangles(time, drawable.size()));
                context.swap_buffers()?;
                drawable.presented();
            }
        }
    })
}
