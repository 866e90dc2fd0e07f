//! Every interleaving of the hand-off and of shutdown.
//!
//! The clock stands still here, so no time-out can rescue a wait: a lost wake-up is a deadlock, which
//! loom reports.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use dpi::PhysicalSize;
use loom::thread::{self, JoinHandle};
use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle};

use super::{Awaited, Collected, Link, Registration, Wish};
use crate::backend::{Backend, Bell, NativeWindow, Platform};
use crate::input::Stroke;
use crate::window::Showing;
use crate::{
    Capability, Code, Error, EventKind, Interaction, Key, KeyEvent, Monitor, Result, Time, WindowId,
    WindowOptions,
};

const FOR_EVER: Duration = Duration::from_secs(1);

/// A window system with a doorbell, a kick, and a queue that holds at most one close request. Its flags
/// are ordered by the bell, so they need not be loom's.
struct System {
    bell: Bell,
    rung: AtomicBool,
    kicked: AtomicBool,
    input: AtomicBool,
    stopped: AtomicBool,
    done: std::sync::Mutex<Vec<String>>,
}

impl System {
    fn start() -> (Arc<Self>, Arc<Link>) {
        let (rung, kicked, input, stopped, done) = Default::default();
        let system = Arc::new(Self { bell: Bell::new().unwrap(), rung, kicked, input, stopped, done });
        (Arc::clone(&system), Arc::new(Link::new(Remote(system)).unwrap()))
    }

    /// A window that has been drawn once.
    fn window(&self, link: &Arc<Link>) -> Registration {
        let window = link.register();
        link.report(window.id, resized(100));
        link.reveal(self, window.id, Showing::AtOnce).unwrap();
        link.take(&mut Vec::new()).unwrap();
        link.finish(window.id, &link.hand_out(window.id, 0, false).unwrap(), true);
        self.done.lock().unwrap().clear();
        window
    }

    fn spawn_event_thread(self: &Arc<Self>, link: &Arc<Link>) -> JoinHandle<()> {
        let (system, link) = (Arc::clone(self), Arc::clone(link));
        thread::spawn(move || {
            while !system.stopped.load(SeqCst) {
                system.bell.wait(None);
                if system.kicked.swap(false, SeqCst) {
                    link.answer_kick(|| {
                        if system.input.swap(false, SeqCst) {
                            link.report(WindowId(1), EventKind::CloseRequested);
                        }
                    });
                }
                if system.rung.swap(false, SeqCst) {
                    link.serve(&*system, || false);
                }
            }
            link.disconnect("stopped");
        })
    }
}

fn resized(side: u32) -> EventKind {
    EventKind::Resized { size: PhysicalSize::new(side, side), scale: 1.0 }
}

struct Remote(Arc<System>);

impl Backend for Remote {
    fn supports(&self, _: Capability) -> bool {
        true
    }

    fn ring(&self, _link: &Link, _away: bool) {
        self.0.rung.store(true, SeqCst);
        self.0.bell.ring();
    }

    fn kick(&self) {
        self.0.kicked.store(true, SeqCst);
        self.0.bell.ring();
    }

    fn enter(&self, _: &Link, _: &mut dyn FnMut(&dyn Platform)) {}

    fn now(&self) -> Time {
        Time::ZERO
    }
}

impl HasDisplayHandle for Remote {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        Err(HandleError::NotSupported)
    }
}

impl Platform for System {
    fn create_window(&self, _: WindowId, _: &WindowOptions) -> Result<Box<dyn NativeWindow>> {
        unreachable!("the models register their windows themselves")
    }

    fn apply(&self, _: WindowId, wish: Wish) {
        self.done.lock().unwrap().push(format!("{wish:?}"));
    }

    fn destroy_window(&self, _: WindowId) {
        self.done.lock().unwrap().push("Destroy".into());
    }

    fn monitors(&self) -> Vec<Monitor> {
        Vec::new()
    }

    fn stop(&self) {
        self.stopped.store(true, SeqCst);
    }
}

fn model(scenario: fn(Arc<System>, Arc<Link>)) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound = Some(3);
    builder.check(move || {
        let (system, link) = System::start();
        scenario(system, link);
    });
}

#[test]
fn input_queued_before_a_kick_is_in_that_kicks_frame() {
    model(|system, link| {
        let _window = system.window(&link);
        let event_thread = system.spawn_event_thread(&link);
        let mut events = Vec::new();
        for _ in 0..2 {
            system.input.store(true, SeqCst);
            assert!(link.kick());
            assert_eq!(link.collect(Time::ZERO + FOR_EVER).unwrap(), Collected::Answered(Time::ZERO));
            link.take(&mut events).unwrap();
            assert_eq!(
                events.iter().map(|event| &event.kind).collect::<Vec<_>>(),
                [&EventKind::CloseRequested]
            );
        }
        link.stop();
        event_thread.join().unwrap();
    });
}

#[test]
fn a_frame_never_waits_for_a_thread_that_enters_a_modal_loop_or_dies() {
    fn leaving(link: Arc<Link>, leave: fn(&Link)) {
        let other = Arc::clone(&link);
        let event_thread = thread::spawn(move || leave(&other));
        assert!(!link.kick() || link.collect(Time::ZERO + FOR_EVER).unwrap() == Collected::Away);
        event_thread.join().unwrap();
    }
    model(|_, link| leaving(link, |link| link.set_away(true)));
    model(|_, link| leaving(link, |link| link.disconnect("lost")));
}

