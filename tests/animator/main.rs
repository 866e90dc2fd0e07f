//! The animator in real Win32 message loops. Its policy is tested in virtual time, beside its source.
#![cfg(windows)]

mod callback;
mod examples;
mod host;
mod lifetime;
mod loops;
