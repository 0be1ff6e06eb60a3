//! How far the flow of one part can rise.
//!
//! A *level* is a flow over the one that the sources offer now. All sources rise together. When a
//! resource is used up, those that feed it stop, and the rest go on. Inputs that an operator reads in
//! step rise only as fast as the slowest of them.

use typed_index_collections::ti_vec;

use super::{
    LimitKind,
    resources::{Resource, Resources},
};
use crate::{
    analysis::{demand, network::Network},
    model::{ByLink, ByOperator, LinkId, OperatorId, Status},
};

/// After this many stops, the sources that still rise stop too.
const MOST_ROUNDS: usize = 8;
/// Resources that are used up within this ratio of each other are used up together.
const TOGETHER: f64 = 1.03;

/// A limit, by position.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bound {
    pub(crate) kind: LimitKind,
    pub(crate) operators: Vec<OperatorId>,
    pub(crate) links: Vec<LinkId>,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    level: f64,
    /// How fast its level rises with that of the sources that have not stopped.
    slope: f64,
    stopped: bool,
}

pub(super) struct Filling<'a> {
    network: &'a Network,
    /// Per link, its share of its target's input.
    shares: ByLink<f64>,
    /// Per link, whether its target reads it in step with others.
    in_step: ByLink<bool>,
    has_inputs_in_step: bool,
    cells: ByOperator<Cell>,
    /// Per resource, how much further the sources can rise.
    room: Vec<f64>,
}

impl<'a> Filling<'a> {
    /// `flow` gives what a link carries now.
    pub(super) fn new(status: &Status, network: &'a Network, flow: impl Fn(LinkId) -> f64) -> Self {
        let mut shares: ByLink<_> = ti_vec![0.0; network.links.len()];
        let mut in_step: ByLink<_> = ti_vec![false; network.links.len()];
        for operator in network.inputs.keys() {
            for link in demand::inputs_in_step(status, network, operator) {
                in_step[link] = true;
            }
            let (total, count) = network
                .feeds(operator)
                .fold((0.0, 0.0), |(total, count), link| {
                    (total + flow(link), count + 1.0)
                });
            for link in network.feeds(operator) {
                shares[link] = if total > 0.0 && total < f64::INFINITY {
                    flow(link) / total
                } else {
                    1.0 / count
                };
            }
        }
        Self {
            network,
            shares,
            has_inputs_in_step: in_step.contains(&true),
            in_step,
            cells: ti_vec![Cell::default(); network.inputs.len()],
            room: Vec::new(),
        }
    }

    /// An operator's level after the last filling of its part.
    pub(super) fn level(&self, operator: OperatorId) -> f64 {
        self.cells[operator].level
    }

    /// Raises the part's flow as far as it goes, and gives what stopped it last. `None` if nothing does.
    /// With `together`, all sources stop with the first.
    pub(super) fn fill(
        &mut self,
        part: &[OperatorId],
        resources: &Resources,
        together: bool,
    ) -> Option<Bound> {
        part.iter()
            .for_each(|&operator| self.cells[operator] = Cell::default());
        let (mut reached, mut limit) = (0.0, None);
        for _ in 0..if together { 1 } else { MOST_ROUNDS } {
            if !self.find_slopes(part) {
                break;
            }
            let mut room = std::mem::take(&mut self.room);
            room.clear();
            room.extend(
                resources
                    .list
                    .iter()
                    .map(|resource| self.room_in(resource, resources)),
            );
            let step = room.iter().copied().fold(f64::INFINITY, f64::min);
            if !step.is_finite() {
                break;
            }
            for &operator in part {
                self.cells[operator].level += self.cells[operator].slope * step;
            }
            let near = (reached + step) * TOGETHER - reached;
            let used_up = resources
                .list
                .iter()
                .zip(&room)
                .filter(|(_, room)| **room <= near);
            limit = Some(self.stop(part, resources, used_up.map(|(resource, _)| resource)));
            (reached, self.room) = (reached + step, room);
        }
        limit
    }

