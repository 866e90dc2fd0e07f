//! Direct3D 11 with a flip-model swap chain, tuned for low latency.
//!
//! The swap chain tells freewheel when the display refreshes, and each frame starts as late as it can.
//! While a border is dragged, DXGI stretches the buffers, so they are seldom reallocated.

#[cfg(windows)]
mod painter;
#[cfg(windows)]
mod statistics;
#[cfg(windows)]
mod swap_chain;

#[cfg(windows)]
fn main() -> anyhow::Result<()> {
    use freewheel::{Code, Pace, ResizePolicy, SwapChainSizer, WindowOptions};

    freewheel::run(|mut app| {
        let window =
            app.create_window(WindowOptions::new("freewheel: Direct3D 11").show_with_first_frame())?;
        let painter = painter::Painter::new()?;
        let mut swap_chain = swap_chain::SwapChain::new(&painter.device, &painter.context, &window)?;
        let mut sizer = SwapChainSizer::new(ResizePolicy::DEFERRED)?;
        if let Some(wait) = swap_chain.waiter() {
            app.set_swap_chain_wait(&window, wait);
        }
        app.handle().set_pace(Pace::LateStart)?;

        let mut time = std::time::Duration::ZERO;
        loop {
            let frame = app.next_frame()?;
            if frame.close_requested(&window) || frame.input().pressed(Code::Escape) {
                return Ok(());
            }
            time += frame.delta();
            let Some(drawable) = frame.drawable(&window) else { continue };
            let buffers = sizer.fit(&drawable);
            if buffers.reallocate {
                swap_chain.resize(buffers.size)?;
            }
            // Laid out for the window and drawn at the buffers' size, the stretched picture keeps its shape.
            painter.paint(swap_chain.view()?, buffers.size, &scene::triangles(time, buffers.window_size));
            swap_chain.present(drawable)?;
            if let Some((index, moment)) = swap_chain.newly_displayed() {
                frame.handle().report_displayed(index, moment);
            }
        }
    })
}

#[cfg(not(windows))]
fn main() -> anyhow::Result<()> {
    anyhow::bail!("Direct3D 11 exists only on Windows; try the example `wgpu` or `opengl`")
}

/// Turns a call that fills in an interface into one that returns it.
#[cfg(windows)]
fn created<T>(create: impl FnOnce(*mut Option<T>) -> windows::core::Result<()>) -> anyhow::Result<T> {
    let mut object = None;
    create(&mut object)?;
    object.ok_or_else(|| anyhow::anyhow!("Direct3D made no {}", std::any::type_name::<T>()))
}
