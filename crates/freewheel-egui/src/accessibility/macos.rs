//! AppKit's accessibility.

use accesskit_macos::SubclassingAdapter;
use egui::accesskit::TreeUpdate;
use freewheel::Window;
use freewheel::raw_window_handle::{RawWindowHandle, WindowHandle};

use super::Messenger;

pub(super) struct Adapter(SubclassingAdapter);

impl Adapter {
    #[expect(unsafe_code, reason = "AccessKit takes the view as a pointer")]
    pub(super) fn attach(native: WindowHandle<'_>, messenger: Messenger) -> Option<Self> {
        let RawWindowHandle::AppKit(native) = native.as_raw() else { return None };
        // SAFETY: the borrowed handle vouches for a live `NSView`, which the adapter retains.
        Some(Self(unsafe { SubclassingAdapter::new(native.ns_view.as_ptr(), messenger.clone(), messenger) }))
    }

    pub(super) fn update(&mut self, tree: TreeUpdate, window: &Window) {
        let events = [self.0.update_if_active(|| tree), self.0.update_view_focus_state(window.is_focused())];
        events.into_iter().flatten().for_each(|events| events.raise());
    }
}
