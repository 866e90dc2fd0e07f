//! A flip-model swap chain: its creation, its waitable object, and the safe order for a resize.

use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use freewheel::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use freewheel::{Drawable, PhysicalSize, Window};
use windows::Win32::Foundation::{HANDLE, HWND, WAIT_OBJECT_0};
use windows::Win32::Graphics::Direct3D11::*;
use windows::Win32::Graphics::Dxgi::Common::*;
use windows::Win32::Graphics::Dxgi::*;
use windows::Win32::System::Threading::WaitForSingleObject;
use windows::core::{BOOL, Interface};

use crate::created;
use crate::statistics::Statistics;

/// Every resize must repeat the flags that the swap chain was made with.
const FLAGS: DXGI_SWAP_CHAIN_FLAG = DXGI_SWAP_CHAIN_FLAG_FRAME_LATENCY_WAITABLE_OBJECT;

/// Windows resets a GPU that hangs for two seconds, so only a broken driver takes this long.
const GPU_TIMEOUT: Duration = Duration::from_secs(10);

/// A query cannot be waited on. Asking this often adds little to a resize, and leaves the processor free.
const GPU_POLL: Duration = Duration::from_micros(250);

pub struct SwapChain {
    /// The only view of the buffers, made when it is first needed.
    view: Option<ID3D11RenderTargetView>,
    chain: IDXGISwapChain1,
    statistics: Statistics,
    context: ID3D11DeviceContext,
    device: ID3D11Device,
    /// Dropped last, so the native window outlives the swap chain.
    _window: Window,
}

impl SwapChain {
    pub fn new(device: &ID3D11Device, context: &ID3D11DeviceContext, window: &Window) -> Result<Self> {
        let RawWindowHandle::Win32(raw) = window.window_handle()?.as_raw() else {
            bail!("not a Win32 window")
        };
        let hwnd = HWND(raw.hwnd.get() as _);
        // SAFETY: the call takes no arguments.
        let adapter = unsafe { device.cast::<IDXGIDevice>()?.GetAdapter() }?;
        // SAFETY: as above.
        let factory: IDXGIFactory2 = unsafe { adapter.GetParent() }?;
        // A width and height of zero mean those of the window.
        let description = DXGI_SWAP_CHAIN_DESC1 {
            Format: DXGI_FORMAT_B8G8R8A8_UNORM,
            SampleDesc: DXGI_SAMPLE_DESC { Count: 1, Quality: 0 },
            BufferUsage: DXGI_USAGE_RENDER_TARGET_OUTPUT,
            BufferCount: 2,
            Scaling: DXGI_SCALING_STRETCH,
            SwapEffect: DXGI_SWAP_EFFECT_FLIP_DISCARD,
            Flags: FLAGS.0 as u32,
            ..Default::default()
        };
        // SAFETY: the window outlives the swap chain.
        let chain = unsafe { factory.CreateSwapChainForHwnd(device, hwnd, &description, None, None) };
        let chain = chain.context("cannot make a flip-model swap chain")?;
        // Otherwise DXGI answers Alt+Enter on the event thread, while this thread is using the swap chain.
        // SAFETY: the window is alive.
        unsafe { factory.MakeWindowAssociation(hwnd, DXGI_MWA_NO_WINDOW_CHANGES | DXGI_MWA_NO_ALT_ENTER) }?;
        let (device, context, _window) = (device.clone(), context.clone(), window.clone());
        Ok(Self { view: None, chain, statistics: Statistics::default(), context, device, _window })
    }

    /// A wait for room in the swap chain, whose queue holds one frame. Wine has no waitable object.
    pub fn waiter(&self) -> Option<impl FnMut(Duration) -> bool + Send + 'static> {
        // SAFETY: the call takes no arguments.
        let raw = unsafe { self.chain.cast::<IDXGISwapChain2>().ok()?.GetFrameLatencyWaitableObject() };
        if raw.is_invalid() {
            return None;
        }
        // SAFETY: the handle is open, and closing it is left to the caller.
        let waitable = unsafe { OwnedHandle::from_raw_handle(raw.0) };
        Some(move |limit: Duration| {
            // SAFETY: the closure owns the handle.
            let outcome =
                unsafe { WaitForSingleObject(HANDLE(waitable.as_raw_handle()), limit.as_millis() as u32) };
            outcome == WAIT_OBJECT_0
        })
    }

    pub fn resize(&mut self, size: PhysicalSize<u32>) -> Result<()> {
        // First, nothing may still be using the buffers.
        self.wait_for_gpu()?;

        // Second, nothing may refer to them: not the context, not us, and no release that is still queued.
        // SAFETY: the call only unbinds.
        unsafe { self.context.OMSetRenderTargets(None, None) };
        self.view = None;
        // SAFETY: the call takes no arguments.
        unsafe { self.context.Flush() };

        // SAFETY: the call takes only numbers. Zero and "unknown" keep the count and the format.
        let resized =
            unsafe { self.chain.ResizeBuffers(0, size.width, size.height, DXGI_FORMAT_UNKNOWN, FLAGS) };
        resized.context("cannot resize the swap chain")
    }

    /// Where to draw the next frame.
    pub fn view(&mut self) -> Result<&ID3D11RenderTargetView> {
        let view = match self.view.take() {
            Some(view) => view,
            None => {
                // SAFETY: the call takes only a number. In Direct3D 11, buffer zero is always the next.
                let buffer: ID3D11Texture2D = unsafe { self.chain.GetBuffer(0) }?;
                // SAFETY: `out` is writable.
                created(|out| unsafe { self.device.CreateRenderTargetView(&buffer, None, Some(out)) })?
            }
        };
        Ok(self.view.insert(view))
    }

    pub fn present(&mut self, drawable: Drawable) -> Result<()> {
        // SAFETY: the call takes only numbers.
        unsafe { self.chain.Present(1, DXGI_PRESENT::default()) }.ok().context("cannot present")?;
        self.statistics.presented(&self.chain, drawable.frame_index());
        drawable.presented();
        Ok(())
    }

    /// The index of a frame that has reached the screen since the last call, and when it did.
    pub fn newly_displayed(&mut self) -> Option<(u64, Instant)> {
        self.statistics.newly_displayed(&self.chain)
    }

    /// The query goes in behind the last present, so the wait covers that too, and not just the drawing.
    fn wait_for_gpu(&self) -> Result<()> {
        let description = D3D11_QUERY_DESC { Query: D3D11_QUERY_EVENT, MiscFlags: 0 };
        // SAFETY: `out` is writable.
        let query = created(|out| unsafe { self.device.CreateQuery(&description, Some(out)) })?;
        // SAFETY: the query is this device's.
        unsafe { self.context.End(&query) };
        let (start, mut done) = (Instant::now(), BOOL(0));
        loop {
            // SAFETY: an event query's answer is one `BOOL`.
            unsafe {
                self.context.GetData(&query, Some((&raw mut done).cast()), size_of::<BOOL>() as u32, 0)
            }?;
            if done.as_bool() {
                return Ok(());
            }
            ensure!(start.elapsed() < GPU_TIMEOUT, "the GPU did not finish within {GPU_TIMEOUT:?}");
            thread::sleep(GPU_POLL);
        }
    }
}
