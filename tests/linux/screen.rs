//! The private X server, seen as another of its clients. weston runs inside it too.

use freewheel::Window;
use freewheel::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{self, AtomEnum, ConnectionExt, ImageFormat, PropMode};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

/// The colour of weston's desktop. The one under openbox is black.
pub const WALLPAPER: u32 = 0x30_50_70;

pub struct Screen {
    pub server: RustConnection,
    pub setup: xproto::Screen,
}

pub fn display() -> String {
    std::env::var("FREEWHEEL_INJECT_DISPLAY").expect("a private desktop")
}

pub fn xid(window: &Window) -> u32 {
    match window.window_handle().unwrap().as_raw() {
        RawWindowHandle::Xlib(handle) => handle.window as u32,
        other => panic!("{other:?} is no X11 window"),
    }
}

impl Screen {
    pub fn open() -> Self {
        Self::of(&display())
    }

    pub fn of(display: &str) -> Self {
        let (server, screen) = x11rb::connect(Some(display)).unwrap();
        Self { setup: server.setup().roots[screen].clone(), server }
    }

    pub fn atom(&self, name: &str) -> u32 {
        self.server.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }

    pub fn property(&self, window: u32, name: &str) -> xproto::GetPropertyReply {
        let request = self.server.get_property(false, window, self.atom(name), AtomEnum::ANY, 0, 1024);
        request.unwrap().reply().unwrap()
    }

    pub fn is_managed(&self, window: u32) -> bool {
        let list = self.property(self.setup.root, "_NET_CLIENT_LIST");
        list.value32().into_iter().flatten().any(|managed| managed == window)
    }

    /// Acts as a desktop's settings daemon, in the XSETTINGS protocol.
    pub fn set_dpi(&self, dpi: u32) {
        let (root, name) = (self.setup.root, self.atom("_XSETTINGS_SETTINGS"));
        // Little-endian, a serial, one setting; an integer, its name, its serial and its value.
        let header = [0, dpi, 1, 7 << 16].map(u32::to_le_bytes).concat();
        let settings =
            [header, b"Xft/DPI\0".into(), [dpi, dpi * 1024].map(u32::to_le_bytes).concat()].concat();
        self.server.set_selection_owner(root, self.atom("_XSETTINGS_S0"), x11rb::CURRENT_TIME).unwrap();
        self.server
            .change_property8(PropMode::REPLACE, root, name, name, &settings)
            .unwrap()
            .check()
            .unwrap();
    }

    /// Where the content begins. A window is not told while the user drags it.
    pub fn left_of(&self, window: &Window) -> i32 {
        let asked = self.server.translate_coordinates(xid(window), self.setup.root, 0, 0);
        asked.unwrap().reply().unwrap().dst_x.into()
    }

    pub fn pointer(&self) -> (i32, i32) {
        let reply = self.server.query_pointer(self.setup.root).unwrap().reply().unwrap();
        (reply.root_x.into(), reply.root_y.into())
    }

    pub fn pixel(&self, (x, y): (i32, i32)) -> u32 {
        self.row((x, y), 1)[0]
    }

    /// The right end of the highest run of `color` that is too long to be anything but a window's.
    pub fn top_right_of(&self, color: u32) -> Option<(i32, i32)> {
        let end_of_run = |y| {
            let row = self.row((0, y), self.setup.width_in_pixels);
            let start = row.windows(100).rposition(|run| run.iter().all(|pixel| *pixel == color))?;
            Some((start as i32 + 99, y))
        };
        let (x, y) = (0..self.setup.height_in_pixels.into()).step_by(20).find_map(end_of_run)?;
        Some((x, (0..=y).rev().take_while(|y| self.pixel((x, *y)) == color).last()?))
    }

    fn row(&self, (x, y): (i32, i32), width: u16) -> Vec<u32> {
        let request =
            self.server.get_image(ImageFormat::Z_PIXMAP, self.setup.root, x as i16, y as i16, width, 1, !0);
        let bytes = request.unwrap().reply().unwrap().data;
        bytes.as_chunks().0.iter().map(|pixel| u32::from_le_bytes(*pixel) & 0xFF_FF_FF).collect()
    }
}
