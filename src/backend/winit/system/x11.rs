//! X11.
//!
//! A request here fails only when the window or the server is gone, and an event reports either.

use dpi::{PhysicalPosition, PhysicalSize, Position, Size};
use keyboard_types::Modifiers;
use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle};
use winit::error::ExternalError;
use winit::event_loop::{EventLoopProxy, OwnedDisplayHandle};
use winit::monitor::VideoModeHandle;
use winit::platform::x11::WindowAttributesExtX11;
use winit::window::{Fullscreen, Theme, Window, WindowAttributes};
use x11rb::connection::Connection;
use x11rb::cookie::VoidCookie;
use x11rb::errors::ConnectionError;
use x11rb::protocol::screensaver::ConnectionExt as _;
use x11rb::protocol::shape::{ConnectionExt as _, SK, SO};
use x11rb::protocol::xinput::{self, ConnectionExt as _, DeviceClassData, XIEventMask};
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt as _, EventMask, KeyButMask, PropMode, Screen,
    UNMAP_NOTIFY_EVENT, UnmapNotifyEvent,
};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::xcb_ffi::XCBConnection;

use super::randr::{self, Modes};
use super::unix::{Attempt, locks_in, with_app_id};
use super::xlib::Displays;
use super::{Area, System};
use crate::backend::winit::thread::Message;
use crate::error::require;
use crate::{Capability, MonitorId, Result, WindowOptions};

/// The device that stands for all pointers, and takes on the axes of whichever was used last.
const CORE_POINTER: u16 = 2;

x11rb::atom_manager! {
    Atoms: AtomsCookie { _GTK_THEME_VARIANT, _NET_FRAME_EXTENTS, _NET_WM_STATE, _NET_WM_STATE_FULLSCREEN, _NET_WORKAREA, }
}

pub(super) struct X11 {
    displays: Displays,
    atoms: Atoms,
    modes: Modes,
    /// Without one, Xlib's stand-in would swallow dead keys, which winit composes just as well.
    has_input_method: bool,
}

fn xid(window: &Window) -> u32 {
    u64::from(window.id()) as u32
}

/// An error left unclaimed would reach winit, which panics over it later.
fn send(request: Result<VoidCookie<'_, XCBConnection>, ConnectionError>) {
    _ = request.map(VoidCookie::ignore_error);
}

impl X11 {
    pub(super) fn new(winit: OwnedDisplayHandle, proxy: EventLoopProxy<Message>) -> Attempt<Self> {
        let modifiers = std::env::var("XMODIFIERS").unwrap_or_default();
        let method = modifiers.split_once("@im=").map(|(_, name)| name);
        let has_input_method = method.is_some_and(|name| !["", "none", "local"].contains(&name));
        let displays = Displays::open(winit, proxy)?;
        let atoms = Atoms::new(&displays.events)?.reply()?;
        Ok(Self { displays, atoms, modes: Modes::default(), has_input_method })
    }

    fn server(&self) -> &XCBConnection {
        &self.displays.events
    }

    fn four_numbers(&self, window: u32, property: u32) -> Option<[u32; 4]> {
        let asked = self.server().get_property(false, window, property, AtomEnum::CARDINAL, 0, 4);
        asked.ok()?.reply().ok()?.value32()?.collect::<Vec<_>>().try_into().ok()
    }

    fn screen(&self) -> &Screen {
        &self.server().setup().roots[self.displays.screen]
    }

    fn tell_manager(&self, event: impl Into<[u8; 32]>) {
        let manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        send(self.server().send_event(false, self.screen().root, manager, event));
        _ = self.server().flush();
    }

    /// Which modifiers and buttons are down.
    fn input_state(&self) -> KeyButMask {
        let state = self.server().query_pointer(self.screen().root).ok().and_then(|asked| asked.reply().ok());
        state.map(|state| state.mask).unwrap_or_default()
    }

