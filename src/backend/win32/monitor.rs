//! Monitors, and their exact refresh rates.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ptr::{null, null_mut};

use dpi::PhysicalPosition;
use windows_sys::Win32::Devices::Display::*;
use windows_sys::Win32::Foundation::{ERROR_SUCCESS, LPARAM, POINT, RECT};
use windows_sys::Win32::Graphics::Gdi::*;
use windows_sys::Win32::UI::HiDpi::{GetDpiForMonitor, MDT_EFFECTIVE_DPI};
use windows_sys::Win32::UI::WindowsAndMessaging::{MONITORINFOF_PRIMARY, USER_DEFAULT_SCREEN_DPI};
use windows_sys::core::BOOL;

use super::{geometry, narrow};
use crate::{Monitor, MonitorId};

pub(super) fn all() -> Vec<Monitor> {
    extern "system" fn collect(monitor: HMONITOR, _: HDC, _: *mut RECT, list: LPARAM) -> BOOL {
        // SAFETY: `list` is the vector below, which nothing else touches during the enumeration.
        unsafe { &mut *(list as *mut Vec<HMONITOR>) }.push(monitor);
        1
    }
    let mut list = Vec::<HMONITOR>::new();
    // SAFETY: the callback runs only during this call.
    unsafe { EnumDisplayMonitors(null_mut(), null(), Some(collect), &raw mut list as LPARAM) };
    list.into_iter().filter_map(describe).collect()
}

fn info(monitor: HMONITOR) -> Option<MONITORINFOEXW> {
    let mut info = MONITORINFOEXW::default();
    info.monitorInfo.cbSize = size_of_val(&info) as u32;
    // SAFETY: `info` is writable and states its size.
    (unsafe { GetMonitorInfoW(monitor, (&raw mut info).cast()) } != 0).then_some(info)
}

/// `None` if the monitor has just been unplugged.
pub(crate) fn describe(monitor: HMONITOR) -> Option<Monitor> {
    let MONITORINFOEXW { monitorInfo: MONITORINFO { rcMonitor: area, dwFlags: flags, .. }, szDevice: device } =
        info(monitor)?;
    let (mut dpi, mut same_dpi) = (USER_DEFAULT_SCREEN_DPI, 0);
    // SAFETY: both outputs are writable.
    unsafe { GetDpiForMonitor(monitor, MDT_EFFECTIVE_DPI, &mut dpi, &mut same_dpi) };
    let name = narrow(&device);
    // The handle changes with every change of mode. The device's name does not.
    let mut id = DefaultHasher::new();
    name.hash(&mut id);
    Some(Monitor {
        id: MonitorId(id.finish()),
        position: PhysicalPosition::new(area.left, area.top),
        size: geometry::size_of(area),
        scale: geometry::scale_of(dpi),
        refresh_rate: exact_rate(&name),
        primary: flags & MONITORINFOF_PRIMARY != 0,
        name,
    })
}

/// How far a task bar at the top or left pushes the work area in.
pub(super) fn work_area_inset(monitor: HMONITOR) -> POINT {
    let MONITORINFO { rcMonitor: whole, rcWork: work, .. } = info(monitor).unwrap_or_default().monitorInfo;
    POINT { x: work.left - whole.left, y: work.top - whole.top }
}

/// The display configuration has the rate as a fraction. `EnumDisplaySettings` would round 59.94 to 59.
fn exact_rate(device: &str) -> Option<f64> {
    let (mut path_count, mut mode_count) = (0, 0);
    // SAFETY: both outputs are writable.
    unsafe { GetDisplayConfigBufferSizes(QDC_ONLY_ACTIVE_PATHS, &mut path_count, &mut mode_count) };
    let mut paths = vec![DISPLAYCONFIG_PATH_INFO::default(); path_count as usize];
    let mut modes = vec![DISPLAYCONFIG_MODE_INFO::default(); mode_count as usize];
    let (path_buffer, mode_buffer) = (paths.as_mut_ptr(), modes.as_mut_ptr());
    // SAFETY: the counts are the lengths of the buffers.
    let status = unsafe {
        QueryDisplayConfig(
            QDC_ONLY_ACTIVE_PATHS,
            &mut path_count,
            path_buffer,
            &mut mode_count,
            mode_buffer,
            null_mut(),
        )
    };
    // If a monitor came or went between the two calls, `WM_DISPLAYCHANGE` will bring us back.
    paths.truncate(if status == ERROR_SUCCESS { path_count as usize } else { 0 });
    let rate = paths.iter().find(|path| source_name(path) == device)?.targetInfo.refreshRate;
    Some(f64::from(rate.Numerator) / f64::from(rate.Denominator))
        .filter(|rate| rate.is_normal() && *rate > 1.0)
}

fn source_name(path: &DISPLAYCONFIG_PATH_INFO) -> String {
    let mut source = DISPLAYCONFIG_SOURCE_DEVICE_NAME::default();
    source.header = DISPLAYCONFIG_DEVICE_INFO_HEADER {
        r#type: DISPLAYCONFIG_DEVICE_INFO_GET_SOURCE_NAME,
        size: size_of_val(&source) as u32,
        adapterId: path.sourceInfo.adapterId,
        id: path.sourceInfo.id,
    };
    // SAFETY: the header states the kind and size of the writable struct that it begins.
    unsafe { DisplayConfigGetDeviceInfo((&raw mut source).cast()) };
    narrow(&source.viewGdiDeviceName)
}
