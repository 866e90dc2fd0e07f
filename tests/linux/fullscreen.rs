//! Fullscreen and monitors' modes, where the window manager and the server have a say too.

use std::thread;
use std::time::Duration;

use freewheel::{App, Capability, EventKind, Fullscreen, Handle, PhysicalSize, Window};
use freewheel_rig::{wait_for, wait_until};
use x11rb::CURRENT_TIME;
use x11rb::protocol::randr::{ConnectionExt as _, GetCrtcInfoReply, ModeInfo};
use x11rb::protocol::xproto::{ClientMessageEvent, ConnectionExt as _, EventMask};

use crate::has;
use crate::screen::{Screen, xid};
use crate::support::Stage;

const DESKTOP: (u16, u16) = (1600, 1000);
const SMALL: (u16, u16) = (800, 600);
const MEDIUM: (u16, u16) = (1024, 768);

/// Xvfb's monitor, with two more modes for as long as this lives.
struct Panel {
    screen: Screen,
    crtc: u32,
    before: GetCrtcInfoReply,
    added: Vec<u32>,
}

impl Panel {
    fn new() -> Self {
        let screen = Screen::open();
        let (server, root) = (&screen.server, screen.setup.root);
        let crtc = server.randr_get_screen_resources(root).unwrap().reply().unwrap().crtcs[0];
        let before = server.randr_get_crtc_info(crtc, CURRENT_TIME).unwrap().reply().unwrap();
        let add = |(width, height): (u16, u16)| {
            let name = format!("{width}x{height}");
            let (name_len, dot_clock) = (name.len() as u16, 60 * u32::from(width) * u32::from(height));
            let (htotal, vtotal) = (width, height);
            let info = ModeInfo { width, height, htotal, vtotal, dot_clock, name_len, ..Default::default() };
            let mode = server.randr_create_mode(root, info, name.as_bytes()).unwrap().reply().unwrap().mode;
            server.randr_add_output_mode(before.outputs[0], mode).unwrap().check().unwrap();
            mode
        };
        let added = [MEDIUM, SMALL].map(add).into();
        Self { screen, crtc, before, added }
    }

    fn size(&self) -> (u16, u16) {
        let now = self.screen.server.randr_get_crtc_info(self.crtc, CURRENT_TIME).unwrap().reply().unwrap();
        (now.width, now.height)
    }

    fn switch(&self, mode: u32, outputs: &[u32]) {
        let (server, now, rotation) = (&self.screen.server, CURRENT_TIME, self.before.rotation);
        let asked = server.randr_set_crtc_config(self.crtc, now, now, 0, 0, mode, rotation, outputs);
        asked.unwrap().reply().unwrap();
    }

    fn resize_desktop(&self, (width, height): (u16, u16)) {
        let Screen { server, setup } = &self.screen;
        let (across, down) = (setup.width_in_millimeters.into(), setup.height_in_millimeters.into());
        server.randr_set_screen_size(setup.root, width, height, across, down).unwrap().check().unwrap();
    }

    #[track_caller]
    fn take(&self, window: &Window, size: (u16, u16)) {
        window.set_fullscreen(Some(exclusive(window.handle(), size))).unwrap();
        wait_until("the mode to be taken", || self.size() == size && window.size() == size.into());
    }
}

impl Drop for Panel {
    fn drop(&mut self) {
        self.resize_desktop(DESKTOP);
        self.switch(self.before.mode, &self.before.outputs);
        for mode in &self.added {
            _ = self.screen.server.randr_delete_output_mode(self.before.outputs[0], *mode).unwrap().check();
            _ = self.screen.server.randr_destroy_mode(*mode).unwrap().check();
        }
    }
}

fn exclusive(handle: &Handle, size: (u16, u16)) -> Fullscreen {
    wait_for("the mode to be listed", || {
        let monitor = handle.monitors().unwrap().pop()?;
        let mode = monitor.modes.iter().find(|mode| mode.size == size.into())?;
        Some(Fullscreen::Exclusive(monitor.id, *mode))
    })
}

