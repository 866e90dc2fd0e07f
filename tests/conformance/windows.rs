//! A window's life, and what it refuses.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use freewheel::{
    Capability, Code, Error, EventKind, LogicalSize, Pace, PhysicalPosition, PhysicalSize, WindowOptions,
};

use crate::granted;
use crate::support::{Stage, key_down, key_up};

conformance! {
    fn a_window_opened_in_the_middle_of_a_frame_is_drawable_at_once(stage) {
        let window = stage.frame_with(|frame| {
            let window = frame.handle().create_window(Stage::options("new")).unwrap();
            let drawable = frame.drawable(&window).expect("a drawable");
            assert!(drawable.size().width > 0 && drawable.scale() > 0.0);
            window
        });
        stage.adopt(&window);
        let about = |kind: fn(&EventKind) -> bool| stage.log.0.iter().any(|event| event.window == Some(window.id()) && kind(&event.kind));
        assert!(about(|kind| matches!(kind, EventKind::Resized { .. })) && about(|kind| *kind == EventKind::RedrawNeeded));
    }

    fn the_last_of_many_sizes_wins_and_reaches_the_drawable(stage) {
        let window = stage.window.clone();
        let before = stage.until_frame("it is drawable", |frame| frame.drawable(&window).map(|first| first.generation()));
        (0..500).for_each(|step| window.set_size(PhysicalSize::new(200 + step, 150)).unwrap());
        let last = PhysicalSize::new(699, 150);
        let generation = stage.until_frame("the drawable has the last size", |frame| {
            let drawable = frame.drawable(&window)?;
            (drawable.size() == last).then(|| drawable.generation())
        });
        assert!(generation > before);
        let sizes = stage.log.kinds().filter_map(|kind| if let EventKind::Resized { size, .. } = kind { Some(*size) } else { None });
        assert_eq!((sizes.last(), window.size()), (Some(last), last));
    }

    fn a_window_goes_where_it_is_put(stage) {
        let place = PhysicalPosition::new(321, 123);
        if granted(stage, Capability::WindowPosition, stage.window.set_position(place)) {
            stage.until("it has moved", |log| log.has(&EventKind::Moved(place)));
        } else {
            assert_eq!(stage.window.position(), None);
        }
    }

    fn a_minimised_window_is_not_drawable_and_the_loop_does_not_spin(stage) {
        let window = stage.window.clone();
        if !granted(stage, Capability::Restore, window.set_minimized(false)) {
            return;
        }
        let size = window.size();
        window.set_minimized(true).unwrap();
        stage.until("it is minimised", |log| log.has(&EventKind::Minimized(true)));
        stage.app.handle().set_pace(Pace::Unlimited).unwrap();
        let began = stage.app.handle().now();
        for _ in 0..20 {
            assert!(stage.frame_with(|frame| frame.drawable(&window).is_none()));
        }
        assert!(stage.app.handle().now() - began > Duration::from_millis(40), "no display is that fast");

        stage.app.handle().set_pace(Pace::Display).unwrap();
        window.set_minimized(false).unwrap();
        let restored = stage.until_frame("it is drawable", |frame| frame.drawable(&window).map(|drawable| drawable.size()));
        assert_eq!(restored, size);
    }

    fn a_hidden_window_is_not_drawable(stage) {
        let window = stage.window.clone();
        if granted(stage, Capability::HideWindow, window.set_visible(false)) {
            assert!(stage.frame_with(|frame| frame.drawable(&window).is_none()));
            stage.until("it loses the focus", |log| log.has(&EventKind::Focused(false)));
            window.set_visible(true).unwrap();
            stage.until_frame("it needs a redraw", |frame| frame.needs_redraw(&window).then_some(()));
        }
    }

    fn a_window_can_wait_for_its_first_frame(stage) {
        let window = stage.app.create_window(Stage::options("slow").show_with_first_frame()).unwrap();
        stage.stall(Duration::from_millis(300));
        stage.catch_up();
        assert!(stage.window.is_focused() && !window.is_focused(), "it showed too soon");
        stage.adopt(&window);
    }

    fn the_hook_before_showing_sees_a_window_that_has_not_shown(stage) {
        let called = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&called);
        let options = Stage::options("hooked").before_show(move |window| {
            window.set_title("freewheel renamed").unwrap();
            flag.store(!window.is_focused() && window.handle().monitors().is_ok(), Ordering::SeqCst);
        });
        let _window = stage.app.create_window(options).unwrap();
        assert!(called.load(Ordering::SeqCst));
    }

    fn closing_releases_keys_and_refuses_further_calls(stage) {
        let window = stage.window.clone();
        stage.key(Code::KeyW, true);
        stage.until("the key is down", |log| !log.changes().is_empty());
        window.close();
        assert!(stage.frame_with(|frame| frame.drawable(&window).is_none() && frame.input().released(Code::KeyW)));
        assert!(window.is_closed() && !window.is_focused());
        assert!(matches!(window.set_title("late"), Err(Error::WindowClosed)));
        assert!(matches!(window.request_redraw(), Err(Error::WindowClosed)));
        assert!(matches!(stage.app.create_window(Stage::options("tool").owner(&window)), Err(Error::WindowClosed)));
    }

    fn bad_values_are_refused_by_name_and_harm_nothing(stage) {
        stage.tap(Code::KeyA);
        let (window, handle) = (&stage.window, stage.app.handle());
        let create = |options| handle.create_window(options).map(drop);
        for (result, cause) in [
            (create(WindowOptions::new("a\0b")), "NUL"),
            (create(WindowOptions::new("x".repeat(1025))), "limit is 1024"),
            (create(Stage::options("").size(PhysicalSize::new(0, 10))), "0x10"),
            (create(Stage::options("").size(LogicalSize::new(1e9, 10.0))), "16384"),
            (window.set_size(LogicalSize::new(f64::NAN, 10.0)), "NaN"),
            (window.set_title("\0"), "NUL"),
            (window.set_caret_area(PhysicalPosition::new(0, 1 << 20), PhysicalSize::new(1, 1)), "32767"),
            (handle.set_pace(Pace::Rate(0.0)), "0 Hz"),
            (handle.set_pace(Pace::Rate(f64::NAN)), "NaN Hz"),
            (handle.set_pace(Pace::Rate(1e6)), "1000000 Hz"),
            (handle.set_frames_in_flight(0), "not 0"),
        ] {
            assert!(matches!(&result, Err(Error::InvalidArgument(message)) if message.contains(cause)), "{result:?} should name {cause}");
        }
        assert_eq!(handle.pace(), Pace::Rate(200.0));
        stage.catch_up();
        assert_eq!(stage.log.changes(), [key_down(Code::KeyA), key_up(Code::KeyA)]);
    }

    fn there_is_a_monitor(stage) {
        let monitors = stage.app.handle().monitors().unwrap();
        assert!(!monitors.is_empty());
        assert!(monitors.iter().all(|monitor| monitor.size.width > 0 && monitor.scale > 0.0));
    }
}
