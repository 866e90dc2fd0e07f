//! Carries each frame's drawables into the render world, and confirms them once it has presented.

use bevy_app::App;
use bevy_camera::NormalizedRenderTarget;
use bevy_ecs::entity::ContainsEntity;
use bevy_ecs::prelude::{Entity, IntoScheduleConfigs, Res, ResMut, Resource, World};
use bevy_render::camera::{SortedCameras, sort_cameras};
use bevy_render::view::{ExtractedWindows, prepare_windows};
use bevy_render::{ExtractSchedule, MainWorld, Render, RenderApp, RenderSystems};
use freewheel::{Drawable, Frame};

use crate::pane::Pane;

/// One frame's windows. Both worlds have one, and they swap at each extraction.
#[derive(Resource, Default)]
struct Targets {
    drawables: Vec<(Entity, Drawable)>,
    /// Minimised, closed or dragged shut.
    out_of_view: Vec<Entity>,
}

/// Does nothing in an app that has no renderer.
pub(crate) fn install(app: &mut App) {
    let Some(render_app) = app.get_sub_app_mut(RenderApp) else { return };
    render_app.init_resource::<Targets>().add_systems(ExtractSchedule, extract).add_systems(
        Render,
        (
            skip_windows_out_of_view.after(sort_cameras).before(prepare_windows),
            confirm.after(RenderSystems::Render).before(RenderSystems::Cleanup),
        ),
    );
    app.init_resource::<Targets>();
}

pub(crate) fn offer_drawables(world: &mut World, frame: &Frame<'_>, panes: &[Pane]) {
    let Some(mut targets) = world.get_resource_mut::<Targets>() else { return };
    targets.clear();
    for pane in panes {
        match frame.drawable(&pane.native) {
            Some(drawable) => targets.drawables.push((pane.entity, drawable)),
            // Apps hide a window in order to draw its first frames unseen.
            None if !pane.native.is_visible() && !pane.native.is_closed() => {}
            None => targets.out_of_view.push(pane.entity),
        }
    }
}

impl Targets {
    fn clear(&mut self) {
        self.drawables.clear();
        self.out_of_view.clear();
    }
}

fn extract(mut targets: ResMut<Targets>, mut main_world: ResMut<MainWorld>) {
    // A renderer that is recovering from a lost device has left the last frame's behind.
    targets.clear();
    if let Some(mut offered) = main_world.get_resource_mut::<Targets>() {
        std::mem::swap(&mut *targets, &mut *offered);
    }
}

/// Bevy neither acquires nor presents an image for a window that no camera draws to.
fn skip_windows_out_of_view(targets: Res<Targets>, mut cameras: ResMut<SortedCameras>) {
    cameras.0.retain(|camera| match &camera.target {
        Some(NormalizedRenderTarget::Window(window)) => !targets.out_of_view.contains(&window.entity()),
        _ => true,
    });
}

fn confirm(mut targets: ResMut<Targets>, windows: Res<ExtractedWindows>) {
    for (entity, drawable) in targets.drawables.drain(..) {
        // Presenting takes the texture, and leaves its view until the next extraction.
        if windows.get(&entity).is_some_and(|window| {
            window.swap_chain_texture.is_none() && window.swap_chain_texture_view.is_some()
        }) {
            drawable.presented();
        }
    }
}
