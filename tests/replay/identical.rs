//! The same loop sees the same frames.

use std::time::Duration;

use freewheel::*;

use crate::{FIXTURE, Memory, observe, open, play};

/// A loop whose windows come and go in the middle of frames. `world` is all that is not the game.
fn game(app: &mut App, mut world: impl FnMut(&Window)) -> Result<Vec<String>> {
    let main = app.create_window(WindowOptions::new("game"))?;
    main.set_raw_motion(RawMotionMode::EverySample)?;
    let (mut tool, mut seen) = (None::<Window>, Vec::new());
    loop {
        world(&main);
        let frame = app.next_frame()?;
        if frame.input().pressed(Code::KeyT) {
            tool = Some(
                frame.handle().create_window(WindowOptions::new("tool").size(PhysicalSize::new(90, 60)))?,
            );
            main.request_focus()?;
        }
        if frame.input().pressed(Code::KeyH) {
            seen.push(observe(&frame, &[&main]));
            tool.iter().try_for_each(|tool| tool.set_visible(false))?;
        }
        let windows: Vec<_> = [&main].into_iter().chain(&tool).collect();
        seen.push(observe(&frame, &windows));
        if frame.close_requested(&main) {
            return Ok(seen);
        }
    }
}

#[test]
fn a_seeded_run_with_windows_pads_stalls_and_awkward_floats_plays_bit_for_bit() {
    let (mut app, desktop) = Headless::start().unwrap();
    let file = Memory::recording(&mut app);
    let mut pad = desktop.plug_gamepad("first");
    let (mut seed, mut frames) = (0x9E37_79B9_7F4A_7C15_u64, 0);
    let mut random = move || {
        seed ^= seed << 13;
        seed ^= seed >> 7;
        seed ^= seed << 17;
        seed
    };
    let recorded = game(&mut app, |window| {
        frames += 1;
        for _ in 0..random() % 5 {
            // Any bits that make a number: huge, tiny and subnormal.
            let any = f64::from_bits(random() & !(1 << 52));
            let unit = (random() % 2001) as f64 / 1000.0 - 1.0;
            let code = [Code::KeyT, Code::KeyH, Code::ShiftLeft, Code::KeyW][random() as usize % 4];
            let size = PhysicalSize::new(random() as u32 % 3 * 333, 200);
            match random() % 13 {
                0 => desktop.press(window, code),
                1 | 2 => desktop.release(window, code),
                3 => desktop.inject(window, EventKind::RawMotion(Vector { x: any, y: -0.0 })),
                4 => desktop.inject(window, EventKind::PointerMoved(PhysicalPosition::new(unit, any))),
                5 => desktop.inject(window, EventKind::Resized { size, scale: 2.0 + unit }),
                6 => desktop.inject(window, EventKind::Minimized(unit > 0.6)),
                7 => desktop.advance(Duration::from_nanos(random() % 40_000_000)),
                8 => pad.tilt(Side::Left, unit, 0.3),
                9 => pad.pull(Side::Right, unit),
                10 if unit > 0.0 => {
                    desktop.inject(window, EventKind::InteractionStarted(Interaction::Resize))
                }
                10 | 11 => desktop.inject(window, EventKind::InteractionEnded(Interaction::Resize)),
                _ => std::mem::replace(&mut pad, desktop.plug_gamepad("another")).unplug(),
            }
        }
        if frames == 600 {
            desktop.inject(window, EventKind::CloseRequested);
        }
    })
    .unwrap();
    app.finish_recording().unwrap();
    for kind in ["RawMotion", "-0.0", "Disconnected", "null]", "\"resizing\":true"] {
        assert!(file.text().contains(kind), "the run has no {kind}");
    }

    let (mut app, _) = open(file.text()).unwrap();
    assert_eq!(game(&mut app, |_| ()).unwrap(), recorded);
    for _ in 0..2 {
        assert!(matches!(app.next_frame(), Err(Error::ReplayEnded { frames: 600 })));
    }
}

