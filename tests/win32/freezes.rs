//! Frames and commands go on through every modal loop. The rig proves that each loop was entered.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use freewheel::{Code, EventKind, Interaction};
use freewheel_rig::{self as rig, Desktop, FrameLog, Gesture, NaiveWindow};

use crate::game::{self, Game};
use crate::os;

const HOLD: Duration = Duration::from_millis(1500);

/// A freeze lasts the whole hold. Noise lasts milliseconds.
const FROZEN: Duration = Duration::from_millis(750);

/// The control: one thread that pumps, draws and sleeps.
struct NaiveGame {
    hwnd: isize,
    frames: FrameLog,
    errands: Option<mpsc::Sender<fn(isize)>>,
    thread: Option<JoinHandle<()>>,
}

impl NaiveGame {
    fn start() -> Self {
        let (errands, todo) = mpsc::channel::<fn(isize)>();
        let frames = FrameLog::new();
        let log = frames.clone();
        let thread = thread::spawn(move || {
            let window = NaiveWindow::new("naive control", 400, 300);
            loop {
                window.pump();
                log.record();
                match todo.recv_timeout(Duration::from_millis(8)) {
                    Ok(errand) => errand(window.hwnd()),
                    Err(mpsc::RecvTimeoutError::Timeout) => {}
                    Err(mpsc::RecvTimeoutError::Disconnected) => return,
                }
            }
        });
        Self { hwnd: rig::find_window("naive control"), frames, errands: Some(errands), thread: Some(thread) }
    }
}

impl Drop for NaiveGame {
    fn drop(&mut self) {
        self.errands.take();
        if !thread::panicking() {
            self.thread.take().unwrap().join().unwrap();
        }
    }
}

fn longest_gap(frames: &FrameLog, during: impl FnOnce()) -> Duration {
    let from = Instant::now();
    during();
    frames.longest_gap(from, Instant::now())
}

fn frames_go_on_through(gesture: Gesture, interaction: Interaction) {
    let desktop = Desktop::take();
    let naive = NaiveGame::start();
    let mut active = gesture.begin(&desktop, naive.hwnd);
    let control = longest_gap(&naive.frames, || active.keep_up(HOLD));
    active.end();
    drop(naive);
    assert!(control > FROZEN, "the control did not freeze, so this proves nothing");

    let game = Game::start();
    let mut active = gesture.begin(&desktop, game.hwnd);
    game.until("the app hears of it", |log| log.has(&EventKind::InteractionStarted(interaction)));
    let timeouts = game.stats().kick_timeouts;
    let gap = longest_gap(&game.frames, || active.keep_up(HOLD));
    assert!(gap < FROZEN, "frames stopped for {gap:?}");
    assert_eq!(game.stats().kick_timeouts, timeouts, "a frame waited for a thread in a modal loop");

    game.window.set_title("freewheel meanwhile").unwrap();
    rig::wait_until("a wish gets through", || os::title(game.hwnd) == "freewheel meanwhile");
    let second = game.window.handle().create_window(game::options().visible(false)).unwrap();
    assert!(os::exists(os::hwnd(&second)) && active.is_in_loop());

    active.end();
    game.until("the app hears of the end", |log| log.has(&EventKind::InteractionEnded(interaction)));
    assert!(!game.catch_up(&desktop).has(&EventKind::CloseRequested));
    assert_eq!(game.window.interaction(), None);
}

desktop_tests! {
    fn frames_go_on_while_the_title_is_held_still() {
        frames_go_on_through(Gesture::TitleHeld, Interaction::Move);
    }

    fn frames_go_on_while_the_window_is_moved() {
        frames_go_on_through(Gesture::Move, Interaction::Move);
    }

    fn frames_go_on_while_the_window_is_resized() {
        frames_go_on_through(Gesture::Resize, Interaction::Resize);
    }

    fn frames_go_on_while_close_is_held() {
        frames_go_on_through(Gesture::CloseHeld, Interaction::Hold);
    }

    fn frames_go_on_while_the_right_button_is_held_on_the_title() {
        frames_go_on_through(Gesture::TitleRightHeld, Interaction::Hold);
    }

    fn frames_go_on_while_the_system_menu_is_open() {
        frames_go_on_through(Gesture::SystemMenu, Interaction::Menu);
    }

    fn frames_go_on_while_the_keyboard_moves_the_window() {
        frames_go_on_through(Gesture::KeyboardMove, Interaction::Move);
    }

    fn frames_go_on_while_the_keyboard_sizes_the_window() {
        frames_go_on_through(Gesture::KeyboardSize, Interaction::Resize);
    }

    fn frames_go_on_while_the_event_thread_shows_a_message_box() {
        let desktop = Desktop::take();
        let naive = NaiveGame::start();
        naive.errands.as_ref().unwrap().send(os::message_box).unwrap();
        let dialog = rig::find_window(os::DIALOG_TITLE);
        assert!(longest_gap(&naive.frames, || thread::sleep(HOLD)) > FROZEN, "the control did not freeze");
        rig::request_close(dialog);
        drop(naive);

        let game = Game::start();
        let (hwnd, answered) = (game.hwnd, Arc::new(AtomicBool::new(false)));
        let flag = Arc::clone(&answered);
        let show = move || {
            os::message_box(hwnd);
            flag.store(true, Ordering::SeqCst);
        };
        game.window.handle().post_to_event_thread(show).unwrap();
        rig::find_window(os::DIALOG_TITLE);
        assert!(longest_gap(&game.frames, || thread::sleep(HOLD)) < FROZEN);
        game.window.handle().create_window(game::options().visible(false)).unwrap();
        assert!(!answered.load(Ordering::SeqCst), "the box was not open all that time");
        game.dismiss_dialog(&desktop);
        rig::wait_until("the closure returns", || answered.load(Ordering::SeqCst));
    }

    fn the_system_menu_still_works() {
        let desktop = Desktop::take();
        let game = Game::start();
        let menu = Gesture::SystemMenu.begin(&desktop, game.hwnd);
        desktop.tap(Code::KeyC);
        game.until("it asks to close", |log| log.has(&EventKind::CloseRequested));
        menu.end();
        assert!(os::is_visible(game.hwnd), "a request is only a request");
    }

    fn a_window_opens_while_another_is_dragged() {
        let desktop = Desktop::take();
        let game = Game::start();
        let drag = Gesture::Move.begin(&desktop, game.hwnd);
        let second = game.window.handle().create_window(game::options()).unwrap();
        assert!(os::is_visible(os::hwnd(&second)));
        drop(drag);
    }
}
