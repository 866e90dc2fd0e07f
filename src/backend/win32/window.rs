//! A window as the event thread knows it, and the wishes that it carries out.

use std::cell::Cell;
use std::num::NonZeroIsize;
use std::ptr::{null, null_mut};
use std::rc::Rc;
use std::sync::Arc;

use raw_window_handle::{HandleError, HasWindowHandle, Win32WindowHandle, WindowHandle};
use windows_sys::Win32::Foundation::{HWND, LRESULT};
use windows_sys::Win32::Graphics::Gdi::{BLACK_BRUSH, FillRect, GetStockObject, HDC, ValidateRect};
use windows_sys::Win32::UI::Shell::DragAcceptFiles;
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::class::this_module;
use super::decode::Message;
use super::frame::Frame;
use super::fullscreen::Screen;
use super::geometry::Geometry;
use super::pointer::Pointer;
use super::shell::Shell;
use super::text::Text;
use super::thread::EventThread;
use super::wide;
use crate::backend::NativeWindow;
use crate::link::{Link, Wish};
use crate::window::MessageHook;
use crate::{Error, EventKind, Grab, Result, WindowId, WindowOptions};

/// OpenGL demands the clipping styles.
const STYLE: u32 = WS_OVERLAPPEDWINDOW | WS_CLIPCHILDREN | WS_CLIPSIBLINGS;

pub(super) struct Pane {
    pub(super) id: WindowId,
    pub(super) hwnd: HWND,
    pub(super) link: Arc<Link>,
    pub(super) hook: Option<Arc<MessageHook>>,
    pub(super) geometry: Geometry,
    pub(super) frame: Frame,
    pub(super) screen: Screen,
    pub(super) shell: Shell,
    pub(super) pointer: Pointer,
    pub(super) text: Text,
    pub(super) closed: Cell<bool>,
    pub(super) has_focus: Cell<bool>,
    pub(super) is_active: Cell<bool>,
    pub(super) in_menu: Cell<bool>,
    pub(super) modal_depth: Cell<u32>,
    /// How to show the window when it stops being hidden. Minimising or maximising it would show it now.
    pub(super) next_show: Cell<SHOW_WINDOW_CMD>,
}

impl EventThread {
    pub(super) fn create_pane(&self, id: WindowId, options: &WindowOptions) -> Result<Box<dyn NativeWindow>> {
        let owner = match &options.owner {
            Some(owner) => self.pane_of(owner.id()).ok_or(Error::WindowClosed)?.hwnd,
            None => null_mut(),
        };
        let hwnd = self.class.create(&options.title, STYLE, options.position.map(Into::into), owner)?;
        let pane = Rc::new(Pane {
            id,
            hwnd,
            link: Arc::clone(&self.link),
            hook: options.on_message.clone(),
            geometry: Geometry::new(hwnd),
            frame: Frame::default(),
            screen: Screen::default(),
            shell: Shell::default(),
            pointer: Pointer::default(),
            text: Text::default(),
            closed: Cell::new(false),
            has_focus: Cell::new(false),
            is_active: Cell::new(false),
            in_menu: Cell::new(false),
            modal_depth: Cell::new(0),
            next_show: Cell::new(SW_SHOW),
        });
        self.panes.borrow_mut().insert(hwnd, Rc::clone(&pane));
        // Only now that it is on a monitor do we know its scale.
        pane.set_size(options.size);
        pane.set_text_input(false);
        pane.set_theme(None);
        // SAFETY: it takes only a handle.
        unsafe { DragAcceptFiles(hwnd, 1) };
        if options.transparent {
            pane.make_transparent();
        }
        pane.report_size();
        pane.on_move();

        let mut handle = Win32WindowHandle::new(NonZeroIsize::new(hwnd as isize).ok_or(Error::WindowClosed)?);
        handle.hinstance = NonZeroIsize::new(this_module() as isize);
        Ok(Box::new(RawWindow(handle)))
    }

