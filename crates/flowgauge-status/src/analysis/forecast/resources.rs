//! Everything in one part of the graph that a higher flow could use up.

use std::{collections::BTreeMap, ops::Range};

use super::{LimitKind, model::Model};
use crate::{
    analysis::demand::{self, SATURATED, WAITS_OUTSIDE, unit},
    model::{LinkId, OperatorId, VerdictKind},
};

/// Something that is used up when `fixed + Σ weight × level` over its operators reaches 1.
pub(super) struct Resource {
    pub(super) kind: LimitKind,
    pub(super) link: Option<LinkId>,
    pub(super) fixed: f64,
    /// Where its operators are in [`Resources::terms`].
    terms: Range<usize>,
}

#[derive(Default)]
pub(super) struct Resources {
    pub(super) list: Vec<Resource>,
    /// Pairs of an operator and its weight.
    terms: Vec<(OperatorId, f64)>,
}

impl Resources {
    pub(super) fn terms(&self, resource: &Resource) -> &[(OperatorId, f64)] {
        &self.terms[resource.terms.clone()]
    }

    fn add(
        &mut self,
        kind: LimitKind,
        fixed: f64,
        terms: impl IntoIterator<Item = (OperatorId, f64)>,
    ) -> Option<&mut Resource> {
        let first = self.terms.len();
        self.terms
            .extend(terms.into_iter().filter(|term| term.1 > 0.0));
        if self.terms.len() == first {
            return None;
        }
        self.list.push(Resource {
            kind,
            link: None,
            fixed,
            terms: first..self.terms.len(),
        });
        self.list.last_mut()
    }
}

impl Model<'_> {
    /// Lists the resources of `part` under the plan that is in force.
    pub(super) fn list_resources(&self, part: &[OperatorId], resources: &mut Resources) {
        resources.list.clear();
        resources.terms.clear();
        // Of limits that are reached together the first is named, so the hardest to lift come first.
        self.add_processor(part, resources);
        for &operator in part.iter().filter(|&&operator| {
            self.demands.operators[operator].outside >= WAITS_OUTSIDE
                || self.named.operators[operator] == VerdictKind::InputBound
        }) {
            self.add_input(operator, resources);
        }
        self.add_links(part, resources);
        if self.shares_threads {
            self.add_groups(part, resources);
            self.add_pool(part, resources);
        }
        for &operator in part {
            let (need, workers) = (&self.needs[operator], self.workers[operator]);
            let kind = match () {
                () if need.lacks_cores(workers) => LimitKind::Cpu,
                () if need.is_skewed(workers) => LimitKind::Skew,
                () => LimitKind::Work,
            };
            resources.add(kind, 0.0, [(operator, self.load(operator))]);
        }
    }

    fn add_processor(&self, part: &[OperatorId], resources: &mut Resources) {
        let Some(processor) = &self.processor else {
            return;
        };
        let now: f64 = part
            .iter()
            .map(|&operator| processor.uses[operator] / self.offered(operator))
            .sum();
        let terms = part.iter().map(|&operator| {
            (
                operator,
                processor.uses[operator] / self.speeds[operator] / processor.cores,
            )
        });
        resources.add(
            LimitKind::Cpu,
            ((processor.used - now) / processor.cores).clamp(0.0, 0.999),
            terms,
        );
    }

    /// A source that waits for the outside gets no more than it does now, but for the time in which it
    /// is blocked. On threads that are full, it waits for its turn and not for input.
    fn add_input(&self, position: OperatorId, resources: &mut Resources) {
        let operator = &self.status.operators[position];
        let is_named = self.named.operators[position] == VerdictKind::InputBound;
        let waits_for_its_turn = self
            .demands
            .group_of(operator)
            .is_some_and(|(number, group)| {
                group.load >= SATURATED || self.pausing.contains(&number)
            });
        let has_left = operator.state.has_ended() && !self.status.run.state.has_ended();
        if is_named || !(waits_for_its_turn || has_left) {
            let load = if is_named {
                1.0
            } else {
                (1.0 - unit(operator.blocked)) * demand::presence(operator)
            };
            resources.add(
                LimitKind::Input,
                0.0,
                [(position, load * self.offered(position))],
            );
        }
    }

    /// Only a link that limits the flow now shows what it can carry. Where each pair of workers has a
    /// channel, more workers bring more credit.
    fn add_links(&self, part: &[OperatorId], resources: &mut Resources) {
        let outputs = part
            .iter()
            .flat_map(|&source| &self.network.outputs[source]);
        let mut named: Vec<LinkId> = outputs
            .copied()
            .filter(|&link| self.named.links[link])
            .collect();
        named.sort_unstable();
        for link in named {
            let ends = self.network.links[link];
            let pairs = self.needs[ends.source].workers * self.needs[ends.target].workers;
            let growth = match f64::from(self.status.links[link].channels) == pairs {
                true => self.workers[ends.source] * self.workers[ends.target] / pairs,
                false => 1.0,
            };
            if let Some(resource) = resources.add(
                LimitKind::Link,
                0.0,
                [(ends.source, self.offered(ends.source) / growth)],
            ) {
                resource.link = Some(link);
            }
        }
    }

    /// Operators that take turns add up. Those of other parts keep the share that they have. The time
    /// for which threads wait for each other grows with the flow, and no plan shortens it.
    fn add_groups(&self, part: &[OperatorId], resources: &mut Resources) {
        let mut members: BTreeMap<usize, Vec<OperatorId>> = BTreeMap::new();
        for &operator in part {
            if let Some((number, _)) = self.demands.group_of(&self.status.operators[operator]) {
                members.entry(number).or_default().push(operator);
            }
        }
        for (number, operators) in &members {
            let group = self.demands.group_of(&self.status.operators[operators[0]]);
            let Some((_, group)) = group.filter(|(_, group)| group.total > 0.0) else {
                continue;
            };
            let scale = group.load / group.total;
            let here: f64 = operators
                .iter()
                .map(|&operator| self.demands.operators[operator].peak)
                .sum();
            let growth = self.workers[operators[0]] / self.needs[operators[0]].workers;
            let fixed = ((group.total - here) * scale / growth).clamp(0.0, 0.999);
            let pauses = match self.pausing.contains(number) && here > 0.0 {
                true => (1.0 - group.load) / here,
                false => 0.0,
            };
            let weight = |operator: OperatorId| {
                let paused =
                    pauses * self.demands.operators[operator].peak * self.offered(operator);
                self.load(operator) * scale + paused
            };
            resources.add(
                LimitKind::Threads,
                fixed,
                operators
                    .iter()
                    .map(|&operator| (operator, weight(operator))),
            );
        }
    }

    /// Tasks that wait for a thread have used up their pool, whose size no plan changes.
    fn add_pool(&self, part: &[OperatorId], resources: &mut Resources) {
        let operators = &self.status.operators;
        if !part
            .iter()
            .any(|&operator| demand::is_short_of_threads(self.status, &operators[operator]))
        {
            return;
        }
        let tasks = || {
            part.iter()
                .copied()
                .filter(|&operator| unit(operators[operator].runnable) > 0.0)
        };
        let work =
            |operator: OperatorId| unit(operators[operator].busy) * self.needs[operator].workers;
        let total: f64 = tasks().map(work).sum();
        let weight = |operator: OperatorId| {
            work(operator) / total * self.offered(operator) / self.speeds[operator]
        };
        resources.add(
            LimitKind::Threads,
            0.0,
            tasks().map(|operator| (operator, weight(operator))),
        );
    }
}
