//! Brings the window back to how a step expects it, which checks that the last wishes win: promise 5.

use std::time::Duration;

use freewheel::{
    Button, Capability, Code, EventKind, Grab, PhysicalPosition, PhysicalSize, RawMotionMode, Result,
};
use freewheel_rig::{self as rig, Desktop, wait_for, wait_until};

use crate::game::Game;
use crate::platform;
use crate::support::{Log, Stage};

pub const SIZE: PhysicalSize<u32> = PhysicalSize::new(400, 300);
const POSITION: PhysicalPosition<i32> = PhysicalPosition::new(200, 150);
const SCREEN: (i32, i32) = (1600, 1000);
/// Time for the app to learn where the pointer is, at the slowest pace.
const SWEEP_STEP: Duration = Duration::from_millis(50);

/// Tapped until it arrives, to learn that keys come to the window again.
pub const PROBE: Code = Code::F8;

/// Returns with the focus on the window, the pointer in its middle and the log empty. Says where on the
/// screen the content begins.
pub fn reset(desktop: &Desktop, game: &Game) -> (i32, i32) {
    platform::close_menus(desktop, &game.window);
    restore(game).unwrap();
    let mut places = sweep().cycle();
    wait_until("promise 4: keys reach the window again", || {
        // weston gives the keyboard to a title bar or border that is clicked, until the content is.
        if game.window.request_focus().is_err() && !game.window.is_focused() {
            match game.seen().hovered == Some(game.window.id()) {
                true => desktop.click(rig::Button::Left),
                false => places.next().into_iter().for_each(|(x, y)| desktop.pointer_to(x, y)),
            }
            std::thread::sleep(SWEEP_STEP);
        }
        desktop.tap(PROBE);
        game.flush_wishes();
        game.window.is_focused() && game.take_log().released(PROBE)
    });
    // The key has come after the last of a drag, which a slow desktop may have sent after our size.
    if game.window.size() != SIZE {
        restore(game).unwrap();
    }
    let origin = find_content(desktop, game);
    // weston grants a grab only after a click.
    desktop.click(rig::Button::Left);
    assert!(catch_up(desktop, game).released(Button::Left), "promise 4: a click in the window was lost");
    let open = format!("{:?}", game.seen().audit);
    game.until(&format!("promise 4: all of this has its end: {open}"), |seen| seen.audit.is_at_rest());
    origin
}

/// Takes the log once all input so far has arrived, which a tap of a spare key marks.
#[track_caller]
pub fn catch_up(desktop: &Desktop, game: &Game) -> Log {
    desktop.tap(Stage::MARK);
    game.until("promise 4: the marking key arrives", |seen| seen.log.released(Stage::MARK));
    let mut log = game.take_log();
    log.forget(Stage::MARK);
    log
}

fn restore(game: &Game) -> Result<()> {
    let window = &game.window;
    window.set_grab(Grab::Free).and(window.set_raw_motion(RawMotionMode::WhenLocked))?;
    window.set_text_input(false).and(window.set_click_through(false)).and(window.set_visible(true))?;
    if game.handle().supports(Capability::Restore) {
        window.set_minimized(false).and(window.set_always_on_top(false))?;
    }
    window.set_fullscreen(None).and(window.set_resizable(true)).and(window.set_maximized(false))?;
    window.set_decorated(true)?;
    game.flush_wishes();
    wait_until("promise 5: the window is neither minimised, maximised nor fullscreen", || {
        !(window.is_minimized() || window.is_maximized() || window.is_fullscreen())
    });
    window.set_size(SIZE)?;
    let position = window.set_position(POSITION).is_ok().then_some(POSITION);
    game.flush_wishes();
    wait_until("promise 5: the last size and position win", || {
        // weston can still be sending the sizes of the last drag.
        if platform::is_wayland() && window.size() != SIZE {
            window.set_size(SIZE).unwrap();
        }
        (window.size(), window.position()) == (SIZE, position)
    });
    // On Wayland the border moves only with a picture, and the second shows that the first was taken.
    let drawn = game.seen().presents + 3;
    game.until("the window is drawn again", |seen| window.request_redraw().is_ok() && seen.presents >= drawn);
    Ok(())
}

fn find_content(desktop: &Desktop, game: &Game) -> (i32, i32) {
    // Where the content begins, if the pointer finds it at this place.
    let sound = |(x, y)| {
        desktop.pointer_to(x, y);
        let mut log = catch_up(desktop, game);
        log.0.retain(|event| event.window == Some(game.window.id()));
        let left =
            log.kinds().filter(|kind| matches!(kind, EventKind::PointerEntered | EventKind::PointerLeft));
        let is_inside = left.last() != Some(&EventKind::PointerLeft);
        log.pointer().filter(|_| is_inside).map(|at| (x - at.x as i32, y - at.y as i32))
    };
    wait_for("promise 4: the pointer is reported where it is", || {
        let origin = game.window.content_position().map(Into::into).or_else(|| sweep().find_map(sound))?;
        let middle = (origin.0 + SIZE.width as i32 / 2, origin.1 + SIZE.height as i32 / 2);
        // Two places make sure of a move, and tell a stale report from a true one.
        [(middle.0 - 7, middle.1 - 5), middle]
            .map(sound)
            .iter()
            .all(|found| *found == Some(origin))
            .then_some(origin)
    })
}

/// Places all over the screen, one of which is in the window. weston adds up moves, so after a grab its
/// pointer is astray until both have met in a corner.
fn sweep() -> impl Iterator<Item = (i32, i32)> + Clone {
    let rows = (100..SCREEN.1).step_by(200);
    [SCREEN, (0, 0)].into_iter().chain(rows.flat_map(|y| (100..SCREEN.0).step_by(300).map(move |x| (x, y))))
}
