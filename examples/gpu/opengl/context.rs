//! A window with an OpenGL context. Each system wants the two made in another order.

use std::num::NonZeroU32;

use anyhow::{Context as _, Result};
use freewheel::raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use freewheel::{Handle, PhysicalSize, Window, WindowOptions};
use glutin::config::{Config, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, PossiblyCurrentContext, Version};
use glutin::display::{Display, DisplayApiPreference, GetGlDisplay};
use glutin::prelude::*;
use glutin::surface::{Surface, SurfaceAttributesBuilder, SwapInterval, WindowSurface};

/// Current on the thread that made it, which it cannot leave. The window comes last, to be dropped last.
pub struct Context {
    context: PossiblyCurrentContext,
    surface: Surface<WindowSurface>,
    window: Window,
}

impl Context {
    pub fn open(handle: &Handle, options: WindowOptions) -> Result<Self> {
        let (window, config) = create_window(handle, options)?;
        let attributes = ContextAttributesBuilder::new()
            .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
            .build(Some(window.window_handle()?.as_raw()));
        // SAFETY: the window outlives the context.
        let context = unsafe { config.display().create_context(&config, &attributes) };
        let context = context.context("OpenGL 3.3 is not available")?;

        // macOS lets only the event thread make a surface. Windows ties it to the thread that will drop it.
        let surface = if cfg!(target_os = "macos") {
            let window = window.clone();
            handle.on_event_thread(move || create_surface(&config, &window))??
        } else {
            create_surface(&config, &window)?
        };
        let context = context.make_current(&surface)?;
        // Where vsync cannot be had, freewheel's pace keeps the loop to the display's rate all the same.
        _ = surface.set_swap_interval(&context, SwapInterval::Wait(NonZeroU32::MIN));
        Ok(Self { context, surface, window })
    }

    pub fn window(&self) -> &Window {
        &self.window
    }

    pub fn load_functions(&self) -> glow::Context {
        let display = self.context.display();
        // SAFETY: the context is current, and the addresses come from its own driver.
        unsafe { glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name)) }
    }

    /// Wayland and macOS need to be told. Elsewhere the buffers follow the window, and this does nothing.
    pub fn resize(&self, size: PhysicalSize<u32>) {
        let [width, height] = sides(size);
        self.surface.resize(&self.context, width, height);
    }

    pub fn swap_buffers(&self) -> Result<()> {
        self.surface.swap_buffers(&self.context).context("cannot present")
    }
}

/// The configuration comes first, because on X11 it dictates the window's visual.
#[cfg(not(any(windows, target_os = "macos")))]
fn create_window(handle: &Handle, mut options: WindowOptions) -> Result<(Window, Config)> {
    use glutin::platform::x11::X11GlConfigExt;

    let config = choose_config(handle, DisplayApiPreference::Egl, ConfigTemplateBuilder::new())?;
    if let Some(visual) = config.x11_visual() {
        options = options.x11_visual(visual.visual_id().try_into()?);
    }
    Ok((handle.create_window(options)?, config))
}

/// The window comes first, because WGL reaches modern OpenGL only through one.
#[cfg(windows)]
fn create_window(handle: &Handle, options: WindowOptions) -> Result<(Window, Config)> {
    let window = handle.create_window(options)?;
    let raw = window.window_handle()?.as_raw();
    let template = ConfigTemplateBuilder::new().compatible_with_native_window(raw);
    Ok((window, choose_config(handle, DisplayApiPreference::Wgl(Some(raw)), template)?))
}

#[cfg(target_os = "macos")]
fn create_window(handle: &Handle, options: WindowOptions) -> Result<(Window, Config)> {
    let config = choose_config(handle, DisplayApiPreference::Cgl, ConfigTemplateBuilder::new())?;
    Ok((handle.create_window(options)?, config))
}

fn choose_config(
    handle: &Handle,
    api: DisplayApiPreference,
    wanted: ConfigTemplateBuilder,
) -> Result<Config> {
    // SAFETY: the connection lives as long as any handle or window, and `Context` holds a window.
    let display = unsafe { Display::new(handle.display_handle()?.as_raw(), api) };
    let display = display.context("cannot load OpenGL; is a driver installed?")?;
    // SAFETY: if the template names a window, the caller holds it.
    let configs = unsafe { display.find_configs(wanted.with_alpha_size(0).with_depth_size(0).build()) }?;
    // Drivers list deep colour first, which the scene has no use for.
    let bits = |config: &Config| match config.color_buffer_type() {
        Some(glutin::config::ColorBufferType::Rgb { r_size, .. }) => r_size,
        _ => u8::MAX,
    };
    configs.min_by_key(bits).context("OpenGL offers no way to draw in a window")
}

fn create_surface(config: &Config, window: &Window) -> Result<Surface<WindowSurface>> {
    let ([width, height], raw) = (sides(window.size()), window.window_handle()?.as_raw());
    let attributes = SurfaceAttributesBuilder::<WindowSurface>::new().build(raw, width, height);
    // SAFETY: the window outlives the surface.
    Ok(unsafe { config.display().create_window_surface(config, &attributes) }?)
}

fn sides(size: PhysicalSize<u32>) -> [NonZeroU32; 2] {
    [size.width, size.height].map(|side| NonZeroU32::new(side).unwrap_or(NonZeroU32::MIN))
}
