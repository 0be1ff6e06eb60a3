//! The cores that a run can get, and which operators use them.

use crate::{
    analysis::{
        figures::{busy_threads, positive, ratio},
        thresholds::{COMPUTES, CORES_TAKEN, NEEDS_A_CORE},
    },
    model::{ByOperator, OperatorStatus, Status},
};

#[derive(Debug)]
pub(crate) struct Cores {
    /// The cores that each operator keeps busy.
    pub(crate) uses: ByOperator<f64>,
    /// The sum of `uses`.
    pub(super) used: f64,
    /// How many more the operators could get.
    pub(super) free: f64,
    /// Whether operators compute, and no core is left for more.
    pub(crate) are_taken: bool,
    /// Whether other processes leave this one clearly fewer cores than it may use.
    pub(crate) are_shared: bool,
    /// Whether next to no core is idle, whoever uses them.
    pub(super) is_machine_full: bool,
}

impl Cores {
    /// `None` if the platform does not tell.
    pub(super) fn of(status: &Status) -> Option<Self> {
        let (cpu, operators) = (&status.cpu, &status.operators);
        let allowed = cpu.cores.filter(|cores| *cores > 0.0)?;
        // Over a whole run, self time also counts an operator's helpers.
        let busy = |operator: &OperatorStatus| match status.run.covers_whole_run() {
            true => ratio(positive(operator.busy_seconds), status.run.elapsed_seconds),
            false => busy_threads(operator),
        };
        // What the workers' own clocks do not explain goes to the operators that have none, such as
        // tasks, by their busy time. Whatever is left is the host's, and does not grow with the flow.
        let (mut measured, mut unmeasured) = (0.0, 0.0);
        for operator in operators {
            match operator.cpu_cores {
                Some(cores) => measured += positive(Some(cores)),
                None => unmeasured += busy(operator),
            }
        }
        let process = positive(cpu.used_cores).max(measured);
        let per_busy = ratio(process - measured, unmeasured).min(1.0);
        let (mut used, mut computing) = (0.0, 0.0);
        let mut uses = ByOperator::with_capacity(operators.len());
        for operator in operators {
            let busy = busy(operator);
            let cores = positive(operator.cpu_cores.or(Some(busy * per_busy)));
            used += cores;
            computing += if cores >= COMPUTES * busy { busy } else { 0.0 };
            uses.push(cores);
        }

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
        Some(Self {
            uses,
            used,
            free,
            are_taken,
            are_shared: within_reach < CORES_TAKEN * allowed,
            is_machine_full: cpu.idle_cores.is_some_and(|idle| idle < 1.0 - CORES_TAKEN),
        })
    }
}
