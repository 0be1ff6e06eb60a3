//! Knots in the wait-for graph of workers.
//!
//! A worker can go on if any of those that it waits for can. Whatever is in doubt counts as able to
//! go on: a wait that is young, anything in flight, an end that is not observed. What is left, and
//! waits only for itself, is a knot. It is a deadlock if someone has work to hand to it.

use std::collections::BTreeSet;

use flowgauge_proto::{Activity, ChannelSample, Sample, WorkerSample, worker_sample::WaitsOn};
use petgraph::{Direction::Incoming, algo::kosaraju_scc, graphmap::DiGraphMap};

use super::finding::{Cause, Finding, Waiting};
use crate::{
    fold::{channels::rows, shape::ChannelShape, times::seconds, view::View},
    model::Unit,
};

/// A thread that has been woken may wait this long for a core on a loaded machine.
const SHORTEST_WAIT_NANOS: u64 = 500_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Node {
    /// Stands for all that can go on.
    Free,
    Worker {
        operator: usize,
        row: usize,
    },
    AnyWorkerOf(usize),
    /// The senders on those channels of a link that any worker of its target may take from.
    SharedChannelsOf(usize),
}

struct WaitGraph<'a> {
    view: &'a View<'a>,
    sample: &'a Sample,
    shortest_wait: u64,
    /// Per operator, whether it has a worker in a long wait and has not been seen to move in it.
    suspects: Vec<bool>,
    edges: DiGraphMap<Node, Option<Waiting>>,
}

/// One finding per deadlock. `since` is the time of the sample before.
pub(crate) fn find(view: &View<'_>, sample: &Sample, since: u64) -> Vec<Finding> {
    let shortest_wait = (view.span.to.at - since).max(SHORTEST_WAIT_NANOS);
    if view
        .reading
        .operators
        .iter()
        .all(|operator| operator.blocked_for < shortest_wait)
    {
        return Vec::new();
    }
    let mut graph = WaitGraph {
        view,
        sample,
        shortest_wait,
        suspects: Vec::new(),
        edges: DiGraphMap::new(),
    };
    graph.suspects = (0..view.reading.operators.len())
        .map(|operator| graph.is_suspect(operator))
        .collect();
    graph.clear_the_plainly_free();
    for operator in 0..graph.suspects.len() {
        if graph.suspects[operator] {
            graph.add_waits_of(operator);
        }
    }
    graph.knots()
}

