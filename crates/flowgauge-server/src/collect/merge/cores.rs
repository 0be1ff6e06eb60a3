//! The cores of a run of many processes, and how many of them are idle.
//!
//! Each machine is worked out by itself, and the machines are then added up. Two processes that are
//! pinned to cores 0 and 1 have two cores, and so have two that may both use either core.

use std::collections::{BTreeMap, HashMap};

use flowgauge_proto::CpuSample;

use super::{
    affinity::{Affinity, MOST_CORES},
    process::Process,
};

/// What one process may use of its machine.
struct Allowance {
    /// The process's position in the run.
    position: usize,
    affinity: Affinity,
    /// By its affinity and its quota together.
    cores: f64,
    /// The id and the size of a quota that it may share with other processes.
    quota: Option<(u64, f64)>,
}

impl Allowance {
    fn of(position: usize, process: &Process) -> Option<Self> {
        let cpu = process.counted.cpu?;
        let cores = cpu.cores.filter(|cores| *cores > 0.0)?;
        let quota = cpu.quota.filter(|quota| quota.id != 0 && quota.cores > 0.0);
        // Without an affinity, assume the least: that all such processes share the first cores.
        let first = || Affinity::first(cores.min(MOST_CORES.into()).ceil() as u32);
        Some(Self {
            position,
            affinity: Affinity::parse(&process.counted.affinity).unwrap_or_else(first),
            cores,
            quota: quota.map(|quota| (quota.id, quota.cores)),
        })
    }

    fn is_bound_by_quota(&self) -> bool {
        self.cores < self.affinity.count() as f64
    }
}

/// Brings the merged sample's processor figures up to date. A sum is unknown if a part is.
pub(super) fn update(processes: &mut [Process], total: &mut CpuSample) {
    let mut counted =
        (processes.iter()).filter_map(|process| Some((process, process.counted.cpu?)));
    total.process_nanos = counted.try_fold(0, |sum: u64, (process, cpu)| {
        Some(sum.saturating_add(cpu.process_nanos.filter(|_| !process.silent)?))
    });
    let machines = machines(processes);
    total.cores = (machines.as_ref()).map(|machines| machines.iter().map(|on| usable(on)).sum());
    match machines.and_then(|machines| idle_reporters(&machines, processes)) {
        Some(reporters) => add_idle(&reporters, processes, total),
        None => processes.iter_mut().for_each(note_idle_as_added),
    }
}

/// The processes of each machine, those with the fewest cores first. `None` if a process does not
/// say how many cores it has, or where it is.
fn machines(processes: &[Process]) -> Option<Vec<Vec<Allowance>>> {
    let mut machines: BTreeMap<&str, Vec<Allowance>> = BTreeMap::new();
    for (position, process) in processes.iter().enumerate() {
        if !process.is_shown() || process.counted.cpu.is_none() {
            continue;
        }
        if process.machine.is_empty() && processes.len() > 1 {
            return None;
        }
        (machines.entry(&process.machine).or_default()).push(Allowance::of(position, process)?);
    }
    for machine in machines.values_mut() {
        machine.sort_by_cached_key(|on| (on.affinity.count(), on.affinity.cores().next()));
    }
    Some(machines.into_values().collect())
}

/// How many cores the processes of one machine can use at once. Each process in turn takes what is
/// left of its cores, up to its quota. The most confined go first, since the others can go elsewhere.
fn usable(machine: &[Allowance]) -> f64 {
    let end = machine.iter().map(|process| process.affinity.end()).max();
    let mut free = vec![1.0_f64; end.unwrap_or(0)];
    let mut quotas: HashMap<u64, f64> = HashMap::new();
    let mut total = 0.0;
    for process in machine {
        let quota = (process.quota).map(|(id, cores)| quotas.entry(id).or_insert(cores));
        let allowed = (quota.as_deref()).map_or(process.cores, |left| left.min(process.cores));
        let mut taken = 0.0;
        for core in process.affinity.cores() {
            let part = free[core].min(allowed - taken).max(0.0);
            free[core] -= part;
            taken += part;
        }
        if let Some(left) = quota {
            *left -= taken;
        }
        total += taken;
    }
    total
}

/// Live processes whose idle times, added up, cover each core of the run exactly once. `None` if
/// there are no such processes, as when two affinities overlap in part.
fn idle_reporters(machines: &[Vec<Allowance>], processes: &[Process]) -> Option<Vec<usize>> {
    let mut reporters = Vec::new();
    for machine in machines {
        let is_live = |process: &&Allowance| !processes[process.position].has_retired();
        let live: Vec<&Allowance> = machine.iter().rev().filter(is_live).collect();
        // A quota bounds the idle time that a process reports, so that time is not the cores' own.
        let are_alike = live.windows(2).all(|pair| {
            let is_one_quota = pair[0].quota.is_some() && pair[0].quota == pair[1].quota;
            is_one_quota && pair[0].affinity == pair[1].affinity
        });
        if !are_alike && live.iter().any(|process| process.is_bound_by_quota()) {
            return None;
        }
        let end = live.iter().map(|process| process.affinity.end()).max();
        let mut covered = vec![false; end.unwrap_or(0)];
        for process in live {
            let cores = || process.affinity.cores();
            if !cores().any(|core| covered[core]) {
                cores().for_each(|core| covered[core] = true);
                reporters.push(process.position);
            } else if !cores().all(|core| covered[core]) {
                return None;
            }
        }
    }
    Some(reporters)
}

/// The idle time and the watched time of a process that are not in the merged sample yet.
fn new_idle(process: &Process) -> (u64, u64) {
    let (cpu, (idle, watched)) = (process.counted.cpu.unwrap_or_default(), process.idle_added);
    (cpu.idle_nanos - idle, cpu.idle_watched_nanos - watched)
}

fn note_idle_as_added(process: &mut Process) {
    let cpu = process.counted.cpu.unwrap_or_default();
    process.idle_added = (cpu.idle_nanos, cpu.idle_watched_nanos);
}

/// Adds each reporter's mean number of idle cores, over the time for which all of them watched.
fn add_idle(reporters: &[usize], processes: &mut [Process], total: &mut CpuSample) {
    let new = || {
        reporters
            .iter()
            .map(|&position| new_idle(&processes[position]))
    };
    let watched = new().map(|(_, watched)| watched).min();
    if let Some(watched @ 1..) = watched {
        let cores: f64 = new().map(|(idle, own)| idle as f64 / own as f64).sum();
        total.idle_nanos = (total.idle_nanos).saturating_add((cores * watched as f64) as u64);
        total.idle_watched_nanos = total.idle_watched_nanos.saturating_add(watched);
        processes.iter_mut().for_each(note_idle_as_added);
    }
}
