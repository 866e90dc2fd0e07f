use bevy_app::AppExit;
use bevy_ecs::prelude::With;
use bevy_math::{IVec2, UVec2, Vec2};
use bevy_window::*;
use freewheel::{Code, Cursor, Error, EventKind, Grab, Headless, PhysicalPosition, PhysicalSize, Theme};
use freewheel_bevy::{FreewheelWindow, Runner};

use crate::{Game, app_with};

#[test]
fn a_window_opens_as_its_component_says() {
    let game = Game::of(app_with(Window {
        title: "editor".into(),
        resolution: (640, 480).into(),
        position: WindowPosition::Centered(MonitorSelection::Primary),
        window_theme: Some(WindowTheme::Dark),
        visible: false,
        ..Default::default()
    }));
    assert_eq!((&*game.on_desktop().title, game.on_desktop().visible), ("editor", false));
    assert_eq!(
        (game.native().size(), game.native().theme()),
        (PhysicalSize::new(640, 480), Some(Theme::Dark))
    );
    assert_eq!(game.get::<Window>().position, WindowPosition::At(IVec2::new(640, 300)));
}

#[test]
fn a_window_that_cannot_open_is_an_error_that_says_why() {
    let app = app_with(Window { resolution: (0, 480).into(), ..Default::default() });
    let outcome = Runner::new(app, Headless::start().unwrap().0).map(drop);
    assert!(matches!(outcome, Err(Error::InvalidArgument(why)) if why.contains("0x480")));
}

#[test]
fn the_window_follows_its_component() {
    let mut game = Game::start();
    game.change::<Window>(|mut window| {
        window.title = "level 2".into();
        window.resolution.set(900.0, 600.0);
        window.position.set(IVec2::new(30, 40));
        window.set_cursor_position(Some(Vec2::new(5.0, 6.0)));
    });
    assert_eq!(game.on_desktop().title, "level 2");
    assert_eq!((game.native().size(), game.native().position()), ((900, 600).into(), Some((30, 40).into())));
    assert_eq!(game.take::<CursorMoved>().pop().unwrap().position, Vec2::new(5.0, 6.0));
    assert_eq!(game.take::<WindowResized>().pop().unwrap().width, 900.0);

    game.change::<Window>(|mut window| window.set_minimized(true));
    assert!(game.native().is_minimized() && game.take::<WindowOccluded>()[0].occluded);
}

#[test]
fn the_component_follows_the_user_and_does_not_answer_back() {
    let mut game = Game::start();
    let drag_to = |side: u32| {
        let corner = PhysicalPosition::new(side, side).cast();
        [EventKind::Resized { size: (side, side).into(), scale: 1.0 }, EventKind::Moved(corner)]
    };
    game.receive(drag_to(500));
    game.receive(drag_to(600));
    game.play(60);
    let window = game.get::<Window>();
    assert_eq!(
        (window.physical_size(), window.position),
        (UVec2::splat(600), WindowPosition::At(IVec2::splat(600)))
    );
    assert_eq!(game.native().size(), (600, 600).into());
}

#[test]
fn a_size_that_is_not_granted_gives_way_to_the_true_one() {
    let mut game = Game::start();
    game.change::<Window>(|mut window| window.resolution.set(0.0, 0.0));
    assert_eq!(game.get::<Window>().physical_size(), UVec2::new(1280, 720));

    // The limit leaves the window as it is, so the system has nothing to report.
    game.change::<Window>(|mut window| window.resize_constraints.max_width = 1280.0);
    game.change::<Window>(|mut window| window.resolution.set(1500.0, 720.0));
    game.play(60);
    assert_eq!(game.get::<Window>().physical_size(), UVec2::new(1280, 720));
}

#[test]
fn an_overridden_scale_stands_when_the_monitors_changes() {
    let mut game = Game::start();
    game.change::<Window>(|mut window| window.resolution.set_scale_factor_override(Some(4.0)));
    assert_eq!(game.take::<WindowScaleFactorChanged>()[0].scale_factor, 4.0);

    game.receive([EventKind::Resized { size: (2560, 1440).into(), scale: 2.0 }]);
    assert_eq!(game.get::<Window>().size(), Vec2::new(640.0, 360.0));
    assert_eq!(game.take::<WindowBackendScaleFactorChanged>()[0].scale_factor, 2.0);
    assert!(game.take::<WindowScaleFactorChanged>().is_empty());
}

#[test]
fn a_settings_menu_lists_the_monitor_and_switches_among_its_modes() {
    let mut game = Game::start();
    let world = game.runner.world_mut();
    let monitor = world.query_filtered::<&Monitor, With<PrimaryMonitor>>().single(world).unwrap().clone();
    assert_eq!(
        (monitor.physical_size(), monitor.refresh_rate_millihertz),
        (UVec2::new(1920, 1080), Some(60_000))
    );
    let selection = MonitorSelection::Entity(game.get::<OnMonitor>().0);
    let exclusive = |mode| WindowMode::Fullscreen(selection, VideoModeSelection::Specific(mode));

    game.change::<Window>(|mut window| window.resolution.set(800.0, 600.0));
    for (mode, width) in [
        (WindowMode::BorderlessFullscreen(selection), 1920),
        (exclusive(monitor.video_modes[1]), 1280),
        (WindowMode::Windowed, 800),
    ] {
        game.change::<Window>(|mut window| window.mode = mode);
        assert_eq!((game.get::<Window>().mode, game.get::<Window>().physical_width()), (mode, width));
    }

    let unknown = VideoMode { physical_size: UVec2::new(123, 45), ..monitor.video_modes[0] };
    game.change::<Window>(|mut window| window.mode = exclusive(unknown));
    assert_eq!(game.get::<Window>().mode, WindowMode::Windowed);
}