    /// False if no source rises any more.
    fn find_slopes(&mut self, part: &[OperatorId]) -> bool {
        self.pass_slopes_on(part);
        // An input that cannot rise holds up those that are read in step with it, and their sources.
        let mut is_held = false;
        for &operator in part {
            if self.pace(operator) == Some(0.0) {
                for link in self
                    .network
                    .feeds(operator)
                    .filter(|&link| self.in_step[link])
                {
                    let source = &mut self.cells[self.network.links[link].source];
                    is_held |= source.slope > 0.0;
                    source.stopped |= source.slope > 0.0;
                }
            }
        }
        if is_held {
            self.stop_feeders(part);
            self.pass_slopes_on(part);
        }
        part.iter()
            .any(|&operator| self.cells[operator].slope > 0.0)
    }

    fn pass_slopes_on(&mut self, part: &[OperatorId]) {
        for &operator in part {
            let (pace, mut slope) = (self.pace(operator), None);
            for link in self.network.feeds(operator) {
                let source = self.network.links[link].source;
                let pace = pace.filter(|_| self.in_step[link]);
                let taken = pace.unwrap_or(self.cells[source].slope);
                if self.network.is_root(source) && self.network.outputs[source].len() == 1 {
                    self.cells[source].slope = taken;
                }
                *slope.get_or_insert(0.0) += self.shares[link] * taken;
            }
            let cell = &mut self.cells[operator];
            cell.slope = slope.unwrap_or(f64::from(!cell.stopped));
        }
    }

    /// The slope of the slowest of the inputs that an operator reads in step.
    fn pace(&self, operator: OperatorId) -> Option<f64> {
        if !self.has_inputs_in_step {
            return None;
        }
        self.network
            .feeds(operator)
            .filter(|&link| self.in_step[link])
            .map(|link| self.cells[self.network.links[link].source].slope)
            .reduce(f64::min)
    }

    fn room_in(&self, resource: &Resource, resources: &Resources) -> f64 {
        let (mut used, mut rise) = (resource.fixed, 0.0);
        for &(operator, weight) in resources.terms(resource) {
            used += weight * self.cells[operator].level;
            rise += weight * self.cells[operator].slope;
        }
        if rise > 0.0 {
            (1.0 - used).max(0.0) / rise
        } else {
            f64::INFINITY
        }
    }

    /// Stops the sources that feed these resources, and names those of the first one's kind.
    fn stop<'r>(
        &mut self,
        part: &[OperatorId],
        resources: &Resources,
        used_up: impl Iterator<Item = &'r Resource>,
    ) -> Bound {
        let mut bound = None;
        for resource in used_up {
            let terms = resources.terms(resource);
            terms
                .iter()
                .for_each(|&(operator, _)| self.cells[operator].stopped = true);
            let bound = bound.get_or_insert(Bound {
                kind: resource.kind,
                ..Bound::default()
            });
            match (resource.link, resource.kind) {
                _ if resource.kind != bound.kind => {}
                (Some(link), _) => bound.links.push(link),
                (None, LimitKind::Cpu) => {}
                // Of operators that take turns, the one that takes most speaks for them.
                (None, _) => bound.operators.extend(
                    terms
                        .iter()
                        .max_by(|a, b| a.1.total_cmp(&b.1))
                        .map(|term| term.0),
                ),
            }
        }
        self.stop_feeders(part);
        let mut bound = bound.unwrap_or_default();
        bound.operators.sort_unstable();
        bound.operators.dedup();
        bound
    }

    fn stop_feeders(&mut self, part: &[OperatorId]) {
        for &operator in part.iter().rev() {
            if self.cells[operator].stopped {
                for link in self
                    .network
                    .feeds(operator)
                    .filter(|&link| self.shares[link] > 0.0)
                {
                    self.cells[self.network.links[link].source].stopped = true;
                }
            }
        }
    }
}
