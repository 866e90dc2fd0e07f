//! Shutdown, in every order and at the worst moments.

use std::any::Any;
use std::panic;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use freewheel::{App, Error, Pace, Window};
use freewheel_rig::{self as rig, Desktop, Gesture};
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use crate::{game, os};

/// Tells when an event thread has really ended, by a value that it holds until then.
struct Watch(std::sync::Weak<()>);

impl Watch {
    fn on(app: &App) -> Self {
        thread_local!(static LIFE: Arc<()> = Arc::new(()));
        Self(app.handle().on_event_thread(|| LIFE.with(Arc::downgrade)).unwrap())
    }

    #[track_caller]
    fn await_end(&self) {
        rig::wait_until("the event thread ends", || self.0.strong_count() == 0);
    }
}

/// A program's parts, which it drops in the order that `seed` picks. The window must outlive its surface.
fn end_in_some_order(mut app: App, window: Window, mut seed: usize) {
    let hwnd = os::hwnd(&window);
    let frame = app.next_frame().unwrap();
    let (drawable, handle) = (frame.drawable(&window), frame.handle().clone());
    let surface =
        softbuffer::Surface::new(&softbuffer::Context::new(window.clone()).unwrap(), window.clone());
    let mut parts: Vec<Box<dyn Any + Send>> = vec![
        Box::new(surface.unwrap()),
        Box::new(app),
        Box::new(window),
        Box::new(drawable),
        Box::new(handle),
    ];
    let mut surface_lives = true;
    while !parts.is_empty() {
        assert!(!surface_lives || os::exists(hwnd), "the window went before its surface");
        let index = seed % parts.len();
        seed /= parts.len();
        surface_lives &= index != 0;
        let part = parts.remove(index);
        match seed % 3 {
            0 => drop(part),
            1 => thread::spawn(|| drop(part)).join().unwrap(),
            // Unwinds as a panic does, without the message.
            _ => drop(panic::catch_unwind(panic::AssertUnwindSafe(move || {
                let _dropped_on_the_way = part;
                panic::resume_unwind(Box::new(()))
            }))),
        }
    }
    rig::wait_until("the window is destroyed", || !os::exists(hwnd));
}

fn start() -> (App, Window, Watch) {
    let app = App::new().unwrap();
    app.handle().set_pace(Pace::Rate(500.0)).unwrap();
    let (window, watch) = (app.create_window(game::options()).unwrap(), Watch::on(&app));
    (app, window, watch)
}

desktop_tests! {
    fn an_app_ends_in_every_drop_order() {
        let _desktop = Desktop::take();
        for seed in 0..480 {
            let (app, window, watch) = start();
            end_in_some_order(app, window, seed);
            watch.await_end();
        }
    }

    fn an_app_ends_in_the_middle_of_every_modal_loop() {
        let desktop = Desktop::take();
        for (seed, gesture) in (0..).step_by(37).zip(Gesture::ALL.repeat(3)) {
            let (mut app, window, watch) = start();
            game::present(&app.next_frame().unwrap(), &window);
            let mut active = gesture.begin(&desktop, os::hwnd(&window));
            active.keep_up(Duration::from_millis(seed as u64 % 50));
            end_in_some_order(app, window, seed);
            // The user has not let go.
            watch.await_end();
            drop(active);
        }
    }

    fn an_app_ends_with_a_message_box_open() {
        let _desktop = Desktop::take();
        for owned in [true, false] {
            let (app, window, watch) = start();
            let owner = if owned { os::hwnd(&window) } else { 0 };
            app.handle().post_to_event_thread(move || os::message_box(owner)).unwrap();
            rig::find_window(os::DIALOG_TITLE);
            drop((window, app));
            watch.await_end();
        }
    }

    fn a_hidden_window_enters_no_modal_loop_that_nobody_could_end() {
        let _desktop = Desktop::take();
        let game = game::Game::start();
        game.window.set_visible(false).unwrap();
        rig::wait_until("it is hidden", || !os::is_visible(game.hwnd));
        for (command, detail) in [(SC_MOUSEMENU + HTSYSMENU, 0), (SC_KEYMENU, b' '), (SC_MOVE, 0), (SC_SIZE, 0)] {
            os::post(game.hwnd, WM_SYSCOMMAND, command as usize, detail.into());
            game.window.handle().on_event_thread(|| ()).unwrap();
            assert_eq!((game.window.interaction(), rig::modal_loop(game.hwnd)), (None, None));
        }
    }

    fn closing_ends_a_drag_at_once_and_keeps_the_handle_valid() {
        let desktop = Desktop::take();
        let (_app, window, _) = start();
        let hwnd = os::hwnd(&window);
        let drag = Gesture::Move.begin(&desktop, hwnd);
        window.close();
        rig::wait_until("it is hidden and the loop is over", || !os::is_visible(hwnd) && !drag.is_in_loop());
        assert!(os::exists(hwnd));
    }

    fn a_panic_in_run_is_passed_on_after_the_window_has_gone() {
        let _desktop = Desktop::take();
        let (sender, hwnd) = mpsc::channel();
        let outcome = panic::catch_unwind(|| {
            freewheel::run(|app| -> freewheel::Result<()> {
                let window = app.create_window(game::options())?;
                sender.send(os::hwnd(&window)).unwrap();
                panic!("in the game");
            })
        });
        assert_eq!(outcome.unwrap_err().downcast_ref(), Some(&"in the game"));
        let hwnd = hwnd.recv().unwrap();
        rig::wait_until("the window is destroyed", || !os::exists(hwnd));
    }

    fn an_owned_window_holds_its_owner() {
        let _desktop = Desktop::take();
        let (app, owner, _) = start();
        let tool = app.create_window(game::options().owner(&owner)).unwrap();
        let hwnds = [os::hwnd(&owner), os::hwnd(&tool)];
        drop(owner);
        app.handle().on_event_thread(|| ()).unwrap();
        assert_eq!(hwnds.map(os::exists), [true; 2]);
        drop(tool);
        app.handle().on_event_thread(|| ()).unwrap();
        assert_eq!(hwnds.map(os::exists), [false; 2]);
    }

    fn a_window_that_other_code_destroys_counts_as_closed() {
        let _desktop = Desktop::take();
        let (mut app, window, _) = start();
        let hwnd = os::hwnd(&window);
        // SAFETY: this runs on the window's thread, and no surface is made on it.
        app.handle().on_event_thread(move || unsafe { DestroyWindow(hwnd as _) }).unwrap();
        assert!(matches!(window.set_title("gone"), Err(Error::WindowClosed)));
        assert!(app.next_frame().unwrap().drawable(&window).is_none());
    }

    fn eight_threads_each_make_twenty_apps_and_leak_nothing() {
        let _desktop = Desktop::take();
        let churn = |rounds| {
            thread::scope(|scope| {
                for _ in 0..8 {
                    scope.spawn(|| {
                        for _ in 0..rounds {
                            let (mut app, window, watch) = start();
                            game::present(&app.next_frame().unwrap(), &window);
                            drop((window, app));
                            watch.await_end();
                        }
                    });
                }
            });
        };
        // The first round starts what the system keeps for the whole process.
        churn(1);
        thread::sleep(Duration::from_millis(500));
        let (threads, handles) = (rig::thread_count(), rig::handle_count());
        churn(20);
        // The system's thread pool comes and goes by a few. A leak would leave 160.
        rig::wait_until("threads and handles are back", || rig::thread_count() <= threads + 4 && rig::handle_count() <= handles + 16);
    }
}
