//! The pointer, its buttons and wheels, and the cursor.

use freewheel::{
    Button, Capability, Code, Control, Cursor, CursorIcon, CursorImage, EventKind, Grab, Image,
    PhysicalPosition, PhysicalSize, RawMotionMode, Vector,
};

use crate::granted;
use crate::support::{Stage, key_down, key_up};

const BUTTONS: [Button; 5] = [Button::Left, Button::Right, Button::Middle, Button::Back, Button::Forward];

fn at(x: i32, y: i32) -> Option<PhysicalPosition<f64>> {
    Some(PhysicalPosition::new(x, y).cast())
}

/// Locks the cursor, and waits until raw motion flows.
fn lock(stage: &mut Stage) {
    stage.click_into();
    stage.window.set_grab(Grab::Locked).unwrap();
    stage.flush_wishes();
    until_raw_motion_flows(stage);
}

fn until_raw_motion_flows(stage: &mut Stage) {
    stage.log.0.clear();
    for _ in 0..100 {
        stage.nudge(1, 0);
        stage.catch_up();
        if stage.log.raw_motion() != Vector::default() {
            return stage.log.0.clear();
        }
    }
    panic!("no raw motion came");
}

conformance! {
    fn a_click_comes_after_the_move_that_led_to_it(stage) {
        let (left, top) = stage.find_content();
        stage.point_at((left + 30, top + 40));
        stage.click(Button::Left);
        stage.until("the click arrives", |log| log.released(Button::Left));

        let press = stage.log.kinds().position(|kind| matches!(kind, EventKind::Button(_))).unwrap();
        stage.log.0.truncate(press);
        assert_eq!(stage.log.pointer(), at(30, 40));
        let window = stage.window.id();
        assert_eq!(stage.frame_with(|frame| frame.input().pointer()), at(30, 40).map(|position| (window, position)));
    }

    fn five_buttons_arrive_in_order_with_keys(stage) {
        stage.find_content();
        let mut expected = Vec::new();
        for button in BUTTONS {
            stage.click(button);
            stage.tap(Code::KeyA);
            expected.extend([(button.into(), true), (button.into(), false), key_down(Code::KeyA), key_up(Code::KeyA)]);
        }
        stage.catch_up();
        assert_eq!(stage.log.changes(), expected);
    }

    fn both_wheels_count_notches_up_and_to_the_right(stage) {
        stage.find_content();
        stage.wheel(0, 3);
        stage.wheel(-2, 0);
        stage.catch_up();
        assert_eq!(stage.log.wheel(), Vector { x: -2.0, y: 3.0 });
    }

    fn the_pointer_leaves_for_a_window_on_top_and_comes_back(stage) {
        let (left, top) = stage.find_content();
        let other = stage.open("other");
        // The other window is either under the pointer now, or the pointer is off ours.
        stage.point_at((left + 450, top + 350));
        stage.until("the pointer leaves", |log| log.has(&EventKind::PointerLeft));
        stage.dismiss(other);
        stage.log.0.clear();
        stage.point_at((left + 20, top + 20));
        let window = stage.window.id();
        stage.until_frame("the pointer is back", |frame| frame.input().pointer().filter(|(over, _)| *over == window));
    }

    fn raw_motion_comes_only_when_asked_for(stage) {
        stage.find_content();
        stage.nudge(3, 3);
        stage.catch_up();
        assert_eq!(stage.log.raw_motion(), Vector::default());

        stage.window.set_raw_motion(RawMotionMode::Summed).unwrap();
        stage.flush_wishes();
        until_raw_motion_flows(stage);
    }

    fn a_locked_cursor_gives_exact_motion_with_clicks_in_their_places(stage) {
        lock(stage);
        for _ in 0..5 {
            (0..20).for_each(|_| stage.nudge(2, -1));
            stage.click(Button::Left);
        }
        stage.until("every click arrives", |log| log.changes().len() == 10);
        stage.catch_up();

        let mut travelled = Vector::default();
        let mut clicks = Vec::new();
        for kind in stage.log.kinds() {
            match kind {
                EventKind::RawMotion(delta) => travelled += *delta,
                EventKind::Button(button) if button.pressed => clicks.push(travelled.x),
                _ => {}
            }
        }
        assert_eq!((travelled, stage.log.pointer()), (Vector { x: 200.0, y: -100.0 }, None));
        assert_eq!(clicks, [40.0, 80.0, 120.0, 160.0, 200.0]);
        assert_eq!(stage.log.changes(), [(Control::from(Button::Left), true), (Button::Left.into(), false)].repeat(5));
    }

    fn every_sample_can_be_kept(stage) {
        stage.window.set_raw_motion(RawMotionMode::EverySample).unwrap();
        lock(stage);
        for _ in 0..10 {
            stage.nudge(1, 0);
            stage.stall(std::time::Duration::from_millis(20));
        }
        stage.catch_up();
        assert_eq!(stage.log.raw_motion(), Vector { x: 10.0, y: 0.0 });
        // A busy display server may merge a few on its own, but summing would leave one.
        assert!(stage.log.kinds().filter(|kind| matches!(kind, EventKind::RawMotion(_))).count() > 2);
    }

    fn a_lock_is_lifted_without_the_focus_and_comes_back_by_itself(stage) {
        lock(stage);
        let other = stage.open("other");
        stage.flush_wishes();
        stage.log.0.clear();
        stage.nudge(5, 5);
        stage.catch_up();
        assert_eq!(stage.log.raw_motion(), Vector::default());

        stage.dismiss(other);
        stage.flush_wishes();
        until_raw_motion_flows(stage);
    }

    fn a_lock_is_lifted_while_clicks_pass_through(stage) {
        lock(stage);
        stage.window.set_click_through(true).unwrap();
        stage.flush_wishes();
        stage.nudge(5, 5);
        stage.catch_up();
        assert_eq!(stage.log.raw_motion(), Vector::default());
    }

    fn a_lock_given_up_without_the_focus_stays_given_up(stage) {
        lock(stage);
        let other = stage.open("other");
        stage.window.set_grab(Grab::Free).unwrap();
        stage.dismiss(other);
        stage.find_content();
        stage.nudge(5, 5);
        stage.catch_up();
        assert_eq!(stage.log.raw_motion(), Vector::default());
    }

    fn a_confined_cursor_stops_at_the_edge(stage) {
        let (left, top) = stage.click_into();
        if granted(stage, Capability::ConfineCursor, stage.window.set_grab(Grab::Confined)) {
            stage.flush_wishes();
            let size = stage.window.size().cast::<i32>();
            stage.point_at((left + size.width + 60, top + 50));
            stage.until("the pointer is at the edge", |log| log.pointer().is_some_and(|at| at.x as i32 == size.width - 1));
            stage.catch_up();
            assert!(!stage.log.has(&EventKind::PointerLeft));
        }
    }

    fn a_warp_moves_the_pointer(stage) {
        stage.find_content();
        let warp = |stage: &Stage| stage.window.warp_cursor(PhysicalPosition::new(12, 34));
        if granted(stage, Capability::WarpCursor, warp(stage)) {
            // Wine's desktop can echo the old place after a first warp, and never after a second.
            #[cfg(windows)]
            if freewheel_rig::is_wine() {
                stage.stall(std::time::Duration::from_millis(100));
                warp(stage).unwrap();
            }
            stage.until("the pointer is there", |log| log.pointer() == at(12, 34));
        }
    }

    fn the_pointer_works_under_any_cursor(stage) {
        let (left, top) = stage.find_content();
        let image = CursorImage::new(Image::new(&[200; 17 * 9 * 4], PhysicalSize::new(17, 9)).unwrap(), PhysicalPosition::new(16, 8));
        for (step, cursor) in (1..).zip([CursorIcon::Text.into(), image.unwrap().into(), Cursor::Hidden]) {
            stage.window.set_cursor(cursor).unwrap();
            stage.flush_wishes();
            stage.point_at((left + 10 * step, top + 10));
            stage.until("the pointer moves", |log| log.pointer() == at(10 * step, 10));
        }
    }
}
