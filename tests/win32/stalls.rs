//! The window never depends on the app, and no call can deadlock the two.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use freewheel::{Code, Cursor, CursorIcon, Error, EventKind, Grab, PhysicalSize, RawMessage, RawMotionMode};
use freewheel_rig::{self as rig, Desktop, Gesture};
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use crate::game::{self, Game};
use crate::os;
use crate::support::{Stage, key_down, key_up};

desktop_tests! {
    fn the_window_of_a_hung_app_moves_answers_and_queues_its_input() {
        let desktop = Desktop::take();
        let game = Game::start();
        let (stall, began) = (game.stall(), Instant::now());
        let before = rig::window_rect(game.hwnd);
        let mut drag = Gesture::Move.begin(&desktop, game.hwnd);
        (0..10).for_each(|_| drag.step());
        rig::wait_until("the window moves", || rig::window_rect(game.hwnd).x > before.x + 20);
        drag.end();

        thread::sleep(Duration::from_secs(10).saturating_sub(began.elapsed()));
        assert!(!os::is_hung(game.hwnd));
        [Code::KeyH, Code::KeyI].into_iter().for_each(|code| desktop.tap(code));
        let held = Gesture::CloseHeld.begin(&desktop, game.hwnd);
        desktop.button(rig::Button::Left, false);
        rig::wait_until("the button is let go", || !held.is_in_loop());
        drop(held);
        assert!(game.frames.count(began, Instant::now()) <= 1, "the app was not hung");

        drop(stall);
        game.until("the close request arrives", |log| log.has(&EventKind::CloseRequested));
        let mut log = game.log();
        log.0.truncate(log.0.iter().position(|event| event.kind == EventKind::CloseRequested).unwrap());
        assert_eq!(log.changes(), [key_down(Code::KeyH), key_up(Code::KeyH), key_down(Code::KeyI), key_up(Code::KeyI)]);
        assert!(log.kinds().any(|kind| matches!(kind, EventKind::Moved(_))));
    }

    fn an_owned_message_box_on_the_app_thread_is_not_re_entered_and_returns_the_focus() {
        let desktop = Desktop::take();
        let (open, shown) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicUsize::new(0)));
        let game = Game::with(game::options(), {
            let (open, shown) = (Arc::clone(&open), Arc::clone(&shown));
            move |frame, window| {
                window.request_redraw_at(frame.time().start + Duration::from_millis(10)).unwrap();
                if open.swap(false, Ordering::SeqCst) {
                    os::message_box(os::hwnd(window));
                    shown.fetch_add(1, Ordering::SeqCst);
                }
            }
        });
        open.store(true, Ordering::SeqCst);
        rig::find_window(os::DIALOG_TITLE);
        let from = Instant::now();
        thread::sleep(Duration::from_secs(2));
        assert_eq!(game.frames.count(from, Instant::now()), 0);
        assert_eq!(game.window.handle().on_event_thread(|| 1).unwrap(), 1);

        game.dismiss_dialog(&desktop);
        game.until("the focus returns", |log| log.has(&EventKind::Focused(true)));
        desktop.tap(Code::KeyA);
        assert_eq!(game.catch_up(&desktop).changes(), [key_down(Code::KeyA), key_up(Code::KeyA)]);
        assert_eq!(shown.load(Ordering::SeqCst), 1);
    }

    fn four_threads_call_everything_under_the_apps_lock_during_a_resize() {
        let desktop = Desktop::take();
        let world = Arc::new(Mutex::new(()));
        let game = Game::with(game::options(), {
            let world = Arc::clone(&world);
            move |frame, window| {
                let _world = world.lock().unwrap();
                game::present(frame, window);
            }
        });
        let (window, before) = (&game.window, game.window.size());
        let mut drag = Gesture::Resize.begin(&desktop, game.hwnd);
        let (done, rounds) = (AtomicBool::new(false), AtomicUsize::new(0));
        let call_everything = || {
            let _world = world.lock().unwrap();
            let round = rounds.fetch_add(1, Ordering::SeqCst);
            window.set_title(format!("freewheel {round}"))?;
            window.set_cursor(if round % 2 == 0 { Cursor::Hidden } else { CursorIcon::Wait.into() })?;
            window.set_grab(Grab::Confined).and(window.set_raw_motion(RawMotionMode::Summed))?;
            window.set_text_input(round % 2 == 0).and(window.request_redraw())?;
            window.set_visible(true).and(window.set_minimized(false)).and(window.set_maximized(false))?;
            assert!(window.size().width > 0 && window.scale() > 0.0 && window.position().is_some());
            assert!(window.is_focused() && !window.is_minimized() && !window.is_maximized() && !window.is_closed());
            assert!(window.interaction().is_some() && os::hwnd(window) == game.hwnd);
            Ok::<(), Error>(())
        };
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    while !done.load(Ordering::SeqCst) {
                        call_everything().unwrap();
                        thread::yield_now();
                    }
                });
            }
            let grew = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                (0..15).for_each(|_| drag.step());
                rig::wait_until("the flood lets the drag through", || window.size().width > before.width + 60);
                drag.keep_up(Duration::from_secs(1));
            }));
            done.store(true, Ordering::SeqCst);
            grew.unwrap();
        });
        window.set_title("freewheel last").and(window.set_grab(Grab::Free)).unwrap();
        rig::wait_until("the last wish wins", || os::title(game.hwnd) == "freewheel last");
        drag.end();
    }

    fn setters_and_frames_do_not_wait_for_a_blocked_event_thread_and_calls_give_up() {
        let mut stage = Stage::native();
        let handle = stage.app.handle().clone();
        let (release, blocked) = mpsc::channel::<()>();
        handle.post_to_event_thread(move || blocked.recv().unwrap()).unwrap();
        stage.tap(Code::KeyA);
        stage.window.set_size(PhysicalSize::new(300, 200)).unwrap();
        (0..20).for_each(|_| stage.frame());

        let ran = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&ran);
        assert!(matches!(handle.on_event_thread(move || flag.store(true, Ordering::SeqCst)), Err(Error::Unresponsive)));
        release.send(()).unwrap();
        stage.catch_up();
        assert_eq!((stage.log.changes().len(), stage.window.size()), (2, PhysicalSize::new(300, 200)));
        assert!(!ran.load(Ordering::SeqCst), "a call that was given up on ran anyway");
    }

    fn the_message_hook_can_answer_swallow_and_panic() {
        let mut stage = Stage::native();
        let hook = |message: RawMessage| match message.id {
            WM_APP => Some(message.lparam + 1),
            WM_CLOSE => Some(0),
            WM_KEYDOWN if message.wparam == usize::from(b'P') => panic!("in the hook"),
            _ => None,
        };
        let window = stage.app.create_window(game::options().on_message(hook)).unwrap();
        stage.adopt(&window);
        assert_eq!(os::send(os::hwnd(&window), WM_APP, 0, 41), 42);
        os::send(os::hwnd(&window), WM_CLOSE, 0, 0);

        os::send(os::hwnd(&window), WM_KEYDOWN, b'P'.into(), 0x0019_0001);
        os::send(os::hwnd(&window), WM_KEYUP, b'P'.into(), 0xC019_0001_u32 as i32 as isize);
        assert!(matches!(stage.app.next_frame(), Err(Error::Panicked(message)) if message == "in the hook"));
        stage.catch_up();
        assert_eq!(stage.log.changes(), [key_down(Code::KeyP), key_up(Code::KeyP)]);
        assert!(!stage.log.has(&EventKind::CloseRequested));
    }

    fn a_closure_that_sends_a_message_does_not_have_the_next_run_inside_it() {
        let _desktop = Desktop::take();
        let (game, slow) = (Game::start(), Game::start());
        slow.window.handle().post_to_event_thread(|| thread::sleep(Duration::from_millis(500))).unwrap();
        thread::sleep(Duration::from_millis(100));
        let (first, order) = mpsc::channel();
        let (second, hwnd) = (first.clone(), slow.hwnd);
        game.window.handle().post_to_event_thread(move || first.send(os::send(hwnd, WM_NULL, 0, 0) + 1).unwrap()).unwrap();
        game.window.handle().on_event_thread(move || second.send(2).unwrap()).unwrap();
        assert_eq!(order.iter().collect::<Vec<_>>(), [1, 2]);
    }

    fn a_quit_message_is_a_request_to_close() {
        let mut stage = Stage::native();
        // SAFETY: it takes no pointer.
        stage.app.handle().on_event_thread(|| unsafe { PostQuitMessage(0) }).unwrap();
        stage.until("it asks to close", |log| log.has(&EventKind::CloseRequested));
        stage.catch_up();
    }
}
