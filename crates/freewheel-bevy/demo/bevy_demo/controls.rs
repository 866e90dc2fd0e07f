//! The keys and the mouse, read as any Bevy app reads them.

use bevy::camera::RenderTarget;
use bevy::input::common_conditions::{input_just_pressed, input_pressed};
use bevy::input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll};
use bevy::prelude::*;
use bevy::window::{WindowMode, WindowRef};

use crate::galaxy::{self, Spin};

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (
            zoom,
            spin.run_if(input_pressed(MouseButton::Left)),
            toggle_fullscreen.run_if(input_just_pressed(KeyCode::F11)),
            open_window.run_if(input_just_pressed(KeyCode::KeyN)),
            quit.run_if(input_just_pressed(KeyCode::Escape)),
        ),
    );
}

fn zoom(scroll: Res<AccumulatedMouseScroll>, mut cameras: Query<&mut Transform, With<Camera>>) {
    let factor = 0.9_f32.powf(scroll.delta.y.clamp(-1.0, 1.0));
    for mut camera in &mut cameras {
        camera.scale = Vec2::splat((camera.scale.x * factor).clamp(0.2, 2.0)).extend(1.0);
    }
}

fn spin(motion: Res<AccumulatedMouseMotion>, mut spin: ResMut<Spin>) {
    spin.0 += 0.005 * motion.delta.x;
}

fn toggle_fullscreen(mut windows: Query<&mut Window>) {
    for mut window in windows.iter_mut().filter(|window| window.focused) {
        window.mode = match window.mode {
            WindowMode::Windowed => WindowMode::BorderlessFullscreen(MonitorSelection::Current),
            _ => WindowMode::Windowed,
        };
    }
}

fn open_window(mut commands: Commands) {
    let window =
        Window { title: "freewheel: another view".into(), resolution: (400, 300).into(), ..default() };
    let window = commands.spawn(window).id();
    // As its child, the camera goes when the window does.
    commands.spawn((galaxy::camera(), RenderTarget::Window(WindowRef::Entity(window)), ChildOf(window)));
    commands.entity(window).insert((Transform::default(), Visibility::default()));
}

fn quit(mut exit: MessageWriter<AppExit>) {
    exit.write(AppExit::Success);
}
