//! The menu bar. It lives on the event thread, like the window that it belongs to.

use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::task::Waker;

use freewheel::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use freewheel::{RawMessage, Window, WindowOptions};
use muda::{Menu, MenuEvent, MenuItem, Submenu};
use windows_sys::Win32::UI::WindowsAndMessaging::{MSG, TranslateAcceleratorW, WM_KEYDOWN, WM_SYSKEYDOWN};

use crate::command::Command;
use crate::common::Result;

thread_local!(static MENU: OnceCell<Menu> = const { OnceCell::new() });

/// Gives the window a menu bar, which sends what is chosen and then wakes the loop.
pub fn attach(options: WindowOptions, chosen: Sender<Command>, waker: Waker) -> WindowOptions {
    MenuEvent::set_event_handler(Some(Arc::new(move |event: MenuEvent| {
        if let Some(command) = Command::ALL.into_iter().find(|&command| event.id == id(command)) {
            _ = chosen.send(command);
            waker.wake_by_ref();
        }
    })));
    options.before_show(|window| install(window).expect("cannot make the menu bar")).on_message(accelerate)
}

fn id(command: Command) -> String {
    format!("{command:?}")
}

fn install(window: &Window) -> Result {
    let shortcut = |command: Command| format!("Ctrl+{}", command.letter()).parse().ok();
    let item = |command, text| MenuItem::with_id(id(command), text, true, shortcut(command));
    let menu = Menu::with_items(&[
        &Submenu::with_items(
            "&File",
            true,
            &[&item(Command::Open, "&Open..."), &item(Command::Quit, "&Quit")],
        )?,
        &Submenu::with_items(
            "&View",
            true,
            &[&item(Command::Animate, "&Run or pause"), &item(Command::Palette, "&Palette")],
        )?,
        &Submenu::with_items("&Help", true, &[&item(Command::About, "&About")])?,
    ])?;
    let RawWindowHandle::Win32(handle) = window.window_handle()?.as_raw() else {
        return Err("this is no Win32 window".into());
    };
    // SAFETY: the window exists, and belongs to this thread.
    unsafe { menu.init_for_hwnd(handle.hwnd.get()) }?;
    MENU.with(|kept| _ = kept.set(menu));
    Ok(())
}

/// A key that the menu takes does not reach the loop.
fn accelerate(RawMessage { hwnd, id, wparam, lparam }: RawMessage) -> Option<isize> {
    let table = matches!(id, WM_KEYDOWN | WM_SYSKEYDOWN)
        .then(|| MENU.with(|menu| menu.get().map(Menu::haccel)))??;
    let message = MSG { hwnd: hwnd as _, message: id, wParam: wparam, lParam: lparam, ..MSG::default() };
    // SAFETY: the table lives as long as the menu, and the message is readable.
    (unsafe { TranslateAcceleratorW(message.hwnd, table as _, &message) } != 0).then_some(0)
}
