//! Screen readers.
//!
//! AccessKit's adapters belong to the thread that owns the window, and must be there before it shows. So they
//! live on the event thread: trees are posted to them, and their requests come back through a channel.
//! Neither thread waits for the other.

#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(not(any(windows, target_os = "macos")), path = "unix.rs")]
mod system;

use std::cell::RefCell;
use std::sync::mpsc::{self, Receiver, Sender};
use std::task::Waker;

use egui::accesskit::{ActionHandler, ActionRequest, ActivationHandler, TreeUpdate};
use egui::{Context, Event};
use freewheel::raw_window_handle::HasWindowHandle;
use freewheel::{Handle, Result, Window, WindowOptions};
use system::Adapter;

use crate::inbox::Inbox;

thread_local! {
    /// Each with its window, which therefore outlives it.
    static ADAPTERS: RefCell<Vec<(Adapter, Window)>> = const { RefCell::new(Vec::new()) };
}

enum Request {
    Tree,
    Action(ActionRequest),
}

/// The loop's end of one window's adapter.
pub(crate) struct Accessibility {
    window: Window,
    requests: Receiver<Request>,
}

impl Accessibility {
    pub(crate) fn create_window(handle: &Handle, options: WindowOptions) -> Result<(Window, Self)> {
        let (sender, requests) = mpsc::channel();
        let messenger = Messenger { sender, waker: handle.waker() };
        let window = handle.create_window(options.before_show(move |window| {
            // A headless window has no handle.
            let attach = |native| Adapter::attach(native, messenger.clone());
            if let Some(adapter) = window.window_handle().ok().and_then(attach) {
                ADAPTERS.with_borrow_mut(|adapters| adapters.push((adapter, window.clone())));
            }
        }))?;
        Ok((window.clone(), Self { window, requests }))
    }

    /// Says whether there were any.
    pub(crate) fn take_requests(&self, context: &Context, inbox: &mut Inbox) -> bool {
        let serve = |request| match request {
            Request::Tree => context.enable_accesskit(),
            Request::Action(action) => inbox.add(Event::AccessKitActionRequest(action)),
        };
        self.requests.try_iter().map(serve).count() > 0
    }

    pub(crate) fn update(&self, tree: TreeUpdate) -> Result<()> {
        let window = self.window.clone();
        self.window.handle().post_to_event_thread(move || {
            // Taken out meanwhile, since telling a screen reader may run other closures on this thread.
            if let Some((mut adapter, window)) = take_adapter(&window) {
                adapter.update(tree, &window);
                if !window.is_closed() {
                    ADAPTERS.with_borrow_mut(|adapters| adapters.push((adapter, window)));
                }
            }
        })
    }
}

impl Drop for Accessibility {
    fn drop(&mut self) {
        let window = self.window.clone();
        // If the event thread has stopped, its adapters went with it.
        _ = self.window.handle().post_to_event_thread(move || drop(take_adapter(&window)));
    }
}

fn take_adapter(window: &Window) -> Option<(Adapter, Window)> {
    ADAPTERS.with_borrow_mut(|adapters| adapters.extract_if(.., |(_, owner)| owner == window).next())
}

/// The adapter's end, which AccessKit calls on any thread.
#[derive(Clone)]
struct Messenger {
    sender: Sender<Request>,
    waker: Waker,
}

impl Messenger {
    fn send(&self, request: Request) {
        if self.sender.send(request).is_ok() {
            self.waker.wake_by_ref();
        }
    }
}

impl ActivationHandler for Messenger {
    /// AccessKit shows a placeholder until the next pass has made the tree.
    fn request_initial_tree(&mut self) -> Option<TreeUpdate> {
        self.send(Request::Tree);
        None
    }
}

impl ActionHandler for Messenger {
    fn do_action(&mut self, request: ActionRequest) {
        self.send(Request::Action(request));
    }
}
