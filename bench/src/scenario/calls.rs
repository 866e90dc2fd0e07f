//! How long each public call takes.

use anyhow::Result;

use super::Scenario;
use crate::bench::Bench;
use crate::contender::{Contender, FREEWHEEL};
use crate::figures::{MICRO, Readings, key};

pub const SCENARIO: Scenario = Scenario {
    name: "calls",
    title: "Public calls",
    by_default: true,
    contenders: &[FREEWHEEL],
    measure,
    judge: |_| Vec::new(),
};

fn measure(bench: &Bench, _: Contender, readings: &mut Readings) -> Result<()> {
    for (call, seconds) in bench.ask::<Vec<(String, f64)>>("calls")? {
        readings.one(key("Median time (µs)", &call), seconds * MICRO);
    }
    Ok(())
}
