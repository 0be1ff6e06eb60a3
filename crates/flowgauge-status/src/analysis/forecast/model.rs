//! The speed-up of a plan: how the run flows with it, over how it flows with no change.
//!
//! Both come from the same model, so that what the model leaves out cancels.

use std::collections::{HashMap, HashSet};

use typed_index_collections::ti_vec;

use super::{
    LimitKind,
    capacity::{Need, Plan},
    filling::{Bound, Filling},
    phases::IN_PHASES,
    processor::Processor,
    resources::Resources,
};
use crate::{
    analysis::{
        demand::{self, Demands, SATURATED},
        network::Network,
    },
    model::{ByLink, ByOperator, LinkId, OperatorId, PartId, Status, VerdictKind, ids},
};

/// If one source could rise this much further than another with no change, something that the model
/// does not see, such as a join that needs both, keeps them in step.
const IN_STEP: f64 = 1.15;

/// What the verdicts name. They know things that the figures of a report do not show.
pub(crate) struct Named {
    pub(super) operators: ByOperator<VerdictKind>,
    /// Per link, whether it limits the flow.
    pub(super) links: ByLink<bool>,
}

impl Named {
    pub(crate) fn new(status: &Status) -> Self {
        Self {
            operators: ti_vec![VerdictKind::None; status.operators.len()],
            links: ti_vec![false; status.links.len()],
        }
    }

    pub(crate) fn add(&mut self, kind: VerdictKind, operators: &[OperatorId], links: &[LinkId]) {
        operators
            .iter()
            .for_each(|&operator| self.operators[operator] = kind);
        if kind == VerdictKind::LinkBound {
            links.iter().for_each(|&link| self.links[link] = true);
        }
    }

    /// Work on threads that are neither full nor ever blocked is named only if they wait for each other.
    fn pausing_groups(&self, status: &Status, demands: &Demands) -> HashSet<usize> {
        let (mut named, mut blocked) = (HashSet::new(), HashSet::new());
        for (operator, kind) in status.operators.iter().zip(&self.operators) {
            let group = demands.group_of(operator);
            let Some((number, _)) = group.filter(|(_, group)| group.load < SATURATED) else {
                continue;
            };
            if matches!(kind, VerdictKind::Bottleneck | VerdictKind::Skew) {
                named.insert(number);
            }
            if demand::unit(operator.blocked) > 0.0 {
                blocked.insert(number);
            }
        }
        &named - &blocked
    }
}

pub(crate) struct Outcome {
    pub(crate) speedup: f64,
    pub(crate) limit: Bound,
}

pub(crate) struct Model<'a> {
    pub(super) status: &'a Status,
    pub(super) network: &'a Network,
    pub(super) demands: &'a Demands,
    pub(super) named: Named,
    pub(super) needs: ByOperator<Need>,
    pub(super) processor: Option<Processor>,
    pub(super) shares_threads: bool,
    /// The groups whose threads have time to spare only because they wait for each other.
    pub(super) pausing: HashSet<usize>,
    /// Per operator, under the plan that is in force.
    pub(super) workers: ByOperator<f64>,
    pub(super) speeds: ByOperator<f64>,
    filling: Filling<'a>,
    resources: Resources,
    /// Per part: the level that it reaches with no change, and whether its sources keep in step.
    baselines: HashMap<PartId, Option<(f64, bool)>>,
}

impl<'a> Model<'a> {
    pub(crate) fn new(
        status: &'a Status,
        network: &'a Network,
        demands: &'a Demands,
        named: Named,
    ) -> Self {
        let threads_at_work = || {
            demands
                .operators
                .iter()
                .zip(&status.operators)
                .map(|(demand, row)| (demand.mean - demand.unseen) * f64::from(row.workers))
        };
        let crowding = (demands.cores.filter(|cores| cores.are_taken))
            .map(|cores| (threads_at_work().sum::<f64>() / cores.within_reach).max(1.0));
        let need = |position: OperatorId| {
            let mut demand = demands.operators[position];
            // A status gives unseen waits only as a mean, which hides the worker that has most of them.
            if named.operators[position] == VerdictKind::Skew && demand.unseen > demand.mean / 2.0 {
                demand.peak = demand.peak.max(SATURATED);
            }
            Need::new(status, network, position, demand, crowding)
        };
        let needs: ByOperator<_> = ids(status.operators.len()).map(need).collect();
        let offered = |link: LinkId| {
            demand::flow_of(&status.links[link])
                * demands.operators[network.links[link].source].offered
        };
        Self {
            status,
            network,
            demands,
            pausing: named.pausing_groups(status, demands),
            named,
            processor: Processor::new(status, demands, &needs),
            shares_threads: status
                .operators
                .iter()
                .any(|row| row.thread_group.is_some() || demand::is_short_of_threads(status, row)),
            workers: needs.iter().map(|need| need.workers).collect(),
            speeds: ti_vec![1.0; needs.len()],
            needs,
            filling: Filling::new(status, network, offered),
            resources: Resources::default(),
            baselines: HashMap::new(),
        }
    }

