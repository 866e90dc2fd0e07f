//! The program itself, played with injected input.

use std::process::Command;

use freewheel_rig::{Code, Desktop, example};

use crate::replay;
use crate::support::Recording;
use crate::support::child::Program;

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_round_is_played_and_signed_and_both_kinds_of_replay_agree() {
    let (user, file) = (Desktop::take(), Recording::new("round"));
    let start = |option: &str| Program::start(Command::new(example("game")).arg(option).arg(file.path()));
    let game = start("--record");
    let tap_for = |key, screen: &str| {
        user.tap(key);
        game.until_printed(screen);
    };
    file.until_it_has(r#"{"Focused":true}"#);
    tap_for(Code::Space, "Playing");
    // The first comet is on its way, so the nova is sure to score.
    user.tap(Code::Space);
    game.until_printed("GameOver");
    tap_for(Code::Enter, "Naming");
    [Code::KeyA, Code::KeyD, Code::KeyA].into_iter().for_each(|key| user.tap(key));
    tap_for(Code::Enter, "Scores");
    user.tap(Code::F11);
    file.until_it_has(r#"{"Fullscreen":true}"#);
    tap_for(Code::Enter, "Title");
    #[cfg(windows)]
    freewheel_rig::request_close(freewheel_rig::find_window("freewheel: Perihelion"));
    #[cfg(not(windows))]
    user.tap(Code::Escape);

    let (status, printed) = game.finish();
    let row = format!("ada: {}\n", replay(file.path()).scores.rows()[0].1);
    assert!(status.success() && printed.contains(&row), "{status}, and no {row} in:\n{printed}");
    let watched = start("--replay");
    watched.until_printed("GameOver");
    let (status, printed) = watched.finish();
    assert!(status.success() && printed.contains(&row), "{status}, and no {row} in:\n{printed}");
}
