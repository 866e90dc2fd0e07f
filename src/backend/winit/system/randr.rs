//! Monitors' modes on X11, which never puts one back by itself.
//!
//! winit can switch them too, but panics whenever the server refuses, and remembers for each window what
//! belongs to the monitor.

use std::collections::HashMap;
use std::sync::Mutex;

use dpi::PhysicalSize;
use winit::monitor::VideoModeHandle;
use x11rb::CURRENT_TIME;
use x11rb::protocol::randr::{ConnectionExt as _, Crtc, Mode, ModeInfo, Rotation, SetConfig};
use x11rb::protocol::xproto::{ConnectionExt as _, Window};
use x11rb::xcb_ffi::XCBConnection;

use super::unix::Attempt;
use crate::MonitorId;
use crate::backend::winit::monitor;
use crate::sync::Unpoisoned;

/// The modes that monitors had before we switched them.
#[derive(Default)]
pub(super) struct Modes(Mutex<HashMap<Crtc, Mode>>);

impl Modes {
    pub(super) fn take(&self, server: &XCBConnection, root: Window, wanted: &VideoModeHandle) -> Attempt<()> {
        let crtc = crtc(monitor::id(&wanted.monitor()));
        let now = server.randr_get_crtc_info(crtc, CURRENT_TIME)?.reply()?;
        let output = now.outputs.first().ok_or("the monitor is off")?;
        let offered = server.randr_get_output_info(*output, CURRENT_TIME)?.reply()?.modes;
        let all = server.randr_get_screen_resources_current(root)?.reply()?.modes;
        let mode = all.iter().find(|mode| offered.contains(&mode.id) && is_same(mode, wanted));
        switch(server, crtc, mode.ok_or("the monitor's mode is gone")?.id)?;
        self.0.lock().unpoisoned().entry(crtc).or_insert(now.mode);
        Ok(())
    }

    pub(super) fn give_back(&self, server: &XCBConnection, monitor: MonitorId) -> Attempt<()> {
        let own = self.0.lock().unpoisoned().remove(&crtc(monitor));
        own.map_or(Ok(()), |mode| switch(server, crtc(monitor), mode))
    }
}

/// The largest mode that keeps a monitor within the desktop.
pub(super) fn room(server: &XCBConnection, root: Window, monitor: MonitorId) -> Attempt<PhysicalSize<u32>> {
    let desktop = server.get_geometry(root)?.reply()?;
    let place = server.randr_get_crtc_info(crtc(monitor), CURRENT_TIME)?.reply()?;
    let (across, down) =
        (desktop.width.saturating_sub_signed(place.x), desktop.height.saturating_sub_signed(place.y));
    let on_its_side = place.rotation.intersects(Rotation::ROTATE90 | Rotation::ROTATE270);
    Ok(if on_its_side { (down, across) } else { (across, down) }.into())
}

fn crtc(monitor: MonitorId) -> Crtc {
    monitor.0 as Crtc
}

fn is_same(mode: &ModeInfo, wanted: &VideoModeHandle) -> bool {
    let dots = u64::from(mode.htotal) * u64::from(mode.vtotal);
    let millihertz = (u64::from(mode.dot_clock) * 1000).checked_div(dots).unwrap_or(0);
    wanted.size() == (mode.width, mode.height).into()
        && millihertz == u64::from(wanted.refresh_rate_millihertz())
}

fn switch(server: &XCBConnection, crtc: Crtc, mode: Mode) -> Attempt<()> {
    let now = server.randr_get_crtc_info(crtc, CURRENT_TIME)?.reply()?;
    let (time, outputs) = (CURRENT_TIME, &now.outputs);
    let asked = server.randr_set_crtc_config(crtc, time, time, now.x, now.y, mode, now.rotation, outputs)?;
    match asked.reply() {
        Ok(reply) if reply.status == SetConfig::SUCCESS => Ok(()),
        _ => Err("the X server refused the mode".into()),
    }
}
