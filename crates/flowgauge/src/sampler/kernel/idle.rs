//! The processor time that a run could have had, and that no process used.
//!
//! That is the idle time of the run's cores, but no more than a cgroup's quota had left.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::cached::Cached;
use super::cgroup;
use super::cores::Cores;

const NANOS_PER_TICK: u64 = 10_000_000;

/// Totals since the machine started, in nanoseconds.
struct Reading {
    at: Instant,
    /// Each core's number and idle time.
    idle: Vec<(u32, u64)>,
    /// Each quota's id, its cores, and the time that its processes have used.
    quotas: Vec<(u64, f64, Option<u64>)>,
}

impl Reading {
    /// All runs share it, however many end in a second. `None` on any system but Linux.
    fn recent() -> Option<Arc<Self>> {
        // The kernel counts in hundredths of a second, so a closer look tells nothing more.
        static KNOWN: Cached<Option<Arc<Reading>>> = Cached::new(Duration::from_millis(100));
        KNOWN.get(|| {
            let lines = BufReader::new(File::open("/proc/stat").ok()?).lines();
            let quotas = cgroup::quotas();
            Some(Arc::new(Self {
                at: Instant::now(),
                idle: idle_by_core(lines.map_while(Result::ok))?,
                quotas: quotas
                    .iter()
                    .map(|quota| (quota.id, quota.cores, quota.used()))
                    .collect(),
            }))
        })
    }

    /// The idle time of `cores` since `last`, and the time that has passed. `None` if it is not known what
    /// the others under a quota have used, or if cores or quotas have come or gone.
    fn since(&self, last: &Self, cores: &Cores) -> Option<(u64, u64)> {
        if self.idle.len() != last.idle.len() || self.quotas.len() != last.quotas.len() {
            return None;
        }
        let passed = crate::types::nanos(self.at.saturating_duration_since(last.at));
        let both = self.idle.iter().zip(&last.idle);
        let own = both.filter(|(now, last)| now.0 == last.0 && cores.contains(&now.0));
        let mut idle: u64 = own
            .map(|(now, last)| now.1.saturating_sub(last.1))
            .reduce(u64::saturating_add)?;
        for (&(id, quota, used), last) in self.quotas.iter().zip(&last.quotas) {
            let used = used?.checked_sub(last.2.filter(|_| id == last.0)?)?;
            idle = idle.min(((quota * passed as f64) as u64).saturating_sub(used));
        }
        Some((idle, passed))
    }
}

/// One run's totals, between the readings that its samples have seen.
#[derive(Default)]
pub(crate) struct IdleMeter {
    last: Option<Arc<Reading>>,
    idle_nanos: u64,
    watched_nanos: u64,
}

impl IdleMeter {
    /// The idle time, summed over the cores, and the time for which they were watched.
    pub(crate) fn read(&mut self, cores: &Cores) -> (u64, u64) {
        self.add(Reading::recent(), cores)
    }

    /// Leaves out the time since the last reading.
    pub(crate) fn skip(&mut self) {
        self.last = None;
    }

    fn add(&mut self, reading: Option<Arc<Reading>>, cores: &Cores) -> (u64, u64) {
        let both = reading.as_ref().zip(self.last.as_ref());
        if let Some((idle, passed)) = both.and_then(|(now, last)| now.since(last, cores)) {
            self.idle_nanos += idle;
            self.watched_nanos += passed;
        }
        self.last = reading;
        (self.idle_nanos, self.watched_nanos)
    }
}

/// From the lines of `/proc/stat`: `cpuN user nice system idle iowait …`, after one for all cores.
fn idle_by_core(lines: impl Iterator<Item = String>) -> Option<Vec<(u32, u64)>> {
    let (mut cores, mut counts) = (Vec::new(), false);
    for line in lines.skip(1).take_while(|line| line.starts_with("cpu")) {
        let mut words = line["cpu".len()..].split_whitespace();
        let core = words.next()?.parse().ok()?;
        let numbers: Vec<u64> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
        let ticks = numbers.get(3)?.saturating_add(*numbers.get(4)?);
        cores.push((core, ticks.saturating_mul(NANOS_PER_TICK)));
        // Some sandboxes give only zeros.
        counts |= numbers.iter().any(|&number| number > 0);
    }
    counts.then_some(cores)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reading(
        at: Instant,
        idle: [u64; 2],
        quota: Option<(f64, Option<u64>)>,
    ) -> Option<Arc<Reading>> {
        Some(Arc::new(Reading {
            at,
            idle: (0..).zip(idle).collect(),
            quotas: quota
                .map(|(cores, used)| (1, cores, used))
                .into_iter()
                .collect(),
        }))
    }

    #[test]
    fn a_core_counts_only_while_it_is_allowed() {
        let (start, mut meter) = (Instant::now(), IdleMeter::default());
        let at = |nanos| start + Duration::from_nanos(nanos);
        meter.add(reading(at(0), [5000, 9000], None), &[0].into());
        assert_eq!(
            meter.add(reading(at(10), [5004, 9010], None), &[0].into()),
            (4, 10)
        );
        assert_eq!(
            meter.add(reading(at(20), [5009, 9020], None), &[0, 1].into()),
            (19, 20)
        );
    }

    #[test]
    fn what_other_processes_use_of_a_quota_is_not_idle() {
        let (start, mut meter) = (Instant::now(), IdleMeter::default());
        let mut add = |nanos, idle, used| {
            let at = start + Duration::from_nanos(nanos);
            meter.add(reading(at, [idle; 2], Some((1.5, used))), &[0, 1].into())
        };
        add(0, 0, Some(0));
        assert_eq!(add(100, 90, Some(20)), (130, 100));
        assert_eq!(add(200, 115, Some(170)), (130, 200));
        assert_eq!(add(300, 200, None), (130, 200));
    }

    #[test]
    fn waits_for_a_disk_are_idle_and_all_zeros_are_unknown() {
        let read = |text: &str| idle_by_core(text.lines().map(str::to_owned));
        let stat = "cpu  9 9 9 9 9\ncpu0 1 0 1 30 2 0\ncpu2 1 0 1 8 0 0\nintr 7";
        assert_eq!(read(stat), Some(vec![(0, 320_000_000), (2, 80_000_000)]));
        assert_eq!(read("cpu  0 0 0 0 0\ncpu0 0 0 0 0 0\n"), None);
    }
}
