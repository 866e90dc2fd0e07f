//! The queue's limits. Its everyday behaviour is tested through the headless backend.

use std::time::Duration;

use dpi::PhysicalPosition;
use keyboard_types::Code;

use super::batch::LIMIT;
use super::{Input, Queue, Stroke};
use crate::{Event, EventKind, Key, KeyEvent, Time, Vector, WindowId};

const WINDOW: WindowId = WindowId(1);

fn key(code: Code, pressed: bool) -> EventKind {
    EventKind::Key(KeyEvent::new(code, Key::Character('x'), pressed))
}

fn take(queue: &mut Queue, awaits_text: bool) -> Vec<Event> {
    let mut events = Vec::new();
    queue.take(&mut events, |_| awaits_text);
    events
}

#[test]
fn past_the_limit_presses_are_dropped_but_never_a_queued_presses_release() {
    let mut queue = Queue::new();
    queue.push(Time::ZERO, WINDOW, key(Code::KeyW, true));
    for round in 0..3 * LIMIT {
        let noise = [
            key(Code::KeyA, true),
            EventKind::Text("a".into()),
            EventKind::RawMotion(Vector { x: 1.0, y: 0.0 }),
            key(Code::KeyA, false),
            EventKind::Maximized(round % 2 == 0),
            EventKind::CloseRequested,
        ];
        noise.into_iter().for_each(|kind| queue.push(Time::ZERO, WINDOW, kind));
        queue.keep_stroke(WINDOW, Stroke::Character('a'));
    }
    queue.push(Time::ZERO, WINDOW, key(Code::KeyW, false));

    let events = take(&mut queue, false);
    assert!(events.len() < LIMIT + 10);
    assert_eq!(events.iter().filter(|event| event.kind == EventKind::Overflow).count(), 1);
    assert_eq!(
        events.iter().rev().map(|event| &event.kind).find(|kind| matches!(kind, EventKind::Maximized(_))),
        Some(&EventKind::Maximized(false))
    );
    let mut input = Input::new();
    input.advance(&events);
    assert!(input.all_held().is_empty() && input.released(Code::KeyW));
    assert_eq!(input.raw_motion().x, 3.0 * LIMIT as f64);

    queue.push(Time::ZERO, WINDOW, key(Code::KeyB, true));
    assert_eq!(take(&mut queue, false).len(), 1);
}

#[test]
fn a_frame_that_comes_before_the_translation_stops_at_the_first_stroke() {
    let mut queue = Queue::new();
    for (code, press) in [(Code::KeyA, 1), (Code::KeyB, 2), (Code::KeyC, 3)] {
        queue.push(Time::ZERO, WINDOW, key(code, true));
        queue.keep_stroke(WINDOW, Stroke::Untranslated(press));
    }
    assert_eq!(take(&mut queue, true).len(), 1);

    // The second press is a dead key, which the third completes.
    queue.translate_strokes(WINDOW, |press| ["a", "", "ê"][press as usize - 1].into());
    let describe = |event: Event| match event.kind {
        EventKind::Key(key) => key.code.to_string(),
        EventKind::Text(text) => text,
        other => panic!("{other:?}"),
    };
    assert_eq!(
        take(&mut queue, false).into_iter().map(describe).collect::<Vec<_>>(),
        ["a", "KeyB", "KeyC", "ê"]
    );
}

#[test]
fn stamps_never_run_backwards() {
    let mut queue = Queue::new();
    let later = Time::ZERO + Duration::from_millis(5);
    queue.push(later, WINDOW, key(Code::KeyA, true));
    queue.push(Time::ZERO, WINDOW, EventKind::PointerMoved(PhysicalPosition::default()));
    assert!(take(&mut queue, false).iter().all(|event| event.time == later));
}

#[test]
fn late_text_is_not_stamped_before_the_wake_that_came_with_its_key() {
    let mut queue = Queue::new();
    queue.push(Time::ZERO, WINDOW, key(Code::KeyA, true));
    queue.keep_stroke(WINDOW, Stroke::Character('a'));
    take(&mut queue, true);
    let wake = queue.stamp(Time::ZERO + Duration::from_millis(5));
    queue.translate_strokes(WINDOW, |_| String::new());
    assert_eq!(take(&mut queue, false)[0].time, wake);
}
