//! A window's `CursorOptions` and `CursorIcon`.

use bevy_ecs::prelude::{Entity, World};
use bevy_window::{CursorGrabMode, CursorIcon, CursorOptions};
use freewheel::{Cursor, Grab, Result};

use crate::names;
use crate::wishes::{adopt, attempt};

/// What the native window has been told.
#[derive(Default)]
pub(crate) struct CursorState {
    options: CursorOptions,
    icon: CursorIcon,
    awaits_image: bool,
}

impl CursorState {
    /// Carries out what has changed. Says whether the cursor's image is still loading.
    pub(crate) fn follow(&mut self, world: &mut World, entity: Entity, native: &freewheel::Window) -> bool {
        let wanted = world.get::<CursorOptions>(entity).cloned().unwrap_or_default();
        if adopt(&mut self.options.hit_test, &wanted.hit_test) {
            attempt("hit_test", native.set_click_through(!wanted.hit_test));
        }
        if self.options.grab_mode != wanted.grab_mode {
            if attempt("grab_mode", native.set_grab(grab(wanted.grab_mode))) {
                self.options.grab_mode = wanted.grab_mode;
            } else if let Some(mut options) = world.get_mut::<CursorOptions>(entity) {
                options.grab_mode = self.options.grab_mode;
            }
        }

        let arrow = CursorIcon::default();
        let icon = world.get::<CursorIcon>(entity).unwrap_or(&arrow);
        if adopt(&mut self.options.visible, &wanted.visible) | adopt(&mut self.icon, icon) | self.awaits_image
        {
            let cursor = if wanted.visible { cursor(world, icon) } else { Some(Ok(Cursor::Hidden)) };
            self.awaits_image = cursor.is_none();
            if let Some(cursor) = cursor {
                attempt("cursor", cursor.and_then(|cursor| native.set_cursor(cursor)));
            }
        }
        self.awaits_image
    }
}

fn grab(mode: CursorGrabMode) -> Grab {
    match mode {
        CursorGrabMode::None => Grab::Free,
        CursorGrabMode::Confined => Grab::Confined,
        CursorGrabMode::Locked => Grab::Locked,
    }
}

/// `None` while its image is loading.
#[cfg_attr(not(feature = "custom_cursor"), expect(unused_variables, reason = "only images need the world"))]
fn cursor(world: &World, icon: &CursorIcon) -> Option<Result<Cursor>> {
    #[cfg(feature = "custom_cursor")]
    if let CursorIcon::Custom(bevy_window::CustomCursor::Image(custom)) = icon {
        return crate::cursor_image::load(world, custom);
    }
    Some(Ok(names::cursor_icon(icon.as_system().copied().unwrap_or_default()).into()))
}
