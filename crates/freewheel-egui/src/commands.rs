//! egui's viewport commands.

use egui::{
    CursorGrab, Event, IMEPurpose, ResizeDirection, SystemTheme, UserAttentionType, ViewportCommand,
    WindowLevel,
};
use freewheel::dpi::Size;
use freewheel::{Capability, Edge, Fullscreen, Grab, Monitor, Result, Theme, WindowPart};

use crate::viewport::Viewport;
use crate::{builder, log_failure, log_missing};

impl Viewport {
    pub(crate) fn command(&mut self, command: ViewportCommand, zoom: f32, monitors: &[Monitor]) {
        if let Err(error) = self.try_command(&command, zoom, monitors) {
            log_failure::<()>(&format!("carry out {command:?}"), Err(error));
        }
    }

    fn try_command(&mut self, command: &ViewportCommand, zoom: f32, monitors: &[Monitor]) -> Result<()> {
        use ViewportCommand as Command;
        let (window, pixels_per_point) = (self.window.clone(), self.pixels_per_point(zoom));
        match *command {
            Command::Close => {
                self.close_requested = true;
                self.run_next_frame();
            }
            Command::RequestPaintWhileHidden => self.run_next_frame(),
            Command::Title(ref title) => {
                window.set_title(title)?;
                self.title.clone_from(title);
            }
            Command::Icon(ref icon) => window.set_icon(builder::icon(icon.as_deref())?)?,
            Command::Visible(visible) => window.set_visible(visible)?,
            Command::OuterPosition(points) => {
                window.set_position(builder::position(points, pixels_per_point).cast())?
            }
            Command::InnerSize(points) => window.set_size(builder::size(points, zoom))?,
            Command::MinInnerSize(points) => self.set_limits(builder::limit(points, zoom), self.limits.1)?,
            Command::MaxInnerSize(points) => self.set_limits(self.limits.0, builder::limit(points, zoom))?,
            Command::StartDrag => window.begin_drag(WindowPart::Title)?,
            Command::BeginResize(direction) => window.begin_drag(WindowPart::Edge(edge(direction)))?,
            Command::Resizable(resizable) => window.set_resizable(resizable)?,
            Command::Decorations(decorated) => window.set_decorated(decorated)?,
            Command::Minimized(minimized) => window.set_minimized(minimized)?,
            Command::Maximized(maximized) => window.set_maximized(maximized)?,
            Command::Fullscreen(on) => window.set_fullscreen(on.then_some(Fullscreen::Borderless(None)))?,
            Command::SetMonitor(index) => window.set_fullscreen(Some(builder::fill(monitors, index)?))?,
            Command::MousePassthrough(through) => window.set_click_through(through)?,
            Command::WindowLevel(WindowLevel::AlwaysOnTop) => window.set_always_on_top(true)?,
            Command::WindowLevel(WindowLevel::Normal) => {
                if window.handle().supports(Capability::AlwaysOnTop) {
                    window.set_always_on_top(false)?;
                }
            }
            Command::Focus => window.request_focus()?,
            Command::RequestUserAttention(UserAttentionType::Critical | UserAttentionType::Informational) => {
                window.request_attention()?;
            }
            Command::SetTheme(theme) => {
                let theme = own_theme(theme);
                window.set_theme(theme)?;
                self.has_own_theme = theme.is_some();
            }
            Command::IMEAllowed(on) => self.set_text_input(on)?,
            Command::IMERect(points) => self.set_caret(points * pixels_per_point)?,
            Command::CursorPosition(points) => {
                window.warp_cursor(builder::position(points, pixels_per_point))?
            }
            Command::CursorGrab(CursorGrab::None) => window.set_grab(Grab::Free)?,
            Command::CursorGrab(CursorGrab::Confined) => window.set_grab(Grab::Confined)?,
            Command::CursorGrab(CursorGrab::Locked) => window.set_grab(Grab::Locked)?,
            Command::CursorVisible(visible) => self.cursor.set_visible(&window, visible)?,
            // Sending a command requests a repaint, and that pass takes these.
            Command::Screenshot(ref callback) => self.screenshots.push(callback.clone()),
            Command::RequestCut => self.inbox.add(Event::Cut),
            Command::RequestCopy => self.inbox.add(Event::Copy),
            Command::RequestPaste => self.inbox.add_paste(),
            // Whoever closes the root looks for this.
            Command::CancelClose => {}
            // A window is like this already.
            Command::ResizeIncrements(None)
            | Command::EnableButtons { close: true, minimized: true, maximize: true }
            | Command::IMEPurpose(IMEPurpose::Normal)
            | Command::ContentProtected(false) => {}
            Command::Transparent(_)
            | Command::ResizeIncrements(_)
            | Command::EnableButtons { .. }
            | Command::WindowLevel(WindowLevel::AlwaysOnBottom)
            | Command::RequestUserAttention(UserAttentionType::Reset)
            | Command::IMEPurpose(_)
            | Command::ContentProtected(_) => log_missing(command),
        }
        Ok(())
    }

    fn run_next_frame(&mut self) {
        self.must_run = true;
        self.window.handle().wake();
    }

    /// Limits that contradict each other are kept for later, since the other one is often the next command.
    fn set_limits(&mut self, min: Option<Size>, max: Option<Size>) -> Result<()> {
        self.limits = (min, max);
        self.window.set_size_limits(min, max)
    }
}

fn own_theme(theme: SystemTheme) -> Option<Theme> {
    match theme {
        SystemTheme::SystemDefault => None,
        SystemTheme::Light => Some(Theme::Light),
        SystemTheme::Dark => Some(Theme::Dark),
    }
}

fn edge(direction: ResizeDirection) -> Edge {
    match direction {
        ResizeDirection::North => Edge::Top,
        ResizeDirection::South => Edge::Bottom,
        ResizeDirection::East => Edge::Right,
        ResizeDirection::West => Edge::Left,
        ResizeDirection::NorthEast => Edge::TopRight,
        ResizeDirection::SouthEast => Edge::BottomRight,
        ResizeDirection::NorthWest => Edge::TopLeft,
        ResizeDirection::SouthWest => Edge::BottomLeft,
    }
}
