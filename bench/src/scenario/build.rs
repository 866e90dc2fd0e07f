//! A clean release build of the least program that opens a window, for the target that cargo is set to.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::Scenario;
use crate::bench::{Bench, during};
use crate::contender::*;
use crate::figures::{Key, Readings, Table, key};
use crate::verdict::{Rule, Verdict};

pub const SCENARIO: Scenario = Scenario {
    name: "build",
    title: "Clean build time and binary size",
    by_default: false,
    contenders: &[FREEWHEEL, AGAIN, WINIT],
    measure,
    judge,
};

const KILOBYTE: f64 = 1000.0;

fn time() -> Key {
    key("", "Clean release build (s)")
}

fn size() -> Key {
    key("", "Stripped binary (kB)")
}

fn measure(_: &Bench, contender: Contender, readings: &mut Readings) -> Result<()> {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folder = workspace.join("target/clean");
    if folder.exists() {
        std::fs::remove_dir_all(&folder)?;
    }
    let mut cargo = Command::new("cargo");
    cargo.current_dir(workspace).args(["build", "--release", "--quiet", "--message-format=json"]);
    cargo.args(["--package=minimal", "--features", contender.program, "--target-dir"]).arg(&folder);
    // An empty wrapper keeps a compiler cache out of it.
    cargo.env("CARGO_PROFILE_RELEASE_STRIP", "true").env("RUSTC_WRAPPER", "").stderr(Stdio::inherit());
    let mut output = None;
    let phase = during(|| output = Some(cargo.output()));
    let output = output.expect("cargo has been run").context("cannot start cargo")?;
    ensure!(output.status.success(), "the build failed");

    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>();
    let program = messages.flatten().find_map(|message| message["executable"].as_str().map(String::from));
    readings.one(time(), phase.end - phase.start);
    readings
        .one(size(), std::fs::metadata(program.context("cargo built no program")?)?.len() as f64 / KILOBYTE);
    Ok(std::fs::remove_dir_all(&folder)?)
}

fn judge(table: &Table) -> Vec<Verdict> {
    vec![table.against(time(), WINIT, Rule::NoWorse), table.against(size(), WINIT, Rule::NoWorse)]
}
