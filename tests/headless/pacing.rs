//! Each pace, exactly.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use freewheel::{
    App, Code, Error, EventKind, Interaction, Pace, PhysicalSize, Time, Timing, Window, WindowOptions,
};

use crate::{millis, start};

/// Draws some frames, and gives their rate.
fn rate(app: &mut App, window: &Window) -> f64 {
    let mut start = || {
        let frame = app.next_frame().unwrap();
        frame.drawable(window).into_iter().for_each(|drawable| drawable.presented());
        frame.time().start
    };
    let first = (0..2).map(|_| start()).fold(Time::ZERO, Time::max);
    let last = (0..100).map(|_| start()).fold(first, Time::max);
    (1e5 / (last - first).as_secs_f64()).round() / 1e3
}

#[test]
fn the_default_pace_follows_the_pace_window_from_monitor_to_monitor() {
    let (mut app, desktop, window) = start();
    assert_eq!(rate(&mut app, &window), 60.0);
    desktop.inject(&window, EventKind::RefreshRateChanged(59.94));
    assert_eq!(rate(&mut app, &window), 59.94);

    let second = app.create_window(WindowOptions::new("second")).unwrap();
    desktop.inject(&second, EventKind::RefreshRateChanged(144.0));
    assert_eq!(rate(&mut app, &window), 59.94);
    app.handle().set_pace_window(Some(&second)).unwrap();
    assert_eq!(rate(&mut app, &window), 144.0);
    second.close();
    assert_eq!(rate(&mut app, &window), 59.94);

    for nonsense in [0.0, f64::NAN, 34_000.0] {
        desktop.inject(&window, EventKind::RefreshRateChanged(nonsense));
        assert_eq!(rate(&mut app, &window), 60.0);
    }
}

#[test]
fn unlimited_and_present_never_sleep_until_there_is_nothing_to_draw() {
    for pace in [Pace::Unlimited, Pace::Present] {
        let (mut app, desktop, window) = start();
        app.handle().set_pace(pace).unwrap();
        assert_eq!(rate(&mut app, &window), f64::INFINITY);
        desktop.inject(&window, EventKind::Minimized(true));
        assert_eq!(rate(&mut app, &window), 60.0);
        desktop.inject(&window, EventKind::Minimized(false));
        window.set_visible(false).unwrap();
        assert_eq!(rate(&mut app, &window), 60.0);
    }
}

#[test]
fn a_thousand_deadlines_are_never_early_and_do_not_drift() {
    for rate in [60.0, 144.0, 240.0] {
        let (mut app, desktop, _window) = start();
        app.handle().set_pace(Pace::Rate(rate)).unwrap();
        for index in 1..=1000_u32 {
            let due = Duration::from_secs_f64(f64::from(index) / rate);
            assert!(app.next_frame().unwrap().time().start.since_start().abs_diff(due).as_nanos() <= 1);
            desktop.advance(Duration::from_micros(u64::from(index * 37 % 4000)));
        }
    }
}

#[test]
fn on_demand_sleeps_until_scheduled_input_and_does_not_simulate_the_idle_time() {
    let (mut app, desktop, window) = start();
    app.handle().set_pace(Pace::OnDemand).unwrap();
    let (typed, alarm) = (Time::ZERO + millis(60_000), Time::ZERO + millis(90_000));
    desktop.inject_at(typed, &window, EventKind::CloseRequested);
    window.request_redraw_at(alarm + millis(1)).and(window.request_redraw_at(alarm)).unwrap();

    let frame = app.next_frame().unwrap();
    assert!(frame.close_requested(&window) && !frame.needs_redraw(&window));
    assert_eq!((frame.time().start, frame.delta().as_micros(), frame.stats().missed), (typed, 16_666, 0));
    let frame = app.next_frame().unwrap();
    assert!(frame.needs_redraw(&window) && frame.time().start == alarm);
}

#[test]
fn a_timed_wake_comes_once_even_to_a_minimised_app_and_the_last_one_set_counts() {
    let (mut app, desktop, window) = start();
    app.handle().set_pace(Pace::OnDemand).unwrap();
    desktop.set_patience(Duration::ZERO);
    desktop.inject(&window, EventKind::Minimized(true));
    app.next_frame().unwrap();

    let autosave = Time::ZERO + millis(60_000);
    app.handle().set_wake_time(Some(autosave - millis(1_000)));
    app.handle().set_wake_time(Some(autosave));
    let frame = app.next_frame().unwrap();
    assert_eq!((frame.time().start, &frame.events()[0].kind), (autosave, &EventKind::Woken));
    assert!(matches!(app.next_frame(), Err(Error::EndlessWait)));

    app.handle().set_wake_time(Some(autosave + millis(60_000)));
    app.handle().set_wake_time(None);
    assert!(matches!(app.next_frame(), Err(Error::EndlessWait)));
}

