//! A measurement, which asserts no speed: what gamepads add to a frame, in processor time.

use std::time::Duration;

use super::fake::{Fake, bare_app};
use crate::{App, Pace};

const RATE: f64 = 250.0;

/// The processor time of this thread, and of the whole process.
#[cfg(unix)]
#[allow(unsafe_code)]
fn processor_times() -> [Duration; 2] {
    [libc::CLOCK_THREAD_CPUTIME_ID, libc::CLOCK_PROCESS_CPUTIME_ID].map(|clock| {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: `time` is writable.
        assert_eq!(unsafe { libc::clock_gettime(clock, &mut time) }, 0);
        Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
    })
}

/// Windows counts in ticks of the scheduler, so it takes thousands of frames to get a figure.
#[cfg(windows)]
#[allow(unsafe_code)]
fn processor_times() -> [Duration; 2] {
    use windows_sys::Win32::Foundation::FILETIME;
    use windows_sys::Win32::System::Threading::*;

    // SAFETY: it takes no argument.
    let thread = unsafe { GetCurrentThread() };
    // SAFETY: as above.
    let process = unsafe { GetCurrentProcess() };
    let ([ask_thread, ask_process], mut times) =
        ([GetThreadTimes, GetProcessTimes], [FILETIME::default(); 4]);
    [(ask_thread, thread), (ask_process, process)].map(|(ask, handle)| {
        let [created, ended, kernel, user] = &mut times;
        // SAFETY: the handle is of the kind that the call takes, and all four times are writable.
        assert_ne!(unsafe { ask(handle, created, ended, kernel, user) }, 0);
        let ticks = |time: &FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
        Duration::from_nanos((ticks(kernel) + ticks(user)) * 100)
    })
}

/// Runs frames, and prints their cost. `before` runs ahead of each.
fn measure(what: &str, frames: u32, mut app: App, before: impl Fn(u32)) -> usize {
    app.handle().set_pace(Pace::Rate(RATE)).unwrap();
    app.set_spin(false);
    let (mut events, mut waited) = (0, Duration::ZERO);
    let start = processor_times();
    for index in 0..frames {
        before(index);
        let frame = app.next_frame().unwrap();
        events += frame.events().len();
        waited += frame.stats().input_wait;
    }
    let end = processor_times();
    let [thread, process, waited] =
        [end[0] - start[0], end[1] - start[1], waited].map(|total| (total / frames).as_secs_f64() * 1e6);
    println!(
        "{what:<28} {thread:>8.1} {process:>8.1} {waited:>8.1} {:>8.2}",
        events as f64 / f64::from(frames)
    );
    events
}

/// The figures mean something only in a release build, with this test alone and `GAMEPAD_COST_FRAMES` set.
#[test]
fn gamepad_cost_per_frame_with_fake_and_absent_devices() {
    let frames = std::env::var("GAMEPAD_COST_FRAMES").map_or(25, |frames| frames.parse().unwrap());
    println!("\nmicroseconds a frame, over {frames} frames at {RATE} Hz");
    println!("{:<28} {:>8} {:>8} {:>8} {:>8}", "", "app CPU", "all CPU", "app wait", "events");
    assert_eq!(measure("gamepads not enabled", frames, bare_app(), |_| ()), 0);

    let mut app = bare_app();
    app.enable_gamepads().unwrap();
    // The system's first scan is no cost of a frame.
    std::thread::sleep(Duration::from_millis(500));
    measure("the system's real devices", frames, app, |_| ());

    let (app, ..) = Fake::with_one_pad();
    assert_eq!(measure("one fake pad at rest", frames, app, |_| ()), 0);

    let (app, fake, _) = Fake::with_one_pad();
    let circle = |index| fake.tilt(0, f64::from(index).cos(), f64::from(index).sin());
    measure("one fake pad, sticks moving", frames, app, circle);
}
