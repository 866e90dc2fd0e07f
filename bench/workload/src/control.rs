//! The thread that answers the driver. It sleeps on its input while anything is being measured.

use std::time::{Duration, Instant};

use serde::Serialize;

use crate::game::lock;
use crate::{Command, Pace, Status, game, os};

/// A loop that makes no frame for this long is not going to.
const FROZEN: Duration = Duration::from_secs(3);
const POLL: Duration = Duration::from_millis(2);

pub(crate) fn serve() {
    for line in std::io::stdin().lines().map_while(Result::ok) {
        match serde_json::from_str(&line).expect("a command in JSON") {
            Command::Status => {}
            Command::SetPace(pace) => game().set_pace(pace),
            Command::LockCursor => game().ask_to_lock(),
            Command::Wake { times, apart } => wake(times, Duration::from_secs_f64(apart)),
            #[cfg(windows)]
            Command::WatchResizes(hwnd) => crate::resize::watch(hwnd),
            #[cfg(not(windows))]
            Command::WatchResizes(_) => panic!("only Win32 resizes in steps"),
            Command::Finish => {
                await_closing_frame();
                let recording = std::mem::take(&mut *lock(&game().recording));
                send(&recording);
                break;
            }
        }
        let motion = game().input().motion();
        send(&Status { motion, sleeps: os::sleeps_of_other_threads() });
    }
    // From here, and not from the loop, which may be frozen.
    std::process::exit(0);
}

/// A phase is measured up to the first frame after it, which may be the one after the frame under way.
fn await_closing_frame() {
    let (wanted, start) = (game().frames() + 2, Instant::now());
    while game().pace() != Pace::OnDemand && game().frames() < wanted && start.elapsed() < FROZEN {
        os::nap(POLL);
    }
}

fn wake(times: usize, apart: Duration) {
    let waker = game().waker.get().expect("a contender that can be woken");
    for _ in 0..times {
        lock(&game().recording).wakes.push(os::now());
        waker();
        os::nap(apart);
    }
}

pub(crate) fn send(answer: &impl Serialize) {
    println!("{}", serde_json::to_string(answer).expect("plain data"));
}
