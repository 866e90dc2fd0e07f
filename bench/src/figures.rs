//! From each run's samples to one figure for each contender, with its spread.

use serde::Serialize;

use crate::contender::{AGAIN, Contender, FREEWHEEL};

pub const MILLI: f64 = 1e3;
pub const MICRO: f64 = 1e6;
pub const PERCENT: f64 = 100.0;

/// Names a figure: which of a scenario's tables it is in, and which column.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Key {
    pub group: String,
    pub column: String,
}

pub fn key(group: &str, column: &str) -> Key {
    Key { group: group.into(), column: column.into() }
}

#[derive(Clone, Copy, Debug)]
pub enum Statistic {
    Mean,
    #[cfg_attr(not(windows), expect(dead_code, reason = "only the modal scenario counts frames"))]
    Sum,
    Quantile(f64),
}

pub const MEDIAN: Statistic = Statistic::Quantile(0.5);
pub const MAXIMUM: Statistic = Statistic::Quantile(1.0);

impl Statistic {
    fn of(self, mut samples: Vec<f64>) -> Option<f64> {
        let (count, sum) = (samples.len() as f64, samples.iter().sum::<f64>());
        samples.sort_by(f64::total_cmp);
        (count > 0.0).then(|| match self {
            Self::Mean => sum / count,
            Self::Sum => sum,
            Self::Quantile(share) => samples[((share * count).ceil() as usize).max(1) - 1],
        })
    }
}

struct Reading {
    key: Key,
    statistic: Statistic,
    /// The figure is that of the worst part.
    parts: Vec<Vec<f64>>,
}

/// The samples of one run.
#[derive(Default)]
pub struct Readings(Vec<Reading>);

impl Readings {
    /// Samples that are pooled over the repeats. If a run gives several sets for one key, each is pooled
    /// by itself, and the highest counts.
    pub fn pool(&mut self, key: Key, statistic: Statistic, samples: impl IntoIterator<Item = f64>) {
        let samples = samples.into_iter().collect();
        match self.0.iter_mut().find(|reading| reading.key == key) {
            Some(reading) => reading.parts.push(samples),
            None => self.0.push(Reading { key, statistic, parts: vec![samples] }),
        }
    }

    /// One value for the run, if there is one. The figure is the median of the repeats.
    pub fn one(&mut self, key: Key, value: impl Into<Option<f64>>) {
        self.pool(key, MEDIAN, value.into());
    }
}

fn pooled(readings: &[&Reading]) -> Option<f64> {
    let first = readings.first()?;
    let part = |index| readings.iter().filter_map(move |reading| reading.parts.get(index)).flatten().copied();
    (0..first.parts.len()).filter_map(|index| first.statistic.of(part(index).collect())).reduce(f64::max)
}

#[derive(Clone, Debug, Serialize)]
pub struct Figure {
    pub value: f64,
    /// The same figure from each repeat alone.
    pub repeats: Vec<f64>,
}

impl Figure {
    pub fn spread(&self) -> (f64, f64) {
        let values = self.repeats.iter();
        values
            .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), &value| (low.min(value), high.max(value)))
    }
}

#[derive(Serialize)]
pub struct Column {
    #[serde(flatten)]
    pub key: Key,
    /// The median difference between freewheel and freewheel again in the same repeat.
    pub noise_floor: Option<f64>,
    pub figures: Vec<(Contender, Figure)>,
}

impl Column {
    pub fn figure(&self, of: Contender) -> Option<&Figure> {
        self.figures.iter().find(|(contender, _)| *contender == of).map(|(_, figure)| figure)
    }

    fn noise(&self) -> Option<f64> {
        let pairs = self.figure(FREEWHEEL)?.repeats.iter().zip(&self.figure(AGAIN)?.repeats);
        MEDIAN.of(pairs.map(|(once, again)| (once - again).abs()).collect())
    }
}

/// All the figures of one scenario.
#[derive(Serialize)]
pub struct Table(pub Vec<Column>);

impl Table {
    pub fn pool(contenders: &[Contender], runs: &[(Contender, Readings)]) -> Self {
        let all = || runs.iter().flat_map(|(who, run)| run.0.iter().map(move |reading| (*who, reading)));
        let mut columns: Vec<Column> = Vec::new();
        for (_, Reading { key, .. }) in all() {
            if columns.iter().any(|column| column.key == *key) {
                continue;
            }
            let figures = contenders.iter().filter_map(|&contender| {
                let own = all().filter(|(who, reading)| *who == contender && reading.key == *key);
                let own: Vec<_> = own.map(|(_, reading)| reading).collect();
                let repeats = own.iter().filter_map(|&reading| pooled(&[reading])).collect();
                Some((contender, Figure { value: pooled(&own)?, repeats }))
            });
            let column = Column { key: key.clone(), noise_floor: None, figures: figures.collect() };
            columns.push(Column { noise_floor: column.noise(), ..column });
        }
        columns.retain(|column| !column.figures.is_empty());
        Self(columns)
    }

    pub fn column(&self, key: &Key) -> Option<&Column> {
        self.0.iter().find(|column| column.key == *key)
    }

    pub fn value(&self, key: &Key, of: Contender) -> Option<f64> {
        Some(self.column(key)?.figure(of)?.value)
    }

    pub fn noise_floor(&self, key: &Key) -> f64 {
        self.column(key).and_then(|column| column.noise_floor).unwrap_or(0.0)
    }

    /// The contender with the lowest figure, of those that are `eligible`.
    pub fn best(&self, key: &Key, eligible: impl Fn(Contender) -> bool) -> Option<Contender> {
        let figures = self.column(key)?.figures.iter().filter(|(contender, _)| eligible(*contender));
        figures.min_by(|a, b| a.1.value.total_cmp(&b.1.value)).map(|(contender, _)| *contender)
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub(crate) fn cost() -> Key {
        key("", "cost")
    }

    pub(crate) fn table_of(runs: &[(Contender, f64)]) -> Table {
        let runs = runs.iter().map(|&(contender, value)| {
            let mut readings = Readings::default();
            readings.one(cost(), value);
            (contender, readings)
        });
        Table::pool(crate::contender::ALL, &runs.collect::<Vec<_>>())
    }

    #[test]
    fn a_figure_is_the_median_of_its_repeats_and_the_floor_comes_from_the_twin() {
        let runs =
            [(1.0, 2.0), (9.0, 2.0), (3.0, 5.0)].map(|(once, again)| [(FREEWHEEL, once), (AGAIN, again)]);
        let table = table_of(runs.as_flattened());
        assert_eq!(table.value(&cost(), FREEWHEEL), Some(3.0));
        assert_eq!(table.0[0].figure(FREEWHEEL).unwrap().spread(), (1.0, 9.0));
        assert_eq!(table.noise_floor(&cost()), 2.0);
    }

    #[test]
    fn parts_are_pooled_over_repeats_before_the_worst_is_picked() {
        let runs = [[8.0, 5.0], [0.0, 5.0]].map(|parts| {
            let mut readings = Readings::default();
            parts.into_iter().for_each(|sample| readings.pool(cost(), Statistic::Mean, [sample]));
            (FREEWHEEL, readings)
        });
        assert_eq!(Table::pool(&[FREEWHEEL], &runs).value(&cost(), FREEWHEEL), Some(5.0));
    }
}
