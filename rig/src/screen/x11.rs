//! The private X screen, which also shows weston, and another program's window under its window manager.

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ClientMessageEvent, ConfigureWindowAux, ConnectionExt, EventMask, GetPropertyReply,
    ImageFormat, MapState,
};
use x11rb::rust_connection::RustConnection;

use super::{Rect, STEP_TIME};
use crate::{Button, Desktop, wait_for, wait_until};

const STEPS_EACH_WAY: i32 = 20;
/// The argument of `WM_CHANGE_STATE` that minimises.
const ICONIC: u32 = 3;
/// Marks a request as the user's own, as a task bar does.
const FROM_PAGER: u32 = 2;

/// The whole screen.
pub struct Screen {
    connection: RustConnection,
    root: u32,
}

impl Screen {
    /// Panics if there is no desktop to look at.
    pub fn open() -> Self {
        let display = std::env::var("FREEWHEEL_INJECT_DISPLAY").expect("a private desktop");
        let (connection, screen) = x11rb::connect(Some(&display)).unwrap();
        Self { root: connection.setup().roots[screen].root, connection }
    }

    /// All of it.
    pub fn area(&self) -> Rect {
        self.area_of(self.root)
    }

    /// `None` off the screen, where the window manager's animations take a window.
    pub fn pixel(&self, (x, y): (i32, i32)) -> Option<[u8; 3]> {
        let request =
            self.connection.get_image(ImageFormat::Z_PIXMAP, self.root, x as i16, y as i16, 1, 1, !0);
        let bgr = request.unwrap().reply().ok()?.data;
        Some([bgr[2], bgr[1], bgr[0]])
    }

    fn area_of(&self, window: u32) -> Rect {
        let size = self.connection.get_geometry(window).unwrap().reply().expect("the window is gone");
        let at = self.connection.translate_coordinates(window, self.root, 0, 0).unwrap().reply().unwrap();
        Rect { x: at.dst_x.into(), y: at.dst_y.into(), width: size.width.into(), height: size.height.into() }
    }

    fn atom(&self, name: &str) -> Atom {
        self.connection.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }

    fn property(&self, window: u32, name: &str) -> Option<GetPropertyReply> {
        self.connection
            .get_property(false, window, self.atom(name), AtomEnum::ANY, 0, 1024)
            .ok()?
            .reply()
            .ok()
    }
}

/// A top-level window of any program.
pub struct Window<'a> {
    screen: &'a Screen,
    id: u32,
}

impl<'a> Window<'a> {
    /// The least height of a content. X has no empty windows.
    pub const LEAST_HEIGHT: i32 = 1;

    /// Waits for a window with this title.
    pub fn find(screen: &'a Screen, title: &str) -> Self {
        let has_title = |&id: &u32| {
            screen.property(id, "_NET_WM_NAME").is_some_and(|name| name.value == title.as_bytes())
        };
        let id = wait_for(&format!("a window titled `{title}`"), || {
            screen.property(screen.root, "_NET_CLIENT_LIST")?.value32()?.find(has_title)
        });
        Self { screen, id }
    }

    /// Where its content is on the screen.
    pub fn content(&self) -> Rect {
        self.screen.area_of(self.id)
    }

    /// Asks for a size of the content.
    pub fn resize(&self, width: i32, height: i32) {
        let size = ConfigureWindowAux::new().width(width as u32).height(height as u32);
        self.screen.connection.configure_window(self.id, &size).unwrap().check().unwrap();
    }

    /// Drags the corner out and back and then `last_steps` out, and calls `while_held` before letting go.
    pub fn drag_corner(&self, desktop: &Desktop, last_steps: i32, while_held: impl FnOnce()) {
        let before = self.content();
        // The grip is in the frame, just below the content.
        let (x, y) = (before.x + before.width - 2, before.y + before.height + 2);
        desktop.pointer_to(x, y);
        desktop.button(Button::Left, true);
        // The window manager ignores motion until it has taken the pointer, which only a resize proves.
        let mut wiggle = [STEPS_EACH_WAY, STEPS_EACH_WAY - 1].into_iter().cycle();
        let step_to = |reach| {
            desktop.pointer_to(x + 5 * reach, y + 2 * reach);
            std::thread::sleep(STEP_TIME);
        };
        wait_until("the drag to begin", || {
            step_to(wiggle.next().unwrap());
            self.content().size() != before.size()
        });
        (0..STEPS_EACH_WAY).rev().chain(1..=last_steps).for_each(step_to);
        while_held();
        desktop.button(Button::Left, false);
    }

    /// Minimises it, and waits for that.
    pub fn minimize(&self) {
        self.ask("WM_CHANGE_STATE", ICONIC);
        wait_until("the window to be minimised", || !self.is_viewable());
    }

    /// Restores it, and waits for that.
    pub fn restore(&self) {
        self.ask("_NET_ACTIVE_WINDOW", FROM_PAGER);
        wait_until("the window to be restored", || self.is_viewable());
    }

    /// Asks it to close, as its Close button does.
    pub fn close(&self) {
        self.ask("_NET_CLOSE_WINDOW", x11rb::CURRENT_TIME);
    }

    fn is_viewable(&self) -> bool {
        let attributes = self.screen.connection.get_window_attributes(self.id).unwrap().reply();
        attributes.expect("the window is gone").map_state == MapState::VIEWABLE
    }

    /// Sends the window manager a request about this window.
    fn ask(&self, request: &str, argument: u32) {
        let message = ClientMessageEvent::new(32, self.id, self.screen.atom(request), [argument, 0, 0, 0, 0]);
        let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        self.screen.connection.send_event(false, self.screen.root, mask, message).unwrap().check().unwrap();
    }
}
