//! The interface to a window system, and the only place that chooses one.
//!
//! A backend runs an event thread, reports facts to the [`Link`], and carries out its commands. It makes
//! no policy: repeats, merging, releases and cursor wishes are decided above it, once.

pub(crate) mod headless;
#[cfg(not(windows))]
mod portable;
#[cfg(windows)]
#[allow(unsafe_code)]
pub(crate) mod win32;
#[cfg(not(windows))]
mod winit;

use keyboard_types::Code;
#[cfg(not(windows))]
pub(crate) use portable::Bell;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
#[cfg(windows)]
pub(crate) use win32::{Bell, host, start};

#[cfg(not(windows))]
pub(crate) use self::winit::{host, start};
use crate::link::{Awaited, Link, Wish};
use crate::pacing::VblankEstimate;
use crate::{Capability, Monitor, Result, Time, WindowId, WindowOptions};

/// The side of a backend that any thread may use.
pub(crate) trait Backend: HasDisplayHandle + Send + Sync + 'static {
    fn supports(&self, capability: Capability) -> bool;

    /// Has the event thread call [`Link::serve`] soon, without waiting. It may be `away` in a modal loop.
    fn ring(&self, link: &Link, away: bool);

    /// Event thread: it leaves its own loop for a modal one or the user's code, or comes back. Calls nest.
    fn set_away(&self, _away: bool) {}

    /// Calls `visit` if this is the event thread, which cannot wait for itself.
    fn enter(&self, link: &Link, visit: &mut dyn FnMut(&dyn Platform));

    /// Has the event thread call [`Link::answer_kick`], without waiting. Needed for [`Capability::Kick`].
    fn kick(&self) {}

    /// A frame is about to take its input. A backend with no thread does its work here.
    fn before_frame(&self, _link: &Link) {}

    /// The compositor's idea of when the display refreshes. It must not block.
    fn vblank(&self) -> Option<VblankEstimate> {
        None
    }

    /// Whether time passes by itself, and a present can wait for a display.
    fn is_real(&self) -> bool {
        true
    }

    fn now(&self) -> Time {
        Time::now()
    }

    /// Sleeps until `bell` rings or `until` has passed. It may return early.
    fn sleep(&self, _link: &Link, bell: &Bell, _awaited: Awaited, until: Option<Time>) -> Result<()> {
        bell.wait(until);
        Ok(())
    }
}

/// The side of a backend that lives on the event thread. Where the system calls back in the middle of
/// one of these, as Win32 does, that one may be re-entered.
pub(crate) trait Platform {
    /// Makes a hidden window, and reports its size and what else is known of it.
    fn create_window(&self, id: WindowId, options: &WindowOptions) -> Result<Box<dyn NativeWindow>>;

    fn apply(&self, id: WindowId, wish: Wish);

    /// The [`NativeWindow`] has been dropped by now. `id` may be one whose creation failed.
    fn destroy_window(&self, id: WindowId);

    fn monitors(&self) -> Vec<Monitor>;

    /// Needed for [`Capability::KeyboardLayout`].
    fn key_label(&self, _code: Code) -> Option<String> {
        None
    }

    /// The text of a [`Stroke::Untranslated`](crate::input::Stroke). It is called with the link locked.
    fn translate(&self, _press: u32) -> String {
        String::new()
    }

    /// Calls [`Link::report_device_change`] from now on, whenever a device comes or goes.
    #[cfg(all(windows, feature = "gamepad"))]
    fn watch_devices(&self) -> Result<()> {
        Ok(())
    }

    /// No app or window is left: let go of the link, after calling [`Link::disconnect`].
    fn stop(&self);
}

/// The part of a window that any thread may use.
pub(crate) trait NativeWindow: HasWindowHandle + Send + Sync {
    /// Whether a renderer can present before the window shows. Metal cannot.
    fn draws_while_hidden(&self) -> bool {
        true
    }

    /// Whether each present is answered by [`Link::report_frame_callback`].
    fn has_frame_callbacks(&self) -> bool {
        false
    }

    /// A drawable was handed out, so a present may follow.
    fn will_present(&self) {}

    fn did_present(&self) {}
}
