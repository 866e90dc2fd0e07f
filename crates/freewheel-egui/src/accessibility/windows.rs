//! UI Automation. The adapter subclasses the window, and follows the focus by itself.

use accesskit_windows::{HWND, SubclassingAdapter};
use egui::accesskit::TreeUpdate;
use freewheel::Window;
use freewheel::raw_window_handle::{RawWindowHandle, WindowHandle};

use super::Messenger;

pub(super) struct Adapter(SubclassingAdapter);

impl Adapter {
    pub(super) fn attach(native: WindowHandle<'_>, messenger: Messenger) -> Option<Self> {
        let RawWindowHandle::Win32(native) = native.as_raw() else { return None };
        Some(Self(SubclassingAdapter::new(HWND(native.hwnd.get() as _), messenger.clone(), messenger)))
    }

    pub(super) fn update(&mut self, tree: TreeUpdate, _: &Window) {
        if let Some(events) = self.0.update_if_active(|| tree) {
            events.raise();
        }
    }
}
