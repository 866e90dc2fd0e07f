//! Shapes and text, drawn with tiny-skia straight into a buffer of `0x00RRGGBB` pixels.

use std::collections::HashMap;

use ab_glyph::{Font, FontRef, ScaleFont, point};
use tiny_skia::{
    BlendMode, Color, ColorU8, FillRule, GradientStop, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap,
    PixmapMut, PixmapPaint, RadialGradient, Rect, SpreadMode, Stroke, Transform,
};

pub type Point = (f32, f32);

/// Labels with changing numbers would fill the cache for ever, so it is emptied at this size.
const MAX_LABELS: usize = 256;
/// Text from this size on is set in the light face, which is too faint when it is small.
const MIN_HEADING: f32 = 30.0;

/// A colour, as `0xRRGGBB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

    fn with_opacity(self, opacity: f32) -> Color {
        let color = self.swapped((opacity * 255.0) as u8);
        Color::from_rgba8(color.red(), color.green(), color.blue(), color.alpha())
    }

    fn paint(self, opacity: f32, anti_alias: bool) -> Paint<'static> {
        let mut paint = Paint { anti_alias, ..Paint::default() };
        paint.set_color(self.with_opacity(opacity));
        paint
    }
}

/// Which point of a label is placed, as a fraction of its width.
pub mod align {
    pub const LEFT: f32 = 0.0;
    pub const CENTER: f32 = 0.5;
    pub const RIGHT: f32 = 1.0;
}

/// Labels that were drawn before, by text, size in pixels, whether they are headings, and colour.
#[derive(Default)]
pub struct Labels(HashMap<(String, u32, bool, Rgb), Option<Pixmap>>);

pub struct Canvas<'a> {
    pixmap: PixmapMut<'a>,
    labels: &'a mut Labels,
    /// Pixels per unit of every coordinate and size.
    pub scale: f32,
    /// The pixel at which both coordinates are zero.
    pub origin: Point,
    opacity: f32,
}

impl<'a> Canvas<'a> {
    pub fn new(pixels: &'a mut [u32], width: u32, scale: f32, labels: &'a mut Labels) -> Self {
        let height = pixels.len() as u32 / width;
        let pixmap = PixmapMut::from_bytes(bytemuck::cast_slice_mut(pixels), width, height);
        Self {
            pixmap: pixmap.expect("the buffer is not empty"),
            labels,
            scale,
            origin: (0.0, 0.0),
            opacity: 1.0,
        }
    }

    /// Lets the background show through whatever `draw` draws.
    pub fn faded(&mut self, opacity: f32, draw: impl FnOnce(&mut Self)) {
        let before = self.opacity;
        self.opacity *= opacity.clamp(0.0, 1.0);
        draw(self);
        self.opacity = before;
    }

    pub fn size(&self) -> Point {
        (self.pixmap.width() as f32 / self.scale, self.pixmap.height() as f32 / self.scale)
    }

    /// Fills a rectangle of whole pixels, which is the fastest thing to draw.
    pub fn rect(&mut self, top_left: Point, bottom_right: Point, color: Rgb) {
        let ((left, top), (right, bottom)) = (self.pixel(top_left), self.pixel(bottom_right));
        let [left, top, right, bottom] = [left, top, right, bottom].map(f32::round);
        if let Some(rect) = Rect::from_ltrb(left, top, right, bottom).filter(|_| left < right && top < bottom)
        {
            self.pixmap.fill_rect(rect, &color.paint(self.opacity, false), Transform::identity(), None);
        }
    }

    pub fn disc(&mut self, (x, y): Point, radius: f32, color: Rgb) {
        self.fill(PathBuilder::from_circle(x, y, radius), color);
    }

    /// Adds light, which is brightest at the centre and gone at `radius`.
    pub fn glow(&mut self, centre: Point, radius: f32, color: Rgb) {
        let stops = [(0.0, 1.0), (0.25, 0.5), (0.5, 0.19), (0.75, 0.05), (1.0, 0.0)]
            .map(|(at, light)| GradientStop::new(at, color.with_opacity(light * self.opacity)));
        let (middle, unmoved) = (centre.into(), Transform::identity());
        let light = RadialGradient::new(middle, 0.0, middle, radius, stops.into(), SpreadMode::Pad, unmoved);
        if let (Some(shader), Some(disc)) = (light, PathBuilder::from_circle(centre.0, centre.1, radius)) {
            let paint = Paint { shader, blend_mode: BlendMode::Plus, anti_alias: false, ..Paint::default() };
            self.pixmap.fill_path(&disc, &paint, FillRule::Winding, self.transform(), None);
        }
    }

    pub fn polygon(&mut self, corners: impl IntoIterator<Item = Point>, color: Rgb) {
        self.fill(path_through(corners), color);
    }

    /// Draws a line through `points`, with round ends and corners.
    pub fn line(&mut self, points: impl IntoIterator<Item = Point>, width: f32, color: Rgb) {
        let stroke =
            Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
        if let Some(path) = path_through(points) {
            self.pixmap.stroke_path(&path, &color.paint(self.opacity, true), &stroke, self.transform(), None);
        }
    }

    /// Draws one line of text, centred on `y`, and gives its width.
    pub fn text(&mut self, text: &str, at: Point, align: f32, size: f32, color: Rgb) -> f32 {
        if self.labels.0.len() >= MAX_LABELS {
            self.labels.0.clear();
        }
        let ((x, y), heading, size) = (self.pixel(at), size >= MIN_HEADING, (size * self.scale).round());
        let entry = self.labels.0.entry((text.to_owned(), size as u32, heading, color));
        let Some(label) = entry.or_insert_with(|| rasterize(text, size, heading, color)) else { return 0.0 };
        let width = label.width() as f32;
        let (left, top) = ((x - width * align) as i32, (y - size / 2.0) as i32);
        self.pixmap.draw_pixmap(
            left,
            top,
            label.as_ref(),
            &PixmapPaint { opacity: self.opacity, ..PixmapPaint::default() },
            Transform::identity(),
            None,
        );
        width / self.scale
    }

    fn fill(&mut self, path: Option<Path>, color: Rgb) {
        if let Some(path) = path {
            self.pixmap.fill_path(
                &path,
                &color.paint(self.opacity, true),
                FillRule::Winding,
                self.transform(),
                None,
            );
        }
    }

    fn transform(&self) -> Transform {
        Transform::from_scale(self.scale, self.scale).post_translate(self.origin.0, self.origin.1)
    }

    fn pixel(&self, (x, y): Point) -> Point {
        (self.origin.0 + x * self.scale, self.origin.1 + y * self.scale)
    }
}

fn path_through(points: impl IntoIterator<Item = Point>) -> Option<Path> {
    let (mut points, mut path) = (points.into_iter(), PathBuilder::new());
    let (x, y) = points.next()?;
    path.move_to(x, y);
    points.for_each(|(x, y)| path.line_to(x, y));
    path.finish()
}

fn rasterize(text: &str, size: f32, heading: bool, color: Rgb) -> Option<Pixmap> {
    let face = if heading { epaint_default_fonts::UBUNTU_LIGHT } else { epaint_default_fonts::HACK_REGULAR };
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
