//! Live resize: each step waits for its frame, and nothing that a renderer does can deadlock that.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use freewheel::{
    Drawable, EventKind, Frame, Pace, PhysicalSize, RawMessage, ResizePolicy, SwapChainSizer, Window,
};
use freewheel_rig::{self as rig, ActiveGesture, Desktop, Gesture};
use windows_sys::Win32::Foundation::{RECT, SIZE};
use windows_sys::Win32::Graphics::Gdi::GetDC;
use windows_sys::Win32::UI::HiDpi::AdjustWindowRectExForDpi;
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use crate::game::{self, Game};
use crate::os;
use crate::support::Stage;

/// Drags until the window has taken `count` sizes.
fn drag_through(game: &Game, drag: &mut ActiveGesture<'_>, count: usize) {
    for _ in 0..count {
        let before = game.window.size();
        drag.step();
        let deadline = Instant::now() + Duration::from_millis(300);
        while game.window.size() == before && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
    }
}

/// Resizes a game that does `act` before each present of the resize. It is not the time-out that ends
/// the steps' waits: if `act` deadlocked against them, every step that waited would run out.
fn steps_wait_for_a_renderer_that(act: fn(&Window)) {
    let desktop = Desktop::take();
    let game = Game::with(game::options(), move |frame, window| {
        if let Some(drawable) = frame.drawable(window) {
            if drawable.is_resizing() {
                act(window);
            }
            drawable.presented();
        }
    });
    let mut drag = Gesture::Resize.begin(&desktop, game.hwnd);
    drag_through(&game, &mut drag, 30);
    drag.end();
    let stats = game.stats();
    assert!(stats.resize_steps >= 15 && stats.resize_timeouts * 4 < stats.resize_steps, "{stats:?}");
}

