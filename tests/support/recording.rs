//! The file that an example records to, which is also how a test sees what the example has seen.

use std::path::{Path, PathBuf};

use freewheel_rig::wait_until;

/// Enough to show how a run went wrong.
const LINES_SHOWN: usize = 40;

/// A scratch file. Dropping it deletes it, and shows its last events if the test is failing.
pub struct Recording(PathBuf);

impl Recording {
    pub fn new(name: &str) -> Self {
        let path = std::env::temp_dir().join(format!("freewheel-{}-{name}.jsonl", std::process::id()));
        // Wine hands out the same process ids in every run, and one that was killed has left its file.
        _ = std::fs::remove_file(&path);
        Self(path)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn count(&self, text: &str) -> usize {
        self.text().matches(text).count()
    }

    #[track_caller]
    pub fn until_it_has(&self, text: &str) {
        wait_until(&format!("a recording of {text}"), || self.count(text) > 0);
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(&self.0).unwrap_or_default()).into_owned()
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let text = self.text();
            let events: Vec<_> = text.lines().filter(|line| line.starts_with(r#"{"Event""#)).collect();
            let last = &events[events.len().saturating_sub(LINES_SHOWN)..];
            eprintln!("{} frames, with these events last:\n{}", self.count(r#"{"Frame""#), last.join("\n"));
        }
        _ = std::fs::remove_file(&self.0);
    }
}
