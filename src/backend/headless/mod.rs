//! A backend with no display and a virtual clock, for testing games in `cargo test`.

mod gamepad;
mod keyboard;
mod world;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

pub use gamepad::HeadlessGamepad;
pub use world::HeadlessWindow;
use world::{Happening, World};

use crate::link::Link;
use crate::{App, ButtonEvent, Control, EventKind, Result, Time, Window};

/// The desktop of an app that has no display. A test plays the user and the system through it.
///
/// Time starts at zero and moves only when a frame sleeps or the test calls [`advance`](Self::advance), so
/// an hour of play takes a moment, and every run is the same. There is one 1920x1080 monitor at 60 Hz and
/// scale 1, and a US keyboard. There is no event thread: wishes and posted closures are carried out when
/// the app next waits or takes input, on that thread.
///
/// ```
/// use freewheel::{Code, Headless, WindowOptions};
///
/// let (mut app, desktop) = Headless::start()?;
/// let window = app.create_window(WindowOptions::new("game"))?;
/// desktop.press(&window, Code::Space);
/// assert!(app.next_frame()?.input().pressed(Code::Space));
/// assert_eq!(app.next_frame()?.delta().as_micros(), 16_666);
/// # Ok::<(), freewheel::Error>(())
/// ```
#[derive(Clone)]
pub struct Headless {
    link: Arc<Link>,
    world: World,
}

impl Headless {
    /// Makes an app, and the desktop that it runs on.
    ///
    /// # Errors
    /// [`Error::Os`](crate::Error::Os) if the system is out of handles.
    pub fn start() -> Result<(App, Self)> {
        let world = World::default();
        let link = Arc::new(Link::new(world.clone())?);
        Ok((App::on(Arc::clone(&link)), Self { link, world }))
    }

    /// Moves the clock on, as the work of a frame or a stall would. Scheduled input arrives on the way.
    pub fn advance(&self, duration: Duration) {
        self.world.advance_to(&self.link, self.link.now() + duration);
    }

    /// Reports something to a window, as the system would. It passes through the same policy as real
    /// input: a second press is a repeat, text needs text input, and a loss of focus releases keys.
    ///
    /// # Panics
    /// If a [`Resized`](EventKind::Resized) has a scale that is not a positive number.
    pub fn inject(&self, window: &Window, event: EventKind) {
        self.inject_at(self.link.now(), window, event);
    }

    /// Reports something when the clock reaches `time`, or now if it has.
    pub fn inject_at(&self, time: Time, window: &Window, event: EventKind) {
        assert!(!event.has_impossible_scale(), "no window can have the scale of {event:?}");
        self.world.schedule(&self.link, time, window.id(), Happening::Event(event));
    }

    /// Presses a key or button. A key types its character while text input is on and Ctrl is up.
    ///
    /// # Panics
    /// For a button of [any gamepad](Control::AnyGamepad), which goes to the oldest, if there is none.
    pub fn press(&self, window: &Window, control: impl Into<Control>) {
        self.change(window, control.into(), true);
    }

    /// Releases a key or button.
    pub fn release(&self, window: &Window, control: impl Into<Control>) {
        self.change(window, control.into(), false);
    }

    fn change(&self, window: &Window, control: Control, pressed: bool) {
        let happening = match control {
            Control::Key(code) => Happening::Key(code, pressed),
            Control::Button(button) => Happening::Event(EventKind::Button(ButtonEvent::new(button, pressed))),
            Control::Gamepad(id, button) => return self.gamepad(id).change(button, pressed),
            Control::AnyGamepad(button) => return self.oldest_gamepad().change(button, pressed),
        };
        self.world.schedule(&self.link, self.link.now(), window.id(), happening);
    }

    /// The native windows that exist, oldest first, with every wish so far carried out.
    pub fn windows(&self) -> Vec<HeadlessWindow> {
        self.world.windows(&self.link)
    }

    /// Sets how much real time other threads get, which is one second by default. After it an
    /// [on-demand](crate::Pace::OnDemand) wait with nothing scheduled fails with
    /// [`EndlessWait`](crate::Error::EndlessWait), and a render thread counts as stuck.
    pub fn set_patience(&self, patience: Duration) {
        self.world.set_patience(patience);
    }

    /// Takes the display away, as a crashing display server would.
    pub fn disconnect(&self) {
        self.link.disconnect("the headless display was disconnected");
    }
}

impl fmt::Debug for Headless {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Headless").field("now", &self.link.now()).finish_non_exhaustive()
    }
}
