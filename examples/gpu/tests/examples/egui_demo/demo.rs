//! The running demo, and the widgets that it describes.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use freewheel_rig::{Button, Desktop, FrameLog, Screen, Window, example, wait_for, wait_until};

use crate::Program;

pub const TITLE: &str = "freewheel: egui";

const FAR_CORNER: (i32, i32) = (1599, 999);

/// Several times the longest of egui's own fades, and longer than a frame on a busy machine.
pub const QUIET: Duration = Duration::from_millis(1500);

#[derive(Clone, Debug)]
pub struct Widget {
    pub centre: (i32, i32),
    pub role: String,
    pub label: String,
    pub value: String,
}

impl Widget {
    fn parse(text: &str) -> Option<Self> {
        let [x, y, role, label, value] = text.splitn(5, '|').collect::<Vec<_>>().try_into().ok()?;
        let centre = (x.parse().ok()?, y.parse().ok()?);
        Some(Self { centre, role: role.into(), label: label.into(), value: value.into() })
    }
}

pub struct Demo {
    pub program: Program,
    pub passes: FrameLog,
    widgets: Arc<Mutex<Vec<Widget>>>,
}

impl Demo {
    pub fn start(desktop: &Desktop) -> Self {
        // Out of the way. Wherever the last test left it, a hover could keep egui fading things in.
        [(0, 0), FAR_CORNER].into_iter().for_each(|(x, y)| desktop.pointer_to(x, y));
        let mut child =
            Command::new(example("egui_demo")).arg("--describe").stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        let demo = Self { program: Program(child), passes: FrameLog::new(), widgets: Arc::default() };
        let (passes, widgets) = (demo.passes.clone(), Arc::clone(&demo.widgets));
        std::thread::spawn(move || {
            for line in lines {
                passes.record();
                *widgets.lock().unwrap() = line.split('\t').filter_map(Widget::parse).collect();
            }
        });
        demo.find("any widget", |_| true);
        demo
    }

    /// Waits for such a widget.
    #[track_caller]
    pub fn find(&self, what: &str, wanted: impl Fn(&Widget) -> bool) -> Widget {
        wait_for(what, || self.get(&wanted))
    }

    pub fn get(&self, wanted: impl Fn(&Widget) -> bool) -> Option<Widget> {
        self.widgets.lock().unwrap().iter().find(|widget| wanted(widget)).cloned()
    }

    #[track_caller]
    pub fn button(&self, label: &str) -> Widget {
        self.find(label, |widget| widget.role == "Button" && widget.label.ends_with(label))
    }

    #[track_caller]
    pub fn expect_text(&self, text: &str) -> Widget {
        self.find(&format!("a field with {text:?}"), |widget| {
            widget.role == "TextInput" && widget.value == text
        })
    }

    /// Waits until the demo has stopped running passes.
    #[track_caller]
    pub fn expect_sleep(&self) {
        let start = Instant::now();
        wait_until("the demo to sleep", || {
            let now = Instant::now();
            now - start > QUIET && self.passes.count(now - QUIET, now) == 0
        });
    }

    /// Returns the place on the screen, once a pass has seen the pointer there.
    pub fn point_at(&self, desktop: &Desktop, window: &Window, widget: &Widget) -> (i32, i32) {
        let (content, start) = (window.content(), Instant::now());
        let (x, y) = (content.x + widget.centre.0, content.y + widget.centre.1);
        desktop.pointer_to(x, y);
        wait_until("a pass", || self.passes.count(start, Instant::now()) > 0);
        (x, y)
    }

    pub fn click(&self, desktop: &Desktop, window: &Window, widget: &Widget) {
        self.point_at(desktop, window, widget);
        desktop.click(Button::Left);
    }
}

/// The colours along a line to the right.
pub fn pixels(screen: &Screen, (x, y): (i32, i32), length: i32) -> Vec<Option<[u8; 3]>> {
    (x..x + length).map(|x| screen.pixel((x, y))).collect()
}
