//! Random calls on a window, each held to its contract: promises 5 and 8.

use fastrand::Rng;
use freewheel::{
    Capability, Cursor, CursorIcon, CursorImage, Error, Fullscreen, Grab, Image, PhysicalPosition,
    PhysicalSize, RawMotionMode, Result, Theme, Window,
};

use crate::platform;
use crate::script::pick;

/// What a call needs, and what came of it.
type Outcome = (Option<Capability>, Result<()>);
pub type Setter = fn(&Window, &mut Rng) -> Outcome;

/// Makes one random call, and panics unless it ends as the platform said it would.
pub fn call(setter: Setter, window: &Window, rng: &mut Rng) {
    let (needs, result) = setter(window, rng);
    let lacks = needs.filter(|capability| !window.handle().supports(*capability));
    assert!(is_as_promised(&result, lacks, window.is_closed()), "promise 8: {result:?}, lacking {lacks:?}");
}

fn is_as_promised(result: &Result<()>, lacks: Option<Capability>, closed: bool) -> bool {
    match result {
        Ok(()) => lacks.is_none(),
        Err(Error::Unsupported(capability)) => lacks == Some(*capability),
        Err(Error::WindowClosed) => closed,
        Err(_) => false,
    }
}

/// Calls that leave the window where it is, and its input as it is.
pub fn gentle(window: &Window, rng: &mut Rng) -> Outcome {
    let image = |rng: &mut Rng| Image::new(&[rng.u8(..); 16 * 16 * 4], PhysicalSize::new(16, 16)).unwrap();
    match rng.u8(..10) {
        0 => (None, window.set_title(format!("freewheel soak {}", rng.u32(..)))),
        1 => (None, window.set_cursor(pick(rng, &[CursorIcon::Default, CursorIcon::Text, CursorIcon::Wait]))),
        2 => (None, window.set_cursor(Cursor::Hidden)),
        3 => (None, window.set_cursor(CursorImage::new(image(rng), PhysicalPosition::new(1, 1)).unwrap())),
        4 => (None, window.request_redraw()),
        5 => (None, window.set_caret_area(place(rng), PhysicalSize::new(2, 16))),
        6 => (None, window.set_theme(pick(rng, &[None, Some(Theme::Light), Some(Theme::Dark)]))),
        7 => (Some(Capability::Icon), window.set_icon(rng.bool().then(|| image(rng)))),
        8 => (Some(Capability::KeepAwake), window.set_keep_awake(rng.bool())),
        _ => (Some(Capability::AspectRatio), window.set_aspect_ratio(None)),
    }
}

/// Calls that change the road by which input comes.
pub fn toggle(window: &Window, rng: &mut Rng) -> Outcome {
    toggle_with(pick(rng, &[Grab::Confined, Grab::Locked]), window, rng)
}

/// Wine adds a clip's corner to motion that X reported within the clip before. Going from locked to
/// confined thus throws the cursor to the content's corner, so there a step keeps to one of the two.
pub fn toggle_in_place(rng: &mut Rng) -> Setter {
    match (platform::wine_version().is_some(), rng.bool()) {
        (true, true) => |window, rng| toggle_with(Grab::Locked, window, rng),
        (true, false) => |window, rng| toggle_with(Grab::Confined, window, rng),
        (false, _) => toggle,
    }
}

fn toggle_with(grab: Grab, window: &Window, rng: &mut Rng) -> Outcome {
    use RawMotionMode::*;
    match rng.u8(..4) {
        0 => (None, window.set_text_input(rng.bool())),
        1 => (None, window.set_raw_motion(pick(rng, &[WhenLocked, Summed, EverySample]))),
        2 => (None, window.set_grab(Grab::Free)),
        _ => ((grab == Grab::Confined).then_some(Capability::ConfineCursor), window.set_grab(grab)),
    }
}

/// Calls that take the window from under the user's hands.
pub fn rough(window: &Window, rng: &mut Rng) -> Outcome {
    let on = rng.bool();
    match rng.u8(..12) {
        0 => (None, window.set_size(PhysicalSize::new(rng.u32(1..700), rng.u32(1..500)))),
        1 => (Some(Capability::WindowPosition), window.set_position(place(rng))),
        2 => ((!on).then_some(Capability::HideWindow), window.set_visible(on)),
        // Nobody but the user could bring it back on Wayland.
        3 if on && !platform::is_wayland() => (None, window.set_minimized(true)),
        3 => (Some(Capability::Restore), window.set_minimized(false)),
        4 => (None, window.set_decorated(on)),
        5 => (None, window.set_resizable(on)),
        6 => (None, window.set_click_through(on)),
        7 => (Some(Capability::AlwaysOnTop), window.set_always_on_top(on)),
        8 => (Some(Capability::WarpCursor), window.warp_cursor(place(rng))),
        9 => (None, window.set_maximized(on)),
        10 => (None, window.set_fullscreen(on.then_some(Fullscreen::Borderless(None)))),
        _ => (Some(Capability::Focus), window.request_focus()),
    }
}

fn place(rng: &mut Rng) -> PhysicalPosition<i32> {
    PhysicalPosition::new(rng.i32(0..400), rng.i32(0..300))
}

#[test]
fn a_silent_no_op_or_an_unannounced_error_breaks_the_promise() {
    let (icon, refused) = (Some(Capability::Icon), Err(Error::Unsupported(Capability::Icon)));
    assert!(is_as_promised(&Ok(()), None, false) && is_as_promised(&refused, icon, false));
    assert!(!is_as_promised(&Ok(()), icon, false) && !is_as_promised(&refused, None, false));
    assert!(!is_as_promised(&Err(Error::WindowClosed), None, false));
    assert!(!is_as_promised(&Err(Error::Unresponsive), None, true));
}
