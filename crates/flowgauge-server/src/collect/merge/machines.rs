//! Which processes compete for the same cores, and which operators each of them runs.

use std::collections::HashMap;

use flowgauge_proto::{CpuSample, ProcessSample, Sample};

use super::process::Process;

/// The same for processes that have the same cores.
#[derive(PartialEq, Eq, Hash)]
enum Cores<'a> {
    Shared {
        machine: &'a str,
        affinity: &'a str,
        quota: Option<u64>,
    },
    /// The position of a process that has a quota to itself, or does not say where it is.
    Own(usize),
}

impl<'a> Cores<'a> {
    fn of(position: usize, process: &'a Process) -> Self {
        let quota = (process.counted.cpu).and_then(|cpu| Some(cpu.quota?.id));
        match (process.machine.as_str(), quota) {
            ("", _) | (_, Some(0)) => Self::Own(position),
            (machine, quota) => Self::Shared {
                machine,
                affinity: &process.counted.affinity,
                quota,
            },
        }
    }
}

/// Lists the processes in the merged sample, unless they all have the same cores or none tells of any.
pub(super) fn update(processes: &[Process], sample: &mut Sample) {
    let mut firsts = HashMap::new();
    let first_alike = |(position, process): (usize, &Process)| match process.counted.cpu {
        Some(_) => *(firsts.entry(Cores::of(position, &processes[position]))).or_insert(position),
        None => position,
    };
    let shares_with: Vec<_> = processes.iter().enumerate().map(first_alike).collect();
    let tells = |process: &Process| process.counted.cpu.is_some_and(|cpu| cpu.cores.is_some());
    sample.processes.clear();
    if firsts.len() < 2 || !processes.iter().any(tells) {
        return;
    }
    let mut per_host = HashMap::<&str, usize>::new();
    for &first in firsts.values() {
        *per_host.entry(&processes[first].host).or_default() += 1;
    }
    for (position, (process, first)) in processes.iter().zip(shares_with).enumerate() {
        let name = match (process.host.as_str(), process.name.as_str()) {
            _ if first != position => String::new(),
            ("", _) => process.label(),
            (host, _) if per_host.get(host) == Some(&1) => host.to_owned(),
            (host, "") => format!("{host} (process {})", process.instance),
            (host, name) => format!("{host} (process {name})"),
        };
        let cpu = process.counted.cpu.unwrap_or(CpuSample {
            process_nanos: Some(0),
            ..CpuSample::default()
        });
        sample.processes.push(ProcessSample {
            shares_with: first as u32,
            name,
            cpu: Some(CpuSample {
                process_nanos: cpu.process_nanos.filter(|_| !process.silent),
                ..cpu
            }),
            operators: operators_with_workers(process),
        });
    }
}

fn operators_with_workers(process: &Process) -> Vec<u32> {
    let positions = &process.positions;
    let mut has_worker = vec![false; positions.operators.len()];
    for worker in process
        .topology
        .workers
        .iter()
        .take(positions.workers.len())
    {
        has_worker[worker.operator as usize] = true;
    }
    let operators = positions.operators.iter().zip(has_worker);
    let mut operators: Vec<_> = operators
        .filter_map(|(&at, has)| has.then_some(at))
        .collect();
    operators.sort_unstable();
    operators
}
