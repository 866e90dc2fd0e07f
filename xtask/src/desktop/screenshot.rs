//! Copies pixels from Xvfb to a PNG file.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use anyhow::Result;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};

use super::{SCREEN_HEIGHT, SCREEN_WIDTH};

/// A rectangle of the screen.
#[derive(Clone, Copy)]
pub struct Area {
    pub x: i16,
    pub y: i16,
    pub width: u16,
    pub height: u16,
}

impl Area {
    pub const SCREEN: Self = Self { x: 0, y: 0, width: SCREEN_WIDTH, height: SCREEN_HEIGHT };
}

pub fn save(display: &str, Area { x, y, width, height }: Area, file: &Path) -> Result<()> {
    let (connection, screen) = x11rb::connect(Some(display))?;
    let root = connection.setup().roots[screen].root;
    let image = connection.get_image(ImageFormat::Z_PIXMAP, root, x, y, width, height, u32::MAX)?.reply()?;
    let rgb: Vec<u8> = image.data.as_chunks().0.iter().flat_map(|&[b, g, r, _]| [r, g, b]).collect();

    let mut encoder = png::Encoder::new(BufWriter::new(File::create(file)?), width.into(), height.into());
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&rgb)?;
    Ok(writer.finish()?)
}
