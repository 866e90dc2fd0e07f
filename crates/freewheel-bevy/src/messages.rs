//! Writes Bevy's window and input messages.

use bevy_ecs::message::{Message, Messages};
use bevy_ecs::world::World;
use bevy_window::WindowEvent;

/// Writes a message by itself, and also as a `WindowEvent`, whose stream keeps the order among all kinds.
pub(crate) fn send(world: &mut World, message: impl Message + Clone + Into<WindowEvent>) {
    send_alone(world, message.clone().into());
    send_alone(world, message);
}

/// An app without the plugin that registers a message has no reader for it either.
pub(crate) fn send_alone<M: Message>(world: &mut World, message: M) {
    if let Some(mut messages) = world.get_resource_mut::<Messages<M>>() {
        messages.write(message);
    }
}
