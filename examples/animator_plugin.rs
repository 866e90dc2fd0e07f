//! A plug-in DLL that animates on its host's GUI thread, and can be unloaded as soon as it is closed.

use std::ffi::c_void;

use freewheel::{Animator, Pace};

/// Starts the plug-in, which calls `on_frame(context)` 240 times a second. Returns null on failure.
#[unsafe(no_mangle)]
pub extern "C" fn plugin_open(
    on_frame: extern "C" fn(*mut c_void),
    context: *mut c_void,
) -> Option<Box<Animator>> {
    let started = Animator::start(Pace::Rate(240.0), move |_| on_frame(context));
    started.inspect_err(|error| eprintln!("{error}")).ok().map(Box::new)
}

/// Ends the plug-in, and says whether all went well. The host calls it on the thread that opened it,
/// before `FreeLibrary`. `DllMain` would be too late: no thread can end under the loader lock.
#[unsafe(no_mangle)]
pub extern "C" fn plugin_close(animator: Option<Box<Animator>>) -> bool {
    animator.is_some_and(|animator| animator.stop().is_ok())
}
