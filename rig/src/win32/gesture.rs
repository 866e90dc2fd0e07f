//! The things a user does to a window that put its thread in a modal loop.

use std::sync::Mutex;
use std::thread::sleep;
use std::time::{Duration, Instant};

use windows_sys::Win32::UI::Input::KeyboardAndMouse::GetDoubleClickTime;
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::metric;
use super::window::{hit_test, pointer, post_system_command, title_bar_rect};
use super::wine::{feign_left_button, hold_alt};
use crate::desktop::lock;
use crate::wait::within;
use crate::{Button, Code, Desktop, ModalLoop, PATIENCE, client_rect, focus, modal_loop, window_rect};

/// The pace of a drag: that of an ordinary 125 Hz mouse.
const POINTER_STEP_TIME: Duration = Duration::from_millis(8);
/// The pace of a held arrow key.
const KEY_STEP_TIME: Duration = Duration::from_millis(33);
/// How far a pointer drag goes in a step: past Windows' drag threshold at once.
const STEP: (i32, i32) = (5, 2);
/// A drag turns round after this many steps, so the window stays on the screen and never gets tiny.
const STEPS_EACH_WAY: i32 = 20;
/// Wine echoes each move back from X a little later. A press or release waits for that to pass.
const SETTLE_TIME: Duration = Duration::from_millis(50);
/// How often a pointer that has strayed is brought back before a press.
const RETURNS: usize = 5;
/// How long a menu may take to open, even on a busy machine. After that the program has suppressed it.
const MENU_TIME: Duration = Duration::from_secs(2);

/// A way to put a window's thread in a modal loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    /// Hold the left button still on the title.
    TitleHeld,
    /// Drag the title.
    Move,
    /// Drag the bottom right corner.
    Resize,
    /// Hold the left button on Close.
    CloseHeld,
    /// Hold the right button on the title.
    TitleRightHeld,
    /// Open the system menu with Alt+Space.
    SystemMenu,
    /// Give the system menu's Move command, and use the arrow keys.
    KeyboardMove,
    /// Give the system menu's Size command, and use the arrow keys.
    KeyboardSize,
}

impl Gesture {
    /// Every gesture.
    pub const ALL: [Self; 8] = [
        Self::TitleHeld,
        Self::Move,
        Self::Resize,
        Self::CloseHeld,
        Self::TitleRightHeld,
        Self::SystemMenu,
        Self::KeyboardMove,
        Self::KeyboardSize,
    ];

    /// Focuses the window and starts the gesture. Panics unless the window's thread enters the modal loop.
    ///
    /// Call it from any thread or process but the window's own thread, which must be pumping.
    #[track_caller]
    pub fn begin(self, desktop: &Desktop, hwnd: isize) -> ActiveGesture<'_> {
        focus(hwnd);
        assert_eq!(modal_loop(hwnd), None, "the window was in a modal loop before {self:?}");
        let mut active = ActiveGesture { gesture: self, desktop, hwnd, grip: (0, 0), steps: 0, ended: false };
        match self {
            Self::TitleHeld | Self::Move => active.press(Button::Left, HTCAPTION),
            Self::Resize => active.press(Button::Left, HTBOTTOMRIGHT),
            Self::CloseHeld => active.press(Button::Left, HTCLOSE),
            Self::TitleRightHeld => active.press(Button::Right, HTCAPTION),
            Self::SystemMenu => {
                hold_alt(desktop, hwnd);
                desktop.tap(Code::Space);
                desktop.key(Code::AltLeft, false);
            }
            Self::KeyboardMove | Self::KeyboardSize => {
                feign_left_button(hwnd, true);
                post_system_command(hwnd, if self == Self::KeyboardMove { SC_MOVE } else { SC_SIZE });
            }
        }
        // Windows starts a move only once the pointer has moved.
        if matches!(self, Self::Move | Self::Resize) {
            active.step();
        }
        let entered = within(PATIENCE, || active.is_in_loop().then_some(())).is_some();
        assert!(entered, "{self:?} did not enter its modal loop; the thread is in {:?}", modal_loop(hwnd));
        // The first arrow key only picks the edge, and the move or resize is not announced before it.
        if self.uses_arrow_keys() {
            desktop.tap(Code::ArrowRight);
        }
        active
    }

    fn uses_arrow_keys(self) -> bool {
        matches!(self, Self::KeyboardMove | Self::KeyboardSize)
    }
}

/// A gesture under way. Dropping it lets go too, but only [`end`](Self::end) proves that the loop was left.
#[must_use = "the gesture ends when this is dropped"]
pub struct ActiveGesture<'a> {
    gesture: Gesture,
    desktop: &'a Desktop,
    hwnd: isize,
    /// Where the button went down.
    grip: (i32, i32),
    steps: i32,
    ended: bool,
}

