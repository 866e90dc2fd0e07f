//! egui's demo, used as a person would. It is judged by the widgets that it describes, and by its pixels.

mod demo;
#[cfg_attr(windows, path = "win32.rs")]
#[cfg_attr(not(windows), path = "x11.rs")]
mod system;

use demo::{Demo, TITLE, pixels};
use freewheel_rig::{Button, Code, Desktop, Screen, Window, wait_until};

/// The panels of egui's dark and light themes. Which it is depends on the system.
const PANELS: [Option<[u8; 3]>; 2] = [Some([27; 3]), Some([248; 3])];

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn egui_takes_text_a_paste_a_drag_a_second_viewport_and_a_resize_and_then_sleeps() {
    let (desktop, screen) = (Desktop::take(), Screen::open());
    #[cfg(not(windows))]
    if std::env::var("FREEWHEEL_DESKTOP").is_ok_and(|desktop| desktop == "wayland") {
        return system::type_on_weston(&desktop, &screen);
    }
    let accents = system::Accents::enable();
    let demo = Demo::start(&desktop);
    let window = Window::find(&screen, TITLE);
    demo.expect_sleep();

    demo.click(&desktop, &window, &demo.expect_text(""));
    desktop.tap(Code::KeyC);
    demo.expect_text("c");
    [Code::KeyA, Code::KeyF].into_iter().for_each(|code| desktop.tap(code));
    accents.type_e_acute(&desktop);
    demo.expect_text("café");
    copy_all_and_paste_at_the_end(&desktop);
    demo.expect_text("cafécafé");

    let slider = demo.find("the slider", |widget| widget.role == "Slider" && widget.value == "42");
    let (x, y) = demo.point_at(&desktop, &window, &slider);
    let rail = pixels(&screen, (x, y), 50);
    desktop.button(Button::Left, true);
    let expect_slider = |what, is_right: fn(f64) -> bool| {
        demo.find(what, |widget| widget.centre == slider.centre && widget.value.parse().is_ok_and(is_right))
    };
    expect_slider("the slider in the middle", |value| (150.0..210.0).contains(&value));
    desktop.pointer_to(x + 200, y + 30);
    expect_slider("the slider at its end", |value| value == 360.0);
    desktop.button(Button::Left, false);
    wait_until("the slider to be drawn anew", || pixels(&screen, (x, y), 50) != rail);

    demo.click(&desktop, &window, &demo.button("Screenshot"));
    let placeholder = |widget: &demo::Widget| widget.value == "No screenshot taken yet.";
    demo.find("the place for a screenshot", placeholder);
    demo.expect_sleep();
    demo.click(&desktop, &window, &demo.button("Take Screenshot"));
    wait_until("the screenshot", || demo.get(placeholder).is_none());

    let extra = demo.button("Extra Viewport");
    demo.click(&desktop, &window, &extra);
    let second = Window::find(&screen, "🖥\u{FE0F} Extra Viewport");
    expect_panel_in_the_corner(&screen, &second);
    // The main window may lie beneath, but it has no panel down its left side.
    wait_until("the second viewport's left margin", || {
        let content = second.content();
        (2..content.height)
            .step_by(20)
            .all(|y| PANELS.contains(&screen.pixel((content.x + 2, content.y + y))))
    });
    second.close();

    window.resize(900, 600);
    demo.find("the list at the new edge", |widget| {
        widget.label == extra.label && widget.centre.0 == extra.centre.0 - 200
    });
    expect_panel_in_the_corner(&screen, &window);

    demo.expect_sleep();
    window.close();
    demo.program.expect_success();
}

fn copy_all_and_paste_at_the_end(desktop: &Desktop) {
    desktop.key(Code::ControlLeft, true);
    [Code::KeyA, Code::KeyC, Code::End, Code::KeyV].into_iter().for_each(|code| desktop.tap(code));
    desktop.key(Code::ControlLeft, false);
}

#[track_caller]
fn expect_panel_in_the_corner(screen: &Screen, window: &Window) {
    wait_until("a panel that reaches the corner", || {
        let content = window.content();
        PANELS.contains(&screen.pixel((content.x + content.width - 2, content.y + content.height - 2)))
    });
}
