//! How many cores a run can get.

use crate::{
    analysis::demand::{presence, unit},
    model::{OperatorStatus, Status},
};

/// The share of the cores from which none counts as free.
const TAKEN: f64 = 0.9;
/// A worker that computes has a core for this much of its busy time even where ten threads want each.
/// One that sleeps has far less, and gets that little at once on any machine.
const COMPUTES: f64 = 0.1;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cores {
    /// Those that the process may use, less those that others take if it must compete with them.
    pub(crate) within_reach: f64,
    /// Whether other processes leave it clearly fewer than it may use.
    pub(crate) are_shared: bool,
    /// Whether it uses nearly all that are within reach.
    pub(crate) are_taken: bool,
    /// Whether next to none is idle, whoever uses them.
    pub(crate) is_machine_full: bool,
}

impl Cores {
    pub(crate) fn of(status: &Status) -> Option<Self> {
        let cpu = &status.cpu;
        let allowed = cpu.cores.filter(|cores| *cores > 0.0)?;
        let left = cpu.used_cores.zip(cpu.idle_cores);
        let left = left.map(|(used, idle)| used + idle).filter(|left| {
            (f64::MIN_POSITIVE..TAKEN * allowed).contains(left)
                && status.operators.iter().any(computes)
        });
        let within_reach = left.unwrap_or(allowed);
        Some(Self {
            within_reach,
            are_shared: left.is_some(),
            are_taken: cpu.used_cores >= Some(TAKEN * within_reach),
            is_machine_full: cpu.idle_cores.is_some_and(|idle| idle < 1.0 - TAKEN),
        })
    }
}

fn computes(operator: &OperatorStatus) -> bool {
    let busy = unit(operator.busy) * presence(operator) * f64::from(operator.workers);
    busy >= 0.5 && operator.cpu_cores >= Some(COMPUTES * busy)
}
