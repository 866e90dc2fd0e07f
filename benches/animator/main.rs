//! Measures the animator beside the usual ways, in about half a minute:
//! `cargo xtask on wine -- bench --profile dev --bench animator`.

#[cfg(windows)]
mod control;
#[cfg(windows)]
mod figures;
#[cfg(windows)]
#[path = "../../tests/animator/host.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod host;

fn main() {
    // `cargo test --benches` runs this too, but without the flag.
    if std::env::args().any(|argument| argument == "--bench") {
        #[cfg(windows)]
        figures::print();
        #[cfg(not(windows))]
        eprintln!(
            "The animator needs Windows: run `cargo xtask on wine -- bench --profile dev --bench animator`."
        );
    }
}
