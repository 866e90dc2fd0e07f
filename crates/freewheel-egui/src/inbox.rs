//! A window's input in egui's terms, kept until its next pass.

use std::mem;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{
    DroppedFileHandle, Event, ImeEvent, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2, RawInput,
    TouchPhase, Vec2, vec2,
};
use freewheel::{
    Button, ButtonEvent, EventKind, Key, KeyEvent, Modifiers, PhysicalPosition, Vector, WheelUnit,
};

/// Far more than the few points within which egui takes a press and a release for a click.
const BEYOND_A_CLICK: Vec2 = Vec2::splat(1_000.0);

#[derive(Default)]
pub(crate) struct Inbox {
    pub(crate) focused: bool,
    events: Vec<Event>,
    files: Vec<DroppedFileHandle>,
    modifiers: egui::Modifiers,
    /// In pixels, so that it stays right across a change of zoom.
    pointer: PhysicalPosition<f64>,
    text_input: bool,
    composing: bool,
}

impl Inbox {
    pub(crate) fn is_empty(&self) -> bool {
        self.events.is_empty() && self.files.is_empty()
    }

    pub(crate) fn is_composing(&self) -> bool {
        self.composing
    }

    pub(crate) fn set_text_input(&mut self, on: bool) {
        self.text_input = on;
        self.composing &= on;
    }

    pub(crate) fn add(&mut self, event: Event) {
        self.events.push(event);
    }

    /// The clipboard is read on delivery.
    pub(crate) fn add_paste(&mut self) {
        self.add(Event::Paste(String::new()));
    }

    /// How many events one pass can take. It sees them all at once, so those whose order matters are kept
    /// apart: typing and a click, which may move the focus, and a paste and the copy before it.
    fn ready(&self) -> usize {
        let (mut typed, mut clicked, mut copied) = (false, false, false);
        let must_wait = self.events.iter().position(|event| {
            typed |= matches!(event, Event::Text(_) | Event::Paste(_) | Event::Cut | Event::Copy);
            clicked |= matches!(event, Event::PointerButton { .. });
            copied |= matches!(event, Event::Copy | Event::Cut);
            typed && clicked || copied && matches!(event, Event::Paste(_))
        });
        must_wait.unwrap_or(self.events.len())
    }

    /// Hands over what one pass can take.
    pub(crate) fn deliver(&mut self, input: &mut RawInput, clipboard: impl Fn() -> Option<String>) {
        let ready = self.events.drain(..self.ready());
        input.events.extend(ready.filter_map(|event| match event {
            Event::Paste(_) => clipboard().map(|text| Event::Paste(text.replace("\r\n", "\n"))),
            other => Some(other),
        }));
        input.dropped_files = mem::take(&mut self.files);
    }

    pub(crate) fn push(&mut self, event: &EventKind, pixels_per_point: f32) {
        match *event {
            EventKind::Focused(focused) => {
                self.focused = focused;
                self.add(Event::WindowFocused(focused));
            }
            EventKind::ModifiersChanged(held) => {
                self.modifiers = modifiers(held);
                self.add(Event::ModifiersChanged(self.modifiers));
            }
            EventKind::Key(key) => self.key(key),
            EventKind::Text(ref text) => {
                let composed = mem::take(&mut self.composing);
                self.add(if composed {
                    Event::Ime(ImeEvent::Commit(text.clone()))
                } else {
                    Event::Text(text.clone())
                });
            }
            EventKind::Preedit { ref text, ref cursor } => {
                self.composing = !text.is_empty();
                let active_range_chars = cursor.as_ref().and_then(|bytes| in_characters(text, bytes));
                self.add(Event::Ime(ImeEvent::Preedit { text: text.clone(), active_range_chars }));
            }
            EventKind::PointerMoved(position) => self.move_pointer(position, pixels_per_point),
            EventKind::PointerLeft => self.add(Event::PointerGone),
            EventKind::Button(button) => self.button(button, pixels_per_point),
            EventKind::Wheel { delta, unit } => self.wheel(delta, unit, pixels_per_point),
            EventKind::RawMotion(Vector { x, y }) => self.add(Event::MouseMoved(vec2(x as f32, y as f32))),
            EventKind::FileDropped { ref path, position } => {
                // The system had the pointer during the drag, and this is how a widget learns that it was hit.
                self.move_pointer(position, pixels_per_point);
                self.files.push(Arc::new(DroppedPath(path.clone())));
            }
            _ => {}
        }
    }

