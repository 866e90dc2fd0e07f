//! GLFW: a polling loop, and the same with a precise sleep and frames from the refresh callback.

use std::cell::Cell;
use std::ffi::{CString, c_int};
use std::ptr::null_mut;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use glfw_sys::*;
use spin_sleep::SpinSleeper;
use workload::{POSITION, Pace, SIZE, Style, TITLE, game};

/// How late [`Style::ShortSpin`] expects the timer to be. `spin_sleep` allows 700 µs on Windows, and 125 µs
/// elsewhere.
const SHORT_SPIN_NANOS: u32 = if cfg!(windows) { 200_000 } else { 70_000 };

thread_local! {
    static LAST_X: Cell<Option<f64>> = const { Cell::new(None) };
}

fn main() -> Result<()> {
    // SAFETY: this is the main thread, as it is for every call below but the waker's.
    ensure!(unsafe { glfwInit() } == GLFW_TRUE, "GLFW cannot start");
    let hints =
        [(GLFW_CLIENT_API, GLFW_NO_API), (GLFW_POSITION_X, POSITION.0), (GLFW_POSITION_Y, POSITION.1)];
    for (hint, value) in hints {
        // SAFETY: the call takes only numbers.
        unsafe { glfwWindowHint(hint, value) };
    }
    let window = open()?;
    // SAFETY: the window is never destroyed.
    unsafe { glfwSetFramebufferSizeCallback(window, Some(resized)) };
    let sleep: fn(Duration) = match game().setup.style {
        Style::Documented => std::thread::sleep,
        Style::ShortSpin => |duration| SpinSleeper::new(SHORT_SPIN_NANOS).sleep(duration),
        Style::Tuned => {
            // SAFETY: as above.
            unsafe { glfwSetWindowRefreshCallback(window, Some(refresh)) };
            spin_sleep::sleep
        }
        other => bail!("GLFW has no {other:?} loop"),
    };
    // SAFETY: any thread may post an empty event.
    game().set_waker(|| unsafe { glfwPostEmptyEvent() });

    loop {
        if game().should_lock() {
            lock_cursor(window);
        }
        game().wait(sleep);
        if game().pace() == Pace::OnDemand && game().frames() > 0 {
            // SAFETY: this is no callback.
            unsafe { glfwWaitEvents() };
        } else {
            // SAFETY: as above.
            unsafe { glfwPollEvents() };
        }
        game().frame();
    }
}

fn open() -> Result<*mut GLFWwindow> {
    let (title, width, height) = (CString::new(TITLE)?, SIZE.0 as c_int, SIZE.1 as c_int);
    // SAFETY: the title ends in NUL, and is copied.
    let window = unsafe { glfwCreateWindow(width, height, title.as_ptr(), null_mut(), null_mut()) };
    ensure!(!window.is_null(), "GLFW cannot open a window");
    Ok(window)
}

fn lock_cursor(window: *mut GLFWwindow) {
    for (mode, value) in [(GLFW_CURSOR, GLFW_CURSOR_DISABLED), (GLFW_RAW_MOUSE_MOTION, GLFW_TRUE)] {
        // SAFETY: the window is never destroyed.
        unsafe { glfwSetInputMode(window, mode, value) };
    }
    // SAFETY: as above.
    unsafe { glfwSetCursorPosCallback(window, Some(moved)) };
}

extern "C" fn resized(_: *mut GLFWwindow, width: c_int, height: c_int) {
    game().input().size = (width as u32, height as u32);
}

extern "C" fn moved(_: *mut GLFWwindow, x: f64, _: f64) {
    if let Some(last) = LAST_X.replace(Some(x)) {
        game().input().add_motion(x - last);
    }
}

extern "C" fn refresh(_: *mut GLFWwindow) {
    game().wait(spin_sleep::sleep);
    game().frame();
}
