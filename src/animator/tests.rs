//! The ticker, the fairness and the relay together, in a model of a Win32 message loop in virtual time.
//!
//! The model's helper is infinitely fast, as on a machine with a free core. That is the worst case for
//! fairness: a tick that is due is always in the queue before the loop looks.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use super::fairness::{Backlog, Fairness, PATIENCE, SHORTEST_HOLD, Verdict};
use super::relay::{Courier, OVERDUE, PRESUMED_LOST, Relay, Route, Step};
use super::ticker::{Host, Screen, Ticker};
use crate::{Error, FrameTime, Pace, Time};

const MS: Duration = Duration::from_millis(1);
const SECOND: Duration = Duration::from_secs(1);
const DISPATCH_COST: Duration = Duration::from_micros(10);

/// A GUI thread: its queue, its windows, and what became of them.
#[derive(Default)]
struct Gui {
    now: Cell<Time>,
    animators: RefCell<Vec<(Rc<Ticker>, Arc<Relay>)>>,
    /// The ticks in the queue, by animator.
    posted: RefCell<VecDeque<usize>>,
    sent: RefCell<VecDeque<usize>>,
    quit: Cell<bool>,
    input: Cell<u32>,
    invalid: Cell<u32>,
    timer_due: Cell<Option<Time>>,

    windows: Cell<u32>,
    paint_cost: Cell<Duration>,
    timer_cost: Cell<Duration>,
    never_validates: Cell<bool>,
    button_held: Cell<bool>,
    screen: Cell<Screen>,

    frames: RefCell<Vec<FrameTime>>,
    paints: Cell<u32>,
    timers: Cell<u32>,
    sent_ticks: Cell<u32>,
}

impl Host for Rc<Gui> {
    fn now(&self) -> Time {
        self.now.get()
    }

    fn backlog(&self) -> Backlog {
        Backlog {
            posted: self.quit.get() || !self.posted.borrow().is_empty(),
            input: self.input.get() > 0,
            paint: self.invalid.get() > 0 || self.never_validates.get(),
            timer: self.timer_due.get().is_some_and(|due| due <= self.now()),
        }
    }

    fn paint(&self, _: Option<isize>) {
        (0..self.invalid.get()).for_each(|_| self.paint_one());
    }

    fn screen(&self, _: Option<isize>) -> Screen {
        self.screen.get()
    }
}

impl Courier for (&Gui, usize) {
    fn now(&self) -> Time {
        self.0.now.get()
    }

    fn thread_holds_capture(&self) -> bool {
        self.0.button_held.get()
    }

    fn deliver(&self, route: Route) -> bool {
        let queue = if route == Route::Sent { &self.0.sent } else { &self.0.posted };
        queue.borrow_mut().push_back(self.1);
        true
    }
}

impl Gui {
    /// One animator, whose updates take a millisecond and invalidate that many windows.
    fn animating(pace: Pace, windows: u32) -> (Rc<Self>, Rc<Ticker>) {
        let gui = Rc::<Self>::default();
        gui.windows.set(windows);
        gui.paint_cost.set(MS / 10);
        let ticker = gui.start(pace, |gui| gui.work(MS));
        (gui, ticker)
    }

    fn start(self: &Rc<Self>, pace: Pace, mut update: impl FnMut(&Rc<Self>) + 'static) -> Rc<Ticker> {
        let (gui, relay) = (Rc::clone(self), Arc::new(Relay::new().unwrap()));
        let callback = Box::new(move |time| {
            gui.frames.borrow_mut().push(time);
            gui.invalid.set(gui.windows.get());
            update(&gui);
        });
        let ticker = Rc::new(Ticker::new(Box::new(Rc::clone(self)), Arc::clone(&relay), pace, callback));
        self.animators.borrow_mut().push((Rc::clone(&ticker), relay));
        ticker
    }

    /// Lets every helper do what it can, and says when the first will next wake.
    fn run_helpers(&self) -> Option<Time> {
        let run = |(index, (_, relay)): (usize, &(_, Arc<Relay>))| loop {
            match relay.next_step(&(self, index)) {
                Step::Deliver(route) => _ = (self, index).deliver(route),
                Step::Sleep(alarm) => break alarm.map(|alarm| alarm.at),
                Step::End => break None,
            }
        };
        self.animators.borrow().iter().enumerate().filter_map(run).min()
    }

