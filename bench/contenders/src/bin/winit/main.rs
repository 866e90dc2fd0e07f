//! winit, in four loops: `WaitUntil`, a chain of redraws, `pump_app_events`, and a game thread.

#[cfg(windows)]
mod wine;

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use winit::application::ApplicationHandler;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event::{DeviceEvent, DeviceId, StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::platform::pump_events::EventLoopExtPumpEvents;
use winit::window::{CursorGrabMode, Window, WindowId};
use workload::{POSITION, Pace, SIZE, Style, TITLE, game};

/// A menu can swallow a redraw, which would end the chain for good. A frame this late restarts it.
const CHAIN_BROKEN: Duration = Duration::from_millis(20);

fn main() -> Result<()> {
    let style = game().setup.style;
    let mut events = EventLoop::new()?;
    #[cfg(windows)]
    if workload::os::is_wine() {
        wine::hide_helper_window();
    }
    let proxy = events.create_proxy();
    game().set_waker(move || _ = proxy.send_event(()));
    let mut app = App { style, window: None };
    match style {
        Style::Documented | Style::Tuned | Style::GameThread => Ok(events.run_app(&mut app)?),
        Style::Pump => loop {
            game().wait(spin_sleep::sleep);
            events.pump_app_events(Some(Duration::ZERO), &mut app);
            game().frame();
        },
        other => bail!("winit has no {other:?} loop"),
    }
}

/// It shares only running totals with the event loop, which is the least that a real game thread could.
fn game_thread() {
    loop {
        game().wait(spin_sleep::sleep);
        game().frame();
    }
}

struct App {
    style: Style,
    window: Option<Window>,
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let attributes = Window::default_attributes()
            .with_title(TITLE)
            .with_inner_size(PhysicalSize::<u32>::from(SIZE))
            .with_position(PhysicalPosition::<i32>::from(POSITION));
        self.window = Some(events.create_window(attributes).expect("a window"));
        if self.style == Style::GameThread {
            std::thread::spawn(game_thread);
        } else if game().pace() == Pace::OnDemand {
            game().frame();
        }
    }

    fn new_events(&mut self, _: &ActiveEventLoop, _: StartCause) {
        if self.style == Style::Documented {
            game().woke();
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        if !game().should_lock() {
            return game().frame();
        }
        // Hidden and confined is what X11 offers, and on Windows it pins the cursor to the centre.
        let window = self.window.as_ref().expect("a window since the first frame");
        window.set_cursor_visible(false);
        window.set_cursor_grab(CursorGrabMode::Confined).expect("a grab");
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta } = event {
            game().input().add_motion(delta.0);
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(window) = &self.window else { return };
        match event {
            WindowEvent::Resized(size) => game().input().size = size.into(),
            // Waiting after the frame lets the queue drain between the wait and the next one.
            WindowEvent::RedrawRequested if self.style == Style::Tuned => {
                game().frame();
                window.request_redraw();
                game().wait(spin_sleep::sleep);
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        match (self.style, game().pace()) {
            (Style::Documented, Pace::Rate(_)) => {
                if Instant::now() >= game().deadline() {
                    game().frame();
                }
                game().input_taken();
                events.set_control_flow(ControlFlow::WaitUntil(game().deadline()));
            }
            (Style::Documented, Pace::Unlimited | Pace::Display(_)) => {
                game().frame();
                events.set_control_flow(ControlFlow::Poll);
            }
            (Style::Tuned, _) if game().deadline().elapsed() > CHAIN_BROKEN => {
                self.window.iter().for_each(Window::request_redraw);
            }
            _ => {}
        }
    }
}
