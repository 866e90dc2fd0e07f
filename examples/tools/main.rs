//! A tool that draws only on demand, with a menu bar, dialogs, dropped files and a palette window.
//!
//! The menu bar is muda's, on Windows; its shortcuts work everywhere. The dialogs are rfd's, which on Linux
//! needs a desktop portal or zenity. None of them stops the scene. `--log-frames` prints each frame.

#[path = "../common/canvas.rs"]
#[expect(dead_code, reason = "the demo uses the rest")]
mod canvas;
mod command;
#[path = "../common/mod.rs"]
mod common;
#[cfg(windows)]
mod menu;
mod palette;
mod scene;

use std::ops::ControlFlow;
use std::pin::Pin;
use std::sync::mpsc;
use std::task::{Context, Poll};

use freewheel::{App, EventKind, Frame, LogicalSize, Pace, Window, WindowOptions};
use rfd::{AsyncFileDialog, AsyncMessageDialog};

use command::Command;
use common::{Pixels, Result};
use palette::Palette;
use scene::Scene;

/// An open dialog, which ends with a line for the status bar.
type Dialog = Pin<Box<dyn Future<Output = String>>>;

struct Tool {
    window: Window,
    scene: Scene,
    palette: Option<Palette>,
    dialog: Option<Dialog>,
}

fn main() -> Result {
    let log_frames = match std::env::args().nth(1).as_deref() {
        None => false,
        Some("--log-frames") => true,
        Some(other) => return Err(format!("unknown argument {other}: try --log-frames").into()),
    };
    freewheel::run(|app| run(app, log_frames))
}

fn run(mut app: App, log_frames: bool) -> Result {
    app.handle().set_pace(Pace::OnDemand)?;
    let (chosen, commands) = mpsc::channel();
    let options = WindowOptions::new("freewheel tools").size(LogicalSize::new(720, 450));
    #[cfg(windows)]
    let options = menu::attach(options, chosen.clone(), app.handle().waker());
    let window = app.create_window(options)?;
    let mut pixels = Pixels::new(&window)?;
    let mut tool = Tool { window, scene: Scene::new(), palette: None, dialog: None };
    loop {
        let frame = app.next_frame()?;
        for event in frame.events() {
            match &event.kind {
                EventKind::Key(key) => {
                    Command::of_shortcut(key).map_or(Ok(()), |command| chosen.send(command))?
                }
                EventKind::FileDropped { path, .. } => tool.say(format!("Dropped {}", path.display()))?,
                EventKind::Woken => tool.poll_dialog()?,
                _ => {}
            }
        }
        for command in commands.try_iter() {
            if tool.obey(command)?.is_break() {
                return Ok(());
            }
        }
        if frame.close_requested(&tool.window) {
            return Ok(());
        }
        tool.update(&frame)?;
        if frame.needs_redraw(&tool.window)
            && let Some(drawable) = frame.drawable(&tool.window)
        {
            pixels.present(drawable.size(), |buffer| tool.scene.draw(buffer, &drawable))?;
            drawable.presented();
            if log_frames {
                println!("{:.4} {}", tool.scene.seconds, tool.scene.status);
            }
        }
    }
}

impl Tool {
    fn obey(&mut self, command: Command) -> Result<ControlFlow<()>> {
        match command {
            Command::Open | Command::About if self.dialog.is_some() => {}
            Command::Open => {
                let choice =
                    AsyncFileDialog::new().set_title("Open a file").set_parent(&self.window).pick_file();
                self.begin_dialog(async {
                    choice.await.map_or("No file was chosen".into(), |file| {
                        format!("Chose {}", file.path().display())
                    })
                })?;
            }
            Command::About => {
                let message = AsyncMessageDialog::new().set_title("About the tool").set_parent(&self.window);
                let answer = message.set_description("The scene goes on behind this box.").show();
                self.begin_dialog(async { format!("The answer was {}", answer.await) })?;
            }
            Command::Animate => {
                self.scene.animated = !self.scene.animated;
                self.say(if self.scene.animated { "Running" } else { "Paused: no thread wakes" }.into())?;
            }
            Command::Palette if self.palette.is_some() => self.palette = None,
            Command::Palette => self.palette = Some(Palette::open(&self.window)?),
            Command::Quit => return Ok(ControlFlow::Break(())),
        }
        Ok(ControlFlow::Continue(()))
    }

    fn begin_dialog(&mut self, dialog: impl Future<Output = String> + 'static) -> Result {
        self.dialog = Some(Box::pin(dialog));
        self.poll_dialog()
    }

    /// This is all the executor that a dialog needs: when it ends, the waker brings `EventKind::Woken`.
    fn poll_dialog(&mut self) -> Result {
        let waker = self.window.handle().waker();
        if let Some(dialog) = &mut self.dialog
            && let Poll::Ready(outcome) = dialog.as_mut().poll(&mut Context::from_waker(&waker))
        {
            self.dialog = None;
            self.say(outcome)?;
        }
        Ok(())
    }

    fn say(&mut self, status: String) -> Result {
        self.scene.status = status;
        Ok(self.window.request_redraw()?)
    }

    fn update(&mut self, frame: &Frame<'_>) -> Result {
        self.palette.take_if(|palette| frame.close_requested(&palette.window));
        if let Some(palette) = &mut self.palette
            && let Some((name, color)) = palette.update(frame)?
        {
            self.scene.sun = color;
            self.say(format!("The sun is {name}"))?;
        }
        if self.scene.animated {
            self.scene.seconds += frame.delta().as_secs_f64();
            self.window.request_redraw()?;
        }
        Ok(())
    }
}
