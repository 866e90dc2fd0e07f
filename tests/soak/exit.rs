//! A process that exits with its windows open and its loop running.

use std::process::{self, Command};
use std::thread;

use freewheel::App;

use crate::game::{Display, Game, Order};
use crate::support::child::Program;

const WAY: &str = "FREEWHEEL_SOAK_EXIT";
const FAREWELL: &str = "leaving the windows open";

/// Where the process is ended from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Main,
    AppThread,
    EventThread,
}

impl Way {
    pub const ALL: [Self; 3] = [Self::Main, Self::AppThread, Self::EventThread];

    pub fn of_this_process() -> Option<Self> {
        let name = std::env::var(WAY).ok()?;
        Self::ALL.into_iter().find(|way| format!("{way:?}") == name)
    }

    /// Runs such a process, which must end cleanly.
    pub fn check(self) {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["--ignored", "--nocapture"]).env(WAY, format!("{self:?}"));
        let (status, printed) = Program::start(&mut command).finish();
        assert!(status.success() && printed.contains(FAREWELL), "an exit from {self:?}: {status}\n{printed}");
    }

    /// That process's side.
    pub fn leave_windows_open(self) {
        let app = App::new().unwrap();
        let (game, _) = Game::start(&Display::new(app.handle().clone()).unwrap());
        game.until_frames_flow("the first frames");
        println!("{FAREWELL}");
        match self {
            Self::Main => return std::mem::forget((app, game)),
            Self::AppThread => game.order(Order::Run(Box::new(|_| process::exit(0)))),
            Self::EventThread => game.handle().post_to_event_thread(|| process::exit(0)).unwrap(),
        }
        loop {
            thread::park();
        }
    }
}
