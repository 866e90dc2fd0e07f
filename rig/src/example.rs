//! Finds the examples that tests launch.

use std::path::PathBuf;

/// The path of the example `name`, built for the same target and profile as the running program.
///
/// Panics if it has not been built. `cargo xtask test` and `cargo xtask on` build the examples first.
#[track_caller]
pub fn example(name: &str) -> PathBuf {
    let program = std::env::current_exe().expect("the running program has a path");
    let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    // A binary lies in the profile's folder, and a test one level below it.
    let mut candidates =
        program.ancestors().skip(1).take(2).map(|folder| folder.join("examples").join(&file));
    match candidates.find(|path| path.is_file()) {
        Some(path) => path,
        None => panic!("the example `{name}` is not built: run `cargo build --examples` for this target"),
    }
}
