//! The way up: what backends report. They state facts, repeats and all, and the policy is applied here.

use super::Link;
use super::state::State;
use crate::backend::Platform;
use crate::input::Stroke;
use crate::resize::STEP_TIMEOUT;
use crate::{EventKind, Grab, KeyEvent, RawMotionMode, Time, WindowId};

impl Link {
    /// Something happened to a window just now.
    pub(crate) fn report(&self, id: WindowId, fact: EventKind) {
        self.report_at(self.now(), id, fact);
    }

    pub(crate) fn report_at(&self, time: Time, id: WindowId, fact: EventKind) {
        self.update(|state| state.report(time, id, fact));
    }

    /// Something was typed, or would have been if the window's text input were on.
    ///
    /// A key comes in one step with its strokes. A frame that fell between them could take the key that
    /// opens the chat, and find its letter typed into it.
    pub(crate) fn report_typing(
        &self,
        id: WindowId,
        key: Option<KeyEvent>,
        strokes: impl IntoIterator<Item = Stroke>,
    ) {
        let now = self.now();
        self.update(|state| {
            key.into_iter().for_each(|key| state.report(now, id, EventKind::Key(key)));
            let Some(flowing) = state.windows.get(&id).map(|window| window.text_flowing) else { return };
            for stroke in strokes {
                match stroke {
                    Stroke::Character(typed) if flowing => {
                        state.report(now, id, EventKind::Text(typed.into()))
                    }
                    _ => state.input.keep_stroke(id, stroke),
                }
            }
        });
    }

    /// Whether `stroke` is among those that would count if the window's text input came on.
    #[cfg(not(windows))]
    pub(crate) fn keeps_stroke(&self, id: WindowId, stroke: Stroke) -> bool {
        self.read(|state| state.input.keeps_stroke(id, stroke))
    }

    /// The modifiers after everything reported so far.
    pub(crate) fn modifiers(&self) -> crate::Modifiers {
        self.read(|state| state.input.modifiers())
    }

    /// The window has lost the pointer or the keyboard, so the `lost` controls will report no release.
    #[cfg(not(windows))]
    pub(crate) fn report_lost(&self, id: WindowId, lost: impl Fn(crate::Control) -> bool) {
        let now = self.now();
        self.update(|state| state.input.release(now, |owner, control| owner == id && lost(control)));
    }

    /// The compositor wants another frame of this window.
    #[cfg_attr(windows, allow(dead_code, reason = "only Wayland has frame callbacks"))]
    pub(crate) fn report_frame_callback(&self, id: WindowId) {
        self.update(|state| state.edit(id, |window| window.throttled = None));
    }

    pub(super) fn text_input_applied(&self, platform: &dyn Platform, id: WindowId, on: bool) {
        self.update(|state| {
            state.edit(id, |window| window.text_flowing = on);
            if on {
                state.input.translate_strokes(id, |press| platform.translate(press));
            }
        });
    }

    /// Event thread: holds up a step of the user's resize until the app has a frame of that size, or
    /// for [`STEP_TIMEOUT`]. The bell serves sent messages meanwhile, since renderers send them.
    pub(crate) fn await_resized_frame(&self, id: WindowId) {
        let begun = self.update(|state| {
            let begun = state.resize_wait.is_none() && state.holds_resize(id);
            if begun {
                state.resize_wait = Some((id, true));
            }
            state.frames.resize_steps += 1;
            begun
        });
        if !begun {
            return;
        }
        let deadline = self.now() + STEP_TIMEOUT;
        while self.now() < deadline && self.read(|state| state.resize_wait == Some((id, true))) {
            self.event_bell.wait(Some(deadline));
        }
        self.update(|state| {
            if state.resize_wait.take() == Some((id, true)) {
                state.frames.resize_timeouts += 1;
                state.edit(id, |window| window.handshake.timed_out());
            }
        });
    }
}

impl State {
    fn report(&mut self, time: Time, id: WindowId, fact: EventKind) {
        let Some(window) = self.windows.get_mut(&id).filter(|window| !window.latest.closed) else { return };
        if matches!(fact, EventKind::RawMotion(_) | EventKind::PointerMoved(_)) {
            self.kick.last_motion = Some(time);
        }
        // Motion comes by the thousand and changes nothing else, so it takes the short way.
        match fact {
            EventKind::RawMotion(_) if !window.granted.raw => {}
            EventKind::RawMotion(delta) if window.pointer.raw_motion == RawMotionMode::EverySample => {
                self.input.push_sample(time, id, delta);
            }
            EventKind::RawMotion(_) => self.input.push(time, id, fact),
            EventKind::PointerMoved(position) => {
                if window.granted.grab != Grab::Locked
                    && window.last_pointer.replace(position) != Some(position)
                {
                    if window.chrome.is_custom() {
                        // The cursor may have to change.
                        self.edit(id, |_| ());
                    }
                    self.input.push(time, id, fact);
                }
            }
            EventKind::Button(click) => {
                let events = self.edit(id, |window| window.click(time, click));
                events.into_iter().flatten().flatten().for_each(|event| self.input.push(time, id, event));
            }
            EventKind::InteractionStarted(next) => {
                if let Some(current) = window.latest.interaction.filter(|current| *current != next) {
                    self.learn(time, id, EventKind::InteractionEnded(current));
                }
                self.learn(time, id, fact);
            }
            _ => self.learn(time, id, fact),
        }
    }

    fn learn(&mut self, time: Time, id: WindowId, fact: EventKind) {
        if self.edit(id, |window| window.learn(&fact)) != Some(true) {
            return;
        }
        if matches!(fact, EventKind::Resized { .. }) && self.windows[&id].latest.interaction.is_some() {
            self.frames.hurry |= self.holds_resize(id);
        }
        self.input.push(time, id, fact);
    }
}
