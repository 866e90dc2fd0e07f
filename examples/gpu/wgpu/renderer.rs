//! The surface, kept at the size of each drawable, and the one pipeline that draws on it.

use anyhow::{Context, Result, bail};
use freewheel::{Drawable, PhysicalSize, Window};
use scene::Vertex;
use wgpu::CurrentSurfaceTexture as Acquired;

pub struct Renderer {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// The size of the swap chain, or `None` if it must be made anew.
    configured: Option<PhysicalSize<u32>>,
    pipeline: wgpu::RenderPipeline,
    vertices: wgpu::Buffer,
    queue: wgpu::Queue,
    device: wgpu::Device,
    instance: wgpu::Instance,
    window: Window,
}

impl Renderer {
    pub async fn new(window: Window) -> Result<Self> {
        let display = Box::new(window.handle().clone());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle(display));
        let surface = create_surface(&instance, &window)?;
        let wanted = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = instance.request_adapter(&wanted).await.context("no GPU can draw in the window")?;
        // The default limits would refuse a window wider than 8,192 pixels.
        let wanted = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = adapter.request_device(&wanted).await?;

        let mut config = surface.get_default_config(&adapter, 1, 1).context("the surface has no format")?;
        config.present_mode = wgpu::PresentMode::Fifo;
        // Every desktop offers it, and it leaves the scene's colours as they are.
        config.format = wgpu::TextureFormat::Bgra8Unorm;
        let pipeline = create_pipeline(&device, config.format);
        let vertices = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size_of::<[Vertex; scene::VERTICES]>() as u64,
            usage: wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Ok(Self { surface, config, configured: None, pipeline, vertices, queue, device, instance, window })
    }

    pub fn draw(&mut self, drawable: Drawable, vertices: &[Vertex]) -> Result<()> {
        // Returning early drops the drawable, which tells freewheel that the frame was skipped.
        let Some(image) = self.acquire(drawable.size())? else { return Ok(()) };
        self.queue.write_buffer(&self.vertices, 0, bytemuck::cast_slice(vertices));
        let mut encoder = self.device.create_command_encoder(&Default::default());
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
        self.queue.submit([encoder.finish()]);
        self.queue.present(image);
        drawable.presented();
        Ok(())
    }

    /// The next image, or `None` if this frame must be skipped.
    fn acquire(&mut self, size: PhysicalSize<u32>) -> Result<Option<wgpu::SurfaceTexture>> {
        // Vulkan cannot stretch, so the swap chain follows every step of a resize.
        if self.configured != Some(size) && !self.configure(size)? {
            return Ok(None);
        }
        match self.surface.get_current_texture() {
            Acquired::Success(image) => return Ok(Some(image)),
            Acquired::Suboptimal(image) => {
                self.configured = None;
                return Ok(Some(image));
            }
            Acquired::Timeout | Acquired::Occluded => {}
            Acquired::Outdated => self.configured = None,
            Acquired::Lost => {
                self.surface = create_surface(&self.instance, &self.window)?;
                self.configured = None;
            }
            Acquired::Validation => bail!("wgpu refused to give an image"),
        }
        Ok(None)
    }

    /// Waits for the GPU and makes a swap chain. Says whether there is one now.
    fn configure(&mut self, size: PhysicalSize<u32>) -> Result<bool> {
        (self.config.width, self.config.height) = size.into();
        let errors = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        self.surface.configure(&self.device, &self.config);
        self.configured = match pollster::block_on(errors.pop()) {
            None => Some(size),
            // This thread is a frame behind, and a driver may refuse a size that the window no longer has.
            Some(_) if self.window.size() != size || self.window.is_minimized() => None,
            Some(error) => bail!("cannot make a swap chain: {error}"),
        };
        Ok(self.configured.is_some())
    }
}

/// macOS lets only the event thread make a surface. Elsewhere any thread may, so this suits all.
fn create_surface(instance: &wgpu::Instance, window: &Window) -> Result<wgpu::Surface<'static>> {
    // The surface owns a clone of the window, which therefore outlives it.
    let (instance, target) = (instance.clone(), window.clone());
    let surface = window.handle().on_event_thread(move || instance.create_surface(target))?;
    surface.context("cannot make a surface; is a Vulkan driver installed?")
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
