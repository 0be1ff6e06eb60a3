//! The cores on which a run's workers may run.

use std::collections::HashMap;
use std::sync::Arc;

use flowgauge_probe::thread_affinity;
use flowgauge_proto::{Sample, State};

use crate::sampler::RunCore;
use crate::sampler::kernel::cores::{self, Cores, MAX_THREADS};

/// A program seldom changes an affinity, so it is read only this often.
const READ_EVERY_NANOS: u64 = 1_000_000_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Row {
    Worker(usize),
    Lane(usize),
}

#[derive(Default)]
pub(super) struct AffinityScanner {
    /// The cores of each row's thread. They are kept when it ends, so that a run does not seem to lose its
    /// cores as its workers finish.
    rows: HashMap<Row, Vec<u32>>,
    next_at: u64,
    cores: Option<Arc<Cores>>,
}

impl AffinityScanner {
    /// The union over the workers' threads. If some worker's thread is unknown, over all of the process's.
    pub(super) fn scan(&mut self, run: &RunCore, sample: &Sample) -> Option<Arc<Cores>> {
        if sample.elapsed_nanos >= self.next_at {
            self.next_at = sample.elapsed_nanos + READ_EVERY_NANOS;
            let uses_any_thread = self.read_rows(run, sample).is_none();
            self.cores = match uses_any_thread || self.rows.is_empty() {
                true => cores::of_process(),
                false => Some(Arc::new(self.rows.values().flatten().copied().collect())),
            };
        }
        self.cores.clone()
    }

    /// `None` if a worker has no thread, or there are too many.
    fn read_rows(&mut self, run: &RunCore, sample: &Sample) -> Option<()> {
        let mut threads = HashMap::new();
        for (position, (row, cell)) in sample.workers.iter().zip(run.workers.iter()).enumerate() {
            let lane = row
                .lane
                .filter(|&lane| sample.lanes[lane as usize].cpu_nanos.is_some());
            let (key, meter) = match lane {
                Some(lane) => (Row::Lane(lane as usize), &run.lanes.get(lane)?.cpu),
                None if row.cpu_nanos.is_some() => (Row::Worker(position), &cell.cpu),
                None if row.state() == State::Ready => continue,
                None => return None,
            };
            threads.entry(key).or_insert(meter);
            (threads.len() <= MAX_THREADS).then_some(())?;
        }
        for (key, meter) in threads {
            if let Some(cores) = meter.thread_id().and_then(thread_affinity) {
                self.rows.insert(key, cores.collect());
            }
        }
        (self.rows.len() <= MAX_THREADS).then_some(())
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use flowgauge_probe::Clock;
    use flowgauge_proto::WorkerSample;

    use super::*;

    #[allow(unsafe_code)]
    fn pin_this_thread(core: u32) {
        // SAFETY: all zeros is an empty set, `CPU_SET` checks its index, and the call reads only that set.
        let status = unsafe {
            let mut set: libc::cpu_set_t = std::mem::zeroed();
            libc::CPU_SET(core as usize, &mut set);
            libc::sched_setaffinity(0, size_of_val(&set), &set)
        };
        assert_eq!(status, 0);
    }

    #[test]
    fn the_cores_are_the_union_over_the_workers_threads_also_after_they_end() {
        let all = cores::of_process().unwrap();
        let (run, _) = RunCore::new(Default::default(), Clock::real(), None);
        let (mut scanner, mut sample, mut expected) =
            (AffinityScanner::default(), Sample::default(), Cores::new());
        for (position, &core) in (0..2).zip(all.iter()) {
            sample.workers.push(WorkerSample {
                cpu_nanos: Some(0),
                ..Default::default()
            });
            sample.elapsed_nanos += READ_EVERY_NANOS;
            expected.insert(core);
            std::thread::scope(|threads| {
                threads.spawn(|| {
                    let meter = &run.workers.allocate(position).unwrap().cpu;
                    pin_this_thread(core);
                    meter.bind();
                    assert_eq!(scanner.scan(&run, &sample).as_deref(), Some(&expected));
                    meter.release();
                });
            });
        }
    }
}