    fn key(&mut self, event: KeyEvent) {
        let KeyEvent { pressed, repeat, .. } = event;
        // Such as the Tab of the Alt+Tab that brought the window to the front.
        if pressed && event.synthetic {
            return;
        }
        let modifiers = modifiers(event.modifiers);
        let physical_key = egui::Key::from_name(&event.code.to_string());
        let meaning = match event.key {
            Key::Character(character) => egui::Key::from_name(character.encode_utf8(&mut [0; 4])),
            Key::Named(named) => egui::Key::from_name(&named.to_string()),
        };
        // The place stands in for a letter that egui has no name for, so Ctrl+C copies on a Russian layout.
        if let Some(key) = meaning.or(physical_key) {
            match clipboard_shortcut(key, modifiers).filter(|_| pressed) {
                Some(shortcut) => return self.add(shortcut),
                None => self.add(Event::Key { key, physical_key, pressed, repeat, modifiers }),
            }
        }
        // Text input is on only in a text field. But egui expects text everywhere, and the keys of this
        // very frame may be meant for a field that it gives the focus.
        if let Key::Character(character) = event.key
            && pressed
            && !(self.text_input || modifiers.ctrl || modifiers.mac_cmd || character.is_control())
        {
            self.add(Event::Text(character.into()));
        }
    }

    fn pointer(&self, pixels_per_point: f32) -> Pos2 {
        Pos2::new(self.pointer.x as f32, self.pointer.y as f32) / pixels_per_point
    }

    fn move_pointer(&mut self, position: PhysicalPosition<f64>, pixels_per_point: f32) {
        self.pointer = position;
        self.add(Event::PointerMoved(self.pointer(pixels_per_point)));
    }

    fn button(&mut self, event: ButtonEvent, pixels_per_point: f32) {
        let button = match event.button {
            Button::Left => PointerButton::Primary,
            Button::Right => PointerButton::Secondary,
            Button::Middle => PointerButton::Middle,
            Button::Back => PointerButton::Extra1,
            Button::Forward => PointerButton::Extra2,
            _ => return,
        };
        let pos = self.pointer(pixels_per_point);
        if event.synthetic && !event.pressed {
            // egui cannot cancel a press, but it takes none for a click once the pointer has been away.
            self.events.extend([pos + BEYOND_A_CLICK, pos].map(Event::PointerMoved));
        }
        self.add(Event::PointerButton { pos, button, pressed: event.pressed, modifiers: self.modifiers });
    }

    fn wheel(&mut self, Vector { x, y }: Vector, unit: WheelUnit, pixels_per_point: f32) {
        // egui's delta is the way that the content moves.
        let delta = vec2(-x as f32, y as f32);
        let (unit, delta, source) = match unit {
            WheelUnit::Notches => (MouseWheelUnit::Line, delta, MouseWheelSource::Wheel),
            WheelUnit::Pixels => {
                (MouseWheelUnit::Point, delta / pixels_per_point, MouseWheelSource::Trackpad)
            }
        };
        self.add(Event::MouseWheel {
            unit,
            delta,
            phase: TouchPhase::Move,
            source,
            modifiers: self.modifiers,
        });
    }
}

fn modifiers(held: Modifiers) -> egui::Modifiers {
    let mac_cmd = cfg!(target_os = "macos") && held.meta();
    let command = if cfg!(target_os = "macos") { mac_cmd } else { held.ctrl() };
    egui::Modifiers { alt: held.alt(), ctrl: held.ctrl(), shift: held.shift(), mac_cmd, command }
}

fn clipboard_shortcut(key: egui::Key, held: egui::Modifiers) -> Option<Event> {
    use egui::Key::{C, Copy, Cut, Delete, Insert, Paste, V, X};
    let (command, shift) = (held.command_only(), held.shift_only() && !cfg!(target_os = "macos"));
    match (key, command, shift) {
        (Cut, ..) | (X, true, _) | (Delete, _, true) => Some(Event::Cut),
        (Copy, ..) | (C | Insert, true, _) => Some(Event::Copy),
        (Paste, ..) | (V, true, _) | (Insert, _, true) => Some(Event::Paste(String::new())),
        _ => None,
    }
}

fn in_characters(text: &str, bytes: &Range<usize>) -> Option<Range<usize>> {
    let count = |end| Some(text.get(..end)?.chars().count());
    Some(count(bytes.start)?..count(bytes.end)?)
}

#[derive(Debug)]
struct DroppedPath(PathBuf);

impl egui::DroppedFile for DroppedPath {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| format!("cannot read {}: {error}", self.0.display()))
    }
}
