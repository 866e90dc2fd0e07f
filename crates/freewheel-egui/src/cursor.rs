//! The cursor that egui wants over a window.

use egui::CustomCursorImage;
use freewheel::{Cursor, CursorIcon, CursorImage, Image, PhysicalPosition, PhysicalSize, Result, Window};

/// egui names the cursor in every pass, and only changes are passed on.
#[derive(Default)]
pub(crate) struct CursorState {
    icon: egui::CursorIcon,
    image: Option<CustomCursorImage>,
    hidden: bool,
}

impl CursorState {
    pub(crate) fn show(
        &mut self,
        window: &Window,
        icon: egui::CursorIcon,
        image: Option<CustomCursorImage>,
    ) -> Result<()> {
        if (icon, &image) == (self.icon, &self.image) {
            return Ok(());
        }
        (self.icon, self.image) = (icon, image);
        self.apply(window)
    }

    pub(crate) fn set_visible(&mut self, window: &Window, visible: bool) -> Result<()> {
        self.hidden = !visible;
        self.apply(window)
    }

    fn apply(&self, window: &Window) -> Result<()> {
        window.set_cursor(match &self.image {
            _ if self.hidden => Cursor::Hidden,
            Some(CustomCursorImage { rgba, size, hotspot }) => {
                let image = Image::new(rgba, PhysicalSize::from(*size))?;
                CursorImage::new(image, PhysicalPosition::from(*hotspot))?.into()
            }
            None => shape(self.icon),
        })
    }
}

fn shape(icon: egui::CursorIcon) -> Cursor {
    use egui::CursorIcon as Egui;
    Cursor::Icon(match icon {
        Egui::None => return Cursor::Hidden,
        Egui::Default => CursorIcon::Default,
        Egui::ContextMenu => CursorIcon::ContextMenu,
        Egui::Help => CursorIcon::Help,
        Egui::PointingHand => CursorIcon::Pointer,
        Egui::Progress => CursorIcon::Progress,
        Egui::Wait => CursorIcon::Wait,
        Egui::Cell => CursorIcon::Cell,
        Egui::Crosshair => CursorIcon::Crosshair,
        Egui::Text => CursorIcon::Text,
        Egui::VerticalText => CursorIcon::VerticalText,
        Egui::Alias => CursorIcon::Alias,
        Egui::Copy => CursorIcon::Copy,
        Egui::Move => CursorIcon::Move,
        Egui::NoDrop => CursorIcon::NoDrop,
        Egui::NotAllowed => CursorIcon::NotAllowed,
        Egui::Grab => CursorIcon::Grab,
        Egui::Grabbing => CursorIcon::Grabbing,
        Egui::AllScroll => CursorIcon::AllScroll,
        Egui::ResizeHorizontal => CursorIcon::EwResize,
        Egui::ResizeNeSw => CursorIcon::NeswResize,
        Egui::ResizeNwSe => CursorIcon::NwseResize,
        Egui::ResizeVertical => CursorIcon::NsResize,
        Egui::ResizeEast => CursorIcon::EResize,
        Egui::ResizeSouthEast => CursorIcon::SeResize,
        Egui::ResizeSouth => CursorIcon::SResize,
        Egui::ResizeSouthWest => CursorIcon::SwResize,
        Egui::ResizeWest => CursorIcon::WResize,
        Egui::ResizeNorthWest => CursorIcon::NwResize,
        Egui::ResizeNorth => CursorIcon::NResize,
        Egui::ResizeNorthEast => CursorIcon::NeResize,
        Egui::ResizeColumn => CursorIcon::ColResize,
        Egui::ResizeRow => CursorIcon::RowResize,
        Egui::ZoomIn => CursorIcon::ZoomIn,
        Egui::ZoomOut => CursorIcon::ZoomOut,
    })
}
