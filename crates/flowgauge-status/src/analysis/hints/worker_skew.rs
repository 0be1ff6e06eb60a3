//! WORKER_SKEW: a few workers carry an operator.

use super::{Context, LocatedHint, keep_best};
use crate::{
    analysis::{
        figures::shares_its_queues,
        thresholds::{HARMFUL_LOAD, NOTICEABLE},
    },
    model::{Rule, VerdictKind},
    words::{self, counted, percent},
};

pub(super) fn find(context: &Context<'_>) -> Vec<LocatedHint> {
    let skewed = context
        .timed_operators()
        .filter_map(|(position, operator)| {
            let load = context.demands.operators[position];
            let is_named = context.named_by[position] == VerdictKind::Skew;
            let is_skewed = load.skew() >= context.settings.skew_ratio
                && load.peak >= HARMFUL_LOAD
                && context.named_by[position] == VerdictKind::None
                && !shares_its_queues(context.status, context.network, position);
            if !is_named && !is_skewed {
                return None;
            }
            let workers = f64::from(operator.workers);
            let even = (1.0 + (workers - 1.0) / load.skew().max(1.0)) / workers;
            Some((
                (1.0 - even) * if is_named { 1.0 } else { NOTICEABLE },
                (position, even),
            ))
        });
    keep_best(skewed, |(position, even)| {
        let (operator, load) = (
            &context.status.operators[position],
            context.demands.operators[position],
        );
        let share = 1.0 / (even * f64::from(operator.workers));
        let text = format!(
            "The busiest of {}'s {} does {} of its work. Look for {} that is far more common than the rest, or split the input another way.",
            operator.called(),
            counted(operator.workers.into(), words::worker_noun(context.status)),
            percent(share),
            (operator.key.as_ref()).map_or("a key".into(), |key| format!("a value of {key}")),
        );
        let located = context
            .hint(Rule::WorkerSkew, position, text)
            .number("workers", operator.workers.into());
        located
            .number("shareOfWork", share)
            .number("busiestLoad", load.peak)
            .number("othersLoad", load.others())
    })
}
