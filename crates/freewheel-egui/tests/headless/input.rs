//! Keys, text, the pointer and the desktop's services.

use std::sync::mpsc;

use egui::{Event, ImeEvent, Pos2, Ui, pos2, vec2};
use freewheel::Code::*;
use freewheel::{
    Button, Cursor, CursorIcon, EventKind, Key, KeyEvent, PhysicalPosition, PhysicalSize, Theme, Vector,
    WheelUnit,
};

use crate::Stage;

/// Within the first widget of a UI.
const FIRST_WIDGET: Pos2 = pos2(8.0, 8.0);

fn field(text: &mut String) -> impl FnMut(&mut Ui) {
    |ui| _ = ui.text_edit_multiline(text)
}

fn in_a_text_field(text: &mut String) -> Stage {
    let mut stage = Stage::new();
    stage.settle(field(text));
    assert!(!stage.native().text_input);
    stage.click(FIRST_WIDGET);
    stage.settle(field(text));
    assert!(stage.native().text_input);
    stage
}

#[test]
fn keys_in_the_frame_of_the_click_and_after_it_each_type_once() {
    let (mut stage, mut text) = (Stage::new(), String::new());
    stage.settle(field(&mut text));
    stage.click(FIRST_WIDGET);
    stage.chord(&[KeyA]);
    stage.pictures(field(&mut text)).unwrap().into_iter().for_each(|picture| _ = crate::present(picture));
    stage.chord(&[ShiftLeft, KeyB]);
    stage.settle(field(&mut text));
    assert_eq!(text, "aB");
}

#[test]
fn a_copy_and_a_paste_in_one_slow_frame_paste_the_new_text() {
    let mut text = "déjà".to_owned();
    let mut stage = in_a_text_field(&mut text);
    stage.app.handle().set_clipboard_text("stale").unwrap();
    for chord in [&[ControlLeft, KeyA][..], &[ControlLeft, KeyC], &[End], &[ControlLeft, KeyV]] {
        stage.chord(chord);
    }
    stage.settle(field(&mut text));
    assert_eq!(text, "déjàdéjà");
}

#[test]
fn ctrl_c_copies_on_a_russian_layout() {
    let mut stage = Stage::new();
    stage.desktop.press(&stage.window, ControlLeft);
    stage.inject(EventKind::Key(KeyEvent::new(KeyC, Key::Character('с'), true)));
    assert!(stage.events().contains(&Event::Copy));
}

#[test]
fn a_composition_shows_and_is_replaced_by_what_it_commits() {
    let preedit = |text: &str| EventKind::Preedit { text: text.into(), cursor: Some(0..text.len()) };
    for ends_first in [false, true] {
        let mut text = String::new();
        let mut stage = in_a_text_field(&mut text);
        stage.inject(preedit("にほん"));
        let shown =
            Event::Ime(ImeEvent::Preedit { text: "にほん".into(), active_range_chars: Some(0..3) });
        let mut seen = false;
        stage.settle(|ui| {
            seen |= ui.input(|input| input.events.contains(&shown));
            field(&mut text)(ui);
        });
        assert_eq!((seen, &*text), (true, "にほん"));
        let mut ending = [EventKind::Text("日本".into()), preedit("")];
        ending.rotate_left(ends_first.into());
        ending.into_iter().for_each(|event| stage.inject(event));
        stage.settle(field(&mut text));
        assert_eq!(text, "日本");
    }
}

#[test]
fn losing_the_focus_with_the_button_down_is_no_click() {
    let (mut stage, mut clicks) = (Stage::new(), 0);
    let mut button = |ui: &mut Ui| clicks += u32::from(ui.button("Delete all").clicked());
    stage.settle(&mut button);
    stage.click(FIRST_WIDGET);
    stage.settle(&mut button);
    stage.desktop.press(&stage.window, Button::Left);
    stage.settle(&mut button);
    stage.inject(EventKind::Focused(false));
    stage.settle(&mut button);
    assert_eq!(clicks, 1);
    assert!(!stage.egui.context().input(|input| input.pointer.any_down()));
}

#[test]
fn scale_and_zoom_both_turn_pixels_into_points() {
    let mut stage = Stage::new();
    stage.inject(EventKind::Resized { size: PhysicalSize::new(1200, 900), scale: 2.0 });
    stage.egui.context().set_zoom_factor(1.5);
    stage.settle(|_| ());
    stage.point_at(pos2(300.0, 60.0));
    stage.inject(EventKind::Wheel { delta: Vector { x: 30.0, y: 60.0 }, unit: WheelUnit::Pixels });
    let events = stage.events();
    assert!(events.contains(&Event::PointerMoved(pos2(100.0, 20.0))));
    assert!(
        events
            .iter()
            .any(|event| matches!(event, Event::MouseWheel { delta, .. } if *delta == vec2(-10.0, 20.0)))
    );
    assert_eq!(stage.egui.context().content_rect().size(), vec2(400.0, 300.0));
}

#[test]
fn a_link_shows_a_hand_and_opens_on_a_click() {
    let (mut stage, (sender, opened)) = (Stage::new(), mpsc::channel());
    stage.egui.set_link_opener(move |link| sender.send(link.url.clone()).unwrap());
    let link = |ui: &mut Ui| _ = ui.hyperlink("https://example.com");
    stage.settle(link);
    stage.click(FIRST_WIDGET);
    stage.settle(link);
    assert_eq!(stage.native().cursor, Cursor::Icon(CursorIcon::Pointer));
    assert_eq!(Vec::from_iter(opened.try_iter()), ["https://example.com"]);
}

#[test]
fn a_dropped_file_arrives_once_with_its_place() {
    let (mut stage, mut drops) = (Stage::new(), Vec::new());
    stage.inject(EventKind::FileDropped {
        path: "Cargo.toml".into(),
        position: PhysicalPosition::new(40.0, 50.0),
    });
    stage.settle(|ui| {
        ui.input(|input| {
            drops.extend(
                input.raw.dropped_files.iter().map(|file| (file.bytes(), input.pointer.latest_pos())),
            );
        });
    });
    assert_eq!(drops, [(Ok(include_bytes!("../../Cargo.toml").to_vec()), Some(pos2(40.0, 50.0)))]);
}

#[test]
fn the_ui_follows_the_system_theme_and_the_frame_follows_the_ui() {
    let mut stage = Stage::new();
    stage.settle(|_| ());
    assert_eq!(stage.egui.context().theme(), egui::Theme::Light);
    stage.inject(EventKind::ThemeChanged(Theme::Dark));
    stage.settle(|_| ());
    assert_eq!(stage.egui.context().theme(), egui::Theme::Dark);
    stage.egui.context().set_theme(egui::Theme::Light);
    stage.egui.context().request_repaint();
    stage.settle(|_| ());
    assert_eq!(stage.window.theme(), Some(Theme::Light));
    assert_eq!(stage.egui.context().system_theme(), Some(egui::Theme::Dark));
}
