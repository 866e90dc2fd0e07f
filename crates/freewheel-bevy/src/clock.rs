//! Gives Bevy's `Time` the frame's smoothed delta.

use std::time::Instant;

use bevy_ecs::world::World;
use bevy_time::TimeUpdateStrategy;
use freewheel::{FrameTime, Time};

#[derive(Default)]
pub(crate) struct Clock {
    /// The last frame's start, and the instant that Bevy was given for it.
    last: Option<(Time, Instant)>,
}

impl Clock {
    pub(crate) fn advance(&mut self, world: &mut World, time: FrameTime) {
        let given = self.last.map(|(_, instant)| instant);
        let now = self.last.map_or_else(Instant::now, |(start, instant)| {
            // freewheel leaves out the time spent idle, but Bevy's timers count on `Time<Real>` to hold it.
            let idle = (time.start - start).saturating_sub(time.raw_delta);
            instant + time.delta + idle
        });
        self.last = Some((time.start, now));

        let Some(mut strategy) = world.get_resource_mut::<TimeUpdateStrategy>() else { return };
        let is_ours = match *strategy {
            TimeUpdateStrategy::Automatic => true,
            TimeUpdateStrategy::ManualInstant(instant) => Some(instant) == given,
            _ => false,
        };
        if is_ours {
            *strategy = TimeUpdateStrategy::ManualInstant(now);
        }
    }
}
