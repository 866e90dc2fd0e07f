#![doc = include_str!("../README.md")]
#![deny(unsafe_code)]

#[cfg(feature = "accesskit")]
mod accessibility;
mod adapter;
mod builder;
mod commands;
mod cursor;
mod inbox;
mod links;
mod picture;
mod repaint;
mod viewport;
mod viewports;

pub use adapter::Egui;
pub use egui;
pub use picture::Picture;

/// egui takes no answer to what it asks for, so a failure goes to the log.
fn log_failure<T>(action: &str, outcome: freewheel::Result<T>) -> Option<T> {
    outcome.inspect_err(|error| tracing::warn!("egui could not {action}: {error}")).ok()
}

fn log_missing(what: impl std::fmt::Debug) {
    tracing::warn!("egui asked for {what:?}, which freewheel does not have");
}
