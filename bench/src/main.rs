//! Runs freewheel and its peers through the same scenarios, and reports how they compare.
//!
//! Each run of a contender is a process of its own. This program is the user at the keyboard: it injects
//! input, performs gestures, and afterwards reads what the contender recorded.

mod bench;
mod contender;
mod figures;
mod frames;
mod player;
mod report;
mod scenario;
mod verdict;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, anyhow, ensure};
use clap::Parser;
use clap::builder::PossibleValuesParser;
use indicatif::{ProgressBar, ProgressStyle};

use bench::Bench;
use contender::Contender;
use figures::{Readings, Table};
use report::{Outcome, Report};
use scenario::{SCENARIOS, Scenario};

/// Compares freewheel with winit, SDL3, GLFW and plain Win32 loops.
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Options {
    /// The scenarios to run [default: all but `build`, and fewer on X11].
    #[arg(value_parser = PossibleValuesParser::new(SCENARIOS.iter().map(|scenario| scenario.name)))]
    scenarios: Vec<String>,
    /// How often to run each contender.
    #[arg(long, value_name = "N", default_value = "5", value_parser = clap::value_parser!(u16).range(1..))]
    repeats: u16,
    /// Make every measured phase this many times as long.
    #[arg(long, value_name = "FACTOR", default_value = "1")]
    length: f64,
    /// Run only these contenders. Targets then go unchecked.
    #[arg(long, value_name = "NAMES", value_delimiter = ',', conflicts_with = "check")]
    #[arg(value_parser = PossibleValuesParser::new(contender::ALL.iter().map(|contender| contender.name)))]
    only: Vec<String>,
    /// Fail if a target is missed.
    #[arg(long)]
    check: bool,
    /// The folder in which each selection of scenarios gets a folder for its results.
    #[arg(long, value_name = "FOLDER", default_value = "target/bench")]
    out: PathBuf,
}

impl Options {
    fn selects(&self, scenario: &Scenario) -> bool {
        let named = self.scenarios.iter().any(|name| name == scenario.name);
        (named || (self.scenarios.is_empty() && scenario.by_default)) && !self.field(scenario).is_empty()
    }

    fn field(&self, scenario: &Scenario) -> Vec<Contender> {
        let wanted = |name| self.only.is_empty() || self.only.iter().any(|only| only == name);
        let here = scenario.contenders.iter().filter(|contender| contender.runs_here());
        here.filter(|contender| wanted(contender.name)).copied().collect()
    }
}

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    ensure!(bench::LENGTHS.contains(&options.length), "--length must be in {:?}", bench::LENGTHS);
    let selected: Vec<_> = SCENARIOS.iter().filter(|scenario| options.selects(scenario)).collect();
    let bench = Bench::new(options.length)?;
    let mut outcomes = run(&options, &bench, &selected)?;
    if !options.only.is_empty() {
        // The best peer may not have run.
        outcomes
            .iter_mut()
            .flat_map(|outcome| &mut outcome.verdicts)
            .for_each(|verdict| verdict.binding = false);
    }
    let report = Report::new(outcomes, options.repeats, options.length);

    let name = if options.scenarios.is_empty() { "default".into() } else { options.scenarios.join("-") };
    let folder = format!("{}/{name}", options.out.display());
    report.save(folder.as_ref())?;
    std::fs::write(options.out.join("summary.txt"), report.summary())?;
    println!("{}\nThe tables, plots and JSON are in {folder}", report.markdown());
    println!("{}", report.summary());
    let failed = report.failures() > 0 || (options.check && report.misses() > 0);
    Ok(if failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// Each repeat goes through every scenario, and starts with another contender, so that a slow minute on
/// the machine falls on all alike.
fn run(options: &Options, bench: &Bench, scenarios: &[&'static Scenario]) -> Result<Vec<Outcome>> {
    let runs: usize = scenarios.iter().map(|scenario| options.field(scenario).len()).sum();
    let progress = ProgressBar::new(runs as u64 * u64::from(options.repeats))
        .with_style(ProgressStyle::with_template("{bar:30} {pos}/{len}, {eta} left: {msg}")?);
    let mut results: Vec<_> = scenarios.iter().map(|_| (Vec::new(), Vec::new())).collect();
    for repeat in 0..usize::from(options.repeats) {
        for (scenario, (readings, failures)) in scenarios.iter().zip(&mut results) {
            let (start, mut field) = (Instant::now(), options.field(scenario));
            let first = repeat % field.len();
            field.rotate_left(first);
            for contender in field {
                progress.set_message(format!("{}, {}", scenario.name, contender.name));
                match measure(scenario, bench, contender) {
                    Ok(run) => readings.push((contender, run)),
                    Err(error) => failures.push(format!("{}: {error:#}", contender.name)),
                }
                progress.inc(1);
            }
            if progress.is_hidden() {
                eprintln!("repeat {}: {} took {:.1?}", repeat + 1, scenario.name, start.elapsed());
            }
        }
    }
    progress.finish_and_clear();
    let outcomes = scenarios.iter().zip(results).map(|(scenario, (readings, failures))| {
        Outcome::new(scenario, Table::pool(scenario.contenders, &readings), failures)
    });
    Ok(outcomes.collect())
}

/// The rig reports by panicking. One failed run should not cost the others their results.
fn measure(scenario: &Scenario, bench: &Bench, contender: Contender) -> Result<Readings> {
    let mut readings = Readings::default();
    catch_unwind(AssertUnwindSafe(|| (scenario.measure)(bench, contender, &mut readings))).unwrap_or_else(
        |panic| Err(anyhow!(panic.downcast::<String>().map_or("a panic".into(), |text| *text))),
    )?;
    Ok(readings)
}
