//! The two tables of `docs/animator.md`.

use std::any::Any;
use std::cell::RefCell;
use std::thread::sleep;
use std::time::{Duration, Instant};

use freewheel::{Animator, Pace};
use freewheel_rig::{Code, Desktop, FrameLog, Gesture, focus};
use windows_sys::Win32::Foundation::HWND;
use windows_sys::Win32::System::Threading::Sleep;
use windows_sys::Win32::UI::WindowsAndMessaging::SetTimer;

use crate::control::PostAndWait;
use crate::host::Host;

const RUN: Duration = Duration::from_secs(3);
const WARM_UP: Duration = Duration::from_millis(300);
const TIMER_MS: u32 = 20;
const KEYS: u32 = 100;

/// What an update costs in the timing runs, besides its paints.
const WORK: Duration = Duration::from_millis(1);

/// Keeps an animation going.
type Running = Box<dyn Any>;
type Update = Box<dyn Fn()>;
type Start = fn(&Host, f64, Update) -> Running;

pub fn print() {
    let desktop = Desktop::take();
    println!("| 16 windows, full speed | Updates/s | Worst window's paints | Keys | Host timers/s |");
    println!("|---|---|---|---|---|");
    fairness(&desktop, "`Animator`", |host| Box::new(host.animate(Pace::Unlimited)));
    fairness(&desktop, "Post and wait", |host| Box::new(PostAndWait::start(host, || {}, host.update())));

    println!("\n| In the system menu | Asked, Hz | Got, Hz | Median error, ms | 95th percentile, ms |");
    println!("|---|---|---|---|---|");
    let ways: [(&str, Start); 4] = [
        ("`Animator`", animator),
        ("`SetTimer`", timer),
        ("`Sleep` for a period", sleep_for_period),
        ("`Sleep` to a deadline", sleep_to_deadline),
    ];
    for rate in [120.0, 240.0] {
        for (name, start) in ways {
            timing(&desktop, name, rate, start);
        }
    }
}

fn fairness(desktop: &Desktop, name: &str, start: fn(&Host) -> Running) {
    let host = Host::new(16);
    host.with_user(focus);
    host.start_timer(TIMER_MS);
    let (_running, from) = (start(&host), Instant::now());
    host.with_user(|_| {
        for _ in 0..KEYS {
            desktop.tap(Code::KeyA);
            sleep(RUN / KEYS);
        }
    });
    let (tally, seconds) = (&host.tally, from.elapsed().as_secs_f64());
    let [updates, timers] = [&tally.updates, &tally.timers].map(|count| f64::from(count.get()) / seconds);
    let (share, keys) = (100.0 * host.worst_paint_share(), tally.keys.get());
    println!("| {name} | {updates:.0} | {share:.1}% | {keys} of {KEYS} | {timers:.0} |");
}

fn timing(desktop: &Desktop, name: &str, rate: f64, start: Start) {
    let (host, updates) = (Host::new(4), FrameLog::new());
    let (log, invalidate) = (updates.clone(), host.update());
    let update = move || {
        let began = Instant::now();
        log.record_at(began);
        while began.elapsed() < WORK {}
        invalidate();
    };
    let _running = start(&host, rate, Box::new(update));
    let times = host.with_user(|hwnd| {
        let menu = Gesture::SystemMenu.begin(desktop, hwnd);
        let from = Instant::now() + WARM_UP;
        sleep(WARM_UP + RUN);
        assert!(menu.is_in_loop());
        menu.end();
        updates.between(from, from + RUN)
    });
    let error = |[earlier, later]: &[Instant; 2]| ((*later - *earlier).as_secs_f64() - 1.0 / rate).abs();
    let mut errors: Vec<_> = times.array_windows().map(error).collect();
    errors.sort_by(f64::total_cmp);
    let [median, p95] = [50, 95].map(|percent| 1e3 * errors[errors.len() * percent / 100]);
    let got = times.len() as f64 / RUN.as_secs_f64();
    println!("| {name} | {rate} | {got:.1} | {median:.3} | {p95:.3} |");
}

fn milliseconds(seconds: f64) -> u32 {
    (seconds * 1e3).round() as u32
}

fn animator(_: &Host, rate: f64, update: Update) -> Running {
    Box::new(Animator::start(Pace::Rate(rate), move |_| update()).unwrap())
}

/// The timer ends with the host's window.
fn timer(host: &Host, rate: f64, update: Update) -> Running {
    thread_local!(static UPDATE: RefCell<Update> = RefCell::new(Box::new(|| {})));
    extern "system" fn fire(_: HWND, _: u32, _: usize, _: u32) {
        UPDATE.with_borrow(|update| update());
    }
    UPDATE.set(update);
    // SAFETY: the procedure is static.
    unsafe { SetTimer(host.hwnd as HWND, 1, milliseconds(1.0 / rate), Some(fire)) };
    Box::new(())
}

/// The usual `Sleep` loop, which is slow by the time that an update takes.
fn sleep_for_period(host: &Host, rate: f64, update: Update) -> Running {
    // SAFETY: it takes no pointer.
    Box::new(PostAndWait::start(host, move || unsafe { Sleep(milliseconds(1.0 / rate)) }, update))
}

/// A careful `Sleep` loop: it sleeps for what is left until an absolute deadline, so it does not drift.
fn sleep_to_deadline(host: &Host, rate: f64, update: Update) -> Running {
    let origin = Instant::now();
    let until_next_period = move || {
        let into_period = origin.elapsed().as_secs_f64() % (1.0 / rate);
        // SAFETY: it takes no pointer.
        unsafe { Sleep(milliseconds(1.0 / rate - into_period)) };
    };
    Box::new(PostAndWait::start(host, until_next_period, update))
}
