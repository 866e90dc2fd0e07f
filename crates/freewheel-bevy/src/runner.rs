//! The loop: take a frame, tell Bevy what happened, update, and carry out what the app changed.

use bevy_app::{App, AppExit, PluginsState};
use bevy_ecs::prelude::{Entity, QueryState, With, World};
use bevy_window::{AppLifecycle, Window};
use freewheel::Result;

use crate::clock::Clock;
use crate::monitors::Monitors;
use crate::pane::Pane;
use crate::updates::Updates;
use crate::{inbox, messages};

/// Runs a Bevy app on a freewheel app. [`FreewheelPlugin`](crate::FreewheelPlugin) makes one for you.
///
/// Make your own, without that plugin, to test a game on the [`Headless`](freewheel::Headless) desktop:
///
/// ```
/// # use bevy_app::App;
/// # use bevy_input::{ButtonInput, InputPlugin, keyboard::KeyCode};
/// # use bevy_window::WindowPlugin;
/// use freewheel_bevy::freewheel::{Code, Headless};
/// use freewheel_bevy::{FreewheelWindow, Runner};
///
/// let mut game = App::new();
/// game.add_plugins((InputPlugin, WindowPlugin::default()));
/// let (headless, desktop) = Headless::start()?;
/// let mut runner = Runner::new(game, headless)?;
///
/// let world = runner.world_mut();
/// desktop.press(world.query::<&FreewheelWindow>().single(world)?, Code::Space);
/// runner.step()?;
/// assert!(runner.world().resource::<ButtonInput<KeyCode>>().just_pressed(KeyCode::Space));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Runner {
    // The order matters, in a panic too: the renderer finishes and drops its surfaces before the windows go.
    app: App,
    panes: Vec<Pane>,
    /// Their entities are gone, but the render world has them until the next update has been extracted.
    closed: Vec<Pane>,
    windows: QueryState<Entity, With<Window>>,
    monitors: Monitors,
    clock: Clock,
    updates: Updates,
    desktop: freewheel::App,
}

impl Runner {
    /// Finishes the app's plugins and opens its windows.
    ///
    /// # Errors
    /// Those of [`create_window`](freewheel::Handle::create_window).
    pub fn new(mut app: App, desktop: freewheel::App) -> Result<Self> {
        crate::install(&mut app, desktop.handle());
        #[cfg(feature = "render")]
        crate::render::install(&mut app);
        let mut runner = Self {
            windows: app.world_mut().query_filtered(),
            app,
            panes: Vec::new(),
            closed: Vec::new(),
            monitors: Monitors::default(),
            clock: Clock::default(),
            updates: Updates::default(),
            desktop,
        };
        runner.monitors.update(runner.app.world_mut(), runner.desktop.handle().monitors()?);
        while runner.app.plugins_state() == PluginsState::Adding {
            // A plugin may be waiting for its window.
            runner.open_windows()?;
            bevy_tasks::tick_global_task_pools_on_main_thread();
        }
        if runner.app.plugins_state() == PluginsState::Ready {
            runner.app.finish();
        }
        if runner.app.plugins_state() == PluginsState::Finished {
            runner.app.cleanup();
        }
        messages::send(runner.world_mut(), AppLifecycle::Running);
        runner.follow_app()?;
        Ok(runner)
    }

    /// Runs the app until it exits.
    ///
    /// # Errors
    /// As [`step`](Self::step).
    pub fn run(mut self) -> Result<AppExit> {
        loop {
            if let Some(exit) = self.step()? {
                return Ok(exit);
            }
        }
    }

    /// Waits for the next frame and updates the app once. `Some` if the app has asked to exit.
    ///
    /// # Errors
    /// Those of [`next_frame`](freewheel::App::next_frame) and
    /// [`create_window`](freewheel::Handle::create_window).
    pub fn step(&mut self) -> Result<Option<AppExit>> {
        let frame = self.desktop.next_frame()?;
        let world = self.app.world_mut();
        inbox::deliver(world, &frame, &mut self.panes, &mut self.closed, &mut self.monitors);
        self.clock.advance(world, frame.time());
        #[cfg(feature = "render")]
        crate::render::offer_drawables(world, &frame, &self.panes);
        self.app.update();
        let exit = self.app.should_exit();
        if exit.is_none() {
            self.follow_app()?;
        }
        Ok(exit)
    }

    /// The app's main world.
    pub fn world(&self) -> &World {
        self.app.world()
    }

    /// The app's main world. A change to a window takes effect after the next update.
    pub fn world_mut(&mut self) -> &mut World {
        self.app.world_mut()
    }

    fn follow_app(&mut self) -> Result<()> {
        let world = self.app.world_mut();
        self.closed.drain(..).for_each(|pane| pane.destroy(world));
        self.closed.extend(self.panes.extract_if(.., |pane| world.get::<Window>(pane.entity).is_none()));
        self.closed.iter().for_each(|pane| pane.close(world));
        self.panes.iter_mut().for_each(|pane| pane.follow(world, &self.monitors));
        self.open_windows()?;
        self.updates.plan(self.app.world(), self.desktop.handle(), &self.panes)
    }

    fn open_windows(&mut self) -> Result<()> {
        let world = self.app.world_mut();
        let is_new = |entity: &Entity| self.panes.iter().all(|pane| pane.entity != *entity);
        let mut new: Vec<_> = self.windows.iter(world).filter(is_new).collect();
        // In the order of spawning, as far as entities tell it, since the newest window gets the focus.
        new.sort_by_key(|entity| entity.index_u32());
        for entity in new {
            self.panes.push(Pane::open(world, entity, self.desktop.handle(), &self.monitors)?);
        }
        Ok(())
    }
}
