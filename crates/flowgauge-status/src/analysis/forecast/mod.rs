//! What other worker counts, or faster operators, would gain.
//!
//! Each operator's rate per unit of busy time, and its selectivity, are taken to stay as they are.
//! The flow then rises until something has no time to spare: a worker, a shared thread, a link's
//! credit, the input or the processor. A status alone is enough, so a JSON report will do.

mod answer;
mod capacity;
mod filling;
mod model;
mod phases;
mod processor;
mod resources;
mod types;

use std::collections::HashMap;

use self::answer::{answer, throughput};
pub use self::types::*;
pub(crate) use self::{
    answer::describe_limit,
    capacity::Plan,
    model::{Model, Named, Outcome},
};
use crate::{
    analysis::{demand::Demands, network::Network},
    model::{Graph, Name, OperatorId, Status, VerdictKind},
    words::{self, labels},
};

/// The most workers that [`fewest_workers`] gives an operator.
const MOST_WORKERS: u32 = 1 << 16;
/// Measured rates are no more exact than this, so a plan that comes this near a target reaches it.
const NEAR_ENOUGH: f64 = 0.99;

/// Forecasts the effect of `change`, from a live status or a report.
///
/// ```
/// use flowgauge_status::{Change, forecast};
/// # use flowgauge_status::testing::{Doing::*, Script};
/// # let mut script = Script::new("etl");
/// # let (read, score) = (script.stage("read"), script.stage("score"));
/// # let channel = script.connect(read, score, 8);
/// # script.spend(read, &[(Busy, 0.25), (Blocked(channel), 0.75)]).flow(channel, 100.0);
/// # let snapshot = script.run_for(2.0);
/// # let status = snapshot.status();
///
/// // score is always busy, and read for a quarter of the time.
/// let forecast = forecast(status, &Change::default().workers("score", 8))?;
/// assert_eq!(forecast.speedup, 4.0);
/// assert_eq!(&*forecast.limit.operators[0], "read");
/// # Ok::<(), flowgauge_status::ForecastError>(())
/// ```
pub fn forecast(status: &Status, change: &Change) -> Result<Forecast, ForecastError> {
    let basis = Basis::new(status)?;
    let plan = basis.plan(change)?;
    let outcome = basis
        .model()
        .predict(&plan)
        .ok_or(ForecastError::TooLittleData)?;
    let mut forecast = answer(status, change.clone(), outcome.speedup, &outcome.limit);
    let refused = plan
        .workers
        .iter()
        .zip(change.workers.values())
        .filter(|((_, given), asked)| given != *asked);
    let refused: Vec<_> = refused.map(|(&(operator, _), _)| operator).collect();
    if !refused.is_empty() {
        let (is, its) = if refused.len() == 1 {
            ("is", "its")
        } else {
            ("are", "their")
        };
        let (names, noun) = (labels(status, &refused), words::worker_noun(status));
        forecast.text +=
            &format!(" {names} {is} not parallelizable, so {its} {noun}s stay as they are.");
    }
    Ok(forecast)
}

/// The fewest workers per operator that deliver `target` records a second. The forecast's change
/// lists the operators whose count differs from the present one, which may be lower.
pub fn fewest_workers(status: &Status, target: f64) -> Result<Forecast, ForecastError> {
    if !(target.is_finite() && target > 0.0) {
        return Err(ForecastError::NotPositive("the target rate".into()));
    }
    let basis = Basis::new(status)?;
    let throughput = throughput(status).ok_or(ForecastError::TooLittleData)?;
    let mut model = basis.model();
    let mut attempt = |level: f64| {
        let plan = model.workers_for(level, MOST_WORKERS);
        model
            .predict(&plan)
            .map(|outcome| (plan, outcome))
            .ok_or(ForecastError::TooLittleData)
    };
    let reaches = |speedup: f64| speedup * throughput >= target * NEAR_ENOUGH;
    // Workers rise with the level of flow that they are sized for, so the least level is bisected.
    let (mut low, mut high) = (1e-6_f64, f64::from(MOST_WORKERS));
    let mut best = attempt(high)?;
    if !reaches(best.1.speedup) {
        let reason = describe_limit(status, &best.1.limit);
        return Err(ForecastError::OutOfReach {
            best: best.1.speedup * throughput,
            reason,
        });
    }
    while high / low > 1.0001 {
        let level = (low * high).sqrt();
        match attempt(level)? {
            found if reaches(found.1.speedup) => (best, high) = (found, level),
            _ => low = level,
        }
    }
    let (plan, outcome) = best;
    let changed = plan
        .workers
        .iter()
        .filter(|&&(operator, workers)| status.operators[operator].workers != workers);
    let workers = changed
        .map(|&(operator, workers)| (status.operators[operator].id.clone(), workers))
        .collect();
    Ok(answer(
        status,
        Change {
            workers,
            ..Change::default()
        },
        outcome.speedup,
        &outcome.limit,
    ))
}