    /// The thread stays away from its queue.
    fn work(&self, duration: Duration) {
        let end = self.now.get() + duration;
        while self.now.get() < end {
            self.now.set(self.run_helpers().map_or(end, |wake| wake.min(end)));
        }
        self.run_helpers();
    }

    fn paint_one(&self) {
        self.invalid.update(|invalid| invalid - 1);
        self.paints.update(|paints| paints + 1);
        self.work(self.paint_cost.get());
    }

    /// Dispatches one message, in Win32's order. Says whether there was one.
    fn dispatch(self: &Rc<Self>) -> bool {
        let tick = |queue: &RefCell<VecDeque<usize>>, route| {
            let index = queue.borrow_mut().pop_front();
            let ticker = index.map(|index| Rc::clone(&self.animators.borrow()[index].0));
            ticker.map(|ticker| ticker.on_message(route)).is_some()
        };
        let unfiltered = !self.button_held.get();
        if tick(&self.sent, Route::Sent) {
            self.sent_ticks.update(|ticks| ticks + 1);
        } else if unfiltered && (tick(&self.posted, Route::Posted) || self.quit.take()) {
        } else if self.input.get() > 0 {
            self.input.update(|input| input - 1);
        } else if unfiltered && self.never_validates.get() {
            self.work(self.paint_cost.get());
        } else if unfiltered && self.invalid.get() > 0 {
            self.paint_one();
        } else if unfiltered && self.backlog().timer {
            self.timer_due.set(Some(self.now() + 10 * MS));
            self.timers.update(|timers| timers + 1);
            self.work(self.timer_cost.get());
        } else {
            return false;
        }
        true
    }

    /// Runs the loop, and returns how many updates there were.
    fn run(self: &Rc<Self>, duration: Duration) -> u32 {
        let (end, before) = (self.now() + duration, self.frames.borrow().len());
        while self.now() < end {
            let timer = self.timer_due.get().filter(|due| *due > self.now());
            let wake = [self.run_helpers(), timer].into_iter().flatten().fold(end, Time::min);
            self.work(if self.dispatch() { DISPATCH_COST } else { wake - self.now() });
        }
        (self.frames.borrow().len() - before) as u32
    }

    #[track_caller]
    fn assert_every_update_was_painted(&self) {
        let owed = self.frames.borrow().len() as u32 * self.windows.get();
        assert_eq!(self.paints.get() + self.invalid.get(), owed);
    }
}

#[test]
fn a_rate_is_kept_and_can_be_changed() {
    let (gui, ticker) = Gui::animating(Pace::Rate(120.0), 4);
    assert_eq!(gui.run(SECOND - MS), 120);
    ticker.set_pace(Pace::Rate(0.1)).unwrap();
    assert_eq!(gui.run(SECOND), 0);
    ticker.set_pace(Pace::Rate(240.0)).unwrap();
    assert_eq!(gui.run(SECOND - MS), 240);
    assert!(gui.frames.borrow().iter().zip(0..).all(|(frame, index)| frame.index == index));
}

#[test]
fn the_display_pace_follows_the_window_to_another_monitor() {
    let (gui, _ticker) = Gui::animating(Pace::Display, 1);
    for rate in [144, 50] {
        gui.screen.set(Screen { refresh_rate: Some(rate.into()), ..Screen::default() });
        gui.run(SECOND);
        assert!(gui.run(SECOND).abs_diff(rate) <= 1);
    }
}

#[test]
fn full_speed_drops_to_the_display_rate_while_minimised() {
    let (gui, _ticker) = Gui::animating(Pace::Unlimited, 0);
    assert!(gui.run(SECOND) > 950);
    gui.screen.set(Screen { minimized: true, ..Screen::default() });
    gui.run(SECOND);
    assert!(gui.run(SECOND).abs_diff(60) <= 1);
}

#[test]
fn paces_that_need_an_app_and_absurd_rates_are_refused() {
    let (gui, ticker) = Gui::animating(Pace::Rate(100.0), 1);
    for pace in [Pace::Present, Pace::LateStart, Pace::OnDemand, Pace::Rate(0.0), Pace::Rate(f64::NAN)] {
        assert!(matches!(ticker.set_pace(pace), Err(Error::InvalidArgument(_))), "{pace:?}");
    }
    assert_eq!(gui.run(SECOND - MS), 100);
}

