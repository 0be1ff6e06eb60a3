//! BACKLOG_GROWING: an unbounded queue keeps growing, or an operator's workers pile up.

use super::{Context, LocatedHint, keep_best};
use crate::{
    analysis::figures::{kept_share, positive, ratio},
    model::{LinkId, OperatorId, Rule, Unit},
    words::{self, amount, grouped},
};

enum Backlog {
    Queue(LinkId),
    Workers(OperatorId),
}

pub(super) fn find(context: &Context<'_>) -> Vec<LocatedHint> {
    let queues = context.status.links_by_id().filter(|(_, link)| {
        (link.unbounded || link.wrapped && !link.overloaded)
            && context.is_old_enough()
            && link.records.max(link.messages) >= Some(context.settings.hint_records)
    });
    let queues = queues.map(|(id, link)| (kept_share(link), Backlog::Queue(id)));
    let piling = context
        .timed_operators()
        .filter(|&(id, _)| context.demands.operators[id].is_piling_up);
    let workers = piling.map(|(id, operator)| {
        let started = positive(operator.workers_started_per_second);
        (
            ratio(positive(operator.worker_trend_per_second), started),
            Backlog::Workers(id),
        )
    });
    let growing = queues
        .chain(workers)
        .filter(|(kept, _)| *kept >= context.settings.backlog_share);
    keep_best(growing, |backlog| match backlog {
        Backlog::Queue(link) => of_queue(context, link),
        Backlog::Workers(operator) => of_workers(context, operator),
    })
}

fn of_queue(context: &Context<'_>, id: LinkId) -> LocatedHint {
    let (link, ends) = (&context.status.links[id], context.network.links[id]);
    let (growth, queued) = (
        positive(link.backlog_trend_per_second),
        link.queued.unwrap_or_default(),
    );
    let unit = link.unit.unwrap_or(Unit::Messages);
    let (source, target) = (context.label(ends.source), context.label(ends.target));
    let limit = match link.unbounded {
        true => "It has no limit, so",
        false => "If it has no limit,",
    };
    let text = format!(
        "The queue from {source} to {target} grows by {} {unit} a second and holds {}. {limit} memory can run out: bound it, or speed up {target}.",
        amount(growth),
        grouped(queued),
    );
    let hint = context.link_hint(Rule::BacklogGrowing, id, text);
    let hint = hint
        .number("growthPerSecond", growth)
        .number("queued", queued as f64);
    hint.word("unit", unit.as_str())
}

fn of_workers(context: &Context<'_>, id: OperatorId) -> LocatedHint {
    let (operator, noun) = (
        &context.status.operators[id],
        words::worker_noun(context.status),
    );
    let growth = positive(operator.worker_trend_per_second);
    let text = format!(
        "{} starts more {noun}s than end: {} more each second, and {} by now. Memory can run out: limit how many run at once, or speed up what they wait for.",
        operator.called(),
        amount(growth),
        grouped(operator.workers.into()),
    );
    let hint = context.hint(Rule::BacklogGrowing, id, text);
    let hint = hint
        .number("growthPerSecond", growth)
        .number("queued", operator.workers.into());
    hint.word("unit", "workers")
}