/// A status, arranged by position.
struct Basis<'a> {
    status: &'a Status,
    network: Network,
    demands: Demands,
    positions: HashMap<&'a str, OperatorId>,
}

impl<'a> Basis<'a> {
    fn new(status: &'a Status) -> Result<Self, ForecastError> {
        if status.verdict.kind <= VerdictKind::Stalled {
            return Err(ForecastError::Stuck(status.verdict.kind));
        }
        let graph = Graph::of(status);
        if graph.links.len() != status.links.len() {
            return Err(ForecastError::BrokenReport);
        }
        let network = Network::new(&graph);
        let positions = status
            .operators
            .iter()
            .enumerate()
            .rev()
            .map(|(position, row)| (&*row.id, position.into()));
        Ok(Self {
            status,
            demands: Demands::new(status, &network),
            network,
            positions: positions.collect(),
        })
    }

    fn model(&self) -> Model<'_> {
        let mut named = Named::new(self.status);
        let links: HashMap<_, _> = self
            .status
            .links_by_id()
            .map(|(id, link)| (link.to_ref(), id))
            .collect();
        for verdict in self.status.verdicts.iter().chain([&self.status.verdict]) {
            let operators: Vec<_> = verdict
                .operators
                .iter()
                .filter_map(|id| self.positions.get(&**id).copied())
                .collect();
            let links: Vec<_> = verdict
                .links
                .iter()
                .filter_map(|link| links.get(link).copied())
                .collect();
            named.add(verdict.kind, &operators, &links);
        }
        Model::new(self.status, &self.network, &self.demands, named)
    }

    fn plan(&self, change: &Change) -> Result<Plan, ForecastError> {
        let mut plan = Plan::default();
        for (id, &workers) in &change.workers {
            let position = self.position(id)?;
            let operator = &self.status.operators[position];
            if workers == 0 {
                return Err(ForecastError::NotPositive(format!(
                    "the worker count of {id:?}"
                )));
            }
            let most = if operator.parallelizable == Some(false) {
                operator.workers
            } else {
                u32::MAX
            };
            plan.workers.push((position, workers.min(most)));
        }
        for (id, &factor) in &change.faster {
            if !(factor.is_finite() && factor > 0.0) {
                return Err(ForecastError::NotPositive(format!("the factor of {id:?}")));
            }
            plan.speeds
                .push((self.position(id)?, factor.clamp(1e-9, 1e9)));
        }
        Ok(plan)
    }

    fn position(&self, id: &Name) -> Result<OperatorId, ForecastError> {
        let Some(&position) = self.positions.get(&**id) else {
            let mut known: Vec<_> = self
                .status
                .operators
                .iter()
                .take(12)
                .map(|operator| &*operator.id)
                .collect();
            known.extend((self.status.operators.len() > known.len()).then_some("…"));
            let known = if known.is_empty() {
                "none".to_owned()
            } else {
                known.join(", ")
            };
            return Err(ForecastError::UnknownOperator {
                id: id.clone(),
                known,
            });
        };
        if self.status.operators[position].workers == 0 {
            return Err(ForecastError::NotMeasured(id.clone()));
        }
        Ok(position)
    }
}
