//! Starting and stopping leave nothing behind, in a program or in a plug-in.

use std::cell::Cell;
use std::ffi::c_void;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::os::windows::ffi::OsStrExt;
use std::ptr::{null, null_mut};
use std::rc::Rc;
use std::time::{Duration, Instant};

use freewheel::{Animator, Pace};
use freewheel_rig::{Desktop, FrameLog, Gesture, handle_count, thread_count, wait_until};
use windows_sys::Win32::Foundation::{FreeLibrary, HMODULE};
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleW, GetProcAddress, LoadLibraryW};
use windows_sys::Win32::UI::WindowsAndMessaging::*;
use windows_sys::s;

use crate::host::{Host, request};

/// The classes of freewheel's message-only windows, each ending in a NUL.
pub fn message_window_classes() -> Vec<Vec<u16>> {
    // SAFETY: null asks for any class and any title.
    let next = |after| Some(unsafe { FindWindowExW(HWND_MESSAGE, after, null(), null()) });
    let class = |hwnd| {
        let mut name = [0; 256];
        // SAFETY: `name` has the stated length.
        let length = unsafe { GetClassNameW(hwnd, name.as_mut_ptr(), name.len() as i32) };
        name[..=length as usize].to_vec()
    };
    let windows = std::iter::successors(next(null_mut()), |&hwnd| next(hwnd));
    let classes = windows.take_while(|hwnd| !hwnd.is_null()).map(class);
    classes.filter(|name| String::from_utf16_lossy(name).starts_with("freewheel")).collect()
}

fn is_registered(class: &[u16], module: HMODULE) -> bool {
    // SAFETY: the name ends in a NUL, and the output is writable.
    unsafe { GetClassInfoW(module, class.as_ptr(), &mut WNDCLASSW::default()) != 0 }
}

/// The threads and handles of this process at some moment.
struct Resources(usize, usize);

impl Resources {
    fn now() -> Self {
        Self(thread_count(), handle_count())
    }

    #[track_caller]
    fn assert_all_returned(&self) {
        wait_until("threads and handles to be returned", || {
            thread_count() <= self.0 && handle_count() <= self.1
        });
        assert_eq!(message_window_classes(), Vec::<Vec<u16>>::new());
    }
}

