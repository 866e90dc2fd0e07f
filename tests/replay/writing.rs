//! The recorder beside a disk that is slow, full or about to lose its program.

use std::io::{self, Write};
use std::sync::mpsc;

use freewheel::*;
use freewheel_rig::wait_until;

use crate::support::Recording;
use crate::{FIXTURE, Memory, open, play};

/// A disk that calls `before` ahead of each write.
struct Disk<F>(Memory, F);

impl<F: FnMut() -> io::Result<()>> Write for Disk<F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1().and_then(|()| self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn run_frames(app: &mut App, count: usize) {
    (0..count).for_each(|_| _ = app.next_frame().unwrap());
}

#[test]
fn frames_go_on_while_the_disk_hangs_and_none_is_lost() {
    let (mut app, _) = Headless::start().unwrap();
    let (file, (hang, hung)) = (Memory::default(), mpsc::channel::<()>());
    app.record_to(Disk(file.clone(), move || hung.recv().or(Ok(())))).unwrap();
    run_frames(&mut app, 2_000);
    assert_eq!(file.text(), "");
    drop(hang);
    drop(app);
    assert!(matches!(play(file.text()).1, Error::ReplayEnded { frames: 2_000 }));
}

#[test]
fn the_frame_under_way_reaches_the_file_though_the_program_never_gets_further() {
    let file = Recording::new("crash");
    let (mut app, desktop) = Headless::start().unwrap();
    app.record(file.path()).unwrap();
    let window = app.create_window(WindowOptions::new("game")).unwrap();
    run_frames(&mut app, 5);
    desktop.press(&window, Code::KeyX);
    assert!(app.next_frame().unwrap().input().pressed(Code::KeyX));

    wait_until("the sixth frame is in the file", || {
        let (frames, end) = play(std::fs::read(file.path()).unwrap());
        matches!(end, Error::ReplayCutOff { frames: 6, .. }) && frames[5].contains("KeyX")
    });
}

#[test]
fn a_full_disk_ends_the_recording_and_not_the_game() {
    let (mut app, _) = Headless::start().unwrap();
    app.record_to(Disk(Memory::default(), || Err(io::Error::other("no space left")))).unwrap();
    wait_until("the recording ends", || app.next_frame().is_ok() && !app.is_recording());
    run_frames(&mut app, 3);
    assert!(app.finish_recording().unwrap_err().to_string().contains("no space left"));
}

#[test]
fn a_disk_that_never_answers_costs_bounded_memory() {
    let (mut app, desktop) = Headless::start().unwrap();
    let (file, (hang, hung)) = (Memory::default(), mpsc::channel::<()>());
    app.record_to(Disk(file.clone(), move || hung.recv().or(Ok(())))).unwrap();
    // Each of these takes six megabytes. The writer may have taken the first.
    let name = "\u{1}".repeat(1 << 20);
    let frames = (0..30).position(|_| {
        desktop.plug_gamepad(&name);
        app.next_frame().is_ok() && !app.is_recording()
    });
    assert!(frames.is_some());
    drop(hang);
    assert!(app.finish_recording().unwrap_err().to_string().contains("64 MiB"));
}

#[test]
fn a_number_that_json_cannot_hold_ends_the_recording_before_its_frame() {
    let (mut app, desktop) = Headless::start().unwrap();
    let file = Memory::recording(&mut app);
    let window = app.create_window(WindowOptions::new("game")).unwrap();
    run_frames(&mut app, 2);
    desktop.inject(&window, EventKind::PointerMoved(PhysicalPosition::new(f64::NAN, 0.0)));
    run_frames(&mut app, 2);
    assert!(app.finish_recording().unwrap_err().to_string().contains("NaN"));
    assert!(matches!(play(file.text()).1, Error::ReplayCutOff { frames: 2, .. }));
}

#[test]
fn a_recording_that_would_miss_the_start_is_refused_and_makes_no_file() {
    let file = Recording::new("late");
    let (mut late, _) = Headless::start().unwrap();
    run_frames(&mut late, 1);
    for app in [&mut late, &mut open(FIXTURE).unwrap().0] {
        assert!(matches!(app.record(file.path()), Err(Error::InvalidArgument(_))));
        assert!(!file.path().exists() && !app.is_recording());
    }
}
