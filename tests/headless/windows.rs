//! Window policy, and the end of the display.

use freewheel::{
    Button, Capability, Code, Cursor, CursorIcon, CursorImage, Error, EventKind, FixedStep, Grab, Image,
    Interaction, Modifiers, PhysicalPosition, PhysicalSize, ResizePolicy, SwapChainSizer, WindowOptions,
};

use crate::start;

#[test]
fn cursor_wishes_stand_while_the_user_holds_the_frame_or_another_window() {
    let (mut app, desktop, window) = start();
    let in_effect = || desktop.windows().first().map(|native| (native.grab, native.cursor.clone())).unwrap();
    window.set_cursor(CursorIcon::Crosshair).and(window.set_grab(Grab::Locked)).unwrap();
    for (leave, back) in [
        (EventKind::InteractionStarted(Interaction::Menu), EventKind::InteractionEnded(Interaction::Menu)),
        (EventKind::Focused(false), EventKind::Focused(true)),
    ] {
        assert_eq!(in_effect(), (Grab::Locked, Cursor::Hidden));
        desktop.inject(&window, leave);
        assert_eq!(in_effect(), (Grab::Free, CursorIcon::Crosshair.into()));
        desktop.inject(&window, back);
    }

    window.set_grab(Grab::Free).unwrap();
    desktop.inject(&window, EventKind::Focused(false));
    window.warp_cursor(PhysicalPosition::new(5, 6)).unwrap();
    assert_eq!(app.next_frame().unwrap().input().pointer(), None);
    desktop.inject(&window, EventKind::Focused(true));
    assert_eq!(
        app.next_frame().unwrap().input().pointer(),
        Some((window.id(), PhysicalPosition::new(5.0, 6.0)))
    );
}

#[test]
fn a_closed_window_is_hidden_at_once_and_destroyed_with_its_last_drawable() {
    let (mut app, desktop, window) = start();
    let drawable = app.next_frame().unwrap().drawable(&window);
    window.close();
    drop(window);
    assert_eq!(desktop.windows().iter().map(|native| native.visible).collect::<Vec<_>>(), [false]);
    drop(drawable);
    assert_eq!(desktop.windows(), []);
}

#[test]
fn a_skipped_frame_does_not_show_a_window_that_waits_for_its_first() {
    let (mut app, desktop, _) = start();
    let window = app.create_window(WindowOptions::new("slow").show_with_first_frame()).unwrap();
    drop(app.next_frame().unwrap().drawable(&window).unwrap());
    assert!(!desktop.windows()[0].visible);
    app.next_frame().unwrap().drawable(&window).unwrap().presented();
    assert!(desktop.windows()[0].visible);
}

#[test]
fn a_drawable_agrees_with_its_frame_even_if_the_window_has_moved_on() {
    let (mut app, desktop, window) = start();
    let (old, new) = (window.size(), PhysicalSize::new(10, 10));
    let frame = app.next_frame().unwrap();
    desktop.inject(&window, EventKind::Resized { size: new, scale: 2.0 });
    assert_eq!((frame.drawable(&window).unwrap().size(), window.size()), (old, new));
    assert_eq!(
        app.next_frame().unwrap().drawable(&window).map(|drawable| (drawable.size(), drawable.scale())),
        Some((new, 2.0))
    );
}

#[test]
fn a_deferred_swap_chain_stretches_during_a_drag_and_is_exact_after_it() {
    let (mut app, desktop, window) = start();
    let fixed = ResizePolicy::Fixed(PhysicalSize::new(320, 200));
    let mut sizers = [ResizePolicy::EveryStep, ResizePolicy::DEFERRED, fixed]
        .map(|policy| SwapChainSizer::new(policy).unwrap());
    let mut fit = |event| {
        desktop.inject(&window, event);
        let frame = app.next_frame().unwrap();
        (
            sizers.each_mut().map(|sizer| sizer.fit(&frame.drawable(&window).unwrap())),
            frame.needs_redraw(&window),
        )
    };
    let width = |width| EventKind::Resized { size: PhysicalSize::new(width, 500), scale: 1.0 };

    assert_eq!(
        fit(EventKind::InteractionStarted(Interaction::Resize)).0.map(|buffers| buffers.reallocate),
        [true; 3]
    );
    let (stretched, _) = fit(width(1000));
    assert_eq!(
        stretched.map(|buffers| (buffers.size.width, buffers.reallocate)),
        [(1000, true), (800, false), (320, false)]
    );
    assert_eq!(
        stretched[1].map_pointer(PhysicalPosition::new(500.0, 100.0)),
        PhysicalPosition::new(400.0, 100.0)
    );
    assert_eq!(fit(width(1001)).0[1].size.width, 1001);
    assert_eq!(fit(width(1010)).0[1].size.width, 1001);
    let (settled, redrawn) = fit(EventKind::InteractionEnded(Interaction::Resize));
    assert_eq!((settled[1].size.width, redrawn), (1010, true));
}

