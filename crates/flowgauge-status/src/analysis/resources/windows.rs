//! Windows of requests: an operator waits for another's answer before it goes on.
//!
//! By Little's law the flow is the requests in flight over their round trip. So more workers along
//! the way help only as far as requests are queueing for them.

use std::collections::HashSet;

use super::{Model, Waits, demand::Counted};
use crate::{
    analysis::{
        figures::{positive, presence, ratio, sent_credit, share_waiting_for, unit},
        thresholds::{FULL, MOST_WINDOWS, NOTICEABLE},
    },
    model::{LinkStatus, OperatorId, Unit},
};

#[derive(Debug)]
pub(super) struct Window {
    pub(super) waiter: OperatorId,
    /// The share of the window for which the waiter waits for answers.
    wait: f64,
    /// The operators that a request passes through, each with the requests that it works on at once.
    servers: Vec<(OperatorId, f64)>,
    /// The requests that are being worked on or are queued.
    in_flight: f64,
    /// Whether the waiter is seen to send the requests. If not, it may be waiting for room in a
    /// channel that has no probe, or for a lock.
    pub(super) is_seen: bool,
}

impl Model<'_> {
    pub(super) fn windows(&self, part: &[OperatorId]) -> Vec<Window> {
        let share = |waiter: OperatorId| {
            let blocked = unit(self.status.operators[waiter].blocked);
            self.demands.operators[waiter].held_back - blocked
        };
        let waits = |&waiter: &OperatorId| self.network.awaited(waiter).next().is_some();
        let mut waiters: Vec<_> = part.iter().copied().filter(waits).collect();
        waiters.retain(|&waiter| share(waiter) > NOTICEABLE);
        waiters.sort_by(|&one, &other| share(other).total_cmp(&share(one)));
        waiters.truncate(MOST_WINDOWS);
        // Where a server's slots are full, they are the window, and are known better.
        let has_full_slots = |&(server, _): &(OperatorId, f64)| {
            (self.demands.operators[server].slots).is_some_and(|slots| slots.load >= FULL)
        };
        let windows = waiters.into_iter().map(|id| self.window(id));
        windows
            .filter(|window| !window.servers.iter().any(has_full_slots))
            .collect()
    }

    fn window(&self, waiter: OperatorId) -> Window {
        let (status, network) = (self.status, self.network);
        let downstream = network.downstream(waiter);
        let mut window = Window {
            waiter,
            wait: 0.0,
            servers: Vec::new(),
            in_flight: 0.0,
            is_seen: true,
        };
        let is_answerer = |&awaited: &OperatorId| !network.is_fed_by(waiter, awaited);
        let mut pending: Vec<_> = network.awaited(waiter).filter(is_answerer).collect();
        for &awaited in &pending {
            let (row, is_downstream) = (&status.operators[awaited], downstream.contains(&awaited));
            // A wait for an operator that itself waits for input is a wait for that input.
            let at_work = if is_downstream {
                1.0
            } else {
                1.0 - unit(row.starved)
            };
            window.wait += share_waiting_for(&status.operators[waiter], row) * at_work;
            window.is_seen &= is_downstream && !network.has_inferred_feeder(awaited);
        }
        window.wait *= presence(&status.operators[waiter]);

        // The round trip takes in the way to those that answer, and whatever they wait for in turn.
        let mut reached = HashSet::from([waiter]);
        while let Some(server) = pending.pop() {
            if !reached.insert(server) {
                continue;
            }
            let demand = &self.demands.operators[server];
            let served = (demand.mean + demand.contending) * demand.workers;
            window.servers.push((server, served));
            window.in_flight += served + self.queued_at(server);
            let sources = network.feeds(server).map(|link| network.links[link].source);
            pending.extend(sources.filter(|source| downstream.contains(source)));
            pending.extend(network.awaited(server));
            let blocked =
                (network.outputs[server].iter()).filter(|&&link| status.links[link].overloaded);
            pending.extend(blocked.map(|&link| network.links[link].target));
        }
        window
    }

    /// The messages that wait for an operator: now, or in a report on average.
    fn queued_at(&self, operator: OperatorId) -> f64 {
        let links = self.network.inputs[operator].iter();
        let messages = |link: &LinkStatus| {
            let credit = match (link.utilization, link.maximum) {
                (Some(used), Some(maximum)) => used * maximum as f64,
                _ => link.queued.unwrap_or(0) as f64,
            };
            let sent = sent_credit(link);
            match link.unit {
                Some(Unit::Messages) | None => credit,
                _ => credit * ratio(positive(link.messages_per_second), sent),
            }
        };
        links.map(|&link| messages(&self.status.links[link])).sum()
    }

    /// The operator that takes most of a round trip.
    pub(super) fn slowest_in(&self, window: &Window) -> OperatorId {
        let servers = window.servers.iter();
        match servers.max_by(|one, other| one.1.total_cmp(&other.1)) {
            Some(&(server, _)) if window.wait >= self.demands.operators[window.waiter].mean => {
                server
            }
            _ => window.waiter,
        }
    }

    /// The share of the waiter's time that round trips take under the plan.
    pub(super) fn round_trips(&self, window: &Window, waits: Waits) -> f64 {
        let served = window.servers.iter().map(|&(server, served)| {
            // Where no queue is seen there may be one, and tasks that are started for a request are
            // themselves the window.
            let may_queue = !window.is_seen || self.network.inputs[server].is_empty();
            let growth = match waits {
                Waits::Scale if may_queue => self.growth(server),
                _ => 1.0,
            };
            served / self.speeds[server] / growth
        });
        let in_service = match window.in_flight > 0.0 {
            true => served.sum::<f64>() / window.in_flight,
            false => 1.0,
        };
        // Each further worker has its own requests in flight, unless all share one semaphore.
        let growth = match waits {
            Waits::Scale => self.growth(window.waiter),
            Waits::DoNotScale => self.growth(window.waiter).min(1.0),
        };
        let offered = self.demands.operators[window.waiter].offered;
        self.work(window.waiter, Counted::All, waits) + window.wait * in_service * offered / growth
    }
}
