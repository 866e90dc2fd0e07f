//! Every interleaving of the GUI thread and the helper. Timed waits never end in loom, so a hand-off that
//! only a time-out would rescue shows up as a deadlock.

use std::collections::VecDeque;
use std::sync::Arc;

use super::relay::{Alarm, Courier, OVERDUE, Relay, Route};
use crate::Time;
use crate::sync::{Condvar, Mutex};

const AT_ONCE: Option<Alarm> = Some(Alarm { at: Time::ZERO, spin: false });

/// The GUI thread's queue.
struct Queue {
    messages: Mutex<VecDeque<Route>>,
    arrived: Condvar,
    /// Posted messages are shut out, and are overdue as soon as they are posted.
    button_held: bool,
    now: std::sync::Mutex<Time>,
}

impl Courier for Arc<Queue> {
    fn now(&self) -> Time {
        *self.now.lock().unwrap()
    }

    fn thread_holds_capture(&self) -> bool {
        self.button_held
    }

    fn deliver(&self, route: Route) -> bool {
        if self.button_held && route == Route::Posted {
            *self.now.lock().unwrap() += OVERDUE;
            return true;
        }
        let mut messages = self.messages.lock().unwrap();
        assert!(messages.is_empty(), "ticks piled up");
        messages.push_back(route);
        self.arrived.notify_one();
        true
    }
}

impl Queue {
    fn next(&self) -> Route {
        let mut messages = self.messages.lock().unwrap();
        while messages.is_empty() {
            messages = self.arrived.wait(messages).unwrap();
        }
        messages.pop_front().unwrap()
    }

    /// Dispatches messages until one claims the tick.
    fn await_tick(&self, relay: &Relay) -> Route {
        std::iter::repeat_with(|| self.next()).find(|route| relay.claim(*route, Time::ZERO)).unwrap()
    }
}

/// Runs `gui` beside a helper, then joins the helper without dispatching anything more.
fn model(button_held: bool, gui: fn(&Relay, &Queue)) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound = Some(4);
    builder.check(move || {
        let relay = Arc::new(Relay::new().unwrap());
        let (messages, arrived) = (Mutex::new(VecDeque::new()), Condvar::new());
        let queue = Arc::new(Queue { messages, arrived, button_held, now: Time::ZERO.into() });
        let shared = (Arc::clone(&relay), Arc::clone(&queue));
        let helper = loom::thread::spawn(move || shared.0.run(&shared.1));
        gui(&relay, &queue);
        relay.close();
        helper.join().unwrap();
    });
}

#[test]
fn loom_each_booked_tick_is_delivered() {
    model(false, |relay, queue| {
        for _ in 0..2 {
            relay.book(AT_ONCE);
            assert_eq!(queue.await_tick(relay), Route::Posted);
        }
    });
}

#[test]
fn loom_each_booked_tick_is_sent_while_a_button_is_held() {
    model(true, |relay, queue| {
        for _ in 0..2 {
            relay.book(AT_ONCE);
            assert_eq!(queue.await_tick(relay), Route::Sent);
        }
    });
}

#[test]
fn loom_a_tick_arrives_after_a_pause_and_a_resume() {
    model(false, |relay, queue| {
        relay.book(AT_ONCE);
        relay.book(None);
        let stray = queue.messages.lock().unwrap().pop_front();
        assert!(!stray.is_some_and(|route| relay.claim(route, Time::ZERO)));
        relay.book(AT_ONCE);
        queue.await_tick(relay);
    });
}

#[test]
fn loom_a_message_that_comes_just_too_early_does_not_lose_the_tick() {
    model(false, |relay, queue| {
        let due = Time::ZERO + OVERDUE;
        *queue.now.lock().unwrap() = due;
        relay.book(Some(Alarm { at: due, spin: false }));
        assert!(!relay.claim(queue.next(), Time::ZERO));
        assert!(relay.claim(queue.next(), due));
    });
}

#[test]
fn loom_the_helper_ends_with_a_tick_in_flight() {
    for button_held in [false, true] {
        model(button_held, |relay, _| relay.book(AT_ONCE));
    }
}
