//! A galaxy that keeps turning while you drag its window, open its menu or hold its Close button.
//!
//! The wheel zooms, a drag with the left button spins it, F11 goes fullscreen, N opens another window, and
//! Escape quits. `--winit` runs the same app on `WinitPlugin`, and `--report` prints the time of each frame.

mod controls;
mod galaxy;
mod report;

use bevy::prelude::*;
use bevy::winit::WinitPlugin;
use freewheel_bevy::FreewheelPlugin;

fn main() -> AppExit {
    let flags: Vec<_> = std::env::args().skip(1).collect();
    if let Some(unknown) = flags.iter().find(|flag| !["--winit", "--report"].contains(&flag.as_str())) {
        eprintln!("`{unknown}` is unknown: the flags are --winit and --report");
        return AppExit::error();
    }
    let has = |flag| flags.iter().any(|given| given == flag);

    let title = if has("--winit") { "freewheel: Bevy on winit" } else { "freewheel: Bevy" };
    let window = Window { title: title.into(), resolution: (800, 500).into(), ..default() };
    let mut plugins = DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() });
    #[cfg(windows)]
    if freewheel_rig::is_wine() {
        use bevy::render::settings::{Backends, WgpuSettings};
        // Bevy would choose Wine's Direct3D 12, which cannot compile its shaders.
        let render_creation = WgpuSettings { backends: Some(Backends::VULKAN), ..default() }.into();
        plugins = plugins.set(bevy::render::RenderPlugin { render_creation, ..default() });
    }
    if !has("--winit") {
        // The one line that a game changes.
        plugins = plugins.disable::<WinitPlugin>().add(FreewheelPlugin);
    }

    let mut app = App::new();
    app.add_plugins((plugins, galaxy::plugin, controls::plugin));
    if has("--report") {
        app.add_plugins(report::plugin);
    }
    app.run()
}
