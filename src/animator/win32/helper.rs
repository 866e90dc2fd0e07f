//! The helper thread, made safe to start and end inside a DLL.
//!
//! It is not a `std::thread`. Spawning one sets thread-locals on the host's thread, which an unloaded DLL
//! never frees, and joining one has no time limit, which under the loader lock is a deadlock.

use std::ffi::c_void;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::ptr::{null, null_mut};
use std::sync::Arc;

use windows_sys::Win32::Foundation::{FreeLibrary, HMODULE, WAIT_OBJECT_0};
use windows_sys::Win32::System::LibraryLoader::{GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GetModuleHandleExW};
use windows_sys::Win32::System::Threading::*;
use windows_sys::w;

use super::Address;
use crate::Result;
use crate::animator::relay::Relay;
use crate::backend::win32::wait::own;

/// The helper ends within a time slice, unless the thread that waits for it holds the loader lock.
const JOIN_TIMEOUT_MS: u32 = 1000;

type Errand = (Arc<Relay>, Address);

pub(super) struct Helper {
    relay: Arc<Relay>,
    thread: OwnedHandle,
    /// A counted reference, so that the helper's code is not unloaded from under it.
    module: HMODULE,
}

impl Helper {
    pub(super) fn spawn(relay: Arc<Relay>, address: Address) -> Result<Self> {
        let errand: *mut Errand = Box::into_raw(Box::new((Arc::clone(&relay), address)));
        // SAFETY: `main` takes over the box, whose contents are `Send`.
        let thread = unsafe { CreateThread(null(), 0, Some(main), errand.cast(), 0, null_mut()) };
        let thread = own(thread, "start the animator's thread").inspect_err(|_| {
            // SAFETY: no thread was started, so the box is still ours.
            drop(unsafe { Box::from_raw(errand) });
        })?;
        // SAFETY: the handle is open, and the name ends in a NUL.
        unsafe { SetThreadDescription(thread.as_raw_handle(), w!("freewheel animator")) };
        let mut module = null_mut();
        // SAFETY: with this flag the second argument is only an address, and it lies in a loaded module.
        unsafe {
            GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, main as *const u16, &mut module)
        };
        Ok(Self { relay, thread, module })
    }

    fn ends_within(&self, milliseconds: u32) -> bool {
        // SAFETY: the handle is open.
        unsafe { WaitForSingleObject(self.thread.as_raw_handle(), milliseconds) == WAIT_OBJECT_0 }
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        // A process that exits kills its other threads first, perhaps with the relay locked.
        if self.ends_within(0) {
            return;
        }
        self.relay.close();
        if self.ends_within(JOIN_TIMEOUT_MS) {
            // SAFETY: the reference is ours. Whoever called into this module holds another.
            unsafe { FreeLibrary(self.module) };
        } else {
            tracing::warn!("an animator was dropped under the loader lock, so its module stays loaded");
        }
    }
}

extern "system" fn main(errand: *mut c_void) -> u32 {
    // SAFETY: `spawn` gave this box to this thread alone.
    let (relay, address) = *unsafe { Box::from_raw(errand.cast::<Errand>()) };
    relay.run(&address);
    0
}
