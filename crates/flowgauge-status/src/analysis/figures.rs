//! Small readings of an operator's or a link's figures, which the whole analysis shares.

use super::{
    network::Network,
    thresholds::{FULL, HANDOVER_SECONDS, TIE, WORTH_NAMING},
};
use crate::model::{LinkId, LinkStatus, NamedWait, OperatorId, OperatorStatus, Status, Unit};

/// A share that may be unknown or, in an edited report, out of range.
pub(super) fn unit(share: Option<f64>) -> f64 {
    positive(share).min(1.0)
}

/// An amount that may be unknown or negative.
pub(super) fn positive(amount: Option<f64>) -> f64 {
    amount.filter(|amount| *amount > 0.0).unwrap_or_default()
}

/// `part / whole`, or 0 if there is no whole.
pub(super) fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

/// The mean number of an operator's workers that lived in the window.
pub(super) fn mean_workers(operator: &OperatorStatus) -> f64 {
    let most = f64::from(operator.workers);
    (operator.mean_workers).map_or(most, |mean| positive(Some(mean)).min(most))
}

/// The share of the window for which an operator's workers lived.
pub(super) fn presence(operator: &OperatorStatus) -> f64 {
    ratio(mean_workers(operator), operator.workers.into())
}

/// How many threads an operator kept busy, on average.
pub(super) fn busy_threads(operator: &OperatorStatus) -> f64 {
    unit(operator.busy) * mean_workers(operator)
}

/// How many of a runtime's threads an operator's tasks kept busy. Their helpers have threads of their own.
pub(super) fn polling_threads(operator: &OperatorStatus) -> f64 {
    unit(Some(unit(operator.busy) - unit(operator.helped))) * mean_workers(operator)
}

/// The share of an operator's time that was spent waiting for the operator `awaited`.
pub(super) fn share_waiting_for(operator: &OperatorStatus, awaited: &OperatorStatus) -> f64 {
    let wait = (operator.waits_for.iter()).find(|wait| wait.operator == awaited.id);
    unit(wait.map(|wait| wait.share))
}

/// The share of an operator's time that was spent awaiting something other than a known operator.
pub(super) fn awaiting_unknown(operator: &OperatorStatus) -> f64 {
    let known: f64 = operator.waits_for.iter().map(|wait| wait.share).sum();
    unit(Some(unit(operator.awaiting) - known))
}

/// The share of an operator's time that was spent in waits which the program has named.
pub(super) fn awaiting_by_name(operator: &OperatorStatus) -> f64 {
    unit(Some(
        operator.named_waits.iter().map(|wait| wait.share).sum(),
    ))
}

/// The named wait that is most of an operator's waits for things that are not operators.
pub(super) fn main_named_wait(operator: &OperatorStatus) -> Option<&NamedWait> {
    // In an operator with slots, a parked thread waits for a slot.
    let for_slots = unit(operator.parked.filter(|_| operator.slots.is_some()));
    (operator.named_waits.first())
        .filter(|wait| wait.share > (awaiting_unknown(operator) - for_slots) / 2.0)
}

/// Whether an operator would have time to spare, but for its waits for an unknown thread.
pub(super) fn is_parked(operator: &OperatorStatus) -> bool {
    unit(operator.parked) > (1.0 - FULL) * (unit(operator.busy) + unit(operator.awaiting))
}

/// What a link carries per second: records, or else messages.
pub(super) fn flow_of(link: &LinkStatus) -> f64 {
    positive(link.records_per_second.or(link.messages_per_second))
}

/// What is sent on a link per second, in the unit of its queue.
pub(super) fn sent_credit(link: &LinkStatus) -> f64 {
    positive(match link.unit {
        Some(Unit::Bytes) => link.bytes_per_second,
        Some(Unit::Records) => link.records_per_second,
        _ => link.messages_per_second,
    })
}

/// The share of what is sent that stays in a queue that keeps growing.
pub(super) fn kept_share(link: &LinkStatus) -> f64 {
    ratio(positive(link.backlog_trend_per_second), sent_credit(link)).min(1.0)
}

/// The share of the attempts to send that were refused.
pub(super) fn refused_share(link: &LinkStatus) -> f64 {
    let refused = positive(link.refused_per_second);
    ratio(refused, refused + positive(link.messages_per_second))
}

/// Whether an operator's workers take from one queue, so that whichever is free takes the next record.
pub(super) fn shares_its_queues(status: &Status, network: &Network, operator: OperatorId) -> bool {
    let inputs = &network.inputs[operator];
    // A wrapped link may stand for a queue per worker. If it is one queue that is full or grows, no worker is idle.
    let is_one_queue = |link: &LinkStatus| {
        link.channels == 1 && !(link.wrapped && (link.overloaded || kept_share(link) > 0.0))
    };
    !inputs.is_empty() && inputs.iter().all(|&link| is_one_queue(&status.links[link]))
}

/// The sum of both ends' waits, if a wrapped link between two single workers hands each message over at once, and
/// carries too few for the time of waking to count. Otherwise 0.
fn waits_at_handover(status: &Status, network: &Network, id: LinkId) -> f64 {
    let link = &status.links[id];
    let ends = || [network.links[id].source, network.links[id].target];
    let queued = || link.queue_wait.as_ref().and_then(|wait| wait.mean_seconds);
    let is_handover = link.wrapped
        && queued().is_some_and(|seconds| seconds < HANDOVER_SECONDS)
        && link
            .messages_per_second
            .is_some_and(|rate| 0.0 < rate && rate * HANDOVER_SECONDS < 1.0)
        && ends().iter().all(|&end| status.operators[end].workers == 1);
    f64::from(is_handover) * (unit(link.blocked) + unit(link.starved))
}

/// Whether one end of a wrapped link always waits for the other, with no queue between them, as a stream and
/// its consumer do.
pub(super) fn has_no_queue(status: &Status, network: &Network, link: LinkId) -> bool {
    waits_at_handover(status, network, link) >= TIE
}

/// Whether both ends of such a link wait at once. No channel makes them do that, so some of those waits are work.
pub(super) fn hides_work(status: &Status, network: &Network, link: LinkId) -> bool {
    waits_at_handover(status, network, link) > 1.0 + WORTH_NAMING
}
