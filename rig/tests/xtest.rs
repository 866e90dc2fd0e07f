//! The rig on X11 and Wayland: its input reaches the X server.
#![cfg(target_os = "linux")]

use freewheel_rig::{Button, Code, Desktop};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, KeyButMask};

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn the_pointer_lands_on_the_pixel_and_whatever_is_held_is_released_on_drop() {
    let desktop = Desktop::take();
    let display = std::env::var("FREEWHEEL_INJECT_DISPLAY").unwrap();
    let (server, screen) = x11rb::connect(Some(&display)).unwrap();
    let state = || {
        let pointer = server.query_pointer(server.setup().roots[screen].root).unwrap().reply().unwrap();
        (pointer.root_x, pointer.root_y, pointer.mask)
    };

    desktop.pointer_to(200, 100);
    desktop.pointer_by(1, -1);
    desktop.key(Code::ShiftLeft, true);
    desktop.button(Button::Left, true);
    assert_eq!(state(), (201, 99, KeyButMask::SHIFT | KeyButMask::BUTTON1));
    drop(desktop);
    assert_eq!(state(), (201, 99, KeyButMask::default()));
}
