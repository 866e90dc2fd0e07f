//! The pacer against a seeded virtual display. `cargo test --lib pacing -- --nocapture` prints the figures.

mod display;

use std::time::Duration;

use display::{Display, Loop, Outcome, Rng, Work};

use super::smooth::Smoother;
use super::{Conditions, FixedStep, Pace, Pacer, Sleeper, Timing, VblankEstimate};
use crate::Time;

const NTSC: f64 = 60_000.0 / 1001.0;

/// Tune with other seeds than these, which give the documented figures.
const SEEDS: [u64; 5] = [7001, 7002, 7003, 7004, 7005];

fn millis(count: f64) -> Duration {
    Duration::from_secs_f64(count / 1000.0)
}

fn pooled(display: Display, pace: Loop, work: Work) -> Outcome {
    Outcome::pool(SEEDS.map(|seed| display.run(pace, work, seed, 3000)))
}

/// Runs a pacer with no display. `frame` gets the index, and says how late the wake is and how long the
/// work takes.
fn run(
    pace: Pace,
    frames: u64,
    mut frame: impl FnMut(u64) -> (Duration, Duration),
) -> (Vec<super::FrameTime>, Pacer) {
    let (mut pacer, mut now) = (Pacer::new(true), Time::ZERO);
    let conditions = Conditions { pace, refresh_rate: Some(NTSC), drew: true, nothing_to_draw: false };
    let times = (0..frames).map(|index| {
        let (lateness, work) = frame(index);
        let plan = pacer.plan(now, conditions);
        now = now.max(plan.start + lateness);
        pacer.woke(plan, now);
        let time = pacer.start(now);
        now += work;
        time
    });
    (times.collect(), pacer)
}

#[test]
fn late_start_halves_the_latency_of_a_vsync_blocked_loop() {
    for rate in [NTSC, 144.0] {
        for work in
            [Work::Steady(0.25), Work::Noisy(0.25), Work::Spiky(0.25), Work::Stepped, Work::Steady(1.1)]
        {
            let display = Display { rate, ..Display::default() };
            let [blocked, late] =
                [Loop::Blocked, Loop::Paced(Pace::LateStart)].map(|pace| pooled(display, pace, work));
            println!("{rate:6.2} Hz {:13} blocked: {blocked}   late start: {late}", format!("{work:?}"));
            if matches!(work, Work::Steady(0.25) | Work::Noisy(_)) {
                assert!(late.latency() <= blocked.latency() / 2.0 && late.miss_rate() < 0.01);
            } else {
                assert!(
                    late.latency() <= blocked.latency() * 1.05
                        && late.miss_rate() < blocked.miss_rate() + 0.02
                );
            }
        }
    }
}

#[test]
fn late_start_empties_the_queue_that_an_overload_filled() {
    for queue in 1..=3 {
        let outcome =
            pooled(Display { queue, ..Display::default() }, Loop::Paced(Pace::LateStart), Work::Recovering);
        assert!(outcome.latency() < 1.2, "with {queue} queued: {outcome}");
    }
}

#[test]
fn late_start_is_as_late_for_cheap_frames_and_slow_displays() {
    for (rate, work) in [(60.0, 0.02), (30.0, 0.1)] {
        let outcome = Display { rate, ..Display::default() }.run(
            Loop::Paced(Pace::LateStart),
            Work::Steady(work),
            1,
            2000,
        );
        assert!(outcome.latency() < 0.2 && outcome.miss_rate() < 0.01, "{outcome}");
    }
}

#[test]
fn late_start_learns_a_latch_and_a_gpu_that_it_cannot_see() {
    let display = Display { latch: 0.007, ..Display::default() };
    let outcome = pooled(display, Loop::Paced(Pace::LateStart), Work::Noisy(0.25));
    println!("latch 7 ms early: {outcome}");
    assert!(outcome.miss_rate() < 0.01 && outcome.latency() < 1.2);
}

#[test]
fn the_default_pace_adds_no_miss_to_a_renderer_that_blocks_on_vsync() {
    for (queue, seed) in (1..=3).zip(SEEDS) {
        for (clock_error, variable) in
            [(0.0, false), (1e-4, false), (-1e-4, false), (0.005, false), (-0.005, false), (0.0, true)]
        {
            for work in [Work::Noisy(0.25), Work::Noisy(0.8), Work::Spiky(0.5), Work::Stepped] {
                let display = Display { queue, clock_error, variable, ..Display::default() };
                let [alone, paced] = [Loop::Blocked, Loop::Paced(Pace::Display)]
                    .map(|pace| display.run(pace, work, seed, 3000));
                assert!(paced.misses <= alone.misses, "{display:?} {work:?}: {paced} against {alone}");
            }
        }
    }
}

