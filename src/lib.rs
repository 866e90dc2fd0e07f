#![doc = include_str!("../README.md")]
#![deny(unsafe_code)]
#![warn(missing_debug_implementations, unnameable_types, unreachable_pub)]

mod animator;
mod app;
mod backend;
mod capability;
#[cfg(feature = "clipboard")]
mod clipboard;
mod cursor;
mod error;
mod event;
mod frame;
mod gamepad;
mod handle;
mod image;
mod input;
#[cfg_attr(
    not(windows),
    allow(dead_code, reason = "only Win32 has a kick, modal loops and waits for the app")
)]
mod link;
mod monitor;
mod pacing;
#[cfg(feature = "replay")]
mod replay;
mod resize;
mod sync;
mod time;
mod window;

pub use animator::Animator;
pub use app::{App, run};
pub use backend::headless::{Headless, HeadlessGamepad, HeadlessWindow};
pub use capability::Capability;
pub use cursor::{Cursor, CursorImage, Grab, RawMotionMode};
pub use error::{Error, Result};
pub use event::{Button, ButtonEvent, Event, EventKind, Interaction, Key, KeyEvent, Vector, WheelUnit};
pub use frame::{Drawable, Frame};
pub use gamepad::{DeadZones, Gamepad, GamepadButton, GamepadEvent, GamepadId, GamepadInfo, Rumble, Side};
pub use handle::Handle;
pub use image::Image;
pub use input::{Control, Input};
pub use monitor::{Fullscreen, Monitor, MonitorId, VideoMode};
pub use pacing::{FixedStep, FrameTime, Pace, Stats, Timing};
pub use resize::{Buffers, ResizePolicy, SwapChainSizer};
pub use time::Time;
pub use window::{Edge, HitRegion, RawMessage, Theme, Window, WindowId, WindowOptions, WindowPart};

pub use cursor_icon::CursorIcon;
pub use dpi::{self, LogicalPosition, LogicalSize, PhysicalPosition, PhysicalSize};
pub use keyboard_types::{self, Code, Modifiers, NamedKey};
pub use raw_window_handle;

/// The programs in the guides are tests too.
#[cfg(doctest)]
#[doc = include_str!("../docs/from-sdl-glfw.md")]
#[doc = include_str!("../docs/from-winit.md")]
#[doc = include_str!("../docs/input.md")]
#[doc = include_str!("../docs/pacing.md")]
#[doc = include_str!("../docs/windows.md")]
mod guides {}
