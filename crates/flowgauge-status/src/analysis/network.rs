//! A graph arranged for reasoning: neighbours, an order from sources to sinks, and its parts.

use petgraph::unionfind::UnionFind;

use crate::model::{Graph, GraphLink};

#[derive(Debug, Default)]
pub(crate) struct Network {
    pub(crate) links: Vec<GraphLink>,
    /// Per operator, the positions of its links.
    pub(crate) inputs: Vec<Vec<usize>>,
    pub(crate) outputs: Vec<Vec<usize>>,
    /// The disconnected parts, each with its operators from sources to sinks.
    pub(crate) parts: Vec<Vec<usize>>,
    pub(crate) part_of: Vec<usize>,
    /// Per operator. Only a link that closes a cycle leads to a rank that is not higher.
    ranks: Vec<usize>,
}

impl Network {
    pub(crate) fn new(graph: &Graph) -> Self {
        let count = graph.operators.len();
        let mut network = Self {
            links: graph.links.clone(),
            inputs: vec![Vec::new(); count],
            outputs: vec![Vec::new(); count],
            parts: Vec::new(),
            part_of: Vec::with_capacity(count),
            ranks: vec![0; count],
        };
        let mut sets = UnionFind::new(count);
        for (position, link) in graph.links.iter().enumerate() {
            network.outputs[link.source].push(position);
            network.inputs[link.target].push(position);
            sets.union(link.source, link.target);
        }
        let mut numbers = vec![None; count];
        for root in sets.into_labeling() {
            let part = *numbers[root].get_or_insert(network.parts.len());
            network
                .parts
                .resize_with(network.parts.len().max(part + 1), Vec::new);
            network.part_of.push(part);
        }
        for (rank, operator) in network.finishing_order().into_iter().rev().enumerate() {
            network.ranks[operator] = rank;
            network.parts[network.part_of[operator]].push(operator);
        }
        network
    }

    /// The input links of an operator, without those that close a cycle.
    pub(crate) fn feeds(&self, operator: usize) -> impl Iterator<Item = usize> + Clone {
        self.inputs[operator]
            .iter()
            .copied()
            .filter(|&link| self.leads_on(link))
    }

    /// The operators that an operator sends to, without closing a cycle.
    pub(crate) fn successors(&self, operator: usize) -> impl Iterator<Item = usize> {
        let links = self.outputs[operator]
            .iter()
            .filter(|&&link| self.leads_on(link));
        links.map(|&link| self.links[link].target)
    }

    /// Whether flow begins here: at a source, or at the first operator of a cycle that has none.
    pub(crate) fn is_root(&self, operator: usize) -> bool {
        self.feeds(operator).next().is_none()
    }

    fn leads_on(&self, link: usize) -> bool {
        self.ranks[self.links[link].source] < self.ranks[self.links[link].target]
    }

    /// The order in which a depth-first walk from the sources is done with each operator.
    fn finishing_order(&self) -> Vec<usize> {
        let count = self.inputs.len();
        let sources = (0..count).filter(|&operator| self.inputs[operator].is_empty());
        let (mut seen, mut order, mut path) =
            (vec![false; count], Vec::with_capacity(count), Vec::new());
        for start in sources.chain(0..count) {
            if !std::mem::replace(&mut seen[start], true) {
                path.push((start, self.outputs[start].iter()));
            }
            while let Some((operator, links)) = path.last_mut() {
                match links
                    .map(|&link| self.links[link].target)
                    .find(|&next| !seen[next])
                {
                    Some(next) => {
                        seen[next] = true;
                        path.push((next, self.outputs[next].iter()));
                    }
                    None => {
                        order.push(*operator);
                        path.pop();
                    }
                }
            }
        }
        order
    }
}
