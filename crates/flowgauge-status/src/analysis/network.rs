//! A graph arranged for reasoning: neighbours, an order from sources to sinks, and its parts.

use std::collections::{HashMap, HashSet};

use petgraph::{
    graph::{DiGraph, NodeIndex},
    unionfind::UnionFind,
    visit::DfsPostOrder,
};
use typed_index_collections::ti_vec;

use super::thresholds::{MOST_WINDOWS, SOME};
use crate::model::{
    ByLink, ByOperator, ByPart, Graph, GraphLink, LinkId, LinkStatus, Lists, OperatorId, PartId,
    Status,
};

/// What connects operators besides links. Unlike links, ties come and go.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Ties {
    /// An operator, and another that it waits for. Sorted by the first, then by the wait's length.
    waits: Vec<(OperatorId, OperatorId)>,
    /// The target and the source of each wrapped link whose receives are not seen, while any operator waits. Sorted.
    bare_inputs: Vec<(OperatorId, OperatorId)>,
    /// An operator whose tasks come and go, and the operator that starts them.
    starters: Vec<(OperatorId, OperatorId)>,
    /// An operator, and the first of those with which it takes turns on threads.
    threads: Vec<(OperatorId, OperatorId)>,
}

impl Ties {
    pub(crate) fn of(status: &Status) -> Self {
        let (mut ties, mut firsts, mut ids) = (Self::default(), HashMap::new(), None);
        let mut last_group = None;
        for (id, operator) in status.operators_by_id() {
            let mut other = |name: &str| {
                let ids = ids.get_or_insert_with(|| ids_by_name(status));
                ids.get(name).copied().filter(|&other| other != id)
            };
            let waits = operator.waits_for.iter().filter(|wait| wait.share >= SOME);
            (ties.waits).extend(waits.filter_map(|wait| Some((id, other(&wait.operator)?))));
            // A task that lives all along was only set up by its starter, and is not fed by it.
            if operator.short_lived || operator.worker_trend_per_second > Some(0.0) {
                let starter = operator.started_by.as_deref().and_then(other);
                ties.starters.extend(starter.map(|starter| (id, starter)));
            }
            if let Some(group) = operator.thread_group {
                let (_, first) = (last_group.filter(|&(last, _)| last == group))
                    .unwrap_or_else(|| (group, *firsts.entry(group).or_insert(id)));
                last_group = Some((group, first));
                ties.threads.push((id, first));
            }
        }
        if let Some(ids) = ids.filter(|_| !ties.waits.is_empty()) {
            let bare = (status.links.iter()).filter(|link| link.wrapped && link.starved.is_none());
            let ends =
                |link: &LinkStatus| Some((*ids.get(&*link.target)?, *ids.get(&*link.source)?));
            ties.bare_inputs = bare.filter_map(ends).collect();
            ties.bare_inputs.sort_unstable();
        }
        ties
    }
}

/// Where an edited report has one id twice, the first counts.
pub(crate) fn ids_by_name(status: &Status) -> HashMap<&str, OperatorId> {
    let mut ids = HashMap::with_capacity(status.operators.len());
    for (id, operator) in status.operators_by_id() {
        ids.entry(&*operator.id).or_insert(id);
    }
    ids
}

#[derive(Debug, Default)]
pub(crate) struct Network {
    /// Each inferred link with each of its ends, sorted.
    inferred_ends: Vec<(OperatorId, LinkId)>,
    pub(crate) links: ByLink<GraphLink>,
    /// Inferred links are in neither `inputs` nor `outputs`.
    pub(crate) inputs: Lists<OperatorId, LinkId>,
    pub(crate) outputs: Lists<OperatorId, LinkId>,
    /// The sets of operators that no link or tie connects, each from its sources to its sinks.
    pub(crate) parts: ByPart<Vec<OperatorId>>,
    pub(crate) part_of: ByOperator<PartId>,
    /// For an operator with no input link: the operator that starts its tasks, that an inferred link
    /// comes from, or that it waits for as one waits for input.
    feeders: ByOperator<Option<OperatorId>>,
    /// The same pairs, as the feeder and the operator that it feeds, sorted.
    fed: Vec<(OperatorId, OperatorId)>,
    /// The target and the source of each inferred link whose direction is known, sorted.
    inferred: Vec<(OperatorId, OperatorId)>,
    /// Each operator's place in the order from sources to sinks. Every link leads to a higher
    /// rank, except a link that closes a cycle.
    ranks: ByOperator<usize>,
    /// What [`Self::feeds`] and [`Self::successors`] give. Every sample asks for them many times.
    feeds: Lists<OperatorId, LinkId>,
    successors: Lists<OperatorId, OperatorId>,
    graph_version: u64,
    ties: Ties,
}

