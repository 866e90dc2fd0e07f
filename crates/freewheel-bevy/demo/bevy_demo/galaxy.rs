//! The scene: stars on nested ellipses, whose crowding makes the spiral arms.

use std::f32::consts::TAU;

use bevy::asset::RenderAssetUsages;
use bevy::camera::ScalingMode;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

const SPACE: Color = Color::srgb_u8(10, 12, 28);
const STARS: u32 = 1500;
const RADIUS: f32 = 270.0;
/// The galaxy is seen at a slant, which squashes it to this share of its height.
const SLANT: f32 = 0.62;

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(SPACE))
        .init_resource::<Spin>()
        .add_systems(Startup, spawn)
        .add_systems(Update, orbit);
}

/// How far the user has turned the galaxy, in radians.
#[derive(Resource, Default)]
pub struct Spin(pub f32);

#[derive(Component)]
struct Orbit {
    /// From 0 at the core to 1 at the rim.
    reach: f32,
    angle: f32,
}

/// Shows the whole galaxy in a window of any shape.
pub fn camera() -> impl Bundle {
    let scaling_mode = ScalingMode::AutoMin { min_width: 2.3 * RADIUS, min_height: 1.5 * RADIUS };
    let projection = OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    // Soft sprites have no edges to smooth.
    (Camera2d, Projection::from(projection), Msaa::Off)
}

fn spawn(mut commands: Commands, mut images: ResMut<Assets<Image>>) {
    let image = images.add(glow());
    let light = |color, size| Sprite { image: image.clone(), color, custom_size: Some(size), ..default() };
    commands.spawn(camera());
    commands.spawn((
        light(Color::srgba(1.0, 0.6, 0.35, 0.55), Vec2::new(230.0, 160.0)),
        Transform::from_xyz(0.0, 0.0, -1.0),
    ));
    commands.spawn((light(Color::WHITE, Vec2::new(84.0, 64.0)), Transform::from_xyz(0.0, 0.0, 1.0)));
    for star in 0..STARS {
        // Multiples of these irrational numbers scatter evenly.
        let [phase, brightness] = [0.754_877_7, 0.569_840_3].map(|step| (star as f32 * step).fract());
        let reach = 0.1 + 0.9 * star as f32 / STARS as f32;
        let color = Color::oklch(0.82, 0.15, 75.0 - 220.0 * reach);
        let size = Vec2::splat(3.5 + 11.0 * brightness.powi(6));
        commands.spawn((light(color, size), Orbit { reach, angle: phase * TAU }));
    }
}

/// A white dot that fades out from a solid middle.
fn glow() -> Image {
    const SIDE: u32 = 64;
    let pixel = |index: u32| {
        let from_middle = (UVec2::new(index % SIDE, index / SIDE).as_vec2() + 0.5) * 2.0 / SIDE as f32 - 1.0;
        let alpha = ((1.0 - from_middle.length()) * 1.25).clamp(0.0, 1.0).powi(3);
        [255, 255, 255, (alpha * 255.0) as u8]
    };
    let size = Extent3d { width: SIDE, height: SIDE, ..default() };
    let pixels = (0..SIDE * SIDE).flat_map(pixel).collect();
    Image::new(
        size,
        TextureDimension::D2,
        pixels,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::RENDER_WORLD,
    )
}

fn orbit(time: Res<Time>, spin: Res<Spin>, mut stars: Query<(&mut Orbit, &mut Transform)>) {
    let arms = spin.0 + 0.12 * time.elapsed_secs();
    for (mut orbit, mut transform) in &mut stars {
        orbit.angle = (orbit.angle + time.delta_secs() * 0.3 / (0.25 + orbit.reach)) % TAU;
        let on_ellipse = Vec2::from_angle(orbit.angle) * Vec2::new(1.0, 0.66) * orbit.reach * RADIUS;
        let place = Vec2::from_angle(arms - 5.5 * orbit.reach).rotate(on_ellipse);
        transform.translation = Vec3::new(place.x, place.y * SLANT, 0.0);
    }
}
