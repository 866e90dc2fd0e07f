//! Drags and locks, which X11 and Wayland each do their own way.

use freewheel::{Button, Capability, EventKind, Grab, PhysicalPosition, RawMotionMode, Vector, Window};
use freewheel_rig::{Desktop, wait_until};

use crate::screen::Screen;
use crate::support::Stage;
use crate::{has, on_wayland};

/// weston adds up the moves of the X server's pointer, so after a grab the two must meet in a corner.
pub fn align(desktop: &Desktop, screen: &Screen) {
    desktop.pointer_to(screen.setup.width_in_pixels.into(), screen.setup.height_in_pixels.into());
    desktop.pointer_to(0, 0);
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_drag_goes_on_outside_and_leaves_at_the_release() {
    let mut stage = Stage::native();
    let (left, top) = stage.find_content();
    let outside = if left > 100 { -60 } else { 460 };
    stage.button(Button::Left, true);
    stage.point_at((left + outside, top + 50));
    stage.catch_up();
    assert_eq!(stage.log.pointer(), Some(PhysicalPosition::new(outside, 50).cast()));
    assert!(!stage.log.has(&EventKind::PointerLeft));
    stage.button(Button::Left, false);
    stage.until("the pointer leaves", |log| log.has(&EventKind::PointerLeft));
    assert!(stage.log.released(Button::Left));
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn the_pointer_leaves_a_window_that_goes_away_with_a_button_down() {
    for go_away in [|window: &Window| window.set_visible(false), |window: &Window| window.set_minimized(true)]
    {
        let mut stage = Stage::native();
        if !has(&stage, Capability::HideWindow) {
            return;
        }
        stage.find_content();
        stage.button(Button::Left, true);
        stage.until("the button is down", |log| !log.changes().is_empty());
        go_away(&stage.window).unwrap();
        stage.until("it leaves", |log| log.released(Button::Left) && log.has(&EventKind::PointerLeft));
        stage.button(Button::Left, false);
    }
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_locked_cursor_is_where_it_was_when_the_lock_ends() {
    let (mut stage, screen) = (Stage::native(), Screen::open());
    let (left, top) = stage.click_into();
    let before = screen.pointer();
    stage.window.set_grab(Grab::Locked).unwrap();
    settle(&mut stage);
    (0..10).for_each(|_| stage.nudge(9, 4));
    stage.catch_up();
    assert_eq!(stage.log.raw_motion(), Vector { x: 90.0, y: 40.0 });
    stage.window.set_grab(Grab::Free).unwrap();
    settle(&mut stage);
    if !on_wayland() {
        wait_until("the cursor to be put back", || screen.pointer() == before);
    }
    stage.nudge(1, 1);
    let expected = PhysicalPosition::new(before.0 - left + 1, before.1 - top + 1).cast();
    stage.until("it moves on from there", |log| log.pointer() == Some(expected));
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn raw_motion_is_exact_with_a_free_or_confined_cursor_and_a_button_down_or_up() {
    let mut stage = Stage::native();
    stage.click_into();
    stage.window.set_raw_motion(RawMotionMode::Summed).unwrap();
    for grab in [Grab::Free, Grab::Confined, Grab::Locked] {
        stage.window.set_grab(grab).unwrap();
        for down in [true, false] {
            settle(&mut stage);
            stage.button(Button::Left, down);
            (0..7).for_each(|_| stage.nudge(2, 1));
            stage.catch_up();
            assert_eq!(stage.log.raw_motion(), Vector { x: 14.0, y: 7.0 }, "{grab:?}, button down: {down}");
        }
    }
}

fn settle(stage: &mut Stage) {
    stage.flush_wishes();
    stage.catch_up();
    stage.log.0.clear();
}

/// weston crashes if the mouse moves between the two.
#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_confined_cursor_is_freed_before_its_window_leaves_the_screen() {
    if let Some(trace) = crate::trace() {
        let since_confined = trace.rsplit_once(".confine_pointer(").unwrap().1;
        let is_freeing = |line: &str| line.contains("zwp_confined_pointer_v1") && line.contains(".destroy(");
        let first = since_confined.lines().find(|line| is_freeing(line) || line.contains(".attach(nil"));
        return assert!(first.is_some_and(is_freeing), "{first:?} came first");
    }
    let mut stage = Stage::native();
    stage.click_into();
    stage.window.set_grab(Grab::Confined).unwrap();
    stage.flush_wishes();
    stage.window.close();
    stage.flush_wishes();
    stage.until("it has lost the focus", |log| log.has(&EventKind::Focused(false)));
}
