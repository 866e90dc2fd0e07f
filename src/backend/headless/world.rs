//! The simulated window system: its clock, its script of input, and its windows.

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use dpi::{PhysicalPosition, PhysicalSize};
use keyboard_types::Code;
use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle};

use super::keyboard;
use crate::backend::{Backend, Bell, NativeWindow, Platform};
use crate::input::Stroke;
use crate::link::{Awaited, Link, Wish};
use crate::sync::Unpoisoned;
use crate::{
    Capability, Cursor, Error, EventKind, Fullscreen, Grab, Key, KeyEvent, Modifiers, Monitor, MonitorId,
    Result, Theme, Time, VideoMode, WindowId, WindowOptions,
};

const MONITOR: MonitorId = MonitorId(1);
const SCREEN: PhysicalSize<u32> = PhysicalSize::new(1920, 1080);
const REFRESH_RATE: f64 = 60.0;

/// Long enough for another thread to have its turn on a busy machine, and short enough for a test to fail.
const DEFAULT_PATIENCE: Duration = Duration::from_secs(1);

/// How many commands that others have caused are served in the same turn. A closure may post itself for ever.
const MAX_FOLLOW_UPS: usize = 1_000;

/// What the [`Headless`](super::Headless) desktop has been told about one window.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HeadlessWindow {
    /// Which window.
    pub id: WindowId,
    /// Its title.
    pub title: String,
    /// Whether it is shown.
    pub visible: bool,
    /// The cursor in effect.
    pub cursor: Cursor,
    /// The grab in effect, which is [`Grab::Free`] while the window is not in use.
    pub grab: Grab,
    /// Whether text input is on.
    pub text_input: bool,
    /// Whether text input may use the IME.
    pub text_uses_ime: bool,
    /// The caret area, once one has been set.
    pub caret_area: Option<(PhysicalPosition<f64>, PhysicalSize<f64>)>,
    /// Whether it lets the pointer through.
    pub click_through: bool,
    /// Whether it keeps the screen awake.
    pub keeps_awake: bool,
    /// The size to return to from being maximised or fullscreen.
    restored_size: Option<PhysicalSize<u32>>,
}

pub(super) enum Happening {
    Event(EventKind),
    Key(Code, bool),
}

#[derive(Default)]
struct Desk {
    windows: BTreeMap<WindowId, HeadlessWindow>,
    /// In order of time.
    script: VecDeque<(Time, WindowId, Happening)>,
    focus: Option<WindowId>,
    patience: Option<Duration>,
    /// Some thread is acting as the event thread.
    serving: bool,
}

#[derive(Clone, Default)]
pub(super) struct World {
    nanos: Arc<AtomicU64>,
    desk: Arc<Mutex<Desk>>,
}

impl World {
    fn desk(&self) -> MutexGuard<'_, Desk> {
        self.desk.lock().unpoisoned()
    }

    pub(super) fn set_patience(&self, patience: Duration) {
        self.desk().patience = Some(patience);
    }

    pub(super) fn windows(&self, link: &Link) -> Vec<HeadlessWindow> {
        self.serve(link);
        self.desk().windows.values().cloned().collect()
    }

    pub(super) fn schedule(&self, link: &Link, time: Time, id: WindowId, happening: Happening) {
        let mut desk = self.desk();
        let place = desk.script.partition_point(|(other, ..)| *other <= time);
        desk.script.insert(place, (time, id, happening));
        drop(desk);
        self.advance_to(link, self.now());
    }

    pub(super) fn advance_to(&self, link: &Link, time: Time) {
        let due = || self.desk().script.pop_front_if(|(due, ..)| *due <= time);
        while let Some((due, id, happening)) = due() {
            self.set_clock(due);
            Visit { world: self, link }.play(id, happening);
        }
        self.set_clock(time);
    }

    fn set_clock(&self, time: Time) {
        self.nanos.fetch_max(time.since_start().as_nanos() as u64, Ordering::SeqCst);
    }

    /// Serves the commands, unless that is being done already. Says whether there were any, and now are none.
    fn serve(&self, link: &Link) -> bool {
        if std::mem::replace(&mut self.desk().serving, true) {
            return false;
        }
        let (mut served, turn) = (0, link.commands_waiting() + MAX_FOLLOW_UPS);
        let finished = link.serve(&Visit { world: self, link }, || {
            served += 1;
            served == turn
        });
        self.desk().serving = false;
        served > 0 && finished
    }

    /// Gives other threads real time to ring. Says whether they did.
    fn await_others(&self, bell: &Bell) -> bool {
        let deadline = Time::now() + self.desk().patience.unwrap_or(DEFAULT_PATIENCE);
        while !bell.wait(Some(deadline)) {
            if Time::now() >= deadline {
                return false;
            }
        }
        true
    }
}

