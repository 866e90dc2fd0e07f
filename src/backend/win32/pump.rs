//! The event thread's loop.
//!
//! It sleeps until there is a message or a kick, and then drains the queue. While frames flow it dozes:
//! pointer motion does not wake it, so Windows merges the moves and we read the raw reports in bulk. Keys,
//! buttons and sent messages always wake it. [`link::kick`](crate::link) has the app's side.
//!
//! This loop does not run during a modal loop. So it only retrieves: all reporting is done by the window
//! procedure, which every loop calls.

use windows_sys::Win32::Foundation::{WAIT_FAILED, WAIT_OBJECT_0};
use windows_sys::Win32::System::Threading::INFINITE;
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::last_error;
use super::thread::EventThread;
use super::wait::{ANY_INPUT, peek, queued, serve_sent_messages, wait_for};
use crate::{EventKind, Result, Time};

const EVERYTHING: u32 = QS_ALLINPUT | ANY_INPUT;
const ALL_BUT_MOTION: u32 = EVERYTHING & !(QS_MOUSEMOVE | QS_RAWINPUT);

/// Moves merge in the queue, so this many in a row are arriving as we read: we have caught up.
const CAUGHT_UP: u32 = 3;

/// The posted and the input queue hold 10,000 messages each. Any more are newer than the drain.
const MAX_DRAIN: u32 = 20_000;

impl EventThread {
    pub(super) fn pump(&self) -> Result<()> {
        let mut fruitless = false;
        while !self.stopping.get() {
            let now = Time::now();
            let (mask, timeout) = match self.link.doze_until(now) {
                Some(until) => (ALL_BUT_MOTION, (until - now).as_millis() as u32 + 1),
                None => (EVERYTHING, INFINITE),
            };
            // A dialog on another thread shares our input queue, and its input is there but not ours to
            // take. So after a drain that found nothing, only a new message may wake us. Any look at the
            // queue makes its messages old, so nothing may look between that drain's last peek and here.
            let flags = if fruitless { 0 } else { MWMO_INPUTAVAILABLE };
            match wait_for(&[self.kick.raw()], timeout, mask, flags) {
                WAIT_FAILED => return Err(last_error("wait for messages")),
                WAIT_OBJECT_0 => {
                    self.link.answer_kick(|| _ = self.drain());
                    fruitless = false;
                }
                // The wait can end for a reason outside its mask. That is no cause to fetch motion.
                woke if woke == WAIT_OBJECT_0 + 1 && mask != EVERYTHING && queued(mask) == 0 => {
                    serve_sent_messages();
                    fruitless = false;
                }
                _ => fruitless = self.drain() == 0,
            }
        }
        Ok(())
    }

    /// Dispatches all that was queued when it began, and says how many messages that was. It ends even
    /// if more keep coming.
    fn drain(&self) -> u32 {
        let in_bulk = self.raw.can_be_read_in_bulk();
        let (mut count, mut moves_in_a_row) = (0, 0);
        while let Some(message) = self.retrieve(in_bulk) {
            self.dispatch(&message);
            count += 1;
            // Raw reports do not merge, but one that a bulk read has just missed is as new.
            let is_motion = matches!(message.message, WM_MOUSEMOVE | WM_NCMOUSEMOVE)
                || (message.message == WM_INPUT && in_bulk);
            moves_in_a_row = if is_motion { moves_in_a_row + 1 } else { 0 };
            // Windows makes these two only when nothing else is queued, and may make them for ever.
            let idle = matches!(message.message, WM_PAINT | WM_TIMER);
            let caught_up =
                moves_in_a_row >= CAUGHT_UP && queued(QS_KEY | QS_MOUSEBUTTON | QS_POSTMESSAGE) == 0;
            if idle || caught_up || count == MAX_DRAIN || self.stopping.get() {
                break;
            }
        }
        self.raw.flush();
        self.holds.overtaken.update(|overtaken| overtaken && count == MAX_DRAIN);
        count
    }

    /// The next message, after any raw reports that can be read in bulk.
    fn retrieve(&self, in_bulk: bool) -> Option<MSG> {
        if in_bulk {
            self.read_raw_buffer();
        }
        peek(0, 0, PM_REMOVE)
    }

    fn dispatch(&self, message: &MSG) {
        if message.message == WM_QUIT {
            // Menus and other libraries post this to mean "exit". Whether to is the app's choice.
            let ids: Vec<_> = self.panes.borrow().values().map(|pane| pane.id).collect();
            return ids.into_iter().for_each(|id| self.link.report(id, EventKind::CloseRequested));
        }
        // SAFETY: the message came from the queue.
        let translate = || self.needs_translation(message) && unsafe { TranslateMessage(message) } != 0;
        // Translating stores a dead key, after which its meaning could no longer be looked up.
        let afterwards = message.message == WM_KEYDOWN && self.pane(message.hwnd).is_some();
        if !afterwards {
            translate();
        }
        let typing = &self.keyboard.typing;
        typing.expected.set(afterwards && self.needs_translation(message));
        // SAFETY: as above.
        unsafe { DispatchMessageW(message) };
        typing.expected.set(false);
        if afterwards {
            translate();
            while typing.key.get().is_some()
                && let Some(character) = peek(WM_CHAR, WM_CHAR, PM_REMOVE | PM_QS_POSTMESSAGE)
            {
                self.dispatch(&character);
            }
            self.finish_typing();
        }
    }
}
