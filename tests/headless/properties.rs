//! Random input, focus changes, modal loops and frame boundaries, against a model that merges nothing.

use std::collections::HashSet;

use freewheel::{
    Button, Code, Control, EventKind, Interaction, PhysicalPosition, RawMotionMode, Vector, WheelUnit,
    WindowOptions,
};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{millis, start};

#[derive(Clone, Debug)]
enum Step {
    Change(Control, bool),
    Nudge(i8),
    Point(u8),
    Scroll(i8),
    SwitchFocus,
    ToggleMenu,
    Frame,
}

fn step() -> impl Strategy<Value = Step> {
    let controls = vec![
        Code::KeyW.into(),
        Code::KeyA.into(),
        Code::ShiftLeft.into(),
        Button::Left.into(),
        Control::from(Button::Back),
    ];
    prop_oneof![
        6 => (prop::sample::select(controls), any::<bool>()).prop_map(|(control, down)| Step::Change(control, down)),
        6 => any::<i8>().prop_map(Step::Nudge),
        4 => any::<u8>().prop_map(Step::Point),
        2 => any::<i8>().prop_map(Step::Scroll),
        1 => Just(Step::SwitchFocus),
        1 => Just(Step::ToggleMenu),
        2 => Just(Step::Frame),
    ]
}

/// The sums of motion and wheel, and the pointer's place. Merging must not change them at any key or button.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Totals {
    raw: f64,
    wheel: f64,
    pointer: f64,
}

#[derive(Debug, Default, PartialEq)]
struct History {
    totals: Totals,
    held: Vec<Control>,
    changes: Vec<(Control, bool, Totals)>,
}

impl History {
    /// Says whether that was a change.
    fn change(&mut self, control: Control, down: bool) -> bool {
        let changed = self.held.contains(&control) != down;
        if changed {
            self.held.retain(|held| *held != control);
            self.held.extend(down.then_some(control));
            self.changes.push((control, down, self.totals));
        }
        changed
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_app_sees_what_happened_however_it_is_merged_and_split(
        steps in prop::collection::vec(step(), 0..200),
        raw_motion in prop::sample::select(vec![RawMotionMode::Summed, RawMotionMode::EverySample]),
    ) {
        let (mut app, desktop, first) = start();
        let mut windows = [app.create_window(WindowOptions::new("second")).unwrap(), first];
        windows.iter().for_each(|window| window.set_raw_motion(raw_motion).unwrap());
        let (mut happened, mut seen, mut in_menu) = (History::default(), History::default(), false);

        for (index, step) in (0..).zip(steps.into_iter().chain([Step::Frame])) {
            desktop.advance(millis(1));
            let window = &windows[0];
            match step {
                Step::Change(control, down) => {
                    happened.change(control, down);
                    if down { desktop.press(window, control) } else { desktop.release(window, control) }
                }
                Step::Nudge(x) => {
                    happened.totals.raw += if in_menu { 0.0 } else { x.into() };
                    desktop.inject(window, EventKind::RawMotion(Vector { x: x.into(), y: 0.0 }));
                }
                Step::Point(x) => {
                    happened.totals.pointer = x.into();
                    desktop.inject(window, EventKind::PointerMoved(PhysicalPosition::new(x.into(), index.into())));
                }
                Step::Scroll(y) => {
                    happened.totals.wheel += f64::from(y) / 8.0;
                    let delta = Vector { x: 0.0, y: f64::from(y) / 8.0 };
                    desktop.inject(window, EventKind::Wheel { delta, unit: WheelUnit::Notches });
                }
                Step::ToggleMenu => {
                    in_menu = !in_menu;
                    let event = if in_menu { EventKind::InteractionStarted } else { EventKind::InteractionEnded };
                    desktop.inject(window, event(Interaction::Menu));
                }
                Step::SwitchFocus => {
                    desktop.inject(window, EventKind::InteractionEnded(Interaction::Menu));
                    in_menu = false;
                    happened.held.clone().into_iter().for_each(|control| _ = happened.change(control, false));
                    windows.swap(0, 1);
                    desktop.inject(&windows[0], EventKind::Focused(true));
                }
                Step::Frame => {
                    let frame = app.next_frame().unwrap();
                    let (before, earlier) = (seen.totals, seen.changes.len());
                    for event in frame.events() {
                        match event.kind {
                            EventKind::Key(key) if key.repeat => prop_assert!(seen.held.contains(&key.code.into())),
                            EventKind::Key(key) => prop_assert!(seen.change(key.code.into(), key.pressed)),
                            EventKind::Button(button) => prop_assert!(seen.change(button.button.into(), button.pressed)),
                            EventKind::RawMotion(delta) => seen.totals.raw += delta.x,
                            EventKind::Wheel { delta, .. } => seen.totals.wheel += delta.y,
                            EventKind::PointerMoved(to) => seen.totals.pointer = to.x,
                            _ => {}
                        }
                    }
                    prop_assert_eq!(&seen, &happened);
                    prop_assert!(frame.events().is_sorted_by_key(|event| event.time));

                    let input = frame.input();
                    let edges: HashSet<_> = seen.changes[earlier..].iter().map(|change| (change.0, change.1)).collect();
                    for (control, ..) in &seen.changes {
                        prop_assert_eq!(input.pressed(*control), edges.contains(&(*control, true)));
                        prop_assert_eq!(input.released(*control), edges.contains(&(*control, false)));
                    }
                    prop_assert_eq!(input.all_held(), &seen.held[..]);
                    prop_assert_eq!(input.modifiers().shift(), input.held(Code::ShiftLeft));
                    prop_assert_eq!(input.raw_motion().x, seen.totals.raw - before.raw);
                    prop_assert_eq!(input.wheel().y, seen.totals.wheel - before.wheel);
                    prop_assert_eq!(input.pointer().map_or(0.0, |(_, at)| at.x), seen.totals.pointer);
                }
            }
        }
    }
}
