//! Shows the runs side by side, as a table and as a plot.

use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};

use tiny_skia::{IntSize, Pixmap};

use crate::canvas::{Canvas, Labels, Rgb, align};
use crate::drive::{HOLD, Run, Span};

const WIDTH: u32 = 1000;
const HEIGHT: u32 = 520;
const LEFT: f32 = 84.0;
const RIGHT: f32 = WIDTH as f32 - 28.0;
const HEADER_HEIGHT: f32 = 76.0;
const PANEL_HEIGHT: f32 = 218.0;
/// The axis is logarithmic, from 1 ms up.
const DECADE_HEIGHT: f32 = 42.0;
/// How much is drawn before the first span and after the last.
const LEAD: Duration = Duration::from_millis(250);

const BACKGROUND: Rgb = Rgb(0x12102a);
const SHADE: Rgb = Rgb(0x1e1b40);
const RULE: Rgb = Rgb(0x322e5c);
const TEXT: Rgb = Rgb(0xf2ecff);
const FAINT: Rgb = Rgb(0xa09ac6);
const RUN_COLORS: [Rgb; 2] = [Rgb(0xff4d6d), Rgb(0x35e0c2)];

pub fn print_table(runs: &[Run; 2]) {
    println!("\nLongest gap between frames, and frames drawn ({})\n", method());
    println!("{:14}{:>20}{:>20}", "", runs[0].name, runs[1].name);
    for (index, span) in runs[0].spans.iter().enumerate() {
        let [control, ours] = runs.each_ref().map(|run| {
            let span = &run.spans[index];
            format!("{:.1} ms {:>4}", longest_ms(run, span), run.frames.count(span.from, span.to))
        });
        println!("{:14}{control:>20}{ours:>20}", span.name);
    }
    println!();
}

pub fn save_plot(runs: &[Run; 2], file: &Path) -> Result<(), Box<dyn Error>> {
    let (mut pixels, mut labels) =
        (vec![BACKGROUND.0 | 0xFF << 24; (WIDTH * HEIGHT) as usize], Labels::default());
    let mut canvas = Canvas::new(&mut pixels, WIDTH, 1.0, &mut labels);
    canvas.text("Time between frames", (24.0, 36.0), align::LEFT, 32.0, TEXT);
    canvas.text(&method(), (RIGHT, 40.0), align::RIGHT, 13.0, FAINT);
    for (index, (run, color)) in runs.iter().zip(RUN_COLORS).enumerate() {
        draw_panel(&mut canvas, run, HEADER_HEIGHT + PANEL_HEIGHT * index as f32, color);
    }
    let rgba = pixels.iter().flat_map(|pixel| pixel.rotate_left(8).to_be_bytes()).collect();
    let image = IntSize::from_wh(WIDTH, HEIGHT).and_then(|size| Pixmap::from_vec(rgba, size));
    Ok(image.ok_or("the plot has the wrong size")?.save_png(file)?)
}

fn draw_panel(canvas: &mut Canvas, run: &Run, top: f32, color: Rgb) {
    let (start, end) = (run.spans[0].from - LEAD, run.spans[run.spans.len() - 1].to + LEAD);
    let across = |time: Instant| LEFT + (RIGHT - LEFT) * (time - start).div_duration_f32(end - start);
    let (ceiling, floor) = (top + 28.0, top + 166.0);
    let level = |gap_ms: f32| (floor - DECADE_HEIGHT * gap_ms.log10()).clamp(ceiling, floor);

    canvas.text(run.name, (LEFT, top + 12.0), align::LEFT, 17.0, color);
    for span in &run.spans {
        let (from, to) = (across(span.from), across(span.to));
        canvas.rect((from, ceiling), (to, floor), SHADE);
        canvas.text(span.name, (from.midpoint(to), floor + 13.0), align::CENTER, 13.0, FAINT);
        let longest = format!("{:.0} ms", longest_ms(run, span));
        canvas.text(&longest, (from.midpoint(to), floor + 30.0), align::CENTER, 13.0, TEXT);
    }
    for (gap_ms, label) in [(1.0, "1 ms"), (10.0, "10 ms"), (100.0, "100 ms"), (1000.0, "1 s")] {
        canvas.rect((LEFT, level(gap_ms)), (RIGHT, level(gap_ms) + 1.0), RULE);
        canvas.text(label, (LEFT - 10.0, level(gap_ms)), align::RIGHT, 13.0, FAINT);
    }

    // Each gap is a block, as wide and as high as it was long.
    for &[earlier, later] in run.frames.between(start, end).array_windows() {
        let (from, height) = (across(earlier).round(), level(millis(later - earlier)));
        let to = across(later).round();
        canvas.rect((from, height), (to, floor), BACKGROUND.mix(color, 0.3));
        canvas.rect((from, height - 1.0), (to.max(from + 1.0), height + 1.0), color);
    }
}

fn method() -> String {
    let system = if freewheel_rig::is_wine() { "under Wine" } else { "on Windows" };
    format!("the demo at 120 Hz {system}, {} s for each gesture", HOLD.as_secs_f32())
}

fn longest_ms(run: &Run, span: &Span) -> f32 {
    millis(run.frames.longest_gap(span.from, span.to))
}

fn millis(duration: Duration) -> f32 {
    duration.as_secs_f32() * 1000.0
}
