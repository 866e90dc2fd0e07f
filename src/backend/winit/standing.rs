//! Whether a window is minimised, maximised, fullscreen or on top.
//!
//! The user changes these as well as the app, and an X11 window manager forgets them when the window is
//! hidden. So what stands is whichever came last, the app's wish or a change that was seen.

use std::mem::replace;
use std::ops::Range;
use std::time::{Duration, Instant};

use winit::window::{self, WindowLevel};

use super::monitor;
use super::pane::Pane;
use crate::link::Wish;
use crate::{EventKind, Fullscreen, MonitorId};

/// Out of fullscreen for this long, a window is not merely between two wishes of ours.
const PATIENCE: Duration = Duration::from_millis(500);

/// A wish that is still unanswered this long after it was made is repeated. The app needs to draw meanwhile.
const INSISTENCE: Range<Duration> = Duration::from_millis(100)..Duration::from_secs(3);

#[derive(Default)]
pub(super) struct Standing {
    on_top: bool,
    maximized: bool,
    fullscreen: Option<Fullscreen>,
    seen_maximized: bool,
    seen_fullscreen: bool,
    /// When the window left fullscreen without our asking.
    left: Option<Instant>,
    /// When we made a wish that a compositor has yet to answer.
    asked: Option<Instant>,
}

impl Standing {
    pub(super) fn is_unsettled(&self) -> bool {
        self.left.is_some() || self.asked.is_some()
    }

    fn is_as_wished(&self) -> bool {
        self.seen_fullscreen == self.fullscreen.is_some()
            && (self.seen_fullscreen || self.seen_maximized == self.maximized)
    }
}

impl Pane {
    pub(super) fn is_enlarged(&self) -> bool {
        self.standing.seen_maximized || self.standing.seen_fullscreen
    }

    pub(super) fn review_state(&mut self) {
        if !self.is_shown() {
            return;
        }
        if let Some(minimized) = self.window.is_minimized() {
            if minimized {
                self.end_dragging();
            }
            self.report(EventKind::Minimized(minimized));
        }
        let (maximized, fullscreen) = (self.window.is_maximized(), self.system.is_fullscreen(&self.window));
        self.report(EventKind::Maximized(maximized));
        self.report(EventKind::Fullscreen(fullscreen));

        let standing = &mut self.standing;
        if replace(&mut standing.seen_maximized, maximized) != maximized && standing.fullscreen.is_none() {
            standing.maximized = maximized;
        }
        match (replace(&mut standing.seen_fullscreen, fullscreen), fullscreen) {
            (false, true) => {
                standing.left = None;
                standing.fullscreen.get_or_insert(Fullscreen::Borderless(None));
            }
            (true, false) => standing.left = standing.fullscreen.map(|_| Instant::now()),
            _ if standing.left.is_some_and(|since| since.elapsed() >= PATIENCE) => self.accept_leaving(),
            _ => {}
        }
        if self.standing.is_as_wished() {
            self.standing.asked = None;
        }
    }

    /// weston ignores a wish for the state that a window last drew, even if it has given it another since.
    pub(super) fn insist(&mut self) {
        self.standing.asked.take_if(|since| since.elapsed() >= INSISTENCE.end);
        if !self.standing.asked.is_some_and(|since| INSISTENCE.contains(&since.elapsed())) {
            return;
        }
        match self.standing.fullscreen {
            Some(wish) => _ = self.prepare_monitor(wish).map(|how| self.window.set_fullscreen(Some(how))),
            None if self.standing.seen_fullscreen => self.ask_to_leave_fullscreen(),
            None => self.window.set_maximized(self.standing.maximized),
        }
    }

    fn expect_answer(&mut self) {
        self.standing.asked = self.system.changes_await_a_commit().then(Instant::now);
    }

