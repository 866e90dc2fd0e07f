//! What a callback may do.

use std::cell::Cell;
use std::ptr::null_mut;
use std::rc::Rc;
use std::time::Duration;

use freewheel::{Animator, Error, Pace};
use freewheel_rig::{Desktop, Gesture, find_window, request_close, wait_until};
use windows_sys::Win32::UI::WindowsAndMessaging::{ISMEX_NOSEND, InSendMessageEx, MB_OK, MessageBoxW};
use windows_sys::w;

use crate::host::Host;

/// Long enough for many ticks, if any were coming.
const A_WHILE: Duration = Duration::from_millis(200);

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_callback_that_opens_a_message_box_is_not_re_entered() {
    let (_alone, host) = (Desktop::take(), Host::new(1));
    let (update, tally) = (host.update(), Rc::clone(&host.tally));
    let animator = Animator::start(Pace::Unlimited, move |time| {
        update();
        if time.index == 0 {
            // SAFETY: both strings are static.
            unsafe { MessageBoxW(null_mut(), w!("Hello"), w!("From the callback"), MB_OK) };
            assert_eq!(tally.updates.get(), 1);
        }
    });
    host.with_user(|_| {
        let message_box = find_window("From the callback");
        std::thread::sleep(A_WHILE);
        request_close(message_box);
    });
    host.run_until(|| host.tally.updates.get() > 10);
    animator.unwrap().stop().unwrap();
}

/// Starts an animator whose callback drops it once `when` holds. Returns a test of whether the callback,
/// too, has been dropped.
fn self_dropping(host: &Host, when: impl Fn(u64) -> bool + 'static) -> impl Fn() -> bool + 'static {
    let (slot, update) = (Rc::new(Cell::new(None)), host.update());
    let own = Rc::clone(&slot);
    let animator = Animator::start(Pace::Rate(200.0), move |time| {
        update();
        if when(time.index) {
            drop(own.take());
        }
    });
    slot.set(Some(animator.unwrap()));
    move || Rc::strong_count(&slot) == 1
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_callback_may_drop_its_own_animator() {
    let (_alone, host) = (Desktop::take(), Host::new(1));
    host.run_until(self_dropping(&host, |index| index == 4));
    host.run_for(A_WHILE);
    assert_eq!((host.tally.updates.get(), crate::lifetime::message_window_classes()), (5, Vec::new()));
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_tick_is_sent_while_close_is_held_and_may_drop_the_animator_there() {
    let (desktop, host) = (Desktop::take(), Host::new(1));
    let sent_ticks = freewheel_rig::FrameLog::new();
    let (log, start) = (sent_ticks.clone(), std::time::Instant::now());
    let is_dropped = self_dropping(&host, move |_| {
        // SAFETY: the argument is reserved, and must be null.
        let sent = unsafe { InSendMessageEx(null_mut()) } != ISMEX_NOSEND;
        sent.then(|| log.record()).is_some()
    });
    let count = || sent_ticks.count(start, std::time::Instant::now());
    host.run_until(|| host.tally.updates.get() > 5);
    // Overdue, but with no capture.
    std::thread::sleep(A_WHILE);
    host.run_for(A_WHILE);
    assert_eq!(count(), 0);
    host.with_user(|hwnd| {
        let held = Gesture::CloseHeld.begin(&desktop, hwnd);
        wait_until("a sent tick", || count() > 0);
        held.end();
    });
    assert!(is_dropped() && count() == 1);
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_panic_spares_the_host_and_comes_back_as_an_error() {
    let (_alone, host) = (Desktop::take(), Host::new(1));
    let update = host.update();
    let animator = Animator::start(Pace::Unlimited, move |_| {
        update();
        panic!("out of ink");
    });
    let animator = animator.unwrap();
    host.run_until(|| animator.check().is_err());
    host.run_for(A_WHILE);
    assert_eq!(host.tally.updates.get(), 1);
    assert!(matches!(animator.stop(), Err(Error::CallbackPanicked(message)) if message == "out of ink"));
}