/// The same numbers on every run.
fn random(seed: usize, below: u64) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one((seed, below)) % below
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_thousand_starts_and_stops_at_random_moments_leave_nothing_behind() {
    let (desktop, host) = (Desktop::take(), Host::new(1));
    let (cycles, start) = (FrameLog::new(), Instant::now());
    let count = move |cycles: &FrameLog| cycles.count(start, Instant::now());

    // Each request stops an animator and starts the next. A callback after its stop finds the wrong number.
    let (slot, current, late) = (Rc::new(Cell::new(None)), Rc::new(Cell::new(0)), Rc::new(Cell::new(false)));
    let (running, was_late, log, update) =
        (Rc::clone(&slot), Rc::clone(&late), cycles.clone(), Rc::new(host.update()));
    host.on_request(move || {
        drop(running.take());
        let number = count(&log);
        current.set(number);
        let (current, was_late, update) = (Rc::clone(&current), Rc::clone(&was_late), Rc::clone(&update));
        let pace = [Pace::Unlimited, Pace::Rate(2000.0), Pace::Display][random(number, 3) as usize];
        let animator = Animator::start(pace, move |_| {
            was_late.update(|late| late || current.get() != number);
            update();
        });
        running.set(Some(animator.unwrap()));
        log.record();
    });
    let cycle = |hwnd, numbers: std::ops::Range<usize>| {
        for number in numbers {
            request(hwnd);
            // A fifth are not waited for, so that some animators are stopped before their first tick.
            if random(number, 5) != 0 || number % 100 == 99 {
                wait_until("the cycle", || count(&cycles) > number);
                std::thread::sleep(Duration::from_micros(random(number, 1500)));
            }
        }
    };
    let run = |outside, inside| {
        host.with_user(|hwnd| {
            cycle(hwnd, outside);
            let menu = Gesture::SystemMenu.begin(&desktop, hwnd);
            cycle(hwnd, inside);
            assert!(menu.is_in_loop());
            menu.end();
        });
        drop(slot.take());
    };

    // The system keeps some things from their first use.
    run(0..0, 0..100);
    let before = Resources::now();
    run(100..800, 800..1100);
    before.assert_all_returned();
    assert!(count(&cycles) == 1100 && host.tally.updates.get() > 0 && !late.get());
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn an_animator_dropped_under_the_loader_lock_does_not_deadlock() {
    thread_local!(static FORGOTTEN: Cell<Option<Animator>> = const { Cell::new(None) });
    let _alone = Desktop::take();
    let threads = thread_count();
    // Windows runs the destructors of thread-locals with the loader lock held.
    let thread = std::thread::spawn(|| FORGOTTEN.set(Some(Animator::start(Pace::Display, |_| {}).unwrap())));
    thread.join().unwrap();
    wait_until("the helper to end", || thread_count() <= threads);
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn the_helper_of_a_leaked_animator_ends_with_its_gui_thread() {
    let _alone = Desktop::take();
    let threads = thread_count();
    std::thread::spawn(|| std::mem::forget(Animator::start(Pace::Display, |_| {}).unwrap())).join().unwrap();
    wait_until("the helper to end", || thread_count() <= threads);
}

/// A copy of the `animator_plugin` example, loaded and open.
struct Plugin {
    copy: std::path::PathBuf,
    path: Vec<u16>,
    module: HMODULE,
    editor: *mut c_void,
    frames: Rc<Cell<u32>>,
}

type Export = unsafe extern "system" fn() -> isize;
type Open = extern "C" fn(extern "C" fn(&Cell<u32>), &Cell<u32>) -> *mut c_void;
type Close = extern "C" fn(*mut c_void) -> bool;

impl Plugin {
    fn open(name: &str) -> Self {
        extern "C" fn on_frame(frames: &Cell<u32>) {
            frames.update(|frames| frames + 1);
        }
        let program = std::env::current_exe().unwrap();
        let copy = std::env::temp_dir().join(format!("freewheel-{}-{name}", std::process::id()));
        std::fs::copy(program.ancestors().nth(2).unwrap().join("examples/animator_plugin.dll"), &copy)
            .expect("the example `animator_plugin` is built, and no earlier copy of it is still loaded");
        let path: Vec<_> = copy.as_os_str().encode_wide().chain([0]).collect();
        // SAFETY: the path ends in a NUL.
        let module = unsafe { LoadLibraryW(path.as_ptr()) };
        // SAFETY: the name is static.
        let open = unsafe { GetProcAddress(module, s!("plugin_open")) }.unwrap();
        // SAFETY: that is the export's signature.
        let open = unsafe { std::mem::transmute::<Export, Open>(open) };
        let frames = Rc::new(Cell::new(0));
        Self { copy, path, module, editor: open(on_frame, &frames), frames }
    }

    fn close(&self) {
        // SAFETY: the name is static.
        let close = unsafe { GetProcAddress(self.module, s!("plugin_close")) }.unwrap();
        // SAFETY: that is the export's signature.
        let close = unsafe { std::mem::transmute::<Export, Close>(close) };
        assert!(close(self.editor));
    }

    fn free(&self) {
        // SAFETY: the reference is ours.
        unsafe { FreeLibrary(self.module) };
    }

    fn is_loaded(&self) -> bool {
        // SAFETY: the path ends in a NUL.
        !unsafe { GetModuleHandleW(self.path.as_ptr()) }.is_null()
    }

    #[track_caller]
    fn assert_animates(&self, host: &Host) {
        let before = self.frames.get();
        host.run_until(|| self.frames.get() > before + 3);
    }
}

impl Drop for Plugin {
    fn drop(&mut self) {
        _ = std::fs::remove_file(&self.copy);
    }
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn two_plug_ins_on_one_thread_are_closed_unloaded_and_reloaded() {
    let (_alone, host) = (Desktop::take(), Host::new(1));
    let round = || {
        let plugins = ["first_plugin.dll", "second_plugin.dll"].map(Plugin::open);
        let classes = message_window_classes();
        assert!(classes.len() == 2 && classes[0] != classes[1]);
        for (index, plugin) in plugins.iter().enumerate() {
            plugins[index..].iter().for_each(|open| open.assert_animates(&host));
            let registered = || classes.iter().filter(|class| is_registered(class, plugin.module)).count();
            let (threads, frames) = (thread_count(), plugin.frames.get());
            assert_eq!(registered(), 1);
            // Leaves a tick in the queue.
            std::thread::sleep(Duration::from_millis(10));
            plugin.close();
            assert!(registered() == 0 && thread_count() < threads);
            plugin.free();
            assert!(!plugin.is_loaded());
            host.run_for(Duration::from_millis(20));
            assert_eq!(plugin.frames.get(), frames);
        }
    };
    round();
    let before = Resources::now();
    (0..4).for_each(|_| round());
    before.assert_all_returned();
}

#[test]
#[ignore = "needs a desktop: run cargo xtask test"]
fn a_plug_in_freed_while_it_animates_stays_loaded_instead_of_crashing_its_host() {
    let (_alone, host) = (Desktop::take(), Host::new(1));
    let plugin = Plugin::open("early_plugin.dll");
    plugin.free();
    plugin.assert_animates(&host);
    // SAFETY: the path ends in a NUL.
    unsafe { LoadLibraryW(plugin.path.as_ptr()) };
    plugin.close();
    plugin.free();
    assert!(!plugin.is_loaded());
}