    /// The outcome for the whole run. `None` if no part of it shows any work.
    pub(crate) fn predict(&mut self, plan: &Plan) -> Option<Outcome> {
        let parts = self.network.parts.keys();
        let flowing: Vec<_> = parts
            .filter(|&part| self.baseline(part).is_some())
            .collect();
        let rates: Vec<_> = flowing
            .iter()
            .map(|&part| self.sinks(part).map(|sink| self.rate(sink)).sum::<f64>())
            .collect();
        let total: f64 = rates.iter().sum();
        self.adopt(plan);
        let (mut speedup, mut more_cores, mut weightiest) = (0.0, 0.0, None);
        for (&part, rate) in flowing.iter().zip(rates) {
            let outcome = self.outcome(part);
            let weight = if total > 0.0 {
                rate / total
            } else {
                1.0 / flowing.len() as f64
            };
            speedup += weight * outcome.speedup;
            more_cores += self.more_cores(part, outcome.speedup);
            // The limit that matters is that of a part which the plan touches.
            let is_touched = self.network.parts[part]
                .iter()
                .any(|&operator| self.is_changed(operator));
            if weightiest
                .as_ref()
                .is_none_or(|(most, _)| (is_touched, weight) > *most)
            {
                weightiest = Some(((is_touched, weight), outcome.limit));
            }
        }
        self.withdraw();
        let mut outcome = Outcome {
            speedup,
            limit: weightiest?.1,
        };
        // Each part was given all the free cores. Together they have them only once.
        let free = self
            .processor
            .as_ref()
            .map_or(f64::INFINITY, |processor| processor.cores - processor.used);
        if flowing.len() > 1 && speedup > 1.0 && more_cores > free + 1e-9 {
            outcome = Outcome {
                speedup: 1.0 + (speedup - 1.0) * free / more_cores,
                limit: Bound {
                    kind: LimitKind::Cpu,
                    ..Bound::default()
                },
            };
        }
        outcome.speedup.is_finite().then_some(outcome)
    }

    /// The outcome for one part, with the others as they are.
    pub(crate) fn predict_part(&mut self, part: PartId, plan: &Plan) -> Outcome {
        self.baseline(part);
        self.adopt(plan);
        let outcome = self.outcome(part);
        self.withdraw();
        outcome
    }

    /// The fewest workers, up to `most`, with which each operator can bear this level of flow.
    pub(crate) fn workers_for(&self, level: f64, most: u32) -> Plan {
        let sized = self
            .status
            .operators_by_id()
            .filter(|(_, row)| row.workers > 0 && row.parallelizable != Some(false));
        Plan::with_workers(sized.map(|(position, row)| {
            let workers = match self.demands.group_of(row) {
                Some((_, group)) => (group.load * level * self.needs[position].workers).ceil(),
                None => self.needs[position].workers_for(level),
            };
            (position, (workers as u32).clamp(1, most))
        }))
    }

    /// The load of an operator's busiest worker at level 1, under the plan that is in force.
    pub(super) fn load(&self, operator: OperatorId) -> f64 {
        self.needs[operator].load(self.workers[operator]) / self.speeds[operator]
    }

    pub(super) fn offered(&self, operator: OperatorId) -> f64 {
        self.demands.operators[operator].offered
    }

    pub(super) fn is_changed(&self, operator: OperatorId) -> bool {
        self.workers[operator] != self.needs[operator].workers || self.speeds[operator] != 1.0
    }

    /// Operators that take turns on threads get more workers only by getting more threads, together.
    fn adopt(&mut self, plan: &Plan) {
        let mut growth = HashMap::new();
        for &(operator, workers) in &plan.workers {
            self.workers[operator] = workers.into();
            let ratio = self.workers[operator] / self.needs[operator].workers;
            if let Some(group) = self.status.operators[operator]
                .thread_group
                .filter(|_| ratio != 1.0)
            {
                growth
                    .entry(group)
                    .and_modify(|most: &mut f64| *most = most.max(ratio))
                    .or_insert(ratio);
            }
        }
        for (position, operator) in self.status.operators_by_id().filter(|_| !growth.is_empty()) {
            let ratio = operator.thread_group.and_then(|group| growth.get(&group));
            if let Some(ratio) = ratio.filter(|_| operator.parallelizable != Some(false)) {
                self.workers[position] = (self.needs[position].workers * ratio).max(1.0);
            }
        }
        plan.speeds
            .iter()
            .for_each(|&(operator, speed)| self.speeds[operator] = speed);
    }

