//! A forecast by name and in words.

use super::{Change, Forecast, Limit, LimitKind, filling::Bound};
use crate::{
    analysis::cores::Cores,
    model::{Name, SCHEMA_VERSION, Status},
    words::{self, amount, counted, labels},
};

pub(super) fn throughput(status: &Status) -> Option<f64> {
    status
        .run
        .records_per_second
        .filter(|throughput| *throughput > 0.0)
}

pub(super) fn answer(status: &Status, change: Change, speedup: f64, limit: &Bound) -> Forecast {
    let noun = words::worker_noun(status);
    let label = |id: &Name| {
        status
            .operator(id)
            .map_or_else(|| id.to_string(), |operator| operator.called().to_string())
    };
    // The list is cut short after a few, and only those are looked up.
    let workers = change
        .workers
        .iter()
        .map(|(id, &workers)| (id, Ok(workers)));
    let steps: Vec<_> = workers
        .chain(change.faster.iter().map(|(id, &factor)| (id, Err(factor))))
        .collect();
    let with = words::list(steps.into_iter().map(|(id, step)| match step {
        Ok(workers) => format!("{} for {}", counted(workers.into(), noun), label(id)),
        Err(factor) => format!("{} {}× as fast", label(id), amount(factor)),
    }));
    let with = if with.is_empty() {
        "no change".to_owned()
    } else {
        with
    };
    let throughput = throughput(status).map(|throughput| throughput * speedup);
    let rate = throughput
        .map(|rate| format!(" ({} records a second)", amount(rate)))
        .unwrap_or_default();
    let why = describe_limit(status, limit);
    let text = match words::is_no_gain(speedup) {
        true => format!("With {with}, expect no gain{rate}: {why}."),
        false => format!(
            "With {with}, expect about {}× the throughput{rate}; then {why}.",
            amount(speedup)
        ),
    };
    let limit = Limit {
        kind: limit.kind,
        operators: words::ids(status, &limit.operators),
        links: limit
            .links
            .iter()
            .map(|&link| status.links[link].to_ref())
            .collect(),
    };
    Forecast {
        schema_version: SCHEMA_VERSION,
        speedup,
        records_per_second: throughput,
        change,
        limit,
        text,
    }
}

/// A clause such as `read is the limit`.
pub(crate) fn describe_limit(status: &Status, limit: &Bound) -> String {
    let names = labels(status, &limit.operators);
    match limit.kind {
        LimitKind::Work if limit.operators.is_empty() => {
            "nothing that was measured is the limit".to_owned()
        }
        LimitKind::Work => format!(
            "{names} {} the limit",
            if limit.operators.len() == 1 {
                "is"
            } else {
                "are"
            }
        ),
        LimitKind::Skew => format!(
            "the busiest {} of {names} is the limit, as the load is uneven",
            words::worker_noun(status)
        ),
        LimitKind::Threads => format!(
            "the limit is the threads on which {names} {} with others",
            if limit.operators.len() == 1 {
                "takes turns"
            } else {
                "take turns"
            }
        ),
        LimitKind::Link => {
            let links = words::list(limit.links.iter().map(|&link| status.links[link].to_ref()));
            format!("the limit is the credit of {links}")
        }
        LimitKind::Input => format!("the limit is the rate at which input reaches {names}"),
        LimitKind::Cpu if Cores::of(status).is_some_and(|cores| cores.are_shared) => {
            "the processor is the limit, as other processes take the cores that this one lacks"
                .to_owned()
        }
        LimitKind::Cpu => match status.cpu.cores {
            Some(cores) if cores > 1.0 => format!(
                "the processor is the limit, with all {} cores in use",
                amount(cores)
            ),
            _ => "the processor is the limit, with no core to spare".to_owned(),
        },
    }
}
