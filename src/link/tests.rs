//! Policy that the headless desktop cannot show from outside.

use crate::{Headless, LogicalPosition, LogicalSize, WindowOptions};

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
