//! The examples as a user meets them, judged by the pixels on the screen.

use std::process::{Child, Command};
use std::ptr::null_mut;
use std::time::{Duration, Instant};

use freewheel_rig::*;
use windows_sys::Win32::Graphics::Gdi::*;
use windows_sys::Win32::UI::WindowsAndMessaging::GetForegroundWindow;

use crate::host::open_menu;

const GESTURES: [Gesture; 4] = [Gesture::SystemMenu, Gesture::Move, Gesture::Resize, Gesture::CloseHeld];

/// More changes of picture than the repaints of a gesture's start could make.
const PICTURES: usize = 8;

/// A picture that has not changed for this long has stopped.
const STILL: Duration = Duration::from_millis(500);

const LOOK_INTERVAL: Duration = Duration::from_millis(20);

struct Running {
    child: Child,
    hwnd: isize,
}

impl Running {
    fn start(name: &str, arguments: &[&str]) -> Self {
        let child = Command::new(example(name)).args(arguments).spawn().unwrap();
        let mut running = Self { child, hwnd: 0 };
        running.hwnd = find_window("freewheel animator");
        running
    }

    /// Some pixels across the lower left of the window, where no menu or message box comes.
    fn picture(&self) -> Vec<u32> {
        std::thread::sleep(LOOK_INTERVAL);
        let area = client_rect(self.hwnd);
        let (x, y) = (area.x + area.width / 4, area.y + area.height * 3 / 4);
        // SAFETY: no window means the screen.
        let screen = unsafe { GetDC(null_mut()) };
        // SAFETY: the context is open.
        let pixels = (0..24).map(|down| unsafe { GetPixel(screen, x, y + down) }).collect();
        // SAFETY: as above.
        unsafe { ReleaseDC(null_mut(), screen) };
        pixels
    }

    #[track_caller]
    fn assert_moves(&self, when: &str) {
        let mut pictures = Vec::new();
        wait_until(&format!("the picture to move {when}"), || {
            pictures.push(self.picture());
            pictures.dedup();
            pictures.len() > PICTURES
        });
    }

    #[track_caller]
    fn assert_stops(&self, when: &str) {
        let mut last = (Vec::new(), Instant::now());
        wait_until(&format!("the picture to stop {when}"), || {
            let picture = self.picture();
            if picture != last.0 {
                last = (picture, Instant::now());
            }
            last.1.elapsed() > STILL
        });
    }

    /// The pointer rests while `check` runs, so the gesture itself causes no paints.
    fn in_each_gesture(&self, desktop: &Desktop, check: fn(&Self, &str)) {
        for gesture in GESTURES {
            let mut active = gesture.begin(desktop, self.hwnd);
            active.keep_up(Duration::from_millis(50));
            check(self, &format!("during {gesture:?}"));
            assert!(active.is_in_loop(), "{gesture:?}");
            active.end();
        }
    }

    fn choose(&self, desktop: &Desktop, menu: char, item: Code) {
        open_menu(self.hwnd, menu);
        desktop.tap(item);
        wait_until("the menu to close", || modal_loop(self.hwnd).is_none());
    }

    #[track_caller]
    fn assert_exits_cleanly(mut self) {
        assert!(wait_for("the example to exit", || self.child.try_wait().unwrap()).success());
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn the_example_animates_through_everything_and_its_menus_work() {
    let (desktop, example) = (Desktop::take(), Running::start("animator", &[]));
    example.in_each_gesture(&desktop, Running::assert_moves);

    open_menu(example.hwnd, 'h');
    example.assert_moves("with the menu bar open");
    desktop.tap(Code::KeyA);
    let about = find_window("About the animator");
    example.assert_moves("behind the message box");
    request_close(about);
    // SAFETY: it takes no arguments.
    wait_until("the box to close", || unsafe { GetForegroundWindow() } as isize == example.hwnd);

    example.choose(&desktop, 'a', Code::KeyP);
    example.assert_stops("when paused");
    example.choose(&desktop, 'r', Code::KeyF);
    example.choose(&desktop, 'a', Code::KeyP);
    example.assert_moves("at full speed");
    request_close(example.hwnd);
    example.assert_exits_cleanly();
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn the_winit_example_freezes_without_the_animator_and_not_with_it() {
    let desktop = Desktop::take();
    let frozen: fn(&Running, &str) = Running::assert_stops;
    for (arguments, check) in [(&["--naive"][..], frozen), (&[], Running::assert_moves)] {
        let example = Running::start("animator_winit", arguments);
        example.assert_moves("when left alone");
        example.in_each_gesture(&desktop, check);
        request_close(example.hwnd);
        example.assert_exits_cleanly();
    }
}