    fn withdraw(&mut self) {
        self.workers
            .iter_mut()
            .zip(&self.needs)
            .for_each(|(workers, need)| *workers = need.workers);
        self.speeds.fill(1.0);
    }

    /// Call it with no plan in force.
    fn baseline(&mut self, part: PartId) -> Option<(f64, bool)> {
        if let Some(&known) = self.baselines.get(&part) {
            return known;
        }
        let baseline = self.solve(part, false).and_then(|(level, _)| {
            let roots = self.network.parts[part]
                .iter()
                .filter(|&&operator| self.network.is_root(operator));
            // A source that delivers nothing, such as one of rare commands, has no pace to keep.
            let levels = roots
                .filter(|&&root| self.status.operators[root].records_out_per_second != Some(0.0))
                .map(|&root| self.filling.level(root));
            let (low, high) = levels.fold((f64::INFINITY, 0.0_f64), |(low, high), level| {
                (low.min(level), high.max(level))
            });
            if high > low * IN_STEP {
                Some((self.solve(part, true)?.0, true))
            } else {
                Some((level, false))
            }
        });
        let baseline = baseline.filter(|(level, _)| *level > 0.0 && level.is_finite());
        self.baselines.insert(part, baseline);
        baseline
    }

    fn outcome(&mut self, part: PartId) -> Outcome {
        let baseline = self.baselines.get(&part).copied().flatten();
        let solved =
            baseline.and_then(|(before, in_step)| Some((before, self.solve(part, in_step)?)));
        let Some((before, (level, limit))) = solved else {
            return Outcome {
                speedup: 1.0,
                limit: Bound::default(),
            };
        };
        let most = if before > IN_PHASES {
            level
        } else {
            level / before
        };
        let by_phases = (before > IN_PHASES || self.has_stages(part))
            .then(|| self.speedup_by_phases(part))
            .flatten();
        Outcome {
            speedup: by_phases.map_or(level / before, |speedup| speedup.min(most)),
            limit,
        }
    }

    /// The level of what the part's sinks get, and what limits it.
    fn solve(&mut self, part: PartId, in_step: bool) -> Option<(f64, Bound)> {
        let (operators, mut resources) = (
            &self.network.parts[part],
            std::mem::take(&mut self.resources),
        );
        self.list_resources(operators, &mut resources);
        let limit = self.filling.fill(operators, &resources, in_step);
        self.resources = resources;
        let counts = self.sinks(part).any(|sink| self.rate(sink) > 0.0);
        let weight = |sink: OperatorId| {
            if counts {
                self.rate(sink) * self.offered(sink)
            } else {
                1.0
            }
        };
        let total: f64 = self.sinks(part).map(weight).sum();
        Some((
            self.sinks(part)
                .map(|sink| weight(sink) * self.filling.level(sink))
                .sum::<f64>()
                / total,
            limit?,
        ))
    }

    /// The operators from which flow goes no further, but for around a cycle.
    fn sinks(&self, part: PartId) -> impl Iterator<Item = OperatorId> {
        self.network.parts[part]
            .iter()
            .copied()
            .filter(|&operator| self.network.successors(operator).next().is_none())
    }

    /// The records a second that an operator delivers: none unless it has no output link.
    fn rate(&self, position: OperatorId) -> f64 {
        let operator = &self.status.operators[position];
        let overall = || Some(operator.records_in? as f64 / self.status.run.elapsed_seconds);
        let rate = operator
            .records_in_per_second
            .or_else(overall)
            .filter(|rate| rate.is_finite() && *rate > 0.0);
        rate.filter(|_| self.network.outputs[position].is_empty())
            .unwrap_or_default()
    }

    fn more_cores(&self, part: PartId, speedup: f64) -> f64 {
        let Some(processor) = &self.processor else {
            return 0.0;
        };
        let more = |&operator: &OperatorId| {
            processor.uses[operator] / self.offered(operator)
                * (speedup / self.speeds[operator] - 1.0)
        };
        self.network.parts[part].iter().map(more).sum()
    }
}
