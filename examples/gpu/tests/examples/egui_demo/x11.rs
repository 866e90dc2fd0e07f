//! Dead keys, and what can be done on weston.

use std::process::Command;

use freewheel_rig::{Button, Code, Desktop, Screen};

use super::demo::Demo;

/// The international layout on the private X server. Dropping it brings back the plain one.
pub struct Accents;

impl Accents {
    pub fn enable() -> Self {
        set_variant("intl");
        Self
    }

    pub fn type_e_acute(&self, desktop: &Desktop) {
        [Code::Quote, Code::KeyE].into_iter().for_each(|code| desktop.tap(code));
    }
}

impl Drop for Accents {
    fn drop(&mut self) {
        set_variant("");
    }
}

fn set_variant(variant: &str) {
    let display = std::env::var("FREEWHEEL_INJECT_DISPLAY").expect("a private desktop");
    let status = Command::new("setxkbmap").args(["-display", &display, "us", "-variant", variant]).status();
    assert!(status.unwrap().success());
}

/// Wayland tells nobody where a window is, so weston's shortcut makes it fill the screen first.
pub fn type_on_weston(desktop: &Desktop, screen: &Screen) {
    let (demo, width) = (Demo::start(desktop), screen.area().width);
    demo.expect_sleep();
    crate::fill_westons_screen(desktop);
    demo.find("the list at the screen's edge", |widget| widget.centre.0 > width - 100);
    demo.expect_sleep();
    let (x, y) = demo.expect_text("").centre;
    // weston adds up moves and can miss the first, so its pointer and X's have to meet in a corner.
    [(width - 1, screen.area().height - 1), (0, 0), (x, y)]
        .into_iter()
        .for_each(|(x, y)| desktop.pointer_to(x, y));
    desktop.click(Button::Left);
    desktop.tap(Code::KeyA);
    demo.expect_text("a");
    super::copy_all_and_paste_at_the_end(desktop);
    demo.expect_text("aa");
}
