//! What only Windows can get wrong. Input goes through `SendInput`, so the same tests run under Wine and
//! on a real desktop. Where a device or a message is faked, the test's name says so.
#![cfg(windows)]

#[path = "../support/mod.rs"]
mod support;

/// Marks each function as a test that needs a desktop.
macro_rules! desktop_tests {
    ($(fn $name:ident() $body:block)*) => {
        $(#[test]
        #[ignore = "needs a desktop: run cargo xtask test"]
        fn $name() $body)*
    };
}

mod desktop;
mod endings;
mod examples;
mod freezes;
mod game;
mod keyboard;
mod os;
mod pointer;
mod resize;
mod stalls;
