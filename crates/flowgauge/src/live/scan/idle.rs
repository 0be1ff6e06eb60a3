//! The time for which the process's cores had nothing to do, for it or for any other process.

use std::cell::Cell;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::time::{Duration, Instant};

use super::cores;

/// The kernel counts in hundredths of a second, so a closer look tells nothing more.
const FRESH_FOR: Duration = Duration::from_millis(100);
const NANOS_PER_TICK: u64 = 10_000_000;

/// One run's totals, between the readings that its samples have seen.
#[derive(Default)]
pub(super) struct IdleMeter {
    last: Option<(Instant, u64)>,
    idle_nanos: u64,
    watched_nanos: u64,
}

impl IdleMeter {
    /// The idle time, summed over the cores, and the time for which they were watched.
    pub(super) fn read(&mut self) -> (u64, u64) {
        let now = reading();
        if let Some(((at, idle), (then, before))) = now.zip(self.last) {
            self.idle_nanos += idle.saturating_sub(before);
            self.watched_nanos += crate::units::nanos(at.saturating_duration_since(then));
        }
        self.last = now;
        (self.idle_nanos, self.watched_nanos)
    }
}

/// All runs share it, however many end in a second.
fn reading() -> Option<(Instant, u64)> {
    thread_local! {
        static KNOWN: Cell<Option<(Instant, Option<u64>)>> = const { Cell::new(None) };
    }
    let known = KNOWN.get().filter(|(at, _)| at.elapsed() < FRESH_FOR);
    let (at, idle) = known.unwrap_or_else(|| {
        let read = || {
            let allowed = cores::affinity("/".as_ref())?;
            let lines = BufReader::new(File::open("/proc/stat").ok()?).lines();
            let is_allowed = |cpu| allowed.iter().any(|range| range.contains(&cpu));
            idle_nanos(lines.map_while(Result::ok), is_allowed)
        };
        (
            Instant::now(),
            cfg!(target_os = "linux").then(read).flatten(),
        )
    });
    KNOWN.set(Some((at, idle)));
    Some((at, idle?))
}

/// From the lines of `/proc/stat`: `cpuN user nice system idle iowait …`, after one for all cores.
fn idle_nanos(
    lines: impl Iterator<Item = String>,
    is_allowed: impl Fn(u32) -> bool,
) -> Option<u64> {
    let (mut ticks, mut counts) = (0_u64, false);
    for line in lines.skip(1).take_while(|line| line.starts_with("cpu")) {
        let mut words = line["cpu".len()..].split_whitespace();
        if is_allowed(words.next()?.parse().ok()?) {
            let numbers = words
                .map(str::parse)
                .collect::<Result<Vec<u64>, _>>()
                .ok()?;
            ticks = ticks.saturating_add(*numbers.get(3)?);
            ticks = ticks.saturating_add(*numbers.get(4)?);
            // Some sandboxes give only zeros.
            counts |= numbers.iter().any(|&number| number > 0);
        }
    }
    counts.then(|| ticks.saturating_mul(NANOS_PER_TICK))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_allowed_cores_count_and_all_zeros_are_unknown() {
        let read = |text: &str| idle_nanos(text.lines().map(str::to_owned), |cpu| cpu != 1);
        let stat =
            "cpu  9 9 9 9 9\ncpu0 1 0 1 30 2 0\ncpu1 1 0 1 500 0 0\ncpu2 1 0 1 8 0 0\nintr 7";
        assert_eq!(read(stat), Some(400_000_000));
        assert_eq!(read("cpu  0 0 0 0 0\ncpu0 0 0 0 0 0\n"), None);
    }
}
