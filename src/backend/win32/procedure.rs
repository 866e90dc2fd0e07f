//! The window procedures: tables from messages to their handlers.
//!
//! A message that has a handler does not reach `DefWindowProc`, unless Windows needs it to.

use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::UI::Controls::WM_MOUSELEAVE;
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::decode::Message;
use super::doorbell::{REMIND, RING};
use super::thread::EventThread;
use super::window::Pane;
use crate::error::catch_panic;
use crate::{EventKind, RawMessage};

pub(super) extern "system" fn of_window(hwnd: HWND, id: u32, wparam: WPARAM, lparam: LPARAM) -> LRESULT {
    guarded(Message { hwnd, id, wparam, lparam }, |thread, message| {
        let pane = thread.pane(hwnd)?;
        let raw = RawMessage { hwnd: hwnd as isize, id, wparam, lparam };
        let hooked = pane.hook.as_ref().and_then(|hook| thread.link.run_hook(|| hook(raw)).flatten());
        if id == WM_NCDESTROY {
            thread.on_destroyed(&pane);
        }
        hooked.or_else(|| handle(thread, &pane, message))
    })
}

pub(super) extern "system" fn of_message_window(
    hwnd: HWND,
    id: u32,
    wparam: WPARAM,
    lparam: LPARAM,
) -> LRESULT {
    guarded(Message { hwnd, id, wparam, lparam }, |thread, _| {
        match id {
            RING => thread.on_ring(wparam != 0),
            WM_TIMER => thread.on_second_look(wparam),
            REMIND => thread.on_reminder(),
            #[cfg(feature = "gamepad")]
            WM_DEVICECHANGE => {
                thread.link.report_device_change();
                return None;
            }
            _ => return None,
        }
        Some(0)
    })
}

/// A panic must not unwind into Windows. One of ours fails the app, but leaves its windows standing for
/// the surfaces that are made on them.
fn guarded(message: Message, handler: impl FnOnce(&EventThread, Message) -> Option<LRESULT>) -> LRESULT {
    let result = EventThread::current().and_then(|thread| {
        catch_panic(|| handler(&thread, message)).unwrap_or_else(|panic| {
            thread.link.fail(format!("it panicked: {panic}"));
            None
        })
    });
    result.unwrap_or_else(|| message.default())
}

/// `None` passes the message on to `DefWindowProc`.
fn handle(thread: &EventThread, pane: &Pane, message: Message) -> Option<LRESULT> {
    match message.id {
        // Handled, and that is all.
        WM_MOUSEMOVE => pane.on_pointer_move(message),
        WM_MOUSELEAVE => pane.on_pointer_leave(),
        WM_MOUSEWHEEL | WM_MOUSEHWHEEL => pane.report(message.wheel()),
        WM_CAPTURECHANGED => thread.on_capture_changed(pane, message),
        WM_KEYDOWN | WM_KEYUP => thread.on_key(pane, message),
        WM_CHAR => thread.on_character(pane, message),
        WM_IME_STARTCOMPOSITION => pane.place_ime(),
        WM_IME_COMPOSITION => pane.on_composition(message),
        WM_IME_ENDCOMPOSITION => pane.end_preedit(),
        WM_SETFOCUS | WM_KILLFOCUS => thread.on_focus(pane, &pane.has_focus, message.id == WM_SETFOCUS),
        WM_MOVE => pane.on_move(),
        WM_SIZE => {
            pane.on_size(message);
            thread.mend_focus(pane);
        }
        WM_DPICHANGED => pane.on_dpi_changed(message),
        WM_DISPLAYCHANGE => pane.on_display_change(),
        WM_GETMINMAXINFO => pane.on_size_limits(message),
        WM_ACTIVATEAPP if message.wparam == 0 => pane.set_in_front(false),
        WM_DROPFILES => pane.on_files_dropped(message),
        WM_ENDSESSION if message.wparam != 0 => thread.link.end_session(),
        WM_PAINT => pane.on_paint(),
        WM_CLOSE => pane.report(EventKind::CloseRequested),
        WM_ENTERMENULOOP | WM_EXITMENULOOP => thread.on_menu_loop(pane, message.id == WM_ENTERMENULOOP),

        // Handled, with a result of their own.
        WM_LBUTTONDOWN..=WM_MBUTTONDBLCLK | WM_XBUTTONDOWN..=WM_XBUTTONDBLCLK => {
            return Some(thread.on_button(pane, message));
        }
        WM_NCHITTEST => return Some(pane.on_hit_test(message)),
        WM_NCCALCSIZE => return pane.on_calculate_content(message),
        WM_NCACTIVATE => {
            thread.on_focus(pane, &pane.is_active, message.wparam as u16 != 0);
            return pane.on_frame_activation(message);
        }
        WM_SIZING => return Some(pane.on_sizing(message)),
        WM_GETDPISCALEDSIZE => return pane.on_scaled_size(message),
        WM_SETCURSOR => return pane.on_set_cursor(message),
        WM_ERASEBKGND => return Some(pane.on_erase(message)),
        WM_SYSCHAR => return pane.on_system_character(message),
        WM_IME_SETCONTEXT => return Some(pane.on_ime_context(message)),

        // These may not return until the user lets go.
        WM_SYSCOMMAND => return Some(thread.on_system_command(pane, message)),
        WM_NCLBUTTONDOWN..=WM_NCRBUTTONDBLCLK => return Some(thread.on_frame_button(pane, message)),

        // Noted, and then Windows needs them: for Alt+F4, to free the report, to tell child windows.
        _ => {
            match message.id {
                WM_SYSKEYDOWN | WM_SYSKEYUP => thread.on_key(pane, message),
                WM_WINDOWPOSCHANGING => pane.on_moving(message),
                WM_INPUT => thread.on_raw_message(message),
                WM_INPUTLANGCHANGE => thread.on_layout_changed(pane),
                #[cfg(feature = "gamepad")]
                WM_DEVICECHANGE => thread.link.report_device_change(),
                WM_SETTINGCHANGE => pane.on_setting_change(message),
                WM_NCMOUSEMOVE => pane.on_frame_pointer_move(message),
                WM_NCMOUSELEAVE => pane.on_pointer_leave(),
                _ => {}
            }
            return None;
        }
    }
    Some(0)
}
