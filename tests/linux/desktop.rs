//! Frames of the app's own, and what only X11's desktop offers.

use std::time::{Duration, Instant};

use freewheel::{
    Button, Capability, EventKind, Grab, HitRegion, Image, PhysicalPosition, PhysicalSize, WindowPart,
};
use freewheel_rig::{PATIENCE, wait_for, wait_until};
use x11rb::CURRENT_TIME;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::screensaver::{ConnectionExt as _, State};
use x11rb::protocol::xproto::*;
use x11rb::wrapper::ConnectionExt as _;

use crate::screen::{Screen, WALLPAPER, xid};
use crate::support::Stage;
use crate::{has, on_wayland, trace};

/// Drags from a point of the screen, down and to the right, until `done`.
#[track_caller]
fn drag_until(stage: &mut Stage, (x, y): (i32, i32), done: impl Fn() -> bool) {
    stage.point_at((x, y));
    stage.catch_up();
    stage.button(Button::Left, true);
    let began = Instant::now();
    // The desktop ignores motion until it has taken the pointer, so the hand never rests.
    for reach in (10..60).cycle() {
        assert!(began.elapsed() < PATIENCE, "the drag had no effect: {:?}", stage.log);
        stage.point_at((x + reach, y + reach));
        stage.frame();
        if done() && (on_wayland() || !stage.window.is_focused()) {
            break;
        }
    }
    stage.button(Button::Left, false);
    // openbox keeps the keyboard for as long as it drags, and would swallow the next key.
    let window = stage.window.clone();
    stage.until("the keyboard is back", |_| on_wayland() || window.is_focused());
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_custom_rim_resizes_and_a_custom_title_moves() {
    let (mut stage, screen) = (Stage::native(), Screen::open());
    let window = stage.window.clone();
    let title = HitRegion::new(WindowPart::Title, PhysicalPosition::new(0, 0), PhysicalSize::new(9000, 40));
    window.set_decorated(false).and(window.set_hit_regions(&[title])).unwrap();
    stage.flush_wishes();
    let is_framed =
        || screen.property(xid(&window), "_NET_FRAME_EXTENTS").value.iter().any(|byte| *byte != 0);
    stage.until("the frame is gone", |_| on_wayland() || !is_framed());
    let (left, top) = stage.find_content();

    drag_until(&mut stage, (left + 398, top + 298), || {
        window.size().width > 420 && window.size().height > 320
    });
    drag_until(&mut stage, (left + 100, top + 20), || match on_wayland() {
        true => screen.pixel((left + 3, top + 3)) == WALLPAPER,
        false => screen.left_of(&window) > left + 10,
    });
    stage.catch_up();
    assert_eq!(stage.log.changes(), []);
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn the_border_can_be_dragged_again_after_clicks_were_let_through() {
    let mut stage = Stage::native();
    let window = stage.window.clone();
    for click_through in [true, false] {
        window.set_click_through(click_through).unwrap();
        stage.flush_wishes();
    }
    let (left, top) = stage.find_content();
    drag_until(&mut stage, (left + 200, top + 302), || window.size().height > 300);
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_right_click_on_a_custom_title_opens_the_menu_or_else_is_the_apps() {
    if let Some(trace) = trace() {
        return assert!(trace.contains(".show_window_menu("), "{trace}");
    }
    let mut stage = Stage::native();
    let title = HitRegion::new(WindowPart::Title, PhysicalPosition::new(0, 0), PhysicalSize::new(9000, 9000));
    stage.find_content();
    stage.window.set_hit_regions(&[title]).unwrap();
    stage.click(Button::Right);
    stage.catch_up();
    stage.flush_wishes();
    let click = [true, false].map(|pressed| (Button::Right.into(), pressed));
    assert_eq!(stage.log.changes(), if on_wayland() { &[][..] } else { &click });
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_confined_cursor_is_confined_again_after_a_drag_of_the_title() {
    let mut stage = Stage::native();
    if !has(&stage, Capability::WindowPosition) {
        return;
    }
    let (window, screen, (left, top)) = (stage.window.clone(), Screen::open(), stage.click_into());
    window.set_grab(Grab::Confined).unwrap();
    stage.flush_wishes();
    stage.button(Button::Left, true);
    stage.until("the button is down", |log| !log.changes().is_empty());
    window.begin_drag(WindowPart::Title).unwrap();
    stage.flush_wishes();
    let mut reach = (10..60).cycle();
    wait_until("the window to follow", || {
        stage.point_at((left + 50 + reach.next().unwrap(), top + 170));
        screen.left_of(&window) > left
    });
    stage.button(Button::Left, false);
    wait_until("the cursor to be held", || {
        [(0, 0), (1599, 999)].into_iter().any(|corner| {
            stage.point_at(corner);
            screen.pointer() != corner
        })
    });
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_window_is_still_on_top_after_it_was_hidden() {
    let (stage, screen) = (Stage::native(), Screen::open());
    if !has(&stage, Capability::AlwaysOnTop) {
        return;
    }
    let (window, above) = (&stage.window, screen.atom("_NET_WM_STATE_ABOVE"));
    let states = || screen.property(xid(window), "_NET_WM_STATE");
    let is_on_top = || states().value32().into_iter().flatten().any(|state| state == above);
    window.set_always_on_top(true).unwrap();
    wait_until("it to be on top", is_on_top);
    window.set_visible(false).unwrap();
    wait_until("the window manager to forget it", || !is_on_top());
    window.set_visible(true).unwrap();
    wait_until("it to be on top again", is_on_top);
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn the_window_manager_learns_of_the_layer_the_icon_and_a_call_for_attention() {
    let (mut stage, screen) = (Stage::native(), Screen::open());
    if !has(&stage, Capability::AlwaysOnTop) || !has(&stage, Capability::Icon) {
        return;
    }
    let (window, _focused) = (stage.window.clone(), stage.open("other"));
    let icon = Image::new(&[0x11, 0x22, 0x33, 0xFF], PhysicalSize::new(1, 1)).unwrap();
    window.set_always_on_top(true).and(window.set_icon(Some(icon))).and(window.request_attention()).unwrap();
    let numbers =
        |name| screen.property(xid(&window), name).value32().into_iter().flatten().collect::<Vec<_>>();
    const URGENT: u32 = 1 << 8;
    wait_until("all three", || {
        numbers("_NET_WM_STATE").contains(&screen.atom("_NET_WM_STATE_ABOVE"))
            && numbers("_NET_WM_ICON") == [1, 1, 0xFF11_2233]
            && numbers("WM_HINTS").first().is_some_and(|flags| flags & URGENT != 0)
    });
    window.request_focus().unwrap();
    wait_until("the call to end with the focus", || numbers("WM_HINTS")[0] & URGENT == 0);
    let monitor = stage.app.handle().monitors().unwrap().remove(0);
    assert_eq!(monitor.work_area, Some((monitor.position, monitor.size)));
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn the_screen_saver_waits_while_a_window_keeps_the_screen_awake() {
    let (stage, screen) = (Stage::native(), Screen::open());
    if !has(&stage, Capability::KeepAwake) {
        return;
    }
    let start_after = |seconds| {
        screen.server.set_screen_saver(seconds, 0, Blanking::PREFERRED, Exposures::ALLOWED).unwrap().check()
    };
    let is_on = || {
        screen.server.screensaver_query_info(screen.setup.root).unwrap().reply().unwrap().state
            == u8::from(State::ON)
    };
    stage.window.set_keep_awake(true).unwrap();
    stage.flush_wishes();
    start_after(1).unwrap();
    stage.stall(Duration::from_millis(2500));
    assert!(!is_on());
    stage.window.close();
    wait_until("the saver to start", is_on);
    start_after(0).and(screen.server.force_screen_saver(ScreenSaver::RESET).unwrap().check()).unwrap();
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_file_that_another_program_drops_arrives_with_its_position() {
    let (mut stage, screen) = (Stage::native(), Screen::open());
    if !has(&stage, Capability::DroppedFiles) {
        return;
    }
    let (left, top) = stage.find_content();
    stage.point_at((left + 12, top + 34));
    let (server, target, path) = (&screen.server, xid(&stage.window), std::env::current_exe().unwrap());

    // The part of XDND that a file manager plays.
    let source = server.generate_id().unwrap();
    server
        .create_window(
            0,
            source,
            screen.setup.root,
            0,
            0,
            1,
            1,
            0,
            WindowClass::INPUT_ONLY,
            0,
            &Default::default(),
        )
        .unwrap();
    server.set_selection_owner(source, screen.atom("XdndSelection"), CURRENT_TIME).unwrap();
    let tell = |name, data: [u32; 5]| {
        let message = ClientMessageEvent::new(32, target, screen.atom(name), data);
        server.send_event(false, target, EventMask::NO_EVENT, message).unwrap().check().unwrap();
    };
    tell("XdndEnter", [source, 5 << 24, screen.atom("text/uri-list"), 0, 0]);
    tell("XdndPosition", [source, 0, 0, CURRENT_TIME, screen.atom("XdndActionCopy")]);
    let asked = wait_for("a request for the names", || match server.poll_for_event().unwrap()? {
        Event::SelectionRequest(request) => Some(request),
        _ => None,
    });
    let list = format!("file://{}\r\n", path.display());
    server
        .change_property8(PropMode::REPLACE, target, asked.property, asked.target, list.as_bytes())
        .unwrap();
    let SelectionRequestEvent { time, requestor, selection, target: kind, property, .. } = asked;
    let done = SelectionNotifyEvent {
        response_type: SELECTION_NOTIFY_EVENT,
        sequence: 0,
        time,
        requestor,
        selection,
        target: kind,
        property,
    };
    server.send_event(false, target, EventMask::NO_EVENT, done).unwrap();
    tell("XdndDrop", [source, 0, CURRENT_TIME, 0, 0]);

    let dropped = EventKind::FileDropped { path, position: PhysicalPosition::new(12.0, 34.0) };
    stage.until("it arrives", |log| log.has(&dropped));
}
