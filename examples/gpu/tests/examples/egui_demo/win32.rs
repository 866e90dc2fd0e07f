//! Text that is on no key, the modal loops, and UI Automation.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use freewheel_rig::{self as rig, Desktop, FrameLog, Gesture, NaiveWindow, Screen, Window, wait_until};
use windows::Win32::Foundation::{HWND, LPARAM};
use windows::Win32::UI::Input::KeyboardAndMouse::*;
use windows::Win32::UI::WindowsAndMessaging::{SendMessageW, WM_GETOBJECT};

use super::demo::{Demo, TITLE, pixels};

const GESTURES: [Gesture; 2] = [Gesture::Move, Gesture::SystemMenu];
/// The control would run a hundred frames in this time.
const HOLD: Duration = Duration::from_secs(1);
/// More than the pictures that can be on their way when a loop begins.
const PICTURES: usize = 8;

pub struct Accents;

impl Accents {
    pub fn enable() -> Self {
        Self
    }

    /// As an on-screen keyboard does, because Wine cannot load another layout.
    pub fn type_e_acute(&self, _: &Desktop) {
        let strokes = [KEYEVENTF_UNICODE, KEYEVENTF_UNICODE | KEYEVENTF_KEYUP].map(|flags| {
            let ki = KEYBDINPUT { wScan: 'é' as u16, dwFlags: flags, ..Default::default() };
            INPUT { r#type: INPUT_KEYBOARD, Anonymous: INPUT_0 { ki } }
        });
        // SAFETY: the size is that of the records.
        assert_eq!(unsafe { SendInput(&strokes, size_of::<INPUT>() as i32) }, 2);
    }
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn egui_keeps_animating_during_a_drag_and_a_menu() {
    let (desktop, screen) = (Desktop::take(), Screen::open());
    expect_a_naive_loop_to_freeze(&desktop);

    let demo = Demo::start(&desktop);
    let (window, hwnd) = (Window::find(&screen, TITLE), rig::find_window(TITLE));
    demo.expect_sleep();
    demo.click(&desktop, &window, &demo.button("Dancing Strings"));
    let strings =
        || demo.find("the strings", |widget| widget.role == "Window" && widget.label.ends_with("Strings"));
    strings();
    for gesture in GESTURES {
        let mut active = gesture.begin(&desktop, hwnd);
        active.keep_up(HOLD);
        let (strings, content) = (strings(), window.content());
        let (middle, start) = ((content.x + strings.centre.0, content.y + strings.centre.1), Instant::now());
        let mut seen = HashSet::new();
        wait_until(&format!("the strings to dance during {gesture:?}"), || {
            seen.insert(pixels(&screen, middle, 100));
            seen.len() >= PICTURES && demo.passes.count(start, Instant::now()) >= PICTURES
        });
        assert!(active.is_in_loop(), "{gesture:?} ended by itself");
        active.end();
    }
    window.close();
    demo.program.expect_success();
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_screen_readers_first_question_wakes_egui() {
    /// `UiaRootObjectId`.
    const ROOT_OBJECT: LPARAM = LPARAM(-25);
    let desktop = Desktop::take();
    let demo = Demo::start(&desktop);
    let hwnd = rig::find_window(TITLE);
    demo.expect_sleep();
    let asked = Instant::now();
    // SAFETY: the message carries only numbers.
    unsafe { SendMessageW(HWND(hwnd as _), WM_GETOBJECT, None, Some(ROOT_OBJECT)) };
    wait_until("a pass", || demo.passes.count(asked, Instant::now()) > 0);
    demo.expect_sleep();
    rig::request_close(hwnd);
    demo.program.expect_success();
}

fn expect_a_naive_loop_to_freeze(desktop: &Desktop) {
    static DONE: AtomicBool = AtomicBool::new(false);
    let frames = FrameLog::new();
    let log = frames.clone();
    let control = thread::spawn(move || {
        let window = NaiveWindow::new("naive control", 400, 300);
        while !DONE.load(Relaxed) {
            window.pump();
            log.record();
            thread::sleep(HOLD / 100);
        }
    });
    for gesture in GESTURES {
        let mut active = gesture.begin(desktop, rig::find_window("naive control"));
        let start = Instant::now();
        active.keep_up(HOLD);
        assert_eq!(frames.count(start, Instant::now()), 0, "{gesture:?} did not freeze the control");
        active.end();
    }
    DONE.store(true, Relaxed);
    control.join().unwrap();
}
