//! Windows, their commands, and when each is repainted.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use egui::{Ui, ViewportBuilder, ViewportCommand, ViewportId, pos2, vec2};
use freewheel::{Code, Error, EventKind, PhysicalPosition, PhysicalSize};

use crate::{Stage, present};

const ROOT: ViewportId = ViewportId::ROOT;

fn child() -> ViewportId {
    ViewportId::from_hash_of("child")
}

fn titled(title: &str) -> ViewportBuilder {
    ViewportBuilder::default().with_title(title)
}

fn close_requested(ui: &Ui) -> bool {
    ui.input(|input| input.viewport().close_requested())
}

#[test]
fn a_delayed_repaint_comes_on_time_and_nothing_comes_before_it() {
    let mut stage = Stage::new();
    stage.settle(|_| ());
    let asked = stage.app.handle().now();
    stage.egui.context().request_repaint_after(Duration::from_secs(60));
    assert_eq!(stage.settle(|_| ()), [ROOT]);
    assert_eq!((stage.app.handle().now() - asked).as_secs_f64().round(), 60.0);
}

#[test]
fn another_thread_shows_and_closes_a_hidden_window() {
    let mut stage = Stage::with(titled("in the tray").with_visible(false));
    let animation = |ui: &mut Ui| ui.request_repaint();
    assert_eq!(stage.settle(animation), []);
    for (command, visible, closed) in [
        (ViewportCommand::Visible(true), true, false),
        (ViewportCommand::Visible(false), false, false),
        (ViewportCommand::Close, false, true),
    ] {
        let context = stage.egui.context().clone();
        std::thread::spawn(move || context.send_viewport_cmd(command)).join().unwrap();
        stage.settle(|_| ());
        assert_eq!((stage.native().visible, stage.window.is_closed()), (visible, closed));
    }
}

#[test]
fn the_textures_of_an_undrawn_pass_come_with_the_next_picture() {
    let mut stage = Stage::with(titled("late").with_visible(false));
    stage.settle(|ui| _ = ui.label("fonts"));
    stage.window.set_visible(true).unwrap();
    let picture = stage.pictures(|_| ()).unwrap().remove(0);
    assert!(picture.textures.set[&egui::TextureId::default()][0].is_whole());
    present(picture);
}

#[test]
fn unsaved_work_can_refuse_a_close_even_while_minimised() {
    let mut stage = Stage::new();
    stage.settle(|_| ());
    stage.window.set_minimized(true).unwrap();
    stage.settle(|_| ());
    stage.inject(EventKind::CloseRequested);
    stage.settle(|ui| {
        if close_requested(ui) {
            ui.send_viewport_cmd(ViewportCommand::CancelClose);
        }
    });
    assert!(!stage.window.is_closed());
    stage.inject(EventKind::CloseRequested);
    stage.settle(|_| ());
    assert!(stage.window.is_closed());
}

#[test]
fn a_deferred_viewport_runs_alone_and_goes_when_its_parent_stops_showing_it() {
    let (mut stage, closes) = (Stage::new(), Arc::new(AtomicUsize::new(0)));
    let ui = |ui: &mut Ui| {
        let closes = Arc::clone(&closes);
        if closes.load(Relaxed) == 0 {
            ui.show_viewport_deferred(child(), titled("tools"), move |ui, _| {
                closes.fetch_add(close_requested(ui).into(), Relaxed);
            });
        }
    };
    stage.settle(ui);
    let window = stage.egui.window_of(child()).unwrap();
    stage.desktop.press(&window, Code::KeyA);
    let drawn = stage.settle(ui);
    assert!(drawn.contains(&child()) && !drawn.contains(&ROOT), "{drawn:?}");

    stage.desktop.inject(&window, EventKind::CloseRequested);
    stage.settle(ui);
    assert!(window.is_closed() && !stage.window.is_closed());
    drop(window);
    assert_eq!(stage.desktop.windows().len(), 1);
}

#[test]
fn an_immediate_viewport_takes_its_own_input_and_follows_its_builder_while_the_root_is_minimised() {
    let (mut stage, mut title) = (Stage::new(), "tools".to_owned());
    let mut ui = |ui: &mut Ui| {
        assert!(!ui.input(|input| input.key_down(egui::Key::A)));
        if ui.show_viewport_immediate(child(), titled(&title), |ui, _| {
            ui.input(|input| input.key_pressed(egui::Key::A))
        }) {
            title.push('!');
        }
    };
    let first: Vec<_> = stage.pictures(&mut ui).unwrap().into_iter().map(present).collect();
    assert_eq!(first, [child(), ROOT]);
    stage.window.set_minimized(true).unwrap();
    stage.settle(&mut ui);
    stage.desktop.press(&stage.egui.window_of(child()).unwrap(), Code::KeyA);
    let drawn = stage.settle(&mut ui);
    assert!(drawn.contains(&child()) && !drawn.contains(&ROOT), "{drawn:?}");
    assert_eq!(stage.desktop.windows()[1].title, "tools!");
}

#[test]
fn a_viewport_that_cannot_open_is_an_error_that_leaves_the_root_working() {
    let mut stage = Stage::new();
    let outcome = stage.pictures(|ui| ui.show_viewport_immediate(child(), titled("a\0b"), |_, _| ()));
    assert!(matches!(outcome, Err(Error::InvalidArgument(reason)) if reason.contains("NUL")));
    assert!(stage.settle(|_| ()).contains(&ROOT));
}

#[test]
fn commands_count_in_points_and_a_bad_one_is_logged_and_stops_no_other() {
    let mut stage = Stage::with(titled("big").with_inner_size([5000.0, 300.0]));
    assert_eq!(stage.window.size(), PhysicalSize::new(1920, 300));
    stage.egui.context().set_zoom_factor(2.0);
    stage.settle(|_| ());
    for command in [
        ViewportCommand::SetMonitor(7),
        ViewportCommand::ContentProtected(true),
        ViewportCommand::MaxInnerSize(vec2(f32::INFINITY, 100.0)),
        ViewportCommand::InnerSize(vec2(300.0, 200.0)),
        ViewportCommand::OuterPosition(pos2(10.0, 20.0)),
        ViewportCommand::Title("small".into()),
    ] {
        stage.egui.context().send_viewport_cmd(command);
    }
    let log = crate::log::during(|| _ = stage.settle(|_| ()));
    assert!(log.contains("there is no monitor 7") && log.contains("ContentProtected"), "{log}");
    assert_eq!(stage.window.size(), PhysicalSize::new(600, 200));
    assert_eq!(stage.window.position(), Some(PhysicalPosition::new(20, 40)));
    assert_eq!(stage.native().title, "small");
}

#[test]
fn a_screenshot_is_asked_of_the_next_picture() {
    let mut stage = Stage::new();
    stage.settle(|_| ());
    stage.egui.context().request_screenshot(|_| ());
    let picture = stage.pictures(|_| ()).unwrap().remove(0);
    assert_eq!(picture.screenshots.len(), 1);
    present(picture);
}

#[test]
fn a_context_that_outlives_the_adapter_keeps_no_window() {
    let mut stage = Stage::new();
    stage.settle(|_| ());
    let Stage { egui, window, desktop, app: _app } = stage;
    let context = egui.context().clone();
    drop((egui, window));
    context.request_repaint();
    assert_eq!(desktop.windows(), []);
}
