//! What every backend must do, seen from outside. Each test runs headless, and on the desktop that
//! `cargo xtask test` provides: Win32, X11 and Wayland in turn.

#[path = "../support/mod.rs"]
mod support;

/// Turns each function of a [`support::Stage`] into a headless test and a native one.
macro_rules! conformance {
    ($(fn $name:ident($stage:ident) $body:block)*) => {
        $(fn $name($stage: &mut crate::support::Stage) $body)*

        mod headless {
            $(#[test]
            fn $name() {
                super::$name(&mut crate::support::Stage::headless());
            })*
        }

        mod native {
            $(#[test]
            #[ignore = "needs a desktop: run cargo xtask test"]
            fn $name() {
                super::$name(&mut crate::support::Stage::native());
            })*
        }
    };
}

mod frames;
mod keys;
mod pacing;
mod pointer;
mod threads;
mod windows;

/// Whether a call worked. It must if the platform has the capability, and must say why not otherwise.
#[track_caller]
fn granted(stage: &support::Stage, capability: freewheel::Capability, result: freewheel::Result<()>) -> bool {
    let supported = stage.app.handle().supports(capability);
    match result {
        Ok(()) => assert!(supported, "{capability:?} is unsupported, but the call said nothing"),
        Err(freewheel::Error::Unsupported(missing)) => assert!(missing == capability && !supported),
        Err(error) => panic!("{error}"),
    }
    supported
}
