//! Times freewheel's public calls, and prints each name with its median in seconds, as JSON.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;
use freewheel::raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use freewheel::*;
use workload::{IDLE_TITLE, POSITION, SIZE, TITLE, os};

/// Enough samples for a steady median, and fewer of the calls that take milliseconds.
const SAMPLES: usize = 15;
const SLOW_SAMPLES: usize = 3;

/// Calls that only read are quicker than the clock, so each sample is of this many.
const BATCH: u32 = 200;

/// The event thread goes back to sleep in this time, so each call pays for waking it.
const REST: Duration = Duration::from_micros(700);

#[derive(Default)]
struct Timings(Vec<(&'static str, f64)>);

impl Timings {
    fn record(
        &mut self,
        name: &'static str,
        count: usize,
        mut one: impl FnMut() -> Result<Duration>,
    ) -> Result<()> {
        let mut samples = (0..count).map(|_| one()).collect::<Result<Vec<_>>>()?;
        samples.sort();
        self.0.push((name, samples[count / 2].as_secs_f64()));
        Ok(())
    }

    fn read<T>(&mut self, name: &'static str, call: impl Fn() -> T) -> Result<()> {
        self.record(
            name,
            SAMPLES,
            || Ok(timed(|| (0..BATCH).for_each(|_| drop(black_box(call())))).0 / BATCH),
        )
    }

    /// Leaves out a call that this platform does not have.
    fn send<T>(&mut self, name: &'static str, mut call: impl FnMut() -> freewheel::Result<T>) -> Result<()> {
        if matches!(call(), Err(Error::Unsupported(_))) {
            return Ok(());
        }
        self.record(name, SAMPLES, || {
            os::nap(REST);
            let (time, result) = timed(&mut call);
            Ok(result.map(|_| time)?)
        })
    }
}

fn timed<T>(call: impl FnOnce() -> T) -> (Duration, T) {
    let start = Instant::now();
    let value = call();
    (start.elapsed(), value)
}

fn main() -> Result<()> {
    let mut timings = Timings::default();
    let (time, app) = timed(App::new);
    let mut app = app?;
    timings.record("App::new", 1, || Ok(time))?;
    let window = app.create_window(WindowOptions::new(TITLE))?;
    app.handle().set_pace(Pace::Unlimited)?;
    time_frames(&mut timings, &mut app, &window)?;
    time_handle(&mut timings, app.handle(), &window)?;
    time_getters(&mut timings, &window)?;
    time_setters(&mut timings, &window)?;
    println!("{}", serde_json::to_string(&timings.0)?);
    Ok(())
}

fn time_frames(timings: &mut Timings, app: &mut App, window: &Window) -> Result<()> {
    timings.send("App::next_frame, unpaced", || app.next_frame().map(drop))?;
    timings.send("App::take_frame", || app.take_frame().map(drop))?;
    timings.send("App::kick", || {
        app.kick();
        Ok(())
    })?;
    timings.record("Frame::drawable", SAMPLES, || {
        let frame = app.next_frame()?;
        Ok(timed(|| frame.drawable(window)).0)
    })?;
    timings.record("Drawable::presented", SAMPLES, || {
        let drawable = app.next_frame()?.drawable(window);
        Ok(timed(|| drawable.expect("a window that is showing").presented()).0)
    })?;
    let frame = app.next_frame()?;
    timings.read("Frame::close_requested", || frame.close_requested(window))?;
    timings.read("Frame::needs_redraw", || frame.needs_redraw(window))?;
    timings.read("Input::held", || frame.input().held(black_box(Code::KeyW)))?;
    timings.read("Input::pressed", || frame.input().pressed(black_box(Code::KeyW)))
}

fn time_handle(timings: &mut Timings, handle: &Handle, window: &Window) -> Result<()> {
    timings.read("Handle::clone", || handle.clone())?;
    timings.read("Handle::now", || handle.now())?;
    timings.read("Handle::pace", || handle.pace())?;
    timings.read("Handle::supports", || handle.supports(Capability::Kick))?;
    timings.read("Handle::display_handle", || handle.display_handle().is_ok())?;
    timings.read("Handle::report_displayed", || handle.report_displayed(0, Time::ZERO))?;
    timings.read("Handle::wake, loop awake", || handle.wake())?;
    timings.send("Handle::set_pace", || handle.set_pace(Pace::Unlimited))?;
    timings.send("Handle::set_pace_window", || handle.set_pace_window(Some(window)))?;
    timings.send("Handle::set_frames_in_flight", || handle.set_frames_in_flight(2))?;
    timings.send("Handle::post_to_event_thread", || handle.post_to_event_thread(|| ()))?;
    timings.send("Handle::on_event_thread", || handle.on_event_thread(|| ()))?;
    timings.send("Handle::monitors", || handle.monitors())?;
    timings.send("Handle::key_label", || handle.key_label(Code::KeyW))?;
    let mut windows = Vec::new();
    timings.record("Handle::create_window", SLOW_SAMPLES, || {
        let (time, window) = timed(|| handle.create_window(WindowOptions::new(IDLE_TITLE)));
        windows.push(window?);
        Ok(time)
    })?;
    let mut open = windows.iter();
    timings.record("Window::close", SLOW_SAMPLES, || Ok(timed(|| open.next().map(Window::close)).0))?;
    timings.record("Window::drop", SLOW_SAMPLES, || Ok(timed(|| drop(windows.pop())).0))
}

fn time_getters(timings: &mut Timings, window: &Window) -> Result<()> {
    timings.read("Window::clone", || window.clone())?;
    timings.read("Window::window_handle", || window.window_handle().is_ok())?;
    timings.read("Window::size", || window.size())?;
    timings.read("Window::scale", || window.scale())?;
    timings.read("Window::position", || window.position())?;
    timings.read("Window::refresh_rate", || window.refresh_rate())?;
    timings.read("Window::interaction", || window.interaction())?;
    timings.read("Window::is_focused", || window.is_focused())?;
    timings.read("Window::is_minimized", || window.is_minimized())?;
    timings.read("Window::is_maximized", || window.is_maximized())?;
    timings.read("Window::is_closed", || window.is_closed())
}

fn time_setters(timings: &mut Timings, window: &Window) -> Result<()> {
    let (point, size) = (PhysicalPosition::<i32>::from(POSITION), PhysicalSize::<u32>::from(SIZE));
    timings.send("Window::set_title", || window.set_title(TITLE))?;
    timings.send("Window::set_size", || window.set_size(size))?;
    timings.send("Window::set_position", || window.set_position(point))?;
    timings.send("Window::set_visible", || window.set_visible(true))?;
    timings.send("Window::set_minimized", || window.set_minimized(false))?;
    timings.send("Window::set_maximized", || window.set_maximized(false))?;
    timings.send("Window::request_focus", || window.request_focus())?;
    timings.send("Window::request_redraw", || window.request_redraw())?;
    timings.send("Window::request_redraw_at", || window.request_redraw_at(Time::ZERO))?;
    timings.send("Window::set_text_input", || window.set_text_input(false))?;
    timings.send("Window::set_caret_area", || window.set_caret_area(point, size))?;
    timings.send("Window::set_cursor", || window.set_cursor(CursorIcon::Pointer))?;
    timings.send("Window::set_grab", || window.set_grab(Grab::Free))?;
    timings.send("Window::warp_cursor", || window.warp_cursor(point))?;
    timings.send("Window::set_raw_motion", || window.set_raw_motion(RawMotionMode::WhenLocked))
}
