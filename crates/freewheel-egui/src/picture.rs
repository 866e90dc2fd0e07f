//! What there is to draw.

use std::mem;

use egui::{ClippedPrimitive, ScreenshotCallback, TexturesDelta, ViewportId};
use freewheel::Drawable;

/// One window's content for one frame. It can be sent to a render thread.
#[derive(Debug)]
#[must_use = "later pictures rely on this one's textures"]
#[non_exhaustive]
pub struct Picture {
    /// The viewport that it shows.
    pub viewport: ViewportId,
    /// Where to draw, and at what size. If you have to skip the picture,
    /// [request a redraw](freewheel::Window::request_redraw). Drop your surface once its window
    /// [is closed](freewheel::Window::is_closed).
    pub drawable: Drawable,
    /// Changes to the textures, which all windows share: `set` before drawing, and `free` after. Apply
    /// them even if you skip the picture. egui asserts that they are emptied.
    pub textures: TexturesDelta,
    /// The triangles, in points.
    pub primitives: Vec<ClippedPrimitive>,
    /// The window's scale times egui's zoom.
    pub pixels_per_point: f32,
    /// Those who wait for a copy of the drawn pixels.
    pub screenshots: Vec<ScreenshotCallback>,
}

/// The outcome of a pass, which becomes a picture if its window can be drawn.
pub(crate) struct Sketch {
    pub(crate) viewport: ViewportId,
    pub(crate) textures: TexturesDelta,
    pub(crate) primitives: Vec<ClippedPrimitive>,
    pub(crate) pixels_per_point: f32,
}

/// A frame's sketches. Textures reach the renderer in order, also those of a sketch that is never drawn.
#[derive(Default)]
pub(crate) struct Sketchbook {
    sketches: Vec<Sketch>,
    undelivered: TexturesDelta,
}

impl Sketchbook {
    pub(crate) fn add(&mut self, sketch: Sketch) {
        self.sketches.push(sketch);
    }

    pub(crate) fn has(&self, viewport: ViewportId) -> bool {
        self.sketches.iter().any(|sketch| sketch.viewport == viewport)
    }

    /// Makes a picture of each viewport's last sketch, where `canvas` has something to draw it on.
    pub(crate) fn finish(
        &mut self,
        mut canvas: impl FnMut(ViewportId) -> Option<(Drawable, Vec<ScreenshotCallback>)>,
    ) -> Vec<Picture> {
        let mut pictures = Vec::new();
        while !self.sketches.is_empty() {
            let Sketch { viewport, textures, primitives, pixels_per_point } = self.sketches.remove(0);
            self.undelivered.append(textures);
            if !self.has(viewport)
                && let Some((drawable, screenshots)) = canvas(viewport)
            {
                let textures = mem::take(&mut self.undelivered);
                pictures.push(Picture {
                    viewport,
                    drawable,
                    textures,
                    primitives,
                    pixels_per_point,
                    screenshots,
                });
            }
        }
        pictures
    }
}

impl Drop for Sketchbook {
    fn drop(&mut self) {
        self.finish(|_| None);
        self.undelivered.clear();
    }
}
