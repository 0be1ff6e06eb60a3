//! The time for which the process's cores had nothing to do, for it or for any other process.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::time::{Duration, Instant};

use super::cached::Cached;
use super::cores::{self, Processors};

const NANOS_PER_TICK: u64 = 10_000_000;

/// The idle time of some processors since the machine started.
#[derive(Clone)]
struct Reading {
    at: Instant,
    of: Processors,
    idle_nanos: u64,
}

impl Reading {
    /// All runs share it, however many end in a second. `None` on any system but Linux.
    fn recent() -> Option<Self> {
        // The kernel counts in hundredths of a second, so a closer look tells nothing more.
        static KNOWN: Cached<Option<Reading>> = Cached::new(Duration::from_millis(100));
        KNOWN.get(|| {
            let (of, at) = (cores::allowed().affinity?, Instant::now());
            let lines = BufReader::new(File::open("/proc/stat").ok()?).lines();
            let is_allowed = |cpu| of.iter().any(|range| range.contains(&cpu));
            let idle_nanos = idle_nanos(lines.map_while(Result::ok), is_allowed)?;
            Some(Self { at, of, idle_nanos })
        })
    }
}

/// One run's totals, between the readings that its samples have seen.
#[derive(Default)]
pub(crate) struct IdleMeter {
    last: Option<Reading>,
    idle_nanos: u64,
    watched_nanos: u64,
}

impl IdleMeter {
    /// The idle time, summed over the cores, and the time for which they were watched.
    pub(crate) fn read(&mut self) -> (u64, u64) {
        self.add(Reading::recent())
    }

    fn add(&mut self, reading: Option<Reading>) -> (u64, u64) {
        // After a change of affinity, the difference would include all past idle time of a newly
        // allowed processor.
        if let Some((now, last)) = reading.as_ref().zip(self.last.as_ref())
            && now.of == last.of
        {
            self.idle_nanos += now.idle_nanos.saturating_sub(last.idle_nanos);
            self.watched_nanos += crate::types::nanos(now.at.saturating_duration_since(last.at));
        }
        self.last = reading;
        (self.idle_nanos, self.watched_nanos)
    }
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
    fn the_time_across_a_change_of_affinity_is_not_watched() {
        let (start, mut meter) = (Instant::now(), IdleMeter::default());
        let mut add = |nanos, last_processor, idle_nanos| {
            let (at, of) = (
                start + Duration::from_nanos(nanos),
                [0..=last_processor].into(),
            );
            meter.add(Some(Reading { at, of, idle_nanos }))
        };
        add(0, 0, 5000);
        assert_eq!(add(10, 0, 5004), (4, 10));
        assert_eq!(add(20, 1, 9000), (4, 10));
        assert_eq!(add(30, 1, 9015), (19, 20));
    }

    #[test]
    fn only_allowed_cores_count_and_all_zeros_are_unknown() {
        let read = |text: &str| idle_nanos(text.lines().map(str::to_owned), |cpu| cpu != 1);
        let stat =
            "cpu  9 9 9 9 9\ncpu0 1 0 1 30 2 0\ncpu1 1 0 1 500 0 0\ncpu2 1 0 1 8 0 0\nintr 7";
        assert_eq!(read(stat), Some(400_000_000));
        assert_eq!(read("cpu  0 0 0 0 0\ncpu0 0 0 0 0 0\n"), None);
    }
}
