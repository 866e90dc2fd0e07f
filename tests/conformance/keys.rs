//! The keyboard, and text.

use std::time::Duration;

use freewheel::{Capability, Code, EventKind, Key, Modifiers, NamedKey, Pace};

use crate::granted;
use crate::support::{key_down, key_up};

conformance! {
    fn a_key_has_a_place_a_meaning_and_modifiers(stage) {
        stage.tap(Code::KeyW);
        stage.key(Code::ShiftLeft, true);
        stage.tap(Code::KeyW);
        stage.key(Code::ShiftLeft, false);
        stage.tap(Code::ArrowLeft);
        stage.catch_up();

        let presses = stage.log.keys().into_iter().filter(|key| key.pressed && !key.repeat);
        let seen: Vec<_> = presses.map(|key| (key.code, key.key, key.modifiers.shift())).collect();
        assert_eq!(seen, [
            (Code::KeyW, Key::Character('w'), false),
            (Code::ShiftLeft, Key::Named(NamedKey::Shift), true),
            (Code::KeyW, Key::Character('W'), true),
            (Code::ArrowLeft, Key::Named(NamedKey::ArrowLeft), false),
        ]);
        assert!(stage.log.keys().iter().all(|key| !key.synthetic), "{:#?}", stage.log);
        assert!(!stage.frame_with(|frame| frame.input().modifiers().contains(Modifiers::SHIFT)));
    }

    fn taps_shorter_than_a_frame_all_arrive_with_their_edges(stage) {
        stage.app.handle().set_pace(Pace::Rate(5.0)).unwrap();
        stage.frame();
        (0..20).for_each(|_| stage.tap(Code::Space));
        stage.until_frame("one frame has both edges", |frame| {
            let input = frame.input();
            (input.pressed(Code::Space) && input.released(Code::Space)).then_some(())
        });
        stage.catch_up();
        assert_eq!(stage.log.changes(), [key_down(Code::Space), key_up(Code::Space)].repeat(20));
        assert!(!stage.frame_with(|frame| frame.input().pressed(Code::Space)));
    }

    fn taps_within_one_slow_frame_are_stamped_as_they_came(stage) {
        const GAP: Duration = Duration::from_millis(100);
        let mut sent = Vec::new();
        for _ in 0..5 {
            sent.push(stage.app.handle().now());
            stage.tap(Code::KeyA);
            stage.stall(GAP);
        }
        let taken = stage.app.handle().now();
        stage.catch_up();

        let presses = stage.log.0.iter().filter(|event| matches!(event.kind, EventKind::Key(key) if key.pressed && !key.repeat));
        let stamps: Vec<_> = presses.map(|event| event.time).collect();
        assert_eq!(stamps.len(), sent.len());
        assert!(stamps.iter().zip(&sent).all(|(stamp, sent)| stamp >= sent), "stamped before it happened");
        // Noise can delay any one of them, but stamps given at the frame would all be late.
        assert!(stamps.iter().zip(&sent).any(|(stamp, sent)| *stamp - *sent < GAP / 2 && *stamp < taken));
    }

    fn input_during_a_stall_arrives_afterwards_in_order(stage) {
        let typed = [Code::KeyQ, Code::KeyW, Code::KeyE, Code::KeyR, Code::KeyT, Code::KeyY];
        for code in typed {
            stage.tap(code);
            stage.stall(Duration::from_millis(50));
        }
        stage.catch_up();
        let expected: Vec<_> = typed.into_iter().flat_map(|code| [key_down(code), key_up(code)]).collect();
        assert_eq!(stage.log.changes(), expected);
    }

    fn losing_the_focus_releases_each_held_key_once(stage) {
        let held = [Code::KeyW, Code::AltLeft];
        held.into_iter().for_each(|code| stage.key(code, true));
        stage.until("both keys are down", |log| log.changes().len() == 2);
        let other = stage.open("other");
        held.into_iter().for_each(|code| stage.key(code, false));
        stage.dismiss(other);
        stage.catch_up();

        let ours = stage.log.0.iter().filter(|event| event.window == Some(stage.window.id()));
        let releases: Vec<_> = ours
            .filter_map(|event| match event.kind {
                EventKind::Key(key) if !key.pressed => Some((key.code, key.synthetic)),
                _ => None,
            })
            .collect();
        assert!(releases.len() == 2 && held.iter().all(|code| releases.contains(&(*code, true))), "{:#?}", stage.log);
        assert!(stage.frame_with(|frame| frame.input().all_held().is_empty() && !frame.input().modifiers().alt()));
    }

    fn both_shifts_are_pressed_and_released_each_on_its_own(stage) {
        let shifts = [Code::ShiftLeft, Code::ShiftRight];
        for down in [true, false] {
            shifts.into_iter().for_each(|code| stage.key(code, down));
        }
        stage.until("both are up", |log| shifts.iter().all(|code| log.released(*code)));
        assert_eq!(stage.log.changes().len(), 4);
    }

    fn keys_type_text_only_while_text_input_is_on(stage) {
        stage.tap(Code::KeyW);
        stage.catch_up();
        stage.window.set_text_input(true).unwrap();
        [Code::KeyH, Code::KeyI, Code::Space, Code::Enter, Code::Digit2].into_iter().for_each(|code| stage.tap(code));
        stage.catch_up();
        stage.window.set_text_input(false).unwrap();
        stage.tap(Code::KeyS);
        stage.catch_up();

        assert_eq!(stage.log.text(), "hi 2");
        for [key, text] in stage.log.0.array_windows().filter(|[_, next]| matches!(next.kind, EventKind::Text(_))) {
            assert!(matches!(key.kind, EventKind::Key(_)) && key.time == text.time, "{text:?} came apart from {key:?}");
        }
        assert_eq!(stage.log.changes().len(), 2 * 7);
    }

    fn keys_pressed_during_the_slow_frame_that_opens_the_chat_yield_their_text(stage) {
        stage.tap(Code::KeyT);
        stage.catch_up();
        stage.log.0.clear();
        stage.tap(Code::KeyG);
        stage.key(Code::ShiftLeft, true);
        stage.tap(Code::KeyO);
        stage.key(Code::ShiftLeft, false);
        stage.stall(Duration::from_millis(200));
        stage.window.set_text_input(true).unwrap();
        stage.tap(Code::Digit1);
        stage.catch_up();

        let stream: Vec<_> = stage.log.kinds().filter_map(|kind| match kind {
            EventKind::Key(key) if key.pressed && !key.repeat => Some(key.code.to_string()),
            EventKind::Text(text) => Some(text.clone()),
            _ => None,
        }).collect();
        assert_eq!(stream, ["KeyG", "g", "ShiftLeft", "KeyO", "O", "Digit1", "1"]);
    }

    fn keys_pressed_during_the_slow_frame_that_closes_the_chat_yield_none(stage) {
        stage.window.set_text_input(true).unwrap();
        stage.catch_up();
        stage.tap(Code::KeyW);
        stage.stall(Duration::from_millis(200));
        stage.window.set_text_input(false).unwrap();
        stage.catch_up();
        assert_eq!((stage.log.text(), stage.log.changes().len()), (String::new(), 2));
    }

    fn closing_a_window_whose_text_input_was_about_to_come_on_holds_nothing_back(stage) {
        stage.tap(Code::KeyA);
        stage.stall(Duration::from_millis(200));
        let window = stage.window.clone();
        // On the event thread, so that the first wish is not carried out before the second.
        stage.app.handle().on_event_thread(move || window.set_text_input(true).map(|()| window.close())).unwrap().unwrap();
        stage.until("the rest arrives", |log| log.released(Code::KeyA) && log.has(&EventKind::Focused(false)));
    }

    fn switching_text_input_in_the_middle_of_taps_keeps_one_stream(stage) {
        for round in 0..20 {
            stage.window.set_text_input(round % 2 == 0).unwrap();
            stage.key(Code::KeyK, true);
            stage.window.set_text_input(round % 2 != 0).unwrap();
            stage.key(Code::KeyK, false);
            stage.window.set_text_input(true).unwrap();
            stage.frame();
        }
        stage.catch_up();
        assert_eq!(stage.log.changes(), [key_down(Code::KeyK), key_up(Code::KeyK)].repeat(20));
        assert_eq!(stage.log.text().len(), stage.log.keys().iter().filter(|key| key.pressed).count());
    }

    fn a_key_has_a_label_where_the_layout_is_known(stage) {
        let label = stage.app.handle().key_label(Code::KeyW);
        if granted(stage, Capability::KeyboardLayout, label.clone().map(drop)) {
            assert_eq!(label.unwrap().as_deref(), Some("W"));
            assert_eq!(stage.app.handle().key_label(Code::Space).unwrap().unwrap().to_lowercase(), "space");
        }
    }
}
