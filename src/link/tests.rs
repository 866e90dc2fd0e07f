//! Policy that the headless desktop cannot show from outside.

use crate::{Code, Headless, LogicalPosition, LogicalSize, Pace, WindowOptions};

#[test]
fn a_caret_that_has_not_moved_does_not_wake_the_event_thread() {
    let (app, desktop) = Headless::start().unwrap();
    let window = app.create_window(WindowOptions::new("chat")).unwrap();
    let reaches_the_backend = |x: f64| {
        window.set_caret_area(LogicalPosition::new(x, 40.0), LogicalSize::new(2, 18)).unwrap();
        let wished = app.handle().link().read(|state| !state.windows[&window.id()].wishes.is_empty());
        assert_eq!(desktop.windows()[0].caret_area, Some(((x, 40.0).into(), (2, 18).into())));
        wished
    };
    assert_eq!([10.0, 10.0, 18.0].map(reaches_the_backend), [true, false, true]);
}

#[test]
fn a_frame_that_the_compositor_refused_is_made_up_for_on_demand() {
    let (mut app, desktop) = Headless::start().unwrap();
    let window = app.create_window(WindowOptions::new("menu")).unwrap();
    let (link, id) = (window.handle().link(), window.id());
    window.handle().set_pace(Pace::OnDemand).unwrap();
    let first = app.next_frame().unwrap().time().index;
    link.finish(id, &link.hand_out(id, first, true).unwrap(), true);

    desktop.press(&window, Code::ArrowDown);
    let second = app.next_frame().unwrap().time().index;
    assert!(link.hand_out(id, second, true).is_none());
    link.report_frame_callback(id);
    assert!(app.next_frame().unwrap().needs_redraw(&window));
}