    /// The window is about to be hidden. Returns the wishes that put it back as it is.
    pub(super) fn stand_down(&mut self) -> impl Iterator<Item = Wish> + use<> {
        self.review_state();
        self.accept_leaving();
        let Standing { on_top, maximized, fullscreen, .. } = self.standing;
        self.leave_fullscreen();
        self.standing = Standing { on_top, maximized, seen_maximized: maximized, ..Standing::default() };
        let fullscreen = fullscreen.is_some().then_some(Wish::Fullscreen(fullscreen));
        [on_top.then_some(Wish::AlwaysOnTop(true)), maximized.then_some(Wish::Maximized(true)), fullscreen]
            .into_iter()
            .flatten()
    }

    pub(super) fn set_always_on_top(&mut self, on_top: bool) {
        self.standing.on_top = on_top;
        self.window.set_window_level(if on_top { WindowLevel::AlwaysOnTop } else { WindowLevel::Normal });
    }

    /// In fullscreen the wish waits for its end. openbox would forget it, and weston would answer by giving
    /// the window no size, and then end the connection over the size that it keeps.
    pub(super) fn set_maximized(&mut self, maximized: bool) {
        self.standing.maximized = maximized;
        if self.standing.fullscreen.is_none() {
            self.expect_answer();
            self.window.set_maximized(maximized);
        }
    }

    pub(super) fn set_fullscreen(&mut self, wish: Option<Fullscreen>) {
        self.review_state();
        self.expect_answer();
        let Some(fullscreen) = wish else { return self.leave_fullscreen() };
        self.accept_leaving();
        match self.prepare_monitor(fullscreen) {
            Ok(how) => {
                self.replace_fullscreen(wish);
                self.window.set_fullscreen(Some(how));
            }
            Err(cause) => self.report(EventKind::Refused(format!("could not go fullscreen: {cause}"))),
        }
    }

    /// On X11 winit has to be told, or it would ignore the next wish as granted already.
    fn accept_leaving(&mut self) {
        if self.standing.left.is_some() {
            self.replace_fullscreen(None);
            if self.window.fullscreen().is_some() {
                self.window.set_fullscreen(None);
            }
            self.window.set_maximized(self.standing.maximized);
        }
    }

    fn prepare_monitor(&self, wish: Fullscreen) -> Result<window::Fullscreen, String> {
        let monitors = || self.window.available_monitors();
        let find = |id| monitors().find(|other| monitor::id(other) == id).ok_or("the monitor is gone");
        match wish {
            Fullscreen::Borderless(id) => Ok(window::Fullscreen::Borderless(id.map(find).transpose()?)),
            Fullscreen::Exclusive(id, mode) => {
                let listed =
                    monitor::modes(&find(id)?, self.system).find(|other| monitor::mode(other) == mode);
                self.system.take_mode(listed.ok_or("the monitor's mode is gone")?)
            }
        }
    }

    /// For a window that is going for good.
    pub(super) fn give_back_mode(&mut self) {
        if switched(self.standing.fullscreen).is_some() {
            self.leave_fullscreen();
        }
    }

    fn leave_fullscreen(&mut self) {
        if self.standing.fullscreen.is_some() {
            self.replace_fullscreen(None);
            self.ask_to_leave_fullscreen();
        }
    }

    /// weston answers this by giving a maximised window no size, and then ends the connection over the
    /// size that it keeps. Asking to be maximised again gets it the right one.
    fn ask_to_leave_fullscreen(&self) {
        self.system.leave_fullscreen(&self.window);
        self.window.set_maximized(self.standing.maximized);
    }

    /// Notes what stands now, and gives back the mode of a monitor that this no longer needs.
    pub(super) fn replace_fullscreen(&mut self, next: Option<Fullscreen>) {
        self.standing.left = None;
        let before = switched(replace(&mut self.standing.fullscreen, next));
        if let Some(id) = before.filter(|_| before != switched(next)) {
            self.system.give_back_mode(id);
        }
    }
}

fn switched(fullscreen: Option<Fullscreen>) -> Option<MonitorId> {
    if let Some(Fullscreen::Exclusive(id, _)) = fullscreen { Some(id) } else { None }
}
