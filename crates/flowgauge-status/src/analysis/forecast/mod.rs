//! What other worker counts, or faster operators, would gain.
//!
//! The answer comes from the same [model](super::resources) as the verdict. A status alone is enough, so
//! a JSON report will do.

mod answer;
mod types;

use std::collections::{BTreeMap, HashMap};

use self::answer::{answer, throughput};
pub use self::types::*;
use super::{
    network::{Network, Ties, ids_by_name},
    resources::{Demands, Model, Plan},
    sentences::describe_limit,
    thresholds::{MOST_WORKERS, NEAR_ENOUGH},
};
use crate::{
    headline::Throughput,
    model::{Graph, Name, OperatorId, State, Status, VerdictKind},
    names,
    words::{self, labels},
};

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
    let change = &Change {
        workers: basis.by_id(&change.workers)?,
        slots: basis.by_id(&change.slots)?,
        faster: basis.by_id(&change.faster)?,
    };
    let plan = basis.plan(change)?;
    let outcome = basis
        .model()
        .predict(&plan)
        .ok_or(ForecastError::TooLittleData)?;
    let mut forecast = answer(
        status,
        &basis.demands,
        change.clone(),
        &plan,
        &outcome,
        Throughput::of(status),
    );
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
        let plan = model.plan_for(level, MOST_WORKERS);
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
        let reason = describe_limit(status, &basis.demands, best.1.limit.as_ref());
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
    let (mut plan, outcome) = best;
    (plan.workers).retain(|&(id, workers)| status.operators[id].workers != workers);
    let by_name = |&(id, workers): &(OperatorId, u32)| (status.operators[id].id.clone(), workers);
    let change = Change {
        workers: plan.workers.iter().map(by_name).collect(),
        ..Change::default()
    };
    let delivered = Throughput::delivered(status);
    Ok(answer(
        status,
        &basis.demands,
        change,
        &plan,
        &outcome,
        delivered,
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
        if status.run.state == State::Failed {
            return Err(ForecastError::Failed);
        }
        let graph = Graph::of(status);
        if graph.links.len() != status.links.len() {
            return Err(ForecastError::BrokenReport);
        }
        let network = Network::new(&graph, Ties::of(status));
        Ok(Self {
            status,
            demands: Demands::new(status, &network),
            network,
            positions: ids_by_name(status),
        })
    }

    fn model(&self) -> Model<'_> {
        Model::new(self.status, &self.network, &self.demands)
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
        for (id, &slots) in &change.slots {
            let position = self.positions[&**id];
            if self.status.operators[position].slots.is_none() {
                return Err(ForecastError::NoSlots(id.clone()));
            } else if slots == 0 {
                return Err(ForecastError::NotPositive(format!("the slots of {id:?}")));
            }
            plan.slots.push((position, slots));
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

    /// The same values, under the ids of the operators that their keys name.
    fn by_id<T: Copy>(
        &self,
        named: &BTreeMap<Name, T>,
    ) -> Result<BTreeMap<Name, T>, ForecastError> {
        let mut values = BTreeMap::new();
        for (name, &value) in named {
            let operator = match self.positions.get(&**name) {
                Some(&position) => &self.status.operators[position],
                None => names::find(self.status, name)?,
            };
            if values.insert(operator.id.clone(), value).is_some() {
                return Err(ForecastError::NamedTwice(operator.label().to_owned()));
            }
        }
        Ok(values)
    }

    /// `id` must have come from [`Self::by_id`].
    fn position(&self, id: &Name) -> Result<OperatorId, ForecastError> {
        let position = self.positions[&**id];
        let operator = &self.status.operators[position];
        if operator.workers == 0 && operator.slots.is_none() {
            return Err(ForecastError::NotMeasured(id.clone()));
        }
        Ok(position)
    }
}
