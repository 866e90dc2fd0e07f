//! The tables, aligned so that they read as well in a terminal as on a page.

use super::{Outcome, Report, describe, number};
use crate::contender::{self, Contender};
use crate::figures::{Column, Figure};
use crate::verdict::Verdict;

impl Report {
    /// The targets come last, where a terminal leaves them in view.
    pub fn markdown(&self) -> String {
        let mut text =
            format!("{}. Repeats: {}. Phase length: × {}.\n", self.machine, self.repeats, self.length);
        text.extend(self.outcomes.iter().map(section));
        let verdicts = self.outcomes.iter().flat_map(|outcome| {
            outcome.verdicts.iter().map(|verdict| verdict_row(outcome.scenario, verdict))
        });
        let header = ["Scenario", "Measure", "freewheel", "Compared with", "Rule", "Limit", "Result"];
        let rows: Vec<_> = std::iter::once(header.map(String::from).to_vec()).chain(verdicts).collect();
        if rows.len() > 1 {
            text += &format!("\n### Targets\n\n{}", table(&rows));
        }
        text
    }
}

fn verdict_row(scenario: &str, verdict: &Verdict) -> Vec<String> {
    let figure = |value: Option<f64>| value.map_or("not measured".into(), number);
    let rival = verdict.rival.as_ref().map(|(label, value)| format!("{} ({label})", number(*value)));
    let result = match (verdict.binding, verdict.met) {
        (true, true) => "met",
        (true, false) => "**missed**",
        (false, true) => "yes (no target)",
        (false, false) => "no (no target)",
    };
    vec![
        scenario.into(),
        describe(&verdict.key),
        figure(verdict.ours),
        rival.unwrap_or_default(),
        verdict.rule.clone(),
        figure(verdict.limit),
        result.into(),
    ]
}

fn section(outcome: &Outcome) -> String {
    let mut text = format!("\n### {}\n", outcome.title);
    let mut groups = Vec::new();
    for column in &outcome.table.0 {
        if !groups.contains(&&column.key.group) {
            groups.push(&column.key.group);
        }
    }
    for group in groups {
        let columns: Vec<_> = outcome.table.0.iter().filter(|column| column.key.group == *group).collect();
        text += &format!("\n{}", table(&figure_rows(group, &columns)));
    }
    text.extend(outcome.failures.iter().map(|failure| format!("\n**A run failed:** {failure}\n")));
    text
}

fn figure_rows(group: &str, columns: &[&Column]) -> Vec<Vec<String>> {
    let row = |label: &str, cell: &dyn Fn(&Column) -> Option<String>| -> Vec<String> {
        std::iter::once(label.into())
            .chain(columns.iter().map(|column| cell(column).unwrap_or_default()))
            .collect()
    };
    let took_part =
        |contender: &&Contender| columns.iter().any(|column| column.figure(**contender).is_some());
    let mut rows = vec![row(group, &|column| Some(column.key.column.clone()))];
    for &contender in contender::ALL.iter().filter(took_part) {
        rows.push(row(contender.label, &|column| column.figure(contender).map(with_spread)));
    }
    if columns.iter().any(|column| column.noise_floor.is_some()) {
        rows.push(row("*noise floor*", &|column| column.noise_floor.map(number)));
    }
    // One contender's figures read better downwards.
    if let [names, figures] = &rows[..] {
        return names.iter().zip(figures).map(|(name, figure)| vec![name.clone(), figure.clone()]).collect();
    }
    rows
}

fn with_spread(figure: &Figure) -> String {
    let (low, high) = figure.spread();
    let [value, low, high] = [figure.value, low, high].map(number);
    if low == value && high == value { value } else { format!("{value} ({low}–{high})") }
}

fn table(rows: &[Vec<String>]) -> String {
    let width = |index: usize| rows.iter().map(|row| row[index].chars().count()).max().unwrap_or_default();
    let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells: Vec<_> = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        format!("| {} |\n", cells.join(" | "))
    };
    let rule = widths.iter().map(|&width| "-".repeat(width)).collect();
    [&rows[0], &rule].into_iter().chain(&rows[1..]).map(line).collect()
}
