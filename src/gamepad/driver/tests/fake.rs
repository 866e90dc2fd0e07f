//! Four slots that a test fills by hand, and an app with no desktop to read them.

use std::sync::{Arc, Mutex, MutexGuard, mpsc};

use freewheel_rig::{PATIENCE, wait_until};
use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle};

use super::super::{Devices, Driver, Station};
use crate::backend::{Backend, NativeWindow, Platform};
use crate::gamepad::Reading;
use crate::link::{Link, Wish};
use crate::{
    App, Capability, Error, Frame, GamepadButton, GamepadId, GamepadInfo, Monitor, Result, Rumble, WindowId,
    WindowOptions,
};

#[derive(Default)]
pub(super) struct Fake(Mutex<Slots>);

#[derive(Default)]
struct Slots {
    pads: [Option<Reading>; 4],
    probes: usize,
    reads: usize,
    motors: Vec<Rumble>,
    scan_trap: Option<Trap>,
    read_trap: Option<Trap>,
}

/// Gets the name of the thread that falls in, which stays there until the other channel hangs up.
type Trap = (mpsc::Sender<String>, mpsc::Receiver<()>);

/// A call to the devices that does not return while this lives.
pub(super) struct Hang {
    thread: String,
    _release: mpsc::Sender<()>,
}

impl Hang {
    fn set(arm: impl FnOnce(Trap)) -> Self {
        let ((name, caught), (release, released)) = (mpsc::channel(), mpsc::channel());
        arm((name, released));
        Self { thread: caught.recv_timeout(PATIENCE).expect("no thread made the call"), _release: release }
    }

    pub(super) fn thread(&self) -> &str {
        &self.thread
    }
}

fn fall_into(trap: Option<Trap>) {
    if let Some((name, released)) = trap {
        name.send(std::thread::current().name().unwrap_or_default().into()).unwrap();
        _ = released.recv();
    }
}

impl Fake {
    /// An app that has seen the pad in slot 0 connect.
    pub(super) fn with_one_pad() -> (App, Arc<Self>, GamepadId) {
        Self::with_one_pad_on(bare_app())
    }

    pub(super) fn with_one_pad_on(app: App) -> (App, Arc<Self>, GamepadId) {
        let fake = Self::default();
        fake.plug(0);
        let (mut app, fake) = start(app, fake);
        frames_until(&mut app, "the pad", |frame| !frame.input().gamepads().is_empty());
        wait_until("the first scan's end", || fake.probes() >= 4);
        let id = app.next_frame().unwrap().input().gamepads()[0].id();
        (app, fake, id)
    }

    fn slots(&self) -> MutexGuard<'_, Slots> {
        self.0.lock().unwrap()
    }

    pub(super) fn plug(&self, slot: usize) {
        self.slots().pads[slot] = Some(Reading::default());
    }

    pub(super) fn unplug(&self, slot: usize) {
        self.slots().pads[slot] = None;
    }

    pub(super) fn press(&self, slot: usize, button: GamepadButton, down: bool) {
        self.slots().pads[slot].as_mut().unwrap().press(button, down);
    }

    pub(super) fn tilt(&self, slot: usize, x: f64, y: f64) {
        self.slots().pads[slot].as_mut().unwrap().sticks = [crate::Vector { x, y }; 2];
    }

    pub(super) fn probes(&self) -> usize {
        self.slots().probes
    }

    pub(super) fn reads(&self) -> usize {
        self.slots().reads
    }

    /// Every setting that the motors have had.
    pub(super) fn motors(&self) -> Vec<Rumble> {
        self.slots().motors.clone()
    }

    pub(super) fn hold_next_scan(&self, cause: impl FnOnce()) -> Hang {
        Hang::set(|trap| {
            self.slots().scan_trap = Some(trap);
            cause();
        })
    }

    pub(super) fn hold_next_read(&self) -> Hang {
        Hang::set(|trap| self.slots().read_trap = Some(trap))
    }
}

impl Devices for Fake {
    fn slots_to_ask(&self) -> usize {
        4
    }

    fn probe(&self, slot: usize) -> Option<GamepadInfo> {
        let trap = self.slots().scan_trap.take();
        fall_into(trap);
        let mut slots = self.slots();
        slots.probes += 1;
        slots.pads[slot].map(|_| GamepadInfo { name: "fake".into(), can_rumble: true })
    }

    fn read(&self, slot: usize) -> Option<Reading> {
        let trap = self.slots().read_trap.take();
        fall_into(trap);
        let mut slots = self.slots();
        slots.reads += 1;
        slots.pads[slot]
    }

    fn set_motors(&self, _slot: usize, rumble: Rumble) {
        self.slots().motors.push(rumble);
    }
}

pub(super) fn start(mut app: App, fake: Fake) -> (App, Arc<Fake>) {
    let fake = Arc::new(fake);
    app.use_gamepads(Driver::on(Station::new(app.handle().link()).unwrap(), fake.clone()).unwrap());
    (app, fake)
}

#[track_caller]
pub(super) fn frames_until(app: &mut App, what: &str, mut found: impl FnMut(Frame<'_>) -> bool) {
    wait_until(what, || found(app.next_frame().unwrap()));
}

/// An app on the real clock that has no windows and no event thread.
pub(super) fn bare_app() -> App {
    App::on(Arc::new(Link::new(Bare).unwrap()))
}

struct Bare;

impl Backend for Bare {
    fn supports(&self, _capability: Capability) -> bool {
        false
    }

    fn ring(&self, _link: &Link, _away: bool) {}

    fn enter(&self, _link: &Link, visit: &mut dyn FnMut(&dyn Platform)) {
        visit(self);
    }
}

impl Platform for Bare {
    fn create_window(&self, _id: WindowId, _options: &WindowOptions) -> Result<Box<dyn NativeWindow>> {
        Err(Error::NoDisplay("this app is bare".into()))
    }

    fn apply(&self, _id: WindowId, _wish: Wish) {}

    fn destroy_window(&self, _id: WindowId) {}

    fn monitors(&self) -> Vec<Monitor> {
        Vec::new()
    }

    fn stop(&self) {}
}

impl HasDisplayHandle for Bare {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        Err(HandleError::NotSupported)
    }
}
