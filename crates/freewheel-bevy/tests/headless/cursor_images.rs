use bevy_asset::Assets;
use bevy_image::Image;
use bevy_math::URect;
use bevy_window::{CursorIcon, CustomCursor, CustomCursorImage};
use freewheel::{Cursor, CursorImage};

use crate::Game;

#[test]
fn a_cursor_is_cut_from_its_image_and_flipped_once_that_has_loaded() {
    const RED: [u8; 4] = [255, 0, 0, 255];
    const GREEN: [u8; 4] = [0, 128, 0, 64];
    let mut game = Game::start();
    let images = Assets::<Image>::default();
    let handle = images.reserve_handle();
    let rect = Some(URect::new(1, 0, 3, 1));
    let custom = CustomCursorImage { handle: handle.clone(), rect, flip_x: true, ..Default::default() };
    game.runner.world_mut().insert_resource(images);
    game.runner.world_mut().entity_mut(game.window).insert(CursorIcon::from(CustomCursor::Image(custom)));
    game.play(2);
    assert_eq!(game.on_desktop().cursor, Cursor::default());

    let mut sheet = Image { data: Some([[0; 4], RED, GREEN].concat()), ..Default::default() };
    sheet.texture_descriptor.size.width = 3;
    game.runner.world_mut().resource_mut::<Assets<Image>>().insert(&handle, sheet).unwrap();
    game.play(1);
    let flipped = freewheel::Image::new(&[GREEN, RED].concat(), (2, 1).into()).unwrap();
    assert_eq!(game.on_desktop().cursor, CursorImage::new(flipped, (1, 0).into()).unwrap().into());
}
