//! A plain Win32 program for the animator to live in: a frame with child windows, and an ordinary loop.
//!
//! The thread that makes a [`Host`] is its GUI thread. The user acts from another.

use std::cell::Cell;
use std::ptr::{null, null_mut};
use std::rc::Rc;
use std::time::{Duration, Instant};

use freewheel::{Animator, Pace};
use freewheel_rig::{FrameLog, ModalLoop, PATIENCE, focus, modal_loop, wait_until};
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::Graphics::Gdi::*;
use windows_sys::Win32::UI::WindowsAndMessaging::*;
use windows_sys::w;

const PANE_SIDE: i32 = 60;

/// How long an idle loop sleeps before it looks at its exit condition.
const LOOK_UP_MS: u32 = 5;

/// Has the host run a closure that [`Host::on_request`] was given, in whatever loop it is in.
const REQUEST: u32 = WM_APP;

/// What has happened to the host's windows.
#[derive(Default)]
pub struct Tally {
    pub updates: Cell<u32>,
    pub keys: Cell<u32>,
    pub timers: Cell<u32>,
    /// For each pane: how many different updates it has shown, and the last of them.
    shown: Vec<Cell<(u32, u32)>>,
    /// When the last pane showed a new update.
    pub paints: FrameLog,
    /// The first pane leaves itself invalid.
    pub never_validate: Cell<bool>,
    on_request: Cell<Option<Box<dyn FnMut()>>>,
}

pub struct Host {
    pub hwnd: isize,
    panes: Vec<HWND>,
    pub tally: Rc<Tally>,
    /// When the host's own loop went round. A naive program would draw then.
    pub turns: FrameLog,
}

impl Host {
    pub fn new(panes: usize) -> Self {
        let (class, title) = (w!("animator host"), w!("freewheel animator host"));
        let description =
            WNDCLASSW { lpfnWndProc: Some(procedure), lpszClassName: class, ..Default::default() };
        // SAFETY: the name is static. For later hosts this fails harmlessly, as the class exists.
        unsafe { RegisterClassW(&description) };
        let tally = Rc::new(Tally { shown: vec![Cell::default(); panes], ..Tally::default() });
        let create = |style, (x, y), (width, height), parent, id: i32| {
            let (style, id) = (style | WS_VISIBLE, id as HMENU);
            // SAFETY: both strings are static.
            let hwnd = unsafe {
                CreateWindowExW(0, class, title, style, x, y, width, height, parent, id, null_mut(), null())
            };
            assert!(!hwnd.is_null(), "cannot create a window: {}", std::io::Error::last_os_error());
            // SAFETY: the tally outlives the window.
            unsafe { SetWindowLongPtrW(hwnd, GWLP_USERDATA, Rc::as_ptr(&tally) as _) };
            hwnd
        };
        let frame = create(WS_OVERLAPPEDWINDOW | WS_CLIPCHILDREN, (60, 60), (400, 320), null_mut(), 0);
        let place = |index| (index % 4 * PANE_SIDE, index / 4 * PANE_SIDE);
        let pane = |index| create(WS_CHILD, place(index), (PANE_SIDE, PANE_SIDE), frame, index + 1);
        let panes = (0..panes as i32).map(pane).collect();
        Self { hwnd: frame as isize, panes, tally, turns: FrameLog::new() }
    }

