//! Knots in the wait-for graph of workers.
//!
//! A worker can go on if any worker that it waits for can. Whatever is in doubt counts as able to go
//! on: a short wait, anything in flight, a channel end that is not observed. A *knot* is a set of
//! workers that wait only for each other. A knot is a deadlock if some worker waits to send to it or for
//! its reply, or if it leaves a message untaken. Otherwise its workers are merely idle.

use std::collections::BTreeSet;

use petgraph::{Direction::Incoming, algo::kosaraju_scc, graphmap::DiGraphMap};
use typed_index_collections::ti_vec;

use crate::analysis::{
    Facts,
    finding::{Awaits, Cause, Finding, Waiting},
    thresholds::SHORTEST_DEADLOCK_NANOS,
};
use crate::model::{
    Activity, ByOperator, ChannelWait, CurrentWaits, GraphLink, LinkId, OperatorId,
    OperatorMeasures, Unit, WaitsOn, WorkerWait, seconds,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Node {
    /// Stands for everything that can go on.
    Free,
    /// A worker that has been waiting for `nanos`.
    Worker {
        operator: OperatorId,
        key: u32,
        nanos: u64,
    },
    AnyWorkerOf(OperatorId),
    /// The senders on those channels of a link that any worker of its target may take from.
    SharedChannelsOf(LinkId),
}

impl Node {
    fn worker(operator: OperatorId, worker: WorkerWait) -> Self {
        Self::Worker {
            operator,
            key: worker.key,
            nanos: worker.nanos,
        }
    }
}

struct WaitGraph<'a, W> {
    facts: &'a Facts<'a>,
    waits: &'a W,
    shortest_wait: u64,
    /// Whether an operator has a worker in a long wait, and has not been seen to move during the wait.
    suspects: ByOperator<bool>,
    edges: DiGraphMap<Node, Option<Waiting>>,
}

/// One finding per deadlock.
pub(in crate::analysis) fn deadlocks(facts: &Facts<'_>, waits: &impl CurrentWaits) -> Vec<Finding> {
    let (measures, operators) = (facts.measures, &facts.measures.operators);
    let shortest_wait = (measures.now - measures.previous).max(SHORTEST_DEADLOCK_NANOS);
    let is_held = |operator: &OperatorMeasures| {
        operator.blocked_nanos.max(operator.reply_nanos) >= shortest_wait
    };
    let is_left_untaken = |(id, link): (LinkId, &GraphLink)| {
        operators[link.target].starved_nanos >= shortest_wait && has_untaken(facts, id)
    };
    if !operators.iter().any(is_held) && !facts.network.links.iter_enumerated().any(is_left_untaken)
    {
        return Vec::new();
    }
    let mut graph = WaitGraph {
        facts,
        waits,
        shortest_wait,
        suspects: ByOperator::new(),
        edges: DiGraphMap::new(),
    };
    graph.suspects = operators
        .keys()
        .map(|operator| graph.is_suspect(operator))
        .collect();
    graph.drop_suspects_outside_cycles();
    for operator in operators.keys() {
        if graph.suspects[operator] {
            graph.add_waits_of(operator);
        }
    }
    graph.knots()
}

/// Whether a message lies in one of the channels of a wrapped link. Its receiver may be waiting on another,
/// such as that of a reply.
fn has_untaken(facts: &Facts<'_>, link: LinkId) -> bool {
    facts.measures.links[link].has_queued && facts.status.links[link].wrapped
}

