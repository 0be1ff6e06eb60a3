//! Finds the operator that has not moved for too long although there is work for it.

use super::{
    Facts,
    finding::{Cause, Finding, Stall},
};
use crate::model::{Activity, CurrentWaits, LinkId, OperatorId, seconds};

/// `limit` is for how many nanoseconds an operator may stand still.
pub(super) fn find(
    facts: &Facts<'_>,
    waits: &impl CurrentWaits,
    part: &[OperatorId],
    limit: u64,
) -> Option<Finding> {
    let quiet_for = |operator: OperatorId| facts.measures.operators[operator].quiet_nanos;
    let all_quiet = part.iter().all(|&operator| quiet_for(operator) >= limit);
    let quiet = part
        .iter()
        .copied()
        .filter(|&operator| quiet_for(operator) >= limit);
    let stalled: Vec<_> = quiet
        .filter_map(|operator| {
            Some((
                classify(facts, waits, operator, limit, all_quiet)?,
                operator,
            ))
        })
        .collect();
    // Only the most telling kind is named. For example, an operator that works without end
    // explains why others get no thread.
    let stall = stalled.iter().map(|&(stall, _)| stall).min()?;
    let named = stalled.iter().filter(|(kind, _)| *kind == stall);
    let mut finding = Finding::new(Cause::Stalled(stall), named.map(|&(_, id)| id).collect());
    finding.quiet_seconds = seconds(finding.operators.iter().copied().map(quiet_for).min()? as f64);
    Some(finding)
}

/// How an operator that stands still keeps the flow from moving. `None` if it has nothing to do.
fn classify(
    facts: &Facts<'_>,
    waits: &impl CurrentWaits,
    operator: OperatorId,
    limit: u64,
    all_quiet: bool,
) -> Option<Stall> {
    let (status, network, measures) = (facts.status, facts.network, facts.measures);
    let long = |activity| {
        let workers = waits.workers(operator);
        workers.filter(move |worker| worker.activity == Some(activity) && worker.nanos >= limit)
    };
    let has_been = |activity| long(activity).next().is_some();
    let is_waited_on = |link: LinkId| {
        let source = network.links[link].source;
        measures.links[link].has_blocked_sender
            && (measures.operators[source].blocked_nanos >= limit
                || status.operators[source].workers == 0)
    };
    let has_backlog = |link: LinkId| {
        let link = &measures.links[link];
        link.has_queued || link.has_in_flight || link.has_stashed
    };
    let inputs = &network.inputs[operator];
    let waited_on = inputs.iter().any(|&link| is_waited_on(link));
    let backlog = inputs.iter().any(|&link| has_backlog(link));

    if has_been(Activity::Busy) && (all_quiet || waited_on || backlog) {
        return Some(Stall::Working);
    }
    // A wait that has no probe may be a timer, which is no fault unless there is work to do.
    let blocked_unseen = network.outputs[operator].is_empty() && has_been(Activity::Blocked);
    if (has_been(Activity::Awaiting) || blocked_unseen) && (waited_on || all_quiet && backlog) {
        return Some(Stall::Awaiting);
    }
    if has_been(Activity::Runnable) && (all_quiet || waited_on || backlog) {
        return Some(Stall::WithoutThread);
    }
    let row = &status.operators[operator];
    let ignores_ready_input = match row.live_workers {
        0 => waited_on || backlog && !row.state.has_ended(),
        _ => long(Activity::Starved).any(|worker| match worker.link {
            Some(link) => is_waited_on(link) || has_backlog(link),
            None => waited_on || backlog,
        }),
    };
    let only_starved =
        (waits.workers(operator)).all(|worker| worker.activity == Some(Activity::Starved));
    // Workers that a collector has not heard of may be taking all that they can.
    let is_seen = !measures.operators[operator].has_unseen_receivers;
    (all_quiet && only_starved && ignores_ready_input && is_seen).then_some(Stall::NotTaking)
}
