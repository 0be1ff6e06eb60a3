//! The one model behind verdicts and forecasts.
//!
//! A flow rises until a resource is used up: an operator's workers or slots, a link's credit, a lock, a window
//! of requests, shared threads, the cores, or the input. The resource with the least headroom is the
//! verdict. A forecast changes a capacity or a demand and solves again, and what it finds is the next
//! verdict. Both runs come from the same model, so what the model leaves out cancels.
//!
//! Each operator's work per record, and its records out per record in, are taken to stay as they are.

mod baseline;
mod constraint;
mod cores;
mod demand;
mod filling;
mod flows;
mod links;
mod list;
mod segments;
mod slots;
mod stages;
mod threads;
mod windows;
mod workers;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use typed_index_collections::ti_vec;

use self::{
    baseline::{Baseline, Premises},
    filling::{Filling, Solution},
    list::Resources,
};
pub(super) use self::{
    constraint::{Constraint, RecentlyNamed},
    demand::{Demands, Supply},
    list::Kind,
    threads::threads_held,
};
use super::{
    figures::{is_parked, positive, ratio},
    network::Network,
    thresholds::TIE,
};
use crate::{
    model::{ByOperator, ByPart, OperatorId, PartId, Status},
    settings::Settings,
    words::is_no_gain,
};

/// A change, by ids.
#[derive(Clone, Debug, Default)]
pub(super) struct Plan {
    pub(super) workers: Vec<(OperatorId, u32)>,
    pub(super) slots: Vec<(OperatorId, u32)>,
    pub(super) speeds: Vec<(OperatorId, f64)>,
}

/// What to assume of waits on things that are not seen. A database with room serves more workers at
/// once, and a rate limit does not.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Waits {
    Scale,
    DoNotScale,
}

/// What a plan is expected to bring.
#[derive(Clone, Debug)]
pub(super) struct Outcome {
    /// The gain if waits on unseen things scale.
    pub(super) speedup: f64,
    /// The gain if they do not.
    pub(super) at_least: f64,
    /// What limits the flow at the higher gain. `None` if nothing that is measured does.
    pub(super) limit: Option<Constraint>,
    /// Whether that is what limits it now.
    pub(super) is_same_limit: bool,
}

pub(super) struct Model<'a> {
    status: &'a Status,
    network: &'a Network,
    demands: &'a Demands,
    skew_ratio: f64,
    phases: Vec<stages::Phase>,
    /// Each operator's workers and speed under the plan that is in force.
    workers: ByOperator<f64>,
    speeds: ByOperator<f64>,
    /// The slots that the plan changes.
    slots: BTreeMap<OperatorId, u32>,
    /// The operators that the plan changes, and in how many parts they are (at least 1).
    changed: Vec<OperatorId>,
    changed_parts: f64,
    /// The highest factor by which the plan raises what an operator can do. Nothing gains more.
    most_added: f64,
    baselines: ByPart<Option<Baseline>>,
    filling: Filling<'a>,
    /// Kept only for its memory.
    resources: Resources,
}

impl<'a> Model<'a> {
    pub(super) fn new(status: &'a Status, network: &'a Network, demands: &'a Demands) -> Self {
        Self {
            status,
            network,
            demands,
            skew_ratio: (status.run.skew_ratio).unwrap_or(Settings::default().skew_ratio),
            phases: stages::phases(status, network),
            workers: demands
                .operators
                .iter()
                .map(|demand| demand.workers)
                .collect(),
            speeds: ti_vec![1.0; status.operators.len()],
            slots: BTreeMap::new(),
            changed: Vec::new(),
            changed_parts: 1.0,
            most_added: 1.0,
            baselines: network.parts.iter().map(|_| None).collect(),
            filling: Filling::new(status, network, demands),
            resources: Resources::default(),
        }
    }

    /// What limits a part now. `None` if nothing that is measured does.
    pub(super) fn limit(
        &mut self,
        part: PartId,
        lately: &impl RecentlyNamed,
    ) -> Option<Constraint> {
        self.ensure_baseline(part);
        self.limit_of(self.baselines[part].as_ref()?, lately)
    }

