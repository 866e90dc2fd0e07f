//! The cursor: its look, its confinement and its position.

use std::ptr::{null, null_mut};
use std::sync::Mutex;

use cursor_icon::CursorIcon;
use dpi::{PhysicalPosition, PhysicalSize};
use windows_sys::Win32::Foundation::{HWND, LRESULT, POINT, RECT};
use windows_sys::Win32::Graphics::Gdi::PtInRect;
use windows_sys::Win32::UI::WindowsAndMessaging::*;
use windows_sys::core::PCWSTR;

use super::decode::Message;
use super::geometry::size_of;
use super::icon::OwnedIcon;
use super::thread::EventThread;
use super::window::Pane;
use crate::sync::Unpoisoned;
use crate::{Cursor, Grab};

/// Something of which a process has one. When the focus moves, the loser may let go after the winner has
/// taken hold, even on another app's thread, and must then change nothing.
pub(super) struct Claim(Mutex<isize>);

impl Claim {
    pub(super) const fn new() -> Self {
        Self(Mutex::new(0))
    }

    /// Calls `change`, unless `hwnd` is letting go of what it does not hold.
    pub(super) fn set(&self, hwnd: HWND, hold: bool, change: impl FnOnce()) {
        let mut holder = self.0.lock().unpoisoned();
        if hold || *holder == hwnd as isize {
            *holder = if hold { hwnd as isize } else { 0 };
            drop(holder);
            change();
        }
    }
}

static CLIP: Claim = Claim::new();

/// A change of focus lifts the clip, and can do so after we have heard of it and set ours. No message says
/// so. A new grab is therefore looked at again after these many milliseconds.
const SECOND_LOOKS: [u32; 3] = [50, 250, 1_500];

/// A cursor to show. Null hides it.
pub(super) struct CursorHandle {
    handle: HCURSOR,
    _owner: Option<OwnedIcon>,
}

impl CursorHandle {
    fn new(cursor: &Cursor) -> Self {
        match cursor {
            Cursor::Icon(icon) => {
                // SAFETY: the name is one of the system's constants.
                Self { handle: unsafe { LoadCursorW(null_mut(), shape(*icon)) }, _owner: None }
            }
            Cursor::Image(cursor) => {
                let owner = OwnedIcon::new(&cursor.image, Some(cursor.hotspot));
                Self { handle: owner.0, _owner: Some(owner) }
            }
            Cursor::Hidden => Self { handle: null_mut(), _owner: None },
        }
    }
}

impl Default for CursorHandle {
    fn default() -> Self {
        Self::new(&Cursor::default())
    }
}

fn shape(icon: CursorIcon) -> PCWSTR {
    use CursorIcon::*;
    match icon {
        Help => IDC_HELP,
        Pointer => IDC_HAND,
        Progress => IDC_APPSTARTING,
        Wait => IDC_WAIT,
        Cell | Crosshair => IDC_CROSS,
        Text | VerticalText => IDC_IBEAM,
        NoDrop | NotAllowed => IDC_NO,
        Move | Grab | Grabbing | AllScroll | AllResize => IDC_SIZEALL,
        EResize | WResize | EwResize | ColResize => IDC_SIZEWE,
        NResize | SResize | NsResize | RowResize => IDC_SIZENS,
        NeResize | SwResize | NeswResize => IDC_SIZENESW,
        NwResize | SeResize | NwseResize => IDC_SIZENWSE,
        _ => IDC_ARROW,
    }
}

pub(super) fn position() -> POINT {
    let mut point = POINT::default();
    // SAFETY: `point` is writable.
    unsafe { GetCursorPos(&mut point) };
    point
}

fn contains(rect: RECT, point: POINT) -> bool {
    // SAFETY: `rect` is readable.
    unsafe { PtInRect(&rect, point) != 0 }
}

impl Pane {
    fn content_on_desktop(&self) -> RECT {
        let (POINT { x, y }, RECT { right, bottom, .. }) = (self.content_origin(), self.content_rect());
        RECT { left: x, top: y, right: x + right, bottom: y + bottom }
    }

    /// Where in the content the cursor is, if a click now would come to this window.
    pub(super) fn cursor_in_content(&self) -> Option<PhysicalPosition<f64>> {
        let (point, content) = (position(), self.content_on_desktop());
        (self.pointer.captured.get() || self.is_uncovered(content, point))
            .then(|| PhysicalPosition::new(point.x - content.left, point.y - content.top).cast())
    }

