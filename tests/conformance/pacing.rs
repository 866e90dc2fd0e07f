//! When frames come. Noise makes frames late but never early, so these check only for early.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use freewheel::{Code, EventKind, Pace};

use crate::support::Stage;

/// Runs on demand until a frame holds nothing but our own wake.
fn come_to_rest(stage: &mut Stage) {
    stage.stall(Duration::from_millis(200));
    stage.app.handle().set_pace(Pace::OnDemand).unwrap();
    let handle = stage.app.handle().clone();
    handle.wake();
    stage.until_frame("all is quiet", |frame| {
        (frame.events().len() == 1).then_some(()).or_else(|| {
            handle.wake();
            None
        })
    });
    stage.log.0.clear();
}

conformance! {
    fn a_fixed_rate_is_never_early_and_its_deltas_add_up(stage) {
        for rate in [60.0, 144.0, 240.0] {
            stage.app.handle().set_pace(Pace::Rate(rate)).unwrap();
            let period = Duration::from_secs_f64(rate.recip());
            let began = stage.app.handle().now();
            let times: Vec<_> = (0..40).map(|_| stage.frame_with(|frame| frame.time())).collect();
            // The first deadline may have passed, by at most half a period if the next is to stay in place.
            assert!((0..).zip(&times).all(|(before, time)| time.start + period / 2 >= began + period * before));
            let raw: Duration = times[1..].iter().map(|time| time.raw_delta).sum();
            assert_eq!(raw, times[39].start - times[0].start);
        }
    }

    fn on_demand_a_key_brings_a_frame_and_idle_time_is_not_simulated(stage) {
        come_to_rest(stage);
        let (window, idle) = (stage.window.clone(), Duration::from_millis(1500));
        let due = stage.app.handle().now() + idle;
        window.request_redraw_at(due).unwrap();
        let time = stage.until_frame("the redraw is due", |frame| {
            let time = frame.time();
            (time.start >= due && frame.needs_redraw(&window)).then_some(time)
        });
        assert!(time.raw_delta < idle / 2, "{time:?}");

        stage.tap(Code::KeyA);
        stage.until("the key arrives", |log| log.released(Code::KeyA));
    }

    fn on_demand_a_chain_of_redraws_is_no_faster_than_the_display(stage) {
        come_to_rest(stage);
        let began = stage.app.handle().now();
        for _ in 0..20 {
            stage.window.request_redraw().unwrap();
            stage.frame();
        }
        let period = stage.window.refresh_rate().unwrap_or(60.0).recip();
        assert!((stage.app.handle().now() - began).as_secs_f64() > 18.0 * period);
        assert!(stage.log.has(&EventKind::RedrawNeeded));
    }

    fn a_waker_on_another_thread_ends_an_on_demand_wait(stage) {
        come_to_rest(stage);
        let waker = stage.app.handle().waker();
        let worker = thread::spawn(move || {
            thread::sleep(Duration::from_millis(30));
            waker.wake();
        });
        stage.until("the wake arrives", |log| log.has(&EventKind::Woken));
        worker.join().unwrap();
    }

    fn a_render_thread_can_carry_the_drawable(stage) {
        let window = stage.window.clone();
        let (sender, drawables) = mpsc::channel::<freewheel::Drawable>();
        let renderer = thread::spawn(move || drawables.iter().map(|drawable| drawable.frame_index()).collect::<Vec<_>>());
        let sent: Vec<_> = (0..5)
            .map(|_| {
                stage.until_frame("it is drawable", |frame| {
                    sender.send(frame.drawable(&window)?).unwrap();
                    Some(frame.time().index)
                })
            })
            .collect();
        drop(sender);
        assert_eq!(renderer.join().unwrap(), sent);
    }

    fn waiting_and_taking_input_can_be_called_separately(stage) {
        stage.app.wait().unwrap();
        stage.tap(Code::KeyA);
        stage.stall(Duration::from_millis(100));
        let before = stage.app.handle().now();
        stage.app.kick();
        let mut pressed = false;
        while !pressed {
            let frame = stage.app.take_frame().unwrap();
            assert!(frame.time().start >= before && frame.time().start - before < freewheel_rig::PATIENCE);
            pressed = frame.input().pressed(Code::KeyA);
        }
    }
}