#[test]
fn a_lost_swap_chain_is_allocated_again_at_the_same_size() {
    let (mut app, _desktop, window) = start();
    let drawable = app.next_frame().unwrap().drawable(&window).unwrap();
    let mut sizer = SwapChainSizer::new(ResizePolicy::DEFERRED).unwrap();
    assert_eq!([sizer.fit(&drawable).reallocate, sizer.fit(&drawable).reallocate], [true, false]);
    sizer.invalidate();
    assert!(sizer.fit(&drawable).reallocate);
}

#[test]
fn a_window_is_visible_until_it_is_hidden_or_closed() {
    let (app, _desktop, window) = start();
    let hidden = app.create_window(WindowOptions::new("hidden").visible(false)).unwrap();
    window.set_minimized(true).unwrap();
    assert_eq!([window.is_visible(), hidden.is_visible()], [true, false]);
    hidden.set_visible(true).unwrap();
    window.close();
    assert_eq!([window.is_visible(), hidden.is_visible()], [false, true]);
}

#[test]
fn after_the_display_goes_queued_input_arrives_and_then_every_call_fails() {
    let (mut app, desktop, window) = start();
    desktop.press(&window, Code::KeyA);
    desktop.disconnect();
    assert!(app.next_frame().unwrap().input().pressed(Code::KeyA));
    let results = [
        app.next_frame().map(drop),
        window.set_title("late"),
        app.handle().monitors().map(drop),
        app.handle().post_to_event_thread(|| ()),
    ];
    assert!(results.iter().all(|result| matches!(result, Err(Error::Disconnected(_)))), "{results:?}");
}

#[test]
fn the_screen_is_kept_awake_only_while_the_window_shows() {
    let (_app, desktop, window) = start();
    window.set_keep_awake(true).unwrap();
    for minimized in [false, true, false] {
        desktop.inject(&window, EventKind::Minimized(minimized));
        assert_eq!(desktop.windows()[0].keeps_awake, !minimized);
    }
}

#[test]
fn a_log_off_cuts_the_sleep_short_and_is_told_once() {
    let (mut app, desktop, window) = start();
    app.handle().set_pace(freewheel::Pace::Rate(1.0)).unwrap();
    let soon = app.handle().now() + crate::millis(1);
    (0..2).for_each(|_| desktop.inject_at(soon, &window, EventKind::SessionEnding));
    let expected = freewheel::Event::new(soon, None, EventKind::SessionEnding);
    let frame = app.next_frame().unwrap();
    assert_eq!((frame.time().start, frame.events()), (soon, &[expected][..]));
}

#[test]
fn closures_cannot_pile_up_without_bound() {
    let (app, _desktop, _window) = start();
    let posted = (0..200_000).take_while(|_| app.handle().post_to_event_thread(|| ()).is_ok()).count();
    assert_eq!(posted, 100_000);
}

#[test]
fn values_that_need_no_window_are_checked_too() {
    let cursor = |bytes: usize, side, x| {
        CursorImage::new(
            Image::new(&vec![0; bytes], PhysicalSize::new(side, side))?,
            PhysicalPosition::new(x, 0),
        )
        .map(drop)
    };
    for (result, cause) in [
        (cursor(15, 2, 0), "needs 16 bytes, not 15"),
        (cursor(0, 0, 0), "0x0"),
        (cursor(16, 2, 2), "hotspot"),
        (FixedStep::new(f64::INFINITY).map(drop), "inf Hz"),
        (SwapChainSizer::new(ResizePolicy::Deferred { threshold: f64::NAN }).map(drop), "NaN"),
        (SwapChainSizer::new(ResizePolicy::Fixed(PhysicalSize::new(0, 1))).map(drop), "0x1"),
    ] {
        assert!(result.as_ref().unwrap_err().to_string().contains(cause), "{result:?} should name {cause}");
    }
    let hooked = start().0.create_window(WindowOptions::new("hooked").on_message(|_| None));
    assert!(matches!(hooked, Err(Error::Unsupported(Capability::MessageHook))));
}

