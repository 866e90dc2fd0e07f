//! A screen reader's first request, made of an app in this process.

use bevy::a11y::{AccessibilityPlugin, AccessibilityRequested};
use bevy::prelude::*;
use freewheel_bevy::{Runner, freewheel};
use freewheel_rig::{self as rig, Desktop};
use windows::Win32::Foundation::{HWND, LPARAM};
use windows::Win32::UI::WindowsAndMessaging::{IsWindow, SendMessageW, WM_GETOBJECT};

/// What UI Automation asks a window for.
const ROOT_OBJECT: LPARAM = LPARAM(-25);

#[test]
#[ignore = "needs a desktop: run cargo xtask test --bevy"]
fn a_screen_reader_turns_accessibility_on_and_does_not_keep_the_window() {
    let _desktop = Desktop::take();
    let primary_window = Some(Window { title: "freewheel: read aloud".into(), ..default() });
    let mut app = App::new();
    app.add_plugins((WindowPlugin { primary_window, ..default() }, AccessibilityPlugin));
    let mut runner = Runner::new(app, freewheel::App::new().unwrap()).unwrap();
    let hwnd = HWND(rig::find_window("freewheel: read aloud") as _);
    let is_requested = |runner: &Runner| runner.world().resource::<AccessibilityRequested>().get();
    assert!(!is_requested(&runner));

    // SAFETY: the message carries only numbers.
    unsafe { SendMessageW(hwnd, WM_GETOBJECT, None, Some(ROOT_OBJECT)) };
    assert!(is_requested(&runner));
    // AccessKit panics at a malformed tree, which would fail a later frame.
    (0..10).for_each(|_| assert_eq!(runner.step().unwrap(), None));

    drop(runner);
    // SAFETY: a stale handle only makes the call fail.
    assert!(!unsafe { IsWindow(Some(hwnd)) }.as_bool());
}
