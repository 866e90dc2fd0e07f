//! What winit leaves out, or leaves different, on each window system, and how its thread begins there.

#[cfg(target_os = "macos")]
mod macos;
#[cfg(not(target_os = "macos"))]
mod randr;
#[cfg(not(target_os = "macos"))]
mod stand_in;
#[cfg(not(target_os = "macos"))]
mod unix;
#[cfg(not(target_os = "macos"))]
#[allow(unsafe_code)]
mod wayland;
#[cfg(not(target_os = "macos"))]
#[allow(unsafe_code)]
mod wl_callback;
#[cfg(not(target_os = "macos"))]
mod x11;
#[cfg(not(target_os = "macos"))]
#[allow(unsafe_code)]
mod xlib;

use dpi::{PhysicalPosition, PhysicalSize, Position, Size};
use keyboard_types::Modifiers;
#[cfg(target_os = "macos")]
use macos as chosen;
use raw_window_handle::HasDisplayHandle;
#[cfg(not(target_os = "macos"))]
use unix as chosen;
use winit::error::ExternalError;
use winit::monitor::VideoModeHandle;
use winit::window::{Fullscreen, Theme, Window, WindowAttributes};

pub(super) use self::chosen::connect;
pub(crate) use self::chosen::host;
use crate::{Capability, MonitorId, Result, WindowOptions};

pub(super) type Area = (PhysicalPosition<i32>, PhysicalSize<u32>);

/// The defaults are what winit does by itself. Only the event thread passes a window.
pub(super) trait System: HasDisplayHandle + Send + Sync {
    fn supports(&self, capability: Capability) -> bool;

    fn is_connected(&self) -> bool {
        true
    }

    /// The event thread begins or ends the user's code, which may keep it for long. Calls nest.
    fn set_away(&self, _away: bool) {}

    /// Waits until the server has carried out all requests so far.
    fn sync(&self) {}

    /// Adds the options that only this system has.
    fn describe(&self, attributes: WindowAttributes, _options: &WindowOptions) -> Result<WindowAttributes> {
        Ok(attributes)
    }

    fn set_owner(&self, _window: &Window, _owner: &Window) {}

    fn hide(&self, window: &Window) {
        window.set_visible(false);
    }

    fn can_present_when_hidden(&self) -> bool {
        true
    }

    /// Whether the frame may be ours to draw, and then counts in the sizes that the system is told.
    fn client_draws_frame(&self) -> bool {
        false
    }

    fn is_fullscreen(&self, window: &Window) -> bool {
        window.fullscreen().is_some()
    }

    fn leave_fullscreen(&self, window: &Window) {
        window.set_fullscreen(None);
    }

    /// The largest mode that a monitor can be switched to, where it lists larger ones.
    fn room_for_mode(&self, _monitor: MonitorId) -> Option<PhysicalSize<u32>> {
        None
    }

    /// Switches a monitor's mode, or leaves that to winit. Returns what winit is to be asked for.
    fn take_mode(&self, mode: VideoModeHandle) -> Result<Fullscreen, String> {
        Ok(Fullscreen::Exclusive(mode))
    }

    fn give_back_mode(&self, _monitor: MonitorId) {}

    fn focus(&self, window: &Window) {
        window.focus_window();
    }

    /// Asks the server, where winit's word can be wrong.
    fn has_keyboard(&self, _window: &Window) -> bool {
        true
    }

    fn set_click_through(&self, window: &Window, click_through: bool) -> Result<(), ExternalError> {
        window.set_cursor_hittest(!click_through)
    }

    /// Whether a change of scale repeats the old size before the new one comes.
    fn repeats_size_when_rescaled(&self) -> bool {
        false
    }

    /// Any thread: sends what a renderer has left in the buffer of its connection.
    fn flush_rendering(&self) {}

    fn set_theme(&self, window: &Window, theme: Option<Theme>) {
        window.set_theme(theme);
    }

    /// What the frame adds on the left, right, top and bottom, where winit's copy of that can be stale.
    fn frame_margins(&self, _window: &Window) -> Option<[u32; 4]> {
        None
    }

    /// The part of the whole desktop that panels leave free.
    fn work_area(&self) -> Option<Area> {
        None
    }

    /// Where the pointer is while another program's drag holds it.
    fn pointer_in(&self, _window: &Window) -> Option<PhysicalPosition<f64>> {
        None
    }

    /// Each `true` holds until a `false`.
    fn keep_awake(&self, _keep_awake: bool) {}

    fn has_frame_callbacks(&self) -> bool {
        false
    }

    /// Whether a window's limits, frame and input region change only with its next picture.
    fn changes_await_a_commit(&self) -> bool {
        false
    }

    /// Any thread: has the window's next commit answered by a `Message::FrameCallback`.
    fn request_frame_callback(&self, _window: &Window) {}

    fn awaits_frame_callback(&self, _window: &Window) -> bool {
        false
    }

    fn withdraw_frame_request(&self, _window: &Window) {}

    /// Sends off a request for a frame callback that no present has taken along.
    fn commit(&self, _window: &Window) {}

    /// Caps Lock and Num Lock.
    fn locks(&self) -> Modifiers {
        Modifiers::empty()
    }

    fn allow_ime(&self, window: &Window, on: bool) {
        window.set_ime_allowed(on);
    }

    fn place_ime(&self, window: &Window, position: Position, size: Size) {
        window.set_ime_cursor_area(position, size);
    }

    /// Needed where a drag by the window manager ends a grab.
    fn is_left_button_down(&self) -> bool {
        false
    }

    fn listen_to_raw_motion(&self, _on: bool) {}

    /// Whether a window that the pointer has left still hears of the buttons that were down.
    fn drags_outlast_leaving(&self) -> bool {
        true
    }

    /// Whether winit reports each notch of the wheel in use twice.
    fn doubles_notches(&self) -> bool {
        false
    }

    /// Whether raw motion arrives twice while the pointer is grabbed.
    fn doubles_grabbed_motion(&self) -> bool {
        false
    }
}
