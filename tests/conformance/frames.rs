//! A window's frame, its limits, and filling a monitor.

use freewheel::{
    Button, Capability, Error, EventKind, Fullscreen, HitRegion, Image, PhysicalPosition, PhysicalSize,
    Theme, WindowPart,
};

use crate::granted;
use crate::support::Stage;

fn size(width: u32, height: u32) -> PhysicalSize<u32> {
    PhysicalSize::new(width, height)
}

#[track_caller]
fn until_sized(stage: &mut Stage, wanted: PhysicalSize<u32>) {
    let window = stage.window.clone();
    stage.until(&format!("it is {wanted:?}"), |_| window.size() == wanted);
}

conformance! {
    fn size_limits_hold_the_window_and_a_contradiction_changes_nothing(stage) {
        let window = stage.window.clone();
        window.set_size_limits(Some(size(450, 100).into()), Some(size(500, 250).into())).unwrap();
        until_sized(stage, size(450, 250));

        let refused = window.set_size_limits(Some(size(600, 100).into()), Some(size(500, 250).into()));
        assert!(matches!(refused, Err(Error::InvalidArgument(message)) if message.contains("above the maximum")));
        window.set_size(size(900, 50)).unwrap();
        until_sized(stage, size(500, 100));
    }

    fn the_content_keeps_its_size_whatever_the_frame(stage) {
        let window = stage.window.clone();
        for (step, on) in [(1, false), (2, true)] {
            let before = window.size();
            window.set_decorated(on).and(window.set_resizable(on)).unwrap();
            stage.flush_wishes();
            stage.catch_up();
            assert_eq!(window.size(), before);
            window.set_size(size(300 + step, 200)).unwrap();
            until_sized(stage, size(300 + step, 200));
        }
    }

    fn maximising_and_fullscreen_put_back_what_was_there(stage) {
        let window = stage.window.clone();
        let (before, place) = (window.size(), window.position());
        let monitor = stage.app.handle().monitors().unwrap().remove(0);
        window.set_fullscreen(Some(Fullscreen::Borderless(Some(monitor.id)))).unwrap();
        until_sized(stage, monitor.size);
        stage.until("it says so", |log| log.has(&EventKind::Fullscreen(true)));
        assert_eq!(window.monitor(), Some(monitor.id));
        window.set_fullscreen(None).unwrap();
        stage.until("it is back", |_| (window.size(), window.position(), window.is_fullscreen()) == (before, place, false));

        window.set_maximized(true).unwrap();
        stage.until("it is maximised", |_| window.is_maximized() && window.size().width > before.width);
        window.set_fullscreen(Some(Fullscreen::Borderless(None))).unwrap();
        stage.until("it fills the monitor", |_| window.is_fullscreen() && window.size() == monitor.size);
        window.set_fullscreen(None).unwrap();
        stage.until("it is maximised again", |_| window.is_maximized() && !window.is_fullscreen());
        window.set_maximized(false).unwrap();
        until_sized(stage, before);
    }

    fn the_window_knows_where_in_its_frame_the_content_lies(stage) {
        let window = stage.window.clone();
        let origin = PhysicalPosition::from(stage.find_content());
        let known = stage.app.handle().supports(Capability::WindowPosition).then_some(origin);
        let framed = !stage.is_headless();
        stage.until("it knows", |_| window.content_position() == known && (window.outer_size().height > 300) == framed);
    }

    fn a_window_that_lets_clicks_through_does_not_get_the_pointer(stage) {
        let (left, top) = stage.find_content();
        for (click_through, x) in [(true, 50), (false, 60)] {
            stage.window.set_click_through(click_through).unwrap();
            stage.flush_wishes();
            // Wayland takes the change along with a later frame.
            let window = stage.window.clone();
            (0..3).for_each(|_| stage.until_frame("it is drawn", |frame| frame.drawable(&window).map(drop)));
            stage.catch_up();
            stage.log.0.clear();
            stage.point_at((left + x, top + 50));
            stage.catch_up();
            assert_eq!(stage.log.pointer() == Some(PhysicalPosition::new(x.into(), 50.0)), !click_through);
        }
    }

    fn a_window_can_open_fullscreen(stage) {
        let monitor = stage.app.handle().monitors().unwrap().remove(0);
        let window = stage.app.create_window(Stage::options("full").fullscreen(Fullscreen::Borderless(None))).unwrap();
        stage.adopt(&window);
        stage.until("it fills the monitor", |_| window.size() == monitor.size && window.is_fullscreen());
    }

    fn an_exclusive_mode_is_taken_and_given_back_and_one_that_does_not_exist_is_refused(stage) {
        let (window, handle) = (stage.window.clone(), stage.app.handle().clone());
        let (before, monitor) = (window.size(), handle.monitors().unwrap().remove(0));
        let mode = *monitor.modes.get(1).or(monitor.modes.first()).unwrap();
        if !granted(stage, Capability::ExclusiveFullscreen, window.set_fullscreen(Some(Fullscreen::Exclusive(monitor.id, mode)))) {
            return;
        }
        until_sized(stage, mode.size);
        let mut odd = mode;
        odd.size = size(123, 45);
        let refused = window.set_fullscreen(Some(Fullscreen::Exclusive(monitor.id, odd)));
        assert!(matches!(refused, Err(Error::InvalidArgument(message)) if message.contains("no mode of 123x45")));
        window.set_fullscreen(None).unwrap();
        until_sized(stage, before);
        assert_eq!(handle.monitors().unwrap()[0].size, monitor.size);
    }

    fn an_exclusive_mode_ends_with_the_app_and_cannot_be_taken_after_it(stage) {
        let app = if stage.is_headless() { freewheel::Headless::start().unwrap().0 } else { freewheel::App::new().unwrap() };
        let (window, monitor) = (app.create_window(Stage::options("game")).unwrap(), app.handle().monitors().unwrap().remove(0));
        let exclusive = Some(Fullscreen::Exclusive(monitor.id, *monitor.modes.get(1).or(monitor.modes.first()).unwrap()));
        if !granted(stage, Capability::ExclusiveFullscreen, window.set_fullscreen(exclusive)) {
            return;
        }
        window.handle().on_event_thread(|| ()).unwrap();
        stage.until("it is fullscreen", |_| window.is_fullscreen());
        drop(app);
        stage.until("it is a window again", |_| !window.is_fullscreen());
        assert!(matches!(window.set_fullscreen(exclusive), Err(Error::InvalidArgument(message)) if message.contains("dropped")));
    }

    fn a_window_is_still_maximised_or_fullscreen_after_it_was_hidden(stage) {
        let window = stage.window.clone();
        for fullscreen in [None, Some(Fullscreen::Borderless(None))] {
            window.set_maximized(fullscreen.is_none()).and(window.set_fullscreen(fullscreen)).unwrap();
            let is_so = || window.size().width > 400 && if fullscreen.is_some() { window.is_fullscreen() } else { window.is_maximized() };
            stage.until("it is large", |_| is_so());
            if !granted(stage, Capability::HideWindow, window.set_visible(false)) {
                return;
            }
            stage.until("it is gone", |_| !window.is_focused());
            window.set_visible(true).and(window.request_focus()).unwrap();
            stage.until("it is back", |_| window.is_focused());
            stage.catch_up();
            stage.until("it is as it was", |_| is_so());
        }
        window.set_fullscreen(None).unwrap();
        until_sized(stage, size(400, 300));
    }

    fn a_chosen_theme_is_reported(stage) {
        assert_eq!(stage.window.theme().is_some(), stage.app.handle().supports(Capability::SystemTheme));
        for theme in [Theme::Dark, Theme::Light] {
            stage.window.set_theme(Some(theme)).unwrap();
            stage.until("it is reported", |log| log.has(&EventKind::ThemeChanged(theme)));
        }
        stage.window.set_theme(None).unwrap();
        stage.flush_wishes();
        assert_eq!(stage.window.theme().is_some(), stage.app.handle().supports(Capability::SystemTheme));
    }

    fn what_only_a_user_can_see_is_granted_or_refused_by_type_and_disturbs_nothing(stage) {
        let options = Stage::options("dressed").transparent(true).decorated(false).resizable(false);
        let icon = Image::new(&[128; 32 * 32 * 4], size(32, 32)).unwrap();
        let window = stage.app.create_window(options.icon(icon.clone())).unwrap();
        stage.adopt(&window);
        granted(stage, Capability::Icon, window.set_icon(Some(icon)));
        granted(stage, Capability::AlwaysOnTop, window.set_always_on_top(true));
        granted(stage, Capability::KeepAwake, window.set_keep_awake(true));
        granted(stage, Capability::AspectRatio, window.set_aspect_ratio(Some(4.0 / 3.0)));
        window.request_attention().unwrap();
        stage.flush_wishes();
        stage.catch_up();
        assert_eq!(window.size(), size(400, 300));
        assert!(!stage.log.kinds().any(|kind| matches!(kind, EventKind::Refused(_))));
    }

    fn the_buttons_of_a_custom_title_bar_act_by_themselves(stage) {
        let window = stage.window.clone();
        let region = |part, x| HitRegion::new(part, PhysicalPosition::new(x, 0), size(50, 40));
        let (left, top) = stage.find_content();
        window.set_hit_regions(&[region(WindowPart::Close, 100), region(WindowPart::Maximize, 200)]).unwrap();

        stage.point_at((left + 120, top + 20));
        stage.button(Button::Left, true);
        stage.catch_up();
        stage.point_at((left + 120, top + 120));
        stage.button(Button::Left, false);
        stage.until("it is let go elsewhere", |log| log.released(Button::Left));
        assert!(!stage.log.has(&EventKind::CloseRequested));
        stage.point_at((left + 120, top + 20));
        stage.click(Button::Left);
        stage.until("it asks to close", |log| log.has(&EventKind::CloseRequested));

        stage.point_at((left + 220, top + 20));
        stage.until("the app can light the button", |log| log.pointer() == Some(PhysicalPosition::new(220.0, 20.0)));
        stage.click(Button::Left);
        stage.until("it is maximised", |_| window.is_maximized());
    }

    fn a_double_click_on_a_custom_title_maximises_and_is_not_the_apps(stage) {
        let window = stage.window.clone();
        let (left, top) = stage.find_content();
        window.set_hit_regions(&[HitRegion::new(WindowPart::Title, PhysicalPosition::new(0, 0), size(9000, 40))]).unwrap();
        stage.point_at((left + 120, top + 20));
        stage.catch_up();
        // On a busy machine two clicks can arrive too far apart. A third then pairs with the second.
        for _ in 0..10 {
            if !window.is_maximized() {
                stage.click(Button::Left);
                stage.stall(std::time::Duration::from_millis(150));
                stage.frame();
            }
        }
        stage.until("it has been maximised", |log| log.has(&EventKind::Maximized(true)));
        stage.log.0.truncate(stage.log.0.iter().position(|event| event.kind == EventKind::Maximized(true)).unwrap());
        assert_eq!(stage.log.changes(), []);
    }
}
