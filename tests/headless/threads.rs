//! Real threads beside the virtual clock.

use std::sync::mpsc;
use std::thread;
use std::time::Instant;

use freewheel::{Drawable, Error, EventKind, Handle, Pace, PhysicalSize};
use freewheel_rig::PATIENCE;

use crate::{millis, start};

#[test]
fn a_slow_render_thread_costs_no_virtual_time() {
    let (mut app, desktop, window) = start();
    desktop.set_patience(PATIENCE);
    let (to_renderer, drawables) = mpsc::channel::<Drawable>();
    thread::spawn(move || {
        for drawable in drawables {
            thread::sleep(millis(5));
            drawable.presented();
        }
    });
    for _ in 0..10 {
        let frame = app.next_frame().unwrap();
        assert_eq!((frame.time().raw_delta.as_micros(), frame.stats().renderer_timeouts), (16_666, 0));
        to_renderer.send(frame.drawable(&window).unwrap()).unwrap();
    }
}

#[test]
fn a_wish_from_another_thread_ends_an_on_demand_wait() {
    let (mut app, desktop, window) = start();
    desktop.set_patience(PATIENCE);
    app.handle().set_pace(Pace::OnDemand).unwrap();
    let (other, size) = (window.clone(), PhysicalSize::new(300, 200));
    thread::spawn(move || {
        thread::sleep(millis(20));
        other.set_size(size)
    });
    let began = Instant::now();
    assert_eq!(app.next_frame().unwrap().events()[0].kind, EventKind::Resized { size, scale: 1.0 });
    assert!(began.elapsed() < PATIENCE);
}

#[test]
fn frames_go_on_beside_a_closure_that_posts_itself_for_ever() {
    fn again(handle: Handle, count: u32) {
        assert!(count < 100_000, "no frame got a turn");
        _ = handle.clone().post_to_event_thread(move || again(handle, count + 1));
    }
    let (mut app, desktop, _window) = start();
    again(app.handle().clone(), 0);
    assert_eq!(app.next_frame().unwrap().time().raw_delta.as_micros(), 16_666);
    desktop.disconnect();
}

#[test]
fn a_closed_window_leaves_no_redraw_to_wait_for() {
    let (mut app, _desktop, window) = start();
    app.handle().set_pace(Pace::OnDemand).unwrap();
    window.request_redraw_at(app.handle().now() + millis(9_000)).unwrap();
    drop(window);
    app.next_frame().unwrap();
    assert!(matches!(app.next_frame(), Err(Error::EndlessWait)));
    assert!(app.handle().now().since_start() < millis(100));
}
