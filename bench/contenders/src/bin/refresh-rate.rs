//! Prints the primary monitor's refresh rate, which the virtual display then has too.

/// What freewheel assumes of a monitor that states no rate.
const FALLBACK: f64 = 60.0;

fn main() -> freewheel::Result<()> {
    let monitors = freewheel::App::new()?.handle().monitors()?;
    let primary = monitors.iter().find(|monitor| monitor.primary).or(monitors.first());
    println!("{:?}", primary.and_then(|monitor| monitor.refresh_rate).unwrap_or(FALLBACK));
    Ok(())
}
