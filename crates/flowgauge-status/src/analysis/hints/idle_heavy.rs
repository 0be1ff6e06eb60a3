//! IDLE_HEAVY: an operator mostly waits, for input or for room.

use typed_index_collections::ti_vec;

use super::{Context, LocatedHint};
use crate::{
    analysis::{
        figures::{hides_work, presence, unit},
        thresholds::{FULL, HARMFUL_LOAD, MOST_HINTS, SOME},
    },
    model::{ByOperator, LinkId, LinkStatus, OperatorId, Rule, State},
    words::percent,
};

/// An operator's idle share, if that deserves a hint.
///
/// An operator that shares a thread gets none, since it must wait while the others work. Nor does an
/// operator with one worker that is far from idle.
pub(super) fn idle_share(context: &Context<'_>, position: OperatorId) -> Option<f64> {
    let (operator, least) = (
        &context.status.operators[position],
        context.settings.idle_share,
    );
    let is_at_work = context.measures.whole_run || operator.state == State::Running;
    let demand = &context.demands.operators[position];
    // A wait that counts as work, such as a sink's for its consumer, is not idle time.
    let idle = (unit(operator.starved) + unit(operator.blocked)).min(1.0 - demand.mean);
    // Its worker may wait for input while the work in its slots goes on.
    let idle = idle.min(1.0 - (demand.slots).map_or(0.0, |slots| slots.load));
    let has_a_busy_worker =
        demand.skew() >= context.settings.skew_ratio && demand.peak >= HARMFUL_LOAD;
    let outputs = || context.network.outputs[position].iter();
    let is_in_doubt = || outputs().any(|&link| hides_work(context.status, context.network, link));
    (idle >= least - 1e-9 && is_at_work && operator.thread_group.is_none() && !has_a_busy_worker)
        .then_some(idle.min(1.0))
        .filter(|_| !is_in_doubt())
}

pub(super) fn find(context: &Context<'_>) -> Vec<LocatedHint> {
    let operators = context
        .timed_operators()
        .filter(|&(position, _)| !context.limits_the_flow(position));
    // Waiting is a symptom: there is nothing to gain at the operator itself.
    let idle =
        operators.filter_map(|(position, _)| Some((position, idle_share(context, position)?)));
    // Per operator, whether it is the limit or comes after it.
    let mut is_behind: ByOperator<_> = ti_vec![false; context.status.operators.len()];
    for &operator in context.network.parts.iter().flatten() {
        let mut sources = context.network.feeds(operator);
        is_behind[operator] = context.limits_the_flow(operator)
            || sources.any(|link| is_behind[context.network.links[link].source]);
    }
    let describe = |(position, idle): (OperatorId, f64)| {
        let (operator, network) = (&context.status.operators[position], context.network);
        let most = |links: &[LinkId], share: fn(&LinkStatus) -> Option<f64>| {
            let share = |link: LinkId| unit(share(&context.status.links[link]));
            // A wait for any input counts for each. Of such links, name the one that could bring more.
            let rank = |link: LinkId| {
                let source = network.links[link].source;
                let presence = presence(&context.status.operators[source]);
                (is_behind[source], presence >= FULL, std::cmp::Reverse(link))
            };
            let longest = links
                .iter()
                .copied()
                .max_by(|&a, &b| share(a).total_cmp(&share(b)).then(rank(a).cmp(&rank(b))));
            longest
                .filter(|&link| share(link) > 0.0 || links.len() == 1)
                .map(|link| network.links[link])
        };
        let is_blocked = unit(operator.blocked) > unit(operator.starved);
        let waits_outside =
            context.demands.operators[position].outside > unit(operator.starved) / 2.0;
        let by = match is_blocked {
            true => most(&network.outputs[position], |link| link.blocked).map(|link| link.target),
            false => most(&network.inputs[position], |link| link.starved)
                .filter(|_| !waits_outside)
                .map(|link| link.source),
        };
        let why = match (is_blocked, by) {
            (true, Some(by)) => format!(
                "blocked, waiting for {} to take its output",
                context.label(by)
            ),
            (true, None) => "blocked, waiting for its output to be taken".to_owned(),
            (false, Some(by)) => format!("starved, waiting for input from {}", context.label(by)),
            (false, None) if waits_outside => {
                "starved, waiting for input from the outside world".to_owned()
            }
            (false, None) => "starved, waiting for input".to_owned(),
        };
        let has_both = unit(operator.blocked).min(unit(operator.starved)) >= SOME;
        let mostly = if has_both { "mostly " } else { "" };
        let text = format!(
            "{} is idle {} of the time: it is {mostly}{why}.",
            operator.called(),
            percent(idle)
        );
        let located = context
            .hint(Rule::IdleHeavy, position, text)
            .number("idle", idle);
        let located = located.word("wait", if is_blocked { "blocked" } else { "starved" });
        match by {
            Some(by) => located.word("waitsFor", context.id(by)),
            None => located,
        }
    };
    idle.take(MOST_HINTS).map(describe).collect()
}
