//! Everything in the window: the scene, its captions and the graph. Both loops draw exactly this.

use std::io::{self, Write};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use crate::canvas::{Canvas, Labels, Rgb, align};
use crate::graph::{self, Activity, Graph};
use crate::scene;

/// The scene shrinks no further than this, or a low window would have room for miles of it.
const MIN_ZOOM: f32 = 0.4;

pub struct Picture {
    caption: &'static str,
    start: Option<Instant>,
    graph: Graph,
    labels: Labels,
    /// When each frame was drawn, if someone has asked to know.
    log: Option<Vec<SystemTime>>,
}

impl Picture {
    pub fn new(caption: &'static str, keep_log: bool) -> Self {
        Self {
            caption,
            start: None,
            graph: Graph::default(),
            labels: Labels::default(),
            log: keep_log.then(Vec::new),
        }
    }

    /// Draws the scene as it is at `time`, into rows of `width` pixels.
    pub fn draw(&mut self, pixels: &mut [u32], width: u32, scale: f32, time: Duration, activity: Activity) {
        // The graph reads the clock itself, so it shows what happened and not what the loop intended.
        self.graph.record(self.start.get_or_insert_with(Instant::now).elapsed(), activity);
        if let Some(log) = &mut self.log {
            log.push(SystemTime::now());
        }

        let mut canvas = Canvas::new(pixels, width, scale, &mut self.labels);
        let (width, height) = canvas.size();
        canvas.scale = scale * ((height - graph::HEIGHT) / scene::HEIGHT).max(MIN_ZOOM);
        scene::draw(&mut canvas, time.as_secs_f64());
        canvas.scale = scale;
        self.graph.draw(&mut canvas);

        let (right, Activity(name, color)) = (width - 26.0, activity);
        canvas.text("freewheel", (right, 42.0), align::RIGHT, 52.0, Rgb(0xffffff));
        canvas.text(self.caption, (right, 79.0), align::RIGHT, 14.0, Rgb(0xe6d5ff));
        let left = right - 15.0 - 8.0 * name.len() as f32 - 14.0;
        canvas.line([(left, 116.0), (right - 15.0, 116.0)], 30.0, scene::NIGHT);
        canvas.disc((left + 1.0, 116.0), 4.5, color);
        canvas.text(name, (left + 14.0, 116.0), align::LEFT, 15.0, color.mix(Rgb(0xffffff), 0.5));
    }

    /// Prints the time of each frame, in microseconds since 1970, so that another process can compare it.
    pub fn print_log(&self) -> io::Result<()> {
        let mut output = io::BufWriter::new(io::stdout());
        for time in self.log.iter().flatten() {
            writeln!(output, "{}", time.duration_since(UNIX_EPOCH).unwrap_or_default().as_micros())?;
        }
        output.flush()
    }
}
