//! Draws coloured triangles. Its objects stay bound, and go with the context.

use std::marker::PhantomData;
use std::mem::offset_of;

use anyhow::{Error, Result, ensure};
use freewheel::PhysicalSize;
use glow::HasContext;
use scene::Vertex;

use crate::context::Context;

const VERTEX_SHADER: &str = "#version 330 core
    layout(location = 0) in vec2 position;
    layout(location = 1) in vec4 color;
    out vec4 shade;
    void main() { gl_Position = vec4(position, 0, 1); shade = color; }";

const FRAGMENT_SHADER: &str = "#version 330 core
    in vec4 shade;
    out vec4 pixel;
    void main() { pixel = shade; }";

/// It borrows the context, which is therefore current for every call.
pub struct Painter<'a> {
    gl: glow::Context,
    _context: PhantomData<&'a Context>,
}

impl<'a> Painter<'a> {
    pub fn new(context: &'a Context) -> Result<Self> {
        let painter = Self { gl: context.load_functions(), _context: PhantomData };
        painter.bind_program()?;
        painter.bind_buffer()?;
        Ok(painter)
    }

    pub fn paint(&self, size: PhysicalSize<u32>, vertices: &[Vertex]) {
        let (gl, bytes) = (&self.gl, bytemuck::cast_slice(vertices));
        // SAFETY: the context is current.
        unsafe { gl.viewport(0, 0, size.width as i32, size.height as i32) };
        // SAFETY: a buffer is bound.
        unsafe { gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytes, glow::STREAM_DRAW) };
        // SAFETY: the buffer holds this many vertices.
        unsafe { gl.draw_arrays(glow::TRIANGLES, 0, vertices.len() as i32) };
    }

    fn bind_program(&self) -> Result<()> {
        let gl = &self.gl;
        // SAFETY: the context is current.
        let program = unsafe { gl.create_program() }.map_err(Error::msg)?;
        for (stage, source) in
            [(glow::VERTEX_SHADER, VERTEX_SHADER), (glow::FRAGMENT_SHADER, FRAGMENT_SHADER)]
        {
            // SAFETY: the context is current.
            let shader = unsafe { gl.create_shader(stage) }.map_err(Error::msg)?;
            // SAFETY: the shader is this context's.
            unsafe { gl.shader_source(shader, source) };
            // SAFETY: as above.
            unsafe { gl.compile_shader(shader) };
            // SAFETY: so is the program.
            unsafe { gl.attach_shader(program, shader) };
        }
        // SAFETY: the program is this context's.
        unsafe { gl.link_program(program) };
        // SAFETY: as above.
        let linked = unsafe { gl.get_program_link_status(program) };
        // SAFETY: as above.
        let log = unsafe { gl.get_program_info_log(program) };
        ensure!(linked, "the shaders do not link: {log}");
        // SAFETY: the program is linked.
        unsafe { gl.use_program(Some(program)) };
        Ok(())
    }

    fn bind_buffer(&self) -> Result<()> {
        let (gl, stride) = (&self.gl, size_of::<Vertex>() as i32);
        // SAFETY: the context is current.
        let layout = unsafe { gl.create_vertex_array() }.map_err(Error::msg)?;
        // SAFETY: the vertex array is this context's.
        unsafe { gl.bind_vertex_array(Some(layout)) };
        // SAFETY: the context is current.
        let buffer = unsafe { gl.create_buffer() }.map_err(Error::msg)?;
        // SAFETY: the buffer is this context's.
        unsafe { gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer)) };
        for (location, count, kind, offset) in [
            (0, 2, glow::FLOAT, offset_of!(Vertex, position)),
            (1, 4, glow::UNSIGNED_BYTE, offset_of!(Vertex, color)),
        ] {
            // SAFETY: a buffer is bound, and this describes a field of `Vertex`.
            unsafe { gl.vertex_attrib_pointer_f32(location, count, kind, true, stride, offset as i32) };
            // SAFETY: the attribute has just been described.
            unsafe { gl.enable_vertex_attrib_array(location) };
        }
        Ok(())
    }
}