#[test]
fn modifiers_that_were_down_when_the_focus_left_do_not_affect_typing() {
    let (mut app, desktop, window) = start();
    window.set_text_input(true).unwrap();
    [Code::ControlLeft, Code::ShiftLeft].into_iter().for_each(|code| desktop.press(&window, code));
    [false, true].into_iter().for_each(|focused| desktop.inject(&window, EventKind::Focused(focused)));
    desktop.press(&window, Code::KeyA);
    assert_eq!(app.next_frame().unwrap().events().last().unwrap().kind, EventKind::Text("a".into()));
}

#[test]
#[should_panic = "no window can have the scale"]
fn a_scale_of_zero_cannot_be_injected() {
    let (_app, desktop, window) = start();
    desktop.inject(&window, EventKind::Resized { size: window.size(), scale: 0.0 });
}

#[test]
fn an_app_that_survives_one_end_of_the_session_hears_of_the_next() {
    let (mut app, desktop, window) = start();
    let heard = [0, 1, 60].map(|seconds| {
        desktop.advance(std::time::Duration::from_secs(seconds));
        desktop.inject(&window, EventKind::SessionEnding);
        app.next_frame().unwrap().events().iter().any(|event| event.kind == EventKind::SessionEnding)
    });
    assert_eq!(heard, [true, false, true]);
}

#[test]
fn the_polled_focus_follows_the_frames_events_from_window_to_window() {
    let (mut app, desktop, window) = start();
    let input = app.next_frame().unwrap().input();
    desktop.inject(&window, EventKind::Focused(false));
    assert_eq!((input.focus(), window.is_focused()), (Some(window.id()), false));
    assert_eq!(app.next_frame().unwrap().input().focus(), None);

    desktop.inject(&window, EventKind::Focused(true));
    let palette = app.create_window(WindowOptions::new("palette")).unwrap();
    assert_eq!(app.next_frame().unwrap().input().focus(), Some(palette.id()));
    palette.close();
    assert_eq!(app.next_frame().unwrap().input().focus(), None);
}

#[test]
fn a_shortcut_that_is_over_within_a_frame_keeps_its_modifiers() {
    let (mut app, desktop, window) = start();
    desktop.press(&window, Code::KeyA);
    desktop.press(&window, Code::AltLeft);
    desktop.press(&window, Code::Enter);
    desktop.press(&window, Button::Left);
    desktop.release(&window, Code::AltLeft);
    let input = app.next_frame().unwrap().input();
    assert_eq!(input.modifiers(), Modifiers::empty());
    assert!(
        input.pressed_with(Code::Enter, Modifiers::ALT) && input.pressed_with(Button::Left, Modifiers::ALT)
    );
    assert!(!input.pressed_with(Code::KeyA, Modifiers::ALT));
    assert!(!input.pressed_with(Code::Enter, Modifiers::ALT | Modifiers::SHIFT));
    assert!(!app.next_frame().unwrap().input().pressed_with(Code::Enter, Modifiers::ALT));
}

#[test]
fn a_visible_window_still_waits_for_its_first_frame() {
    let (app, desktop, _window) = start();
    let _late = app.create_window(WindowOptions::new("late").show_with_first_frame().visible(true)).unwrap();
    assert!(!desktop.windows()[1].visible);
}

#[test]
fn a_window_that_went_from_exclusive_to_borderless_stays_so_without_its_app() {
    use freewheel::Fullscreen::{Borderless, Exclusive};
    let (app, desktop, window) = start();
    let monitor = app.handle().monitors().unwrap().remove(0);
    window.set_fullscreen(Some(Exclusive(monitor.id, monitor.modes[1]))).unwrap();
    window.set_fullscreen(Some(Borderless(None))).unwrap();
    drop(app);
    desktop.windows();
    assert!(window.is_fullscreen());
}