#[test]
fn the_fixture_of_format_1_still_means_what_it_did() {
    let (mut app, desktop) = open(FIXTURE).unwrap();
    let window = app.create_window(WindowOptions::new("game")).unwrap();

    let frame = app.next_frame().unwrap();
    let drawable = frame.drawable(&window).unwrap();
    assert_eq!((drawable.size(), drawable.scale()), (PhysicalSize::new(1200, 750), 1.5));
    assert_eq!((window.size(), window.refresh_rate()), (drawable.size(), Some(59.94)));

    let frame = app.next_frame().unwrap();
    let (input, pad) = (frame.input(), frame.input().gamepads()[0].id());
    assert_eq!(frame.delta(), Duration::from_nanos(16_683_350));
    assert_eq!(frame.handle().now(), frame.time().start);
    let held =
        [Code::ShiftLeft.into(), Code::KeyW.into(), Button::Left.into(), (pad, GamepadButton::South).into()];
    assert_eq!(input.all_held(), held);
    assert_eq!((input.modifiers(), input.raw_motion()), (Modifiers::SHIFT, Vector { x: 3.0, y: -0.1 }));
    assert_eq!((input.stick(Side::Left).y, input.trigger(Side::Right)), (-0.8, 0.125));
    assert!(frame.events().iter().any(|event| event.kind == EventKind::Text("Wé\"".into())));
    let rumble = Rumble::new(0.5, 0.0);
    assert!(frame.handle().rumble(pad, rumble, Duration::from_secs(1)).unwrap());
    assert_eq!(desktop.gamepad(pad).rumble(), rumble);

    let frame = app.next_frame().unwrap();
    assert!(frame.close_requested(&window) && frame.drawable(&window).is_none());
    assert!(frame.input().all_held().is_empty() && frame.input().gamepads().is_empty());
    assert!(matches!(app.next_frame(), Err(Error::ReplayEnded { frames: 3 })));
}

#[test]
fn a_wish_in_a_replay_gets_the_recorded_answer_and_injected_input_is_ignored() {
    let (mut app, desktop) = open(FIXTURE).unwrap();
    let window = app.create_window(WindowOptions::new("game")).unwrap();
    let mut frames = Vec::new();
    for _ in 0..3 {
        window.set_size(PhysicalSize::new(10, 10)).unwrap();
        desktop.press(&window, Code::KeyQ);
        frames.push(observe(&app.next_frame().unwrap(), &[&window]));
        assert_eq!(window.size(), PhysicalSize::new(1200, 750));
    }
    assert_eq!(frames, play(FIXTURE).0);
}

#[test]
fn a_changed_game_that_draws_more_than_it_did_gets_the_size_that_the_events_gave() {
    let never_drew: Vec<_> = FIXTURE.lines().filter(|line| !line.contains("Drawable")).collect();
    let (mut app, _) = open(never_drew.join("\n")).unwrap();
    let window = app.create_window(WindowOptions::new("game")).unwrap();
    let sizes =
        [(); 3].map(|()| app.next_frame().unwrap().drawable(&window).map(|drawable| drawable.size().width));
    assert_eq!(sizes, [Some(1200), Some(1200), None]);
}

#[test]
fn huge_texts_and_paths_play_whole_though_no_line_is_over_the_limit() {
    let (mut app, desktop) = Headless::start().unwrap();
    let file = Memory::recording(&mut app);
    let window = app.create_window(WindowOptions::new("game")).unwrap();
    window.set_text_input(true).unwrap();
    let mut recorded = vec![observe(&app.next_frame().unwrap(), &[&window])];
    desktop.inject(&window, EventKind::Text("a€\"😀".repeat(120_000)));
    // Each of these takes six bytes in JSON.
    desktop.inject(&window, EventKind::Preedit { text: "\u{1}".repeat(50_000), cursor: Some(0..1) });
    desktop.plug_gamepad("\u{2}".repeat(8 << 10));
    let dropped = |path: String| EventKind::FileDropped { path: path.into(), position: Default::default() };
    // Each length around the one that just fills a line.
    (65_400..65_460).for_each(|length| desktop.inject(&window, dropped("a".repeat(length))));
    desktop.inject(&window, dropped("に".repeat(32_767)));
    recorded.push(observe(&app.next_frame().unwrap(), &[&window]));
    app.finish_recording().unwrap();

    assert!(recorded[1].len() > 1 << 20);
    assert!(file.text().lines().all(|line| line.len() <= 65_536));
    assert!(play(file.text()).0 == recorded);
}

#[test]
fn every_kind_of_event_comes_back_from_a_binary_format_too() {
    let lines = FIXTURE.lines().filter_map(|line| line.strip_prefix(r#"{"Event":"#)?.strip_suffix('}'));
    let events: Vec<Event> = lines.map(|json| serde_json::from_str(json).unwrap()).collect();
    assert!(events.iter().any(|event| matches!(event.kind, EventKind::FileDropped { .. })));
    let bytes = postcard::to_allocvec(&events).unwrap();
    assert_eq!(postcard::from_bytes::<Vec<Event>>(&bytes).unwrap(), events);
}
