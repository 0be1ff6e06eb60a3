//! A graph arranged for reasoning: neighbours, an order from sources to sinks, and its parts.

use petgraph::{
    graph::{DiGraph, NodeIndex},
    unionfind::UnionFind,
    visit::DfsPostOrder,
};
use typed_index_collections::ti_vec;

use crate::model::{ByLink, ByOperator, ByPart, Graph, GraphLink, LinkId, OperatorId, PartId};

#[derive(Debug, Default)]
pub(crate) struct Network {
    pub(crate) links: ByLink<GraphLink>,
    pub(crate) inputs: ByOperator<Vec<LinkId>>,
    pub(crate) outputs: ByOperator<Vec<LinkId>>,
    /// The disconnected parts, each with its operators from sources to sinks.
    pub(crate) parts: ByPart<Vec<OperatorId>>,
    pub(crate) part_of: ByOperator<PartId>,
    /// Each operator's place in the order from sources to sinks. Every link leads to a higher
    /// rank, except a link that closes a cycle.
    ranks: ByOperator<usize>,
}

impl Network {
    pub(crate) fn new(graph: &Graph) -> Self {
        let count = graph.operators.len();
        let mut network = Self {
            links: graph.links.clone().into(),
            inputs: ti_vec![Vec::new(); count],
            outputs: ti_vec![Vec::new(); count],
            parts: ByPart::new(),
            part_of: ByOperator::with_capacity(count),
            ranks: ti_vec![0; count],
        };
        let mut sets = UnionFind::new(count);
        for (id, link) in network.links.iter_enumerated() {
            network.outputs[link.source].push(id);
            network.inputs[link.target].push(id);
            sets.union(link.source.index(), link.target.index());
        }
        let mut part_of_set = vec![None; count];
        for set in sets.into_labeling() {
            let new_part = || network.parts.push_and_get_key(Vec::new());
            network
                .part_of
                .push(*part_of_set[set].get_or_insert_with(new_part));
        }
        for (rank, operator) in network.post_order().into_iter().rev().enumerate() {
            network.ranks[operator] = rank;
            network.parts[network.part_of[operator]].push(operator);
        }
        network
    }

    /// The input links of an operator, without those that close a cycle.
    pub(crate) fn feeds(&self, operator: OperatorId) -> impl Iterator<Item = LinkId> + Clone {
        let links = self.inputs[operator].iter().copied();
        links.filter(|&link| self.is_forward(link))
    }

    /// The operators that an operator sends to, without closing a cycle.
    pub(crate) fn successors(&self, operator: OperatorId) -> impl Iterator<Item = OperatorId> {
        let links = self.outputs[operator]
            .iter()
            .filter(|&&link| self.is_forward(link));
        links.map(|&link| self.links[link].target)
    }

    /// Whether flow begins here: at a source, or at the first operator of a cycle that has no source.
    pub(crate) fn is_root(&self, operator: OperatorId) -> bool {
        self.feeds(operator).next().is_none()
    }

    fn is_forward(&self, link: LinkId) -> bool {
        self.ranks[self.links[link].source] < self.ranks[self.links[link].target]
    }

    /// The depth-first post-order, starting from the sources and taking links as they were declared.
    fn post_order(&self) -> Vec<OperatorId> {
        let node = |operator: OperatorId| NodeIndex::new(operator.index());
        let mut graph = DiGraph::<(), ()>::with_capacity(self.inputs.len(), self.links.len());
        self.inputs.iter().for_each(|_| _ = graph.add_node(()));
        graph.extend_with_edges(
            self.links
                .iter()
                .map(|link| (node(link.source), node(link.target))),
        );
        let sources = self.inputs.keys().filter(|&id| self.inputs[id].is_empty());
        let (mut walk, mut order) = (DfsPostOrder::empty(&graph), Vec::new());
        for start in sources.chain(self.inputs.keys()) {
            walk.move_to(node(start));
            while let Some(done) = walk.next(&graph) {
                order.push(done.index().into());
            }
        }
        order
    }
}
