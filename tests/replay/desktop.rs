//! A run on a real desktop, played again on none.

use std::num::NonZeroU32;
use std::time::Duration;

use freewheel::*;
use freewheel_rig as rig;

use crate::{Memory, observe, open};

/// Sweeps the pointer over the screen, since Wayland does not tell where a window is.
pub struct Search<'a>(&'a rig::Desktop, i32);

impl<'a> Search<'a> {
    pub fn new(user: &'a rig::Desktop) -> Self {
        // A nested compositor adds up moves, so a grab leaves its pointer astray until both meet in a corner.
        user.pointer_to(1600, 1000);
        user.pointer_to(0, 0);
        Self(user, 0)
    }

    /// Once the tap of F9 that follows has arrived, so has the move.
    pub fn try_next_place(&mut self) {
        self.0.pointer_to(200 + self.1 % 5 * 300, 150 + self.1 / 5 % 4 * 200);
        self.0.tap(Code::F9);
        self.1 += 1;
    }
}

/// Knows nothing of recording. `each_frame` draws and plays the user, where there is a desktop.
fn game(app: &mut App, mut each_frame: impl FnMut(&Frame<'_>, &Window)) -> Result<Vec<String>> {
    let window =
        app.create_window(WindowOptions::new("freewheel recorded").size(LogicalSize::new(400, 300)))?;
    app.handle().set_pace(Pace::Rate(100.0))?;
    window.set_text_input(true)?;
    let mut seen = Vec::new();
    loop {
        let frame = app.next_frame()?;
        each_frame(&frame, &window);
        seen.push(observe(&frame, &[&window]));
        if frame.input().pressed(Code::KeyG) {
            window.set_size(LogicalSize::new(500, 350))?;
        }
        if frame.input().released(Code::Escape) {
            return Ok(seen);
        }
    }
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_real_run_with_injected_input_plays_identically_with_no_display() {
    let user = rig::Desktop::take();
    let mut app = App::new().unwrap();
    let file = Memory::recording(&mut app);
    let (mut surface, mut search, mut step) = (None, Search::new(&user), 0);
    let deadline = app.handle().now() + rig::PATIENCE + Duration::from_secs(10);
    let recorded = game(&mut app, |frame, window| {
        assert!(frame.time().start < deadline, "the run is stuck at step {step}");
        // Wayland shows only a window that has been drawn.
        let surface = surface.get_or_insert_with(|| {
            softbuffer::Surface::new(&softbuffer::Context::new(window.clone()).unwrap(), window.clone())
                .unwrap()
        });
        if let Some(drawable) = frame.drawable(window) {
            let [width, height] =
                <[u32; 2]>::from(drawable.size()).map(|side| NonZeroU32::new(side).unwrap());
            surface.resize(width, height).unwrap();
            surface.buffer_mut().unwrap().present().unwrap();
            drawable.presented();
        }
        let (marked, found) = (frame.input().released(Code::F9), frame.input().pointer().is_some());
        match step {
            0 if !window.is_focused() => return,
            0 => search.try_next_place(),
            1 if !marked => return,
            1 if !found => return search.try_next_place(),
            20 => user.click(rig::Button::Left),
            23 => user.wheel(0, 2),
            26 => user.key(Code::ShiftLeft, true),
            29 => user.tap(Code::KeyG),
            50 => user.tap(Code::Escape),
            _ => {}
        }
        step += 1;
    })
    .unwrap();
    app.finish_recording().unwrap();
    drop((surface, app));
    for kind in ["PointerMoved", "Wheel", "\"Button\"", "{\"Text\":\"G\"}", "SHIFT"] {
        assert!(file.text().contains(kind), "the run has no {kind}:\n{}", file.text());
    }

    let (mut app, _) = open(file.text()).unwrap();
    let played = game(&mut app, |frame, window| drop(frame.drawable(window))).unwrap();
    assert_eq!(played, recorded);
    assert!(matches!(app.next_frame(), Err(Error::ReplayEnded { frames }) if frames == played.len() as u64));
}
