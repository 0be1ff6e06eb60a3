//! LOW_PARALLELISM_HOT_OP: the operator that limits the flow is hot and has one worker.

use super::{Context, LocatedHint, keep_best};
use crate::{
    analysis::{demand::unit, forecast::LimitKind},
    model::{OperatorId, Rule, VerdictKind},
    words::{self, percent},
};

pub(super) fn find(context: &Context<'_>) -> Vec<LocatedHint> {
    let remedy = |position: OperatorId| &context.remedies[context.network.part_of[position]];
    let hot = context.timed_operators().filter(|&(position, operator)| {
        context.named_by[position] == VerdictKind::Bottleneck
            && operator.workers == 1
            && unit(operator.heat.runtime) >= context.settings.hot_threshold
            && super::idle_heavy::idle_share(context, position).is_none()
    });
    let gain = |position: OperatorId| {
        remedy(position)
            .speedup
            .map_or(0.0, |speedup| 1.0 - 1.0 / speedup)
    };
    keep_best(
        hot.map(|(position, _)| (gain(position), position)),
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
                remedy if remedy.obstacle == Some(LimitKind::Cpu) => (
                    "no-spare-core",
                    format!(
                        "No core is free for another {noun}, so make its work cheaper or add cores"
                    ),
                ),
                _ => (
                    "no-gain",
                    format!("More {noun}s for it alone would gain little"),
                ),
            };
            let demand = context.demands.operators[position];
            let doing = match demand.unseen > 0.0 {
                true => "busy or awaiting",
                false => "busy",
            };
            let text = format!(
                "{} has a single {noun}, which is {doing} {} of the time. {sentence}.",
                operator.called(),
                percent(demand.mean)
            );
            let located = context.hint(Rule::LowParallelismHotOp, position, text);
            located
                .number("heat", unit(operator.heat.runtime))
                .number("load", demand.mean)
                .word("advice", advice)
        },
    )
}