impl Backend for World {
    fn supports(&self, capability: Capability) -> bool {
        !matches!(
            capability,
            Capability::Kick
                | Capability::MessageHook
                | Capability::SynchronizedResize
                | Capability::Animator
        )
    }

    /// The app's thread stands in for the event thread.
    fn ring(&self, link: &Link, _away: bool) {
        link.app_bell.ring();
    }

    fn enter(&self, link: &Link, visit: &mut dyn FnMut(&dyn Platform)) {
        self.serve(link);
        visit(&Visit { world: self, link });
    }

    fn before_frame(&self, link: &Link) {
        self.serve(link);
    }

    fn is_real(&self) -> bool {
        false
    }

    fn now(&self) -> Time {
        Time::ZERO + Duration::from_nanos(self.nanos.load(Ordering::SeqCst))
    }

    fn sleep(&self, link: &Link, bell: &Bell, awaited: Awaited, until: Option<Time>) -> Result<()> {
        // A render thread works in real time, and must not be found late by a clock that jumps.
        if self.serve(link) || (awaited == Awaited::Room && self.await_others(bell)) {
            return Ok(());
        }
        let scripted = self.desk().script.front().map(|(time, ..)| *time);
        match scripted.into_iter().chain(until).min() {
            Some(next) => self.advance_to(link, next),
            None if self.await_others(bell) => {}
            None => return Err(Error::EndlessWait),
        }
        Ok(())
    }
}

impl HasDisplayHandle for World {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        Err(HandleError::NotSupported)
    }
}

struct NoHandle;

impl NativeWindow for NoHandle {}

impl HasWindowHandle for NoHandle {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        Err(HandleError::NotSupported)
    }
}

/// A thread's turn as the event thread.
struct Visit<'a> {
    world: &'a World,
    link: &'a Link,
}

impl Visit<'_> {
    fn play(&self, id: WindowId, happening: Happening) {
        match happening {
            Happening::Key(code, pressed) => self.key(id, code, pressed),
            Happening::Event(EventKind::Focused(focused)) => self.focus(id, focused),
            Happening::Event(EventKind::SessionEnding) => _ = self.link.announce_session_end(),
            Happening::Event(EventKind::Woken) => self.link.wake(),
            Happening::Event(EventKind::Gamepad(pad, fact)) => self.link.report_gamepad(pad, fact),
            Happening::Event(event) => self.link.report(id, event),
        }
    }

    fn key(&self, id: WindowId, code: Code, pressed: bool) {
        let modifiers = self.link.modifiers();
        let key = keyboard::meaning(code, modifiers.contains(Modifiers::SHIFT));
        let stroke = match key {
            Key::Character(typed) if pressed && !modifiers.contains(Modifiers::CONTROL) => {
                Some(Stroke::Character(typed))
            }
            _ => None,
        };
        self.link.report_typing(id, Some(KeyEvent::new(code, key, pressed)), stroke);
    }

    fn focus(&self, id: WindowId, focused: bool) {
        let mut desk = self.world.desk();
        let loser = if focused { desk.focus.replace(id) } else { desk.focus.take_if(|focus| *focus == id) };
        drop(desk);
        if let Some(loser) = loser.filter(|loser| !focused || *loser != id) {
            self.link.report(loser, EventKind::Focused(false));
        }
        self.link.report(id, EventKind::Focused(focused));
    }

    fn edit<T>(&self, id: WindowId, change: impl FnOnce(&mut HeadlessWindow) -> T) -> Option<T> {
        self.world.desk().windows.get_mut(&id).map(change)
    }

    fn resize(&self, id: WindowId, size: PhysicalSize<u32>) {
        self.link.report(id, EventKind::Resized { size, scale: self.link.window_state(id).scale });
    }

    fn show(&self, id: WindowId, visible: bool) {
        if self.edit(id, |window| std::mem::replace(&mut window.visible, visible)) != Some(visible) {
            self.focus(id, visible);
        }
    }

    /// Reports that the window is maximised or fullscreen, or not, and the size that follows.
    fn enlarge(&self, id: WindowId, change: EventKind, screen: PhysicalSize<u32>) {
        self.link.report(id, change);
        let state = self.link.window_state(id);
        let size = self.edit(id, |window| {
            let restored = *window.restored_size.get_or_insert(state.size);
            if state.maximized || state.fullscreen {
                screen
            } else {
                window.restored_size.take().unwrap_or(restored)
            }
        });
        self.resize(id, size.unwrap_or(state.size));
    }
}