impl Network {
    pub(crate) fn new(graph: &Graph, ties: Ties) -> Self {
        let count = graph.operators.len();
        let links = ByLink::from(graph.links.clone());
        let declared = || links.iter_enumerated().filter(|(_, link)| !link.inferred);
        let mut sets = UnionFind::new(count);
        for (_, link) in declared() {
            sets.union(link.source.index(), link.target.index());
        }
        let mut network = Self {
            inputs: Lists::new(count, declared().map(|(id, link)| (link.target, id))),
            outputs: Lists::new(count, declared().map(|(id, link)| (link.source, id))),
            links,
            feeders: ti_vec![None; count],
            ranks: ti_vec![0; count],
            graph_version: graph.version,
            ..Self::default()
        };
        let directed = network
            .links
            .iter()
            .filter(|link| link.inferred && !link.undirected);
        network.inferred = directed.map(|link| (link.target, link.source)).collect();
        network.inferred.sort_unstable();
        for (id, link) in network
            .links
            .iter_enumerated()
            .filter(|(_, link)| link.inferred)
        {
            (network.inferred_ends).extend([(link.source, id), (link.target, id)]);
        }
        network.inferred_ends.sort_unstable();
        network.inferred_ends.dedup();
        for (one, other) in [
            &ties.waits,
            &ties.starters,
            &ties.threads,
            &network.inferred,
        ]
        .into_iter()
        .flatten()
        {
            sets.union(one.index(), other.index());
        }
        let mut part_of_set = vec![None; count];
        for set in sets.into_labeling() {
            let new_part = || network.parts.push_and_get_key(Vec::new());
            network
                .part_of
                .push(*part_of_set[set].get_or_insert_with(new_part));
        }
        network.find_feeders(&ties);
        for (rank, operator) in network.post_order().into_iter().rev().enumerate() {
            network.ranks[operator] = rank;
            network.parts[network.part_of[operator]].push(operator);
        }
        let is_later =
            |one: OperatorId, other: OperatorId| network.ranks[one] < network.ranks[other];
        let feeds = (network.links.iter_enumerated())
            .filter(|(_, link)| !link.inferred && is_later(link.source, link.target))
            .map(|(id, link)| (link.target, id));
        let successors = (network.inputs.keys())
            .flat_map(|id| network.targets(id).map(move |next| (id, next)))
            .filter(|&(id, next)| is_later(id, next));
        Self {
            feeds: Lists::new(count, feeds),
            successors: Lists::new(count, successors),
            ties,
            ..network
        }
    }

    pub(crate) fn is_current(&self, graph: &Graph, ties: &Ties) -> bool {
        self.graph_version == graph.version && self.ties == *ties
    }

    /// The input links of an operator, without those that close a cycle.
    pub(crate) fn feeds(&self, operator: OperatorId) -> impl Iterator<Item = LinkId> + Clone {
        self.feeds[operator].iter().copied()
    }

    /// The operator that gives work to an operator with no input link.
    pub(crate) fn feeder(&self, operator: OperatorId) -> Option<OperatorId> {
        self.feeders[operator].filter(|&feeder| self.ranks[feeder] < self.ranks[operator])
    }

    /// The inferred links that have an operator at either end.
    pub(crate) fn inferred_links(&self, operator: OperatorId) -> impl Iterator<Item = LinkId> {
        paired_with(&self.inferred_ends, operator)
    }

    /// Whether a wait of `waiter` for `awaited` is a wait for input.
    pub(crate) fn is_fed_by(&self, waiter: OperatorId, awaited: OperatorId) -> bool {
        self.feeder(waiter) == Some(awaited)
            || self.inferred.binary_search(&(waiter, awaited)).is_ok()
            || self
                .ties
                .bare_inputs
                .binary_search(&(waiter, awaited))
                .is_ok()
    }

    /// Whether only an inferred link says that `operator` has its work from its feeder.
    pub(crate) fn has_inferred_feeder(&self, operator: OperatorId) -> bool {
        self.feeders[operator].is_some_and(|feeder| {
            let pair = (operator, feeder);
            self.inferred.binary_search(&pair).is_ok()
                && self.ties.starters.binary_search(&pair).is_err()
        })
    }

