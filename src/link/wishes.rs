//! What a [`Window`](crate::Window) does to the link, from its creation to its end. Nothing here waits.

use std::sync::Arc;

use dpi::{PhysicalPosition, Position, Size};

use super::commands::Command;
use super::record::Record;
use super::{Link, WindowState, Wish};
use crate::backend::Platform;
use crate::window::{Showing, SizeLimits};
use crate::{Cursor, EventKind, Grab, RawMotionMode, Result, Time, WindowId};

/// A window's place in the link. Dropping it destroys the window.
pub(crate) struct Registration {
    pub(crate) link: Arc<Link>,
    pub(crate) id: WindowId,
}

impl Drop for Registration {
    fn drop(&mut self) {
        self.link.close_window(self.id);
        self.link.update(|state| state.commands.push(Command::Destroy(self.id)));
    }
}

impl Link {
    /// Event thread: makes room for the reports of a window that is about to be created.
    pub(crate) fn register(self: &Arc<Self>) -> Registration {
        let id = self.update(|state| {
            state.windows_made += 1;
            let id = WindowId(state.windows_made);
            state.windows.insert(id, Record::unborn());
            state.edit(id, |window| (window.latest.closed, window.latest.hidden) = (false, true));
            id
        });
        Registration { link: Arc::clone(self), id }
    }

    /// Event thread: finishes a new window, which can then be drawn without waiting for a frame.
    pub(crate) fn reveal(&self, platform: &dyn Platform, id: WindowId, showing: Showing) -> Result<()> {
        match showing {
            Showing::AtOnce => self.set_visible(id, true)?,
            Showing::WithFirstFrame => {
                self.edit(id, |window| (window.latest.hidden, window.show_when_presented) = (false, true))?;
            }
            Showing::Hidden => {}
        }
        self.apply_wishes(platform, id);
        self.edit(id, |window| window.delivered = window.latest)
    }

    pub(super) fn edit(&self, id: WindowId, change: impl FnOnce(&mut Record)) -> Result<()> {
        self.update(|state| state.edit_open(id, change))
    }

    pub(crate) fn window_state(&self, id: WindowId) -> WindowState {
        self.read(|state| state.windows.get(&id).map_or(Record::unborn().latest, |window| window.latest))
    }

    /// Whether the app has ever presented to this window.
    pub(crate) fn has_drawn(&self, id: WindowId) -> bool {
        self.read(|state| state.windows.get(&id).is_some_and(|window| window.handshake.has_drawn()))
    }

    pub(crate) fn wish(&self, id: WindowId, wish: Wish) -> Result<()> {
        self.edit(id, |window| window.wish(wish))
    }

    pub(crate) fn set_visible(&self, id: WindowId, visible: bool) -> Result<()> {
        self.edit(id, |window| {
            (window.latest.hidden, window.show_when_presented) = (!visible, false);
            window.wish(Wish::Visible(visible));
        })
    }

    pub(crate) fn set_size(&self, id: WindowId, size: Size) -> Result<()> {
        self.edit(id, |window| {
            let corrected = window.limits.correct(size, window.latest.scale);
            window.wish(Wish::Size(corrected.map_or(size, Into::into)));
        })
    }

    pub(crate) fn set_size_limits(&self, id: WindowId, limits: SizeLimits) -> Result<()> {
        self.edit(id, |window| {
            window.limits = limits;
            window.wish(Wish::SizeLimits(limits));
            let wished = window
                .wishes
                .iter()
                .find_map(|wish| if let Wish::Size(size) = wish { Some(*size) } else { None });
            let current =
                (!window.latest.maximized && !window.latest.fullscreen).then(|| window.latest.size.into());
            if let Some(size) = wished
                .or(current)
                .and_then(|size| limits.correct(size, window.latest.scale))
                .map(Into::into)
                .or(wished)
            {
                window.wish(Wish::Size(size));
            }
        })
    }

    pub(crate) fn set_text_input(&self, id: WindowId, on: bool) -> Result<()> {
        self.edit(id, |window| {
            if std::mem::replace(&mut window.text_wanted, on) != on {
                window.wish(Wish::TextInput(on));
            }
        })
    }

    pub(crate) fn set_caret_area(&self, id: WindowId, position: Position, size: Size) -> Result<()> {
        self.edit(id, |window| {
            let caret = Some((position, size, window.latest.scale));
            if std::mem::replace(&mut window.caret, caret) != caret {
                window.wish(Wish::Caret(position, size));
            }
        })
    }

    pub(crate) fn set_cursor(&self, id: WindowId, cursor: Cursor) -> Result<()> {
        self.edit(id, |window| window.pointer.cursor = cursor)
    }

    pub(crate) fn set_grab(&self, id: WindowId, grab: Grab) -> Result<()> {
        self.take_pointer(id, |window| window.pointer.grab = grab)
    }

    /// The grab goes first, since weston crashes over a cursor that is confined to no area.
    pub(crate) fn set_click_through(&self, id: WindowId, click_through: bool) -> Result<()> {
        self.edit(id, |window| window.pointer.passes_through |= click_through)?;
        self.edit(id, |window| {
            window.pointer.passes_through = click_through;
            window.wish(Wish::ClickThrough(click_through));
        })
    }

    pub(crate) fn set_raw_motion(&self, id: WindowId, raw_motion: RawMotionMode) -> Result<()> {
        self.edit(id, |window| window.pointer.raw_motion = raw_motion)
    }

    pub(crate) fn warp_cursor(&self, id: WindowId, position: PhysicalPosition<f64>) -> Result<()> {
        self.take_pointer(id, |window| window.pointer.warp = Some(position))
    }

    fn take_pointer(&self, id: WindowId, change: impl FnOnce(&mut Record)) -> Result<()> {
        self.update(
            |state| if state.spectating { state.edit_open(id, |_| ()) } else { state.edit_open(id, change) },
        )
    }

    pub(crate) fn set_keep_awake(&self, id: WindowId, keep_awake: bool) -> Result<()> {
        self.edit(id, |window| window.awake_wanted = keep_awake)
    }

    pub(crate) fn request_redraw(&self, id: WindowId) -> Result<()> {
        self.edit(id, |window| window.needs_redraw = true)
    }

    pub(crate) fn request_redraw_at(&self, id: WindowId, time: Time) -> Result<()> {
        self.update(|state| state.edit_open(id, |_| ()).map(|()| state.frames.set_alarm(id, time)))
    }

    /// Ends the window's life as far as the app can tell. The native window stays for its surfaces.
    pub(crate) fn close_window(&self, id: WindowId) {
        let now = self.now();
        self.update(|state| {
            let Some(before) = state.windows.get(&id).map(|window| window.latest) else { return };
            if before.closed {
                return;
            }
            state.edit(id, |window| {
                window.latest = WindowState { closed: true, focused: false, interaction: None, ..before };
                window
                    .wishes
                    .retain(|wish| matches!(wish, Wish::Grab(_) | Wish::RawMotion(_) | Wish::KeepAwake(_)));
            });
            // The grab goes first, since weston crashes over a cursor that is confined to no window.
            state.edit(id, |window| window.wish(Wish::Close));
            state.frames.cancel_alarm(id);
            state.input.release(now, |owner, _| owner == id);
            let endings = [
                before.interaction.map(EventKind::InteractionEnded),
                before.hovered.then_some(EventKind::PointerLeft),
                before.focused.then_some(EventKind::Focused(false)),
            ];
            endings.into_iter().flatten().for_each(|ending| state.input.push(now, id, ending));
        });
    }
}
