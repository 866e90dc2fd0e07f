//! Draws egui's pictures with egui-wgpu, on one surface for each window.

use std::sync::Arc;

use anyhow::Result;
use egui::{Color32, ColorImage};
use egui_wgpu::{Renderer, ScreenDescriptor};
use freewheel::Window;
use freewheel_egui::Picture;

use crate::surface::{FORMAT, Gpu, Surface};

pub struct Painter {
    surfaces: Vec<Surface>,
    renderer: Renderer,
    gpu: Gpu,
}

impl Painter {
    pub fn new(window: &Window) -> Result<Self> {
        let gpu = pollster::block_on(Gpu::new(window))?;
        let renderer = Renderer::new(&gpu.device, FORMAT, Default::default());
        Ok(Self { surfaces: Vec::new(), renderer, gpu })
    }

    pub fn max_texture_side(&self) -> usize {
        self.gpu.device.limits().max_texture_dimension_2d as usize
    }

    pub fn paint(&mut self, pictures: Vec<Picture>) -> Result<()> {
        self.surfaces.retain(|surface| !surface.window.is_closed());
        // All of them, even after an error: egui insists that its textures are seen to.
        let outcomes: Vec<_> = pictures.into_iter().map(|picture| self.paint_one(picture)).collect();
        outcomes.into_iter().collect()
    }

    fn paint_one(&mut self, mut picture: Picture) -> Result<()> {
        for (id, deltas) in picture.textures.set.drain() {
            for delta in deltas {
                self.renderer.update_texture(&self.gpu.device, &self.gpu.queue, id, &delta);
            }
        }
        let unused = std::mem::take(&mut picture.textures.free);
        let outcome = self.present(picture);
        unused.iter().for_each(|id| self.renderer.free_texture(id));
        outcome
    }

    fn present(&mut self, mut picture: Picture) -> Result<()> {
        if !picture.screenshots.is_empty() {
            let image = Arc::new(self.capture(&picture)?);
            picture.screenshots.drain(..).for_each(|request| request.complete(Arc::clone(&image)));
        }
        let window = picture.drawable.window();
        let index = self.surfaces.iter().position(|surface| surface.window == *window);
        let surface = match index {
            Some(index) => &mut self.surfaces[index],
            None => self.surfaces.push_mut(Surface::new(&self.gpu, window.clone())?),
        };
        let Some(image) = surface.acquire(&self.gpu, picture.drawable.size())? else {
            // Nothing else would draw it again.
            return Ok(window.request_redraw()?);
        };
        self.draw(&picture, &image.texture);
        self.gpu.queue.present(image);
        picture.drawable.presented();
        Ok(())
    }

    fn draw(&mut self, picture: &Picture, target: &wgpu::Texture) {
        let Gpu { device, queue, .. } = &self.gpu;
        let size_in_pixels = picture.drawable.size().into();
        let screen = ScreenDescriptor { size_in_pixels, pixels_per_point: picture.pixels_per_point };
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = self.renderer.update_buffers(device, queue, &mut encoder, &picture.primitives, &screen);
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations::default(),
            })],
            ..Default::default()
        });
        self.renderer.render(&mut pass.forget_lifetime(), &picture.primitives, &screen);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
    }

    /// Draws the picture once more, on a texture that can be read, and waits for the pixels.
    fn capture(&mut self, picture: &Picture) -> Result<ColorImage> {
        let (width, height) = picture.drawable.size().into();
        let texture = self.gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        self.draw(picture, &texture);

        let Gpu { device, queue, .. } = &self.gpu;
        let stride = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(stride) * u64::from(height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let mut encoder = device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        queue.submit([encoder.finish()]);
        // A failure to map shows when the range is asked for.
        buffer.map_async(wgpu::MapMode::Read, .., |_| ());
        device.poll(wgpu::PollType::wait_indefinitely())?;

        let bytes = buffer.get_mapped_range(..)?;
        let pixels = bytes.chunks(stride as usize).flat_map(|row| &row.as_chunks().0[..width as usize]);
        let pixels = pixels.map(|&[b, g, r, a]| Color32::from_rgba_premultiplied(r, g, b, a));
        Ok(ColorImage::new([width as usize, height as usize], pixels.collect()))
    }
}
