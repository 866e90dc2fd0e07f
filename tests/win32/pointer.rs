//! The kick, floods of motion, the capture and the cursor.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use freewheel::{
    Button, Code, Cursor, CursorIcon, CursorImage, Event, EventKind, Grab, Image, Pace, PhysicalPosition,
    PhysicalSize, RawMessage, RawMotionMode, Vector,
};
use freewheel_rig::{self as rig, Desktop, Gesture};
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use crate::game::{self, Game};
use crate::os;
use crate::support::Stage;

fn lock(game: &Game, desktop: &Desktop) {
    let (x, y) = rig::client_rect(game.hwnd).center();
    desktop.pointer_to(x, y);
    game.window.set_grab(Grab::Locked).unwrap();
    rig::wait_until("the cursor is held", || os::cursor_limits().width == 1);
    thread::sleep(Duration::from_millis(200));
}

desktop_tests! {
    fn input_queued_before_a_kick_is_in_its_frame_unless_a_timeout_is_counted() {
        let mut stage = Stage::native();
        stage.find_content();
        stage.window.set_grab(Grab::Locked).unwrap();
        stage.flush_wishes();
        stage.stall(Duration::from_millis(200));
        stage.catch_up();

        let (mut sent, mut punctual) = (0.0, 0);
        let mut timeouts = stage.frame_with(|frame| frame.stats().kick_timeouts);
        stage.log.0.clear();
        let deadline = Instant::now() + rig::PATIENCE;
        while punctual < 100 {
            assert!(Instant::now() < deadline, "only {punctual} kicks were answered in time");
            stage.nudge(1, 0);
            sent += 1.0;
            stage.app.kick();
            let counted = stage.frame_with(|frame| frame.stats().kick_timeouts);
            if counted == std::mem::replace(&mut timeouts, counted) {
                assert_eq!(stage.log.raw_motion().x, sent);
                punctual += 1;
            }
        }
    }

    fn motion_waits_for_the_kick_while_frames_flow_and_wakes_the_thread_when_they_stop() {
        let desktop = Desktop::take();
        let singly = Arc::new(AtomicUsize::new(0));
        let count = Arc::clone(&singly);
        let spy = move |message: RawMessage| {
            count.fetch_add(usize::from(message.id == WM_INPUT), Ordering::SeqCst);
            None
        };
        let game = Game::with(game::options().on_message(spy), game::present);
        game.window.set_raw_motion(RawMotionMode::EverySample).unwrap();
        lock(&game, &desktop);
        let before = game.catch_up(&desktop).raw_motion().x;

        let stall = game.stall();
        thread::sleep(Duration::from_millis(300));
        let sent = game.window.handle().now();
        desktop.pointer_by(1, 0);
        thread::sleep(Duration::from_secs(1));
        drop(stall);
        let log = game.catch_up(&desktop);
        let last = log.0.iter().rfind(|event| matches!(event.kind, EventKind::RawMotion(_))).unwrap();
        assert!(last.time - sent < Duration::from_millis(700), "the move waited for a frame");

        singly.store(0, Ordering::SeqCst);
        (0..2000).for_each(|_| desktop.pointer_by(1, 0));
        assert_eq!(game.catch_up(&desktop).raw_motion().x - before, 2001.0);
        assert!(singly.load(Ordering::SeqCst) < 1000, "most reports should be read in bulk");
    }

    fn a_flood_of_8000_moves_a_second_sums_exactly_with_its_clicks_in_place() {
        const MOVES: u32 = 24_000;
        const CLICK_EVERY: u32 = 1000;
        let desktop = Desktop::take();
        let game = Game::start();
        lock(&game, &desktop);
        let skip = game.catch_up(&desktop).0.len();

        let began = Instant::now();
        for sent in 1..=MOVES {
            desktop.pointer_by(1, -2);
            if sent % CLICK_EVERY == 0 {
                desktop.click(rig::Button::Left);
            }
            if sent % 8 == 0 {
                thread::sleep((Duration::from_micros(125) * sent).saturating_sub(began.elapsed()));
            }
        }
        assert!(game.frames.longest_gap(began, Instant::now()) < Duration::from_millis(750));
        let log = game.catch_up(&desktop);

        let (mut travelled, mut clicks) = (Vector::default(), Vec::new());
        for event in &log.0[skip..] {
            match event.kind {
                EventKind::RawMotion(delta) => travelled += delta,
                EventKind::Button(button) => clicks.push((travelled.x as u32, button.pressed)),
                _ => {}
            }
        }
        assert_eq!(travelled, Vector { x: MOVES.into(), y: -2.0 * f64::from(MOVES) });
        let places = (1..=MOVES / CLICK_EVERY).map(|click| click * CLICK_EVERY);
        assert_eq!(clicks, places.flat_map(|place| [(place, true), (place, false)]).collect::<Vec<_>>());
    }

    fn clicks_that_pile_up_with_raw_motion_do_not_overtake_the_wheel() {
        let desktop = Desktop::take();
        let game = Game::start();
        lock(&game, &desktop);
        let skip = game.catch_up(&desktop).0.len();
        let (release, blocked) = mpsc::channel::<()>();
        game.window.handle().post_to_event_thread(move || _ = blocked.recv()).unwrap();
        for _ in 0..5 {
            desktop.wheel(0, 1);
            desktop.click(rig::Button::Left);
        }
        drop(release);
        game.until("every click arrives", |log| log.changes().len() == 10);
        let letter = |event: &Event| match event.kind {
            EventKind::Wheel { .. } => Some('w'),
            EventKind::Button(_) => Some('b'),
            _ => None,
        };
        assert_eq!(game.log().0[skip..].iter().filter_map(letter).collect::<String>(), "wbb".repeat(5));
    }

    fn with_raw_motion_and_a_free_cursor_only_clicks_on_the_content_count_and_only_once() {
        let desktop = Desktop::take();
        let game = Game::start();
        game.window.set_raw_motion(RawMotionMode::Summed).unwrap();
        game.await_frames(5);
        Gesture::TitleHeld.begin(&desktop, game.hwnd).end();
        let (x, y) = rig::client_rect(game.hwnd).center();
        desktop.pointer_to(x, y);
        game.catch_up(&desktop);
        for _ in 0..10 {
            desktop.key(Code::ShiftLeft, true);
            desktop.click(rig::Button::Right);
            desktop.key(Code::ShiftLeft, false);
        }
        let (shift, right) = (Code::ShiftLeft.into(), Button::Right.into());
        let shift_click = [(shift, true), (right, true), (right, false), (shift, false)];
        assert_eq!(game.catch_up(&desktop).changes(), shift_click.repeat(10));
    }

    fn a_drag_that_leaves_the_window_reports_until_its_release() {
        let mut stage = Stage::native();
        stage.window.set_position(PhysicalPosition::new(300, 300)).unwrap();
        stage.flush_wishes();
        let (left, top) = stage.find_content();
        stage.button(Button::Left, true);
        stage.until("the button is down", |log| !log.changes().is_empty());
        stage.point_at((left - 100, top - 100));
        stage.until("it reports from outside", |log| log.pointer() == Some(PhysicalPosition::new(-100.0, -100.0)));
        stage.catch_up();
        assert!(!stage.log.has(&EventKind::PointerLeft));
        stage.button(Button::Left, false);
        stage.until("it has left", |log| log.released(Button::Left) && log.has(&EventKind::PointerLeft));
    }

    fn a_button_is_released_when_something_takes_the_capture() {
        let mut stage = Stage::native();
        stage.find_content();
        stage.button(Button::Left, true);
        stage.until("the button is down", |log| !log.changes().is_empty());
        os::send(os::hwnd(&stage.window), WM_CANCELMODE, 0, 0);
        stage.until("it is released", |log| log.released(Button::Left));
        assert!(stage.log.kinds().any(|kind| matches!(kind, EventKind::Button(button) if button.synthetic)));
    }

    fn the_capture_ends_with_the_last_release_even_if_its_message_claims_another_button() {
        const BOTH: usize = 0b11;
        let stage = Stage::native();
        let hwnd = os::hwnd(&stage.window);
        os::send(hwnd, WM_LBUTTONDOWN, BOTH, 0);
        assert_eq!(rig::modal_loop(hwnd), Some(rig::ModalLoop::Capture));
        os::send(hwnd, WM_LBUTTONUP, BOTH, 0);
        assert_eq!(rig::modal_loop(hwnd), None);
    }

    fn a_button_whose_release_will_not_come_is_released_and_frees_the_capture() {
        let mut stage = Stage::native();
        let (window, _focused) = (stage.window.clone(), stage.open("other"));
        let hwnd = os::hwnd(&window);
        let is_hidden = || window.set_visible(false).unwrap();
        let was_hidden_already = || ();
        for cause in [&is_hidden as &dyn Fn(), &was_hidden_already] {
            stage.log.0.clear();
            os::send(hwnd, WM_LBUTTONDOWN, 1, 0);
            cause();
            stage.until("it is released", |log| log.released(Button::Left) && rig::modal_loop(hwnd).is_none());
        }
    }

    fn confinement_follows_the_window_and_the_focus() {
        let mut stage = Stage::native();
        let hwnd = os::hwnd(&stage.window);
        let (free, confined) = (os::cursor_limits(), || os::cursor_limits() == rig::client_rect(hwnd));
        stage.window.set_grab(Grab::Confined).unwrap();
        rig::wait_until("it is confined", confined);
        let other = stage.open("other");
        rig::wait_until("it is free", || os::cursor_limits() == free);
        stage.dismiss(other);
        rig::wait_until("it is confined again", confined);
        stage.window.set_position(PhysicalPosition::new(333, 222)).unwrap();
        stage.flush_wishes();
        rig::wait_until("it follows", confined);
        stage.window.close();
        rig::wait_until("it is free for good", || os::cursor_limits() == free);
    }

    fn a_grab_that_is_lifted_as_it_begins_comes_back_with_the_mouse_at_rest() {
        let stage = Stage::native();
        stage.window.set_grab(Grab::Confined).unwrap();
        // SAFETY: no rectangle means no limit.
        stage.app.handle().post_to_event_thread(|| _ = unsafe { ClipCursor(std::ptr::null()) }).unwrap();
        stage.flush_wishes();
        rig::wait_until("it is confined", || os::cursor_limits() == rig::client_rect(os::hwnd(&stage.window)));
    }

    fn a_lock_that_another_program_lifts_comes_back() {
        let desktop = Desktop::take();
        let game = Game::start();
        lock(&game, &desktop);
        // SAFETY: no rectangle means no limit.
        unsafe { ClipCursor(std::ptr::null()) };
        desktop.pointer_by(5, 5);
        rig::wait_until("the cursor is held again", || os::cursor_limits().width == 1);
    }

    fn a_sent_focus_without_the_foreground_grabs_nothing() {
        let mut stage = Stage::native();
        let _other = stage.open("other");
        let free = os::cursor_limits();
        stage.window.set_grab(Grab::Locked).unwrap();
        os::send(os::hwnd(&stage.window), WM_SETFOCUS, 0, 0);
        stage.flush_wishes();
        assert!(!stage.window.is_focused() && os::cursor_limits() == free);
    }

    fn the_cursor_changes_under_a_still_pointer() {
        let mut stage = Stage::native();
        stage.app.handle().set_pace(Pace::OnDemand).unwrap();
        stage.find_content();
        let shown = |cursor: Cursor| {
            let window = stage.window.clone();
            thread::spawn(move || window.set_cursor(cursor)).join().unwrap().unwrap();
            stage.app.handle().on_event_thread(os::cursor).unwrap()
        };
        assert_eq!(shown(CursorIcon::Text.into()), os::system_cursor(IDC_IBEAM));
        assert_eq!(shown(Cursor::Hidden), 0);
        let image = CursorImage::new(Image::new(&[255; 16], PhysicalSize::new(2, 2)).unwrap(), PhysicalPosition::new(0, 0)).unwrap();
        assert!(![0, os::system_cursor(IDC_IBEAM), os::system_cursor(IDC_ARROW)].contains(&shown(image.into())));
    }

    fn the_cursor_is_never_locked_on_a_window_that_covers_ours() {
        let mut stage = Stage::native();
        let (x, y) = rig::client_rect(os::hwnd(&stage.window)).center();
        let options = Stage::options("overlay").size(PhysicalSize::new(120, 60)).decorated(false);
        let overlay = stage.app.create_window(options.position(PhysicalPosition::new(x - 60, y - 30))).unwrap();
        overlay.set_always_on_top(true).and(stage.window.request_focus()).unwrap();
        stage.until("the focus is back", |_| !overlay.is_focused());
        stage.point_at((x, y));
        stage.window.set_grab(Grab::Locked).unwrap();
        stage.until("the cursor is held", |_| os::cursor_limits().width == 1);
        let held = os::cursor_limits();
        assert!(held.x.abs_diff(x) > 60 || held.y.abs_diff(y) > 30, "it is held at {held:?}");
    }

    fn a_faked_press_whose_release_went_to_the_window_in_front_comes_up_by_itself() {
        let mut stage = Stage::native();
        let hwnd = os::hwnd(&stage.window);
        os::send(hwnd, WM_KILLFOCUS, 0, 0);
        os::send(hwnd, WM_RBUTTONDOWN, 0x02, 0);
        stage.until("it is up", |log| log.released(Button::Right) && rig::modal_loop(hwnd).is_none());
    }

    fn of_two_presses_around_a_change_of_focus_only_the_real_one_stays_down() {
        let mut stage = Stage::native();
        let hwnd = os::hwnd(&stage.window);
        stage.find_content();
        stage.button(Button::Left, true);
        stage.until("it is down", |log| !log.changes().is_empty());
        stage.app.handle().on_event_thread(move || {
            os::post(hwnd, WM_MBUTTONDOWN, 0x11, 0);
            [WM_KILLFOCUS, WM_SETFOCUS].into_iter().for_each(|change| _ = os::send(hwnd, change, 0, 0));
        }).unwrap();
        stage.until("the stale one is up", |log| log.released(Button::Middle));
        assert_eq!(rig::modal_loop(hwnd), Some(rig::ModalLoop::Capture));
        stage.button(Button::Left, false);
        stage.until("the capture ends", |_| rig::modal_loop(hwnd).is_none());
    }

    fn the_click_that_brings_the_focus_stays_down_for_as_long_as_it_is_held() {
        let mut stage = Stage::native();
        let (left, top) = stage.find_content();
        let other = stage.app.create_window(Stage::options("other").position(PhysicalPosition::new(left + 500, top))).unwrap();
        stage.adopt(&other);
        stage.button(Button::Left, true);
        stage.until("it is down", |log| !log.changes().is_empty());
        stage.stall(Duration::from_millis(200));
        stage.catch_up();
        assert!(stage.window.is_focused());
        assert_eq!(stage.log.changes(), [(Button::Left.into(), true)]);
    }

    fn a_faked_menu_that_keeps_the_capture_in_our_name_releases_the_buttons() {
        let mut stage = Stage::native();
        let hwnd = os::hwnd(&stage.window);
        stage.find_content();
        stage.button(Button::Middle, true);
        stage.until("it is down", |log| !log.changes().is_empty());
        os::send(hwnd, WM_ENTERMENULOOP, 1, 0);
        stage.until("it is released", |log| log.released(Button::Middle));
        assert_eq!(rig::modal_loop(hwnd), Some(rig::ModalLoop::Capture), "the menu would have closed");
        os::send(hwnd, WM_EXITMENULOOP, 1, 0);
    }
}