impl Platform for Visit<'_> {
    fn create_window(&self, id: WindowId, options: &WindowOptions) -> Result<Box<dyn NativeWindow>> {
        let window = HeadlessWindow {
            id,
            title: options.title.clone(),
            visible: false,
            cursor: Cursor::default(),
            grab: Grab::Free,
            text_input: false,
            text_uses_ime: true,
            caret_area: None,
            click_through: false,
            keeps_awake: false,
            restored_size: None,
        };
        self.world.desk().windows.insert(id, window);
        self.resize(id, options.size.to_physical(1.0));
        self.link.report(id, EventKind::Moved(options.position.unwrap_or_default()));
        self.link.report(id, EventKind::EnteredMonitor(MONITOR));
        self.link.report(id, EventKind::RefreshRateChanged(REFRESH_RATE));
        self.link.report(id, EventKind::ThemeChanged(Theme::Light));
        Ok(Box::new(NoHandle))
    }

    fn apply(&self, id: WindowId, wish: Wish) {
        match wish {
            Wish::Title(title) => _ = self.edit(id, |window| window.title = title),
            Wish::Size(size) => self.resize(id, size.to_physical(self.link.window_state(id).scale)),
            Wish::Position(position) => self.link.report(id, EventKind::Moved(position)),
            Wish::Visible(visible) => self.show(id, visible),
            Wish::Minimized(minimized) => {
                self.link.report(id, EventKind::Minimized(minimized));
                self.focus(id, !minimized);
            }
            Wish::Maximized(maximized) => self.enlarge(id, EventKind::Maximized(maximized), SCREEN),
            Wish::Fullscreen(Some(Fullscreen::Exclusive(_, mode))) => {
                self.enlarge(id, EventKind::Fullscreen(true), mode.size)
            }
            Wish::Fullscreen(wish) => self.enlarge(id, EventKind::Fullscreen(wish.is_some()), SCREEN),
            Wish::Theme(theme) => {
                self.link.report(id, EventKind::ThemeChanged(theme.unwrap_or(Theme::Light)))
            }
            Wish::ClickThrough(through) => _ = self.edit(id, |window| window.click_through = through),
            Wish::KeepAwake(awake) => _ = self.edit(id, |window| window.keeps_awake = awake),
            Wish::Focus => self.focus(id, true),
            Wish::Close => self.show(id, false),
            Wish::Cursor(cursor) => _ = self.edit(id, |window| window.cursor = cursor),
            Wish::Grab(grab) => _ = self.edit(id, |window| window.grab = grab),
            Wish::Warp(position) => self.link.report(id, EventKind::PointerMoved(position)),
            Wish::TextInput(on) => _ = self.edit(id, |window| window.text_input = on),
            Wish::TextUsesIme(allowed) => _ = self.edit(id, |window| window.text_uses_ime = allowed),
            Wish::Caret(position, size) => {
                let scale = self.link.window_state(id).scale;
                let area = (position.to_physical(scale), size.to_physical(scale));
                self.edit(id, |window| window.caret_area = Some(area));
            }
            // These show only to a user.
            _ => {}
        }
    }

    fn destroy_window(&self, id: WindowId) {
        self.world.desk().windows.remove(&id);
    }

    fn monitors(&self) -> Vec<Monitor> {
        vec![Monitor {
            id: MONITOR,
            name: "headless".into(),
            position: PhysicalPosition::default(),
            size: SCREEN,
            scale: 1.0,
            refresh_rate: Some(REFRESH_RATE),
            work_area: Some((PhysicalPosition::default(), SCREEN)),
            modes: [SCREEN, PhysicalSize::new(1280, 720)]
                .map(|size| VideoMode { size, refresh_rate: REFRESH_RATE })
                .into(),
            primary: true,
        }]
    }

    fn key_label(&self, code: Code) -> Option<String> {
        keyboard::label(code)
    }

    fn stop(&self) {
        self.link.disconnect("the app has ended");
    }
}
