//! What the figures were measured on, and with.

use std::fmt;

use serde::Serialize;
use workload::os;

const LOCK_FILE: &str = include_str!("../../Cargo.lock");
const PEERS: [&str; 4] = ["winit", "sdl3-sys", "glfw-sys", "spin_sleep"];

#[derive(Serialize)]
pub(super) struct Machine {
    system: &'static str,
    processor: String,
    cores: usize,
    peers: Vec<String>,
}

impl Machine {
    pub(super) fn describe() -> Self {
        let system = if os::is_wine() {
            "Wine"
        } else if cfg!(windows) {
            "Windows"
        } else {
            "Linux"
        };
        Self {
            system,
            processor: processor().unwrap_or("an unknown processor".into()),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            peers: PEERS.iter().filter_map(|name| version(name)).collect(),
        }
    }
}

fn processor() -> Option<String> {
    let file = if os::is_wine() { r"Z:\proc\cpuinfo" } else { "/proc/cpuinfo" };
    let Ok(listing) = std::fs::read_to_string(file) else {
        return std::env::var("PROCESSOR_IDENTIFIER").ok();
    };
    Some(listing.lines().find(|line| line.starts_with("model name"))?.split_once(": ")?.1.into())
}

fn version(name: &str) -> Option<String> {
    let mut entry = LOCK_FILE.lines().skip_while(|line| *line != format!("name = \"{name}\""));
    Some(format!("{name} {}", entry.nth(1)?.split('"').nth(1)?))
}

impl fmt::Display for Machine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { system, processor, cores, peers } = self;
        write!(formatter, "{system} on {cores} cores of {processor}, against {}", peers.join(", "))
    }
}
