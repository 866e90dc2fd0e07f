//! An app with one focused window, a user, and a log of all that arrives.

use std::collections::HashSet;
use std::num::NonZeroU32;
use std::time::Duration;

use freewheel::raw_window_handle::HasDisplayHandle;
use freewheel::{
    App, Button, Code, Control, Frame, Headless, LogicalSize, Pace, PhysicalSize, Time, Window, WindowId,
    WindowOptions,
};
use freewheel_rig as rig;

use super::Log;
use super::user::User;

type Canvas = softbuffer::Surface<Window, Window>;

/// The size of a private desktop.
const SCREEN: (i32, i32) = (1600, 1000);

pub struct Stage {
    pub window: Window,
    /// What has arrived since the stage was set, or since the test cleared it.
    pub log: Log,
    /// The windows that each frame draws, without which Wayland would not show them.
    drawn: Vec<(Window, Option<Canvas>)>,
    held: HashSet<Control>,
    latest: Time,
    pub app: App,
    user: User,
}

impl Stage {
    /// A key that no test needs for anything else.
    pub const MARK: Code = Code::F9;

    pub fn headless() -> Self {
        let (app, desktop) = Headless::start().unwrap();
        Self::set(app, User::Headless { desktop, pointer: Default::default() })
    }

    pub fn native() -> Self {
        let user = User::Native(rig::Desktop::take());
        Self::set(App::new().unwrap(), user)
    }

    pub fn options(title: &str) -> WindowOptions {
        WindowOptions::new(format!("freewheel {title}")).size(LogicalSize::new(400, 300))
    }

    fn set(app: App, user: User) -> Self {
        app.handle().set_pace(Pace::Rate(200.0)).unwrap();
        let window = app.create_window(Self::options("stage")).unwrap();
        let (log, drawn, held) = Default::default();
        let mut stage = Self { window: window.clone(), log, drawn, held, latest: Time::ZERO, app, user };
        stage.adopt(&window);
        stage.log.0.clear();
        stage
    }

    pub fn is_headless(&self) -> bool {
        matches!(self.user, User::Headless { .. })
    }

    /// The real desktop, for what only it can do.
    pub fn desktop(&self) -> &rig::Desktop {
        match &self.user {
            User::Native(desktop) => desktop,
            User::Headless { .. } => panic!("this test needs a real desktop"),
        }
    }

    /// Opens another window, which takes the focus.
    pub fn open(&mut self, title: &str) -> Window {
        let window = self.app.create_window(Self::options(title)).unwrap();
        self.adopt(&window);
        window
    }

    /// Draws a window from now on, and waits until it has the focus.
    pub fn adopt(&mut self, window: &Window) {
        let canvas = (!self.is_headless()).then(|| {
            Canvas::new(&softbuffer::Context::new(window.clone()).unwrap(), window.clone()).unwrap()
        });
        self.drawn.push((window.clone(), canvas));
        self.until_focused(window);
    }

    /// Destroys a window from [`open`](Self::open), and waits until the first has the focus again.
    pub fn dismiss(&mut self, window: Window) {
        self.drawn.retain(|(other, _)| *other != window);
        drop(window);
        let first = self.window.clone();
        // Where the app cannot ask, the desktop hands the focus back by itself.
        _ = first.request_focus();
        self.until_focused(&first);
    }

    fn until_focused(&mut self, window: &Window) {
        self.until("the window has the focus", |_| window.is_focused());
        self.frame();
    }

