//! The cores that a run can get, and which operators use them.
//!
//! In a collected run, each machine's cores are a limit of their own. Work is taken to stay on the
//! machines that do it now, so an operator that spans machines goes at the pace of the fullest.

use typed_index_collections::ti_vec;

use crate::{
    analysis::{
        figures::{busy_threads, positive, ratio},
        thresholds::{COMPUTES, CORES_TAKEN, NEEDS_A_CORE},
    },
    model::{ByOperator, CpuStatus, OperatorId, OperatorStatus, Status},
};

#[derive(Debug)]
pub(crate) struct Cores {
    /// The cores that each operator keeps busy, on all machines together.
    pub(crate) uses: ByOperator<f64>,
    /// All of the run's cores, and those of each of the status's machines. `None` where unknown.
    all: Option<CoreSet>,
    machines: Vec<Option<CoreSet>>,
    /// What each operator uses on each machine that it runs on. Empty in a run without machines.
    places: ByOperator<Vec<Place>>,
}

/// Cores that operators compete for.
#[derive(Debug)]
pub(crate) struct CoreSet {
    /// Its position in the status's machines. `None` for all of the run's cores.
    pub(crate) machine: Option<usize>,
    /// How many the run may use.
    pub(super) allowed: f64,
    /// How many the operators use, and the most that one of them does.
    pub(super) used: f64,
    pub(crate) largest_use: f64,
    /// How many more the operators could get.
    pub(super) free: f64,
    /// Whether operators compute, and no core is left for more.
    pub(crate) are_taken: bool,
    /// Whether other processes leave this one clearly fewer cores than it may use.
    pub(crate) are_shared: bool,
    /// Whether next to no core is idle, whoever uses them.
    pub(super) is_machine_full: bool,
}

/// An operator's part of one machine.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub(super) machine: usize,
    pub(super) cores: f64,
    /// How many of its threads are busy there.
    pub(super) busy: f64,
}

/// What is known of an operator's processor time, on all machines together.
#[derive(Clone, Copy)]
struct Claim {
    /// By its workers' own clocks, which tasks do not have.
    measured: Option<f64>,
    busy: f64,
    /// Over how many machines that is spread.
    machines: f64,
}

impl Cores {
    /// `None` if the platform does not tell.
    pub(super) fn of(status: &Status) -> Option<Self> {
        if status.cpu.cores.is_none() && status.machines.is_empty() {
            return None;
        }
        let claim = |operator: &OperatorStatus| Claim {
            measured: operator.cpu_cores.map(|cores| positive(Some(cores))),
            // Over a whole run, self time also counts an operator's helpers.
            busy: match status.run.covers_whole_run() {
                true => ratio(positive(operator.busy_seconds), status.run.elapsed_seconds),
                false => busy_threads(operator),
            },
            machines: 1.0,
        };
        let claims = status.operators.iter().map(claim);
        let mut uses = ByOperator::with_capacity(status.operators.len());
        let mut cores = Self {
            all: share_out(&status.cpu, claims.clone(), None, |cores, _| {
                uses.push(cores)
            }),
            uses,
            machines: Vec::new(),
            places: ByOperator::new(),
        };
        if !status.machines.is_empty() {
            cores.add_machines(status, claims.collect());
        }
        Some(cores)
    }

    fn add_machines(&mut self, status: &Status, mut claims: ByOperator<Claim>) {
        // A status may come from a file, which can be at odds with its own operators.
        let hosted = |machine: usize| {
            let positions = status.machines[machine].operators.iter();
            let positions = positions.map(|&position| position as usize);
            (positions.filter(|&position| position < status.operators.len())).map(OperatorId::from)
        };
        claims.iter_mut().for_each(|claim| claim.machines = 0.0);
        for id in (0..status.machines.len()).flat_map(hosted) {
            claims[id].machines += 1.0;
        }
        self.places = ti_vec![Vec::new(); claims.len()];
        for (machine, row) in status.machines.iter().enumerate() {
            let mut ids = hosted(machine);
            let note = |cores, busy| {
                if let Some(id) = ids.next() {
                    self.places[id].push(Place {
                        machine,
                        cores,
                        busy,
                    });
                }
            };
            let here = hosted(machine).map(|id| claims[id]);
            (self.machines).push(share_out(&row.cpu, here, Some(machine), note));
        }
        // The sum only keeps machines that overlap from promising one core twice. However full it
        // is, a machine with a core to spare may use that core.
        if let Some(all) = self.all.as_mut().filter(|all| all.are_taken) {
            all.free = (self.machines.iter().flatten()).map(|set| set.free).sum();
        }
    }