    /// What an update does: it invalidates every pane.
    pub fn update(&self) -> impl Fn() + 'static {
        let (panes, tally) = (self.panes.clone(), Rc::clone(&self.tally));
        move || {
            tally.updates.update(|updates| updates + 1);
            for &pane in &panes {
                // SAFETY: no rectangle means the whole window.
                unsafe { InvalidateRect(pane, null(), 0) };
            }
        }
    }

    pub fn animate(&self, pace: Pace) -> Animator {
        let update = self.update();
        Animator::start(pace, move |_| update()).unwrap()
    }

    pub fn start_timer(&self, milliseconds: u32) {
        // SAFETY: it takes no pointer.
        unsafe { SetTimer(self.hwnd as HWND, 1, milliseconds, None) };
    }

    /// Sets what the host does for each [`request`].
    pub fn on_request(&self, action: impl FnMut() + 'static) {
        self.tally.on_request.set(Some(Box::new(action)));
    }

    /// The share of all updates that was shown by the pane that showed fewest.
    pub fn worst_paint_share(&self) -> f64 {
        let fewest = self.tally.shown.iter().map(|shown| shown.get().0).min().unwrap();
        f64::from(fewest) / f64::from(self.tally.updates.get())
    }

    /// Runs the loop until `done`. Panics if that takes longer than `limit`.
    #[track_caller]
    fn run(&self, limit: Duration, mut done: impl FnMut() -> bool) {
        let (start, mut message) = (Instant::now(), MSG::default());
        while !done() {
            assert!(start.elapsed() < limit, "the host's loop waited {limit:?} in vain");
            self.turns.record();
            // SAFETY: `message` is writable.
            if unsafe { PeekMessageW(&mut message, null_mut(), 0, 0, PM_REMOVE) } == 0 {
                // SAFETY: there are no handles to point to.
                unsafe { MsgWaitForMultipleObjects(0, null(), 0, LOOK_UP_MS, QS_ALLINPUT) };
                continue;
            }
            // SAFETY: `message` was just retrieved.
            unsafe { TranslateMessage(&message) };
            // SAFETY: as above.
            unsafe { DispatchMessageW(&message) };
        }
    }

    #[track_caller]
    pub fn run_until(&self, done: impl FnMut() -> bool) {
        self.run(PATIENCE, done);
    }

    pub fn run_for(&self, duration: Duration) {
        let start = Instant::now();
        self.run(Duration::MAX, || start.elapsed() >= duration);
    }

    /// Runs the loop while `user` acts on the window from another thread.
    pub fn with_user<T: Send>(&self, user: impl FnOnce(isize) -> T + Send) -> T {
        let hwnd = self.hwnd;
        std::thread::scope(|scope| {
            let user = scope.spawn(move || user(hwnd));
            self.run(Duration::MAX, || user.is_finished());
            user.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.tally.on_request.take();
        // SAFETY: this thread made the window.
        unsafe { DestroyWindow(self.hwnd as HWND) };
    }
}

/// Any thread may call it, and it does not wait.
pub fn request(hwnd: isize) {
    // SAFETY: the message carries no pointer.
    unsafe { PostMessageW(hwnd as HWND, REQUEST, 0, 0) };
}

/// Opens a menu as Alt and `letter` would, and proves that the window's thread is in the menu's loop. The
/// keys themselves are not used: Wine forgets a held Alt whenever it hears from X that a capture has ended.
#[track_caller]
pub fn open_menu(hwnd: isize, letter: char) {
    focus(hwnd);
    // SAFETY: the message carries no pointer.
    unsafe { PostMessageW(hwnd as HWND, WM_SYSCOMMAND, SC_KEYMENU as usize, letter as isize) };
    wait_until("the menu to open", || modal_loop(hwnd) == Some(ModalLoop::Menu));
}

extern "system" fn procedure(hwnd: HWND, id: u32, wparam: WPARAM, lparam: LPARAM) -> LRESULT {
    // SAFETY: it takes no pointer.
    let tally = unsafe { GetWindowLongPtrW(hwnd, GWLP_USERDATA) } as *const Tally;
    // SAFETY: it is null or the host's tally, which outlives the window.
    if let Some(tally) = unsafe { tally.as_ref() } {
        match id {
            WM_KEYDOWN => tally.keys.update(|keys| keys + 1),
            WM_TIMER => tally.timers.update(|timers| timers + 1),
            WM_PAINT if !tally.paint(hwnd) => return 0,
            REQUEST => {
                if let Some(mut action) = tally.on_request.take() {
                    action();
                    tally.on_request.set(Some(action));
                }
            }
            _ => {}
        }
    }
    // SAFETY: the arguments are the system's own.
    unsafe { DefWindowProcW(hwnd, id, wparam, lparam) }
}

impl Tally {
    /// Says whether to validate the window.
    fn paint(&self, hwnd: HWND) -> bool {
        // SAFETY: it takes no pointer.
        let number = unsafe { GetDlgCtrlID(hwnd) } as usize;
        let Some(shown) = self.shown.get(number.wrapping_sub(1)) else { return true };
        let ((count, last), update) = (shown.get(), self.updates.get());
        if last != update {
            shown.set((count + 1, update));
            if number == self.shown.len() {
                self.paints.record();
            }
        }
        number != 1 || !self.never_validate.get()
    }
}
