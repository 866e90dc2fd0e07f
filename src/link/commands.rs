//! The way down: work for the event thread, in order, behind a doorbell that rings at most once.

use std::collections::VecDeque;
use std::mem;
use std::time::Duration;

use dpi::{PhysicalPosition, Position, Size};

use super::Link;
use crate::backend::Platform;
use crate::window::SizeLimits;
use crate::{Cursor, Edge, Error, Fullscreen, Grab, Image, Result, Theme, WindowId};

/// Wishes merge and windows are finite, so only closures can pile up. This many mean a stuck thread.
const MAX_COMMANDS: usize = 100_000;

/// How long commands may run before waiting input, which a flood of them would starve, gets its turn.
pub(crate) const COMMAND_TURN: Duration = Duration::from_millis(2);

/// One change to a window, already checked.
#[derive(Clone, Debug)]
pub(crate) enum Wish {
    Title(String),
    Size(Size),
    Position(PhysicalPosition<i32>),
    Visible(bool),
    Minimized(bool),
    Maximized(bool),
    Focus,
    SizeLimits(SizeLimits),
    AspectRatio(Option<f64>),
    Resizable(bool),
    Decorated(bool),
    AlwaysOnTop(bool),
    ClickThrough(bool),
    Icon(Option<Image>),
    Attention,
    Theme(Option<Theme>),
    Fullscreen(Option<Fullscreen>),
    KeepAwake(bool),
    /// Hand the left button to the system, to drag this edge or else the title.
    Drag(Option<Edge>),
    /// Open the window's menu at this point of the content.
    #[cfg_attr(windows, expect(dead_code, reason = "Windows opens it without being asked"))]
    Menu(PhysicalPosition<f64>),
    /// Hide the window for good, and end any drag or menu on it.
    Close,
    Cursor(Cursor),
    Grab(Grab),
    Warp(PhysicalPosition<f64>),
    RawMotion(bool),
    TextInput(bool),
    TextUsesIme(bool),
    Caret(Position, Size),
}

impl Wish {
    /// Joins the end of `wishes`, in place of any of its kind.
    pub(crate) fn supersede(self, wishes: &mut Vec<Self>) {
        wishes.retain(|earlier| mem::discriminant(earlier) != mem::discriminant(&self));
        wishes.push(self);
    }
}

pub(super) type Job = Box<dyn FnOnce(&dyn Platform) + Send>;

pub(super) enum Command {
    /// Stands for all of a window's wishes, however often they change before their turn.
    Wishes(WindowId),
    Destroy(WindowId),
    Run(Job),
    Stop,
}

#[derive(Default)]
pub(super) struct Commands {
    queue: VecDeque<Command>,
    /// A ring is on its way to the event thread.
    rung: bool,
    ring_due: bool,
    closed: bool,
}

impl Commands {
    pub(super) fn push(&mut self, command: Command) {
        if !self.closed {
            self.queue.push_back(command);
            self.ring_due |= !mem::replace(&mut self.rung, true);
        }
    }

    /// Rings even if a ring is on its way, because that one may be stuck behind a modal loop.
    pub(super) fn ring_again(&mut self) {
        self.ring_due |= !self.queue.is_empty();
    }

    pub(super) fn take_ring(&mut self) -> bool {
        mem::take(&mut self.ring_due)
    }

    pub(super) fn close(&mut self) -> VecDeque<Command> {
        self.closed = true;
        mem::take(&mut self.queue)
    }
}

impl Link {
    pub(super) fn submit(&self, job: Job) -> Result<()> {
        // A refused job may own a window, so it is dropped out here, after the lock is released.
        let mut job = Some(job);
        self.update(|state| match &state.failure {
            Some(failure) => Err(failure.clone()),
            None if state.commands.queue.len() >= MAX_COMMANDS => Err(Error::Unresponsive),
            None => {
                job.take().into_iter().for_each(|job| state.commands.push(Command::Run(job)));
                Ok(())
            }
        })
    }

    pub(crate) fn commands_waiting(&self) -> usize {
        self.read(|state| state.commands.queue.len())
    }

    /// Asks the event thread to end, after the commands before this one.
    pub(crate) fn stop(&self) {
        self.update(|state| state.commands.push(Command::Stop));
    }

    /// Event thread: the doorbell rang. Serves commands until there are none, or until `enough` says so;
    /// in that case it returns `false`, and the caller must come back without being rung.
    ///
    /// A command may enter a modal loop, from which this is called again.
    pub(crate) fn serve(&self, platform: &dyn Platform, mut enough: impl FnMut() -> bool) -> bool {
        self.update(|state| state.commands.rung = false);
        while let Some(command) = self.update(|state| state.commands.queue.pop_front()) {
            match command {
                Command::Wishes(id) => self.apply_wishes(platform, id),
                Command::Destroy(id) => {
                    // Its last wishes may have been put behind this command.
                    self.apply_wishes(platform, id);
                    self.update(|state| state.forget(id));
                    platform.destroy_window(id);
                }
                Command::Run(job) => _ = self.run_hook(|| job(platform)),
                Command::Stop => platform.stop(),
            }
            if enough() {
                return self.commands_waiting() == 0;
            }
        }
        true
    }

    /// Event thread: hands a window's wishes to the platform, oldest first.
    pub(super) fn apply_wishes(&self, platform: &dyn Platform, id: WindowId) {
        // One at a time, since applying one may serve newer ones, which must win. Those made meanwhile
        // go to the back of the queue, so that a stream of them cannot hold the thread.
        let count = self.read(|state| state.windows.get(&id).map_or(0, |window| window.wishes.len()));
        for left in (0..count).rev() {
            let wish = self.update(|state| {
                let wishes = &mut state.windows.get_mut(&id)?.wishes;
                let wish = (!wishes.is_empty()).then(|| wishes.remove(0));
                if left == 0 && !wishes.is_empty() {
                    state.commands.push(Command::Wishes(id));
                }
                wish
            });
            match wish {
                Some(wish @ Wish::TextInput(on)) => {
                    platform.apply(id, wish);
                    self.text_input_applied(platform, id, on);
                }
                Some(wish) => platform.apply(id, wish),
                None => return,
            }
        }
    }
}
