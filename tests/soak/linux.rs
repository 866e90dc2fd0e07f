//! X11 and Wayland, as the user and other programs see them.

#[path = "../linux/screen.rs"]
#[allow(dead_code, reason = "the Linux suite uses the rest")]
mod screen;

use std::sync::LazyLock;

use freewheel::Window;
use freewheel_rig::{Button, Desktop, wait_until};
use screen::Screen;
use x11rb::protocol::xproto::ConnectionExt;

use crate::reset::SIZE;

static SCREEN: LazyLock<Screen> = LazyLock::new(Screen::open);

/// A drag swings out this many pixels, and back.
const REACH: i32 = 40;

pub fn wine_version() -> Option<u32> {
    None
}

pub fn is_wayland() -> bool {
    static IS_WAYLAND: LazyLock<bool> = LazyLock::new(|| std::env::var_os("WAYLAND_DISPLAY").is_some());
    *IS_WAYLAND
}

/// A window that can be looked at from outside, without keeping it alive. Wayland allows no such look.
pub struct Native(u32);

impl Native {
    pub fn of(window: &Window) -> Option<Self> {
        (!is_wayland()).then(|| Self(screen::xid(window)))
    }

    pub fn exists(&self) -> bool {
        SCREEN.server.get_window_attributes(self.0).unwrap().reply().is_ok()
    }

    pub fn title(&self) -> String {
        String::from_utf8_lossy(&SCREEN.property(self.0, "_NET_WM_NAME").value).into()
    }

    fn origin(&self) -> (i16, i16) {
        let reply =
            SCREEN.server.translate_coordinates(self.0, SCREEN.setup.root, 0, 0).unwrap().reply().unwrap();
        (reply.dst_x, reply.dst_y)
    }

    pub fn poke(&self) {
        unreachable!("only Windows has a message hook");
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    /// On Wayland, where nothing would prove a move, this resizes too.
    Move,
    Resize,
}

impl Gesture {
    pub const ALL: [Self; 2] = [Self::Move, Self::Resize];
}

/// A drag of the frame. Dropping it lets go.
pub struct Held<'a> {
    desktop: &'a Desktop,
    grip: (i32, i32),
    steps: i32,
}

pub fn begin<'a>(gesture: Gesture, desktop: &'a Desktop, window: &Window, origin: (i32, i32)) -> Held<'a> {
    let below_top = if gesture == Gesture::Move && !is_wayland() { -10 } else { SIZE.height as i32 + 2 };
    let grip = (origin.0 + SIZE.width as i32 / 2, origin.1 + below_top);
    // openbox tells a window of a move only at its end.
    let geometry = || (Native::of(window).map(|native| native.origin()), window.size());
    let (before, mut held) = (geometry(), Held { desktop, grip, steps: 0 });
    desktop.pointer_to(grip.0, grip.1);
    desktop.button(Button::Left, true);
    // The desktop ignores motion until it has taken the pointer, so the hand never rests.
    wait_until("promise 2: the window follows the user's drag", || {
        held.step();
        geometry() != before
    });
    held
}

impl Held<'_> {
    pub fn step(&mut self) {
        self.steps += 1;
        let reach = REACH - (self.steps % (2 * REACH) - REACH).abs();
        self.desktop.pointer_to(self.grip.0, self.grip.1 - reach);
    }

    pub fn end(self) {}
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        self.desktop.button(Button::Left, false);
    }
}

/// Neither desktop has a menu.
pub fn close_menus(_: &Desktop, _: &Window) {}
