//! The figures of scopes.
//!
//! Time adds up, and records do not: only those that cross a scope's border count for it. A flow is
//! added at the scope of the operator that it touches and taken off again at the scope that contains
//! both of its ends, so that one pass from children to parents gives every scope's sum.

use super::view::View;
use crate::model::{GraphScope, Heat, LinkId, OperatorId, OperatorStatus, ScopeStatus, State, ids};

#[derive(Clone, Copy, Default)]
struct Crossing {
    records: i128,
    unknown: i64,
}

struct Crossings(Vec<Crossing>);

impl Crossings {
    fn add(&mut self, records: Option<u64>, from: usize, within: Option<usize>) {
        for (scope, sign) in [(Some(from), 1), (within, -1)] {
            let Some(scope) = scope else { continue };
            self.0[scope].records += i128::from(sign) * i128::from(records.unwrap_or_default());
            self.0[scope].unknown += sign * i64::from(records.is_none());
        }
    }

    /// Gives a scope's sum, and adds it to the parent's. Call it for children before their parent.
    fn close(&mut self, scope: usize, parent: Option<usize>) -> Option<u64> {
        let Crossing { records, unknown } = self.0[scope];
        if let Some(parent) = parent {
            self.0[parent].records += records;
            self.0[parent].unknown += unknown;
        }
        u64::try_from(records).ok().filter(|_| unknown == 0)
    }
}

impl View<'_> {
    pub(crate) fn scopes(&self, operators: &[OperatorStatus]) -> Vec<ScopeStatus> {
        let graph = &self.topology.graph;
        let empty = |scope: &GraphScope| ScopeStatus {
            id: scope.id.clone(),
            name: scope.name.clone(),
            parent: scope.parent.map(|parent| graph.scopes[parent].id.clone()),
            ..ScopeStatus::default()
        };
        let mut scopes: Vec<_> = graph.scopes.iter().map(empty).collect();
        let mut entering = Crossings(vec![Crossing::default(); scopes.len()]);
        let mut leaving = Crossings(entering.0.clone());
        for (position, operator) in ids::<OperatorId>(operators.len()).zip(operators) {
            let Some(scope) = graph.operators[position].scope else {
                continue;
            };
            let row = &mut scopes[scope];
            include(
                row,
                operator.state,
                operator.busy_seconds,
                operator.busiest_worker,
                operator.heat,
            );
            if operator.scope_self {
                row.self_seconds = merge(row.self_seconds, operator.busy_seconds, |a, b| a + b);
            } else {
                row.operators += operator.stands_for.max(1);
                self.add_inputs(position, operator, scope, &mut entering);
                self.add_outputs(position, operator, scope, &mut leaving);
            }
        }
        for position in (0..scopes.len()).rev() {
            let parent = graph.scopes[position].parent;
            let (before, rest) = scopes.split_at_mut(position);
            let row = &mut rest[0];
            row.records_in = entering.close(position, parent);
            row.records_out = leaving.close(position, parent);
            row.self_seconds = row
                .inclusive_seconds
                .map(|_| row.self_seconds.unwrap_or_default());
            if let Some(parent) = parent {
                before[parent].operators += row.operators;
                include(
                    &mut before[parent],
                    row.state,
                    row.inclusive_seconds,
                    row.busiest_worker,
                    row.heat,
                );
            }
            if row.state == State::Unknown {
                row.state = super::operators::within_run(State::Ready, self.state);
            }
        }
        scopes
    }

    /// The scope that contains both ends of each of `links`, if it is the same for all of them.
    fn all_within(&self, links: &[LinkId]) -> Option<Option<usize>> {
        let mut scopes = links.iter().map(|&link| self.topology.links[link].within);
        let first = scopes.next().flatten();
        scopes.all(|scope| scope == first).then_some(first)
    }

    fn add_inputs(
        &self,
        position: OperatorId,
        operator: &OperatorStatus,
        scope: usize,
        sums: &mut Crossings,
    ) {
        let links = &self.topology.operators[position].inputs;
        if let Some(within) = self.all_within(links) {
            return sums.add(operator.records_in, scope, within);
        }
        for &link in links {
            sums.add(
                self.traffic().taken(link).records,
                scope,
                self.topology.links[link].within,
            );
        }
    }

    fn add_outputs(
        &self,
        position: OperatorId,
        operator: &OperatorStatus,
        scope: usize,
        sums: &mut Crossings,
    ) {
        if let Some(within) = self.all_within(&self.topology.operators[position].outputs) {
            return sums.add(operator.records_out, scope, within);
        }
        for copies in self.traffic().copies(position) {
            // All of these scopes contain the operator, so the one with the lowest position is outermost.
            let outermost = copies
                .iter()
                .map(|&link| self.topology.links[link].within)
                .min()
                .flatten();
            sums.add(self.traffic().sent_once(copies).records, scope, outermost);
        }
    }
}

fn include(
    scope: &mut ScopeStatus,
    state: State,
    seconds: Option<f64>,
    busiest: Option<f64>,
    heat: Heat,
) {
    scope.state = joint_state(scope.state, state);
    scope.inclusive_seconds = merge(scope.inclusive_seconds, seconds, |a, b| a + b);
    scope.busiest_worker = merge(scope.busiest_worker, busiest, f64::max);
    scope.heat = Heat {
        runtime: merge(scope.heat.runtime, heat.runtime, f64::max),
        throughput: merge(scope.heat.throughput, heat.throughput, f64::max),
        imbalance: merge(scope.heat.imbalance, heat.imbalance, f64::max),
    };
}

fn merge(first: Option<f64>, second: Option<f64>, by: fn(f64, f64) -> f64) -> Option<f64> {
    first.into_iter().chain(second).reduce(by)
}

fn joint_state(first: State, second: State) -> State {
    use State::*;
    if let (Ready, Completed) | (Completed, Ready) = (first, second) {
        return Running;
    }
    [
        Failed,
        Running,
        Paused,
        Killed,
        Interrupted,
        Ready,
        Completed,
    ]
    .into_iter()
    .find(|&state| state == first || state == second)
    .unwrap_or(Unknown)
}
