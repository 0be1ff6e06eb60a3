//! LOW_PARALLELISM_HOT_OP: the operator that limits the flow is hot and has one worker.

use super::{Context, LocatedHint, keep_best};
use crate::{
    analysis::{
        figures::{ratio, unit},
        resources::Kind,
        suggestions::Remedy,
        thresholds::{MOST_HINTS, SOME},
    },
    model::{OperatorId, Rule, VerdictKind},
    words::{self, percent},
};

pub(super) fn find(context: &Context<'_>) -> Vec<LocatedHint> {
    let remedy = |position: OperatorId| &context.remedies[context.network.part_of[position]];
    let hot = context.timed_operators().filter(|&(position, operator)| {
        context.named_by[position] == VerdictKind::Bottleneck
            && operator.workers == 1
            && operator.slots.is_none()
            && unit(operator.heat.runtime) >= context.settings.hot_threshold
            && super::idle_heavy::idle_share(context, position).is_none()
    });
    let gain = |position: OperatorId| match remedy(position) {
        Remedy {
            speedup: Some(speedup),
            ..
        } => 1.0 - 1.0 / speedup,
        // Its work may be made half as dear, until the next operator is the limit.
        remedy
            if remedy.obstacle == Some(Kind::Cores)
                || context.status.operators[position].parallelizable == Some(false) =>
        {
            let load = |&id: &OperatorId| context.demands.operators[id].peak;
            let part = context.network.parts[context.network.part_of[position]].iter();
            let next = part
                .filter(|&&id| id != position)
                .map(load)
                .fold(0.0, f64::max);
            (1.0 - ratio(next, load(&position))).min(0.5)
        }
        _ => 0.0,
    };
    keep_best(
        hot.take(MOST_HINTS)
            .map(|(position, _)| (gain(position), position)),
        |position| {
            let (operator, noun) = (
                &context.status.operators[position],
                words::worker_noun(context.status),
            );
            let (advice, sentence) = match remedy(position) {
                _ if operator.parallelizable == Some(false) => (
                    "not-parallelizable",
                    "It is not parallelizable, so make its work cheaper or send it less".to_owned(),
                ),
                remedy if remedy.speedup.is_some() => {
                    ("add-workers", format!("Give it more {noun}s"))
                }
                _ => (
                    "no-spare-core",
                    format!(
                        "No core is free for another {noun}, so make its work cheaper or add cores"
                    ),
                ),
            };
            let (doing, load) = match unit(operator.awaiting) > SOME {
                // Others wait for it, so that wait is its work.
                _ if unit(operator.starved_outside) > SOME => (
                    "busy or waiting for the outside world",
                    unit(Some(
                        unit(operator.load_with_awaiting) + unit(operator.starved_outside),
                    )),
                ),
                true => ("busy or awaiting", unit(operator.load_with_awaiting)),
                false => ("busy", unit(operator.busy)),
            };
            let text = format!(
                "{} has a single {noun}, which is {doing} {} of the time. {sentence}.",
                operator.called(),
                percent(load)
            );
            let located = context.hint(Rule::LowParallelismHotOp, position, text);
            located
                .number("heat", unit(operator.heat.runtime))
                .number("load", load)
                .word("advice", advice)
        },
    )
}