    /// Whether what was named lately can matter to a part's [`limit`](Self::limit), once that is known.
    pub(super) fn has_close_call(&self, part: PartId) -> bool {
        let candidates = self.baselines[part]
            .as_ref()
            .map(|known| &known.candidates[..]);
        !matches!(candidates, Some([only]) if only.is_clear())
    }

    /// The outcome for one part, with the others as they are.
    pub(super) fn predict_part(&mut self, part: PartId, plan: &Plan) -> Outcome {
        self.ensure_baseline(part);
        self.ensure_low_level(part);
        self.adopt(plan);
        let outcome = self.outcome(part);
        self.withdraw();
        outcome
    }

    /// The outcome for the whole run. `None` if no part of it shows any work.
    pub(super) fn predict(&mut self, plan: &Plan) -> Option<Outcome> {
        let network = self.network;
        for part in network.parts.keys() {
            self.ensure_baseline(part);
            self.ensure_low_level(part);
        }
        let limits: ByPart<_> = network
            .parts
            .keys()
            .map(|part| self.limit(part, &()))
            .collect();
        self.adopt(plan);
        let touched: BTreeSet<_> = self.changed.iter().map(|&id| network.part_of[id]).collect();
        // A part that waits for an unknown thread goes at the pace of another, and has no say.
        let follows =
            |limit: &Constraint| limit.is_supposed && is_parked(&self.status.operators[limit.user]);
        let mut parts: Vec<_> = (network.parts.keys())
            .filter(|&part| {
                self.baselines[part]
                    .as_ref()
                    .is_some_and(|known| known.level > 0.0)
            })
            .map(|part| {
                (
                    part,
                    self.sinks(part).map(|sink| self.rate(sink)).sum::<f64>(),
                )
            })
            .collect();
        let leads =
            |part: PartId| touched.contains(&part) || !limits[part].as_ref().is_some_and(follows);
        if parts.iter().any(|part| leads(part.0)) {
            parts.retain(|part| leads(part.0));
        }
        // Where the changed parts count no records, the answer is about them alone.
        let counts = |parts: &[(PartId, f64)]| parts.iter().any(|part| part.1 > 0.0);
        let changed: Vec<_> = parts
            .iter()
            .copied()
            .filter(|part| touched.contains(&part.0))
            .collect();
        if !changed.is_empty() && !counts(&changed) {
            parts = changed;
        }
        if !counts(&parts) {
            parts.iter_mut().for_each(|part| part.1 = 1.0);
        }
        // The limit that matters is that of a part which the plan touches, or else of the verdict.
        let in_verdict: HashSet<_> = self.status.verdict.operators.iter().collect();
        let is_named = |part: PartId| {
            let mut named = limits[part].iter().flat_map(|limit| &limit.operators);
            named.any(|&id| in_verdict.contains(&self.status.operators[id].id))
        };
        // Rates are not negative, so their bits are in their order.
        parts.sort_by_cached_key(|&(part, rate)| {
            Reverse((
                touched.contains(&part),
                is_named(part),
                rate.abs().to_bits(),
            ))
        });

        let total: f64 = parts.iter().map(|part| part.1).sum();
        let mut whole: Option<Outcome> = None;
        for (part, rate) in parts {
            let outcome = self.outcome(part);
            let gains = [outcome.speedup, outcome.at_least].map(|gain| gain * rate / total);
            let whole = whole.get_or_insert(Outcome {
                speedup: 0.0,
                at_least: 0.0,
                ..outcome
            });
            whole.speedup += gains[0];
            whole.at_least += gains[1];
        }
        self.withdraw();
        whole.filter(|outcome| outcome.speedup.is_finite() && outcome.at_least.is_finite())
    }

    /// The fewest workers, up to `most`, with which each operator can bear this level of flow.
    pub(super) fn plan_for(&self, level: f64, most: u32) -> Plan {
        let sized = (self.status.operators_by_id())
            .filter(|(_, row)| row.workers > 0 && row.parallelizable != Some(false));
        let workers =
            sized.map(|(id, _)| (id, (self.workers_for(id, level) as u32).clamp(1, most)));
        Plan {
            workers: workers.collect(),
            ..Plan::default()
        }
    }

