//! Allocations and memory, counted by this program's own allocator.

mod support;

use std::time::Duration;

use freewheel::{
    Button, Code, EventKind, Headless, Pace, PhysicalPosition, RawMotionMode, Vector, WindowOptions,
};
use support::allocator::{Counting, allocations, peak_bytes};

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_steady_frame_allocates_nothing_at_any_pace() {
    for pace in
        [Pace::Display, Pace::Rate(240.0), Pace::Unlimited, Pace::Present, Pace::LateStart, Pace::OnDemand]
    {
        let (mut app, desktop) = Headless::start().unwrap();
        let window = app.create_window(WindowOptions::new("steady")).unwrap();
        app.handle().set_pace(pace).and(window.set_raw_motion(RawMotionMode::EverySample)).unwrap();
        let mut play = |frames| {
            let before = allocations();
            for index in 0..frames {
                desktop.press(&window, Button::Left);
                for _ in 0..133 {
                    desktop.inject(&window, EventKind::RawMotion(Vector { x: 1.0, y: 0.0 }));
                    desktop.inject(
                        &window,
                        EventKind::PointerMoved(PhysicalPosition::new(f64::from(index), 0.0)),
                    );
                }
                desktop.release(&window, Button::Left);
                let frame = app.next_frame().unwrap();
                frame.drawable(&window).unwrap().presented();
                frame.handle().report_displayed(frame.time().index, frame.time().display);
                window.request_redraw_at(frame.time().display).unwrap();
            }
            allocations() - before
        };
        play(5);
        assert_eq!(play(100), 0, "{pace:?}");
    }
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_steady_frame_on_a_real_desktop_allocates_nothing() {
    let mut stage = support::Stage::native();
    stage.find_content();
    let handle = stage.app.handle().clone();
    let on_event_thread = || handle.on_event_thread(allocations).unwrap();
    let mut play = |frames| {
        let (mut ours, mut taps) = (0, 0);
        for index in 0..frames {
            stage.nudge(if index % 2 == 0 { 3 } else { -3 }, 0);
            stage.tap(Code::KeyW);
            let before = allocations();
            let frame = stage.app.next_frame().unwrap();
            taps += usize::from(frame.input().pressed(Code::KeyW));
            // winit's own bookkeeping for a drawable on Wayland is not ours to count.
            if cfg!(windows) {
                frame.drawable(&stage.window).unwrap().presented();
            }
            ours += allocations() - before;
        }
        assert!(taps > 0);
        ours
    };
    play(50);
    let before = on_event_thread();
    assert_eq!(play(200), 0);
    // winit allocates for the events that it decodes.
    if cfg!(windows) {
        assert_eq!(on_event_thread(), before);
    }
}

#[test]
fn ten_minutes_of_8_khz_motion_with_a_stalled_app_stay_under_16_mb_and_lose_no_key_or_click() {
    let (mut app, desktop) = Headless::start().unwrap();
    let window = app.create_window(WindowOptions::new("stalled")).unwrap();
    window.set_raw_motion(RawMotionMode::EverySample).unwrap();
    const SAMPLES: u32 = 8000 * 600;
    const TAP_EVERY: u32 = 800;
    for sample in 0..SAMPLES {
        desktop.inject(&window, EventKind::RawMotion(Vector { x: 1.0, y: 0.0 }));
        if sample % (TAP_EVERY / 4) == 0 {
            desktop.advance(Duration::from_millis(25));
            desktop.inject(&window, EventKind::PointerMoved(PhysicalPosition::new(f64::from(sample), 0.0)));
            match sample % TAP_EVERY / (TAP_EVERY / 4) {
                0 => desktop.press(&window, Code::KeyW),
                1 => desktop.press(&window, Button::Left),
                2 => desktop.release(&window, Code::KeyW),
                _ => desktop.release(&window, Button::Left),
            }
        }
    }

    let frame = app.next_frame().unwrap();
    let changes = support::Log(
        frame
            .events()
            .iter()
            .filter(|event| matches!(event.kind, EventKind::Key(_) | EventKind::Button(_)))
            .cloned()
            .collect(),
    )
    .changes();
    assert_eq!(
        (changes.len() as u32, frame.input().raw_motion().x),
        (4 * SAMPLES / TAP_EVERY, f64::from(SAMPLES))
    );
    assert!(peak_bytes() < 16_000_000, "{} bytes", peak_bytes());
}

#[test]
fn a_steady_frame_with_a_fake_pad_allocates_nothing_even_while_it_is_recorded() {
    use freewheel::{EventKind::Key, KeyEvent, NamedKey, Rumble, Side};

    let (mut app, desktop) = Headless::start().unwrap();
    #[cfg(feature = "replay")]
    app.record_to(std::io::sink()).unwrap();
    let window = app.create_window(WindowOptions::new("steady")).unwrap();
    let pad = desktop.plug_gamepad("fake");
    let mut play = || {
        let before = allocations();
        for turn in (0..100).map(f64::from) {
            pad.tilt(Side::Left, turn.cos(), turn.sin());
            pad.pull(Side::Right, turn.sin());
            let shift = freewheel::Key::Named(NamedKey::Shift);
            desktop.inject(&window, Key(KeyEvent::new(Code::ShiftLeft, shift, turn.cos() > 0.0)));
            app.handle().rumble(pad.id(), Rumble::new(1.0, 0.0), Duration::from_secs(1)).unwrap();
            app.next_frame().unwrap().drawable(&window).unwrap().presented();
        }
        allocations() - before
    };
    play();
    assert_eq!(play(), 0);
}
