//! Finds the operator that has not moved for too long although there is work for it.
//!
//! Only records are progress. A loop that tries again and again changes its state, and moves nothing.

use crate::{
    analysis::{
        Facts,
        figures::{mean_workers, positive, ratio, refused_share, share_waiting_for, unit},
        finding::{Cause, Finding, Stall},
        thresholds::{COMPUTES, OVERDUE_SECONDS, USUAL_PAUSES},
    },
    model::{
        Activity, CurrentWaits, LinkId, OperatorId, OperatorStatus, State, WorkerWait, seconds,
    },
};

/// `limit` is for how many nanoseconds an operator may stand still, unless its records are slow.
pub(in crate::analysis) fn stall(
    facts: &Facts<'_>,
    waits: &impl CurrentWaits,
    part: &[OperatorId],
    limit: u64,
) -> Option<Finding> {
    let quiet_for = |id: OperatorId| facts.measures.operators[id].quiet_nanos;
    let is_still = |id: OperatorId| {
        let usual = || positive(facts.status.operators[id].typical_pause_seconds);
        quiet_for(id) >= limit && seconds(quiet_for(id) as f64) >= USUAL_PAUSES * usual()
    };
    let still: Vec<_> = part.iter().copied().filter(|&id| is_still(id)).collect();
    let all_still = still.len() == part.len();
    // An operator also has work if another, which has work, waits for its answer.
    let mut asked = Vec::new();
    for &waiter in &still {
        let is_answerer = |&id: &OperatorId| !facts.network.is_fed_by(waiter, id);
        asked.extend(facts.network.awaited(waiter).filter(is_answerer));
    }
    asked.sort_unstable();
    let classify = |&id: &OperatorId| {
        let is_asked = asked.binary_search(&id).is_ok();
        let suspect = Suspect {
            facts,
            waits,
            id,
            limit,
            all_still,
            is_asked,
        };
        suspect.stall().map(|(stall, named)| (named, stall))
    };
    let mut stalled: Vec<_> = still.iter().filter_map(classify).collect();
    stalled.sort_unstable();

    // An operator that waits for a stalled one is its victim, unless all wait for each other.
    let is_stalled = |id: OperatorId| stalled.binary_search_by_key(&id, |one| one.0).is_ok();
    let is_cause = |&&(id, _): &&(OperatorId, Stall)| {
        let outputs = facts.network.outputs[id].iter();
        let refusing = outputs.filter(|&&link| refused_share(&facts.status.links[link]) > 0.0);
        let refusing = refusing.map(|&link| facts.network.links[link].target);
        !facts.network.awaited(id).chain(refusing).any(is_stalled)
    };
    let mut causes: Vec<_> = stalled.iter().filter(is_cause).copied().collect();
    if causes.is_empty() {
        causes = stalled
            .iter()
            .map(|&(id, _)| (id, Stall::Entangled))
            .collect();
    }
    // Only the most telling kind is named. For example, an operator that works without end
    // explains why others get no thread.
    let stall = causes.iter().map(|cause| cause.1).min()?;
    let named = causes.iter().filter(|cause| cause.1 == stall);
    let mut finding = Finding::new(Cause::Stalled(stall), named.map(|cause| cause.0).collect());
    finding.operators.dedup();
    finding.quiet_seconds = seconds(finding.operators.iter().copied().map(quiet_for).min()? as f64);
    Some(finding)
}

/// Whether an operator has been on one piece of work for far longer than the others took, so that its
/// busy share says nothing of its speed.
pub(in crate::analysis) fn is_overdue(operator: &OperatorStatus) -> bool {
    let quiet = positive(operator.quiet_seconds);
    let records = operator.records_in.max(operator.records_out).unwrap_or(0) as f64;
    let lived = positive(operator.busy_seconds) + positive(operator.idle_seconds);
    let mean = ratio(lived - quiet * f64::from(operator.live_workers), records);
    let usual = mean.max(positive(operator.typical_pause_seconds));
    operator.state != State::Completed
        && operator.thread_group.is_none()
        && quiet >= OVERDUE_SECONDS.max(USUAL_PAUSES * usual)
}

/// An operator that stands still.
struct Suspect<'a, W> {
    facts: &'a Facts<'a>,
    waits: &'a W,
    id: OperatorId,
    limit: u64,
    all_still: bool,
    is_asked: bool,
}