#[test]
fn a_game_that_opens_fullscreen_learns_when_the_window_manager_ends_that() {
    let mode = WindowMode::BorderlessFullscreen(MonitorSelection::Primary);
    let mut game = Game::of(app_with(Window { mode, ..Default::default() }));
    assert_eq!((game.get::<Window>().mode, game.get::<Window>().physical_width()), (mode, 1920));
    game.receive([EventKind::Fullscreen(false)]);
    assert_eq!(game.get::<Window>().mode, WindowMode::Windowed);
}

#[test]
fn the_cursor_is_shaped_hidden_grabbed_and_given_back() {
    let mut game = Game::start();
    game.runner.world_mut().entity_mut(game.window).insert(CursorIcon::from(SystemCursorIcon::Crosshair));
    game.change::<CursorOptions>(|mut cursor| {
        (cursor.visible, cursor.grab_mode) = (false, CursorGrabMode::Locked)
    });
    assert_eq!((game.on_desktop().cursor, game.on_desktop().grab), (Cursor::Hidden, Grab::Locked));

    game.change::<CursorOptions>(|mut cursor| {
        *cursor = CursorOptions { hit_test: false, ..Default::default() }
    });
    let window = game.on_desktop();
    assert_eq!((window.cursor, window.grab), (freewheel::CursorIcon::Crosshair.into(), Grab::Free));
    assert!(window.click_through);

    game.runner.world_mut().entity_mut(game.window).remove::<CursorIcon>();
    game.play(1);
    assert_eq!(game.on_desktop().cursor, Cursor::default());
}

#[test]
fn a_second_window_gets_its_own_input_and_outlasts_its_entity_by_one_update() {
    let mut game = Game::start();
    let tools = game.runner.world_mut().spawn(Window::default()).id();
    game.play(2);
    assert_eq!(game.take::<WindowCreated>().pop(), Some(WindowCreated { window: tools }));
    assert!(!game.get::<Window>().focused);
    game.desktop.press(game.runner.world().get::<FreewheelWindow>(tools).unwrap(), Code::KeyB);
    game.play(1);
    assert_eq!(game.take::<bevy_input::keyboard::KeyboardInput>()[0].window, tools);

    game.runner.world_mut().despawn(tools);
    game.play(1);
    assert_eq!(game.take::<WindowClosed>(), [WindowClosed { window: tools }]);
    assert!(!game.desktop.windows()[1].visible);
    game.play(1);
    assert_eq!((game.desktop.windows().len(), game.take()), (1, vec![WindowDestroyed { window: tools }]));
}

#[test]
fn what_was_held_in_a_window_is_released_when_it_closes() {
    use bevy_input::{ButtonInput, keyboard::KeyCode, mouse::MouseButton};
    let mut game = Game::start();
    let dialog = game.runner.world_mut().spawn(Window::default()).id();
    game.play(2);
    let native = game.runner.world().get::<FreewheelWindow>(dialog).unwrap();
    game.desktop.press(native, Code::Escape);
    game.desktop.press(native, freewheel::Button::Left);
    let held = |game: &Game| {
        let key = game.resource::<ButtonInput<KeyCode>>().pressed(KeyCode::Escape);
        (key, game.resource::<ButtonInput<MouseButton>>().pressed(MouseButton::Left))
    };
    game.play(1);
    assert_eq!(held(&game), (true, true));
    game.runner.world_mut().despawn(dialog);
    game.play(1);
    game.receive([EventKind::Focused(true)]);
    assert_eq!(held(&game), (false, false));
}

#[test]
fn the_refusal_of_another_wish_does_not_change_the_mode_that_is_on_its_way() {
    let mut game = Game::start();
    let mode = WindowMode::BorderlessFullscreen(MonitorSelection::Index(0));
    game.runner.world_mut().get_mut::<Window>(game.window).unwrap().mode = mode;
    game.play(1);
    game.receive([EventKind::Refused("no grab".into())]);
    assert_eq!(game.get::<Window>().mode, mode);
}

#[test]
fn an_entity_that_loses_its_window_component_loses_its_window() {
    let mut game = Game::start();
    let tools = game.runner.world_mut().spawn(Window::default()).id();
    game.play(1);
    game.runner.world_mut().entity_mut(tools).remove::<Window>();
    game.play(2);
    assert_eq!(game.desktop.windows().len(), 1);
}

#[test]
fn closing_the_last_window_warns_the_renderer_and_ends_the_app() {
    let mut game = Game::start();
    game.receive([EventKind::CloseRequested]);
    assert_eq!(game.take::<WindowClosing>(), [WindowClosing { window: game.window }]);
    assert_eq!(game.runner.run().unwrap(), AppExit::Success);
    assert!(game.desktop.windows().is_empty());
}
