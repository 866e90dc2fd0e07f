//! Cures the freeze of a winit program on Windows. The cure is the one call to `Animator::start`.
//!
//! Run it with `--naive` to see the program as it was: it stops whenever its frame is touched.

#[cfg(windows)]
#[expect(dead_code, reason = "the other examples use the rest")]
mod common;

#[cfg(windows)]
fn main() -> common::Result {
    let mut program = program::Program::new(std::env::args().any(|argument| argument == "--naive"));
    winit::event_loop::EventLoop::new()?.run_app(&mut program)?;
    program.finish()
}

/// Only Win32 has the freeze, and the error says that there is no cure here.
#[cfg(not(windows))]
fn main() -> freewheel::Result<()> {
    freewheel::Animator::start(freewheel::Pace::Display, |_| {})?.stop()
}

#[cfg(windows)]
mod program {
    use std::rc::Rc;
    use std::time::{Duration, Instant};

    use freewheel::{Animator, Pace};
    use winit::application::ApplicationHandler;
    use winit::dpi::LogicalSize;
    use winit::event::{StartCause, WindowEvent};
    use winit::event_loop::{ActiveEventLoop, ControlFlow};
    use winit::window::{Window, WindowId};

    use crate::common::{Pixels, Result};

    const NAIVE_PERIOD: Duration = Duration::from_millis(16);

    pub struct Program {
        naive: bool,
        started: Instant,
        surface: Option<(Rc<Window>, Pixels<Rc<Window>>)>,
        animator: Option<Animator>,
        outcome: Result,
    }

    impl Program {
        pub fn new(naive: bool) -> Self {
            Self { naive, started: Instant::now(), surface: None, animator: None, outcome: Ok(()) }
        }

        fn open(&mut self, event_loop: &ActiveEventLoop) -> Result {
            let attributes = Window::default_attributes()
                .with_title("freewheel animator in winit")
                .with_inner_size(LogicalSize::new(480, 300));
            let window = Rc::new(event_loop.create_window(attributes)?);
            self.surface = Some((Rc::clone(&window), Pixels::on_this_thread(Rc::clone(&window))?));
            if self.naive {
                event_loop.set_control_flow(ControlFlow::wait_duration(NAIVE_PERIOD));
            } else {
                self.animator = Some(Animator::start(Pace::Display, move |_| window.request_redraw())?);
            }
            Ok(())
        }

        /// Bands of colour that slide along.
        fn draw(&mut self) -> Result {
            let Some((window, pixels)) = &mut self.surface else { return Ok(()) };
            let size = window.inner_size();
            let time = self.started.elapsed().as_secs_f32();
            let band = |x: u32| {
                let wave = |phase: f32| (150.0 + 100.0 * (x as f32 / 70.0 - 3.0 * time + phase).sin()) as u32;
                wave(0.0) << 16 | wave(1.5) << 8 | wave(3.0)
            };
            let bands: Vec<_> = (0..size.width + size.height).map(band).collect();
            pixels.present(size, |pixels| {
                for (y, row) in pixels.chunks_mut(size.width as usize).enumerate() {
                    row.copy_from_slice(&bands[y..y + row.len()]);
                }
            })
        }

        fn exit_on_error(&mut self, event_loop: &ActiveEventLoop, outcome: Result) {
            if outcome.is_err() {
                self.outcome = outcome;
                event_loop.exit();
            }
        }

        pub fn finish(self) -> Result {
            self.animator.map_or(Ok(()), Animator::stop)?;
            self.outcome
        }
    }

    impl ApplicationHandler for Program {
        fn resumed(&mut self, event_loop: &ActiveEventLoop) {
            let outcome = self.open(event_loop);
            self.exit_on_error(event_loop, outcome);
        }

        fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
            match event {
                WindowEvent::CloseRequested => event_loop.exit(),
                WindowEvent::RedrawRequested => {
                    let outcome = self.draw();
                    self.exit_on_error(event_loop, outcome);
                }
                _ => {}
            }
        }

        /// The naive way, which the animator replaces. Modal loops know nothing of winit's deadline.
        fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
            if let (StartCause::ResumeTimeReached { .. }, Some((window, _))) = (cause, &self.surface) {
                window.request_redraw();
                event_loop.set_control_flow(ControlFlow::wait_duration(NAIVE_PERIOD));
            }
        }
    }
}
