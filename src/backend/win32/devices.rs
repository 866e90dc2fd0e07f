//! News of devices that come and go.
//!
//! Windows broadcasts it only to top-level windows, which an app need not have, and without the arrival of
//! a driver's interface, which is what makes a pad usable. So the message window registers for it.

use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::last_error;
use super::thread::EventThread;
use crate::Result;

/// While this lives, the window is sent `WM_DEVICECHANGE`.
pub(super) struct DeviceWatch(HDEVNOTIFY);

impl EventThread {
    pub(super) fn register_for_devices(&self) -> Result<()> {
        let filter = DEV_BROADCAST_DEVICEINTERFACE_W {
            dbcc_size: size_of::<DEV_BROADCAST_DEVICEINTERFACE_W>() as u32,
            dbcc_devicetype: DBT_DEVTYP_DEVICEINTERFACE,
            ..DEV_BROADCAST_DEVICEINTERFACE_W::default()
        };
        let flags = DEVICE_NOTIFY_WINDOW_HANDLE | DEVICE_NOTIFY_ALL_INTERFACE_CLASSES;
        // SAFETY: the filter states its own size, and is read before the call returns.
        let watch =
            unsafe { RegisterDeviceNotificationW(self.messages.hwnd, (&raw const filter).cast(), flags) };
        if watch.is_null() {
            return Err(last_error("register for news of devices"));
        }
        self.device_watch.set(Some(DeviceWatch(watch)));
        Ok(())
    }
}

impl Drop for DeviceWatch {
    fn drop(&mut self) {
        // SAFETY: the registration is ours, and ends only here.
        unsafe { UnregisterDeviceNotification(self.0) };
    }
}
