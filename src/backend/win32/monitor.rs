//! Monitors, and their exact refresh rates.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ptr::{null, null_mut};

use dpi::{PhysicalPosition, PhysicalSize};
use windows_sys::Win32::Devices::Display::*;
use windows_sys::Win32::Foundation::{ERROR_SUCCESS, LPARAM, RECT};
use windows_sys::Win32::Graphics::Gdi::*;
use windows_sys::Win32::UI::HiDpi::{GetDpiForMonitor, MDT_EFFECTIVE_DPI};
use windows_sys::Win32::UI::WindowsAndMessaging::{MONITORINFOF_PRIMARY, USER_DEFAULT_SCREEN_DPI};
use windows_sys::core::BOOL;

use super::{geometry, narrow, wide};
use crate::{Monitor, MonitorId, VideoMode};

pub(super) const UNPLUGGED: &str = "that monitor is no longer connected";

/// Bits per pixel. Windows 8 and later only pretend to have fewer.
const TRUE_COLOR: u32 = 32;

/// Asks only for the modes that are not `known`, or that lack the monitor's size, as after turning it.
pub(super) fn all(known: impl Fn(MonitorId) -> Vec<VideoMode>) -> Vec<Monitor> {
    let with_modes = |monitor: Monitor| {
        let known =
            Some(known(monitor.id)).filter(|modes| modes.iter().any(|mode| mode.size == monitor.size));
        Monitor { modes: known.unwrap_or_else(|| modes(&monitor.name)), ..monitor }
    };
    without_modes().into_iter().map(with_modes).collect()
}

/// Listing the modes takes some drivers most of a second.
pub(super) fn without_modes() -> Vec<Monitor> {
    handles().into_iter().filter_map(describe).collect()
}

pub(super) fn find(id: MonitorId) -> Option<HMONITOR> {
    handles().into_iter().find(|monitor| info(*monitor).is_some_and(|info| id_of(&info.szDevice) == id))
}

/// The handle changes with every change of mode. The device's name does not.
fn id_of(device: &[u16]) -> MonitorId {
    let mut hasher = DefaultHasher::new();
    narrow(device).hash(&mut hasher);
    MonitorId(hasher.finish())
}

fn handles() -> Vec<HMONITOR> {
    extern "system" fn collect(monitor: HMONITOR, _: HDC, _: *mut RECT, list: LPARAM) -> BOOL {
        // SAFETY: `list` is the vector below, which nothing else touches during the enumeration.
        unsafe { &mut *(list as *mut Vec<HMONITOR>) }.push(monitor);
        1
    }
    let mut list = Vec::<HMONITOR>::new();
    // SAFETY: the callback runs only during this call.
    unsafe { EnumDisplayMonitors(null_mut(), null(), Some(collect), &raw mut list as LPARAM) };
    list
}

fn info(monitor: HMONITOR) -> Option<MONITORINFOEXW> {
    let mut info = MONITORINFOEXW::default();
    info.monitorInfo.cbSize = size_of_val(&info) as u32;
    // SAFETY: `info` is writable and states its size.
    (unsafe { GetMonitorInfoW(monitor, (&raw mut info).cast()) } != 0).then_some(info)
}

/// All but the modes. `None` if the monitor has just been unplugged.
pub(crate) fn describe(monitor: HMONITOR) -> Option<Monitor> {
    let MONITORINFOEXW {
        monitorInfo: MONITORINFO { rcMonitor: area, rcWork: work, dwFlags: flags, .. },
        szDevice: device,
    } = info(monitor)?;
    let (mut dpi, mut same_dpi) = (USER_DEFAULT_SCREEN_DPI, 0);
    // SAFETY: both outputs are writable.
    unsafe { GetDpiForMonitor(monitor, MDT_EFFECTIVE_DPI, &mut dpi, &mut same_dpi) };
    let name = narrow(&device);
    Some(Monitor {
        id: id_of(&device),
        work_area: Some((PhysicalPosition::new(work.left, work.top), geometry::size_of(work))),
        modes: Vec::new(),
        position: PhysicalPosition::new(area.left, area.top),
        size: geometry::size_of(area),
        scale: geometry::scale_of(dpi),
        refresh_rate: exact_rate(&name),
        primary: flags & MONITORINFOF_PRIMARY != 0,
        name,
    })
}

pub(super) fn nearest(area: &RECT) -> HMONITOR {
    // SAFETY: the rectangle is readable.
    unsafe { MonitorFromRect(area, MONITOR_DEFAULTTONEAREST) }
}

pub(super) fn areas(monitor: HMONITOR) -> MONITORINFO {
    info(monitor).unwrap_or_default().monitorInfo
}

fn blank_mode() -> DEVMODEW {
    DEVMODEW { dmSize: size_of::<DEVMODEW>() as u16, ..DEVMODEW::default() }
}

fn modes(device: &str) -> Vec<VideoMode> {
    let device = wide(device);
    let listed = (0..).map_while(|index| {
        let mut mode = blank_mode();
        // SAFETY: the name ends in a NUL, and `mode` is writable and states its size.
        (unsafe { EnumDisplaySettingsW(device.as_ptr(), index, &mut mode) } != 0).then_some(mode)
    });
    VideoMode::sorted(listed.filter(|mode| mode.dmBitsPerPel == TRUE_COLOR).map(|mode| VideoMode {
        size: PhysicalSize::new(mode.dmPelsWidth, mode.dmPelsHeight),
        refresh_rate: mode.dmDisplayFrequency.into(),
    }))
}

/// Switches a monitor's mode, or with `None` back to the user's own.
pub(super) fn set_mode(id: MonitorId, mode: Option<VideoMode>, flags: CDS_TYPE) -> Result<(), String> {
    let device = find(id).and_then(info).ok_or(UNPLUGGED)?.szDevice;
    let settings = mode.map(|mode| DEVMODEW {
        dmFields: DM_PELSWIDTH | DM_PELSHEIGHT | DM_BITSPERPEL | DM_DISPLAYFREQUENCY,
        dmPelsWidth: mode.size.width,
        dmPelsHeight: mode.size.height,
        dmBitsPerPel: TRUE_COLOR,
        dmDisplayFrequency: mode.refresh_rate as u32,
        ..blank_mode()
    });
    let settings = settings.as_ref().map_or(null(), |settings| settings);
    // SAFETY: the name ends in a NUL, and the settings are absent or state their size.
    match unsafe { ChangeDisplaySettingsExW(device.as_ptr(), settings, null_mut(), flags, null()) } {
        DISP_CHANGE_SUCCESSFUL => Ok(()),
        DISP_CHANGE_BADMODE => Err("the monitor has no such mode".into()),
        code => Err(format!("the display driver refused the mode, with code {code}")),
    }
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
