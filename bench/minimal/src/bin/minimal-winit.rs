//! Opens a window with winit, and waits until the user closes it.

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

struct Minimal(Option<Window>);

impl ApplicationHandler for Minimal {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.0 = Some(events.create_window(Window::default_attributes()).expect("a window"));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if event == WindowEvent::CloseRequested {
            events.exit();
        }
    }
}

fn main() -> Result<(), winit::error::EventLoopError> {
    EventLoop::new()?.run_app(&mut Minimal(None))
}
