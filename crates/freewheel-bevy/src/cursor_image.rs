//! Cursors made from image assets.

use bevy_asset::{AssetServer, Assets};
use bevy_ecs::world::World;
use bevy_image::{Image, TextureAtlasLayout};
use bevy_math::{URect, UVec2};
use bevy_window::CustomCursorImage;
use freewheel::{Cursor, CursorImage, Error, PhysicalPosition, PhysicalSize, Result};

/// `None` while the image or its atlas is loading.
pub(crate) fn load(world: &World, custom: &CustomCursorImage) -> Option<Result<Cursor>> {
    let server = world.get_resource::<AssetServer>();
    if server.is_some_and(|server| server.load_state(&custom.handle).is_failed()) {
        return Some(Err(Error::InvalidArgument("its image did not load".into())));
    }
    let image = world.get_resource::<Assets<Image>>()?.get(&custom.handle)?;
    let cell = match &custom.texture_atlas {
        Some(atlas) => {
            let layout = world.get_resource::<Assets<TextureAtlasLayout>>()?.get(&atlas.layout)?;
            layout.textures.get(atlas.index).copied()
        }
        None => None,
    };
    let cell = cell.unwrap_or(URect::from_corners(UVec2::ZERO, image.size()));
    let shift = |corner: UVec2| corner.saturating_add(cell.min);
    let area = custom.rect.map_or(cell, |rect| URect::from_corners(shift(rect.min), shift(rect.max)));
    Some(cut_out(image, area, custom))
}

fn cut_out(image: &Image, area: URect, custom: &CustomCursorImage) -> Result<Cursor> {
    let UVec2 { x: width, y: height } = area.size();
    // A hotspot outside the area stays as it is, for freewheel to refuse by its own numbers.
    let mirror = |at: u32, length: u32, flip| if flip && at < length { length - 1 - at } else { at };
    let flipped = |x, y| UVec2::new(mirror(x, width, custom.flip_x), mirror(y, height, custom.flip_y));
    let mut rgba = Vec::new();
    for point in (0..height).flat_map(|y| (0..width).map(move |x| area.min + flipped(x, y))) {
        let unreadable = |error| Error::InvalidArgument(format!("its image cannot be read: {error}"));
        let color = image.get_color_at(point.x, point.y).map_err(unreadable)?.to_srgba();
        rgba.extend(
            [color.red, color.green, color.blue, color.alpha].map(|part| (part * 255.0).round() as u8),
        );
    }
    let picture = freewheel::Image::new(&rgba, PhysicalSize::new(width, height))?;
    let hotspot = flipped(custom.hotspot.0.into(), custom.hotspot.1.into());
    Ok(CursorImage::new(picture, PhysicalPosition::new(hotspot.x, hotspot.y))?.into())
}