#[test]
fn an_on_demand_wait_misses_no_wake_and_no_event() {
    model(|system, link| {
        let window = system.window(&link);
        let (waker, reporter, id) = (Arc::clone(&link), Arc::clone(&link), window.id);
        let others = [
            thread::spawn(move || Link::wake(&waker)),
            thread::spawn(move || reporter.report(id, EventKind::CloseRequested)),
        ];
        let (mut events, mut seen) = (Vec::new(), 0);
        while seen < 2 {
            assert!(link.wait(Awaited::Work, None).unwrap());
            link.take(&mut events).unwrap();
            assert!(!events.is_empty(), "woken for nothing");
            seen += events.len();
        }
        others.into_iter().for_each(|other| other.join().unwrap());
    });
}

#[test]
fn the_key_that_opens_the_chat_is_not_typed_into_it() {
    model(|system, link| {
        let window = system.window(&link);
        let (reporter, id) = (Arc::clone(&link), window.id);
        let key = KeyEvent::new(Code::KeyT, Key::Character('t'), true);
        let event_thread =
            thread::spawn(move || reporter.report_typing(id, Some(key), [Stroke::Character('t')]));
        let mut events = Vec::new();
        assert!(link.wait(Awaited::Work, None).unwrap());
        link.take(&mut events).unwrap();
        link.set_text_input(id, true).unwrap();
        event_thread.join().unwrap();
        link.serve(&*system, || false);
        link.take(&mut events).unwrap();
        assert_eq!(events, []);
    });
}

#[test]
fn a_drawable_does_not_know_of_a_resize_that_waits_behind_late_text() {
    model(|system, link| {
        let window = system.window(&link);
        link.set_text_input(window.id, true).unwrap();
        link.report(window.id, resized(200));
        let key = KeyEvent::new(Code::KeyT, Key::Character('t'), true);
        link.report_typing(window.id, Some(key), [Stroke::Character('t')]);
        link.report(window.id, resized(300));
        for (frame, side) in [(1, 200), (2, 300)] {
            link.take(&mut Vec::new()).unwrap();
            assert_eq!(link.hand_out(window.id, frame, false).unwrap().state.size.width, side);
            link.serve(&*system, || false);
        }
    });
}

#[test]
fn the_last_wish_is_applied_last_and_before_a_later_call() {
    model(|system, link| {
        let window = system.window(&link);
        let event_thread = system.spawn_event_thread(&link);
        for title in ["first", "last"] {
            link.wish(window.id, Wish::Title(title.into())).unwrap();
        }
        let seen = Arc::clone(&system);
        let last = link.call(move |_| Ok(seen.done.lock().unwrap().last().cloned())).unwrap();
        assert_eq!(last.as_deref(), Some(r#"Title("last")"#));
        link.stop();
        event_thread.join().unwrap();
    });
}

#[test]
fn a_call_that_races_the_end_of_the_event_thread_gets_its_value_or_an_error() {
    model(|system, link| {
        let event_thread = system.spawn_event_thread(&link);
        let other = Arc::clone(&link);
        let stopper = thread::spawn(move || other.stop());
        assert!(matches!(link.call(|_| Ok(7)), Ok(7) | Err(Error::Disconnected(_))));
        [stopper, event_thread].into_iter().for_each(|thread| thread.join().unwrap());
    });
}

#[test]
fn a_window_dropped_before_the_end_is_destroyed_and_the_app_hears_of_the_end() {
    model(|system, link| {
        let window = system.window(&link);
        let event_thread = system.spawn_event_thread(&link);
        drop(window);
        link.stop();
        assert!(link.wait(Awaited::Exit, None).unwrap());
        assert_eq!(*system.done.lock().unwrap(), ["Close", "Destroy"]);
        event_thread.join().unwrap();
    });
}

#[test]
fn a_window_dropped_while_its_wishes_are_applied_still_gives_back_the_screen_saver() {
    model(|system, link| {
        let window = system.window(&link);
        link.set_keep_awake(window.id, true).unwrap();
        link.serve(&*system, || false);
        link.wish(window.id, Wish::Title("a".into())).unwrap();
        link.wish(window.id, Wish::Attention).unwrap();
        let event_thread = system.spawn_event_thread(&link);
        drop(window);
        link.stop();
        event_thread.join().unwrap();
        assert_eq!(
            system.done.lock().unwrap().last_chunk().unwrap(),
            &["KeepAwake(false)", "Close", "Destroy"]
        );
    });
}

#[test]
fn a_resize_step_wakes_the_app_and_ends_when_it_presents_skips_closes_or_leaves() {
    fn resizing(system: &System, link: Arc<Link>, respond: fn(&Link, WindowId)) {
        let window = system.window(&link);
        let (other, id) = (Arc::clone(&link), window.id);
        link.report(id, EventKind::InteractionStarted(Interaction::Resize));
        let event_thread = thread::spawn(move || {
            other.report(id, resized(200));
            other.await_resized_frame(id);
        });
        assert!(link.wait(Awaited::Interruption, None).unwrap());
        link.take(&mut Vec::new()).unwrap();
        respond(&link, id);
        event_thread.join().unwrap();
        assert_eq!(link.resize_counts().1, 0);
    }
    model(|system, link| {
        resizing(&system, link, |link, id| link.finish(id, &link.hand_out(id, 1, false).unwrap(), true))
    });
    model(|system, link| resizing(&system, link, |link, _| _ = link.end_frame()));
    model(|system, link| resizing(&system, link, |link, id| link.close_window(id)));
    model(|system, link| resizing(&system, link, |link, _| link.app_dropped()));
}
