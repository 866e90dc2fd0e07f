//! The GPU, and a window's surface, kept at the size of each drawable. The egui example uses this too.

use anyhow::{Context, Result, bail};
use freewheel::{PhysicalSize, Window};
use wgpu::CurrentSurfaceTexture as Acquired;

/// Every desktop offers it, and it leaves colours as they are.
pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Bgra8Unorm;

pub struct Gpu {
    pub queue: wgpu::Queue,
    pub device: wgpu::Device,
    adapter: wgpu::Adapter,
    instance: wgpu::Instance,
}

impl Gpu {
    /// Picks one that can draw in the window.
    pub async fn new(window: &Window) -> Result<Self> {
        let display = Box::new(window.handle().clone());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle(display));
        let probe = create_surface(&instance, window)?;
        let wanted = wgpu::RequestAdapterOptions { compatible_surface: Some(&probe), ..Default::default() };
        let adapter = instance.request_adapter(&wanted).await.context("no GPU can draw in the window")?;
        // The default limits would refuse a window wider than 8,192 pixels.
        let wanted = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = adapter.request_device(&wanted).await?;
        Ok(Self { queue, device, adapter, instance })
    }
}

pub struct Surface {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// The size of the swap chain, or `None` if it must be made anew.
    configured: Option<PhysicalSize<u32>>,
    pub window: Window,
}

impl Surface {
    pub fn new(gpu: &Gpu, window: Window) -> Result<Self> {
        let surface = create_surface(&gpu.instance, &window)?;
        let mut config =
            surface.get_default_config(&gpu.adapter, 1, 1).context("the surface has no format")?;
        (config.present_mode, config.format) = (wgpu::PresentMode::Fifo, FORMAT);
        Ok(Self { surface, config, configured: None, window })
    }

    /// The next image, or `None` if this frame must be skipped.
    pub fn acquire(&mut self, gpu: &Gpu, size: PhysicalSize<u32>) -> Result<Option<wgpu::SurfaceTexture>> {
        // Vulkan cannot stretch, so the swap chain follows every step of a resize.
        if self.configured != Some(size) && !self.configure(gpu, size)? {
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
                self.surface = create_surface(&gpu.instance, &self.window)?;
                self.configured = None;
            }
            Acquired::Validation => bail!("wgpu refused to give an image"),
        }
        Ok(None)
    }

    /// Waits for the GPU and makes a swap chain. Says whether there is one now.
    fn configure(&mut self, gpu: &Gpu, size: PhysicalSize<u32>) -> Result<bool> {
        (self.config.width, self.config.height) = size.into();
        let errors = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
        self.surface.configure(&gpu.device, &self.config);
        self.configured = match pollster::block_on(errors.pop()) {
            None => Some(size),
            // The drawable may be a frame behind, and a driver may refuse a size that the window no longer has.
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
