//! The border and the render world, in an app in this process.

use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use bevy::prelude::*;
use bevy::render::settings::{Backends, WgpuSettings};
use bevy::render::view::ExtractedWindows;
use bevy::render::{Render, RenderApp, RenderPlugin, RenderSystems};
use bevy::winit::WinitPlugin;
use freewheel_bevy::FreewheelPlugin;
use freewheel_rig::{self as rig, Desktop, Gesture, wait_until};

const TITLE: &str = "freewheel: slow renderer";
/// Over a refresh, so that each update overlaps the last one's rendering, and far under a step's time-out.
const RENDER_TIME: Duration = Duration::from_millis(20);
/// In a row, since on a busy machine a step may give up waiting.
const STEPS: u32 = 10;

#[derive(Default)]
struct Widths {
    updated: u32,
    presented: u32,
    /// How many of the latest widths came only after the one before had been presented.
    in_step: u32,
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test --bevy"]
fn each_step_of_a_resize_waits_for_the_render_world() {
    let desktop = Desktop::take();
    let widths = Arc::<Mutex<Widths>>::default();
    let shared = Arc::clone(&widths);
    let game = thread::spawn(|| slow_game(shared).run());

    let hwnd = rig::find_window(TITLE);
    wait_until("the first frame", || widths.lock().unwrap().presented > 0);
    let mut drag = Gesture::Resize.begin(&desktop, hwnd);
    wait_until("the border to keep in step", || {
        drag.step();
        widths.lock().unwrap().in_step >= STEPS
    });
    drag.end();
    rig::request_close(hwnd);
    assert_eq!(game.join().unwrap(), AppExit::Success);
}

fn slow_game(widths: Arc<Mutex<Widths>>) -> App {
    let primary_window = Some(Window { title: TITLE.into(), resolution: (240, 160).into(), ..default() });
    let render_creation = WgpuSettings { backends: Some(Backends::VULKAN), ..default() }.into();
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window, ..default() })
        .set(RenderPlugin { render_creation, ..default() });
    let mut app = App::new();
    app.add_plugins(plugins.disable::<WinitPlugin>().add(FreewheelPlugin));
    app.world_mut().spawn(Camera2d);

    let shared = Arc::clone(&widths);
    app.add_systems(Update, move |window: Single<&Window>| {
        let mut widths = shared.lock().unwrap();
        if window.physical_width() != widths.updated {
            widths.in_step = if widths.presented == widths.updated { widths.in_step + 1 } else { 0 };
            widths.updated = window.physical_width();
        }
    });
    let render_slowly = move |windows: Res<ExtractedWindows>| {
        thread::sleep(RENDER_TIME);
        windows.values().for_each(|window| widths.lock().unwrap().presented = window.physical_width);
    };
    app.sub_app_mut(RenderApp).add_systems(Render, render_slowly.in_set(RenderSystems::Render));
    app
}