impl<W: CurrentWaits> Suspect<'_, W> {
    /// How it keeps the flow from moving, and the operator to name. `None` if it has nothing to do.
    fn stall(&self) -> Option<(Stall, OperatorId)> {
        let (status, network) = (self.facts.status, self.facts.network);
        // Most operators that stand still only wait for room further down.
        let is_blocked = |worker: WorkerWait| {
            worker.activity == Some(Activity::Blocked) && worker.nanos >= self.limit
        };
        let is_victim = self.facts.measures.operators[self.id].blocked_nanos >= self.limit
            && !network.outputs[self.id].is_empty()
            && self.waits.workers(self.id).all(is_blocked);
        if is_victim {
            return None;
        }
        let (row, inputs) = (&status.operators[self.id], &network.inputs[self.id]);
        let waited_on = self.is_asked || inputs.iter().any(|&link| self.is_waited_on(link));
        let backlog = inputs.iter().any(|&link| self.has_backlog(link));
        let named = |stall| Some((stall, self.id));

        // An engine's operator may compute for long before it emits, as a sort does.
        let is_computing = row.thread_group.is_some() && row.thread_cpu >= Some(COMPUTES);
        if self.has_been(Activity::Busy) && (self.all_still || waited_on || backlog) {
            return named(Stall::Working).filter(|_| !is_computing);
        }
        // A wait that has no probe may be a timer, which is no fault unless there is work to do.
        let blocked_unseen =
            network.outputs[self.id].is_empty() && self.has_been(Activity::Blocked);
        let has_left = |&link: &LinkId| {
            status.operators[network.links[link].source]
                .state
                .has_ended()
        };
        let is_on_its_last =
            row.starved_waits.is_some() && !inputs.is_empty() && inputs.iter().all(has_left);
        let has_work = waited_on
            || self.all_still && (backlog || is_on_its_last)
            || inputs
                .iter()
                .any(|&link| status.links[link].backlog_trend_per_second > Some(0.0));
        if (self.has_been(Activity::Awaiting) || blocked_unseen) && has_work {
            return named(Stall::Awaiting);
        }
        if self.all_still && !row.waits_for.is_empty() && self.is_entangled() {
            return named(Stall::Entangled);
        }
        if self.has_been(Activity::Runnable) && (self.all_still || waited_on || backlog) {
            return named(Stall::WithoutThread);
        }
        self.ignored_input(waited_on, backlog)
    }

    /// Whether a worker has done only this for too long, or the workers mostly do it in many short turns.
    fn has_been(&self, activity: Activity) -> bool {
        let row = &self.facts.status.operators[self.id];
        let share = match activity {
            Activity::Busy => row.busy,
            Activity::Awaiting => row.awaiting,
            _ => None,
        };
        row.thread_group.is_none() && row.live_workers > 0 && unit(share) >= 0.5
            || self
                .waits
                .workers(self.id)
                .any(|worker| worker.activity == Some(activity) && worker.nanos >= self.limit)
    }

    /// Whether all of its workers wait for workers that wait for them in turn.
    fn is_entangled(&self) -> bool {
        let (operators, row) = (
            &self.facts.status.operators,
            &self.facts.status.operators[self.id],
        );
        let is_mutual = |&other: &OperatorId| share_waiting_for(&operators[other], row) >= 0.5;
        let partners = self.facts.network.awaited(self.id).filter(is_mutual);
        let waited = partners
            .chain([self.id])
            .map(|other| share_waiting_for(row, &operators[other]));
        let free_workers = (1.0 - waited.sum::<f64>()) * mean_workers(row);
        row.live_workers > 0 && free_workers < 0.5
    }

    fn is_waited_on(&self, link: LinkId) -> bool {
        let (measures, source) = (self.facts.measures, self.facts.network.links[link].source);
        let has_waited_long = measures.operators[source].blocked_nanos >= self.limit
            || self.facts.status.operators[source].workers == 0;
        measures.links[link].has_blocked_sender && has_waited_long
            || refused_share(&self.facts.status.links[link]) > 0.0
    }

    fn has_backlog(&self, link: LinkId) -> bool {
        // A receiver that waits on a wrapped link finds nothing there, whatever the wrapped calls add up to.
        let row = &self.facts.status.links[link];
        let (is_empty, link) = (
            row.wrapped && unit(row.starved) >= 0.5,
            &self.facts.measures.links[link],
        );
        link.has_queued && !is_empty || link.has_in_flight || link.has_stashed
    }

    /// The stall in which it waits for input that a sender has ready.
    fn ignored_input(&self, waited_on: bool, backlog: bool) -> Option<(Stall, OperatorId)> {
        let (status, network) = (self.facts.status, self.facts.network);
        let row = &status.operators[self.id];
        let workers = || self.waits.workers(self.id);
        let mut long = workers().filter(|worker| worker.nanos >= self.limit);
        let is_ready = match row.live_workers {
            0 => waited_on || backlog && !row.state.has_ended(),
            _ => long.any(|worker| match worker.link {
                Some(link) => self.is_waited_on(link) || self.has_backlog(link),
                None => waited_on || backlog,
            }),
        };
        let only_starved = workers().all(|worker| worker.activity == Some(Activity::Starved));
        // Workers that a collector has not heard of may be taking all that they can.
        let is_seen = !self.facts.measures.operators[self.id].has_unseen_receivers;
        if !(self.all_still && only_starved && is_ready && is_seen) {
            return None;
        }
        // If the queue is empty and nothing travels, the room is taken on the sender's side.
        let is_reserved = |&&link: &&LinkId| {
            let row = &status.links[link];
            self.is_waited_on(link)
                && !self.has_backlog(link)
                && !row.has_delay
                && row.maximum > Some(0)
        };
        Some(match network.inputs[self.id].iter().find(is_reserved) {
            Some(&link) if row.live_workers > 0 => (Stall::HoldsRoom, network.links[link].source),
            _ => (Stall::NotTaking, self.id),
        })
    }
}
