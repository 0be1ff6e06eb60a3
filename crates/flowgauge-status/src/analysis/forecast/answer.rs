//! A forecast by name and in words.

use super::{Change, Forecast, Limit, LimitKind, types::scalable};
use crate::{
    analysis::{
        resources::{Constraint, Demands, Kind, Outcome, Plan},
        sentences::{describe_gain, describe_next},
    },
    headline::Throughput,
    model::{Name, SCHEMA_VERSION, Status},
    words::{self, amount, counted, is_no_gain},
};

pub(super) fn throughput(status: &Status) -> Option<f64> {
    status
        .run
        .records_per_second
        .filter(|throughput| *throughput > 0.0)
}

/// One part of a change.
enum Step {
    Workers(u32),
    Slots(u32),
    Faster(f64),
}

pub(super) fn answer(
    status: &Status,
    demands: &Demands,
    change: Change,
    plan: &Plan,
    outcome: &Outcome,
    headline: Throughput,
) -> Forecast {
    let noun = words::worker_noun(status);
    let label = |id: &Name| {
        status
            .operator(id)
            .map_or_else(|| id.to_string(), |operator| operator.called().to_string())
    };
    let mut counts = scalable(status).map(|row| change.workers.get(&row.id));
    let first = counts.next().flatten();
    let for_all = first.filter(|_| {
        change.workers.len() > 2
            && change.workers.len() == scalable(status).count()
            && counts.all(|count| count == first)
    });
    let workers: Vec<_> = match for_all {
        Some(&workers) => vec![(None, Step::Workers(workers))],
        None => (change
            .workers
            .iter()
            .map(|(id, &workers)| (Some(id), Step::Workers(workers))))
        .collect(),
    };
    let slots = change
        .slots
        .iter()
        .map(|(id, &slots)| (Some(id), Step::Slots(slots)));
    let faster = change
        .faster
        .iter()
        .map(|(id, &factor)| (Some(id), Step::Faster(factor)));
    let steps: Vec<_> = workers.into_iter().chain(slots).chain(faster).collect();
    // The list is cut short after a few, and only those are looked up.
    let with = words::list(steps.into_iter().map(|(id, step)| {
        let label = id.map_or_else(|| "all operators".to_owned(), label);
        match step {
            Step::Workers(workers) => format!("{} for {label}", counted(workers.into(), noun)),
            Step::Slots(slots) => format!("{slots} at once for {label}"),
            Step::Faster(factor) => format!("{label} {}× as fast", amount(factor)),
        }
    }));
    let with = if with.is_empty() { "no change" } else { &with };
    let throughput = throughput(status).map(|throughput| throughput * outcome.speedup);
    let rate = (headline.per_second.filter(|rate| *rate > 0.0))
        .map(|rate| {
            format!(
                " ({} {} a second)",
                amount(rate * outcome.speedup),
                headline.noun()
            )
        })
        .unwrap_or_default();
    let next = describe_next(status, demands, outcome);
    let text = match is_no_gain(outcome.speedup) {
        true => format!("With {with}, expect no gain{rate}: {next}."),
        false => {
            let gain = describe_gain(status, demands, plan, outcome, &rate);
            format!("With {with}, expect {gain}; then {next}.")
        }
    };
    Forecast {
        schema_version: SCHEMA_VERSION,
        speedup: outcome.speedup,
        speedup_at_least: outcome.at_least,
        records_per_second: throughput,
        change,
        limit: (outcome.limit.as_ref()).map_or_else(Limit::default, |limit| by_name(status, limit)),
        text,
    }
}

fn by_name(status: &Status, limit: &Constraint) -> Limit {
    let kind = match limit.kind {
        Kind::Cores => LimitKind::Cpu,
        Kind::Input => LimitKind::Input,
        Kind::Link => LimitKind::Link,
        _ if limit.is_skewed => LimitKind::Skew,
        Kind::Lock => LimitKind::Lock,
        Kind::Window => LimitKind::Window,
        Kind::Slots => LimitKind::Slots,
        Kind::HeldThread | Kind::Pool | Kind::Group => LimitKind::Threads,
        Kind::Work => LimitKind::Work,
    };
    Limit {
        kind,
        operators: words::ids(status, &limit.operators),
        links: limit
            .links
            .iter()
            .map(|&link| status.links[link].to_ref())
            .collect(),
    }
}
