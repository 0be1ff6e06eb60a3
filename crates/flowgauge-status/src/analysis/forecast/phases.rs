//! Finished runs whose limit moved, and whose means therefore describe no real moment.

use std::collections::HashMap;

use super::model::Model;
use crate::{
    analysis::demand,
    model::{OperatorId, PartId, Phase, VerdictKind},
};

/// If a whole run could rise this much with no change, its operators were busy at different times.
pub(super) const IN_PHASES: f64 = 1.25;

impl Model<'_> {
    /// Whether a run stood still for a time, or had a source that was done long before its end.
    pub(super) fn has_stages(&self, part: PartId) -> bool {
        let status = self.status;
        let was_done_early = |&operator: &OperatorId| {
            self.network.is_root(operator)
                && demand::presence(&status.operators[operator]) < 1.0 / IN_PHASES
                && status.phases.iter().any(|phase| {
                    phase.kind == VerdictKind::Bottleneck
                        && phase.operators.contains(&status.operators[operator].id)
                })
        };
        let stood_still = |phase: &Phase| phase.kind <= VerdictKind::Stalled;
        status.run.state.has_ended()
            && (status.phases.iter().any(stood_still)
                || self.network.parts[part].iter().any(was_done_early))
    }

    /// A run whose limit moved gains only in the phases that the changed operators limited.
    pub(super) fn speedup_by_phases(&self, part: PartId) -> Option<f64> {
        let status = self.status;
        if !status.run.state.has_ended() || status.phases.len() < 2 || self.network.parts.len() > 1
        {
            return None;
        }
        let changed = self.network.parts[part]
            .iter()
            .filter(|&&operator| self.is_changed(operator));
        let ratio = |operator: OperatorId| {
            self.load(operator) / self.needs[operator].load(self.needs[operator].workers)
        };
        let ratios: HashMap<_, _> = changed
            .map(|&operator| (&status.operators[operator].id, ratio(operator)))
            .collect();
        let (mut before, mut after) = (0.0, 0.0);
        for phase in &status.phases {
            let is_work = matches!(phase.kind, VerdictKind::Bottleneck | VerdictKind::Skew);
            let slowest = phase
                .operators
                .iter()
                .filter(|_| is_work)
                .map(|id| ratios.get(id).copied().unwrap_or(1.0));
            let length = (phase.end_seconds - phase.start_seconds).max(0.0);
            before += length;
            after += length * slowest.reduce(f64::max).unwrap_or(1.0);
        }
        (after > 0.0).then(|| before / after)
    }
}
