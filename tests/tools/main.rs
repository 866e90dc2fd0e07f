//! The `tools` example as a user meets it, and muda and rfd beside freewheel.

#[path = "../support/mod.rs"]
mod support;
#[cfg(windows)]
mod win32;

use std::process::Command;
use std::time::Duration;

use freewheel_rig::{Code, Desktop, example, wait_until};
use support::child::Program;

/// Far longer than a frame, so a loop that prints nothing for this long is idle or frozen.
const QUIET: Duration = Duration::from_millis(400);

/// The example, which prints a line for each frame that it presents.
struct Tool {
    program: Program,
    desktop: Desktop,
}

impl Tool {
    fn start() -> Self {
        let desktop = Desktop::take();
        let tool =
            Self { program: Program::start(Command::new(example("tools")).arg("--log-frames")), desktop };
        tool.keeps_moving();
        #[cfg(windows)]
        freewheel_rig::focus(tool.hwnd());
        tool
    }

    fn frames(&self) -> usize {
        self.program.printed().lines().count()
    }

    #[track_caller]
    fn keeps_moving(&self) {
        let before = self.frames();
        wait_until("thirty more frames", || self.frames() >= before + 30);
    }

    fn with_control(&self, key: Code) {
        self.desktop.key(Code::ControlLeft, true);
        self.desktop.tap(key);
        self.desktop.key(Code::ControlLeft, false);
    }

    fn pause(&self) {
        self.with_control(Code::KeyR);
        self.program.until_printed("Paused");
        self.until_idle();
    }

    #[track_caller]
    fn until_idle(&self) {
        wait_until("the frames to stop", || {
            let before = self.frames();
            std::thread::sleep(QUIET);
            self.frames() == before
        });
    }

    #[track_caller]
    fn exits_with_zero(self) {
        let (status, printed) = self.program.finish();
        assert!(status.success(), "{status}: {:?}", printed.lines().last());
    }
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn shortcuts_pause_the_scene_run_it_open_the_palette_and_quit() {
    let tool = Tool::start();
    tool.pause();
    tool.with_control(Code::KeyR);
    tool.program.until_printed("Running");
    tool.with_control(Code::KeyP);
    tool.keeps_moving();
    tool.with_control(Code::KeyQ);
    tool.exits_with_zero();
}
