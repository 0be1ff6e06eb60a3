//! How much one process and one run may hold. `docs/limits.md` lists them for users.
//!
//! Past a limit the hooks keep working, on cells that nobody reads, and the status says so.

/// Runs that have started and whose last sample has not been taken.
pub(super) const LIVE_RUNS: usize = 10_000;
pub(super) const SCOPES: usize = 100_000;
pub(super) const SCOPE_DEPTH: u32 = 256;
pub(super) const OPERATORS: usize = 200_000;
/// Workers, channels and lanes count while they live. Their successors take their places.
pub(super) const WORKERS: usize = 1_000_000;
pub(super) const LINKS: usize = 1_000_000;
pub(super) const CHANNELS: usize = 2_000_000;
pub(super) const LANES: usize = 100_000;
pub(super) const GAUGES: usize = 200_000;
pub(crate) const HOLDS: usize = 32;
/// In one hold.
pub(crate) const VICTIMS: usize = 64;
pub(crate) const LABELS: usize = 64;
pub(super) const WARNINGS: usize = 32;
/// Bytes in an id, a name, a kind, a label, a path or an error.
const TEXT: usize = 1024;

/// `text`, cut to the limit. A cut text ends in a checksum of the whole, so long ids stay distinct.
pub(crate) fn clip(text: &str) -> String {
    if text.len() <= TEXT {
        return text.to_owned();
    }
    // FNV-1a, because an id must come out the same in every run and every release.
    let checksum = text.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    let suffix = format!("…{checksum:016x}");
    format!(
        "{}{suffix}",
        &text[..text.floor_char_boundary(TEXT - suffix.len())]
    )
}
