//! The device, set up once to draw coloured triangles. The context keeps alive what is bound to it.

use std::mem::offset_of;

use anyhow::{Context, Result};
use freewheel::PhysicalSize;
use scene::Vertex;
use windows::Win32::Graphics::Direct3D::Fxc::D3DCompile;
use windows::Win32::Graphics::Direct3D::*;
use windows::Win32::Graphics::Direct3D11::*;
use windows::Win32::Graphics::Dxgi::Common::*;
use windows::core::{PCSTR, s};

use crate::created;

const SHADERS: &str = "
    struct Corner { float4 position : SV_Position; float4 color : COLOR; };
    void vertex(float2 position : POSITION, float4 color : COLOR, out Corner corner) {
        corner.position = float4(position, 0, 1);
        corner.color = color;
    }
    float4 pixel(Corner corner) : SV_Target { return corner.color; }";

pub struct Painter {
    pub device: ID3D11Device,
    pub context: ID3D11DeviceContext,
    vertices: ID3D11Buffer,
}

impl Painter {
    pub fn new() -> Result<Self> {
        let device = create_device(D3D_DRIVER_TYPE_HARDWARE).or_else(|_| create_device(D3D_DRIVER_TYPE_WARP));
        let device = device.context("Direct3D 11 is not available")?;
        // SAFETY: the call takes no arguments.
        let context = unsafe { device.GetImmediateContext() }?;
        let description = D3D11_BUFFER_DESC {
            ByteWidth: size_of::<[Vertex; scene::VERTICES]>() as u32,
            BindFlags: D3D11_BIND_VERTEX_BUFFER.0 as u32,
            ..Default::default()
        };
        // SAFETY: `out` is writable.
        let vertices = created(|out| unsafe { device.CreateBuffer(&description, None, Some(out)) })?;
        let painter = Self { device, context, vertices };
        painter.bind_shaders()?;
        painter.bind_triangles()?;
        Ok(painter)
    }

    pub fn paint(&self, view: &ID3D11RenderTargetView, size: PhysicalSize<u32>, vertices: &[Vertex]) {
        assert_eq!(vertices.len(), scene::VERTICES);
        let (context, (width, height)) = (&self.context, size.into());
        let viewport = D3D11_VIEWPORT { Width: width, Height: height, MaxDepth: 1.0, ..Default::default() };
        // SAFETY: `vertices` is as long as the buffer.
        unsafe { context.UpdateSubresource(&self.vertices, 0, None, vertices.as_ptr().cast(), 0, 0) };
        // Each flip-model present unbinds the target.
        // SAFETY: the view is this device's.
        unsafe { context.OMSetRenderTargets(Some(&[Some(view.clone())]), None) };
        // SAFETY: the call takes only numbers.
        unsafe { context.RSSetViewports(Some(&[viewport])) };
        // SAFETY: the buffer holds this many vertices.
        unsafe { context.Draw(vertices.len() as u32, 0) };
    }

    fn bind_shaders(&self) -> Result<()> {
        let Self { device, context, .. } = self;
        let code = compile(s!("pixel"), s!("ps_4_0"))?;
        // SAFETY: `out` is writable.
        let shader = created(|out| unsafe { device.CreatePixelShader(&code, None, Some(out)) })?;
        // SAFETY: the shader is this device's.
        unsafe { context.PSSetShader(&shader, None) };

        let code = compile(s!("vertex"), s!("vs_4_0"))?;
        // SAFETY: `out` is writable.
        let shader = created(|out| unsafe { device.CreateVertexShader(&code, None, Some(out)) })?;
        // SAFETY: the shader is this device's.
        unsafe { context.VSSetShader(&shader, None) };

        let fields = [
            (s!("POSITION"), DXGI_FORMAT_R32G32_FLOAT, offset_of!(Vertex, position)),
            (s!("COLOR"), DXGI_FORMAT_R8G8B8A8_UNORM, offset_of!(Vertex, color)),
        ]
        .map(|(name, format, offset)| D3D11_INPUT_ELEMENT_DESC {
            SemanticName: name,
            Format: format,
            AlignedByteOffset: offset as u32,
            ..Default::default()
        });
        // SAFETY: the names end in NUL, and `out` is writable.
        let layout = created(|out| unsafe { device.CreateInputLayout(&fields, &code, Some(out)) })?;
        // SAFETY: the layout is this device's.
        unsafe { context.IASetInputLayout(&layout) };
        Ok(())
    }

    fn bind_triangles(&self) -> Result<()> {
        let Self { device, context, vertices } = self;
        let (buffer, stride) = (Some(vertices.clone()), size_of::<Vertex>() as u32);
        // SAFETY: there is one buffer, one stride and one offset.
        unsafe { context.IASetVertexBuffers(0, 1, Some(&buffer), Some(&stride), Some(&0)) };
        // SAFETY: the call takes only a number.
        unsafe { context.IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST) };
        let both_sides = D3D11_RASTERIZER_DESC {
            FillMode: D3D11_FILL_SOLID,
            CullMode: D3D11_CULL_NONE,
            ..Default::default()
        };
        // SAFETY: `out` is writable.
        let state = created(|out| unsafe { device.CreateRasterizerState(&both_sides, Some(out)) })?;
        // SAFETY: the state is this device's.
        unsafe { context.RSSetState(&state) };
        Ok(())
    }
}

fn create_device(driver: D3D_DRIVER_TYPE) -> Result<ID3D11Device> {
    let (module, flags) = Default::default();
    // SAFETY: `out` is writable, and the other outputs are optional.
    created(|out| unsafe {
        D3D11CreateDevice(None, driver, module, flags, None, D3D11_SDK_VERSION, Some(out), None, None)
    })
}

fn compile(entry: PCSTR, model: PCSTR) -> Result<Vec<u8>> {
    let (source, length) = (SHADERS.as_ptr().cast(), SHADERS.len());
    // SAFETY: the source has that length, the names end in NUL, and `out` is writable.
    let blob =
        created(|out| unsafe { D3DCompile(source, length, None, None, None, entry, model, 0, 0, out, None) });
    let blob = blob.context("cannot compile the shaders")?;
    // SAFETY: the call takes no arguments.
    let start = unsafe { blob.GetBufferPointer() };
    // SAFETY: as above.
    let length = unsafe { blob.GetBufferSize() };
    // SAFETY: the blob owns these bytes, and outlives the copy.
    Ok(unsafe { std::slice::from_raw_parts(start.cast::<u8>(), length) }.to_vec())
}
