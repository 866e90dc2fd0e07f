//! One SVG for each scenario: a bar chart of each figure that is judged, with a dot for each repeat.

use std::path::Path;

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{Outcome, describe, number};
use crate::contender::Role;
use crate::figures::Column;

const WIDTH: u32 = 760;
const ROW: u32 = 22;
/// The room for a chart's title, for the contenders' names, and for the figure after the longest bar.
const TITLE: u32 = 40;
const NAMES: i32 = 210;
const FIGURES: i32 = 70;
const GAP: i32 = 8;

const OURS: RGBColor = RGBColor(0x1F, 0x77, 0xB4);
const THEIRS: RGBColor = RGBColor(0xB5, 0xB5, 0xB5);

pub(super) fn save(outcome: &Outcome, file: &Path) -> Result<()> {
    let is_judged = |column: &&Column| outcome.verdicts.iter().any(|verdict| verdict.key == column.key);
    let has_bars = |column: &&Column| column.figures.iter().any(|(_, figure)| figure.value > 0.0);
    let columns: Vec<_> = outcome.table.0.iter().filter(is_judged).filter(has_bars).collect();
    if columns.is_empty() {
        return Ok(());
    }
    let height = |column: &Column| TITLE + ROW * column.figures.len() as u32;
    let total = columns.iter().map(|column| height(column)).sum::<u32>() + ROW;
    let page = SVGBackend::new(file, (WIDTH, total)).into_drawing_area();
    page.fill(&WHITE)?;
    let mut rest = page.clone();
    for column in columns {
        let area;
        (area, rest) = rest.split_vertically(height(column));
        chart(&area, column)?;
    }
    Ok(page.present()?)
}

fn chart(area: &DrawingArea<SVGBackend<'_>, Shift>, column: &Column) -> Result<()> {
    let text =
        |size: u32, side| TextStyle::from(("sans-serif", size).into_font()).pos(Pos::new(side, VPos::Center));
    area.draw_text(&describe(&column.key), &text(19, HPos::Left), (GAP, TITLE as i32 * 3 / 5))?;
    let highest =
        column.figures.iter().map(|(_, figure)| figure.spread().1.max(figure.value)).fold(0.0, f64::max);
    let x =
        |value: f64| NAMES + (value.max(0.0) / highest * f64::from(WIDTH as i32 - NAMES - FIGURES)) as i32;
    for ((contender, figure), row) in column.figures.iter().zip(0..) {
        let (y, half) = ((TITLE + ROW * row + ROW / 2) as i32, ROW as i32 / 3);
        let colour = if contender.role == Role::Ours { OURS } else { THEIRS };
        area.draw_text(contender.label, &text(16, HPos::Right), (NAMES - GAP, y))?;
        area.draw(&Rectangle::new([(NAMES, y - half), (x(figure.value), y + half)], colour.filled()))?;
        for &repeat in &figure.repeats {
            area.draw(&Circle::new((x(repeat), y), 2, BLACK.filled()))?;
        }
        let end = x(figure.spread().1.max(figure.value));
        area.draw_text(&number(figure.value), &text(16, HPos::Left), (end + GAP, y))?;
    }
    Ok(())
}