    fn ensure_baseline(&mut self, part: PartId) {
        if self.baselines[part].is_none() {
            let mut resources = std::mem::take(&mut self.resources);
            self.baselines[part] = Some(self.find_baseline(part, &mut resources));
            self.resources = resources;
        }
    }

    fn ensure_low_level(&mut self, part: PartId) {
        let is_due = |known: &mut Baseline| known.has_unseen && known.low_level.is_none();
        if let Some(mut baseline) = self.baselines[part].take_if(is_due) {
            let (operators, mut resources) = (&self.network.parts[part], Resources::default());
            let solved = self.solve(
                operators,
                &baseline.premises,
                Waits::DoNotScale,
                &mut resources,
            );
            baseline.low_level = Some(solved.0);
            self.baselines[part] = Some(baseline);
        }
    }

    fn limit_of(&self, baseline: &Baseline, lately: &impl RecentlyNamed) -> Option<Constraint> {
        if baseline.is_in_stages {
            return baseline.stages.as_ref()?.longest();
        }
        let limit = self.constraint(&baseline.candidates, baseline.premises.keeps_up, lately)?;
        Some(Constraint {
            is_inferred: baseline.is_inferred,
            ..limit
        })
    }

    fn outcome(&mut self, part: PartId) -> Outcome {
        let baseline = self.baselines[part].take();
        let mut outcome = Outcome {
            speedup: 1.0,
            at_least: 1.0,
            limit: None,
            is_same_limit: false,
        };
        if let Some(known) = baseline.as_ref().filter(|known| known.level > 0.0) {
            (outcome.speedup, outcome.limit) = self.gain(part, known, known.level, Waits::Scale);
            outcome.at_least = outcome.speedup;
            if let Some(before) = known.low_level.filter(|level| *level > 0.0) {
                let (low, _) = self.gain(part, known, before, Waits::DoNotScale);
                // A difference that would not count as a gain is within the error of either end.
                if low < outcome.speedup && !is_no_gain(outcome.speedup / low) {
                    outcome.at_least = low;
                }
            }
            let names =
                |limit: &Constraint| (limit.kind, limit.operators.clone(), limit.links.clone());
            outcome.is_same_limit =
                outcome.limit.as_ref().map(names) == self.limit_of(known, &()).as_ref().map(names);
        }
        self.baselines[part] = baseline;
        outcome
    }

    /// The plan's gain over the level `before`, and what limits the flow then.
    fn gain(
        &mut self,
        part: PartId,
        baseline: &Baseline,
        before: f64,
        waits: Waits,
    ) -> (f64, Option<Constraint>) {
        let (operators, mut resources) = (
            &self.network.parts[part],
            std::mem::take(&mut self.resources),
        );
        let (level, solution) = self.solve(operators, &baseline.premises, waits, &mut resources);
        let candidate = |&(place, full): &(usize, f64)| self.candidate(&resources, place, full);
        let candidates: Vec<_> = solution.tight.iter().map(candidate).collect();
        let mut limit = self.constraint(&candidates, baseline.premises.keeps_up, &());
        let is_explained = !baseline.is_in_stages && !baseline.candidates.is_empty();
        let mut gain = level
            / if is_explained {
                before
            } else {
                before.min(1.0)
            };
        if let Some(stages) = &baseline.stages {
            let is_side_by_side = baseline.segments.is_none();
            let (time, longest) =
                self.time_in_stages(stages, &resources, gain, waits, is_side_by_side);
            if baseline.is_in_stages && 1.0 / time < gain * TIE {
                limit = longest.cloned();
            }
            gain = if baseline.is_in_stages {
                gain.min(1.0 / time)
            } else {
                1.0 / time
            };
        } else if !is_explained && gain > 1.0 {
            // Whatever limits the flow is not measured, so nothing is known to lift it.
            (gain, limit) = (1.0, None);
        }
        if let Some(segments) = &baseline.segments {
            let (time, longest) = self.time_in_segments(segments, &resources, gain);
            if 1.0 / time < gain * TIE {
                limit = longest;
            }
            gain = gain.min(1.0 / time);
        }
        self.resources = resources;
        (gain.min(self.most_added), limit)
    }

