//! An idle app wakes no thread. The library traces each wake, and this program counts the traces.
//! The benchmark counts the same from outside, as context switches.
#![cfg(windows)]

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use freewheel::{App, Code, Pace, WindowOptions};
use freewheel_rig as rig;
use tracing::span::{Attributes, Id, Record};

static WAKES: AtomicUsize = AtomicUsize::new(0);

struct Counter;

impl tracing::Subscriber for Counter {
    fn enabled(&self, metadata: &tracing::Metadata<'_>) -> bool {
        metadata.target() == "freewheel::wake"
    }

    fn event(&self, _: &tracing::Event<'_>) {
        WAKES.fetch_add(1, Ordering::SeqCst);
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

fn wakes_during(duration: Duration) -> usize {
    let before = WAKES.load(Ordering::SeqCst);
    thread::sleep(duration);
    WAKES.load(Ordering::SeqCst) - before
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn an_on_demand_app_that_nobody_touches_wakes_no_thread() {
    tracing::subscriber::set_global_default(Counter).unwrap();
    let desktop = rig::Desktop::take();
    let mut app = App::new().unwrap();
    let window = app.create_window(WindowOptions::new("freewheel idle")).unwrap();
    let game = thread::spawn(move || while !app.next_frame().unwrap().input().pressed(Code::Escape) {});
    rig::focus(rig::find_window("freewheel idle"));
    // Wine polls a pointer that is over a window, to learn when it leaves.
    desktop.pointer_to(1500, 900);
    assert!(wakes_during(Duration::from_millis(500)) > 0, "a paced app does wake");

    window.handle().set_pace(Pace::OnDemand).unwrap();
    desktop.tap(Code::KeyA);
    rig::wait_until("it comes to rest", || wakes_during(Duration::from_secs(1)) == 0);
    assert_eq!(wakes_during(Duration::from_secs(3)), 0);
    desktop.tap(Code::Escape);
    game.join().unwrap();
}
