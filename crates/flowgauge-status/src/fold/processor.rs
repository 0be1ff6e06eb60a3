//! The processor: over the whole run, and on each machine of a collected run.

use std::{ops::RangeInclusive, sync::Arc};

use flowgauge_proto::{CpuSample, Sample};

use super::history::Period;
use crate::model::{CpuStatus, MachineStatus, seconds};

/// The plausible numbers of cores: from the smallest quota that a cgroup can have, to more than any cluster has.
const CORES: RangeInclusive<f64> = 1e-3..=1e9;
/// Idle time counts once it has been watched for many of the kernel's ticks.
const LEAST_WATCHED_NANOS: u64 = 200_000_000;
/// As many processes as a collector takes for one run.
const MOST_PROCESSES: usize = 10_000;
const NAME_BYTES: usize = 256;

/// The processor counters of one sample.
#[derive(Clone, Debug, Default)]
pub(crate) struct CpuCounters {
    run: CpuSample,
    processes: Vec<CpuSample>,
}

impl CpuCounters {
    pub(super) fn read(sample: &Sample) -> Self {
        let processes = sample.processes.iter().take(MOST_PROCESSES);
        Self {
            run: sample.cpu.unwrap_or_default(),
            processes: processes.map(|row| row.cpu.unwrap_or_default()).collect(),
        }
    }
}

/// Processes that have the same cores.
#[derive(Debug)]
pub(crate) struct Machine {
    name: Arc<str>,
    /// Positions in the sample's list of processes.
    processes: Vec<usize>,
    operators: Vec<u32>,
}

/// The machines that have a worker, in the order of their first processes.
pub(super) fn machines(sample: &Sample) -> Vec<Machine> {
    let mut machines: Vec<Machine> = Vec::new();
    // Each operator of a process stands for a worker there, so a true sample lists no more than this.
    let mut room = sample.workers.len();
    for (position, row) in sample.processes.iter().take(MOST_PROCESSES).enumerate() {
        machines.push(Machine {
            name: row.name[..row.name.floor_char_boundary(NAME_BYTES)].into(),
            processes: Vec::new(),
            operators: Vec::new(),
        });
        let listed = &row.operators[..row.operators.len().min(room)];
        room -= listed.len();
        let exists = |operator: &&u32| (**operator as usize) < sample.operators.len();
        let machine = &mut machines[position.min(row.shares_with as usize)];
        machine.processes.push(position);
        machine.operators.extend(listed.iter().filter(exists));
    }
    machines.retain(|machine| !machine.operators.is_empty());
    for machine in &mut machines {
        machine.operators.sort_unstable();
        machine.operators.dedup();
    }
    machines
}

impl Period<'_> {
    /// The processor, over all of the run's processes.
    pub(super) fn cpu(&self) -> CpuStatus {
        let before = (self.from.at > 0).then_some(&self.from.cpu.run);
        self.cpu_between(before, &self.to.cpu.run)
    }

    pub(super) fn machine(&self, machine: &Machine) -> MachineStatus {
        let (from, to) = (&self.from.cpu.processes, &self.to.cpu.processes);
        let of_process = |&row: &usize| self.cpu_between(from.get(row), &to[row]);
        let processes: Vec<_> = machine.processes.iter().map(of_process).collect();
        let mut cpu = CpuStatus {
            // They all watch the same cores, and the one that joined last is the likeliest to live.
            cores: processes.iter().rev().find_map(|cpu| cpu.cores),
            idle_cores: processes.iter().rev().find_map(|cpu| cpu.idle_cores),
            used_cores: processes.iter().map(|cpu| cpu.used_cores).sum(),
            seconds: processes.iter().map(|cpu| cpu.seconds).sum(),
        };
        // A process that has just joined the list brings totals from before the window.
        if self.from.at > 0 && machine.processes.last() >= Some(&from.len()) {
            cpu.used_cores = None;
        }
        MachineStatus {
            name: machine.name.clone(),
            cpu,
            operators: machine.operators.clone(),
        }
    }

    /// Without `before`, the counters began at 0.
    fn cpu_between(&self, before: Option<&CpuSample>, now: &CpuSample) -> CpuStatus {
        let before = before.copied().unwrap_or(CpuSample {
            process_nanos: Some(0),
            ..CpuSample::default()
        });
        let idle = now.idle_nanos.saturating_sub(before.idle_nanos);
        let watched = (now.idle_watched_nanos).saturating_sub(before.idle_watched_nanos);
        CpuStatus {
            cores: now.cores.filter(|cores| CORES.contains(cores)),
            used_cores: (now.process_nanos.zip(before.process_nanos))
                .and_then(|(now, before)| self.rate(now, before))
                .map(seconds),
            idle_cores: (watched >= LEAST_WATCHED_NANOS).then(|| idle as f64 / watched as f64),
            seconds: now.process_nanos.map(|nanos| seconds(nanos as f64)),
        }
    }
}
