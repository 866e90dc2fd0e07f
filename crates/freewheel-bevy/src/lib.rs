#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod clock;
mod cursor;
#[cfg(feature = "custom_cursor")]
mod cursor_image;
mod inbox;
mod keyboard;
mod messages;
mod monitors;
mod names;
mod pane;
#[cfg(feature = "render")]
mod render;
mod runner;
#[cfg(all(windows, feature = "accesskit"))]
mod screen_reader;
mod updates;
mod wishes;

use std::ops::Deref;

use bevy_app::{App, AppExit, Plugin};
use bevy_ecs::prelude::{Component, Message, Resource};
pub use freewheel;
pub use runner::Runner;
pub use updates::{UpdateMode, UpdateModes};

/// Opens the app's windows, gives it input and runs it, in place of `WinitPlugin`.
///
/// If there is no display, or a window cannot be opened, `App::run` logs why and returns an error.
#[derive(Clone, Copy, Debug, Default)]
pub struct FreewheelPlugin;

impl Plugin for FreewheelPlugin {
    fn build(&self, app: &mut App) {
        let started = freewheel::App::new();
        if let Ok(desktop) = &started {
            install(app, desktop.handle());
        }
        app.set_runner(|app| {
            started.and_then(|desktop| Runner::new(app, desktop)?.run()).unwrap_or_else(|error| {
                tracing::error!("the app cannot go on: {error}");
                AppExit::error()
            })
        });
    }
}

fn install(app: &mut App, handle: &freewheel::Handle) {
    app.insert_resource(FreewheelHandle(handle.clone()))
        .init_resource::<UpdateModes>()
        .add_message::<FreewheelEvent>();
    // Bevy leaves this to its window backend, and a system that reads it fails without.
    #[cfg(feature = "accesskit")]
    app.add_message::<bevy_a11y::ActionRequest>();
}

/// freewheel's services. Give a clone to another thread, and its [`wake`](freewheel::Handle::wake) brings
/// an update [on demand](UpdateMode::OnDemand). The pace is for [`UpdateModes`] to set.
#[derive(Resource, Clone, Debug)]
pub struct FreewheelHandle(freewheel::Handle);

impl Deref for FreewheelHandle {
    type Target = freewheel::Handle;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

/// The open window of an entity, for what Bevy's `Window` has no field for, such as an icon.
#[derive(Component, Clone, Debug)]
pub struct FreewheelWindow(freewheel::Window);

impl Deref for FreewheelWindow {
    type Target = freewheel::Window;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

/// Each event as freewheel gave it, with its time. Some have no message in Bevy, such as the start of a drag.
#[derive(Message, Clone, Debug)]
pub struct FreewheelEvent(pub freewheel::Event);