impl<W: CurrentWaits> WaitGraph<'_, W> {
    fn waits_long(&self, worker: &WorkerWait) -> bool {
        let waits_for_a_worker = match worker.activity {
            Some(Activity::Blocked | Activity::Starved) => worker.waits_on != WaitsOn::Outside,
            Some(Activity::Awaiting) => worker.link.is_some(),
            _ => false,
        };
        waits_for_a_worker && worker.nanos >= self.shortest_wait && !worker.stale
    }

    fn is_suspect(&self, operator: OperatorId) -> bool {
        let workers = self.waits.workers(operator);
        let waiting = workers.filter(|worker| self.waits_long(worker)).count();
        let live = self.facts.status.operators[operator].live_workers as usize;
        // If all workers wait and the operator moves even so, their states are not to be trusted.
        waiting > 0 && (waiting < live || self.facts.measures.operators[operator].quiet_nanos > 0)
    }

    /// A knot needs suspects that wait for each other, so a suspect that waits for no other suspect
    /// is dropped, repeatedly. That spares most graphs the work on single workers: in a chain, every
    /// wait leads to an operator that is busy.
    fn drop_suspects_outside_cycles(&mut self) {
        let measures = self.facts.measures;
        let mut waiters: ByOperator<_> = ti_vec![Vec::new(); self.suspects.len()];
        let mut waits: ByOperator<usize> = ti_vec![0; self.suspects.len()];
        for (id, link) in self.facts.network.links.iter_enumerated() {
            if link.inferred || !self.suspects[link.source] || !self.suspects[link.target] {
                continue;
            }
            let is_blocked = measures.links[id].has_blocked_sender
                || measures.operators[link.source].reply_nanos >= self.shortest_wait;
            let is_starved = measures.operators[link.target].starved_nanos >= self.shortest_wait;
            for (waiter, other, does_wait) in [
                (link.source, link.target, is_blocked),
                (link.target, link.source, is_starved),
            ] {
                if does_wait {
                    waiters[other].push(waiter);
                    waits[waiter] += 1;
                }
            }
        }
        let mut free: Vec<_> = waits
            .keys()
            .filter(|&operator| waits[operator] == 0)
            .collect();
        while let Some(operator) = free.pop() {
            self.suspects[operator] = false;
            for &waiter in &waiters[operator] {
                waits[waiter] -= 1;
                if waits[waiter] == 0 {
                    free.push(waiter);
                }
            }
        }
    }

    /// The node for the worker with this number, or for any worker of the operator.
    fn node(&self, operator: OperatorId, index: Option<u32>) -> Node {
        if !self.suspects[operator] {
            return Node::Free;
        }
        let Some(index) = index else {
            return Node::AnyWorkerOf(operator);
        };
        let waiting = self.worker_in_long_wait(operator, index);
        waiting.map_or(Node::Free, |worker| Node::worker(operator, worker))
    }

    fn worker_in_long_wait(&self, operator: OperatorId, index: u32) -> Option<WorkerWait> {
        let worker = self.waits.worker(operator, index);
        worker.filter(|worker| self.waits_long(worker))
    }

    fn add_waits_of(&mut self, operator: OperatorId) {
        let (network, waits) = (self.facts.network, self.waits);
        let mut waits_on_several = false;
        for worker in waits.workers(operator) {
            if !self.waits_long(&worker) {
                self.edges
                    .add_edge(Node::AnyWorkerOf(operator), Node::Free, None);
                continue;
            }
            let node = Node::worker(operator, worker);
            self.edges.add_edge(Node::AnyWorkerOf(operator), node, None);
            let awaits = match worker.activity {
                Some(Activity::Blocked) => Awaits::Room,
                Some(Activity::Awaiting) => Awaits::Reply,
                _ => Awaits::Input,
            };
            match worker.waits_on {
                WaitsOn::Channel(channel) => self.add_wait_on_channel(node, channel, awaits),
                _ if awaits == Awaits::Room => {
                    for &link in &network.outputs[operator] {
                        self.add_blocked_on_link(node, link);
                    }
                }
                _ => waits_on_several = true,
            }
        }
        if waits_on_several {
            for &link in &network.inputs[operator] {
                self.add_starved_on_link(operator, link);
            }
        }
    }

    fn add_wait_on_channel(&mut self, waiter: Node, key: u32, awaits: Awaits) {
        let Some((link, channel)) = self.waits.channel(key) else {
            return;
        };
        let other = match awaits {
            Awaits::Input => self.sender(link, &channel).unwrap_or(Node::Free),
            Awaits::Room => self.receiver(link, &channel),
            Awaits::Reply => self.replier(link),
        };
        self.edges
            .add_edge(waiter, other, Some(Waiting { link, awaits }));
    }

    fn add_blocked_on_link(&mut self, waiter: Node, link: LinkId) {
        let measures = &self.facts.measures.links[link];
        if measures.has_blocked_sender {
            let other = match measures.has_queued && !measures.has_in_flight {
                true => self.node(self.facts.network.links[link].target, None),
                false => Node::Free,
            };
            self.edges.add_edge(
                waiter,
                other,
                Some(Waiting {
                    link,
                    awaits: Awaits::Room,
                }),
            );
        }
    }

    /// Adds the waits of those workers of `operator` that any of several channels of `link` could wake.
    fn add_starved_on_link(&mut self, operator: OperatorId, link: LinkId) {
        let (waits, port) = (self.waits, self.facts.network.links[link].port);
        // A worker that names no port waits here if the channel says that a receiver waits on it.
        let waits_here = |worker: &WorkerWait, channel_has_waiter: bool| {
            worker.activity == Some(Activity::Starved)
                && match worker.waits_on {
                    WaitsOn::AnyInput => true,
                    WaitsOn::Port(named) => named == port,
                    WaitsOn::Unnamed => channel_has_waiter,
                    WaitsOn::Channel(_) | WaitsOn::Outside => false,
                }
        };
        let waiting = Some(Waiting {
            link,
            awaits: Awaits::Input,
        });
        let (shared, mut shared_has_waiter) = (Node::SharedChannelsOf(link), false);
        for channel in waits.channels(link) {
            let Some(sender) = self.sender(link, &channel) else {
                continue;
            };
            let Some(index) = channel.receiver.worker else {
                shared_has_waiter |= channel.receiver.is_waiting;
                self.edges.add_edge(shared, sender, None);
                continue;
            };
            if let Some(worker) = self.worker_in_long_wait(operator, index)
                && waits_here(&worker, channel.receiver.is_waiting)
            {
                self.edges
                    .add_edge(Node::worker(operator, worker), sender, waiting);
            }
        }
        if self.edges.contains_node(shared) {
            for worker in waits.workers(operator) {
                if waits_here(&worker, shared_has_waiter) {
                    self.edges
                        .add_edge(Node::worker(operator, worker), shared, waiting);
                }
            }
        }
    }

    /// Who could answer a request that was sent on a link.
    fn replier(&self, link: LinkId) -> Node {
        let target = self.facts.network.links[link].target;
        // An operator that has taken the request and is idle again has left the answer to another.
        let is_idle = |worker: WorkerWait| worker.activity == Some(Activity::Starved);
        match !self.facts.measures.links[link].has_queued && self.waits.workers(target).any(is_idle)
        {
            true => Node::Free,
            false => self.node(target, None),
        }
    }

    /// Who could make room on a channel.
    fn receiver(&self, link: LinkId, channel: &ChannelWait) -> Node {
        if channel.is_wrapped && !channel.is_uncertain {
            return self.node(self.facts.network.links[link].target, None);
        }
        // A sender can use any room at all only if every message takes the same credit.
        let counts_messages = self.facts.status.links[link].unit == Some(Unit::Messages);
        let has_room = channel.queued == 0 && channel.maximum > 0
            || counts_messages && channel.queued < channel.maximum;
        let meets_receiver = channel.maximum == 0 && channel.receiver.is_waiting;
        if has_room
            || meets_receiver
            || channel.in_flight > 0
            || channel.receiver.is_closed
            || channel.receiver.is_remote
            || channel.is_uncertain
        {
            return Node::Free;
        }
        self.node(
            self.facts.network.links[link].target,
            channel.receiver.worker,
        )
    }

    /// Who could bring input on a channel. `None` if it is closed and empty, so that nobody can.
    fn sender(&self, link: LinkId, channel: &ChannelWait) -> Option<Node> {
        let is_under_way = channel.queued > 0
            || channel.in_flight > 0
            || channel.stashed > 0
            || channel.sender.is_waiting;
        if is_under_way && !channel.is_wrapped || channel.sender.is_remote || channel.is_uncertain {
            return Some(Node::Free);
        }
        let source = self.facts.network.links[link].source;
        (!channel.sender.is_closed).then(|| self.node(source, channel.sender.worker))
    }

    fn knots(&self) -> Vec<Finding> {
        // A set of nodes that reach each other and nothing else cannot reach `Free` either.
        let components = kosaraju_scc(&self.edges);
        components
            .into_iter()
            .filter_map(|nodes| self.deadlock(nodes))
            .collect()
    }

    fn deadlock(&self, mut nodes: Vec<Node>) -> Option<Finding> {
        nodes.sort_unstable();
        let waits = || nodes.iter().flat_map(|&node| self.edges.edges(node));
        let is_knot =
            waits().next().is_some() && waits().all(|(_, to, _)| nodes.binary_search(&to).is_ok());
        let mut incoming = nodes
            .iter()
            .flat_map(|&node| self.edges.edges_directed(node, Incoming));
        // Workers that all wait for input, with none to give, are idle.
        let is_held =
            |wait: Waiting| wait.awaits != Awaits::Input || has_untaken(self.facts, wait.link);
        if !is_knot || !incoming.any(|(_, _, wait)| wait.is_some_and(is_held)) {
            return None;
        }
        let workers = nodes.iter().filter_map(|node| match *node {
            Node::Worker {
                operator, nanos, ..
            } => Some((operator, nanos)),
            _ => None,
        });
        let (operators, waited): (Vec<OperatorId>, Vec<u64>) = workers.unzip();
        let mut finding = Finding::new(Cause::Deadlock, operators);
        finding.operators.dedup();
        finding.quiet_seconds = seconds(waited.into_iter().min()? as f64);
        finding.cycle = self.in_waiting_order(waits().filter_map(|(_, _, wait)| *wait).collect());
        Some(finding)
    }

    /// Orders the waits as a chain where possible: a waits for b, then b waits for c.
    fn in_waiting_order(&self, waits: Vec<Waiting>) -> Vec<Waiting> {
        let links = &self.facts.network.links;
        let mut left: BTreeSet<_> = waits
            .iter()
            .map(|wait| (wait.ends(links).0, *wait))
            .collect();
        let (mut ordered, mut at) = (Vec::with_capacity(waits.len()), OperatorId::default());
        let from = |operator| {
            (
                operator,
                Waiting {
                    link: LinkId::default(),
                    awaits: Awaits::Input,
                },
            )..
        };
        while let Some(&(waiter, wait)) = left.range(from(at)).next().or(left.first()) {
            left.remove(&(waiter, wait));
            ordered.push(wait);
            at = wait.ends(links).1;
        }
        ordered
    }
}
