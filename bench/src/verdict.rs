//! Targets, and whether freewheel met them.

use serde::Serialize;

use crate::contender::{Contender, FREEWHEEL};
use crate::figures::{Key, Table};

/// How freewheel's figure must stand to a rival's.
#[derive(Clone, Copy)]
pub enum Rule {
    Times(f64),
    Plus(f64),
    /// Within the noise floor.
    NoWorse,
}

#[derive(Debug, Serialize)]
pub struct Verdict {
    pub key: Key,
    pub ours: Option<f64>,
    pub rival: Option<(String, f64)>,
    pub rule: String,
    pub limit: Option<f64>,
    /// A target that could not be measured is missed.
    pub met: bool,
    /// Whether it is a target, or only shown.
    pub binding: bool,
}

impl Verdict {
    pub fn for_information(self) -> Self {
        Self { binding: false, ..self }
    }

    pub fn noting(self, note: &str) -> Self {
        Self { rule: format!("{}; {note}", self.rule), ..self }
    }

    pub fn is_miss(&self) -> bool {
        self.binding && !self.met
    }
}

impl Table {
    pub fn at_most(&self, key: Key, limit: f64) -> Verdict {
        self.judge(key, "at most", Some(limit), f64::le)
    }

    #[cfg(windows)]
    pub fn at_least(&self, key: Key, limit: f64) -> Verdict {
        self.judge(key, "at least", Some(limit), f64::ge)
    }

    #[cfg(windows)]
    pub fn under(&self, key: Key, limit: f64) -> Verdict {
        self.judge(key, "under", Some(limit), f64::lt)
    }

    pub fn against(&self, key: Key, rival: impl Into<Option<Contender>>, rule: Rule) -> Verdict {
        let rival = rival.into().and_then(|rival| Some((rival.label.into(), self.value(&key, rival)?)));
        self.compare(key, rival, rule)
    }

    pub fn against_best(&self, key: Key, eligible: impl Fn(Contender) -> bool, rule: Rule) -> Verdict {
        let rival = self.best(&key, eligible);
        self.against(key, rival, rule)
    }

    /// Compares with another of freewheel's own figures.
    pub fn against_own(&self, key: Key, other: &Key, rule: Rule) -> Verdict {
        let rival = self.value(other, FREEWHEEL).map(|value| (format!("freewheel, {}", other.column), value));
        self.compare(key, rival, rule)
    }

    fn compare(&self, key: Key, rival: Option<(String, f64)>, rule: Rule) -> Verdict {
        let (words, factor, allowance) = match rule {
            Rule::Times(factor) => (format!("× {factor:.2}"), factor, 0.0),
            Rule::Plus(allowance) => (format!("+ {allowance}"), 1.0, allowance),
            Rule::NoWorse => ("+ noise floor".into(), 1.0, self.noise_floor(&key)),
        };
        let limit = rival.as_ref().map(|(_, theirs)| theirs * factor + allowance);
        Verdict { rival, ..self.judge(key, &words, limit, f64::le) }
    }

    fn judge(&self, key: Key, rule: &str, limit: Option<f64>, holds: fn(&f64, &f64) -> bool) -> Verdict {
        let ours = self.value(&key, FREEWHEEL);
        let met = ours.zip(limit).is_some_and(|(ours, limit)| holds(&ours, &limit));
        Verdict { key, ours, rival: None, rule: rule.into(), limit, met, binding: true }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contender::{AGAIN, GLFW, SDL, WINIT};
    use crate::figures::tests::{cost, table_of};

    #[test]
    fn the_rival_is_the_best_peer_and_never_our_own_twin() {
        let table = table_of(&[(FREEWHEEL, 4.0), (AGAIN, 3.0), (SDL, 7.0), (GLFW, 20.0)]);
        let verdict = table.against_best(cost(), Contender::is_peer, Rule::Times(0.5));
        assert_eq!((verdict.limit, verdict.is_miss()), (Some(3.5), true));
    }

    #[test]
    fn no_worse_allows_the_noise_floor_and_no_more() {
        let table = table_of(&[(FREEWHEEL, 4.0), (AGAIN, 5.0), (SDL, 3.0), (GLFW, 2.9)]);
        assert!(table.against(cost(), SDL, Rule::NoWorse).met);
        assert!(!table.against(cost(), GLFW, Rule::NoWorse).met);
    }

    #[test]
    fn a_target_that_was_not_measured_is_missed() {
        assert!(table_of(&[(FREEWHEEL, 0.0)]).against(cost(), WINIT, Rule::NoWorse).is_miss());
        assert!(table_of(&[(WINIT, 1.0)]).at_most(cost(), 1.0).is_miss());
    }
}
