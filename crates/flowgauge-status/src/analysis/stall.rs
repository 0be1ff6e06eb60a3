//! The operator that has not moved for too long while there is work for it.

use super::finding::{Cause, Finding, Stall};
use crate::{
    fold::{times::seconds, view::View},
    model::Activity,
};

/// `limit` is for how many nanoseconds nothing may move.
pub(crate) fn find(view: &View<'_>, part: &[usize], limit: u64) -> Option<Finding> {
    let quiet_for = |operator: usize| view.span.to.at - view.reading.operators[operator].moved_at;
    let all_quiet = part.iter().all(|&operator| quiet_for(operator) >= limit);
    let quiet = part
        .iter()
        .filter(|&&operator| quiet_for(operator) >= limit);
    let holders: Vec<_> = quiet
        .filter_map(|&operator| Some((holds_up(view, operator, limit, all_quiet)?, operator)))
        .collect();
    // One that works without end explains those that get no thread and those that take no input.
    let stall = holders.iter().map(|&(stall, _)| stall).min()?;
    let operators = holders
        .iter()
        .filter(|holder| holder.0 == stall)
        .map(|holder| holder.1);
    let mut finding = Finding::new(Cause::Stalled(stall), operators.collect());
    finding.still_for = seconds(
        finding
            .operators
            .iter()
            .map(|&operator| quiet_for(operator))
            .min()? as f64,
    );
    Some(finding)
}

fn holds_up(view: &View<'_>, operator: usize, limit: u64, all_quiet: bool) -> Option<Stall> {
    let (reading, shape) = (
        &view.reading.operators[operator],
        &view.shape.operators[operator],
    );
    let workers = || {
        view.reading.parts.workers[reading.workers.clone()]
            .iter()
            .filter(|worker| worker.lives())
    };
    let long = |activity| {
        workers().filter(move |worker| {
            worker.activity == Some(activity) && worker.activity_nanos >= limit
        })
    };
    let has_been = |activity| long(activity).next().is_some();
    let is_waited_on = |link: usize| {
        let source = &view.reading.operators[view.shape.graph.links[link].source];
        view.reading.links[link].blocked_senders > 0
            && (source.blocked_for >= limit || source.workers.is_empty())
    };
    let has_backlog = |link: usize| {
        let row = &view.reading.links[link];
        view.span.to.links[link].queued > 0 || row.in_flight > 0 || row.stashed > 0
    };
    let waited_on = shape.inputs.iter().any(|&link| is_waited_on(link));
    let backlog = shape.inputs.iter().any(|&link| has_backlog(link));

    if has_been(Activity::Busy) && (all_quiet || waited_on || backlog) {
        return Some(Stall::Working);
    }
    // A wait that has no probe may be a timer, which is no fault unless there is work to do.
    let blocked_unseen = shape.outputs.is_empty() && has_been(Activity::Blocked);
    if (has_been(Activity::Awaiting) || blocked_unseen) && (waited_on || all_quiet && backlog) {
        return Some(Stall::Awaiting);
    }
    if has_been(Activity::Runnable) && (all_quiet || waited_on || backlog) {
        return Some(Stall::WithoutThread);
    }
    let waits_for_what_it_has = match reading.live {
        0 => waited_on || backlog && !reading.state.has_ended(),
        _ => long(Activity::Starved).any(|worker| match worker.waits_on {
            Some(link) => is_waited_on(link as usize) || has_backlog(link as usize),
            None => waited_on || backlog,
        }),
    };
    let only_starved = workers().all(|worker| worker.activity == Some(Activity::Starved));
    // Workers that a collector has not heard of may be taking all that they can.
    let is_seen = !view.reading.missing.has_unseen_receivers(operator);
    (all_quiet && only_starved && waits_for_what_it_has && is_seen).then_some(Stall::NotTaking)
}
