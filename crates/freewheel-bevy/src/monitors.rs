//! Bevy's `Monitor` entities, and what its ways of choosing one mean.

use bevy_ecs::prelude::{Entity, World};
use bevy_math::{IVec2, UVec2};
use bevy_window::{
    HasWindows, MonitorSelection, OnMonitor, PrimaryMonitor, VideoModeSelection, WindowMode, WindowPosition,
};
use freewheel::dpi::Size;
use freewheel::{
    Error, Fullscreen, Handle, Monitor, MonitorId, PhysicalPosition, PhysicalSize, Result, VideoMode,
};

/// freewheel lists no depths, since desktops have only the one.
const BIT_DEPTH: u16 = 32;

/// In the system's order, which `MonitorSelection::Index` counts in.
#[derive(Default)]
pub(crate) struct Monitors(Vec<(Entity, Monitor)>);

impl Monitors {
    /// If the system does not answer, the game goes on with the monitors that it knows.
    pub(crate) fn list(&mut self, world: &mut World, handle: &Handle) {
        match handle.monitors() {
            Ok(connected) => self.update(world, connected),
            Err(error) => tracing::warn!("cannot list the monitors: {error}"),
        }
    }

    pub(crate) fn update(&mut self, world: &mut World, connected: Vec<Monitor>) {
        let mut gone = std::mem::take(&mut self.0);
        for monitor in connected {
            let known = gone.extract_if(.., |(_, old)| old.id == monitor.id).next();
            let known = known.map(|(entity, _)| entity).filter(|entity| world.get_entity(*entity).is_ok());
            let mut entity = match known {
                Some(entity) => world.entity_mut(entity),
                None => world.spawn_empty(),
            };
            entity.insert(component(&monitor));
            match monitor.primary {
                true => entity.insert(PrimaryMonitor),
                false => entity.remove::<PrimaryMonitor>(),
            };
            self.0.push((entity.id(), monitor));
        }
        for (entity, _) in gone {
            if let Ok(mut entity) = world.get_entity_mut(entity) {
                // Or Bevy would despawn the monitor's windows with it.
                entity.remove::<HasWindows>();
                entity.despawn();
            }
        }
    }

    pub(crate) fn entity(&self, id: MonitorId) -> Option<Entity> {
        self.0.iter().find(|(_, monitor)| monitor.id == id).map(|(entity, _)| *entity)
    }

    /// Says on a window's entity which monitor it is on.
    pub(crate) fn place(&self, world: &mut World, window: Entity, monitor: Option<MonitorId>) {
        if let Some(monitor) = monitor.and_then(|id| self.entity(id))
            && let Ok(mut window) = world.get_entity_mut(window)
            && window.get::<OnMonitor>().is_none_or(|on| on.0 != monitor)
        {
            window.insert(OnMonitor(monitor));
        }
    }

    /// A window that is on no monitor yet will open on the primary one.
    fn select(&self, selection: MonitorSelection, current: Option<MonitorId>) -> Option<&Monitor> {
        let monitors = || self.0.iter().map(|(_, monitor)| monitor);
        let primary = || monitors().find(|monitor| monitor.primary).or(monitors().next());
        match selection {
            MonitorSelection::Current => {
                monitors().find(|monitor| Some(monitor.id) == current).or_else(primary)
            }
            MonitorSelection::Primary => primary(),
            MonitorSelection::Index(index) => monitors().nth(index),
            MonitorSelection::Entity(chosen) => {
                self.0.iter().find(|(entity, _)| *entity == chosen).map(|(_, monitor)| monitor)
            }
        }
    }

    /// Where a window of this size goes, unless that is up to the system.
    pub(crate) fn position(
        &self,
        position: WindowPosition,
        size: Size,
        current: Option<MonitorId>,
    ) -> Option<PhysicalPosition<i32>> {
        let corner = match position {
            WindowPosition::Automatic => return None,
            WindowPosition::At(corner) => corner,
            WindowPosition::Centered(selection) => {
                let monitor = self.select(selection, current)?;
                let room = uvec2(monitor.size).saturating_sub(uvec2(size.to_physical(monitor.scale)));
                IVec2::new(monitor.position.x, monitor.position.y) + (room / 2).as_ivec2()
            }
        };
        Some(PhysicalPosition::new(corner.x, corner.y))
    }

    pub(crate) fn fullscreen(
        &self,
        mode: WindowMode,
        current: Option<MonitorId>,
    ) -> Result<Option<Fullscreen>> {
        let missing = |what| Error::InvalidArgument(format!("{mode:?} names {what} that is not there"));
        Ok(match mode {
            WindowMode::Windowed => None,
            WindowMode::BorderlessFullscreen(MonitorSelection::Current) => Some(Fullscreen::Borderless(None)),
            WindowMode::BorderlessFullscreen(selection) => {
                Some(Fullscreen::Borderless(self.select(selection, current).map(|monitor| monitor.id)))
            }
            // With no mode to switch to, this is the same picture, and every system can show it.
            WindowMode::Fullscreen(selection, VideoModeSelection::Current) => Some(Fullscreen::Borderless(
                Some(self.select(selection, current).ok_or_else(|| missing("a monitor"))?.id),
            )),
            WindowMode::Fullscreen(selection, VideoModeSelection::Specific(wanted)) => {
                let monitor = self.select(selection, current).ok_or_else(|| missing("a monitor"))?;
                let wanted = bevy_window::VideoMode { bit_depth: BIT_DEPTH, ..wanted };
                let found = monitor.modes.iter().find(|mode| video_mode(mode) == wanted);
                Some(Fullscreen::Exclusive(monitor.id, *found.ok_or_else(|| missing("a video mode"))?))
            }
        })
    }
}

fn component(monitor: &Monitor) -> bevy_window::Monitor {
    bevy_window::Monitor {
        name: Some(monitor.name.clone()),
        physical_width: monitor.size.width,
        physical_height: monitor.size.height,
        physical_position: IVec2::new(monitor.position.x, monitor.position.y),
        refresh_rate_millihertz: monitor.refresh_rate.map(millihertz),
        scale_factor: monitor.scale,
        video_modes: monitor.modes.iter().map(video_mode).collect(),
    }
}

fn video_mode(mode: &VideoMode) -> bevy_window::VideoMode {
    bevy_window::VideoMode {
        physical_size: uvec2(mode.size),
        bit_depth: BIT_DEPTH,
        refresh_rate_millihertz: millihertz(mode.refresh_rate),
    }
}

fn millihertz(hertz: f64) -> u32 {
    (hertz * 1000.0).round() as u32
}

fn uvec2(size: PhysicalSize<u32>) -> UVec2 {
    UVec2::new(size.width, size.height)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_outlives_the_monitor_that_it_was_on() {
        let (app, _desktop) = freewheel::Headless::start().unwrap();
        let connected = app.handle().monitors().unwrap();
        let (id, mut world, mut monitors) = (connected[0].id, World::new(), Monitors::default());
        monitors.update(&mut world, connected);
        let (window, monitor) = (world.spawn_empty().id(), monitors.entity(id).unwrap());
        monitors.place(&mut world, window, Some(id));
        assert!(world.entity(window).contains::<OnMonitor>());

        monitors.update(&mut world, Vec::new());
        assert!(world.get_entity(monitor).is_err() && !world.entity(window).contains::<OnMonitor>());
    }
}
