//! The results, as Markdown, plots and JSON.

mod machine;
mod markdown;
mod plot;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;

use crate::figures::{Key, Table};
use crate::scenario::Scenario;
use crate::verdict::Verdict;
use machine::Machine;

/// What came of one scenario.
#[derive(Serialize)]
pub struct Outcome {
    scenario: &'static str,
    title: &'static str,
    pub verdicts: Vec<Verdict>,
    table: Table,
    /// The runs that gave no figures, and why.
    failures: Vec<String>,
}

impl Outcome {
    pub fn new(scenario: &Scenario, table: Table, failures: Vec<String>) -> Self {
        Self {
            scenario: scenario.name,
            title: scenario.title,
            verdicts: (scenario.judge)(&table),
            table,
            failures,
        }
    }
}

#[derive(Serialize)]
pub struct Report {
    machine: Machine,
    repeats: u16,
    length: f64,
    outcomes: Vec<Outcome>,
}

impl Report {
    pub fn new(outcomes: Vec<Outcome>, repeats: u16, length: f64) -> Self {
        Self { machine: Machine::describe(), repeats, length, outcomes }
    }

    fn targets(&self) -> impl Iterator<Item = &Verdict> {
        self.outcomes.iter().flat_map(|outcome| &outcome.verdicts).filter(|verdict| verdict.binding)
    }

    pub fn misses(&self) -> usize {
        self.targets().filter(|verdict| verdict.is_miss()).count()
    }

    pub fn failures(&self) -> usize {
        self.outcomes.iter().map(|outcome| outcome.failures.len()).sum()
    }

    pub fn summary(&self) -> String {
        if self.outcomes.is_empty() {
            return "nothing that was asked for runs here".into();
        }
        let targets = self.targets().count();
        let mut summary = match targets {
            0 => "no target was checked".into(),
            _ => format!("{} of {targets} targets met", targets - self.misses()),
        };
        let missed = self.outcomes.iter().filter(|outcome| outcome.verdicts.iter().any(Verdict::is_miss));
        let missed: Vec<_> = missed.map(|outcome| outcome.scenario).collect();
        if !missed.is_empty() {
            summary += &format!(", with misses in {}", missed.join(", "));
        }
        if self.failures() > 0 {
            summary += &format!(", and {} of the runs failed", self.failures());
        }
        summary
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
        fs::write(folder.join("results.json"), serde_json::to_string_pretty(self)?)?;
        fs::write(folder.join("results.md"), self.markdown())?;
        for outcome in &self.outcomes {
            plot::save(outcome, &folder.join(outcome.scenario).with_extension("svg"))?;
        }
        Ok(())
    }
}

fn describe(key: &Key) -> String {
    if key.group.is_empty() { key.column.clone() } else { format!("{}: {}", key.group, key.column) }
}

/// Three significant digits, or all that stand before the point.
fn number(value: f64) -> String {
    let decimals =
        if value == 0.0 { 0 } else { (2.0 - value.abs().log10().floor()).clamp(0.0, 4.0) as usize };
    format!("{value:.decimals$}")
}
