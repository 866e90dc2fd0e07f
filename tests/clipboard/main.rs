//! Copying and pasting: within an app, with another program, and with one that misbehaves.

#[path = "../support/mod.rs"]
mod support;
#[cfg(windows)]
mod win32;

use std::io::ErrorKind;
use std::time::{Duration, Instant};

use freewheel::{Error, Handle, Headless, Result};
use freewheel_rig::PATIENCE;
use support::Stage;
use support::child::{Program, this_test_again};

const TEXT: &str = "Grüße, 世界 🚲\r\n\tsecond line";

fn copies_and_pastes(handle: &Handle) {
    for text in [TEXT, "", &"a long text ".repeat(20_000), "last"] {
        std::thread::scope(|scope| _ = scope.spawn(|| handle.set_clipboard_text(text).unwrap()));
        assert!(handle.clipboard_text().unwrap().as_deref() == Some(text), "lost {} bytes", text.len());
    }
    let refusal = handle.set_clipboard_text("before\0after").unwrap_err();
    assert!(matches!(&refusal, Error::InvalidArgument(why) if why.contains("NUL")), "{refusal}");
    let there = handle.clone();
    let pasted = handle.on_event_thread(move || there.clipboard_text()).unwrap();
    assert_eq!(pasted.unwrap().as_deref(), Some("last"));
}

/// Checks that a call gives up for this reason, and that the event thread answers while it waits.
#[track_caller]
fn fails_with<T: Send>(kind: ErrorKind, handle: &Handle, call: impl FnOnce() -> Result<T> + Send) {
    let (start, mut answers) = (Instant::now(), 0);
    let error = std::thread::scope(|scope| {
        let caller = scope.spawn(call);
        // Not from the test's thread, which would serve its windows' messages while it waited.
        let asker = scope.spawn(|| {
            while !caller.is_finished() {
                handle.monitors().unwrap();
                answers += 1;
                std::thread::sleep(Duration::from_millis(10));
            }
            caller.join().unwrap()
        });
        asker.join().unwrap().err().expect("the call succeeded")
    });
    assert!(matches!(&error, Error::Os { cause, .. } if cause.kind() == kind), "{error}");
    assert!(answers > 2 && start.elapsed() < PATIENCE, "{answers} answers in {:?}", start.elapsed());
}

#[test]
fn a_headless_app_has_a_clipboard_of_its_own() {
    let [(app, _), (other, _)] = [(); 2].map(|()| Headless::start().unwrap());
    copies_and_pastes(app.handle());
    assert_eq!(other.handle().clipboard_text().unwrap(), None);
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn any_thread_pastes_what_another_copied() {
    let mut stage = Stage::native();
    stage.catch_up();
    copies_and_pastes(stage.app.handle());
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn another_program_pastes_our_text_while_the_app_hangs() {
    let mut stage = Stage::native();
    let Some(mut reader) = this_test_again() else {
        return assert_eq!(stage.app.handle().clipboard_text().unwrap().as_deref(), Some(TEXT));
    };
    stage.catch_up();
    stage.app.handle().set_clipboard_text(TEXT).unwrap();
    Program::start(&mut reader).passes();
}

/// The second run of a test: it copies, and stays until it is ended.
fn copy_and_stay(mut stage: Stage) {
    stage.catch_up();
    stage.app.handle().set_clipboard_text("from elsewhere").unwrap();
    println!("copied");
    std::thread::sleep(PATIENCE);
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn we_paste_what_another_program_copied_and_only_wayland_wants_the_focus_for_that() {
    let mut stage = Stage::native();
    let Some(mut writer) = this_test_again() else { return copy_and_stay(stage) };
    let (writer, handle) = (Program::start(&mut writer), stage.app.handle().clone());
    writer.until_printed("copied");
    if std::env::var("FREEWHEEL_DESKTOP").is_ok_and(|desktop| desktop == "wayland") {
        fails_with(ErrorKind::PermissionDenied, &handle, || handle.clipboard_text());
        fails_with(ErrorKind::PermissionDenied, &handle, || handle.set_clipboard_text("unseen"));
        stage.open("in front");
    }
    assert_eq!(handle.clipboard_text().unwrap().as_deref(), Some("from elsewhere"));
}

#[cfg(unix)]
#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn an_owner_that_hangs_is_an_error_and_copying_still_works() {
    let mut stage = Stage::native();
    let Some(mut writer) = this_test_again() else { return copy_and_stay(stage) };
    let (writer, handle) = (Program::start(&mut writer), stage.app.handle().clone());
    writer.until_printed("copied");
    writer.signal(libc::SIGSTOP);
    stage.open("in front");
    fails_with(ErrorKind::TimedOut, &handle, || handle.clipboard_text());
    stage.catch_up();
    handle.set_clipboard_text(TEXT).unwrap();
    assert_eq!(handle.clipboard_text().unwrap().as_deref(), Some(TEXT));
}