desktop_tests! {
    fn the_event_thread_never_uses_the_device_context_that_a_renderer_holds() {
        let _desktop = Desktop::take();
        let (sender, erased_with) = mpsc::channel();
        let spy = move |message: RawMessage| {
            _ = (message.id == WM_ERASEBKGND).then(|| sender.send(message.wparam));
            None
        };
        let game = Game::with(game::options().on_message(spy), game::present);
        // SAFETY: it takes only a handle, and the context goes with the window.
        let renderers = unsafe { GetDC(game.hwnd as _) } as usize;
        game.window.handle().on_event_thread(|| ()).unwrap();
        erased_with.try_iter().for_each(drop);
        game.window.set_size(PhysicalSize::new(700, 500)).unwrap();
        assert_ne!(erased_with.recv_timeout(rig::PATIENCE).unwrap(), renderers);
    }

    fn each_step_of_a_resize_returns_after_a_frame_of_its_size() {
        let desktop = Desktop::take();
        let drawn = Arc::new(Mutex::new(PhysicalSize::new(0, 0)));
        let (steps, verdicts) = mpsc::channel();
        // The next `WM_SIZING` shows that the last step has returned, and what had been drawn by then.
        let spy = {
            let (drawn, asked) = (Arc::clone(&drawn), Mutex::new(None));
            move |message: RawMessage| {
                let mut asked = asked.lock().unwrap();
                match message.id {
                    WM_SIZE => *asked = Some(PhysicalSize::new(message.lparam as u16, (message.lparam >> 16) as u16).cast::<u32>()),
                    WM_SIZING => asked.take().into_iter().for_each(|size| steps.send(size == *drawn.lock().unwrap()).unwrap()),
                    _ => {}
                }
                None
            }
        };
        let reallocations = Arc::new(Mutex::new([0; 2]));
        let mut sizers = [ResizePolicy::EveryStep, ResizePolicy::DEFERRED].map(|policy| SwapChainSizer::new(policy).unwrap());
        let counts = Arc::clone(&reallocations);
        let game = Game::with(game::options().on_message(spy), move |frame, window| {
            let Some(drawable) = frame.drawable(window) else { return };
            for (sizer, count) in sizers.iter_mut().zip(&mut *counts.lock().unwrap()) {
                *count += usize::from(sizer.fit(&drawable).reallocate);
            }
            thread::sleep(Duration::from_millis(3));
            *drawn.lock().unwrap() = drawable.size();
            drawable.presented();
        });
        // So slow a pace shows that a step cuts the sleep short. Otherwise each would time out.
        game.window.handle().set_pace(Pace::Rate(2.0)).unwrap();
        let mut drag = Gesture::Resize.begin(&desktop, game.hwnd);
        drag_through(&game, &mut drag, 205);
        drag.end();

        let (stats, verdicts) = (game.stats(), verdicts.try_iter().collect::<Vec<_>>());
        let stale = verdicts.iter().filter(|fresh| !**fresh).count();
        let [every_step, deferred] = *reallocations.lock().unwrap();
        println!("{} steps, {stale} stale, {} time-outs; reallocations {every_step} and {deferred}", verdicts.len(), stats.resize_timeouts);
        assert!(verdicts.len() >= 190);
        // Only a time-out can leave a step stale, and a few more that follow it while the app catches up.
        assert!(stale as u64 <= stats.resize_timeouts * 3 && stats.resize_timeouts < 20, "{stale} stale, {stats:?}");
        assert!(deferred * 10 <= every_step);
    }

    fn a_renderer_may_send_messages_while_a_step_waits_for_it() {
        steps_wait_for_a_renderer_that(|window| _ = os::send(os::hwnd(window), WM_NULL, 0, 0));
    }

    fn a_renderer_may_call_set_window_pos_while_a_step_waits_for_it() {
        steps_wait_for_a_renderer_that(|window| {
            let flags = SWP_NOMOVE | SWP_NOSIZE | SWP_NOZORDER | SWP_NOACTIVATE | SWP_FRAMECHANGED;
            // SAFETY: it takes only handles.
            unsafe { SetWindowPos(os::hwnd(window) as _, std::ptr::null_mut(), 0, 0, 0, 0, flags) };
        });
    }

    fn a_renderer_may_wait_for_the_event_thread_while_a_step_waits_for_it() {
        steps_wait_for_a_renderer_that(|window| window.handle().on_event_thread(|| ()).unwrap());
    }

    fn a_render_thread_that_drops_its_drawables_releases_the_steps() {
        let desktop = Desktop::take();
        let (sender, drawables) = mpsc::channel::<Drawable>();
        thread::spawn(move || drawables.iter().filter(|drawable| !drawable.is_resizing()).for_each(Drawable::presented));
        let game = Game::with(game::options(), move |frame, window| {
            frame.drawable(window).into_iter().for_each(|drawable| sender.send(drawable).unwrap());
        });
        let mut drag = Gesture::Resize.begin(&desktop, game.hwnd);
        drag_through(&game, &mut drag, 30);
        drag.end();
        let stats = game.stats();
        assert!(stats.resize_steps >= 15 && stats.resize_timeouts * 4 < stats.resize_steps, "{stats:?}");
    }

    fn a_stalled_app_is_waited_for_twice_and_draws_the_final_size_when_it_resumes() {
        let desktop = Desktop::take();
        let drawn = Arc::new(Mutex::new(None));
        let last = Arc::clone(&drawn);
        let game = Game::with(game::options(), move |frame, window| {
            *last.lock().unwrap() = frame.drawable(window).map(|drawable| drawable.size());
            game::present(frame, window);
        });
        let stall = game.stall();
        thread::sleep(Duration::from_millis(200));
        let before = game.window.size();
        let mut drag = Gesture::Resize.begin(&desktop, game.hwnd);
        drag_through(&game, &mut drag, 15);
        drag.end();
        drop(stall);

        let stats = game.stats();
        assert!(stats.resize_steps >= 10 && stats.resize_timeouts == 2, "{stats:?}");
        assert!(game.window.size().width > before.width + 50);
        rig::wait_until("the final size is drawn", || *drawn.lock().unwrap() == Some(game.window.size()));
    }

    fn a_resize_that_the_app_causes_waits_for_nothing() {
        let _desktop = Desktop::take();
        let done = Arc::new(AtomicBool::new(false));
        let (flag, mut width) = (Arc::clone(&done), 300);
        let game = Game::with(game::options(), move |frame: &Frame<'_>, window| {
            if width < 320 {
                width += 1;
                os::set_frame_size(os::hwnd(window), width, 300);
                window.set_size(PhysicalSize::new(width + 100, 200)).unwrap();
            }
            game::present(frame, window);
            flag.store(width == 320, Ordering::SeqCst);
        });
        rig::wait_until("it is done", || done.load(Ordering::SeqCst) && game.window.size().width == 420);
        assert_eq!(game.stats().resize_steps, 0);
    }

    fn fast_resizes_reach_a_slow_app_once_a_frame() {
        let mut stage = Stage::native();
        let (hwnd, window) = (os::hwnd(&stage.window), stage.window.clone());
        let storm = thread::spawn(move || (0..500).for_each(|step| os::set_frame_size(hwnd, 200 + step, 300)));
        while !storm.is_finished() {
            stage.frame_with(|frame| {
                let sizes: Vec<_> = frame.events().iter().filter_map(|event| match event.kind {
                    EventKind::Resized { size, .. } => Some(size),
                    _ => None,
                }).collect();
                let entered = frame.events().iter().any(|event| matches!(event.kind, EventKind::PointerEntered | EventKind::PointerLeft));
                assert!(sizes.len() <= 1 || entered, "{:#?}", frame.events());
                assert!(sizes.last().is_none_or(|size| *size == frame.drawable(&window).unwrap().size()));
            });
            stage.stall(Duration::from_millis(20));
        }
        assert_eq!(stage.frame_with(|frame| frame.drawable(&window).unwrap().size().width), rig::client_rect(hwnd).width as u32);
    }

    fn a_window_without_height_is_not_drawable_and_not_minimised() {
        let mut stage = Stage::native();
        let window = stage.window.clone();
        os::set_frame_size(os::hwnd(&window), 300, 1);
        stage.until("it has no height", |_| window.size().height == 0);
        assert!(stage.frame_with(|frame| frame.drawable(&window).is_none()) && !window.is_minimized());
        os::set_frame_size(os::hwnd(&window), 300, 300);
        assert!(stage.frame_with(|frame| frame.drawable(&window).is_some() && frame.needs_redraw(&window)));
    }

    fn a_sent_change_of_scale_arrives_together_with_its_size() {
        let mut stage = Stage::native();
        let hwnd = os::hwnd(&stage.window);
        let suggested = RECT { left: 50, top: 60, right: 650, bottom: 560 };
        let change = move || os::send(hwnd, WM_DPICHANGED, 144 << 16 | 144, &raw const suggested as isize);
        stage.app.handle().on_event_thread(change).unwrap();
        stage.frame();

        assert_eq!(rig::window_rect(hwnd), rig::Rect { x: 50, y: 60, width: 600, height: 500 });
        let content = rig::client_rect(hwnd);
        let resized = EventKind::Resized { size: PhysicalSize::new(content.width, content.height).cast(), scale: 1.5 };
        assert_eq!(stage.log.kinds().filter(|kind| matches!(kind, EventKind::Resized { .. })).collect::<Vec<_>>(), [&resized]);
    }

    fn a_size_asked_of_a_maximised_window_holds_when_it_is_restored() {
        let mut stage = Stage::native();
        let (window, size) = (stage.window.clone(), PhysicalSize::new(333, 222));
        window.set_maximized(true).unwrap();
        stage.until("it is maximised", |log| log.has(&EventKind::Maximized(true)));
        window.set_size(size).unwrap();
        stage.flush_wishes();
        assert!(window.is_maximized() && window.size() != size);
        window.set_maximized(false).unwrap();
        stage.until("it has that size", |_| window.size() == size && !window.is_maximized());
    }

    fn the_size_proposed_for_another_scale_keeps_the_contents_logical_size() {
        let stage = Stage::native();
        let (hwnd, outer) = (os::hwnd(&stage.window), stage.window.outer_size().cast::<i32>());
        let change = move || {
            let mut size = SIZE { cx: outer.width, cy: outer.height };
            assert_eq!(os::send(hwnd, WM_GETDPISCALEDSIZE, 144, &raw mut size as isize), 1);
            size
        };
        let SIZE { cx, cy } = stage.app.handle().on_event_thread(change).unwrap();
        let mut expected = RECT { left: 0, top: 0, right: 600, bottom: 450 };
        // SAFETY: the rectangle is writable.
        unsafe { AdjustWindowRectExForDpi(&mut expected, WS_OVERLAPPEDWINDOW, 0, 0, 144) };
        assert_eq!((cx, cy), (expected.right - expected.left, expected.bottom - expected.top));
    }
}
