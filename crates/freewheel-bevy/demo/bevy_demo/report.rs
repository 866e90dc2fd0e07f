//! Prints a line for each update and each drawn frame, in the same way on freewheel and on winit.
//!
//! `update SECONDS DELTA MOTION` and `drawn SECONDS`, where the seconds count from 1970.

use std::sync::mpsc;
use std::time::SystemTime;

use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;
use bevy::render::view::ExtractedWindows;
use bevy::render::{Render, RenderApp, RenderSystems};

pub fn plugin(app: &mut App) {
    let (updates, lines) = mpsc::channel();
    let drawings = updates.clone();
    // On a thread of its own, so that no frame waits for the reader.
    std::thread::spawn(|| lines.into_iter().for_each(|line: String| println!("{line}")));

    app.add_systems(Update, move |time: Res<Time>, motion: Res<AccumulatedMouseMotion>| {
        _ = updates.send(format!("update {} {} {}", now(), time.delta_secs_f64(), motion.delta.x));
    });
    let report_drawing = move |windows: Res<ExtractedWindows>| {
        if windows.values().any(|window| window.swap_chain_texture_view.is_some()) {
            _ = drawings.send(format!("drawn {}", now()));
        }
    };
    app.sub_app_mut(RenderApp).add_systems(Render, report_drawing.in_set(RenderSystems::Cleanup));
}

fn now() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}