    fn is_uncovered(&self, content: RECT, point: POINT) -> bool {
        // SAFETY: it takes no pointer.
        contains(content, point) && unsafe { WindowFromPoint(point) } == self.hwnd
    }

    /// Held where it is, a locked cursor comes back where the user left it. But on the task bar, or on a
    /// window that stays on top, the first click would go there.
    fn place_to_lock(&self, content: RECT) -> POINT {
        let quarters = [(2, 2), (1, 1), (3, 1), (1, 3), (3, 3)].map(|(across, down)| POINT {
            x: content.left + (content.right - content.left) * across / 4,
            y: content.top + (content.bottom - content.top) * down / 4,
        });
        let mut places = [position()].into_iter().chain(quarters);
        places.find(|place| self.is_uncovered(content, *place)).unwrap_or(quarters[0])
    }

    pub(super) fn set_cursor(&self, cursor: &Cursor) {
        // The old one must outlive its time on screen.
        let _old = self.pointer.cursor.replace(CursorHandle::new(cursor));
        // `WM_SETCURSOR` comes only when the pointer moves.
        if self.modal_depth.get() == 0 && self.cursor_in_content().is_some() {
            self.show_cursor();
        }
    }

    pub(super) fn on_set_cursor(&self, message: Message) -> Option<LRESULT> {
        (message.cursor_is_over_content() && message.wparam as HWND == self.hwnd).then(|| {
            self.show_cursor();
            1
        })
    }

    fn show_cursor(&self) {
        let handle = self.pointer.cursor.borrow().handle;
        // SAFETY: the handle is null or a live cursor.
        unsafe { SetCursor(handle) };
    }

    pub(super) fn set_grab(&self, grab: Grab) {
        self.pointer.grab.set(grab);
        self.pointer.anchor.set(None);
        let area = match grab {
            Grab::Free => None,
            Grab::Confined => Some(self.content_on_desktop()),
            Grab::Locked => {
                let content = self.content_on_desktop();
                let POINT { x, y } = self.place_to_lock(content);
                self.pointer
                    .anchor
                    .set(Some(PhysicalPosition::new(x - content.left, y - content.top).cast()));
                Some(RECT { left: x, top: y, right: x + 1, bottom: y + 1 })
            }
        };
        CLIP.set(self.hwnd, area.is_some(), || {
            // SAFETY: the rectangle is readable, and none means no limit.
            unsafe { ClipCursor(area.as_ref().map_or(null(), |area| area)) };
        });
    }

    /// The cursor has got out. Any program can lift the clip, and overlays and task bars do.
    pub(super) fn renew_grab(&self) {
        if self.pointer.grab.get() != Grab::Free && self.modal_depth.get() == 0 && self.has_focus.get() {
            self.set_grab(self.pointer.grab.get());
        }
    }

    fn has_lost_grab(&self) -> bool {
        let allowed = match self.pointer.grab.get() {
            Grab::Free => return false,
            Grab::Confined => size_of(self.content_rect()),
            Grab::Locked => PhysicalSize::new(1, 1),
        };
        let mut clip = RECT::default();
        // SAFETY: `clip` is writable.
        unsafe { GetClipCursor(&mut clip) };
        size_of(clip).width > allowed.width || size_of(clip).height > allowed.height
    }

    fn is_locked(&self) -> bool {
        self.pointer.grab.get() == Grab::Locked
    }

    pub(super) fn warp(&self, position: PhysicalPosition<f64>) {
        let locked = self.is_locked();
        if locked {
            self.set_grab(Grab::Confined);
        }
        let (origin, PhysicalPosition { x, y }) = (self.content_origin(), position.cast::<i32>());
        // SAFETY: it takes no pointer.
        unsafe { SetCursorPos(origin.x + x, origin.y + y) };
        if locked {
            self.set_grab(Grab::Locked);
        }
    }
}

impl EventThread {
    pub(super) fn grab(&self, pane: &Pane, grab: Grab) {
        pane.set_grab(grab);
        for delay in SECOND_LOOKS.into_iter().filter(|_| grab != Grab::Free) {
            // SAFETY: with no callback, the timer is a message. Its delay doubles as its id.
            unsafe { SetTimer(self.messages.hwnd, delay as usize, delay, None) };
        }
    }

    pub(super) fn on_second_look(&self, timer: usize) {
        // SAFETY: it takes only a handle.
        unsafe { KillTimer(self.messages.hwnd, timer) };
        let loser = self.panes.borrow().values().find(|pane| pane.has_lost_grab()).cloned();
        loser.into_iter().for_each(|pane| pane.renew_grab());
    }
}
