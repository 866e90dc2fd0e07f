//! Icons and cursors made from pixels.

use dpi::PhysicalPosition;
use windows_sys::Win32::Graphics::Gdi::{CreateBitmap, DeleteObject};
use windows_sys::Win32::UI::WindowsAndMessaging::{CreateIconIndirect, DestroyIcon, HICON, ICONINFO};

use crate::Image;

/// An icon, or with a hotspot a cursor. It must outlive its time on screen.
pub(super) struct OwnedIcon(pub(super) HICON);

impl OwnedIcon {
    pub(super) fn new(image: &Image, hotspot: Option<PhysicalPosition<u16>>) -> Self {
        let (pixels, _) = image.rgba.as_chunks::<4>();
        let swap = |&[red, green, blue, alpha]: &[u8; 4]| {
            if alpha == 0 { [0; 4] } else { [blue, green, red, alpha] }
        };
        let bgra: Vec<_> = pixels.iter().map(swap).collect();
        // Alpha makes the mask idle, unless all of it is zero; then the mask keeps the picture invisible.
        let invisible = pixels.iter().all(|[.., alpha]| *alpha == 0);
        let (width, height) = (usize::from(image.size.width), usize::from(image.size.height));
        let mask = vec![if invisible { u16::MAX } else { 0 }; width.div_ceil(16) * height];
        let parts = ICONINFO {
            fIcon: hotspot.is_none().into(),
            xHotspot: hotspot.unwrap_or_default().x.into(),
            yHotspot: hotspot.unwrap_or_default().y.into(),
            // SAFETY: the mask has a bit for each pixel, in rows of whole 16-bit words.
            hbmMask: unsafe { CreateBitmap(width as i32, height as i32, 1, 1, mask.as_ptr().cast()) },
            // SAFETY: `Image` has checked that there are four bytes for each pixel.
            hbmColor: unsafe { CreateBitmap(width as i32, height as i32, 1, 32, bgra.as_ptr().cast()) },
        };
        // SAFETY: the call copies both bitmaps.
        let icon = unsafe { CreateIconIndirect(&parts) };
        for bitmap in [parts.hbmMask, parts.hbmColor] {
            // SAFETY: we made it, and nothing else holds it.
            unsafe { DeleteObject(bitmap) };
        }
        Self(icon)
    }
}

impl Drop for OwnedIcon {
    fn drop(&mut self) {
        // SAFETY: we made it, and this is the only copy of the handle.
        unsafe { DestroyIcon(self.0) };
    }
}
