//! The cores that a run can get, and which operators use them.

use super::capacity::Need;
use crate::{
    analysis::demand::{self, Demands, unit},
    model::{ByOperator, OperatorId, Status},
};

/// The cores of the process.
pub(super) struct Processor {
    /// How many it can get: those that it may use, or those that it does use if that is nearly all.
    pub(super) cores: f64,
    pub(super) used: f64,
    /// Per operator, the cores that it needs at the flow that is offered.
    pub(super) uses: ByOperator<f64>,
}

impl Processor {
    /// What the workers' own clocks do not explain is shared among the operators that have none, by
    /// their busy time. If all have one, it is the host's and does not grow with the flow.
    pub(super) fn new(
        status: &Status,
        demands: &Demands,
        needs: &ByOperator<Need>,
    ) -> Option<Self> {
        let cores = demands.cores?.within_reach;
        let measured: f64 = status
            .operators
            .iter()
            .filter_map(|operator| operator.cpu_cores)
            .sum();
        let used = status.cpu.used_cores.unwrap_or_default().max(measured);
        let busy = |position: OperatorId| {
            let operator = &status.operators[position];
            unit(operator.busy) * demand::presence(operator) * f64::from(operator.workers)
        };
        let unmeasured: f64 = needs
            .keys()
            .filter(|&position| needs[position].cores.is_none())
            .map(busy)
            .sum();
        let per_busy = if unmeasured > 0.0 {
            ((used - measured) / unmeasured).min(1.0)
        } else {
            0.0
        };
        let uses = |position: OperatorId| {
            needs[position]
                .cores
                .unwrap_or_else(|| busy(position) * per_busy * demands.operators[position].offered)
        };
        let cores = if demands.no_core_is_free() {
            used
        } else {
            cores.max(used)
        };
        (used > 0.0).then(|| Self {
            cores,
            used,
            uses: needs.keys().map(uses).collect(),
        })
    }
}
