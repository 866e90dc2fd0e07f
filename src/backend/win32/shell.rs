//! How a window fits into the desktop: its icon, theme and layer, dropped files, and the screen saver.

use std::cell::{Cell, RefCell};
use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::ptr::null_mut;

use dpi::PhysicalPosition;
use windows_sys::Win32::Foundation::POINT;
use windows_sys::Win32::Graphics::Dwm::*;
use windows_sys::Win32::Graphics::Gdi::{CreateRectRgn, DeleteObject};
use windows_sys::Win32::System::Power::{ES_CONTINUOUS, ES_DISPLAY_REQUIRED, SetThreadExecutionState};
use windows_sys::Win32::System::Registry::{HKEY_CURRENT_USER, RRF_RT_REG_DWORD, RegGetValueW};
use windows_sys::Win32::UI::Shell::{DragFinish, DragQueryFileW, DragQueryPoint, HDROP};
use windows_sys::Win32::UI::WindowsAndMessaging::*;
use windows_sys::w;

use super::decode::Message;
use super::icon::OwnedIcon;
use super::monitor;
use super::thread::EventThread;
use super::window::Pane;
use crate::{EventKind, Image, Theme};

#[derive(Default)]
pub(super) struct Shell {
    icon: RefCell<Option<OwnedIcon>>,
    /// What the app asked for, in place of the system's.
    theme: Cell<Option<Theme>>,
    keeps_awake: Cell<bool>,
}

/// Windows has no call for this outside WinRT. The value is absent until the user first chooses.
fn system_theme() -> Theme {
    let key = w!(r"Software\Microsoft\Windows\CurrentVersion\Themes\Personalize");
    let (mut light, mut room) = (1_u32, size_of::<u32>() as u32);
    let value = (&raw mut light).cast();
    // SAFETY: both names end in a NUL, and `light` is writable for `room` bytes.
    unsafe {
        RegGetValueW(
            HKEY_CURRENT_USER,
            key,
            w!("AppsUseLightTheme"),
            RRF_RT_REG_DWORD,
            null_mut(),
            value,
            &mut room,
        )
    };
    if light == 0 { Theme::Dark } else { Theme::Light }
}

impl Pane {
    pub(super) fn set_icon(&self, image: Option<&Image>) {
        let icon = image.map(|image| OwnedIcon::new(image, None));
        let handle = icon.as_ref().map_or(0, |icon| icon.0 as isize);
        let _old = self.shell.icon.replace(icon);
        for size in [ICON_SMALL, ICON_BIG] {
            // SAFETY: the icon lives until it has been replaced.
            unsafe { SendMessageW(self.hwnd, WM_SETICON, size as usize, handle) };
        }
    }

    pub(super) fn set_theme(&self, wish: Option<Theme>) {
        self.shell.theme.set(wish);
        let theme = wish.unwrap_or_else(system_theme);
        let dark = i32::from(theme == Theme::Dark);
        let attribute = DWMWA_USE_IMMERSIVE_DARK_MODE as u32;
        // SAFETY: `dark` is readable for the stated size.
        unsafe {
            DwmSetWindowAttribute(self.hwnd, attribute, (&raw const dark).cast(), size_of_val(&dark) as u32)
        };
        self.report(EventKind::ThemeChanged(theme));
    }

    pub(super) fn on_setting_change(&self, message: Message) {
        if message.wparam == SPI_SETWORKAREA as usize {
            self.link.report_monitors(&monitor::without_modes(), true);
        } else {
            self.set_theme(self.shell.theme.get());
        }
    }

    pub(super) fn on_display_change(&self) {
        self.link.report_monitors(&monitor::without_modes(), true);
        self.fill_monitor();
        self.report_monitor(true);
    }

