//! Which windows get drawables, and what an idle app costs.

use std::time::{Duration, Instant};

use freewheel::{App, EventKind, Pace, PhysicalSize, Window};
use freewheel_rig::{Desktop, PATIENCE};

use crate::on_wayland;
use crate::support::{Stage, wakes};

/// Says `count` times that it has presented, with nothing drawn. Returns how many frames that took.
fn pretend_to_draw(app: &mut App, window: &Window, count: usize) -> usize {
    let began = Instant::now();
    let (mut frames, mut presented) = (0, 0);
    while presented < count {
        assert!(began.elapsed() < PATIENCE, "only {presented} drawables came");
        frames += 1;
        if let Some(drawable) = app.next_frame().unwrap().drawable(window) {
            drawable.presented();
            presented += 1;
        }
    }
    frames
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_program_with_no_renderer_yet_gets_a_drawable_in_every_frame() {
    let _desktop = Desktop::take();
    let mut app = App::new().unwrap();
    let window = app.create_window(Stage::options("blank")).unwrap();
    pretend_to_draw(&mut app, &window, 3);
    assert_eq!(pretend_to_draw(&mut app, &window, 20), 20);
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_renderer_that_stops_committing_still_gets_drawables() {
    let mut stage = Stage::native();
    assert!(pretend_to_draw(&mut stage.app, &stage.window, 10) >= 10);
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_window_that_does_not_wait_for_the_compositor_is_drawable_while_its_last_frame_renders() {
    let _desktop = Desktop::take();
    let mut app = App::new().unwrap();
    let window = app.create_window(Stage::options("pipelined").wait_for_compositor(false)).unwrap();
    let mut rendering = app.next_frame().unwrap().drawable(&window).unwrap();
    for _ in 0..10 {
        let next = app.next_frame().unwrap().drawable(&window).expect("a frame was skipped");
        std::mem::replace(&mut rendering, next).presented();
    }
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_covered_or_minimised_window_stops_no_other() {
    let mut stage = Stage::native();
    let (first, second) = (stage.window.clone(), stage.open("second"));
    // The first window sets the pace.
    stage.app.handle().set_pace(Pace::Display).unwrap();
    second.set_maximized(true).unwrap();
    stage.until("the first is covered", |_| second.is_maximized() && second.size().width > 1000);
    for _ in 0..5 {
        stage.until_frame("the second is drawable", |frame| frame.drawable(&second).map(drop));
    }

    second.set_maximized(false).unwrap();
    first.set_minimized(true).unwrap();
    let mut alone = 0;
    stage.until_frame("only the second is drawn, time after time", |frame| {
        alone = if frame.drawable(&first).is_some() {
            0
        } else {
            alone + usize::from(frame.drawable(&second).is_some())
        };
        (alone == 20).then_some(())
    });
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_change_that_wayland_takes_only_with_a_frame_asks_for_one() {
    let mut stage = Stage::native();
    let changes: [fn(&Window) -> freewheel::Result<()>; 4] = [
        |window| window.set_click_through(true),
        |window| window.set_size_limits(Some(PhysicalSize::new(50, 50).into()), None),
        |window| window.set_resizable(false),
        |window| window.set_decorated(false),
    ];
    for change in changes {
        stage.catch_up();
        stage.log.0.clear();
        change(&stage.window).unwrap();
        stage.until("it asks", |log| log.has(&EventKind::RedrawNeeded) || !on_wayland());
    }
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn an_idle_app_wakes_no_thread() {
    let mut stage = Stage::native();
    stage.find_content();
    stage.app.handle().set_pace(Pace::OnDemand).unwrap();
    let (window, began) = (stage.window.clone(), Instant::now());
    // The first seconds still hold the window's opening.
    loop {
        let before = wakes::so_far();
        let due = stage.app.handle().now() + Duration::from_secs(1);
        window.request_redraw_at(due).unwrap();
        let slept_through = stage.app.next_frame().unwrap().time().start >= due;
        if slept_through && wakes::so_far() == before {
            return;
        }
        assert!(began.elapsed() < PATIENCE, "no second passed in peace");
    }
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn an_unlimited_loop_slows_down_while_its_window_is_minimised() {
    let mut stage = Stage::native();
    stage.app.handle().set_pace(Pace::Unlimited).unwrap();
    stage.window.set_minimized(true).unwrap();
    let mut paced = 0;
    stage.until_frame("frames come at the display's rate", |frame| {
        paced = if frame.time().raw_delta > Duration::from_millis(2) { paced + 1 } else { 0 };
        (paced == 10).then_some(())
    });
}
