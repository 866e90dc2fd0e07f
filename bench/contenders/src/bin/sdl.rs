//! SDL3: a polling loop, and the same with a precise delay and frames from an event watch.

use std::ffi::{CStr, CString, c_void};
use std::ptr::null_mut;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use sdl3_sys::everything::*;
use workload::{POSITION, Pace, SIZE, Style, TITLE, game};

fn main() -> Result<()> {
    // SAFETY: this is the main thread, as it is for every call below but the waker's.
    ensure!(unsafe { SDL_Init(SDL_INIT_VIDEO) }, error());
    let window = open()?;
    let sleep = match game().setup.style {
        Style::Documented => delay,
        Style::Tuned | Style::LateStart => {
            // SAFETY: `watch` uses no data.
            ensure!(unsafe { SDL_AddEventWatch(Some(watch), null_mut()) }, error());
            delay_precisely
        }
        other => bail!("SDL has no {other:?} loop"),
    };
    game().set_waker(|| {
        // SAFETY: any thread may push an event, and it is copied.
        unsafe { SDL_PushEvent(&mut SDL_Event { r#type: SDL_EVENT_USER.0 }) };
    });

    let mut event = SDL_Event::default();
    loop {
        // SAFETY: the window is never destroyed.
        ensure!(!game().should_lock() || unsafe { SDL_SetWindowRelativeMouseMode(window, true) }, error());
        game().wait(sleep);
        // SAFETY: `event` is writable.
        while unsafe { SDL_PollEvent(&mut event) } {
            take(&event);
        }
        game().frame();
        if game().pace() == Pace::OnDemand {
            // SAFETY: null leaves the event in the queue.
            unsafe { SDL_WaitEvent(null_mut()) };
        }
    }
}

fn open() -> Result<*mut SDL_Window> {
    let title = CString::new(TITLE)?;
    // SAFETY: the call takes no arguments.
    let properties = unsafe { SDL_CreateProperties() };
    // SAFETY: both strings end in NUL, and are copied.
    unsafe { SDL_SetStringProperty(properties, SDL_PROP_WINDOW_CREATE_TITLE_STRING, title.as_ptr()) };
    for (name, value) in [
        (SDL_PROP_WINDOW_CREATE_X_NUMBER, POSITION.0.into()),
        (SDL_PROP_WINDOW_CREATE_Y_NUMBER, POSITION.1.into()),
        (SDL_PROP_WINDOW_CREATE_WIDTH_NUMBER, SIZE.0.into()),
        (SDL_PROP_WINDOW_CREATE_HEIGHT_NUMBER, SIZE.1.into()),
        (SDL_PROP_WINDOW_CREATE_FLAGS_NUMBER, SDL_WINDOW_RESIZABLE.0 as i64),
    ] {
        // SAFETY: the name ends in NUL.
        unsafe { SDL_SetNumberProperty(properties, name, value) };
    }
    // SAFETY: video has been initialised.
    let window = unsafe { SDL_CreateWindowWithProperties(properties) };
    ensure!(!window.is_null(), error());
    Ok(window)
}

fn take(event: &SDL_Event) {
    match event.event_type() {
        // SAFETY: the type says which part of the union is set.
        SDL_EVENT_MOUSE_MOTION => game().input().add_motion(unsafe { event.motion.xrel }.into()),
        SDL_EVENT_WINDOW_PIXEL_SIZE_CHANGED => {
            // SAFETY: as above.
            let window = unsafe { event.window };
            game().input().size = (window.data1 as u32, window.data2 as u32);
        }
        _ => {}
    }
}

/// In a modal loop SDL sends exposures from a timer, which also drives its main callbacks.
unsafe extern "C" fn watch(_: *mut c_void, event: *mut SDL_Event) -> bool {
    // SAFETY: SDL lends the event for this call.
    let event = unsafe { &*event };
    match event.event_type() {
        SDL_EVENT_WINDOW_PIXEL_SIZE_CHANGED => take(event),
        SDL_EVENT_WINDOW_EXPOSED => {
            game().wait(delay_precisely);
            game().frame();
        }
        _ => {}
    }
    true
}

fn delay(duration: Duration) {
    // SAFETY: the call takes only a number.
    unsafe { SDL_DelayNS(duration.as_nanos() as u64) }
}

fn delay_precisely(duration: Duration) {
    // SAFETY: the call takes only a number.
    unsafe { SDL_DelayPrecise(duration.as_nanos() as u64) }
}

fn error() -> String {
    // SAFETY: the message ends in NUL, and lasts until this thread's next call.
    format!("SDL failed: {}", unsafe { CStr::from_ptr(SDL_GetError()) }.to_string_lossy())
}