    /// winit carries out a request about the IME only after its next event, so this makes one.
    fn prod(&self, window: &Window) {
        let nothing = ClientMessageEvent::new(32, xid(window), AtomEnum::NONE, [0; 5]);
        send(self.server().send_event(false, xid(window), EventMask::NO_EVENT, nothing));
    }
}

impl System for X11 {
    fn supports(&self, capability: Capability) -> bool {
        use Capability::*;
        matches!(
            capability,
            WindowPosition
                | HideWindow
                | Restore
                | Focus
                | WarpCursor
                | ConfineCursor
                | AlwaysOnTop
                | Icon
                | ExclusiveFullscreen
                | KeepAwake
                | DroppedFiles
        )
    }

    fn is_connected(&self) -> bool {
        self.displays.are_connected()
    }

    fn sync(&self) {
        _ = self.server().sync();
    }

    fn describe(&self, attributes: WindowAttributes, options: &WindowOptions) -> Result<WindowAttributes> {
        let attributes = with_app_id(attributes, options);
        let Some(id) = options.x11_visual else { return Ok(attributes) };
        let mut visuals = self.screen().allowed_depths.iter().flat_map(|depth| &depth.visuals);
        require!(visuals.any(|visual| visual.visual_id == id), "the X11 screen has no visual {id:#x}");
        Ok(attributes.with_x11_visual(id))
    }

    fn set_owner(&self, window: &Window, owner: &Window) {
        let (name, kind) = (AtomEnum::WM_TRANSIENT_FOR, AtomEnum::WINDOW);
        send(self.server().change_property32(PropMode::REPLACE, xid(window), name, kind, &[xid(owner)]));
    }

    /// A window that is minimised, or not mapped yet, goes only if the window manager is told as well
    /// (ICCCM 4.1.4).
    fn hide(&self, window: &Window) {
        window.set_visible(false);
        self.tell_manager(UnmapNotifyEvent {
            response_type: UNMAP_NOTIFY_EVENT,
            event: self.screen().root,
            window: xid(window),
            ..UnmapNotifyEvent::default()
        });
    }

    /// winit remembers our last wish, and knows nothing of the user's.
    fn is_fullscreen(&self, window: &Window) -> bool {
        let Atoms { _NET_WM_STATE: name, _NET_WM_STATE_FULLSCREEN: fullscreen, .. } = self.atoms;
        let asked = self.server().get_property(false, xid(window), name, AtomEnum::ATOM, 0, u32::MAX);
        let states = asked.ok().and_then(|asked| asked.reply().ok());
        states.is_some_and(|states| states.value32().into_iter().flatten().any(|state| state == fullscreen))
    }

    fn leave_fullscreen(&self, window: &Window) {
        const REMOVE: u32 = 0;
        window.set_fullscreen(None);
        let change = [REMOVE, self.atoms._NET_WM_STATE_FULLSCREEN, 0, 0, 0];
        self.tell_manager(ClientMessageEvent::new(32, xid(window), self.atoms._NET_WM_STATE, change));
    }

    fn room_for_mode(&self, monitor: MonitorId) -> Option<PhysicalSize<u32>> {
        randr::room(self.server(), self.screen().root, monitor).ok()
    }

    fn take_mode(&self, mode: VideoModeHandle) -> Result<Fullscreen, String> {
        self.modes.take(self.server(), self.screen().root, &mode).map_err(|cause| cause.to_string())?;
        Ok(Fullscreen::Borderless(Some(mode.monitor())))
    }

    fn give_back_mode(&self, monitor: MonitorId) {
        // This fails for a monitor that is gone, or that the user has set up anew.
        _ = self.modes.give_back(self.server(), monitor);
    }

    /// winit would undo it with an input shape of the content's size. A window manager gives that shape to
    /// the frame too, and the title bar takes no more clicks. So this removes the shape.
    fn set_click_through(&self, window: &Window, click_through: bool) -> Result<(), ExternalError> {
        if click_through {
            return window.set_cursor_hittest(false);
        }
        send(self.server().shape_mask(SO::SET, SK::INPUT, xid(window), 0, 0, x11rb::NONE));
        _ = self.server().flush();
        Ok(())
    }

