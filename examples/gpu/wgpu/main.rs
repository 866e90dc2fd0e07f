//! wgpu, with a render thread that works one frame behind the simulation.
//!
//! The `Drawable` travels with each picture. That is all the synchronisation there is: the loop waits
//! when it is two frames ahead, and a dragged border waits for the picture of its size.

mod renderer;
mod surface;

use std::sync::mpsc;
use std::time::Duration;
use std::{panic, thread};

use anyhow::Result;
use freewheel::{App, Code, Drawable, Window, WindowOptions};
use renderer::Renderer;
use scene::Vertex;

/// One frame being simulated, and one being rendered.
const FRAMES_IN_FLIGHT: usize = 2;

type Picture = (Drawable, Vec<Vertex>);

fn main() -> Result<()> {
    freewheel::run(|mut app| {
        let window = app.create_window(WindowOptions::new("freewheel: wgpu"))?;
        app.handle().set_frames_in_flight(FRAMES_IN_FLIGHT)?;
        let mut renderer = pollster::block_on(Renderer::new(window.clone()))?;

        let (sender, pictures) = mpsc::sync_channel::<Picture>(FRAMES_IN_FLIGHT);
        let render_thread = thread::spawn(move || {
            pictures.iter().try_for_each(|(drawable, vertices)| renderer.draw(drawable, &vertices))
        });
        let simulated = simulate(&mut app, &window, sender);
        render_thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload))?;
        simulated
    })
}

/// Runs until the user closes the window or the render thread fails.
fn simulate(app: &mut App, window: &Window, renderer: mpsc::SyncSender<Picture>) -> Result<()> {
    let mut time = Duration::ZERO;
    loop {
        let frame = app.next_frame()?;
        if frame.close_requested(window) || frame.input().pressed(Code::Escape) {
            return Ok(());
        }
        time += frame.delta();
        if let Some(drawable) = frame.drawable(window) {
            let vertices = scene::triangles(time, drawable.size());
            // The channel is full only if the renderer is stuck. The picture is then dropped, and so skipped.
            if let Err(mpsc::TrySendError::Disconnected(_)) = renderer.try_send((drawable, vertices)) {
                return Ok(());
            }
        }
    }
}
