//! The limits on one process and one run. `docs/limits.md` lists them for users.
//!
//! Past a limit the hooks keep working, on cells that nobody reads, and the status says so.

#[cfg(all(test, feature = "testing"))]
mod tests;

/// A limit that would take gigabytes or thousands of threads to reach is `small` in this crate's
/// unit tests.
const fn large(limit: usize, small: usize) -> usize {
    assert!(limit <= flowgauge_probe::Slab::<()>::CAPACITY as usize);
    if cfg!(test) { small } else { limit }
}

/// Runs that have started and whose last sample has not been taken.
pub(crate) const LIVE_RUNS: usize = large(10_000, 20);
pub(crate) const SCOPES: usize = large(100_000, 30);
pub(crate) const SCOPE_DEPTH: u32 = 256;
pub(crate) const OPERATORS: usize = large(200_000, 70);
/// Those that one thread's spans may name in one run.
#[cfg(feature = "tracing")]
pub(crate) const SPAN_OPERATORS: usize = large(4096, 10);
/// Only live workers, channels and lanes count, since the rows of those that have ended are reused.
pub(crate) const WORKERS: usize = large(1_000_000, 40);
/// With the inferred ones, these are as many as the fold takes.
pub(crate) const LINKS: usize = large(990_000, 50);
pub(crate) const INFERRED_LINKS: usize = large(10_000, 3);
pub(crate) const CHANNELS: usize = large(2_000_000, 5000);
/// The channels whose queue waits are timed: the first of each run.
pub(crate) const TIMED_CHANNELS: usize = 1024;
/// About as many messages are timed between two samples, over all channels of a run.
pub(crate) const TIMED_MESSAGES: u64 = 4096;
/// Where very many of an operator's workers end between two samples, once to twice as many are timed.
pub(crate) const TIMED_LIVES: u64 = 4096;
pub(crate) const LANES: usize = large(100_000, 60);
pub(crate) const GAUGES: usize = large(200_000, 80);
/// The wait reasons of one poll of a task. Each names at most one channel.
pub(crate) const WAIT_REASONS: usize = 4096;
/// The links on which one worker's refused sends are followed at once.
pub(crate) const STREAKS: usize = 16;
pub(crate) const HOLDS: usize = 32;
/// The victims of one `Hold`.
pub(crate) const VICTIMS: usize = 64;
pub(crate) const LABELS: usize = 64;
pub(crate) const WARNINGS: usize = 32;
/// Different buses in use at once, each of which has a thread.
pub(crate) const BUSES: usize = large(256, 4);
/// Runs with a snapshot that waits for one bus. Past it, a run that ends is lost to that bus.
pub(crate) const RUNS_BEHIND_A_BUS: usize = large(4096, 8);
/// Events that wait for the host's subscriber.
pub(crate) const LOG_EVENTS: usize = 256;
/// Bytes in an id, a name, a kind, a label, a path or an error.
const TEXT: usize = 1024;

/// How many timed messages the channel at `position` can keep at once, at 24 bytes each. The more channels
/// a run has, the fewer messages of each are timed.
pub(crate) fn timer_capacity(position: u32) -> Option<usize> {
    let position = position as usize;
    (position < TIMED_CHANNELS).then(|| (65_536 / (position + 1)).clamp(128, 2048))
}

/// `text`, cut to the limit. A cut text ends in a checksum of the whole, so long ids stay distinct.
pub(crate) fn clip(text: &str) -> String {
    if text.len() <= TEXT {
        return text.to_owned();
    }
    let suffix = format!("…{:016x}", checksum(text));
    format!(
        "{}{suffix}",
        &text[..text.floor_char_boundary(TEXT - suffix.len())]
    )
}

/// FNV-1a, because a cut id must come out the same in every run and every release.
#[inline]
pub(super) fn checksum(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}
