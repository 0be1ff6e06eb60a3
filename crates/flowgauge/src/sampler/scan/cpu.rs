//! The processor's part of a sample.

use flowgauge_probe::{CpuMeter, process_cpu_nanos};
use flowgauge_proto::{CpuSample, Sample};

use crate::sampler::RunCore;
use crate::sampler::kernel::{cores, idle::IdleMeter};

pub(super) struct CpuScanner {
    process_at_start: Option<u64>,
    idle: IdleMeter,
}

impl CpuScanner {
    pub(super) fn new() -> Self {
        Self {
            process_at_start: process_cpu_nanos(),
            idle: IdleMeter::default(),
        }
    }

    pub(super) fn scan(&mut self, run: &RunCore, sample: &mut Sample) {
        // A total never falls, and one that cannot be read now is unknown now.
        let read = |meter: &CpuMeter, before: Option<u64>| {
            meter.read().map(|nanos| nanos.max(before.unwrap_or(0)))
        };
        for (row, cell) in sample.workers.iter_mut().zip(run.workers.iter()) {
            row.cpu_nanos = read(&cell.cpu, row.cpu_nanos);
        }
        for (row, cell) in sample.lanes.iter_mut().zip(run.lanes.iter()) {
            row.cpu_nanos = read(&cell.cpu, row.cpu_nanos);
        }
        let process_nanos = process_cpu_nanos()
            .zip(self.process_at_start)
            .map(|(now, start)| now.saturating_sub(start));
        let (idle_nanos, idle_watched_nanos) = self.idle.read();
        sample.cpu = Some(CpuSample {
            idle_nanos,
            idle_watched_nanos,
            process_nanos,
            cores: cores::allowed().cores,
            quota: None,
        });
    }
}