/// Does what the window manager's key for fullscreen does.
fn user_sets_fullscreen(screen: &Screen, window: &Window, on: bool) {
    let data = [on.into(), screen.atom("_NET_WM_STATE_FULLSCREEN"), 0, 2, 0];
    let message = ClientMessageEvent::new(32, xid(window), screen.atom("_NET_WM_STATE"), data);
    let manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
    screen.server.send_event(false, screen.setup.root, manager, message).unwrap().check().unwrap();
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn every_listed_mode_can_be_taken_and_one_larger_than_the_desktop_is_refused() {
    let mut stage = Stage::native();
    if !has(&stage, Capability::ExclusiveFullscreen) {
        return;
    }
    let (panel, window) = (Panel::new(), stage.window.clone());
    let largest = exclusive(window.handle(), DESKTOP);
    panel.switch(panel.added[0], &panel.before.outputs);
    panel.resize_desktop(MEDIUM);
    window.set_fullscreen(Some(largest)).unwrap();
    stage.until("it is refused", |log| log.kinds().any(|kind| matches!(kind, EventKind::Refused(_))));

    let modes = window.handle().monitors().unwrap().remove(0).modes;
    assert_eq!(modes.len(), 2, "{modes:?}");
    modes.iter().for_each(|mode| panel.take(&window, mode.size.into()));
    window.set_fullscreen(None).unwrap();
    wait_until("all to be as it was", || panel.size() == MEDIUM && window.size().width == 400);
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_monitor_that_is_turned_off_in_our_mode_ends_nothing_but_the_fullscreen() {
    let mut stage = Stage::native();
    if !has(&stage, Capability::ExclusiveFullscreen) {
        return;
    }
    let (panel, window) = (Panel::new(), stage.window.clone());
    panel.take(&window, SMALL);
    panel.switch(x11rb::NONE, &[]);
    window.set_fullscreen(None).unwrap();
    stage.flush_wishes();
    stage.until("it is a window again", |_| !window.is_fullscreen());
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn the_mode_is_back_once_the_app_is_dropped_whatever_outlives_it() {
    let stage = Stage::native();
    if !has(&stage, Capability::ExclusiveFullscreen) {
        return;
    }
    let panel = Panel::new();
    for window_outlives in [true, false] {
        let app = App::new().unwrap();
        let (handle, window) = (app.handle().clone(), app.create_window(Stage::options("game")).unwrap());
        panel.take(&window, SMALL);
        handle.post_to_event_thread(|| thread::sleep(Duration::from_millis(200))).unwrap();
        let _kept = window_outlives.then_some(window);
        drop(app);
        assert_eq!(panel.size(), DESKTOP);
    }
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn two_windows_that_take_one_monitor_leave_it_in_its_own_mode() {
    let mut stage = Stage::native();
    if !has(&stage, Capability::ExclusiveFullscreen) {
        return;
    }
    let (panel, windows) = (Panel::new(), [stage.window.clone(), stage.open("second")]);
    panel.take(&windows[0], SMALL);
    panel.take(&windows[1], MEDIUM);
    windows.iter().for_each(Window::close);
    stage.flush_wishes();
    assert_eq!(panel.size(), DESKTOP);
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn the_user_and_the_app_can_each_undo_the_others_fullscreen() {
    let mut stage = Stage::native();
    if !has(&stage, Capability::ExclusiveFullscreen) {
        return;
    }
    let (panel, window) = (Panel::new(), stage.window.clone());
    let mut until_fullscreen = |on: bool| {
        let size = if on { DESKTOP.into() } else { PhysicalSize::new(400, 300) };
        stage.until("it is reported", |log| log.has(&EventKind::Fullscreen(on)) && window.size() == size);
        stage.log.0.clear();
    };
    user_sets_fullscreen(&panel.screen, &window, true);
    until_fullscreen(true);
    window.set_fullscreen(None).unwrap();
    until_fullscreen(false);
    for _ in 0..2 {
        window.set_fullscreen(Some(Fullscreen::Borderless(None))).unwrap();
        until_fullscreen(true);
        user_sets_fullscreen(&panel.screen, &window, false);
        until_fullscreen(false);
    }
    panel.take(&window, SMALL);
    user_sets_fullscreen(&panel.screen, &window, false);
    wait_until("the mode to be given back", || panel.size() == DESKTOP);
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_state_is_left_again_even_if_no_frame_was_drawn_in_it() {
    type Setter = fn(&Window, bool) -> freewheel::Result<()>;
    let fullscreen: Setter = |window, on| window.set_fullscreen(on.then_some(Fullscreen::Borderless(None)));
    let mut stage = Stage::native();
    let window = stage.window.clone();
    let is_large = || window.size().width > 400;
    for set in [fullscreen, Window::set_maximized] {
        for on in [true, false] {
            set(&window, on).unwrap();
            wait_until("the state that is never drawn", || is_large() == on);
            set(&window, !on).unwrap();
            stage.flush_wishes();
            stage.until("it is back", |_| is_large() != on);

            set(&window, on).unwrap();
            stage.until("it has changed", |_| is_large() == on);
            (0..3).for_each(|_| stage.until_frame("it is drawn", |frame| frame.drawable(&window).map(drop)));
        }
    }
}
