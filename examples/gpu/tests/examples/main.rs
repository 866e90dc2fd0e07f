//! Each example, run as a user runs it and judged by the pixels on the screen.

mod egui_demo;
mod picture;

use std::process::{Child, Command};
use std::thread::sleep;
use std::time::Duration;

use freewheel_rig::{Desktop, Screen, Window, example, wait_for, wait_until};
use picture::wait_for_moving_scene;

/// Enough sizes that many arrive in the middle of a frame.
const STORM_STEPS: i32 = 60;
/// Shorter than a frame.
const STORM_PAUSE: Duration = Duration::from_millis(5);
/// Long enough for many frames.
const DWELL: Duration = Duration::from_millis(500);

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn wgpu_fills_its_window_whatever_the_user_does() {
    put_through_its_paces("wgpu", "freewheel: wgpu");
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn opengl_fills_its_window_whatever_the_user_does() {
    put_through_its_paces("opengl", "freewheel: OpenGL");
}

#[cfg(windows)]
#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn d3d11_fills_its_window_whatever_the_user_does() {
    put_through_its_paces("d3d11", "freewheel: Direct3D 11");
}

#[cfg(not(windows))]
#[test]
#[ignore = "needs the built examples: run cargo xtask test"]
fn d3d11_says_that_it_needs_windows() {
    let output = Command::new(example("d3d11")).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("only on Windows"));
}

fn put_through_its_paces(name: &str, title: &str) {
    let desktop = Desktop::take();
    let screen = Screen::open();
    #[cfg(not(windows))]
    if std::env::var("FREEWHEEL_DESKTOP").is_ok_and(|desktop| desktop == "wayland") {
        return go_full_screen_on_weston(name, &desktop, &screen);
    }

    let program = Program::start(name);
    let window = Window::find(&screen, title);
    let expect_scene = |when| wait_for_moving_scene(when, &screen, || window.content());
    let resize = |width, height| {
        window.resize(width, height);
        wait_until(&format!("a size of {width}x{height}"), || window.content().size() == (width, height));
    };
    expect_scene("at the start");

    for step in 0..STORM_STEPS {
        window.resize(150 + step * 97 % 400, 1 + step * 61 % 300);
        sleep(STORM_PAUSE);
    }
    resize(300, 420);
    expect_scene("after a storm of resizes");

    // The second drag ends too near its start for a deferred swap chain to follow before the release.
    for last_steps in [20, 6] {
        let before = window.content().size();
        window.drag_corner(&desktop, last_steps, || expect_scene("while the border is held"));
        assert_ne!(window.content().size(), before, "the drag resized nothing");
        expect_scene("after a drag");
        picture::wait_for_sharp_marker(&screen, window.content());
    }

    resize(400, Window::LEAST_HEIGHT);
    sleep(DWELL);
    resize(420, 260);
    expect_scene("after having no height");

    window.minimize();
    sleep(DWELL);
    window.restore();
    expect_scene("after being minimised");

    window.close();
    program.expect_success();
}

/// Wayland tells nobody where a window is, so the one resize is to full screen, by weston's shortcut.
#[cfg(not(windows))]
fn go_full_screen_on_weston(name: &str, desktop: &Desktop, screen: &Screen) {
    use freewheel_rig::Code;

    wait_until("the last test's picture to go", || !picture::shows_anywhere(screen));
    let program = Program::start(name);
    wait_until("the scene to show", || picture::shows_anywhere(screen));
    fill_westons_screen(desktop);
    wait_for_moving_scene("in full screen", screen, || screen.area());
    desktop.tap(Code::Escape);
    program.expect_success();
}

#[cfg(not(windows))]
fn fill_westons_screen(desktop: &Desktop) {
    use freewheel_rig::Code;

    for down in [true, false] {
        [Code::MetaLeft, Code::ShiftLeft, Code::KeyF].into_iter().for_each(|code| desktop.key(code, down));
    }
}

/// A running example. A test that fails ends it.
struct Program(Child);

impl Program {
    fn start(name: &str) -> Self {
        Self(Command::new(example(name)).spawn().unwrap())
    }

    fn expect_success(mut self) {
        let status = wait_for("the example to exit", || self.0.try_wait().unwrap());
        assert!(status.success(), "the example ended with {status}");
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
