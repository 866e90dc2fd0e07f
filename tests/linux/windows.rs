//! What the window manager or compositor sees of a window. On Wayland, libwayland's trace tells.

use std::time::{Duration, Instant};

use freewheel::{Button, Capability, Code, Error, EventKind, PhysicalSize};
use freewheel_rig::{PATIENCE, wait_for, wait_until};
use x11rb::connection::Connection;
use x11rb::properties::WmHints;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt, EventMask};

use crate::screen::{Screen, WALLPAPER, xid};
use crate::support::{Stage, key_down, key_up};
use crate::{has, on_wayland, trace};

/// Asks as a window manager does whether the window is alive, and waits for the answer.
fn ping(screen: &Screen, window: u32, serial: u32) {
    let listen = ChangeWindowAttributesAux::new().event_mask(EventMask::SUBSTRUCTURE_NOTIFY);
    screen.server.change_window_attributes(screen.setup.root, &listen).unwrap();
    let data = [screen.atom("_NET_WM_PING"), serial, window, 0, 0];
    let question = ClientMessageEvent::new(32, window, screen.atom("WM_PROTOCOLS"), data);
    screen.server.send_event(false, window, EventMask::NO_EVENT, question).unwrap().check().unwrap();
    wait_until("the answer to the ping", || {
        let event = screen.server.poll_for_event().unwrap();
        matches!(event, Some(Event::ClientMessage(answer)) if answer.data.as_data32() == data)
    });
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn while_the_app_stalls_for_ten_seconds_its_window_answers_pings_and_keeps_input() {
    const KEYS: [Code; 5] = [Code::KeyQ, Code::KeyW, Code::KeyE, Code::KeyR, Code::KeyT];
    if let Some(trace) = trace() {
        let stall = trace.split_once("stall begins").unwrap().1.split_once("stall ends").unwrap().0;
        let (pings, pongs) = (stall.matches(".ping(").count(), stall.matches(".pong(").count());
        return assert!(pings >= KEYS.len() && pongs == pings, "{pings} pings, {pongs} pongs:\n{stall}");
    }
    let (mut stage, screen) = (Stage::native(), Screen::open());
    let (left, top) = stage.find_content();
    eprintln!("stall begins");
    let began = Instant::now();
    for (serial, code) in (1..).zip(KEYS) {
        stage.tap(code);
        // weston pings a window that the pointer enters.
        stage.point_at((left + 420, top + 320));
        stage.point_at((left + 100, top + 100));
        if !on_wayland() {
            ping(&screen, xid(&stage.window), serial);
        }
        stage.stall((Duration::from_secs(2) * serial).saturating_sub(began.elapsed()));
    }
    eprintln!("stall ends");
    stage.catch_up();
    assert_eq!(stage.log.changes(), KEYS.map(|code| [key_down(code), key_up(code)]).concat());
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn the_desktop_learns_the_application_id_and_the_owner() {
    let executable = std::env::current_exe().unwrap().file_name().unwrap().to_str().unwrap().to_owned();
    if let Some(trace) = trace() {
        let default = format!("set_app_id(\"{executable}\")");
        for request in [&*default, "set_app_id(\"org.example.Tool\")", "set_parent(xdg_toplevel"] {
            assert!(trace.contains(request), "{request} is missing:\n{trace}");
        }
        return;
    }
    let (mut stage, screen) = (Stage::native(), Screen::open());
    let options = Stage::options("tool").app_id("org.example.Tool").owner(&stage.window);
    let tool = stage.app.create_window(options).unwrap();
    stage.adopt(&tool);
    if !on_wayland() {
        for (window, name) in [(&stage.window, &*executable), (&tool, "org.example.Tool")] {
            assert_eq!(
                screen.property(xid(window), "WM_CLASS").value,
                format!("{name}\0{name}\0").as_bytes()
            );
        }
        assert_eq!(screen.property(xid(&tool), "WM_TRANSIENT_FOR").value, xid(&stage.window).to_ne_bytes());
    }
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_visual_is_granted_or_refused_by_name_on_x11_and_means_nothing_on_wayland() {
    let (mut stage, screen) = (Stage::native(), Screen::open());
    let with_visual = |visual| stage.app.create_window(Stage::options("visual").x11_visual(visual));
    let deep =
        screen.setup.allowed_depths.iter().find(|depth| depth.depth == 32).unwrap().visuals[0].visual_id;
    let (bad, good) = (with_visual(0xBAD_BAD), with_visual(deep).unwrap());
    if on_wayland() {
        bad.unwrap();
    } else {
        assert!(matches!(&bad, Err(Error::InvalidArgument(why)) if why.contains("0xbadbad")), "{bad:?}");
        assert_eq!(screen.server.get_window_attributes(xid(&good)).unwrap().reply().unwrap().visual, deep);
    }
    stage.adopt(&good);
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_closed_window_leaves_the_screen_though_a_renderer_holds_it() {
    let (mut stage, screen) = (Stage::native(), Screen::open());
    let (left, top) = stage.find_content();
    let window = stage.window.clone();
    let shows = || match on_wayland() {
        true => screen.pixel((left + 100, top + 100)) != WALLPAPER,
        false => screen.is_managed(xid(&window)),
    };
    stage.until("it shows", |_| shows());
    let drawable = stage.until_frame("it is drawable", |frame| frame.drawable(&window));
    window.close();
    stage.flush_wishes();
    drawable.presented();
    wait_until("it to go", || !shows());
    stage.open("next");
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn maximising_is_reported_with_its_size_and_can_be_undone() {
    let mut stage = Stage::native();
    let (window, size) = (stage.window.clone(), stage.window.size());
    window.set_maximized(true).unwrap();
    stage.until("it is maximised", |log| log.has(&EventKind::Maximized(true)) && window.size().width == 1600);
    // weston ignores a request for the state that was drawn last.
    stage.until_frame("it is drawn so", |frame| {
        frame.drawable(&window).filter(|full| full.size().width == 1600).map(drop)
    });
    window.set_maximized(false).unwrap();
    stage.until("it is restored", |log| log.has(&EventKind::Maximized(false)) && window.size() == size);
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_maximised_window_can_be_restored_while_it_is_fullscreen() {
    let mut stage = Stage::native();
    let (window, size) = (stage.window.clone(), stage.window.size());
    let settle = |stage: &mut Stage, what, done: &dyn Fn() -> bool| {
        stage.flush_wishes();
        stage.until(what, |_| done());
        (0..3).for_each(|_| stage.until_frame("it is drawn", |frame| frame.drawable(&window).map(drop)));
    };
    window.set_maximized(true).unwrap();
    settle(&mut stage, "it is maximised", &|| window.is_maximized());
    window.set_fullscreen(Some(freewheel::Fullscreen::Borderless(None))).unwrap();
    settle(&mut stage, "it is fullscreen", &|| window.is_fullscreen());
    window.set_maximized(false).unwrap();
    settle(&mut stage, "it stays so", &|| window.is_fullscreen());
    window.set_fullscreen(None).unwrap();
    settle(&mut stage, "it is as it began", &|| !window.is_maximized() && window.size() == size);
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_maximised_window_survives_losing_its_frame_and_is_restored_without_it() {
    let mut stage = Stage::native();
    let window = stage.window.clone();
    window.set_maximized(true).unwrap();
    stage.until("it is maximised", |_| window.is_maximized());
    window.set_decorated(false).unwrap();
    stage.flush_wishes();
    (0..3).for_each(|_| stage.until_frame("it is drawn", |frame| frame.drawable(&window).map(drop)));
    window.set_maximized(false).unwrap();
    stage.until("it has no frame", |_| !window.is_maximized() && window.outer_size() == window.size());
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_window_without_the_focus_learns_that_it_is_minimised_where_that_is_told() {
    let mut stage = Stage::native();
    let (first, _second) = (stage.window.clone(), stage.open("second"));
    first.set_minimized(true).unwrap();
    if on_wayland() {
        return assert!(matches!(first.set_minimized(false), Err(Error::Unsupported(_))));
    }
    wait_until("the news, with no frame", || first.is_minimized());
    let screen = Screen::open();
    first.close();
    wait_until("it to leave the task bar", || !screen.is_managed(xid(&first)));
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_window_survives_the_smallest_size_and_knows_its_monitors_rate() {
    let mut stage = Stage::native();
    let window = stage.window.clone();
    window.set_size(PhysicalSize::new(1, 1)).unwrap();
    stage.until_frame("it is tiny", |frame| {
        frame.drawable(&window).filter(|tiny| tiny.size().height == 1).map(drop)
    });
    let monitor = wait_for("a monitor", || stage.app.handle().monitors().unwrap().pop());
    assert_eq!(window.refresh_rate(), monitor.refresh_rate);
    assert!(!on_wayland() || monitor.refresh_rate == Some(60.0), "{monitor:?}");
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn each_size_is_drawn_while_the_user_holds_the_border() {
    let mut stage = Stage::native();
    let (left, top) = stage.find_content();
    let window = stage.window.clone();
    let (x, mut y) = (left + 200, top + 302);
    stage.point_at((x, y));
    stage.button(Button::Left, true);
    for _ in 0..10 {
        let before = window.size().height;
        // The desktop ignores motion until it has taken the pointer, so the hand never rests.
        let mut tremor = [4, 5].into_iter().cycle();
        let began = Instant::now();
        while !stage
            .frame_with(|frame| frame.drawable(&window).is_some_and(|next| next.size().height < before))
        {
            assert!(began.elapsed() < PATIENCE, "no drawable was smaller than {before}");
            stage.point_at((x, y - tremor.next().unwrap()));
        }
        y -= 10;
    }
    stage.button(Button::Left, false);
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_window_that_was_hidden_under_the_pointer_says_that_it_has_the_focus_only_once_it_does() {
    let mut stage = Stage::native();
    if !has(&stage, Capability::HideWindow) {
        return;
    }
    let (window, screen) = (stage.window.clone(), Screen::open());
    // With its hints, the window manager shows it and gives it no focus.
    let take_focus = |input| {
        let hints = WmHints { input: Some(input), ..WmHints::new() };
        hints.set(&screen.server, xid(&window)).unwrap().check().unwrap();
    };
    stage.find_content();
    window.set_visible(false).unwrap();
    stage.until("it is gone", |_| !window.is_focused() && !screen.is_managed(xid(&window)));
    take_focus(false);
    stage.log.0.clear();
    window.set_visible(true).unwrap();
    stage.until("it is back under the pointer", |log| {
        screen.is_managed(xid(&window)) && log.pointer().is_some()
    });
    stage.flush_wishes();
    assert_ne!(screen.server.get_input_focus().unwrap().reply().unwrap().focus, xid(&window));
    assert!(!window.is_focused());

    take_focus(true);
    window.request_focus().unwrap();
    stage.until("it has the focus", |_| window.is_focused());
    stage.catch_up();
}

/// With the `clipboard` feature another thread reads Wayland's socket anyway, so run this without it too.
#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn the_connection_outlasts_a_flood_while_a_closure_blocks_the_event_thread() {
    let mut stage = Stage::native();
    stage.find_content();
    let (release, blocked) = std::sync::mpsc::channel::<()>();
    stage.app.handle().post_to_event_thread(move || _ = blocked.recv()).unwrap();
    for step in [1, -1].repeat(1000) {
        stage.nudge(step, 0);
        stage.stall(Duration::from_micros(500));
    }
    stage.tap(Code::KeyW);
    drop(release);
    stage.until("the key arrives", |log| log.released(Code::KeyW));
}
