//! From egui's description of a window to freewheel's.

use egui::{IconData, Pos2, Vec2, ViewportBuilder, WindowLevel, X11WindowType};
use freewheel::dpi::Size;
use freewheel::{
    Capability, Error, Fullscreen, Handle, Image, LogicalSize, Monitor, PhysicalPosition, PhysicalSize,
    Result, WindowOptions,
};

use crate::viewport::to_vec;
use crate::{log_failure, log_missing};

/// The longest side that freewheel gives a window.
const MAX_SIDE: f32 = 16_384.0;

/// What the platform lacks is logged and left out, so that the window still opens.
pub(crate) fn options(
    builder: &ViewportBuilder,
    handle: &Handle,
    zoom: f32,
    monitors: &[Monitor],
) -> Result<WindowOptions> {
    let can = |capability| {
        let lack = Err(Error::Unsupported(capability));
        handle.supports(capability) || log_failure::<()>("open a window as described", lack).is_some()
    };
    // Until the window exists, the best guess is that it opens here.
    let home = monitors.iter().find(|monitor| monitor.primary).or(monitors.first());
    let pixels_per_point = zoom * home.map_or(1.0, |monitor| monitor.scale as f32);

    let mut options = WindowOptions::new(title(builder))
        .resizable(builder.resizable != Some(false))
        .decorated(builder.decorations != Some(false))
        .maximized(builder.maximized == Some(true))
        .transparent(builder.transparent == Some(true));
    let hidden = builder.visible == Some(false) && can(Capability::HideWindow);
    options = if hidden { options.visible(false) } else { options.show_with_first_frame() };
    if let Some(points) = builder.inner_size {
        let room = home.filter(|_| builder.clamp_size_to_monitor_size != Some(false));
        let room = room.map_or(Vec2::INFINITY, |monitor| to_vec(monitor.size) / pixels_per_point);
        options = options.size(size(points.min(room), zoom));
    }
    let (min, max) = limits(builder, zoom);
    options = min.into_iter().fold(options, WindowOptions::min_size);
    options = max.into_iter().fold(options, WindowOptions::max_size);
    if let Some(points) = builder.position.filter(|_| can(Capability::WindowPosition)) {
        options = options.position(position(points, pixels_per_point).cast());
    }
    if let Some(index) = builder.monitor {
        options = log_failure("fill a monitor", fill(monitors, index))
            .into_iter()
            .fold(options, WindowOptions::fullscreen);
    } else if builder.fullscreen == Some(true) {
        options = options.fullscreen(Fullscreen::Borderless(None));
    }
    if let Some(image) = icon(builder.icon.as_deref())? {
        options = options.icon(image);
    }
    if let Some(app_id) = &builder.app_id {
        options = options.app_id(app_id);
    }
    log_missing_options(builder);
    Ok(options)
}

fn log_missing_options(builder: &ViewportBuilder) {
    let buttons = [builder.close_button, builder.minimize_button, builder.maximize_button];
    let title_bar = [builder.title_shown, builder.titlebar_shown, builder.titlebar_buttons_shown];
    let missing = [
        ("active", builder.active == Some(false)),
        ("taskbar", builder.taskbar == Some(false)),
        ("drag_and_drop", builder.drag_and_drop == Some(false)),
        ("has_shadow", builder.has_shadow == Some(false)),
        ("disabled buttons", buttons.contains(&Some(false))),
        ("hidden parts of the title bar", title_bar.contains(&Some(false))),
        ("fullsize_content_view", builder.fullsize_content_view == Some(true)),
        ("movable_by_window_background", builder.movable_by_window_background == Some(true)),
        ("override_redirect", builder.override_redirect == Some(true)),
        ("window_type", builder.window_type.is_some_and(|kind| kind != X11WindowType::Normal)),
        ("AlwaysOnBottom", builder.window_level == Some(WindowLevel::AlwaysOnBottom)),
    ];
    missing.into_iter().filter(|(_, asked)| *asked).for_each(|(name, _)| log_missing(name));
}

pub(crate) fn title(builder: &ViewportBuilder) -> &str {
    builder.title.as_deref().unwrap_or("egui")
}

pub(crate) fn limits(builder: &ViewportBuilder, zoom: f32) -> (Option<Size>, Option<Size>) {
    let convert = |points: Option<Vec2>| limit(points?, zoom);
    (convert(builder.min_inner_size), convert(builder.max_inner_size))
}

/// egui lifts a limit with zero or infinity, for one side or both.
pub(crate) fn limit(points: Vec2, zoom: f32) -> Option<Size> {
    (points != Vec2::ZERO && points != Vec2::INFINITY).then(|| size(points, zoom))
}

pub(crate) fn size(points: Vec2, zoom: f32) -> Size {
    let side = |points: f32| (points * zoom).clamp(1.0, MAX_SIDE);
    LogicalSize::new(side(points.x), side(points.y)).into()
}

pub(crate) fn position(points: Pos2, pixels_per_point: f32) -> PhysicalPosition<f32> {
    PhysicalPosition::new(points.x * pixels_per_point, points.y * pixels_per_point)
}

pub(crate) fn icon(icon: Option<&IconData>) -> Result<Option<Image>> {
    let convert = |icon: &IconData| Image::new(&icon.rgba, PhysicalSize::new(icon.width, icon.height));
    icon.filter(|icon| !icon.is_empty()).map(convert).transpose()
}

pub(crate) fn fill(monitors: &[Monitor], index: usize) -> Result<Fullscreen> {
    let absent = || Error::InvalidArgument(format!("there is no monitor {index} among {}", monitors.len()));
    Ok(Fullscreen::Borderless(Some(monitors.get(index).ok_or_else(absent)?.id)))
}
