//! The system's modal loops: knowing when we are in one, and getting out.
//!
//! `WM_ENTERSIZEMOVE` comes late for some of these loops and never for others. What they share is that
//! they run inside `DefWindowProc` for a click on the frame or a system command, so we mark those calls.

use windows_sys::Win32::Foundation::LRESULT;
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::decode::Message;
use super::thread::EventThread;
use super::window::Pane;
use crate::{EventKind, Interaction};

impl EventThread {
    pub(super) fn on_frame_button(&self, pane: &Pane, message: Message) -> LRESULT {
        match pane.as_content_message(message) {
            Some(message) => self.on_button(pane, message),
            None if pane.is_right_click_on_own_title(message) => {
                if message.id == WM_NCRBUTTONUP {
                    pane.show_system_menu(message.point().cast());
                }
                0
            }
            None => self.run_modal(pane, message, message.frame_interaction()),
        }
    }

    pub(super) fn on_system_command(&self, pane: &Pane, message: Message) -> LRESULT {
        match message.system_command() {
            _ if pane.closed.get() => 0,
            // No key or click could end their loops. Ending a drag of a minimised window asks for its menu.
            SC_MOUSEMENU | SC_KEYMENU | SC_MOVE | SC_SIZE if !pane.is_visible() => 0,
            // A lone Alt or F10 would start a menu that is not there, and that would eat the next key.
            SC_KEYMENU if message.lparam == 0 && !pane.has_menu_bar() => 0,
            SC_MOVE | SC_SIZE | SC_MAXIMIZE if pane.is_fullscreen() => 0,
            SC_MOVE => self.run_modal(pane, message, Some(Interaction::Move)),
            SC_SIZE => self.run_modal(pane, message, Some(Interaction::Resize)),
            _ => self.run_modal(pane, message, None),
        }
    }

    /// Menus announce themselves, also those that other code opens for our window.
    pub(super) fn on_menu_loop(&self, pane: &Pane, entered: bool) {
        if entered {
            // The menu takes the capture in our window's name, so no message says that we have lost it.
            self.on_capture_lost(pane);
        }
        if pane.in_menu.replace(entered) != entered {
            self.set_modal(pane, Some(Interaction::Menu), entered);
        }
    }

    fn run_modal(&self, pane: &Pane, message: Message, interaction: Option<Interaction>) -> LRESULT {
        self.set_modal(pane, interaction, true);
        let in_command = self.in_command.take();
        let result = message.default();
        self.in_command.set(in_command);
        self.set_modal(pane, interaction, false);
        result
    }

    fn set_modal(&self, pane: &Pane, interaction: Option<Interaction>, entered: bool) {
        if entered {
            self.doubt(|_| true);
        } else {
            self.watch_holds();
        }
        let step = if entered { 1 } else { -1 };
        self.modal_depth.update(|depth| depth.saturating_add_signed(step));
        pane.modal_depth.update(|depth| depth.saturating_add_signed(step));
        pane.geometry.user_is_sizing.set(false);
        if let Some(interaction) = interaction {
            let event = if entered { EventKind::InteractionStarted } else { EventKind::InteractionEnded };
            pane.report(event(interaction));
        }
        self.link.set_away(entered);
    }

    /// Ends whatever loop the user holds on a window that is going away.
    pub(super) fn cancel_modal(&self, pane: &Pane) {
        if pane.modal_depth.get() == 0 {
            return;
        }
        // SAFETY: the message carries no pointer.
        unsafe { SendMessageW(pane.hwnd, WM_CANCELMODE, 0, 0) };
        // Some loops end only on a button's release, which a hidden window will never be sent.
        for release in [WM_LBUTTONUP, WM_RBUTTONUP] {
            // SAFETY: as above.
            unsafe { PostMessageW(self.messages.hwnd, release, 0, 0) };
        }
        self.on_menu_loop(pane, false);
    }
}
