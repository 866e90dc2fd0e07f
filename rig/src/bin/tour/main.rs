//! Performs every gesture on the demo from a second process, for `cargo xtask demo`.
//!
//! `tour measure PLOT.png` compares the naive loop with freewheel's. `tour pose` prints where the demo's
//! window is once it looks its best, and holds still for a screenshot.

// The examples' drawing code, so that the plot matches the demo and needs no further library.
#[cfg(windows)]
#[path = "../../../../examples/common/canvas.rs"]
#[expect(dead_code, reason = "the plot needs only some of the shapes")]
mod canvas;
#[cfg(windows)]
mod drive;
#[cfg(windows)]
mod report;

#[cfg(windows)]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    match std::env::args().skip(1).collect::<Vec<_>>().as_slice() {
        [verb, plot] if verb == "measure" => {
            let runs = [drive::measure("single thread", &["--naive"])?, drive::measure("freewheel", &[])?];
            report::print_table(&runs);
            report::save_plot(&runs, plot.as_ref())
        }
        [verb] if verb == "pose" => drive::pose(),
        _ => Err("usage: tour measure PLOT.png | tour pose".into()),
    }
}

#[cfg(not(windows))]
fn main() -> Result<(), &'static str> {
    Err("only Windows has modal loops: run `cargo xtask demo --tour`")
}