    /// The same request as `focus_window`, which drops it for a window that has only just been shown.
    fn focus(&self, window: &Window) {
        window.set_minimized(false);
    }

    fn has_keyboard(&self, window: &Window) -> bool {
        let answer = self.server().get_input_focus().ok().and_then(|asked| asked.reply().ok());
        answer.is_some_and(|answer| answer.focus == xid(window))
    }

    fn repeats_size_when_rescaled(&self) -> bool {
        true
    }

    /// softbuffer leaves that to its next frame, which an app on demand may never draw.
    fn flush_rendering(&self) {
        _ = self.displays.rendering.flush();
    }

    /// winit takes no theme to mean a dark one.
    fn set_theme(&self, window: &Window, theme: Option<Theme>) {
        window.set_theme(theme);
        if theme.is_none() {
            send(self.server().delete_property(xid(window), self.atoms._GTK_THEME_VARIANT));
            _ = self.server().flush();
        }
    }

    fn frame_margins(&self, window: &Window) -> Option<[u32; 4]> {
        self.four_numbers(xid(window), self.atoms._NET_FRAME_EXTENTS)
    }

    fn work_area(&self) -> Option<Area> {
        let [x, y, width, height] = self.four_numbers(self.screen().root, self.atoms._NET_WORKAREA)?;
        Some(((x as i32, y as i32).into(), (width, height).into()))
    }

    fn pointer_in(&self, window: &Window) -> Option<PhysicalPosition<f64>> {
        let pointer = self.server().query_pointer(xid(window)).ok()?.reply().ok()?;
        Some(PhysicalPosition::new(pointer.win_x, pointer.win_y).cast())
    }

    /// The server counts these for each client, and they hold off DPMS too.
    fn keep_awake(&self, keep_awake: bool) {
        send(self.server().screensaver_suspend(keep_awake.into()));
        _ = self.server().flush();
    }

    fn locks(&self) -> Modifiers {
        locks_in(self.input_state().into())
    }

    fn is_left_button_down(&self) -> bool {
        self.input_state().contains(KeyButMask::BUTTON1)
    }

    fn allow_ime(&self, window: &Window, on: bool) {
        if self.has_input_method {
            window.set_ime_allowed(on);
            self.prod(window);
        }
    }

    /// An input method takes a point, and opens below it.
    fn place_ime(&self, window: &Window, position: Position, size: Size) {
        if self.has_input_method {
            let scale = window.scale_factor();
            let mut spot = position.to_physical::<f64>(scale);
            spot.y += size.to_physical::<f64>(scale).height;
            window.set_ime_cursor_area(spot, size);
            self.prod(window);
        }
    }

    /// winit would pass this on only at the next change of focus.
    fn listen_to_raw_motion(&self, on: bool) {
        let mask = vec![if on { XIEventMask::RAW_MOTION } else { XIEventMask::default() }];
        let masks = [xinput::EventMask { deviceid: xinput::Device::ALL_MASTER.into(), mask }];
        send(self.server().xinput_xi_select_events(self.screen().root, &masks));
    }

    /// A device with no scrolling axis, such as XTEST's or a remote desktop's, clicks a button for each
    /// notch, and winit counts both the press and the release.
    fn doubles_notches(&self) -> bool {
        let reply =
            self.server().xinput_xi_query_device(CORE_POINTER).ok().and_then(|asked| asked.reply().ok());
        reply.is_some_and(|reply| {
            let mut classes = reply.infos.iter().flat_map(|device| &device.classes);
            !classes.any(|class| matches!(class.data, DeviceClassData::Scroll(_)))
        })
    }

    /// The server delivers it once for the grab, and once as to any listener.
    fn doubles_grabbed_motion(&self) -> bool {
        true
    }
}

impl HasDisplayHandle for X11 {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        Ok(self.displays.for_renderers())
    }
}
