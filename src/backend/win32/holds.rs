//! The keys and buttons that we have reported as down, and the releases that Windows keeps from us.
//!
//! A modal loop swallows them, a second Shift hides that of the first, and a Windows key that opens
//! something has none. A change of focus overtakes a queued press, whose release then goes to another
//! window. Each of those casts a doubt on a hold, and we watch a doubted one until it is really up.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use windows_sys::Win32::UI::Input::KeyboardAndMouse::*;
use windows_sys::Win32::UI::WindowsAndMessaging::{QS_KEY, QS_MOUSEBUTTON};

use super::thread::EventThread;
use super::wait::queued;
use super::window::Pane;
use crate::{Button, ButtonEvent, Control, EventKind, Key, KeyEvent, Time, WindowId};

/// About once a frame.
const WATCH_INTERVAL: Duration = Duration::from_millis(10);

/// About as long as a tap. For 50 ms and a tick after a press, Wine 8 can say from a cache that the key is up.
const SHORTEST_HOLD: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
pub(super) struct Hold {
    pub(super) window: WindowId,
    pub(super) control: Control,
    /// What its press meant, if it is a key.
    pub(super) key: Option<Key>,
    /// Left or right, where it has a twin.
    pub(super) virtual_key: VIRTUAL_KEY,
    pub(super) doubted: bool,
    since: Time,
}

impl Hold {
    pub(super) fn of_key(pane: &Pane, press: KeyEvent, virtual_key: VIRTUAL_KEY) -> Self {
        Self { key: Some(press.key), ..Self::new(pane, press.code.into(), virtual_key) }
    }

    pub(super) fn of_button(pane: &Pane, button: Button) -> Self {
        let virtual_key = match button {
            Button::Left => VK_LBUTTON,
            Button::Right => VK_RBUTTON,
            Button::Middle => VK_MBUTTON,
            Button::Back => VK_XBUTTON1,
            Button::Forward => VK_XBUTTON2,
        };
        Self::new(pane, button.into(), virtual_key)
    }

    fn new(pane: &Pane, control: Control, virtual_key: VIRTUAL_KEY) -> Self {
        let doubted = !pane.is_focused() || !pane.is_visible() || matches!(virtual_key, VK_LWIN | VK_RWIN);
        Self { window: pane.id, control, key: None, virtual_key, doubted, since: Time::now() }
    }

    pub(super) fn is_button_of(&self, pane: &Pane) -> bool {
        self.window == pane.id && matches!(self.control, Control::Button(_))
    }

    fn is_shift(&self) -> bool {
        matches!(self.virtual_key, VK_LSHIFT | VK_RSHIFT)
    }

    fn is_lifted(&self) -> bool {
        let is_down = || match self.virtual_key {
            // The user may have swapped them, which shows only in messages.
            VK_LBUTTON | VK_RBUTTON => is_really_down(VK_LBUTTON) || is_really_down(VK_RBUTTON),
            virtual_key => is_really_down(virtual_key),
        };
        Time::now() - self.since >= SHORTEST_HOLD && !is_down()
    }
}

pub(super) fn is_really_down(virtual_key: VIRTUAL_KEY) -> bool {
    // SAFETY: it takes no pointer.
    unsafe { GetAsyncKeyState(virtual_key.into()) < 0 }
}

pub(super) struct Holds {
    list: RefCell<Vec<Hold>>,
    /// The focus has changed, and presses from before may still be queued.
    pub(super) overtaken: Cell<bool>,
}

impl Holds {
    pub(super) fn new() -> Self {
        Self { list: RefCell::new(Vec::with_capacity(32)), overtaken: Cell::new(false) }
    }

    pub(super) fn any(&self, chosen: impl Fn(&Hold) -> bool) -> bool {
        self.list.borrow().iter().any(chosen)
    }

    /// The list is not borrowed while `chosen` runs, since that may call the system.
    fn take(&self, chosen: impl Fn(&Hold) -> bool) -> Option<Hold> {
        let mut each = (0..).map_while(|index| self.list.borrow().get(index).copied());
        let hold = each.find(chosen)?;
        self.list.borrow_mut().retain(|other| other.control != hold.control);
        Some(hold)
    }
}

impl EventThread {
    /// Notes a press that is about to be reported, unless it repeats one.
    pub(super) fn hold(&self, hold: Hold) {
        if self.holds.any(|other| other.control == hold.control) {
            return;
        }
        let is_second_shift = hold.is_shift() && self.holds.any(Hold::is_shift);
        self.holds.list.borrow_mut().push(hold);
        if is_second_shift {
            self.doubt(Hold::is_shift);
        } else if hold.doubted || self.holds.overtaken.get() || self.modal_depth.get() > 0 {
            self.doubt(|other| other.control == hold.control);
        }
    }

    /// Reports the release of each chosen hold. The capture ends with the last button.
    pub(super) fn release(&self, chosen: impl Fn(&Hold) -> bool, synthetic: bool) {
        self.finish_typing();
        while let Some(Hold { window, control, key, .. }) = self.holds.take(&chosen) {
            match (control, key) {
                (Control::Key(code), Some(key)) => {
                    let release = KeyEvent { synthetic, ..KeyEvent::new(code, key, false) };
                    self.link.report(window, EventKind::Key(release));
                }
                (Control::Button(button), _) => {
                    self.link
                        .report(window, EventKind::Button(ButtonEvent { button, pressed: false, synthetic }));
                    let is_free = |pane: &_| !self.holds.any(|hold| hold.is_button_of(pane));
                    self.pane_of(window).filter(|pane| is_free(pane)).inspect(|pane| pane.set_capture(false));
                }
                _ => {}
            }
        }
    }

    pub(super) fn doubt(&self, chosen: impl Fn(&Hold) -> bool) {
        self.holds.list.borrow_mut().iter_mut().for_each(|hold| hold.doubted |= chosen(hold));
        self.keep_watching();
    }

    /// Makes up the release of each doubted hold that has been let go.
    pub(super) fn watch_holds(&self) {
        // A modal loop may leave a release in the queue for as long as it lasts.
        let none_is_coming = || self.modal_depth.get() > 0 || queued(QS_KEY | QS_MOUSEBUTTON) == 0;
        // In this order, so that a release which is merely on its way is found in the queue.
        self.release(|hold| hold.doubted && hold.is_lifted() && none_is_coming(), true);
        self.keep_watching();
    }

    fn keep_watching(&self) {
        if self.holds.any(|hold| hold.doubted) {
            self.reminder.set(WATCH_INTERVAL);
        }
    }
}
