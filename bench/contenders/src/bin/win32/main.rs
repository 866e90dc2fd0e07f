//! Plain Win32: the naive loop, and its two usual patches for modal loops.

#[cfg(windows)]
mod plain;

fn main() -> anyhow::Result<()> {
    #[cfg(windows)]
    return plain::run();
    #[cfg(not(windows))]
    anyhow::bail!("the Win32 loops need Windows or Wine")
}