impl<'a> WaitGraph<'a> {
    fn live_workers(
        &self,
        operator: usize,
    ) -> impl Iterator<Item = (usize, &'a WorkerSample)> + use<'a> {
        let (reading, sample) = (self.view.reading, self.sample);
        let workers = reading.parts.workers[reading.operators[operator].workers.clone()].iter();
        workers
            .filter(|worker| worker.lives())
            .map(|worker| (worker.row as usize, &sample.workers[worker.row as usize]))
    }

    fn waits_long(&self, worker: &WorkerSample) -> bool {
        matches!(
            worker.activity(),
            Activity::Blocked | Activity::StarvedNamed | Activity::StarvedAny
        ) && worker.activity_nanos >= self.shortest_wait
            && !worker.stale
    }

    fn is_suspect(&self, operator: usize) -> bool {
        let reading = &self.view.reading.operators[operator];
        let waiting = self
            .live_workers(operator)
            .filter(|(_, worker)| self.waits_long(worker))
            .count();
        // If all of its workers wait and it moves even so, their states are not to be trusted.
        waiting > 0 && (waiting < reading.live as usize || reading.moved_at < self.view.span.to.at)
    }

    /// A knot needs suspects that wait for each other. Dropping those with no such neighbour, again and
    /// again, spares most graphs the work on single workers: in a chain, all wait for one that is busy.
    fn clear_the_plainly_free(&mut self) {
        let (shape, reading) = (self.view.shape, self.view.reading);
        let mut waiters = vec![Vec::new(); self.suspects.len()];
        let mut waits = vec![0_usize; self.suspects.len()];
        for (position, link) in shape.graph.links.iter().enumerate() {
            if !self.suspects[link.source] || !self.suspects[link.target] {
                continue;
            }
            let is_blocked = reading.links[position].blocked_senders > 0;
            let is_starved = reading.operators[link.target].starved_for >= self.shortest_wait;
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
        let mut free: Vec<_> = (0..waits.len())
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
    fn node(&self, operator: usize, index: Option<u32>) -> Node {
        if !self.suspects[operator] {
            return Node::Free;
        }
        let Some(index) = index else {
            return Node::AnyWorkerOf(operator);
        };
        let row = self.view.shape.operators[operator].worker_row(index);
        row.filter(|&row| {
            self.sample
                .workers
                .get(row)
                .is_some_and(|worker| self.waits_long(worker))
        })
        .map_or(Node::Free, |row| Node::Worker { operator, row })
    }

    fn add_waits_of(&mut self, operator: usize) {
        let shape = self.view.shape;
        let mut waits_on_several = false;
        for (row, worker) in self.live_workers(operator) {
            if !self.waits_long(worker) {
                self.edges
                    .add_edge(Node::AnyWorkerOf(operator), Node::Free, None);
                continue;
            }
            let node = Node::Worker { operator, row };
            self.edges.add_edge(Node::AnyWorkerOf(operator), node, None);
            match (worker.activity(), worker.waits_on) {
                (Activity::Blocked | Activity::StarvedNamed, Some(WaitsOn::Channel(channel))) => {
                    self.add_wait_on_channel(node, channel, worker.activity() == Activity::Blocked);
                }
                (Activity::Blocked, _) => {
                    for &link in &shape.operators[operator].outputs {
                        self.add_blocked_on_link(node, link);
                    }
                }
                _ => waits_on_several = true,
            }
        }
        if waits_on_several {
            for &link in &shape.operators[operator].inputs {
                self.add_starved_on_link(operator, link);
            }
        }
    }

    fn add_wait_on_channel(&mut self, waiter: Node, channel: u32, blocked: bool) {
        let shape = self.view.shape;
        let (Some(link), Some(row)) = (
            shape.link_of(channel),
            self.sample.channels.get(channel as usize),
        ) else {
            return;
        };
        let channels = &shape.links[link].channels;
        let channel = &channels[channels.partition_point(|other| other.row < channel)];
        let other = if blocked {
            Some(self.receiver(link, channel, row))
        } else {
            self.sender(link, channel, row)
        };
        self.edges.add_edge(
            waiter,
            other.unwrap_or(Node::Free),
            Some(Waiting { link, blocked }),
        );
    }

    fn add_blocked_on_link(&mut self, waiter: Node, link: usize) {
        let (ends, reading) = (
            self.view.shape.graph.links[link],
            &self.view.reading.links[link],
        );
        if reading.blocked_senders > 0 {
            let is_settled = reading.in_flight == 0 && self.view.span.to.links[link].queued > 0;
            let other = if is_settled {
                self.node(ends.target, None)
            } else {
                Node::Free
            };
            self.edges.add_edge(
                waiter,
                other,
                Some(Waiting {
                    link,
                    blocked: true,
                }),
            );
        }
    }

    /// Adds the waits of all workers of `operator` that several channels of `link` could end.
    fn add_starved_on_link(&mut self, operator: usize, link: usize) {
        let (shape, sample) = (self.view.shape, self.sample);
        let port = shape.graph.links[link].port;
        let waits_here =
            |worker: &WorkerSample, is_named: bool| match (worker.activity(), worker.waits_on) {
                (Activity::StarvedAny, _) => true,
                (Activity::StarvedNamed, Some(WaitsOn::Port(named))) => named == port,
                (Activity::StarvedNamed, None) => is_named,
                _ => false,
            };
        let (waiting, shared) = (
            Some(Waiting {
                link,
                blocked: false,
            }),
            Node::SharedChannelsOf(link),
        );
        let mut shared_is_named = false;
        for (channel, row) in rows(&shape.links[link], sample) {
            let Some(sender) = self.sender(link, channel, row) else {
                continue;
            };
            match self.node(operator, channel.target_worker()) {
                Node::AnyWorkerOf(_) => {
                    shared_is_named |= row.starved_receivers > 0;
                    self.edges.add_edge(shared, sender, None);
                }
                waiter @ Node::Worker { row: worker, .. }
                    if waits_here(&sample.workers[worker], row.starved_receivers > 0) =>
                {
                    self.edges.add_edge(waiter, sender, waiting);
                }
                _ => {}
            }
        }
        if self.edges.contains_node(shared) {
            for (row, _) in self
                .live_workers(operator)
                .filter(|(_, worker)| waits_here(worker, shared_is_named))
            {
                self.edges
                    .add_edge(Node::Worker { operator, row }, shared, waiting);
            }
        }
    }

    /// Who could make room on a channel.
    fn receiver(&self, link: usize, channel: &ChannelShape, row: &ChannelSample) -> Node {
        let shape = &self.view.shape.links[link];
        // Only with messages of one size does any room at all let the sender go on.
        let has_room = row.queued == 0 && row.maximum > 0
            || shape.unit == Some(Unit::Messages) && row.queued < row.maximum;
        let meets_receiver = row.maximum == 0 && row.starved_receivers > 0;
        if has_room
            || meets_receiver
            || row.in_flight > 0
            || row.receiver_closed
            || channel.receiver_remote
            || channel.queue_unknown
            || row.stale
        {
            return Node::Free;
        }
        self.node(
            self.view.shape.graph.links[link].target,
            channel.target_worker(),
        )
    }

    /// Who could bring input on a channel. `None` if it is closed and empty, so that nobody can.
    fn sender(&self, link: usize, channel: &ChannelShape, row: &ChannelSample) -> Option<Node> {
        let is_under_way =
            row.queued > 0 || row.in_flight > 0 || row.stashed > 0 || row.blocked_senders > 0;
        if is_under_way || channel.sender_remote || channel.queue_unknown || row.stale {
            return Some(Node::Free);
        }
        (!row.sender_closed).then(|| {
            self.node(
                self.view.shape.graph.links[link].source,
                channel.source_worker(),
            )
        })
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
        let mut waits_on_it = nodes
            .iter()
            .flat_map(|&node| self.edges.edges_directed(node, Incoming));
        // Workers that all wait for input, with none to give, are idle.
        if !is_knot || !waits_on_it.any(|(_, _, wait)| wait.is_some_and(|wait| wait.blocked)) {
            return None;
        }
        let workers = nodes.iter().filter_map(|node| match *node {
            Node::Worker { operator, row } => {
                Some((operator, self.sample.workers[row].activity_nanos))
            }
            _ => None,
        });
        let (operators, waited): (Vec<usize>, Vec<u64>) = workers.unzip();
        let mut finding = Finding::new(Cause::Deadlock, operators);
        finding.operators.dedup();
        finding.still_for = seconds(waited.into_iter().min()? as f64);
        finding.cycle = self.in_waiting_order(waits().filter_map(|(_, _, wait)| *wait).collect());
        Some(finding)
    }

    /// Orders waits so that each follows the one that waits for its operator, as far as it can.
    fn in_waiting_order(&self, waits: Vec<Waiting>) -> Vec<Waiting> {
        let links = &self.view.shape.graph.links;
        let mut left: BTreeSet<_> = waits
            .iter()
            .map(|wait| (wait.ends(links).0, *wait))
            .collect();
        let (mut ordered, mut at) = (Vec::with_capacity(waits.len()), 0);
        let from = |operator| {
            (
                operator,
                Waiting {
                    link: 0,
                    blocked: false,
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
