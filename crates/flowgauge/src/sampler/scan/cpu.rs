//! The processor's part of a sample.

use flowgauge_probe::{CpuMeter, process_cpu_nanos};
use flowgauge_proto::{Activity, CpuSample, Quota, Sample};

use super::affinity::AffinityScanner;
use super::workers::WorkerScanner;
use super::{Scan, awake_cells};
use crate::sampler::RunCore;
use crate::sampler::kernel::{cgroup, cores, idle::IdleMeter};

pub(super) struct CpuScanner {
    process_at_start: Option<u64>,
    affinity: AffinityScanner,
    idle: IdleMeter,
}

impl CpuScanner {
    pub(super) fn new() -> Self {
        Self {
            process_at_start: process_cpu_nanos(),
            affinity: AffinityScanner::default(),
            idle: IdleMeter::default(),
        }
    }

    /// The cores were idle while the process was suspended, but that says nothing of the run.
    pub(super) fn suspended(&mut self) {
        self.idle.skip();
    }

    /// Reads the processor time of each worker and lane.
    ///
    /// An operator that counts nothing shows no progress but by running. So it has moved if one of its threads
    /// has had a core, or is busy on a system that does not tell.
    pub(super) fn scan_threads(
        run: &RunCore,
        scan: Scan<'_>,
        workers: &WorkerScanner,
        sample: &mut Sample,
    ) {
        // A total never falls, and one that cannot be read now is unknown now.
        let read = |meter: &CpuMeter, before: Option<u64>| {
            meter.read().map(|nanos| nanos.max(before.unwrap_or(0)))
        };
        for (worker, cell) in awake_cells(&run.workers, &scan.dormant.workers, sample.workers.len())
        {
            let (row, position) = (&mut sample.workers[worker], workers.operators[worker]);
            let before = row.cpu_nanos;
            row.cpu_nanos = read(&cell.cpu, before);
            let has_run = match row.cpu_nanos {
                Some(_) => row.cpu_nanos != before,
                None => !cfg!(target_os = "linux") && row.activity() == Activity::Data,
            };
            let operator = &mut sample.operators[position as usize];
            if has_run && !workers.has_records(position) && operator.steps.is_none() {
                operator.moved_at_nanos = sample.elapsed_nanos;
            }
        }
        for (row, cell) in sample.lanes.iter_mut().zip(run.lanes.iter()) {
            row.cpu_nanos = read(&cell.cpu, row.cpu_nanos);
        }
    }

    /// Call it after [`scan_threads`](Self::scan_threads).
    pub(super) fn scan(&mut self, run: &RunCore, sample: &mut Sample) {
        let process_nanos = process_cpu_nanos()
            .zip(self.process_at_start)
            .map(|(now, start)| now.saturating_sub(start));
        let affinity = self.affinity.scan(run, sample).unwrap_or_default();
        let (idle_nanos, idle_watched_nanos) = self.idle.read(&affinity);
        let quota = cgroup::quotas().first().map(|least| Quota {
            id: least.id,
            cores: least.cores,
        });
        let count = match affinity.len() {
            0 => cores::portable_count(),
            count => Some(count as f64),
        };
        sample.affinity = cores::list(&affinity);
        sample.cpu = Some(CpuSample {
            idle_nanos,
            idle_watched_nanos,
            process_nanos,
            cores: count.map(|count| quota.map_or(count, |quota| count.min(quota.cores))),
            quota,
        });
    }
}
