//! Runs a scenario on real threads, as a small engine with flow control of its own.
//!
//! It reports through flowgauge's public hooks alone. Of what the scenario says about an operator's
//! behaviour, only `kind` and `parallelizable` are passed on.

mod cost;
mod inbox;
mod network;
mod schedule;
mod wiring;
mod worker;

use std::collections::HashSet;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::Context;
use flowgauge::{OperatorSpec, Run};

use self::worker::{Identity, Worker};
use crate::options::WorkerCount;
use crate::scenario::{Operator, Scenario};
use crate::session::{Pipeline, Threads};

pub(crate) struct Simulation(pub(crate) Arc<Scenario>);

impl Pipeline for Simulation {
    const TIME_TO_DRAIN: Duration = Duration::from_secs(1);

    fn name(&self) -> &str {
        &self.0.name
    }

    fn duration(&self) -> Option<Duration> {
        self.0.duration
    }

    fn with_workers(&self, counts: &[WorkerCount]) -> anyhow::Result<Self> {
        Ok(Self(Arc::new(self.0.with_workers(counts)?)))
    }

    fn with_workers_and_same_input(&self, counts: &[WorkerCount]) -> anyhow::Result<Self> {
        let mut scenario = self.0.with_workers(counts)?;
        for (operator, before) in scenario.operators.iter_mut().zip(&self.0.operators) {
            operator.share_out_input_of(before.workers);
        }
        Ok(Self(Arc::new(scenario)))
    }

    /// A link's `weights` fix how many workers its target has.
    fn resizable(&self) -> Vec<&str> {
        let weighted = self.0.links.iter().filter(|link| link.weights.is_some());
        let weighted: HashSet<_> = weighted.map(|link| link.to).collect();
        (self.0.operators.iter().enumerate())
            .filter(|(position, operator)| operator.parallelizable && !weighted.contains(position))
            .map(|(_, operator)| operator.id.as_str())
            .collect()
    }

    fn start(&self, run: &Run, threads: &mut Threads) -> anyhow::Result<()> {
        let scenario = &self.0;
        let operators: Vec<_> = scenario
            .operators
            .iter()
            .map(|operator| declare(run, scenario, operator))
            .collect();
        let (wire, departures) = crossbeam_channel::unbounded();
        let (network, worker_ports) = wiring::lay_out(scenario, run, &operators, wire);
        let network = Arc::new(network);
        if scenario.links.iter().any(|link| !link.latency.is_zero()) {
            let network = Arc::downgrade(&network);
            let wire = thread::Builder::new().name("wire".to_owned());
            wire.spawn(move || network::carry(&network, &departures))
                .context("cannot start a thread")?;
        }

        let places = (scenario.operators.iter().enumerate()).flat_map(|(position, operator)| {
            (0..operator.workers as usize).map(move |index| (position, index))
        });
        let mut workers = Vec::new();
        for (worker, ((operator, index), endpoints)) in places.zip(worker_ports).enumerate() {
            workers.push((
                Identity {
                    operator,
                    index,
                    worker,
                },
                endpoints,
                operators[operator].worker_at(index as u32),
            ));
        }
        // Sources go last, so that no record waits for a thread that is yet to start.
        workers.sort_by_key(|(identity, ..)| scenario.operators[identity.operator].is_source);
        for (identity, endpoints, hooks) in workers {
            let name = &scenario.operators[identity.operator].id;
            let (scenario, network, run) =
                (Arc::clone(scenario), Arc::clone(&network), run.clone());
            threads.spawn(name, hooks, move |control| {
                Worker::new(&scenario, identity, &endpoints, &network, control).work(&run)
            })?;
        }
        Ok(())
    }
}

fn declare(run: &Run, scenario: &Scenario, operator: &Operator) -> flowgauge::Operator {
    let spec = OperatorSpec::new(&operator.id)
        .kind(&operator.kind)
        .parallelizable(operator.parallelizable)
        .waits_scale()
        .location(&scenario.path, operator.line, 0);
    let mut scope: Option<flowgauge::Scope> = None;
    for (depth, name) in operator.scope.iter().enumerate() {
        let id = operator.scope[..=depth].join("/");
        scope = Some(scope.map_or_else(|| run.scope(&id, name), |outer| outer.scope(&id, name)));
    }
    match scope {
        Some(scope) => scope.operator(spec),
        None => run.operator(spec),
    }
}
