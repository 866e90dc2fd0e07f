//! The camera example, walked by a user and then by its recording.

use std::io::{BufRead, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use freewheel_rig::{self as rig, Code, wait_for, wait_until};

use crate::desktop::Search;

/// Ends the example if the test fails first.
struct Running(Child);

impl Running {
    fn start(option: &str, file: &Path) -> Self {
        Self(
            Command::new(rig::example("camera"))
                .arg(option)
                .arg(file)
                .stdout(Stdio::piped())
                .spawn()
                .unwrap(),
        )
    }

    /// What it printed, once it has ended well.
    fn finish(mut self) -> String {
        assert!(wait_for("the example's end", || self.0.try_wait().unwrap()).success());
        let mut printed = String::new();
        self.0.stdout.take().unwrap().read_to_string(&mut printed).unwrap();
        printed
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_walk_with_the_camera_example_ends_in_the_same_place_when_replayed() {
    let user = rig::Desktop::take();
    let file = std::env::temp_dir().join(format!("freewheel-{}-walk.jsonl", std::process::id()));
    let count = |what: &str| {
        let bytes = std::fs::read(&file).unwrap_or_default();
        bytes.lines().map_while(Result::ok).filter(|line| line.contains(what)).count()
    };
    let camera = Running::start("--record", &file);
    wait_until("the focus", || count("{\"Focused\":true}") > 0);
    let mut search = Search::new(&user);
    wait_until("the pointer", || {
        let marks = count("\"code\":\"F9\"");
        search.try_next_place();
        wait_until("the mark", || count("\"code\":\"F9\"") >= marks + 2);
        count("PointerEntered") > count("PointerLeft")
    });
    user.click(rig::Button::Left);
    wait_until("raw motion from the locked cursor", || {
        user.pointer_by(1, 0);
        count("RawMotion") > 0
    });
    // Wine can echo the first move backwards, as the lock takes hold.
    user.pointer_by(37, 0);
    user.key(Code::KeyW, true);
    wait_until("the key", || count("KeyW") > 0);
    let frames = count("\"Frame\"");
    wait_until("some steps", || count("\"Frame\"") > frames + 10);
    user.key(Code::KeyW, false);

    // Windows can be asked to close a window. Elsewhere the example crashes, as far as its file can tell.
    #[cfg(windows)]
    let walked = {
        rig::request_close(rig::find_window("freewheel camera"));
        camera.finish()
    };
    #[cfg(not(windows))]
    let walked = {
        drop(camera);
        Running::start("--replay", &file).finish()
    };
    assert!(
        walked.starts_with("ended at") && !walked.contains(" 0.0]") && !walked.contains("(0.0,"),
        "{walked}"
    );
    assert_eq!(Running::start("--replay", &file).finish(), walked);
    std::fs::remove_file(file).unwrap();
}
