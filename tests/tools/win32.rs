//! The menu bar, the dialogs and the palette's own title bar. Each is proved open by asking the system.

use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Waker};
use std::thread;
use std::time::Instant;

use freewheel_rig::{
    self as rig, Button, Code, Desktop, FrameLog, Gesture, ModalLoop, NaiveWindow, wait_until,
};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::IsWindowEnabled;
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use crate::support::Stage;
use crate::{QUIET, Tool};

const FILE_DIALOG: &str = "Open a file";
const MESSAGE_BOX: &str = "About the tool";

/// Each dialog's shortcut and title, and what the tool says when it is dismissed.
const DIALOGS: [(Code, &str, &str); 2] =
    [(Code::KeyO, FILE_DIALOG, "No file was chosen"), (Code::KeyI, MESSAGE_BOX, "The answer was")];

impl Tool {
    pub fn hwnd(&self) -> isize {
        rig::find_window("freewheel tools")
    }

    fn open_dialog(&self, shortcut: Code, title: &str) -> isize {
        rig::focus(self.hwnd());
        self.with_control(shortcut);
        let dialog = rig::find_window(title);
        // SAFETY: it takes only a handle.
        wait_until("the dialog to be modal", || unsafe { IsWindowEnabled(self.hwnd() as _) } == 0);
        dialog
    }

    /// Points until the window reacts, since its regions come a frame after its size.
    fn point_at(&self, hwnd: isize, (x, y): (i32, i32), part: u32) {
        let place = (y as isize) << 16 | x as isize;
        // SAFETY: the message carries no pointer.
        wait_until(
            "the part",
            || unsafe { SendMessageW(hwnd as _, WM_NCHITTEST, 0, place) } == part as isize,
        );
        // Wine's echo of an earlier move can take the pointer away again.
        wait_until("the pointer to stay there", || {
            self.desktop.pointer_to(x, y);
            self.keeps_moving();
            rig::pointer() == (x, y)
        });
    }
}

fn exists(hwnd: isize) -> bool {
    // SAFETY: it takes only a handle.
    unsafe { IsWindow(hwnd as _) != 0 }
}

fn post_close(hwnd: isize) {
    // SAFETY: the message carries no pointer.
    assert_ne!(unsafe { PostMessageW(hwnd as _, WM_CLOSE, 0, 0) }, 0);
}

fn open_menu(desktop: &Desktop, hwnd: isize) {
    rig::focus(hwnd);
    let content = rig::client_rect(hwnd);
    desktop.pointer_to(content.x + 12, content.y - 9);
    desktop.click(Button::Left);
    wait_until("the menu to open", || rig::modal_loop(hwnd) == Some(ModalLoop::Menu));
}

