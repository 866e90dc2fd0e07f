//! Shapes and text, drawn with tiny-skia straight into a buffer of `0x00RRGGBB` pixels.

use std::collections::HashMap;

use ab_glyph::{Font, FontRef, ScaleFont, point};
use tiny_skia::{
    ColorU8, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, PixmapMut, PixmapPaint, Rect,
    Stroke, Transform,
};

pub type Point = (f32, f32);

/// Labels with changing numbers would fill the cache for ever, so it is emptied at this size.
const MAX_LABELS: usize = 256;

/// A colour, as `0xRRGGBB`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rgb(pub u32);

impl Rgb {
    /// The colour that lies `amount` of the way to `other`.
    pub fn mix(self, other: Self, amount: f32) -> Self {
        let (from, to) = (self.0.to_be_bytes().map(f32::from), other.0.to_be_bytes().map(f32::from));
        Self(u32::from_be_bytes(std::array::from_fn(|i| (from[i] + (to[i] - from[i]) * amount) as u8)))
    }

    /// Red and blue trade places here, which saves converting every pixel from tiny-skia's byte order.
    fn swapped(self, alpha: u8) -> ColorU8 {
        let [_, red, green, blue] = self.0.to_be_bytes();
        ColorU8::from_rgba(blue, green, red, alpha)
    }

    fn paint(self, anti_alias: bool) -> Paint<'static> {
        let (color, mut paint) = (self.swapped(u8::MAX), Paint { anti_alias, ..Paint::default() });
        paint.set_color_rgba8(color.red(), color.green(), color.blue(), color.alpha());
        paint
    }
}

/// Which point of a label is placed, as a fraction of its width.
pub mod align {
    pub const LEFT: f32 = 0.0;
    pub const CENTER: f32 = 0.5;
    pub const RIGHT: f32 = 1.0;
}

/// Labels that were drawn before, by text, size in pixels and colour.
#[derive(Default)]
pub struct Labels(HashMap<(String, u32, Rgb), Option<Pixmap>>);

pub struct Canvas<'a> {
    pixmap: PixmapMut<'a>,
    labels: &'a mut Labels,
    /// Pixels per unit of every coordinate and size.
    pub scale: f32,
}

impl<'a> Canvas<'a> {
    pub fn new(pixels: &'a mut [u32], width: u32, scale: f32, labels: &'a mut Labels) -> Self {
        let height = pixels.len() as u32 / width;
        let pixmap = PixmapMut::from_bytes(bytemuck::cast_slice_mut(pixels), width, height);
        Self { pixmap: pixmap.expect("the buffer is not empty"), labels, scale }
    }

    pub fn size(&self) -> Point {
        (self.pixmap.width() as f32 / self.scale, self.pixmap.height() as f32 / self.scale)
    }

    /// Fills a rectangle of whole pixels, which is the fastest thing to draw.
    pub fn rect(&mut self, (left, top): Point, (right, bottom): Point, color: Rgb) {
        let [left, top, right, bottom] = [left, top, right, bottom].map(|edge| (edge * self.scale).round());
        if let Some(rect) = Rect::from_ltrb(left, top, right, bottom).filter(|_| left < right && top < bottom)
        {
            self.pixmap.fill_rect(rect, &color.paint(false), Transform::identity(), None);
        }
    }

    pub fn disc(&mut self, (x, y): Point, radius: f32, color: Rgb) {
        self.fill(PathBuilder::from_circle(x, y, radius), color);
    }

    pub fn polygon(&mut self, corners: impl IntoIterator<Item = Point>, color: Rgb) {
        self.fill(path_through(corners), color);
    }

    /// Draws a line through `points`, with round ends and corners.
    pub fn line(&mut self, points: impl IntoIterator<Item = Point>, width: f32, color: Rgb) {
        let stroke =
            Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
        if let Some(path) = path_through(points) {
            self.pixmap.stroke_path(&path, &color.paint(true), &stroke, self.transform(), None);
        }
    }

    /// Draws one line of text, centred on `y`, and gives its width.
    pub fn text(&mut self, text: &str, (x, y): Point, align: f32, size: f32, color: Rgb) -> f32 {
        if self.labels.0.len() >= MAX_LABELS {
            self.labels.0.clear();
        }
        let size = (size * self.scale).round();
        let entry = self.labels.0.entry((text.to_owned(), size as u32, color));
        let Some(label) = entry.or_insert_with(|| rasterize(text, size, color)) else { return 0.0 };
        let width = label.width() as f32;
        let (left, top) = ((x * self.scale - width * align) as i32, (y * self.scale - size / 2.0) as i32);
        self.pixmap.draw_pixmap(
            left,
            top,
            label.as_ref(),
            &PixmapPaint::default(),
            Transform::identity(),
            None,
        );
        width / self.scale
    }

    fn fill(&mut self, path: Option<Path>, color: Rgb) {
        if let Some(path) = path {
            self.pixmap.fill_path(&path, &color.paint(true), FillRule::Winding, self.transform(), None);
        }
    }

    fn transform(&self) -> Transform {
        Transform::from_scale(self.scale, self.scale)
    }
}

fn path_through(points: impl IntoIterator<Item = Point>) -> Option<Path> {
    let (mut points, mut path) = (points.into_iter(), PathBuilder::new());
    let (x, y) = points.next()?;
    path.move_to(x, y);
    points.for_each(|(x, y)| path.line_to(x, y));
    path.finish()
}

fn rasterize(text: &str, size: f32, color: Rgb) -> Option<Pixmap> {
    // The light face is too faint when it is small.
    let face =
        if size < 30.0 { epaint_default_fonts::HACK_REGULAR } else { epaint_default_fonts::UBUNTU_LIGHT };
    let font = FontRef::try_from_slice(face).ok()?.into_scaled(size);
    let advance = |character| font.h_advance(font.glyph_id(character)).round();
    let (width, height) = (text.chars().map(advance).sum::<f32>() as i32 + 1, size as i32 + 1);
    let mut label = Pixmap::new(width as u32, height as u32)?;
    let (pixels, mut pen) = (label.pixels_mut(), 0.0);
    for character in text.chars() {
        let glyph = font.glyph_id(character).with_scale_and_position(size, point(pen, font.ascent().round()));
        pen += advance(character);
        let Some(outline) = font.outline_glyph(glyph) else { continue };
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, coverage| {
            let (x, y) = (x as i32 + corner.x as i32, y as i32 + corner.y as i32);
            if coverage > 0.01 && (0..width).contains(&x) && (0..height).contains(&y) {
                pixels[(y * width + x) as usize] = color.swapped((coverage * 255.0) as u8).premultiply();
            }
        });
    }
    Some(label)
}
