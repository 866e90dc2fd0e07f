//! What only Windows has: modal loops, and a window that freezes in them.

mod gesture;
mod naive;
mod resources;
mod window;
mod wine;

pub use gesture::{ActiveGesture, Gesture};
pub use naive::NaiveWindow;
pub use resources::{handle_count, resident_bytes, thread_count};
pub use window::{
    ModalLoop, client_rect, find_window, focus, modal_loop, pointer, request_close, window_rect,
};
pub(crate) use wine::wait_for_desktop;
pub use wine::{is_wine, wine_version};

use windows_sys::Win32::UI::WindowsAndMessaging::{GetSystemMetrics, SYSTEM_METRICS_INDEX};

pub(crate) fn metric(index: SYSTEM_METRICS_INDEX) -> i32 {
    // SAFETY: the call takes only a number.
    unsafe { GetSystemMetrics(index) }
}

fn wide(text: &str) -> Vec<u16> {
    text.encode_utf16().chain([0]).collect()
}
