//! A Bevy app with no renderer, played on the headless desktop in virtual time.

#[cfg(feature = "custom_cursor")]
mod cursor_images;
mod input;
mod updates;
mod windows;

use bevy_app::{App, AppExit};
use bevy_ecs::message::{Message, Messages};
use bevy_ecs::prelude::{Component, Entity, Mut, Resource, With};
use bevy_input::InputPlugin;
use bevy_time::TimePlugin;
use bevy_window::{PrimaryWindow, Window, WindowPlugin};
use freewheel::{EventKind, Headless, HeadlessWindow};
use freewheel_bevy::{FreewheelWindow, Runner};

struct Game {
    runner: Runner,
    desktop: Headless,
    /// The primary window.
    window: Entity,
}

fn app_with(window: Window) -> App {
    let mut app = App::new();
    app.add_plugins((
        TimePlugin,
        InputPlugin,
        WindowPlugin { primary_window: Some(window), ..Default::default() },
    ));
    app
}

impl Game {
    fn start() -> Self {
        Self::of(app_with(Window::default()))
    }

    /// Runs the app until it has settled.
    fn of(app: App) -> Self {
        let (headless, desktop) = Headless::start().unwrap();
        let mut runner = Runner::new(app, headless).unwrap();
        let world = runner.world_mut();
        let window = world.query_filtered::<Entity, With<PrimaryWindow>>().single(world).unwrap();
        let mut game = Self { runner, desktop, window };
        game.play(5);
        game
    }

    fn step(&mut self) -> Option<AppExit> {
        self.runner.step().unwrap()
    }

    fn play(&mut self, frames: usize) {
        (0..frames).for_each(|_| assert_eq!(self.step(), None));
    }

    fn native(&self) -> freewheel::Window {
        (**self.get::<FreewheelWindow>()).clone()
    }

    /// The system reports these, and the app gets its frame.
    fn receive(&mut self, events: impl IntoIterator<Item = EventKind>) {
        events.into_iter().for_each(|event| self.desktop.inject(&self.native(), event));
        self.play(1);
    }

    /// The app changes a component of its window, and the desktop's answer arrives.
    fn change<T: Component<Mutability = bevy_ecs::component::Mutable>>(&mut self, edit: impl FnOnce(Mut<T>)) {
        edit(self.runner.world_mut().get_mut(self.window).unwrap());
        self.play(2);
    }

    fn on_desktop(&self) -> HeadlessWindow {
        self.desktop.windows().remove(0)
    }

    fn get<T: Component>(&self) -> &T {
        self.runner.world().get(self.window).unwrap()
    }

    fn resource<T: Resource>(&self) -> &T {
        self.runner.world().resource()
    }

    /// The messages of the last frame or two that have not been taken yet.
    fn take<M: Message>(&mut self) -> Vec<M> {
        self.runner.world_mut().resource_mut::<Messages<M>>().drain().collect()
    }
}