#[test]
fn a_wait_that_nothing_could_end_is_an_error_and_the_app_goes_on_afterwards() {
    let (mut app, desktop, window) = start();
    app.handle().set_pace(Pace::OnDemand).unwrap();
    assert!(matches!(app.next_frame(), Err(Error::EndlessWait)));
    desktop.press(&window, Code::KeyA);
    assert!(app.next_frame().unwrap().input().pressed(Code::KeyA));
}

#[test]
fn a_redraw_asked_of_a_minimised_window_waits_for_its_restoring() {
    let (mut app, desktop, window) = start();
    app.handle().set_pace(Pace::OnDemand).unwrap();
    desktop.inject(&window, EventKind::Minimized(true));
    window.request_redraw().unwrap();
    assert!(!app.next_frame().unwrap().needs_redraw(&window));
    assert!(matches!(app.next_frame(), Err(Error::EndlessWait)));
    desktop.inject(&window, EventKind::Minimized(false));
    assert!(app.next_frame().unwrap().needs_redraw(&window));
}

#[test]
fn a_step_of_the_users_resize_cuts_the_sleep_short_and_leaves_the_next_deadline() {
    let (mut app, desktop, window) = start();
    app.handle().set_pace(Pace::Rate(1.0)).unwrap();
    let size = PhysicalSize::new(640, 480);
    desktop.inject(&window, EventKind::InteractionStarted(Interaction::Resize));
    desktop.inject_at(Time::ZERO + millis(300), &window, EventKind::Resized { size, scale: 1.0 });

    let frame = app.next_frame().unwrap();
    assert_eq!(
        (frame.time().start.since_start(), frame.drawable(&window).unwrap().size()),
        (millis(300), size)
    );
    assert_eq!(app.next_frame().unwrap().time().start.since_start(), millis(1000));

    // With a frame due within a refresh anyway, the frames stay even.
    desktop.inject_at(Time::ZERO + millis(1990), &window, EventKind::Resized { size, scale: 2.0 });
    assert_eq!(app.next_frame().unwrap().time().start.since_start(), millis(2000));
}

#[test]
fn the_app_waits_for_a_render_thread_that_is_behind_but_not_for_ever() {
    let (mut app, _desktop, window) = start();
    app.handle().set_pace(Pace::Unlimited).unwrap();
    let carried: Vec<_> = (0..2).map(|_| app.next_frame().unwrap().drawable(&window)).collect();
    assert_eq!(app.handle().now(), Time::ZERO);

    let frame = app.next_frame().unwrap();
    assert_eq!((frame.time().start.since_start(), frame.stats().renderer_timeouts), (millis(250), 1));
    assert_eq!(app.next_frame().unwrap().stats().renderer_timeouts, 1);
    drop(carried);
}

#[test]
fn a_faked_waitable_swap_chain_gives_late_start_its_phase_and_stays_balanced() {
    const PERIOD: Duration = Duration::from_nanos(16_666_667);
    const PHASE: Duration = Duration::from_millis(5);
    let (mut app, desktop, window) = start();
    app.handle().set_pace(Pace::LateStart).unwrap();
    let next_refresh = |now: Time| {
        Time::ZERO + PHASE + PERIOD * (now + PERIOD - PHASE).since_start().div_duration_f64(PERIOD) as u32
    };
    let granted = Arc::new(AtomicU32::new(0));
    app.set_swap_chain_wait(&window, {
        let (desktop, handle, granted) = (desktop.clone(), app.handle().clone(), Arc::clone(&granted));
        move |timeout| {
            let wait = next_refresh(handle.now()) - handle.now();
            desktop.advance(wait.min(timeout));
            granted.fetch_add((wait <= timeout).into(), Ordering::SeqCst);
            wait <= timeout
        }
    });

    let times: Vec<_> = (0..200)
        .map(|_| {
            let frame = app.next_frame().unwrap();
            desktop.advance(millis(3));
            frame.drawable(&window).unwrap().presented();
            frame.time()
        })
        .collect();
    for time in &times[100..] {
        assert!(
            time.timing == Timing::Measured && time.raw_delta.abs_diff(PERIOD) < Duration::from_micros(10)
        );
        assert!((next_refresh(time.start) - time.start) < millis(6), "{time:?} is not late");
        assert!(
            next_refresh(time.start).since_start().abs_diff(time.display.since_start())
                < Duration::from_micros(10)
        );
    }

    desktop.inject(&window, EventKind::Minimized(true));
    let other = app.create_window(WindowOptions::new("other")).unwrap();
    (0..10).for_each(|_| app.next_frame().unwrap().drawable(&other).unwrap().presented());
    assert_eq!(granted.load(Ordering::SeqCst), 201, "one wait for each present, and the first");
}