#[test]
fn ticks_missed_by_a_busy_host_are_dropped() {
    let (gui, _ticker) = Gui::animating(Pace::Rate(100.0), 1);
    gui.run(95 * MS);
    gui.work(300 * MS);
    assert_eq!((gui.posted.borrow().len(), gui.sent.borrow().len()), (1, 0));
    assert_eq!(gui.run(9 * MS), 1);
    assert!(gui.frames.borrow().last().unwrap().raw_delta > 300 * MS);
}

#[test]
fn a_host_that_hangs_for_an_hour_gets_one_update_and_few_messages() {
    let (gui, _ticker) = Gui::animating(Pace::Rate(100.0), 1);
    gui.work(3600 * SECOND);
    assert!(gui.posted.borrow().len() <= 13);
    assert_eq!(gui.run(9 * MS), 1);
}

#[test]
fn the_animation_recovers_from_a_loop_that_throws_its_tick_away() {
    let (gui, _ticker) = Gui::animating(Pace::Rate(100.0), 1);
    gui.work(MS);
    gui.posted.borrow_mut().clear();
    gui.run(PRESUMED_LOST + OVERDUE);
    assert_eq!(gui.run(SECOND), 100);
}

#[test]
fn a_pause_wakes_nothing_and_is_not_simulated() {
    let (gui, ticker) = Gui::animating(Pace::Rate(100.0), 1);
    gui.run(95 * MS);
    gui.work(6 * MS);
    assert_eq!(gui.posted.borrow().len(), 1, "a tick is in flight");
    ticker.pause();
    ticker.set_pace(Pace::Rate(100.0)).unwrap();
    assert_eq!((gui.run(SECOND), gui.run_helpers()), (0, None));
    ticker.resume().unwrap();
    assert_eq!(gui.run(95 * MS), 10);
    assert!(gui.frames.borrow().iter().all(|frame| frame.raw_delta < 12 * MS));
}

#[test]
fn at_full_speed_paints_input_and_timers_all_get_through() {
    // The slowest paints take longer than the patience, even one at a time.
    for paint_cost in [MS / 100, MS, 30 * MS] {
        let (gui, _ticker) = Gui::animating(Pace::Unlimited, 16);
        gui.paint_cost.set(paint_cost);
        gui.timer_due.set(Some(Time::ZERO));
        let frame = MS + 16 * (paint_cost + DISPATCH_COST);
        for _ in 0..20 {
            let timers = gui.timers.get();
            gui.input.set(5);
            assert!(gui.run(2 * frame + 10 * MS) > 0);
            assert!(gui.input.get() == 0 && gui.timers.get() > timers, "{paint_cost:?}");
        }
        gui.assert_every_update_was_painted();
        let busy = frame * gui.frames.borrow().len() as u32;
        assert!(busy > gui.now().since_start() * 3 / 4, "holds wasted the thread at {paint_cost:?}");
    }
}

#[test]
fn holds_grow_while_paints_are_pending_and_shrink_when_they_clear() {
    let mut fairness = Fairness::default();
    let mut judge = |paint| fairness.judge(Time::ZERO, Backlog { paint, ..Backlog::default() });
    for factor in [1, 2, 4, 8] {
        assert_eq!(judge(true), Verdict::Hold(SHORTEST_HOLD * factor));
    }
    for factor in [4, 2, 1, 1] {
        assert_eq!([judge(false), judge(true)], [Verdict::Update, Verdict::Hold(SHORTEST_HOLD * factor)]);
    }
}

#[test]
fn a_window_that_never_validates_costs_one_stutter_and_no_paints() {
    let (gui, _ticker) = Gui::animating(Pace::Rate(120.0), 4);
    gui.never_validates.set(true);
    gui.timer_due.set(Some(Time::ZERO));
    assert!(gui.run(PATIENCE + 5 * MS) > 0);
    assert!(gui.run(SECOND).abs_diff(120) <= 1);
    gui.assert_every_update_was_painted();

    gui.never_validates.set(false);
    gui.run(SECOND);
    assert!(gui.timers.get() >= 90);
}

#[test]
fn a_timer_slower_than_its_period_takes_turns_with_the_animation() {
    let (gui, _ticker) = Gui::animating(Pace::Unlimited, 4);
    gui.timer_cost.set(12 * MS);
    gui.timer_due.set(Some(Time::ZERO));
    let updates = gui.run(SECOND);
    assert!(updates >= 35 && gui.timers.get() >= updates, "{updates} updates, {:?} timers", gui.timers);
}

