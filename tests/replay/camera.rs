//! The camera example, walked by a user and then by its recording.

use std::process::Command;

use freewheel_rig::{self as rig, Code, wait_until};

use crate::desktop::Search;
use crate::support::Recording;
use crate::support::child::Program;

/// Where the example says that the walk has ended.
fn end_of(camera: Program) -> String {
    let (status, printed) = camera.finish();
    let end = printed.lines().find(|line| line.starts_with("ended at")).filter(|_| status.success());
    end.unwrap_or_else(|| panic!("{status}:\n{printed}")).into()
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_walk_with_the_camera_example_ends_in_the_same_place_when_replayed() {
    let (user, file) = (rig::Desktop::take(), Recording::new("walk"));
    let start =
        |option: &str| Program::start(Command::new(rig::example("camera")).arg(option).arg(file.path()));
    let camera = start("--record");
    file.until_it_has(r#"{"Focused":true}"#);
    let mut search = Search::new(&user);
    wait_until("the pointer", || {
        let marks = || file.count(r#""code":"F9""#);
        let before = marks();
        search.try_next_place();
        wait_until("the mark", || marks() >= before + 2);
        file.count("PointerEntered") > file.count("PointerLeft")
    });
    user.click(rig::Button::Left);
    wait_until("raw motion from the locked cursor", || {
        user.pointer_by(1, 0);
        file.count("RawMotion") > 0
    });
    // Wine can echo the first move backwards, as the lock takes hold.
    user.pointer_by(37, 0);
    user.key(Code::KeyW, true);
    file.until_it_has("KeyW");
    let frames = file.count(r#""Frame""#);
    wait_until("some steps", || file.count(r#""Frame""#) > frames + 10);
    user.key(Code::KeyW, false);

    // Windows can be asked to close a window. Elsewhere the example crashes, as far as its file can tell.
    #[cfg(windows)]
    let walked = {
        rig::request_close(rig::find_window("freewheel camera"));
        end_of(camera)
    };
    #[cfg(not(windows))]
    let walked = {
        drop(camera);
        end_of(start("--replay"))
    };
    assert!(!walked.contains(" 0.0]") && !walked.contains("(0.0,"), "{walked}");
    assert_eq!(end_of(start("--replay")), walked);
}