impl ActiveGesture<'_> {
    /// Whether the window's thread is in this gesture's modal loop.
    pub fn is_in_loop(&self) -> bool {
        let found = modal_loop(self.hwnd);
        match self.gesture {
            // Wine starts the move at once, while Windows first waits for motion.
            Gesture::TitleHeld => matches!(found, Some(ModalLoop::MoveSize | ModalLoop::Capture)),
            Gesture::CloseHeld | Gesture::TitleRightHeld => found == Some(ModalLoop::Capture),
            Gesture::SystemMenu => found == Some(ModalLoop::Menu),
            _ => found == Some(ModalLoop::MoveSize),
        }
    }

    /// Drags one step, without waiting for the window to follow. Does nothing if the gesture is no drag.
    ///
    /// Drags swing out to the right and back, and the pointer's also down: at most 160 by 40 pixels.
    pub fn step(&mut self) {
        let before = swing(self.steps);
        self.steps += 1;
        let reach = swing(self.steps);
        if matches!(self.gesture, Gesture::Move | Gesture::Resize) {
            // Absolute moves, because relative ones give nonsense sizes in Wine's resize loop.
            self.desktop.pointer_to(self.grip.0 + reach * STEP.0, self.grip.1 + reach * STEP.1);
        } else if self.gesture.uses_arrow_keys() {
            self.desktop.tap(if reach > before { Code::ArrowRight } else { Code::ArrowLeft });
        }
    }

    /// Holds or keeps dragging for `duration`. Panics if the thread is then no longer in the modal loop.
    #[track_caller]
    pub fn keep_up(&mut self, duration: Duration) {
        let pace = if self.gesture.uses_arrow_keys() { KEY_STEP_TIME } else { POINTER_STEP_TIME };
        let start = Instant::now();
        while let Some(left) = duration.checked_sub(start.elapsed()) {
            self.step();
            sleep(pace.min(left));
        }
        assert!(self.is_in_loop(), "the modal loop of {:?} ended by itself", self.gesture);
    }

    /// Lets go without closing the window. Panics unless its thread leaves the modal loop.
    #[track_caller]
    pub fn end(mut self) {
        assert!(self.let_go(), "the thread never left the modal loop of {:?}", self.gesture);
    }

    fn press(&mut self, button: Button, part: u32) {
        let (frame, title) = (window_rect(self.hwnd), title_bar_rect(self.hwnd));
        self.grip = match part {
            HTBOTTOMRIGHT => (frame.x + frame.width - 2, frame.y + frame.height - 2),
            HTCLOSE => (title.x + title.width - metric(SM_CXSIZE) / 2, title.center().1),
            _ => (title.x + title.width / 4, title.center().1),
        };
        let found = hit_test(self.hwnd, self.grip);
        assert_eq!(found, part, "the window has the wrong part at {:?} for {:?}", self.grip, self.gesture);
        self.point_at(self.grip);
        avoid_double_click();
        // On a busy machine Wine's echo of the place before can come last, and take the pointer back there.
        for _ in 0..RETURNS {
            if pointer() != self.grip {
                self.point_at(self.grip);
            }
        }
        self.desktop.button(button, true);
    }

    fn point_at(&self, (x, y): (i32, i32)) {
        self.desktop.pointer_to(x, y);
        sleep(SETTLE_TIME);
    }

    /// Says whether the thread left the loop.
    fn let_go(&mut self) -> bool {
        self.ended = true;
        // The program may have ended the loop or the window already, and must then get no stray key.
        let in_loop = self.is_in_loop();
        match self.gesture {
            Gesture::TitleHeld | Gesture::Move | Gesture::Resize => self.desktop.button(Button::Left, false),
            Gesture::CloseHeld => {
                // Released in place, it would close the window.
                if in_loop {
                    self.point_at(client_rect(self.hwnd).center());
                }
                self.desktop.button(Button::Left, false);
            }
            Gesture::TitleRightHeld => {
                self.desktop.button(Button::Right, false);
                // The release opens the system menu.
                if in_loop && self.reaches(Some(ModalLoop::Menu), MENU_TIME) {
                    self.desktop.tap(Code::Escape);
                }
            }
            Gesture::SystemMenu if in_loop => {
                // Opened from the keyboard, it takes one Escape for the pop-up and one for the menu bar.
                self.desktop.tap(Code::Escape);
                if !self.reaches(None, SETTLE_TIME) {
                    self.desktop.tap(Code::Escape);
                }
            }
            Gesture::KeyboardMove | Gesture::KeyboardSize if in_loop => self.desktop.tap(Code::Enter),
            _ => {}
        }
        let left = self.reaches(None, PATIENCE);
        if self.gesture.uses_arrow_keys() {
            feign_left_button(self.hwnd, false);
        }
        left
    }

    fn reaches(&self, state: Option<ModalLoop>, limit: Duration) -> bool {
        within(limit, || (modal_loop(self.hwnd) == state).then_some(())).is_some()
    }
}

impl Drop for ActiveGesture<'_> {
    fn drop(&mut self) {
        if !self.ended {
            self.let_go();
        }
    }
}

/// Counts up to [`STEPS_EACH_WAY`] and back down, over and over.
fn swing(step: i32) -> i32 {
    STEPS_EACH_WAY - (step % (2 * STEPS_EACH_WAY) - STEPS_EACH_WAY).abs()
}

/// Waits until a press would not pair with the last gesture's, which on the title would maximise.
fn avoid_double_click() {
    static LAST_PRESS: Mutex<Option<Instant>> = Mutex::new(None);
    // SAFETY: the call takes no arguments.
    let interval = Duration::from_millis(unsafe { GetDoubleClickTime() }.into()) + SETTLE_TIME;
    let mut last = lock(&LAST_PRESS);
    sleep(last.map_or(Duration::ZERO, |last| interval.saturating_sub(last.elapsed())));
    *last = Some(Instant::now());
}
