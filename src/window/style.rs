//! The calls of a [`Window`] that concern its frame, its looks and its place among other windows.

use dpi::{PhysicalPosition, PhysicalSize, Size};

use super::options::{check_area, check_ratio};
use super::parts::SizeLimits;
use crate::error::require;
use crate::link::{WindowState, Wish};
use crate::{Capability, Fullscreen, HitRegion, Image, MonitorId, Result, Theme, Window, WindowPart};

/// Each is tested at every move of the pointer. No title bar has anywhere near this many.
const MAX_REGIONS: usize = 256;

impl Window {
    /// The top left corner of the content on the desktop. `None` without [`Capability::WindowPosition`].
    pub fn content_position(&self) -> Option<PhysicalPosition<i32>> {
        let WindowState { position, inset, .. } = self.state();
        position.map(|frame| PhysicalPosition::new(frame.x + inset.x, frame.y + inset.y))
    }

    /// The size of the window with its title bar and border.
    pub fn outer_size(&self) -> PhysicalSize<u32> {
        let WindowState { size, margin, .. } = self.state();
        PhysicalSize::new(size.width + margin.width, size.height + margin.height)
    }

    /// Lets the pointer through to whatever lies behind the window, as an overlay needs. A
    /// [grab](Self::set_grab) is lifted meanwhile.
    pub fn set_click_through(&self, click_through: bool) -> Result<()> {
        self.link().set_click_through(self.id(), click_through)
    }

    /// Limits the size of the content, for the user and for [`set_size`](Self::set_size). A window that
    /// is outside the limits is brought within them.
    ///
    /// # Errors
    /// [`InvalidArgument`](crate::Error::InvalidArgument) if the minimum is above the maximum, or either
    /// is a size that a window cannot have.
    pub fn set_size_limits(&self, min: Option<Size>, max: Option<Size>) -> Result<()> {
        let limits = SizeLimits { min, max };
        limits.check(self.scale())?;
        self.link().set_size_limits(self.id(), limits)
    }

    /// Keeps this ratio of width to height while the user resizes. Needs [`Capability::AspectRatio`].
    ///
    /// # Errors
    /// [`InvalidArgument`](crate::Error::InvalidArgument) unless it is from 0.01 to 100.
    pub fn set_aspect_ratio(&self, ratio: Option<f64>) -> Result<()> {
        self.handle().require(Capability::AspectRatio)?;
        ratio.into_iter().try_for_each(check_ratio)?;
        self.wish(Wish::AspectRatio(ratio))
    }

    /// Whether the user can resize and maximise the window. The app always can.
    pub fn set_resizable(&self, resizable: bool) -> Result<()> {
        self.link().set_resizable(self.id(), resizable)
    }

    /// Whether the system draws a title bar and border. The content keeps its size. Without them, the
    /// outer six logical pixels of a resizable window resize it.
    pub fn set_decorated(&self, decorated: bool) -> Result<()> {
        self.link().set_decorated(self.id(), decorated)
    }

    /// Declares which parts of the content are a title bar of your own. The system then moves, snaps and
    /// maximises the window without asking the app, so that works even while the app hangs. Later regions
    /// lie on top of earlier ones.
    ///
    /// The three buttons act by themselves, and still report the pointer so that you can draw them lit.
    ///
    /// # Errors
    /// [`InvalidArgument`](crate::Error::InvalidArgument) for over 256 regions, or one that is no area.
    pub fn set_hit_regions(&self, regions: &[HitRegion]) -> Result<()> {
        require!(
            regions.len() <= MAX_REGIONS,
            "{} hit regions are over the limit of {MAX_REGIONS}",
            regions.len()
        );
        regions.iter().try_for_each(|region| check_area(region.position, region.size))?;
        self.link().set_hit_regions(self.id(), regions)
    }

    /// Hands the left button, which must be down, to the system as a drag of the title or of an edge.
    /// This is for toolkits that decide only after the press; regions are a frame quicker.
    ///
    /// # Errors
    /// [`InvalidArgument`](crate::Error::InvalidArgument) for any other part.
    pub fn begin_drag(&self, part: WindowPart) -> Result<()> {
        match part {
            WindowPart::Title => self.wish(Wish::Drag(None)),
            WindowPart::Edge(edge) => self.wish(Wish::Drag(Some(edge))),
            _ => Err(crate::Error::InvalidArgument(format!(
                "{part:?} cannot be dragged; the title and edges can"
            ))),
        }
    }

    /// Keeps the window above ordinary ones. Needs [`Capability::AlwaysOnTop`].
    pub fn set_always_on_top(&self, on_top: bool) -> Result<()> {
        self.handle().require(Capability::AlwaysOnTop)?;
        self.wish(Wish::AlwaysOnTop(on_top))
    }

    /// Sets the picture in the title bar and task bar. Needs [`Capability::Icon`]; elsewhere the icon
    /// belongs to the installed application.
    pub fn set_icon(&self, icon: Option<Image>) -> Result<()> {
        self.handle().require(Capability::Icon)?;
        self.wish(Wish::Icon(icon))
    }

    /// Has the task bar or dock signal this window until it gets the focus.
    pub fn request_attention(&self) -> Result<()> {
        self.wish(Wish::Attention)
    }

    /// Makes the frame light or dark, or with `None` lets it follow the system, which is the default.
    pub fn set_theme(&self, theme: Option<Theme>) -> Result<()> {
        self.wish(Wish::Theme(theme))
    }

    /// The theme in effect. `None` if none was set and there is no [`Capability::SystemTheme`].
    pub fn theme(&self) -> Option<Theme> {
        self.state().theme
    }

    /// Fills a monitor, or with `None` returns the window and the monitor to how they were. On Windows an
    /// exclusive mode is also given back while the window lacks the focus. A window that has used
    /// one leaves fullscreen when the [`App`](crate::App) is dropped, so that no mode outlives the program.
    ///
    /// # Errors
    /// [`InvalidArgument`](crate::Error::InvalidArgument) if the monitor is gone or has no such mode, or
    /// for a mode once the app is dropped. If the system refuses later,
    /// [`EventKind::Refused`](crate::EventKind::Refused) says so. Either way the window stays as it was.
    pub fn set_fullscreen(&self, fullscreen: Option<Fullscreen>) -> Result<()> {
        if let Some(Fullscreen::Exclusive(..)) = fullscreen {
            self.handle().require(Capability::ExclusiveFullscreen)?;
        }
        self.link().set_fullscreen(self.id(), fullscreen)
    }

    /// Whether it fills a monitor.
    pub fn is_fullscreen(&self) -> bool {
        self.state().fullscreen
    }

    /// The monitor that has most of the window, once the system has said.
    pub fn monitor(&self) -> Option<MonitorId> {
        self.state().monitor
    }

    /// Keeps the screen from dimming and the saver from starting while the window is showing, as a game
    /// played with a gamepad needs. Needs [`Capability::KeepAwake`].
    pub fn set_keep_awake(&self, keep_awake: bool) -> Result<()> {
        self.handle().require(Capability::KeepAwake)?;
        self.link().set_keep_awake(self.id(), keep_awake)
    }
}
