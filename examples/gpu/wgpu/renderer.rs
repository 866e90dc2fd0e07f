//! The one pipeline that draws the scene.

use anyhow::Result;
use freewheel::{Drawable, Window};
use scene::Vertex;

use crate::surface::{FORMAT, Gpu, Surface};

pub struct Renderer {
    surface: Surface,
    pipeline: wgpu::RenderPipeline,
    vertices: wgpu::Buffer,
    gpu: Gpu,
}

impl Renderer {
    pub async fn new(window: Window) -> Result<Self> {
        let gpu = Gpu::new(&window).await?;
        let pipeline = create_pipeline(&gpu.device, FORMAT);
        let vertices = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size_of::<[Vertex; scene::VERTICES]>() as u64,
            usage: wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Ok(Self { surface: Surface::new(&gpu, window)?, pipeline, vertices, gpu })
    }

    pub fn draw(&mut self, drawable: Drawable, vertices: &[Vertex]) -> Result<()> {
        // Returning early drops the drawable, which tells freewheel that the frame was skipped.
        let Some(image) = self.surface.acquire(&self.gpu, drawable.size())? else { return Ok(()) };
        self.gpu.queue.write_buffer(&self.vertices, 0, bytemuck::cast_slice(vertices));
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &image.texture.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations::default(),
            })],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.draw(0..vertices.len() as u32, 0..1);
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.queue.present(image);
        drawable.presented();
        Ok(())
    }
}

fn create_pipeline(device: &wgpu::Device, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("shader.wgsl"));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<Vertex>() as u64,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Unorm8x4],
            })],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