/// The control: a loop that pumps its own messages, and runs `errand` first. It must stand still between
/// `enter` and `leave`.
fn a_naive_loop_freezes<T>(
    errand: fn(isize) -> T,
    enter: impl FnOnce(isize) -> isize,
    leave: impl FnOnce(isize),
) {
    let (frames, done) = (FrameLog::new(), AtomicBool::new(false));
    let deadline = Instant::now() + rig::PATIENCE;
    let during = thread::scope(|scope| {
        scope.spawn(|| {
            let window = NaiveWindow::new("naive control", 400, 300);
            let _kept = errand(window.hwnd());
            while !done.load(Ordering::Relaxed) && Instant::now() < deadline {
                window.pump();
                frames.record();
                thread::sleep(QUIET / 50);
            }
        });
        let entered = enter(rig::find_window("naive control"));
        let from = Instant::now();
        thread::sleep(QUIET);
        let during = frames.count(from, Instant::now());
        leave(entered);
        done.store(true, Ordering::Relaxed);
        during
    });
    assert_eq!(during, 0, "the control did not freeze, so this proves nothing");
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn the_scene_goes_on_while_the_menu_is_open_and_its_choice_arrives() {
    let tool = Tool::start();
    let (hwnd, desktop) = (tool.hwnd(), &tool.desktop);
    let content = rig::client_rect(hwnd);
    assert_eq!(content.width * 450, content.height * 720, "the bar took its room from {content:?}");
    let attach = |hwnd| {
        let quit = muda::MenuItem::new("Quit", true, None);
        let menu =
            muda::Menu::with_items(&[&muda::Submenu::with_items("File", true, &[&quit]).unwrap()]).unwrap();
        // SAFETY: the window exists, and belongs to this thread.
        unsafe { menu.init_for_hwnd(hwnd) }.unwrap();
        menu
    };
    let enter = |naive| {
        // SAFETY: it takes only a handle.
        wait_until("the bar", || !unsafe { GetMenu(naive as _) }.is_null());
        open_menu(desktop, naive);
        naive
    };
    a_naive_loop_freezes(attach, enter, |_| [Code::Escape; 2].into_iter().for_each(|key| desktop.tap(key)));

    open_menu(desktop, hwnd);
    tool.keeps_moving();
    assert_eq!(rig::modal_loop(hwnd), Some(ModalLoop::Menu));
    desktop.tap(Code::KeyQ);
    tool.exits_with_zero();
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn the_scene_goes_on_behind_both_dialogs() {
    let tool = Tool::start();
    let pick = |_| rfd::FileDialog::new().set_title("naive dialog").pick_file();
    a_naive_loop_freezes(pick, |_| rig::find_window("naive dialog"), post_close);
    for (shortcut, title, outcome) in DIALOGS {
        let dialog = tool.open_dialog(shortcut, title);
        tool.keeps_moving();
        assert!(exists(dialog));
        post_close(dialog);
        tool.program.until_printed(outcome);
    }
    rig::request_close(tool.hwnd());
    tool.exits_with_zero();
}

/// The example polls a dialog only when it is woken, so the return of the focus cannot stand in for that.
#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn an_idle_tool_wakes_when_a_dialog_ends() {
    let tool = Tool::start();
    tool.pause();
    for (shortcut, title, outcome) in DIALOGS {
        let dialog = tool.open_dialog(shortcut, title);
        tool.until_idle();
        post_close(dialog);
        tool.program.until_printed(outcome);
    }
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn closing_the_tool_with_a_dialog_open_ends_it_well() {
    for (shortcut, title, _) in DIALOGS {
        let tool = Tool::start();
        tool.open_dialog(shortcut, title);
        post_close(tool.hwnd());
        tool.exits_with_zero();
    }
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn an_app_goes_on_after_dropping_the_owner_of_an_open_dialog() {
    let mut stage = Stage::native();
    let owner = stage.open("owner");
    let hwnd = rig::find_window("freewheel owner");
    let mut answer =
        Box::pin(rfd::AsyncMessageDialog::new().set_title(MESSAGE_BOX).set_parent(&owner).show());
    let mut ended = || answer.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready();
    assert!(!ended());
    let dialog = rig::find_window(MESSAGE_BOX);
    stage.dismiss(owner);
    stage.until("the owner is destroyed", |_| !exists(hwnd));
    stage.catch_up();
    // Whether the system takes another thread's dialog along with its owner is not ours to say.
    // SAFETY: the message carries no pointer, and a stale handle only makes the call fail.
    unsafe { PostMessageW(dialog as _, WM_CLOSE, 0, 0) };
    stage.until("the dialog ends", |_| ended());
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn the_palette_is_moved_resized_maximised_and_closed_by_its_own_frame() {
    let tool = Tool::start();
    tool.with_control(Code::KeyP);
    let (palette, desktop) = (rig::find_window("freewheel palette"), &tool.desktop);
    rig::focus(palette);
    let start = rig::window_rect(palette);
    assert_eq!(rig::client_rect(palette), start, "the system drew a frame");
    let from_right = |inset| {
        let (content, unit) = (rig::client_rect(palette), |length| length * start.width / 300);
        (content.x + content.width - unit(inset), content.y + unit(16))
    };

    tool.point_at(palette, start.center(), HTCLIENT);
    desktop.click(Button::Left);
    tool.program.until_printed("The sun is mint");

    tool.point_at(palette, from_right(150), HTCAPTION);
    desktop.button(Button::Left, true);
    wait_until("the palette to follow the pointer", || {
        desktop.pointer_by(2, 1);
        thread::sleep(QUIET / 20);
        rig::window_rect(palette).x > start.x + 40
    });
    tool.keeps_moving();
    assert_eq!(rig::modal_loop(palette), Some(ModalLoop::MoveSize));
    desktop.button(Button::Left, false);
    wait_until("the drag to end", || rig::modal_loop(palette).is_none());

    tool.point_at(palette, from_right(150), HTCAPTION);
    desktop.click(Button::Right);
    wait_until("the window's menu to open", || rig::modal_loop(palette) == Some(ModalLoop::Menu));
    desktop.tap(Code::Escape);
    wait_until("the menu to close", || rig::modal_loop(palette).is_none());

    let mut resize = Gesture::Resize.begin(desktop, palette);
    (0..5).for_each(|_| resize.step());
    wait_until("the rim to resize it", || rig::client_rect(palette).width > start.width);
    resize.end();
    let resized = rig::client_rect(palette);

    for maximized in [true, false] {
        tool.point_at(palette, from_right(66), HTMAXBUTTON);
        desktop.click(Button::Left);
        wait_until("the size to change", || (rig::client_rect(palette).width > resized.width) == maximized);
        tool.keeps_moving();
    }
    assert_eq!(rig::client_rect(palette), resized);

    tool.point_at(palette, from_right(22), HTCLIENT);
    desktop.click(Button::Left);
    wait_until("the palette to close", || !exists(palette));
    tool.keeps_moving();
}