    /// Runs a frame, checks what holds of every frame, and lets `look` see it.
    pub fn frame_with<T>(&mut self, look: impl FnOnce(&Frame<'_>) -> T) -> T {
        let frame = self.app.next_frame().unwrap();
        for event in frame.events() {
            assert!(
                self.latest <= event.time && event.time <= frame.time().start,
                "{event:?} is out of order"
            );
            self.latest = event.time;
        }
        let news = Log(frame.events().to_vec());
        for (control, pressed) in news.changes() {
            let balanced = if pressed { self.held.insert(control) } else { self.held.remove(&control) };
            assert!(balanced, "{control:?} changed to what it was already");
        }
        assert_eq!(frame.input().all_held().iter().copied().collect::<HashSet<_>>(), self.held);
        self.log.0.extend(news.0);

        let seen = look(&frame);
        for (window, canvas) in &mut self.drawn {
            if let Some(drawable) = frame.drawable(window) {
                canvas.iter_mut().for_each(|canvas| paint(canvas, drawable.size(), window.id()));
                drawable.presented();
            }
        }
        seen
    }

    pub fn frame(&mut self) {
        self.frame_with(|_| ());
    }

    /// Runs frames until the log satisfies `done`.
    #[track_caller]
    pub fn until(&mut self, what: &str, mut done: impl FnMut(&Log) -> bool) {
        let deadline = self.app.handle().now() + rig::PATIENCE;
        while !done(&self.log) {
            assert!(self.app.handle().now() < deadline, "never saw that {what}: {:#?}", self.log);
            self.frame();
        }
    }

    /// Runs frames until `look` finds something in one.
    #[track_caller]
    pub fn until_frame<T>(&mut self, what: &str, mut look: impl FnMut(&Frame<'_>) -> Option<T>) -> T {
        let deadline = self.app.handle().now() + rig::PATIENCE;
        loop {
            assert!(self.app.handle().now() < deadline, "never saw that {what}: {:#?}", self.log);
            if let Some(found) = self.frame_with(&mut look) {
                return found;
            }
        }
    }

    /// Runs frames until all input so far has arrived, which a tap of a spare key marks.
    #[track_caller]
    pub fn catch_up(&mut self) {
        self.tap(Self::MARK);
        self.until("the marking key arrives", |log| log.released(Self::MARK));
        self.log.forget(Self::MARK);
    }

    /// Waits until the event thread has carried out the wishes so far.
    pub fn flush_wishes(&self) {
        self.app.handle().on_event_thread(|| ()).unwrap();
    }

    /// Lets time pass with no frame.
    pub fn stall(&self, duration: Duration) {
        match &self.user {
            User::Headless { desktop, .. } => desktop.advance(duration),
            User::Native(_) => std::thread::sleep(duration),
        }
    }

    pub fn key(&self, code: Code, down: bool) {
        self.user.key(&self.window, code, down);
    }

    pub fn tap(&self, code: Code) {
        self.key(code, true);
        self.key(code, false);
    }

    pub fn button(&self, button: Button, down: bool) {
        self.user.button(&self.window, button, down);
    }

    pub fn click(&self, button: Button) {
        self.button(button, true);
        self.button(button, false);
    }

    pub fn wheel(&self, right: i32, up: i32) {
        self.user.wheel(&self.window, right, up);
    }

    pub fn nudge(&self, dx: i32, dy: i32) {
        self.user.nudge(&self.window, dx, dy);
    }

    pub fn point_at(&self, (x, y): (i32, i32)) {
        self.user.point_at(&self.window, x, y);
    }

    /// Puts the pointer inside the window, and returns where on the screen its content begins. Not every
    /// platform tells, so this asks the pointer.
    pub fn find_content(&mut self) -> (i32, i32) {
        // A second place makes sure of a move, and tells a stale report, to the search too, from a true one.
        for _ in 0..100 {
            let corner = self.window.position().map_or_else(|| self.search_screen(), Into::into);
            let probe = (corner.0 + 200, corner.1 + 170);
            let [first, second] = [(probe.0 - 7, probe.1 - 5), probe].map(|place| {
                self.point_at(place);
                self.catch_up();
                self.log.pointer().map(|at| (place.0 - at.x as i32, place.1 - at.y as i32))
            });
            if let Some(origin) = first.filter(|_| first == second) {
                self.log.0.clear();
                return origin;
            }
        }
        panic!("the pointer never came over the window: {:#?}", self.log);
    }

    /// Sweeps the pointer over the screen until it meets the content, and says where that begins.
    fn search_screen(&mut self) -> (i32, i32) {
        // A nested compositor adds up moves, so a grab leaves its pointer astray until both meet in a corner.
        [SCREEN, (0, 0)].into_iter().for_each(|corner| self.point_at(corner));
        self.catch_up();
        let rows = (100..SCREEN.1).step_by(200);
        for place in rows.flat_map(|y| (100..SCREEN.0).step_by(300).map(move |x| (x, y))) {
            self.log.0.clear();
            self.point_at(place);
            self.catch_up();
            let window = self.window.id();
            self.log.0.retain(|event| event.window == Some(window));
            if let Some(at) = self.log.pointer() {
                return (place.0 - at.x as i32, place.1 - at.y as i32);
            }
        }
        panic!("the window is nowhere on the screen");
    }

    /// Finds the content and clicks near its left edge, as a player does. weston grants no grab before.
    pub fn click_into(&mut self) -> (i32, i32) {
        let (left, top) = self.find_content();
        self.point_at((left + 50, top + 170));
        self.click(Button::Left);
        self.until("the click arrives", |log| log.released(Button::Left));
        self.log.0.clear();
        (left, top)
    }
}

pub fn paint(
    canvas: &mut softbuffer::Surface<impl HasDisplayHandle, Window>,
    size: PhysicalSize<u32>,
    id: WindowId,
) {
    canvas.resize(NonZeroU32::new(size.width).unwrap(), NonZeroU32::new(size.height).unwrap()).unwrap();
    let mut pixels = canvas.buffer_mut().unwrap();
    // One pixel is enough to commit, and a dev build would be slow to fill them all.
    pixels[0] = id.into();
    let corner = softbuffer::Rect { x: 0, y: 0, width: NonZeroU32::MIN, height: NonZeroU32::MIN };
    pixels.present_with_damage(&[corner]).unwrap();
}