    pub(super) fn grant(&self, pane: &Rc<Pane>, wish: Wish) {
        match wish {
            Wish::Title(title) => pane.set_title(&title),
            Wish::Size(size) => pane.set_size(size),
            Wish::Position(position) => pane.set_position(position),
            Wish::Visible(true) => {
                pane.show(pane.next_show.replace(SW_SHOW));
                pane.settle_screen();
            }
            Wish::Visible(false) => self.hide(pane),
            Wish::Minimized(true) => pane.change_show(SW_MINIMIZE),
            Wish::Maximized(maximized) if pane.is_fullscreen() => pane.maximize_after_fullscreen(maximized),
            Wish::Maximized(true) => pane.change_show(SW_MAXIMIZE),
            Wish::Minimized(false) => pane.undo_show(SW_MINIMIZE, pane.is_minimized()),
            Wish::Maximized(false) if pane.is_minimized() => pane.unmaximize_on_restore(),
            Wish::Maximized(false) => pane.undo_show(SW_MAXIMIZE, pane.is_maximized()),
            Wish::Focus => pane.focus(),
            Wish::SizeLimits(limits) => pane.frame.limits.set(limits),
            Wish::AspectRatio(ratio) => pane.frame.aspect_ratio.set(ratio),
            Wish::Resizable(resizable) => pane.reframe(|frame| frame.fixed_size.set(!resizable)),
            Wish::Decorated(decorated) => pane.reframe(|frame| frame.undecorated.set(!decorated)),
            Wish::AlwaysOnTop(on_top) => pane.set_always_on_top(on_top),
            Wish::ClickThrough(click_through) => pane.set_click_through(click_through),
            Wish::Icon(icon) => pane.set_icon(icon.as_ref()),
            Wish::Attention => pane.request_attention(),
            Wish::Theme(theme) => pane.set_theme(theme),
            Wish::Fullscreen(None) => pane.leave_fullscreen(),
            Wish::Fullscreen(Some(fullscreen)) => {
                self.cancel_modal(pane);
                pane.enter_fullscreen(fullscreen);
            }
            Wish::KeepAwake(keep_awake) => self.set_keep_awake(pane, keep_awake),
            Wish::Drag(edge) => pane.begin_drag(edge),
            // A click on a title region arrives as one on the frame, and opens the menu there.
            Wish::Menu(_) => {}
            Wish::Close => {
                self.let_go_of_desktop(pane);
                self.hide(pane);
            }
            Wish::Cursor(cursor) => pane.set_cursor(&cursor),
            Wish::Grab(grab) => self.grab(pane, grab),
            Wish::Warp(position) => pane.warp(position),
            Wish::RawMotion(on) => self.set_raw_motion(pane, on),
            Wish::TextInput(on) => pane.set_text_input(on),
            Wish::TextUsesIme(allowed) => pane.set_text_uses_ime(allowed),
            Wish::Caret(position, size) => pane.set_caret(position, size),
        }
        self.mend_focus(pane);
    }

    fn hide(&self, pane: &Pane) {
        self.cancel_modal(pane);
        pane.show(SW_HIDE);
        self.release(|hold| hold.window == pane.id, true);
        pane.settle_screen();
    }

    fn let_go_of_desktop(&self, pane: &Rc<Pane>) {
        pane.set_grab(Grab::Free);
        self.set_raw_motion(pane, false);
        self.set_keep_awake(pane, false);
        pane.closed.set(true);
        pane.settle_screen();
    }

    /// Usually we asked for this. If other code did, the app sees the window as closed.
    pub(super) fn on_destroyed(&self, pane: &Rc<Pane>) {
        self.panes.borrow_mut().remove(&pane.hwnd);
        self.let_go_of_desktop(pane);
        self.on_menu_loop(pane, false);
        self.release(|hold| hold.window == pane.id, true);
        self.link.close_window(pane.id);
    }
}

impl Pane {
    pub(super) fn report(&self, fact: EventKind) {
        self.link.report(self.id, fact);
    }

    pub(super) fn has_menu_bar(&self) -> bool {
        // SAFETY: it takes only a handle.
        !unsafe { GetMenu(self.hwnd) }.is_null()
    }

    pub(super) fn style(&self) -> u32 {
        // SAFETY: it takes only a handle.
        unsafe { GetWindowLongW(self.hwnd, GWL_STYLE) as u32 }
    }

    pub(super) fn is_minimized(&self) -> bool {
        self.style() & WS_MINIMIZE != 0
    }

    pub(super) fn is_maximized(&self) -> bool {
        self.style() & WS_MAXIMIZE != 0
    }

    pub(super) fn is_visible(&self) -> bool {
        self.style() & WS_VISIBLE != 0
    }

    fn set_title(&self, title: &str) {
        // SAFETY: the text ends in a NUL and outlives the call.
        unsafe { SetWindowTextW(self.hwnd, wide(title).as_ptr()) };
    }

    fn show(&self, command: SHOW_WINDOW_CMD) {
        // SAFETY: it takes only a handle.
        unsafe { ShowWindow(self.hwnd, command) };
    }

    pub(super) fn change_show(&self, command: SHOW_WINDOW_CMD) {
        if self.is_visible() { self.show(command) } else { self.next_show.set(command) }
    }

    fn undo_show(&self, command: SHOW_WINDOW_CMD, in_effect: bool) {
        if in_effect || self.next_show.get() == command {
            self.change_show(SW_RESTORE);
        }
    }

    fn focus(&self) {
        if self.is_visible() {
            self.undo_show(SW_MINIMIZE, self.is_minimized());
            // SAFETY: it takes only a handle.
            unsafe { SetForegroundWindow(self.hwnd) };
        }
    }

    /// The app draws when its next frame comes. Unless we validate, Windows asks again at once.
    pub(super) fn on_paint(&self) {
        // SAFETY: no rectangle means all of it.
        unsafe { ValidateRect(self.hwnd, null()) };
        self.report(EventKind::RedrawNeeded);
    }

    /// Black until there is a picture. After that, erasing would only flicker.
    pub(super) fn on_erase(&self, message: Message) -> LRESULT {
        if !self.link.has_drawn(self.id) {
            // SAFETY: it takes no pointer.
            let black = unsafe { GetStockObject(BLACK_BRUSH) };
            // SAFETY: this message's `wParam` is a device context.
            unsafe { FillRect(message.wparam as HDC, &self.content_rect(), black) };
        }
        1
    }
}

struct RawWindow(Win32WindowHandle);

impl NativeWindow for RawWindow {}

impl HasWindowHandle for RawWindow {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        // SAFETY: the window is destroyed only after this value has been dropped.
        Ok(unsafe { WindowHandle::borrow_raw(self.0.into()) })
    }
}
