//! Other threads, closures on the event thread, and panics.

use std::sync::mpsc;
use std::thread;

use freewheel::{App, Code, Drawable, Error, Event, EventKind, Handle, PhysicalSize, Window};

use crate::support::{Stage, key_down, key_up};

const _: () = {
    const fn shared<T: Clone + Send + Sync + 'static>() {}
    const fn sent<T: Send + 'static>() {}
    (shared::<Handle>(), shared::<Window>(), shared::<Event>(), sent::<Drawable>(), sent::<App>()).0
};

conformance! {
    fn a_flood_of_wakes_and_wishes_merges_and_the_last_wins(stage) {
        let window = stage.window.clone();
        thread::scope(|scope| {
            for worker in 0..4 {
                let window = &window;
                scope.spawn(move || {
                    for step in 0..12_500 {
                        window.handle().wake();
                        window.set_size(PhysicalSize::new(200 + worker, 200 + step % 100)).unwrap();
                    }
                });
            }
        });
        stage.frame();
        assert_eq!(stage.log.count(&EventKind::Woken), 1);

        let last = PhysicalSize::new(444, 333);
        window.set_size(last).unwrap();
        window.handle().wake();
        stage.frame();
        assert_eq!(stage.log.count(&EventKind::Woken), 2);
        stage.until("the last size holds", |_| window.size() == last);
    }

    fn any_thread_can_open_and_drop_a_window(stage) {
        let handle = stage.app.handle().clone();
        let window = thread::spawn(move || handle.create_window(Stage::options("worker"))).join().unwrap().unwrap();
        assert!(stage.frame_with(|frame| frame.drawable(&window).is_some()));
        thread::spawn(move || drop(window)).join().unwrap();
        stage.flush_wishes();
    }

    fn closures_run_in_order_and_may_call_back(stage) {
        let handle = stage.app.handle().clone();
        let (sender, order) = mpsc::channel();
        for number in 0..3 {
            let sender = sender.clone();
            handle.post_to_event_thread(move || sender.send(number).unwrap()).unwrap();
        }
        let inner = handle.clone();
        let nested = handle.on_event_thread(move || {
            sender.send(3).unwrap();
            inner.create_window(Stage::options("nested")).and(inner.on_event_thread(|| 42))
        });
        assert_eq!(nested.unwrap().unwrap(), 42);
        assert_eq!(order.iter().collect::<Vec<_>>(), [0, 1, 2, 3]);
    }

    fn a_panic_on_the_event_thread_is_an_error_and_loses_no_input(stage) {
        let handle = stage.app.handle().clone();
        let names = |result: Result<(), Error>, cause| matches!(result, Err(Error::Panicked(message)) if message == cause);
        stage.tap(Code::KeyA);
        assert!(names(handle.on_event_thread(|| panic!("waited for")), "waited for"));
        let options = Stage::options("doomed").before_show(|_| panic!("in a hook"));
        assert!(names(handle.create_window(options).map(drop), "in a hook"));

        handle.post_to_event_thread(|| panic!("{}", "posted")).unwrap();
        stage.flush_wishes();
        assert!(names(stage.app.next_frame().map(drop), "posted"));
        stage.catch_up();
        assert_eq!(stage.log.changes(), [key_down(Code::KeyA), key_up(Code::KeyA)]);
    }

    fn a_window_outlives_its_app_and_belongs_to_no_other(stage) {
        let other = if stage.is_headless() { freewheel::Headless::start().unwrap().0 } else { App::new().unwrap() };
        let window = other.create_window(Stage::options("orphan")).unwrap();
        drop(other);
        window.set_size(PhysicalSize::new(250, 250)).unwrap();
        assert_eq!(window.handle().on_event_thread(|| 7).unwrap(), 7);

        assert!(stage.frame_with(|frame| frame.drawable(&window).is_none()));
        assert!(matches!(stage.app.handle().set_pace_window(Some(&window)), Err(Error::InvalidArgument(_))));
    }
}
