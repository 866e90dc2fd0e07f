use std::time::Duration;

use bevy_app::{AppExit, Update};
use bevy_ecs::prelude::{MessageWriter, Res};
use bevy_time::{Real, Time, TimeUpdateStrategy};
use bevy_window::{PresentMode, RequestRedraw, Window};
use freewheel::{Error, EventKind, Pace};
use freewheel_bevy::{FreewheelHandle, UpdateMode, UpdateModes};

use crate::{Game, app_with};

impl Game {
    fn on_demand(wait: Duration) -> Self {
        let mut app = app_with(Window::default());
        app.insert_resource(UpdateModes::always(UpdateMode::OnDemand { wait }));
        let game = Self::of(app);
        game.desktop.set_patience(Duration::ZERO);
        game
    }

    fn is_asleep(&mut self) -> bool {
        matches!(self.runner.step(), Err(Error::EndlessWait))
    }

    fn pace(&self) -> Pace {
        self.resource::<FreewheelHandle>().pace()
    }
}

#[test]
fn time_is_steady_when_frames_start_unevenly_and_still_keeps_up_with_the_clock() {
    let mut game = Game::start();
    game.play(30);
    let clock = |game: &Game| game.resource::<FreewheelHandle>().now().since_start();
    for frame in 0..120 {
        // Every tenth frame overruns, so the next starts 2 ms late.
        game.desktop.advance(Duration::from_micros(if frame % 10 == 0 { 18_667 } else { 5_000 }));
        game.play(1);
        let delta = game.resource::<Time>().delta();
        assert!(delta.abs_diff(Duration::from_micros(16_667)) < Duration::from_micros(500), "{delta:?}");
    }
    assert!(game.resource::<Time>().elapsed().abs_diff(clock(&game)) < Duration::from_millis(9));
}

#[test]
fn an_app_that_steps_time_itself_is_left_to() {
    let mut game = Game::start();
    let step = Duration::from_millis(100);
    game.runner.world_mut().insert_resource(TimeUpdateStrategy::ManualDuration(step));
    game.play(2);
    assert_eq!(game.resource::<Time>().delta(), step);
}

#[test]
fn the_pace_follows_vsync_the_focus_and_a_frame_limiter() {
    let mut game = Game::start();
    assert_eq!(game.pace(), Pace::Display);
    game.change::<Window>(|mut window| window.present_mode = PresentMode::AutoNoVsync);
    assert_eq!(game.pace(), Pace::Unlimited);
    game.receive([EventKind::Focused(false)]);
    assert_eq!(game.pace(), Pace::Display);

    game.runner.world_mut().resource_mut::<UpdateModes>().unfocused = UpdateMode::Paced(Pace::Rate(10.0));
    game.play(3);
    assert_eq!(game.resource::<Time>().delta_secs(), 0.1);
}

#[test]
fn on_demand_an_app_sleeps_until_input_a_request_or_another_thread() {
    let mut game = Game::on_demand(Duration::MAX);
    assert!(game.is_asleep());

    game.runner.world_mut().write_message(RequestRedraw);
    game.receive([EventKind::PointerEntered]);
    assert!(!game.is_asleep() && game.is_asleep());

    let handle = game.resource::<FreewheelHandle>().clone();
    std::thread::spawn(move || handle.wake()).join().unwrap();
    assert!(!game.is_asleep() && game.is_asleep());

    game.receive([EventKind::CloseRequested]);
    assert_eq!(game.step(), Some(AppExit::Success));
}

#[test]
fn on_demand_a_minimised_app_keeps_its_timer_and_real_time_holds_the_wait() {
    let mut game = Game::on_demand(Duration::from_secs(5));
    game.receive([EventKind::Minimized(true)]);
    game.play(1);
    assert!((game.resource::<Time<Real>>().delta_secs() - 5.0).abs() < 0.01);
}

#[test]
fn the_runner_returns_the_apps_own_exit_code() {
    let mut app = app_with(Window::default());
    app.add_systems(Update, |time: Res<Time>, mut exit: MessageWriter<AppExit>| {
        if time.elapsed_secs() > 3.0 {
            exit.write(AppExit::from_code(7));
        }
    });
    assert_eq!(Game::of(app).runner.run().unwrap(), AppExit::from_code(7));
}

#[test]
fn logging_off_gives_the_app_one_update_in_which_to_save() {
    let mut game = Game::start();
    game.desktop.inject(&game.native(), EventKind::SessionEnding);
    assert_eq!(game.step(), Some(AppExit::Success));
}

#[test]
fn losing_the_display_ends_the_run_with_an_error() {
    let game = Game::start();
    game.desktop.disconnect();
    assert!(matches!(game.runner.run(), Err(Error::Disconnected(_))));
}