    /// With blur asked for on no area, the compositor uses the content's alpha and blurs nothing.
    pub(super) fn make_transparent(&self) {
        // SAFETY: it takes no pointer.
        let nowhere = unsafe { CreateRectRgn(0, 0, -1, -1) };
        let blur = DWM_BLURBEHIND {
            dwFlags: DWM_BB_ENABLE | DWM_BB_BLURREGION,
            fEnable: 1,
            hRgnBlur: nowhere,
            fTransitionOnMaximized: 0,
        };
        // SAFETY: `blur` is readable, and the call copies the region.
        unsafe { DwmEnableBlurBehindWindow(self.hwnd, &blur) };
        // SAFETY: we made it, and nothing else holds it.
        unsafe { DeleteObject(nowhere) };
    }

    pub(super) fn set_always_on_top(&self, on_top: bool) {
        let layer = if on_top { HWND_TOPMOST } else { HWND_NOTOPMOST };
        // SAFETY: it takes only handles.
        unsafe { SetWindowPos(self.hwnd, layer, 0, 0, 0, 0, SWP_NOMOVE | SWP_NOSIZE | SWP_NOACTIVATE) };
    }

    /// Only a layered window lets clicks through to other programs, and it shows only once it has an opacity.
    pub(super) fn set_click_through(&self, click_through: bool) {
        let bits = (WS_EX_LAYERED | WS_EX_TRANSPARENT) as i32;
        // SAFETY: it takes only a handle.
        let others = unsafe { GetWindowLongW(self.hwnd, GWL_EXSTYLE) } & !bits;
        // SAFETY: as above.
        unsafe { SetWindowLongW(self.hwnd, GWL_EXSTYLE, if click_through { others | bits } else { others }) };
        if click_through {
            // SAFETY: as above.
            unsafe { SetLayeredWindowAttributes(self.hwnd, 0, u8::MAX, LWA_ALPHA) };
        }
    }

    pub(super) fn request_attention(&self) {
        let flash = FLASHWINFO {
            cbSize: size_of::<FLASHWINFO>() as u32,
            hwnd: self.hwnd,
            dwFlags: FLASHW_TRAY | FLASHW_TIMERNOFG,
            ..FLASHWINFO::default()
        };
        // SAFETY: `flash` is readable and states its size.
        unsafe { FlashWindowEx(&flash) };
    }

    pub(super) fn on_files_dropped(&self, message: Message) {
        let (files, mut point) = (message.wparam as HDROP, POINT::default());
        // SAFETY: this message's `wParam` is a drop, and `point` is writable.
        unsafe { DragQueryPoint(files, &mut point) };
        // SAFETY: the room is the buffer's. With none, the call gives a length, or for `u32::MAX` a count.
        let query = |index, buffer: Option<&mut [u16]>| unsafe {
            let (room, buffer) =
                buffer.map_or((0, null_mut()), |buffer| (buffer.len() as u32, buffer.as_mut_ptr()));
            DragQueryFileW(files, index, buffer, room) as usize
        };
        for index in 0..query(u32::MAX, None) as u32 {
            let mut name = vec![0; query(index, None) + 1];
            let length = query(index, Some(&mut name));
            let (path, position) =
                (OsString::from_wide(&name[..length]).into(), PhysicalPosition::new(point.x, point.y).cast());
            self.report(EventKind::FileDropped { path, position });
        }
        // SAFETY: the drop is ours to free, once.
        unsafe { DragFinish(files) };
    }
}

impl EventThread {
    /// The setting belongs to the thread, so it holds while any window wants it.
    pub(super) fn set_keep_awake(&self, pane: &Pane, keep_awake: bool) {
        if pane.shell.keeps_awake.replace(keep_awake) != keep_awake {
            let wanted = self.panes.borrow().values().any(|pane| pane.shell.keeps_awake.get());
            // SAFETY: it takes no pointer.
            unsafe { SetThreadExecutionState(ES_CONTINUOUS | if wanted { ES_DISPLAY_REQUIRED } else { 0 }) };
        }
    }
}
