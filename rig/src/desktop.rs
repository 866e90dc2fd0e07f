//! The keyboard and the pointer of the desktop that the tests run on.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use keyboard_types::Code;

use crate::input::{Injector, Key};

/// A button of the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Button {
    Left,
    Right,
    Middle,
    Back,
    Forward,
}

#[derive(Clone, Copy, PartialEq)]
enum Control {
    Key(Key),
    Button(Button),
}

/// Sole use of the desktop's keyboard, pointer and focus within this process.
///
/// Input goes through `SendInput` on Windows. Elsewhere it goes through XTEST to the display named by
/// `FREEWHEEL_INJECT_DISPLAY`, and never to the user's own. It is `Send + Sync`, and dropping it releases
/// whatever it still holds down.
pub struct Desktop {
    injector: Injector,
    held: Mutex<Vec<Control>>,
    _turn: Turn,
}

impl Desktop {
    /// Waits until no other `Desktop` exists in this process. Panics if there is no desktop to drive.
    pub fn take() -> Self {
        let turn = Turn::wait();
        Self { injector: Injector::connect(), held: Mutex::default(), _turn: turn }
    }

    /// Presses or releases the key in that physical place. Panics for a key that a PC keyboard lacks.
    #[track_caller]
    pub fn key(&self, code: Code, down: bool) {
        self.set(Control::Key(Key::at(code)), down);
    }

    /// Presses and releases a key.
    #[track_caller]
    pub fn tap(&self, code: Code) {
        self.key(code, true);
        self.key(code, false);
    }

    /// Presses or releases a button.
    pub fn button(&self, button: Button, down: bool) {
        self.set(Control::Button(button), down);
    }

    /// Presses and releases a button.
    pub fn click(&self, button: Button) {
        self.button(button, true);
        self.button(button, false);
    }

    /// Moves the pointer to a pixel of the screen.
    ///
    /// Under Wine this takes a few milliseconds, and a window may see the old place once more on the way.
    pub fn pointer_to(&self, x: i32, y: i32) {
        self.injector.pointer_to(x, y);
    }

    /// Moves the pointer as a mouse does. Windows may accelerate the cursor, though not the raw motion.
    ///
    /// Wine adds echoes of its own unless the cursor is clipped to a point.
    pub fn pointer_by(&self, dx: i32, dy: i32) {
        self.injector.pointer_by(dx, dy);
    }

    /// Turns the wheel by whole notches: `right` tilts it to the right, and `up` rolls it away from the user.
    pub fn wheel(&self, right: i32, up: i32) {
        self.injector.wheel(right, up);
    }

    fn set(&self, control: Control, down: bool) {
        let mut held = lock(&self.held);
        held.retain(|&other| other != control);
        held.extend(down.then_some(control));
        match control {
            Control::Key(key) => self.injector.key(key, down),
            Control::Button(button) => self.injector.button(button, down),
        }
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        let held = std::mem::take(&mut *lock(&self.held));
        held.into_iter().rev().for_each(|control| self.set(control, false));
    }
}

/// The process-wide lock. Unlike a `MutexGuard`, it may move to another thread.
struct Turn;

static TAKEN: Mutex<bool> = Mutex::new(false);
static RETURNED: Condvar = Condvar::new();

impl Turn {
    fn wait() -> Self {
        *RETURNED.wait_while(lock(&TAKEN), |taken| *taken).unwrap_or_else(PoisonError::into_inner) = true;
        Self
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        *lock(&TAKEN) = false;
        RETURNED.notify_one();
    }
}

/// One failed test must not fail those after it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
