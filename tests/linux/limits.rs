//! The limits that the desktop is given for a window's size.

use freewheel::{App, Fullscreen, LogicalSize, PhysicalSize, Window};
use freewheel_rig::wait_until;
use x11rb::properties::WmSizeHints;

use crate::child::{Program, this_test_again};
use crate::display::server_for;
use crate::screen::{Screen, xid};
use crate::support::{Stage, paint};
use crate::{on_wayland, trace};

/// The height of the title bar that a window draws for itself on weston.
const TITLE: i32 = 35;

/// A minimum and a maximum, where 0 is none.
type Limits = [(i32, i32); 2];

fn hints(screen: &Screen, window: &Window) -> Limits {
    let hints = WmSizeHints::get_normal_hints(&screen.server, xid(window)).unwrap().reply().unwrap().unwrap();
    [hints.min_size, hints.max_size].map(Option::unwrap_or_default)
}

/// On Wayland this marks the trace, for [`check_trace`].
#[track_caller]
fn expect(stage: &mut Stage, limits: Limits, title: i32) {
    stage.flush_wishes();
    let window = stage.window.clone();
    if on_wayland() {
        stage.until_frame("it is drawn", |frame| frame.drawable(&window).map(drop));
        stage.catch_up();
        mark_trace(&window, limits, title);
    } else {
        assert_eq!(hints(&Screen::open(), &window), limits);
    }
}

/// On the event thread, which then is not half-way through sending the limits.
fn mark_trace(window: &Window, limits: Limits, title: i32) {
    let [min, max] = limits.map(|(width, height)| format!("({width}, {})", height + title));
    // In one write, since the clipboard's thread is tracing too.
    let mark = format!("expected {min} to {max}.\n");
    window.handle().on_event_thread(move || eprint!("{mark}")).unwrap();
}

fn check_trace(trace: &str, marks: usize) {
    assert_eq!(trace.matches("expected (").count(), marks);
    for (at, _) in trace.match_indices("expected (") {
        let last = |request| trace[..at].rsplit_once(request).unwrap().1.lines().next().unwrap();
        let sent = format!("expected {} to {}.", last(".set_min_size"), last(".set_max_size"));
        assert_eq!(Some(&*sent), trace[at..].lines().next());
    }
}

fn limit(window: &Window, [min, max]: Limits) {
    let [min, max] = [min, max].map(|size| Some(PhysicalSize::<u32>::from(size).into()));
    window.set_size_limits(min, max).unwrap();
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_fixed_window_is_held_at_the_size_last_asked_for_until_it_is_freed() {
    const LIMITS: Limits = [(100, 100), (900, 900)];
    if let Some(trace) = trace() {
        return check_trace(&trace, 5);
    }
    let mut stage = Stage::native();
    let window = stage.window.clone();
    window.set_size(PhysicalSize::new(500, 350)).and(window.set_resizable(false)).unwrap();
    expect(&mut stage, [(500, 350); 2], TITLE);
    stage.until("it has that size", |_| window.size() == PhysicalSize::new(500, 350));
    window.set_size(PhysicalSize::new(600, 400)).unwrap();
    expect(&mut stage, [(600, 400); 2], TITLE);
    limit(&window, LIMITS);
    expect(&mut stage, [(600, 400); 2], TITLE);
    window.set_resizable(true).unwrap();
    expect(&mut stage, LIMITS, TITLE);
    window.set_decorated(false).unwrap();
    expect(&mut stage, LIMITS, 0);
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_window_that_is_fixed_in_fullscreen_comes_back_at_its_size_before() {
    if let Some(trace) = trace() {
        return check_trace(&trace, 1);
    }
    let mut stage = Stage::native();
    let window = stage.window.clone();
    window.set_fullscreen(Some(Fullscreen::Borderless(None))).unwrap();
    stage.until_frame("it is drawn full", |frame| {
        frame.drawable(&window).filter(|full| full.size().width == 1600).map(drop)
    });
    window.set_resizable(false).and(window.set_fullscreen(None)).unwrap();
    stage.until("it is back", |_| window.size() == PhysicalSize::new(400, 300));
    expect(&mut stage, [(400, 300); 2], TITLE);
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn the_least_maximum_is_not_below_the_minimum() {
    if let Some(trace) = trace() {
        return check_trace(&trace, 1);
    }
    let mut stage = Stage::native();
    limit(&stage.window, [(1, 1); 2]);
    expect(&mut stage, [(if on_wayland() { 2 } else { 1 }, 1), (2, 1)], TITLE);
}

/// X11 takes limits in physical pixels, and Wayland in logical ones.
#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_fixed_window_stays_fixed_at_a_new_scale() {
    if let Some(mut again) = this_test_again() {
        let _server = server_for(&mut again);
        let trace = Program::start(again.env("WAYLAND_DEBUG", "client")).passes();
        return check_trace(&trace, on_wayland().into());
    }
    let screen = std::env::var("DISPLAY").ok().map(|display| Screen::of(&display));
    screen.iter().for_each(|screen| screen.set_dpi(96));
    let mut app = App::new().unwrap();
    let options = Stage::options("fixed").size(LogicalSize::new(300, 200)).resizable(false);
    let window = app.create_window(options).unwrap();
    let context = softbuffer::Context::new(window.clone()).unwrap();
    let mut canvas = softbuffer::Surface::new(&context, window.clone()).unwrap();
    screen.iter().for_each(|screen| screen.set_dpi(192));
    wait_until("the new scale", || {
        if let Some(drawable) = app.next_frame().unwrap().drawable(&window) {
            paint(&mut canvas, drawable.size(), window.id());
            drawable.presented();
        }
        window.scale() == 2.0
    });
    match screen {
        Some(screen) => assert_eq!(hints(&screen, &window), [(600, 400); 2]),
        None => mark_trace(&window, [(300, 200); 2], TITLE),
    }
}