#[test]
fn endless_input_stops_neither_the_animation_nor_its_paints() {
    let (gui, _ticker) = Gui::animating(Pace::Rate(60.0), 4);
    gui.input.set(u32::MAX);
    assert!(gui.run(SECOND) >= 57);
    gui.assert_every_update_was_painted();
}

#[test]
fn a_pile_of_input_gets_half_of_the_thread_at_full_speed() {
    let (gui, _ticker) = Gui::animating(Pace::Unlimited, 16);
    gui.input.set(50_000);
    assert!(gui.run(2 * 50_000 * DISPATCH_COST + 50 * MS) > 100);
    assert_eq!(gui.input.get(), 0);
}

#[test]
fn animators_at_full_speed_share_the_thread_and_let_it_quit() {
    for (animators, windows) in [(2, 0), (3, 0), (2, 4), (3, 4)] {
        let gui = Rc::<Gui>::default();
        gui.windows.set(windows);
        gui.paint_cost.set(MS / 10);
        let counts: Vec<_> = (0..animators).map(|_| Rc::new(Cell::new(0))).collect();
        for count in &counts {
            let count = Rc::clone(count);
            gui.start(Pace::Unlimited, move |gui| {
                count.update(|count| count + 1);
                gui.work(MS);
            });
        }
        let updates = gui.run(SECOND);
        assert!(counts.iter().all(|count| count.get() > updates / animators / 4), "{windows}: {counts:?}");
        gui.quit.set(true);
        gui.run(100 * MS);
        assert!(!gui.quit.get(), "{animators} animators of {windows} windows");
    }
}

#[test]
fn ticks_are_sent_and_painted_only_while_a_caption_button_is_held() {
    let (gui, _ticker) = Gui::animating(Pace::Rate(100.0), 4);
    gui.run(SECOND);
    assert_eq!(gui.sent_ticks.get(), 0);

    gui.button_held.set(true);
    assert!(gui.run(5 * SECOND) >= 495);
    assert_eq!(gui.invalid.get(), 0);
    gui.assert_every_update_was_painted();

    gui.button_held.set(false);
    let sent = gui.sent_ticks.get();
    assert!(gui.run(SECOND).abs_diff(100) <= 1);
    assert!(gui.sent_ticks.get() <= sent + 1);
}

#[test]
fn sent_ticks_at_full_speed_let_the_release_through() {
    let (gui, _ticker) = Gui::animating(Pace::Unlimited, 4);
    gui.button_held.set(true);
    assert!(gui.run(100 * MS) > 20);
    gui.input.set(3);
    gui.run(5 * MS);
    assert_eq!(gui.input.get(), 0);
}

#[test]
fn a_callback_that_runs_a_loop_of_its_own_is_not_re_entered() {
    let gui = Rc::<Gui>::default();
    let ticker = gui.start(Pace::Unlimited, |gui| {
        let ticker = Rc::clone(&gui.animators.borrow()[0].0);
        ticker.pause();
        ticker.resume().unwrap();
        ticker.set_pace(Pace::Rate(1000.0)).unwrap();
        gui.posted.borrow_mut().push_back(0);
        assert_eq!(gui.run(100 * MS), 0);
    });
    assert_eq!(gui.run(SECOND), 10);
    ticker.check().unwrap();
}

#[test]
fn a_panic_ends_the_animation_and_is_reported_by_every_call() {
    let gui = Rc::<Gui>::default();
    let ticker = gui.start(Pace::Unlimited, |_| panic!("out of ink"));
    assert_eq!((gui.run(SECOND), gui.run_helpers()), (1, None));
    for result in [ticker.check(), ticker.resume(), ticker.set_pace(Pace::Display)] {
        assert!(matches!(result, Err(Error::CallbackPanicked(message)) if message == "out of ink"));
    }
}

#[test]
fn a_tick_in_flight_runs_no_callback_after_the_end() {
    let (gui, ticker) = Gui::animating(Pace::Unlimited, 1);
    gui.work(MS);
    ticker.end();
    assert_eq!((gui.posted.borrow().len(), gui.frames.borrow().len()), (1, 0));
    assert_eq!(gui.run(SECOND), 0);
}

#[test]
#[cfg(not(windows))]
fn off_windows_it_says_that_it_is_unsupported() {
    let refusal = crate::Animator::start(Pace::Display, |_| {});
    assert!(matches!(refusal, Err(Error::Unsupported(crate::Capability::Animator))));
}
