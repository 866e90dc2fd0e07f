//! The animation goes on in every loop, and leaves the host its share of the thread.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use freewheel::{Animator, Pace};
use freewheel_rig::{Code, Desktop, Gesture, focus, wait_until};
use windows_sys::Win32::Foundation::HWND;
use windows_sys::Win32::UI::WindowsAndMessaging::{SW_MINIMIZE, SetParent, ShowWindow};

use crate::host::Host;

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn windows_are_painted_in_every_gesture_while_the_hosts_own_loop_stands_still() {
    let (desktop, host) = (Desktop::take(), Host::new(4));
    let _animator = host.animate(Pace::Rate(120.0));
    let (paints, turns) = (&host.tally.paints, &host.turns);
    host.with_user(|hwnd| {
        for gesture in Gesture::ALL {
            let mut active = gesture.begin(&desktop, hwnd);
            let from = Instant::now();
            wait_until(&format!("paints during {gesture:?}"), || {
                active.keep_up(Duration::from_millis(50));
                paints.count(from, Instant::now()) >= 30
            });
            assert_eq!(turns.count(from, Instant::now()), 0, "{gesture:?} did not freeze the naive loop");
            active.end();
        }
    });
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn at_full_speed_the_user_can_still_let_go_of_a_button_and_leave_a_menu() {
    let (desktop, host) = (Desktop::take(), Host::new(16));
    let _animator = host.animate(Pace::Unlimited);
    let paints = &host.tally.paints;
    host.with_user(|hwnd| {
        for gesture in [Gesture::CloseHeld, Gesture::SystemMenu] {
            let active = gesture.begin(&desktop, hwnd);
            let from = Instant::now();
            wait_until("paints", || paints.count(from, Instant::now()) >= 30);
            active.end();
        }
    });
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn sixteen_windows_at_full_speed_all_paint_and_keys_and_timers_arrive() {
    let (desktop, host) = (Desktop::take(), Host::new(16));
    let _animator = host.animate(Pace::Unlimited);
    host.start_timer(10);
    host.with_user(|hwnd| {
        focus(hwnd);
        (0..50).for_each(|_| desktop.tap(Code::KeyA));
    });
    let (tally, timers) = (&host.tally, host.tally.timers.get());
    host.run_until(|| {
        tally.keys.get() == 50 && tally.timers.get() > timers + 20 && tally.updates.get() >= 300
    });
    assert!(host.worst_paint_share() >= 0.99, "{}", host.worst_paint_share());
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_window_that_never_validates_stops_neither_the_animation_nor_its_neighbours() {
    let (desktop, host) = (Desktop::take(), Host::new(4));
    host.tally.never_validate.set(true);
    let _animator = host.animate(Pace::Unlimited);
    host.with_user(|hwnd| {
        focus(hwnd);
        desktop.tap(Code::KeyA);
    });
    host.run_until(|| host.tally.keys.get() == 1 && host.tally.updates.get() >= 300);
    assert!(host.worst_paint_share() >= 0.99, "{}", host.worst_paint_share());
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn frames_are_numbered_never_early_and_stop_while_paused() {
    let (_alone, host) = (Desktop::take(), Host::new(1));
    let frames = Rc::new(RefCell::new(Vec::new()));
    let (log, count) = (Rc::clone(&frames), || frames.borrow().len());
    let animator = Animator::start(Pace::Rate(100.0), move |time| log.borrow_mut().push(time)).unwrap();
    host.run_until(|| count() == 21);
    // The first frame may itself be half a period late.
    assert!(frames.borrow()[20].start - frames.borrow()[0].start >= Duration::from_millis(195));

    let pause = Duration::from_millis(300);
    animator.pause();
    host.run_for(pause);
    assert_eq!(count(), 21);
    animator.set_pace(Pace::Display).unwrap();
    animator.set_pace_window(Some(host.hwnd));
    animator.resume().unwrap();
    host.run_until(|| count() == 30);

    let frames = frames.borrow();
    let unsimulated = (frames[21].start - frames[20].start) - frames[21].raw_delta;
    assert!(unsimulated > pause - Duration::from_millis(11), "{unsimulated:?}");
    assert!(
        frames.iter().zip(0..).all(|(frame, index)| frame.index == index && frame.display >= frame.start)
    );
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn an_editor_inside_another_threads_window_is_painted_directly_once_it_is_named() {
    let (_alone, host) = (Desktop::take(), Host::new(0));
    host.with_user(|parent| {
        let editor = Host::new(4);
        // SAFETY: it takes no pointer.
        assert!(!unsafe { SetParent(editor.hwnd as HWND, parent as HWND) }.is_null());
        editor.tally.never_validate.set(true);
        let animator = editor.animate(Pace::Unlimited);
        animator.set_pace_window(Some(editor.hwnd));
        editor.run_until(|| editor.tally.updates.get() >= 200);
        assert!(editor.worst_paint_share() >= 0.99, "{}", editor.worst_paint_share());
    });
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn full_speed_does_not_spin_while_the_window_is_minimised() {
    let (_alone, host) = (Desktop::take(), Host::new(0));
    // SAFETY: it takes no pointer.
    unsafe { ShowWindow(host.hwnd as HWND, SW_MINIMIZE) };
    let (_animator, start) = (host.animate(Pace::Unlimited), Instant::now());
    host.run_until(|| host.tally.updates.get() >= 50);
    // Even a 500 Hz display takes this long.
    assert!(start.elapsed() > Duration::from_millis(90), "{:?}", start.elapsed());
}
