//! The rig on Windows or Wine: each gesture is real, and freezes an ordinary loop.
#![cfg(windows)]

use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use freewheel_rig::*;

const FRAME_TIME: Duration = Duration::from_millis(8);
const HOLD: Duration = Duration::from_millis(400);

/// Runs a naive loop on another thread until its window is closed.
fn naive_loop(frames: FrameLog) -> (isize, thread::JoinHandle<()>) {
    let thread = thread::spawn(move || {
        let window = NaiveWindow::new("rig: naive", 400, 300);
        while !window.is_closed() {
            window.pump();
            frames.record();
            thread::sleep(FRAME_TIME);
        }
    });
    (find_window("rig: naive"), thread)
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_naive_loop_freezes_in_every_gesture_and_resumes_after_it() {
    let (desktop, frames) = (Desktop::take(), FrameLog::new());
    let (hwnd, thread) = naive_loop(frames.clone());
    for gesture in Gesture::ALL {
        let mut active = gesture.begin(&desktop, hwnd);
        let from = Instant::now();
        active.keep_up(HOLD);
        let to = Instant::now();
        active.end();
        assert_eq!(frames.count(from, to), 0, "{gesture:?}");
        wait_until("frames to resume", || frames.count(to, Instant::now()) > 3);
        assert!(!thread.is_finished(), "{gesture:?} closed the window");
    }
    request_close(hwnd);
    thread.join().unwrap();
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn drags_really_move_and_resize_the_window() {
    let desktop = Desktop::take();
    let (hwnd, thread) = naive_loop(FrameLog::new());
    for gesture in [Gesture::Move, Gesture::Resize, Gesture::KeyboardMove, Gesture::KeyboardSize] {
        let before = window_rect(hwnd);
        let mut active = gesture.begin(&desktop, hwnd);
        wait_until("the window to follow", || {
            active.step();
            thread::sleep(FRAME_TIME);
            window_rect(hwnd) != before
        });
        active.end();
        let after = window_rect(hwnd);
        let moves = matches!(gesture, Gesture::Move | Gesture::KeyboardMove);
        let changes = (after.x != before.x, after.width != before.width);
        assert_eq!(changes, (moves, !moves), "{gesture:?} went from {before:?} to {after:?}");
    }
    request_close(hwnd);
    thread.join().unwrap();
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn the_pointer_lands_on_the_pixel_and_held_keys_are_released_on_drop() {
    use windows_sys::Win32::Foundation::POINT;
    use windows_sys::Win32::UI::Input::KeyboardAndMouse::{GetAsyncKeyState, VK_LEFT, VK_LSHIFT};
    use windows_sys::Win32::UI::WindowsAndMessaging::GetCursorPos;

    let desktop = Desktop::take();
    let (hwnd, thread) = naive_loop(FrameLog::new());
    focus(hwnd);
    for x in 100..300 {
        desktop.pointer_to(x, 400 - x);
        thread::sleep(FRAME_TIME);
        let mut place = POINT::default();
        // SAFETY: `place` is writable.
        unsafe { GetCursorPos(&mut place) };
        assert_eq!((place.x, place.y), (x, 400 - x));
    }

    // SAFETY: the call takes only a number.
    let held = || [VK_LSHIFT, VK_LEFT].map(|key| unsafe { GetAsyncKeyState(key.into()) } < 0);
    desktop.key(Code::ShiftLeft, true);
    desktop.key(Code::ArrowLeft, true);
    wait_until("the keys to go down", || held() == [true; 2]);
    drop(desktop);
    wait_until("the keys to come up", || held() == [false; 2]);
    request_close(hwnd);
    thread.join().unwrap();
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn leaked_threads_and_their_handles_are_counted() {
    let _alone = Desktop::take();
    let (threads, handles) = (thread_count(), handle_count());
    let (stoppers, _leaked): (Vec<_>, Vec<_>) = (0..20)
        .map(|_| mpsc::channel::<()>())
        .map(|(stopper, stopped)| (stopper, thread::spawn(move || stopped.recv())))
        .unzip();
    // The threads of earlier tests may still be ending.
    assert!(thread_count() >= threads + 15 && handle_count() >= handles + 15);
    drop(stoppers);
    wait_until("the threads to end", || thread_count() <= threads);
}
