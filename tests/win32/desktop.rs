//! Frames of the app's own, and what the desktop sends.

use std::ffi::OsString;
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use freewheel::{
    Button, EventKind, Fullscreen, HitRegion, Image, Interaction, Pace, PhysicalPosition, PhysicalSize,
    Theme, WindowPart,
};
use freewheel_rig::{self as rig, Desktop, Gesture, ModalLoop};
use windows_sys::Win32::System::Memory::{GMEM_FIXED, GlobalAlloc};
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use crate::game::{self, Game};
use crate::os;
use crate::support::Stage;

/// Drags from a point of the content by 60 and 30 pixels, and proves that the system's loop did it.
fn drag(desktop: &Desktop, hwnd: isize, (x, y): (i32, i32)) {
    let content = rig::client_rect(hwnd);
    let (x, y) = (content.x + x, content.y + y);
    desktop.pointer_to(x, y);
    thread::sleep(Duration::from_millis(600));
    desktop.button(rig::Button::Left, true);
    rig::wait_until("the system takes over", || rig::modal_loop(hwnd).is_some());
    thread::sleep(Duration::from_millis(200));
    desktop.pointer_to(x + 30, y + 15);
    rig::wait_until("the system drags", || rig::modal_loop(hwnd) == Some(ModalLoop::MoveSize));
    desktop.pointer_to(x + 60, y + 30);
    thread::sleep(Duration::from_millis(200));
    desktop.button(rig::Button::Left, false);
    rig::wait_until("the drag ends", || rig::modal_loop(hwnd).is_none());
}

/// What Explorer puts in memory for a drop: a `DROPFILES`, and the names.
fn fake_drop(point: (i32, i32), paths: &[PathBuf]) -> usize {
    let header = [20, point.0, point.1, 0, 1].into_iter().flat_map(i32::to_ne_bytes);
    let names = paths.iter().flat_map(|path| path.as_os_str().encode_wide().chain([0])).chain([0]);
    let bytes: Vec<u8> = header.chain(names.flat_map(u16::to_ne_bytes)).collect();
    // SAFETY: it takes no pointer.
    let memory = unsafe { GlobalAlloc(GMEM_FIXED, bytes.len()) };
    // SAFETY: fixed memory is its own address, and has the room.
    unsafe { memory.cast::<u8>().copy_from(bytes.as_ptr(), bytes.len()) };
    memory as usize
}