    /// The cores of a machine, or without one all of the run's.
    pub(crate) fn set(&self, machine: Option<usize>) -> Option<&CoreSet> {
        machine
            .map_or(&self.all, |machine| &self.machines[machine])
            .as_ref()
    }

    pub(super) fn places(&self, id: OperatorId) -> &[Place] {
        self.places.get(id).map_or(&[], Vec::as_slice)
    }

    /// The cores on which an operator runs.
    pub(crate) fn sets_of(&self, id: OperatorId) -> impl Iterator<Item = &CoreSet> {
        let places = self.places(id);
        let machines = places.iter().map(|place| Some(place.machine));
        (machines.chain(places.is_empty().then_some(None))).filter_map(|machine| self.set(machine))
    }

    /// How many cores an operator may use, if that is known.
    pub(super) fn allowed_for(&self, id: OperatorId) -> Option<f64> {
        let all = self.all.as_ref().map(|all| all.allowed);
        let allowed = |place: &Place| Some(self.set(Some(place.machine))?.allowed);
        match self.places(id) {
            [] => all,
            places => (places.iter().map(allowed).sum::<Option<f64>>())
                .map(|own| all.map_or(own, |all| all.min(own))),
        }
    }

    /// Whether a machine other than this one has a core to spare.
    pub(crate) fn are_free_elsewhere(&self, machine: usize) -> bool {
        let mut others = self.machines.iter().flatten();
        others.any(|set| set.machine != Some(machine) && set.free >= NEEDS_A_CORE)
    }
}

/// Shares out what the process uses of `cpu`, and calls `note` with the cores and the busy threads of
/// each claim in turn. `None` if the number of cores is unknown.
fn share_out(
    cpu: &CpuStatus,
    claims: impl Iterator<Item = Claim> + Clone,
    machine: Option<usize>,
    mut note: impl FnMut(f64, f64),
) -> Option<CoreSet> {
    // Where a machine's own use is unknown, an operator is taken to be spread evenly.
    let exact = |claim: &Claim| {
        let is_exact = claim.machines == 1.0 || cpu.used_cores.is_none();
        (claim.measured.filter(|_| is_exact)).map(|cores| cores / claim.machines)
    };
    // What exact figures do not explain goes to the other operators, by the most that each can have
    // used. Whatever is left is the host's, and does not grow with the flow.
    let most = |claim: &Claim| claim.measured.unwrap_or(claim.busy);
    let (mut explained, mut claimed) = (0.0, 0.0);
    for claim in claims.clone() {
        match exact(&claim) {
            Some(cores) => explained += cores,
            None => claimed += most(&claim),
        }
    }
    let process = positive(cpu.used_cores).max(explained);
    let granted = ratio(process - explained, claimed).min(1.0);
    let (mut used, mut largest_use, mut computing) = (0.0, 0.0_f64, 0.0);
    for claim in claims {
        let cores = positive(exact(&claim).or(Some(most(&claim) * granted)));
        let busy = claim.busy * ratio(cores, most(&claim)).max(1.0 / claim.machines);
        used += cores;
        largest_use = largest_use.max(cores);
        computing += if cores >= COMPUTES * busy { busy } else { 0.0 };
        note(cores, busy);
    }

    let allowed = cpu.cores.filter(|cores| *cores > 0.0)?;
    let competes = computing >= NEEDS_A_CORE;
    let within_reach = (cpu.idle_cores.filter(|_| competes))
        .map_or(allowed, |idle| allowed.min(process + positive(Some(idle))));
    let are_taken = competes && process >= CORES_TAKEN * within_reach;
    let free = match (are_taken, competes) {
        (true, _) => 0.0,
        (false, true) => within_reach - process,
        // The scheduler gives a thread that needs little its share, whoever else wants the cores.
        (false, false) => (allowed - process).max(allowed / 2.0 - used).max(0.0),
    };
    Some(CoreSet {
        machine,
        allowed,
        used,
        largest_use,
        free,
        are_taken,
        are_shared: within_reach < CORES_TAKEN * allowed,
        is_machine_full: cpu.idle_cores.is_some_and(|idle| idle < 1.0 - CORES_TAKEN),
    })
}
