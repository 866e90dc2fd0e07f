//! The examples, as a user meets them.

use std::process::Command;

use freewheel_rig::{Button, Code, Desktop, example, wait_for, wait_until};

use crate::child::Program;
use crate::on_wayland;
use crate::screen::Screen;

const EVENTS_BACKGROUND: u32 = 0x12_16_22;
const DEMO_PANEL: u32 = 0x12_10_2A;

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn events_prints_a_key_and_ends_at_the_close_button() {
    let (desktop, screen) = (Desktop::take(), Screen::open());
    let program = Program::start(&mut Command::new(example("events")));
    program.until_printed(r#""focused":true"#);
    desktop.tap(Code::KeyA);
    program.until_printed(r#""text":"a""#);

    let (right, top) = wait_for("the window to show", || screen.top_right_of(EVENTS_BACKGROUND));
    let inset = if on_wayland() { 17 } else { 10 };
    crate::pointer::align(&desktop, &screen);
    desktop.pointer_to(right - inset, top - inset);
    desktop.click(Button::Left);
    let (status, printed) = program.finish();
    assert!(status.success() && printed.contains("close_requested"), "{status}:\n{printed}");
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn the_demo_moves_and_ends_at_escape() {
    let (desktop, screen) = (Desktop::take(), Screen::open());
    let program = Program::start(&mut Command::new(example("demo")));
    let (right, top) = wait_for("the demo to show", || screen.top_right_of(DEMO_PANEL));
    // The hills pass just above the panel.
    let hills = || (1..20).map(|step| screen.pixel((right - 10 * step, top - 8 * step))).collect::<Vec<_>>();
    for _ in 0..3 {
        let before = hills();
        wait_until("the scene to move", || hills() != before);
    }
    desktop.tap(Code::Escape);
    let (status, printed) = program.finish();
    assert!(status.success(), "{status}:\n{printed}");
}
