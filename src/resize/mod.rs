//! Live resize, free of OS calls and clocks: when a size step may proceed, and when a swap chain
//! should follow it.

mod handshake;
mod swap_chain;

pub(crate) use handshake::{Handshake, STEP_TIMEOUT};
pub use swap_chain::{Buffers, ResizePolicy, SwapChainSizer};