desktop_tests! {
    fn a_custom_title_and_rim_work_while_the_app_hangs() {
        let desktop = Desktop::take();
        let game = Game::with(game::options().decorated(false), game::present);
        let title = HitRegion::new(WindowPart::Title, PhysicalPosition::new(0, 0), PhysicalSize::new(9000, 40));
        game.window.set_hit_regions(&[title]).unwrap();
        let before = rig::window_rect(game.hwnd);
        assert_eq!((rig::client_rect(game.hwnd), before.width), (before, 400));

        let stall = game.stall();
        drag(&desktop, game.hwnd, (100, 20));
        assert_eq!(rig::window_rect(game.hwnd), rig::Rect { x: before.x + 60, y: before.y + 30, ..before });
        drag(&desktop, game.hwnd, (398, 298));
        assert_eq!(game.window.size(), PhysicalSize::new(460, 330));
        drop(stall);
        assert_eq!(game.catch_up(&desktop).changes(), []);
    }

    fn a_toolkit_can_begin_a_drag_after_the_press() {
        let desktop = Desktop::take();
        let game = Game::with(game::options(), |frame, window| {
            if frame.input().pressed(Button::Left) {
                window.begin_drag(WindowPart::Title).unwrap();
            }
        });
        let before = rig::window_rect(game.hwnd);
        drag(&desktop, game.hwnd, (100, 100));
        assert!(rig::window_rect(game.hwnd).x > before.x);
        let log = game.catch_up(&desktop);
        assert!(log.released(Button::Left) && log.has(&EventKind::InteractionEnded(Interaction::Move)));
    }

    fn the_users_resize_keeps_the_ratio_and_the_limits() {
        let desktop = Desktop::take();
        let game = Game::with(game::options().max_size(PhysicalSize::new(460, 1000)), game::present);
        game.window.set_aspect_ratio(Some(4.0 / 3.0)).unwrap();
        let mut drag = Gesture::Resize.begin(&desktop, game.hwnd);
        (0..19).for_each(|_| drag.step());
        rig::wait_until("it reaches the limit", || game.window.size() == PhysicalSize::new(460, 345));
        drag.end();
        let off = |kind: &EventKind| matches!(kind, EventKind::Resized { size, .. } if (size.width * 3).abs_diff(size.height * 4) > 4 || size.width > 460);
        assert!(!game.log().kinds().any(off));
    }

    fn styles_icon_and_layer_reach_the_window() {
        let stage = Stage::native();
        let (window, hwnd) = (&stage.window, os::hwnd(&stage.window));
        // SAFETY: it takes only a handle.
        let bits = |index| unsafe { GetWindowLongW(hwnd as _, index) } as u32;
        let dressed = || [bits(GWL_STYLE) & WS_THICKFRAME == 0, bits(GWL_EXSTYLE) & WS_EX_TOPMOST != 0, os::send(hwnd, WM_GETICON, ICON_BIG as usize, 0) != 0];
        for on in [true, false] {
            let icon = on.then(|| Image::new(&[255; 16 * 16 * 4], PhysicalSize::new(16, 16)).unwrap());
            window.set_resizable(!on).and(window.set_always_on_top(on)).and(window.set_icon(icon)).unwrap();
            stage.flush_wishes();
            assert_eq!(dressed(), [on; 3]);
        }
    }

    fn an_exclusive_mode_is_announced_and_is_given_back_when_the_window_closes() {
        let mut stage = Stage::native();
        let handle = stage.app.handle().clone();
        let monitor = handle.monitors().unwrap().remove(0);
        let mode = *monitor.modes.iter().find(|mode| mode.size == PhysicalSize::new(800, 600)).unwrap();
        stage.window.set_fullscreen(Some(Fullscreen::Exclusive(monitor.id, mode))).unwrap();
        stage.until("it is announced", |log| log.has(&EventKind::MonitorsChanged));
        assert_eq!(handle.monitors().unwrap()[0].size, mode.size);
        stage.window.close();
        assert_eq!(handle.monitors().unwrap()[0].size, monitor.size);
    }

    fn an_exclusive_mode_holds_only_while_its_window_can_be_seen() {
        let mut stage = Stage::native();
        let (window, handle) = (stage.window.clone(), stage.app.handle().clone());
        let monitor = handle.monitors().unwrap().remove(0);
        let mode = *monitor.modes.iter().find(|mode| mode.size == PhysicalSize::new(800, 600)).unwrap();
        let screen = || handle.monitors().unwrap()[0].size;
        window.set_minimized(true).and(window.set_fullscreen(Some(Fullscreen::Exclusive(monitor.id, mode)))).unwrap();
        assert_eq!(screen(), monitor.size);
        window.request_focus().unwrap();
        stage.until("it fills its mode", |_| screen() == mode.size && window.size() == mode.size);

        // What Alt+Tab sends.
        os::send(os::hwnd(&window), WM_ACTIVATEAPP, 0, 0);
        assert_eq!((screen(), window.is_minimized()), (monitor.size, true));
        window.request_focus().unwrap();
        stage.until("it is back", |_| screen() == mode.size && window.size() == mode.size && !window.is_minimized());
        window.set_visible(false).unwrap();
        assert_eq!(screen(), monitor.size);
    }

    fn a_maximised_window_without_decorations_keeps_to_its_limit() {
        let mut stage = Stage::native();
        let window = stage.window.clone();
        window.set_decorated(false).and(window.set_size_limits(None, Some(PhysicalSize::new(700, 500).into()))).unwrap();
        window.set_maximized(true).unwrap();
        stage.until("it is maximised", |log| log.has(&EventKind::Maximized(true)));
        assert!(window.size().width <= rig::window_rect(os::hwnd(&window)).width as u32);
    }

    fn a_sent_change_of_settings_keeps_a_chosen_theme() {
        let mut stage = Stage::native();
        let other = if stage.window.theme() == Some(Theme::Dark) { Theme::Light } else { Theme::Dark };
        stage.window.set_theme(Some(other)).unwrap();
        stage.flush_wishes();
        os::send(os::hwnd(&stage.window), WM_SETTINGCHANGE, 0, 0);
        assert_eq!(stage.window.theme(), Some(other));
        stage.window.set_theme(None).unwrap();
        stage.until("it follows the system again", |log| log.kinds().filter(|kind| matches!(kind, EventKind::ThemeChanged(_))).count() == 2);
    }

    fn a_faked_drop_gives_long_and_ill_formed_names_whole() {
        let mut stage = Stage::native();
        let paths = [PathBuf::from(format!(r"C:\{}.png", "long".repeat(2000))), OsString::from_wide(&[0x61, 0xD800, 0x62]).into()];
        os::send(os::hwnd(&stage.window), WM_DROPFILES, fake_drop((12, 34), &paths), 0);
        stage.frame();
        let expected = paths.map(|path| EventKind::FileDropped { path, position: PhysicalPosition::new(12.0, 34.0) });
        assert!(stage.log.kinds().filter(|kind| matches!(kind, EventKind::FileDropped { .. })).eq(&expected));
    }

    fn a_sent_log_off_waits_for_the_save_but_not_for_a_hung_app() {
        let _desktop = Desktop::take();
        let saved = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&saved);
        let game = Game::with(game::options(), move |frame, _| {
            if frame.events().iter().any(|event| event.kind == EventKind::SessionEnding) {
                thread::sleep(Duration::from_millis(300));
                flag.store(true, Ordering::SeqCst);
            }
        });
        game.window.handle().set_pace(Pace::Rate(0.1)).unwrap();
        assert_eq!(os::send(game.hwnd, WM_QUERYENDSESSION, 0, 0), 1);
        os::send(game.hwnd, WM_ENDSESSION, 0, 0);
        assert!(!saved.load(Ordering::SeqCst), "that log-off was called off");
        os::send(game.hwnd, WM_ENDSESSION, 1, 0);
        assert!(saved.load(Ordering::SeqCst));
        game.window.handle().set_pace(Pace::Display).unwrap();

        let hung = Game::start();
        let (_stall, began) = (hung.stall(), Instant::now());
        thread::sleep(Duration::from_millis(200));
        os::send(hung.hwnd, WM_ENDSESSION, 1, 0);
        assert!((Duration::from_secs(4)..rig::PATIENCE).contains(&began.elapsed()));
    }

    fn going_fullscreen_ends_a_drag_and_nothing_moves_the_window_off_its_monitor() {
        let desktop = Desktop::take();
        let game = Game::start();
        let PhysicalSize { width, height } = game.window.handle().monitors().unwrap()[0].size.cast();
        let screen = rig::Rect { x: 0, y: 0, width, height };
        let drag = Gesture::Move.begin(&desktop, game.hwnd);
        game.window.set_fullscreen(Some(Fullscreen::Borderless(None))).unwrap();
        rig::wait_until("it fills the screen", || !drag.is_in_loop() && rig::window_rect(game.hwnd) == screen);
        os::move_frame(game.hwnd, 200, 100);
        assert_eq!(rig::window_rect(game.hwnd), screen);
    }
}