#[test]
fn the_default_pace_holds_a_renderer_that_does_not_block_to_the_exact_rate() {
    let (times, _) = run(Pace::Display, 2000, |_| (Duration::ZERO, millis(2.0)));
    assert!(times[10..].iter().all(|time| time.raw_delta.abs_diff(millis(1000.0 / NTSC)) < millis(0.001)));
}

#[test]
fn a_renderer_that_blocks_again_after_a_lock_screen_gets_its_queue_back() {
    let display = Display { queue: 3, unblocked: Some((200, 500)), ..Display::default() };
    let [alone, paced] = [Loop::Blocked, Loop::Paced(Pace::Display)]
        .map(|pace| display.run(pace, Work::Spiky(0.5), 7, 20_000));
    assert!(paced.misses <= alone.misses + 10, "{paced} against {alone}");
}

#[test]
fn one_virtual_hour_at_59_94_hz_drifts_by_less_than_a_frame() {
    let (mut rng, frames) = (Rng::new(1), (3600.0 * NTSC) as u64);
    let (times, pacer) = run(Pace::Rate(NTSC), frames + 1, |_| (millis(4.0 * rng.uniform()), millis(3.0)));
    let simulated: Duration = times.iter().map(|time| time.delta).sum();
    let ideal = Duration::from_secs_f64(frames as f64 / NTSC);
    assert!(times[frames as usize].start.since_start().abs_diff(ideal) < millis(16.0));
    assert!(simulated.abs_diff(ideal) < millis(16.0));
    assert_eq!(pacer.missed(), 0);
}

#[test]
fn noise_is_smoothed_and_a_miss_and_a_stall_are_passed_on_with_no_burst() {
    let (mut rng, period) = (Rng::new(2), millis(1000.0 / NTSC));
    let (times, pacer) = run(Pace::Rate(NTSC), 900, |index| {
        (
            millis(4.0 * rng.uniform()),
            millis(if index == 300 {
                31.0
            } else if index == 600 {
                5000.0
            } else {
                3.0
            }),
        )
    });
    let worst = |pick: fn(&super::FrameTime) -> Duration| {
        times[50..300].iter().map(|time| pick(time).abs_diff(period)).max().unwrap()
    };
    assert!(worst(|time| time.raw_delta) > millis(3.0) && worst(|time| time.delta) < millis(0.8));
    assert!(
        times[301].delta.abs_diff(2 * period) < millis(1.5)
            && times[601].delta.abs_diff(millis(5000.0)) < period
    );
    assert!(times[1..].iter().all(|time| time.raw_delta > period / 2), "a burst");
    assert!(pacer.missed().abs_diff(300) <= 1);

    let mut physics = FixedStep::new(100.0).unwrap();
    let steps: Vec<_> = times.iter().map(|time| physics.advance(time.delta).len()).collect();
    assert_eq!(steps.iter().max(), Some(&25));
    let accounted =
        millis(10.0).mul_f64(steps.iter().sum::<usize>() as f64 + physics.blend()) + physics.dropped();
    assert!(accounted.abs_diff(times.iter().map(|time| time.delta).sum()) < millis(0.001));
}

#[test]
fn a_loop_that_a_busy_machine_keeps_missing_still_gets_a_steadier_delta() {
    for seed in SEEDS {
        let (mut late, mut cost) = (Rng::new(seed), Rng::new(!seed));
        let (times, _) = run(Pace::Rate(60.0), 1500, |_| {
            (millis(-5.0 * late.uniform().ln()), millis(15.0 * (0.4 * cost.normal()).exp()))
        });
        let jitter = |pick: fn(&super::FrameTime) -> Duration| {
            times.windows(2).map(|pair| pick(&pair[0]).abs_diff(pick(&pair[1]))).sum::<Duration>()
        };
        let share = jitter(|time| time.delta).div_duration_f64(jitter(|time| time.raw_delta));
        assert!(share < 0.75, "{share} of the jitter is left");
    }
}

#[test]
fn a_much_faster_or_slower_rate_is_followed_from_its_first_frame() {
    let mut smoother = Smoother::default();
    for period in [100.0, 20.0, 5.0, 100.0].map(millis) {
        for _ in 0..30 {
            assert!(smoother.smooth(period).abs_diff(period) < millis(0.001), "{period:?}");
        }
    }
}

