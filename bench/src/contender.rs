//! Who takes part.

use serde::Serialize;
use workload::Style;

/// One loop of one library.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Contender {
    pub name: &'static str,
    pub label: &'static str,
    pub role: Role,
    #[serde(skip)]
    pub program: &'static str,
    #[serde(skip)]
    pub style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Role {
    Ours,
    /// A peer whose game runs on the thread that pumps events.
    SingleThreaded,
    /// A peer whose game has a thread of its own.
    Threaded,
    /// A peer with a pacing policy that its user has to write. It separates the policy from the library.
    Reference,
}

impl Contender {
    pub fn is_peer(self) -> bool {
        matches!(self.role, Role::SingleThreaded | Role::Threaded)
    }

    pub fn is_single_threaded(self) -> bool {
        self.role == Role::SingleThreaded
    }

    pub fn runs_here(self) -> bool {
        cfg!(windows) || (self.program != "win32" && self.style != Style::KickOff)
    }

    /// Whether its allocations go through Rust's allocator, where they are counted.
    pub fn is_rust(self) -> bool {
        !matches!(self.program, "sdl" | "glfw")
    }
}

macro_rules! contenders {
    ($($constant:ident: $name:literal, $label:literal, $program:literal, $style:ident, $role:ident;)*) => {
        $(pub const $constant: Contender =
            Contender { name: $name, label: $label, program: $program, style: Style::$style, role: Role::$role };)*
        pub const ALL: &[Contender] = &[$($constant),*];
    };
}

contenders! {
    FREEWHEEL: "freewheel", "freewheel", "freewheel", Documented, Ours;
    AGAIN: "again", "freewheel again", "freewheel", Documented, Ours;
    KICK_OFF: "kick-off", "freewheel, kick off", "freewheel", KickOff, Ours;
    SPIN_OFF: "spin-off", "freewheel, spin off", "freewheel", SpinOff, Ours;
    TEXT_ON: "text-on", "freewheel, text input on", "freewheel", TextInput, Ours;
    SWAP_CHAIN_WAIT: "swap-chain-wait", "freewheel, swap-chain wait", "freewheel", SwapChainWait, Ours;
    WINIT: "winit", "winit, as documented", "winit", Documented, SingleThreaded;
    WINIT_REDRAW: "winit-redraw", "winit, redraw chain", "winit", Tuned, SingleThreaded;
    WINIT_PUMP: "winit-pump", "winit, pump_app_events", "winit", Pump, SingleThreaded;
    WINIT_THREAD: "winit-thread", "winit, game thread", "winit", GameThread, Threaded;
    SDL: "sdl", "SDL3, as documented", "sdl", Documented, SingleThreaded;
    SDL_TUNED: "sdl-tuned", "SDL3, tuned", "sdl", Tuned, SingleThreaded;
    SDL_LATE: "sdl-late", "SDL3, hand-made late start", "sdl", LateStart, Reference;
    GLFW: "glfw", "GLFW, as documented", "glfw", Documented, SingleThreaded;
    GLFW_TUNED: "glfw-tuned", "GLFW, tuned", "glfw", Tuned, SingleThreaded;
    GLFW_SHORT_SPIN: "glfw-short-spin", "GLFW, short spin", "glfw", ShortSpin, SingleThreaded;
    NAIVE: "naive", "Win32, naive", "win32", Documented, SingleThreaded;
    PAINT: "paint", "Win32, WM_PAINT", "win32", Paint, SingleThreaded;
    TIMER: "timer", "Win32, WM_TIMER", "win32", Timer, SingleThreaded;
}
