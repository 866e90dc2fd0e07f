//! AT-SPI. The adapter talks over D-Bus, and knows of the window only what it is told.

use egui::accesskit::{DeactivationHandler, Rect, TreeUpdate};
use freewheel::raw_window_handle::WindowHandle;
use freewheel::{PhysicalPosition, PhysicalSize, Window};

use super::Messenger;

pub(super) struct Adapter(accesskit_unix::Adapter);

impl Adapter {
    pub(super) fn attach(_: WindowHandle<'_>, messenger: Messenger) -> Option<Self> {
        Some(Self(accesskit_unix::Adapter::new(messenger.clone(), messenger.clone(), messenger)))
    }

    pub(super) fn update(&mut self, tree: TreeUpdate, window: &Window) {
        if let Some((frame, content)) = window.position().zip(window.content_position()) {
            let bounds = |corner: PhysicalPosition<i32>, size: PhysicalSize<u32>| {
                Rect::from_origin_size(<(f64, f64)>::from(corner), <(f64, f64)>::from(size))
            };
            self.0.set_root_window_bounds(bounds(frame, window.outer_size()), bounds(content, window.size()));
        }
        self.0.update_if_active(|| tree);
        self.0.update_window_focus_state(window.is_focused());
    }
}

impl DeactivationHandler for Messenger {
    /// egui's switch is for all windows at once, so it stays on.
    fn deactivate_accessibility(&mut self) {}
}
