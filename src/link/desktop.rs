//! What concerns the desktop as a whole: its monitors, and the end of the user's session.

use std::time::Duration;

use super::Link;
use crate::{EventKind, Monitor, MonitorId, VideoMode};

/// Windows puts up a screen that blames the program after five seconds.
const SAVE_TIMEOUT: Duration = Duration::from_secs(4);

/// Each window is told of a log-off. Later news is of another: an installer's request can be survived.
const SAME_LOG_OFF: Duration = Duration::from_secs(10);

/// How far the app has got with the news that the session is ending.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Session {
    #[default]
    Running,
    Announced,
    /// The current frame holds the news.
    Saving,
    /// The event thread has been let go.
    Over,
}

impl Link {
    /// Event thread: these are the monitors. With `changed`, the system says that they may be different.
    /// Their modes are slow to list and can be left out, and then those that are known still hold.
    pub(crate) fn report_monitors(&self, monitors: &[Monitor], changed: bool) {
        let now = self.now();
        self.update(|state| {
            let outline = |monitor: &Monitor| Monitor { modes: Vec::new(), ..monitor.clone() };
            let differs = |known: &[Monitor]| known.iter().map(outline).ne(monitors.iter().map(outline));
            if state.monitors.as_deref().map_or(changed, differs) {
                state.input.push_global(now, EventKind::MonitorsChanged);
            }
            let known = state.monitors.take().unwrap_or_default();
            let complete = |monitor: &Monitor| {
                let same = known.iter().find(|known| known.id == monitor.id && monitor.modes.is_empty());
                Monitor { modes: same.unwrap_or(monitor).modes.clone(), ..monitor.clone() }
            };
            state.monitors = Some(monitors.iter().map(complete).collect());
        });
    }

    pub(crate) fn known_modes(&self, id: MonitorId) -> Vec<VideoMode> {
        self.read(|state| {
            let known = state.monitors.iter().flatten().find(|monitor| monitor.id == id);
            known.map(|monitor| monitor.modes.clone()).unwrap_or_default()
        })
    }

    /// Tells the app that the session is ending. Says whether that was news.
    pub(crate) fn announce_session_end(&self) -> bool {
        let now = self.now();
        self.update(|state| {
            let news = state.session_announced.is_none_or(|then| now - then > SAME_LOG_OFF);
            if news {
                state.session_announced = Some(now);
                (state.session, state.frames.hurry) = (Session::Announced, true);
                state.input.push_global(now, EventKind::SessionEnding);
            }
            news
        })
    }

    /// Event thread: the process may be killed once this returns. So it waits until the frame that holds
    /// the news is over, or for [`SAVE_TIMEOUT`].
    pub(crate) fn end_session(&self) {
        let deadline = self.now() + SAVE_TIMEOUT;
        if self.announce_session_end() {
            self.while_away(|| {
                while self.now() < deadline && self.read(|state| state.session != Session::Over) {
                    self.event_bell.wait(Some(deadline));
                }
            });
        }
    }
}

impl super::State {
    /// Whether the event thread has been waiting for the app to save, and need wait no longer.
    pub(super) fn release_session(&mut self) -> bool {
        let released = match self.session {
            Session::Running | Session::Over => false,
            Session::Announced => self.frames.app_gone,
            Session::Saving => self.frames.app_gone || self.frames.ended,
        };
        if released {
            self.session = Session::Over;
        }
        released
    }
}