    /// The level of what the part's sinks get under the plan, and what stops it there.
    fn solve(
        &mut self,
        part: &[OperatorId],
        premises: &Premises,
        waits: Waits,
        resources: &mut Resources,
    ) -> (f64, Solution) {
        self.list(part, premises, waits, resources);
        if premises.in_step {
            let solution = self
                .filling
                .fill_together(part, &premises.sources, resources);
            return (self.filling.level(part[0]), solution);
        }
        let solution = self.filling.fill(part, &premises.sources, resources);
        let sinks = || self.sinks(self.network.part_of[part[0]]);
        let counts = sinks().any(|sink| self.rate(sink) > 0.0);
        let weight = |sink: OperatorId| match counts {
            true => self.rate(sink) * self.demands.operators[sink].offered,
            false => 1.0,
        };
        let weighted = sinks().map(|sink| weight(sink) * self.filling.level(sink));
        (ratio(weighted.sum(), sinks().map(weight).sum()), solution)
    }

    /// Operators that take turns on threads get more workers only by getting more threads, together.
    fn adopt(&mut self, plan: &Plan) {
        let (status, demands) = (self.status, self.demands);
        let mut groups = BTreeMap::new();
        for &(id, workers) in &plan.workers {
            let operator = &status.operators[id];
            if workers != operator.workers {
                self.workers[id] = workers.into();
                self.changed.push(id);
                if let Some(group) = demands.threads.group_of(operator) {
                    let (most, _) = groups.entry(group.members[0]).or_insert((0.0, group));
                    *most = self.growth(id).max(*most);
                }
            }
        }
        for (growth, group) in groups.into_values() {
            for &id in &group.members {
                if status.operators[id].parallelizable != Some(false) {
                    self.workers[id] = (demands.operators[id].workers * growth).max(1.0);
                    self.changed.push(id);
                }
            }
        }
        self.slots.extend(plan.slots.iter().copied());
        self.changed.extend(plan.slots.iter().map(|slots| slots.0));
        for &(id, speed) in &plan.speeds {
            self.speeds[id] = speed;
            self.changed.push(id);
        }
        let parts: BTreeSet<_> = self
            .changed
            .iter()
            .map(|&id| self.network.part_of[id])
            .collect();
        self.changed_parts = parts.len().max(1) as f64;
        let added = self.changed.iter().map(|&id| {
            self.growth(id).max(self.slot_growth(id)).max(1.0) * self.speeds[id].max(1.0)
        });
        self.most_added = added.fold(1.0, f64::max);
    }

    fn withdraw(&mut self) {
        for id in self.changed.drain(..) {
            (self.workers[id], self.speeds[id]) = (self.demands.operators[id].workers, 1.0);
        }
        self.slots.clear();
        (self.changed_parts, self.most_added) = (1.0, 1.0);
    }

    /// By how much the plan multiplies an operator's workers.
    fn growth(&self, id: OperatorId) -> f64 {
        self.workers[id] / self.demands.operators[id].workers
    }

    /// The operators from which flow goes no further, but for around a cycle.
    fn sinks(&self, part: PartId) -> impl Iterator<Item = OperatorId> {
        (self.network.parts[part].iter().copied()).filter(|&id| self.network.is_sink(id))
    }

    /// The records a second that an operator delivers: none unless it has no output link.
    fn rate(&self, id: OperatorId) -> f64 {
        let operator = &self.status.operators[id];
        let overall = || Some(operator.records_in? as f64 / self.status.run.elapsed_seconds);
        let rate = operator.records_in_per_second.or_else(overall);
        positive(rate.filter(|rate| rate.is_finite() && self.network.outputs[id].is_empty()))
    }
}