#[test]
fn smoothing_conserves_time_whatever_the_intervals() {
    for seed in 0..200 {
        let (mut rng, mut smoother) = (Rng::new(seed), Smoother::default());
        let (mut real, mut simulated, mut scale) = (Duration::ZERO, Duration::ZERO, 16.0);
        for _ in 0..500 {
            if rng.uniform() < 0.02 {
                scale = [0.0, 0.1, 4.0, 16.0, 100.0][(rng.uniform() * 5.0) as usize];
            }
            let raw = millis(scale * (0.5 + rng.uniform()));
            (real, simulated) = (real + raw, simulated + smoother.smooth(raw));
            assert!(real.abs_diff(simulated) <= millis(75.0), "more than half of the longest frame");
        }
    }
}

#[test]
fn display_times_that_are_nonsense_or_stop_fall_back_to_the_displays_rate() {
    type Liar = fn(u64, Time, &mut Rng) -> Option<Time>;
    let backwards: Liar = |index, _, _| Some(Time::ZERO + millis(1e6) - millis(index as f64 * 1000.0 / NTSC));
    let frozen: Liar = |_, _, _| Some(Time::ZERO + millis(5.0));
    let random: Liar = |_, now, rng| Some(now - millis(rng.uniform() * 100.0));
    let at_once: Liar = |_, now, _| Some(now);
    let stopping: Liar =
        |index, _, _| (index < 100).then(|| Time::ZERO + millis(index as f64 * 1000.0 / NTSC));
    for (liar, believed) in
        [(backwards, false), (frozen, false), (random, false), (at_once, true), (stopping, false)]
    {
        let (mut pacer, mut now, mut rng) = (Pacer::new(true), Time::ZERO, Rng::new(3));
        let conditions = Conditions {
            pace: Pace::LateStart,
            refresh_rate: Some(NTSC),
            drew: true,
            nothing_to_draw: false,
        };
        let mut timing = Timing::Measured;
        for index in 0..1000 {
            let plan = pacer.plan(now, conditions);
            now = now.max(plan.start);
            pacer.woke(plan, now);
            timing = pacer.start(now).timing;
            now += millis(1.0);
            pacer.presented(index, now);
            liar(index, now, &mut rng).into_iter().for_each(|time| pacer.displayed(index, time));
        }
        let rate = 1000.0 / now.seconds();
        assert!((NTSC * 0.9..NTSC * 1.1).contains(&rate), "it ran at {rate} Hz");
        assert!(believed || timing == Timing::FreeRunning);
    }
}

#[test]
fn a_compositor_is_believed_only_if_it_describes_this_monitor() {
    let now = Time::ZERO + millis(5000.0);
    let conditions =
        Conditions { pace: Pace::LateStart, refresh_rate: Some(60.0), drew: true, nothing_to_draw: false };
    for (at, period, timing) in [
        (now, 1.0 / 60.0, Timing::Estimated),
        (now, 1.0 / 144.0, Timing::FreeRunning),
        (now, 29e-6, Timing::FreeRunning),
        (now, f64::NAN, Timing::FreeRunning),
        (Time::ZERO, 1.0 / 60.0, Timing::FreeRunning),
    ] {
        let mut pacer = Pacer::new(true);
        pacer.estimate(VblankEstimate { at, period });
        pacer.woke(pacer.plan(now, conditions), now);
        assert_eq!(pacer.start(now).timing, timing);
    }
}

#[test]
fn a_sleep_is_never_early_and_spins_only_as_long_as_the_timer_is_late() {
    for (spin, timer_lateness, late, spun) in
        [(true, 0.3, 0.0, 0.0), (true, 3.0, 2.0, 0.0), (false, 0.3, 0.3, 0.0)]
    {
        let (mut sleeper, clock) = (Sleeper::default(), std::cell::Cell::new(Time::ZERO));
        for round in 0..100 {
            let (deadline, mut woke) = (clock.get() + millis(16.0), Time::ZERO);
            let now = || clock.replace(clock.get() + Duration::from_micros(1));
            let timer = |alarm| {
                woke = alarm + millis(timer_lateness);
                clock.set(woke);
                Ok::<_, ()>(true)
            };
            assert_eq!(sleeper.sleep(deadline, spin, now, timer), Ok(true));
            assert!(clock.get() >= deadline);
            let close = |a: Duration, b: f64| a.abs_diff(millis(b)) < millis(0.01);
            assert!(round == 0 || (close(clock.get() - deadline, late) && close(clock.get() - woke, spun)));
        }
    }
}