    /// The operators that an operator gives work to, without closing a cycle.
    pub(crate) fn successors(&self, operator: OperatorId) -> impl Iterator<Item = OperatorId> {
        self.successors[operator].iter().copied()
    }

    /// The other operators that an operator waits for, off its links.
    pub(crate) fn awaited(&self, operator: OperatorId) -> impl Iterator<Item = OperatorId> {
        paired_with(&self.ties.waits, operator)
    }

    /// Whether flow begins here: at a source, or at the first operator of a cycle that has no source.
    pub(crate) fn is_root(&self, operator: OperatorId) -> bool {
        self.feeds(operator).next().is_none() && self.feeder(operator).is_none()
    }

    pub(crate) fn is_sink(&self, operator: OperatorId) -> bool {
        self.successors(operator).next().is_none()
    }

    /// All operators that an operator's records can reach.
    pub(crate) fn downstream(&self, operator: OperatorId) -> HashSet<OperatorId> {
        let (mut reached, mut pending) = (HashSet::new(), vec![operator]);
        while let Some(next) = pending.pop() {
            pending.extend(self.targets(next).filter(|&target| reached.insert(target)));
        }
        reached
    }

    fn targets(&self, operator: OperatorId) -> impl Iterator<Item = OperatorId> {
        let linked = self.outputs[operator].iter();
        (linked.map(|&link| self.links[link].target)).chain(paired_with(&self.fed, operator))
    }

    fn find_feeders(&mut self, ties: &Ties) {
        for &(operator, starter) in &ties.starters {
            self.set_feeder(operator, starter);
        }
        // Of several inferred inputs, that for which the operator waits longest sets its pace.
        let awaited =
            (ties.waits.iter().copied()).filter(|pair| self.inferred.binary_search(pair).is_ok());
        for (target, source) in Vec::from_iter(awaited.chain(self.inferred.iter().copied())) {
            if self.feeders[target].is_none() {
                self.set_feeder(target, source);
            }
        }
        let mut walks = 0;
        for waits in ties.waits.chunk_by(|one, other| one.0 == other.0) {
            let (waiter, awaited) = waits[0];
            if !self.inputs[waiter].is_empty() || self.feeders[waiter].is_some() {
                continue;
            }
            // A wait for an operator further down is a wait for an answer, and not for input.
            let has_targets = self.targets(waiter).next().is_some();
            walks += usize::from(has_targets);
            if !has_targets || walks <= MOST_WINDOWS && !self.downstream(waiter).contains(&awaited)
            {
                self.set_feeder(waiter, awaited);
            }
        }
    }

    fn set_feeder(&mut self, operator: OperatorId, feeder: OperatorId) {
        if self.inputs[operator].is_empty() {
            self.feeders[operator] = Some(feeder);
            let place = self.fed.partition_point(|&pair| pair < (feeder, operator));
            self.fed.insert(place, (feeder, operator));
        }
    }

    /// The depth-first post-order, starting from the sources and taking links as they were declared.
    fn post_order(&self) -> Vec<OperatorId> {
        let node = |operator: OperatorId| NodeIndex::new(operator.index());
        let mut graph = DiGraph::<(), ()>::with_capacity(self.inputs.len(), self.links.len());
        self.inputs.keys().for_each(|_| _ = graph.add_node(()));
        let declared = self.links.iter().filter(|link| !link.inferred);
        let linked = declared.map(|link| (link.source, link.target));
        let edges = linked.chain(self.fed.iter().copied());
        graph.extend_with_edges(edges.map(|(source, target)| (node(source), node(target))));
        let is_source = |&id: &OperatorId| self.inputs[id].is_empty() && self.feeders[id].is_none();
        let (mut walk, mut order) = (DfsPostOrder::empty(&graph), Vec::new());
        // A cycle that has no source begins with its first link, as requests come before replies.
        let senders = self
            .links
            .iter()
            .filter(|link| !link.inferred)
            .map(|link| link.source);
        for start in (self.inputs.keys().filter(is_source).chain(senders)).chain(self.inputs.keys())
        {
            walk.move_to(node(start));
            while let Some(done) = walk.next(&graph) {
                order.push(done.index().into());
            }
        }
        order
    }
}

/// The second items of those sorted `pairs` whose first is `operator`.
fn paired_with<T: Copy>(
    pairs: &[(OperatorId, T)],
    operator: OperatorId,
) -> impl Iterator<Item = T> {
    let rest = pairs[pairs.partition_point(|pair| pair.0 < operator)..].iter();
    rest.take_while(move |pair| pair.0 == operator)
        .map(|pair| pair.1)
}
