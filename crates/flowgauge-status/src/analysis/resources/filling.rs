//! How far the flow of one part can rise.
//!
//! A *level* is a flow over the flow that the sources offer now. All sources rise together. When a
//! resource is used up, the sources that feed it stop, and the rest go on. Inputs that an operator
//! reads in step rise only as fast as the slowest of them.

use typed_index_collections::ti_vec;

use super::{
    Demands,
    list::{Kind, Resource, Resources},
};
use crate::{
    analysis::{
        figures::{positive, ratio},
        network::Network,
        thresholds::{HARMFUL_LOAD, MOST_ROUNDS, NEAR_ENOUGH, STILL_TIES},
    },
    model::{ByLink, ByOperator, LinkId, OperatorId, Status},
};

/// What stopped a part's sources.
#[derive(Debug, Default)]
pub(super) struct Solution {
    /// The resources that were used up or nearly so, by their place in the list, and how full each was.
    pub(super) tight: Vec<(usize, f64)>,
    /// Each source, with the kind and the load of the resource that stopped it, if any did.
    pub(super) stops: Vec<(OperatorId, Option<(Kind, f64)>)>,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    level: f64,
    /// How fast its level rises with that of the sources that have not stopped.
    slope: f64,
    is_stopped: bool,
}

pub(super) struct Filling<'a> {
    status: &'a Status,
    network: &'a Network,
    demands: &'a Demands,
    /// Each link's share of its target's input. It is worked out when a part first needs it.
    shares: ByLink<f64>,
    cells: ByOperator<Cell>,
    has_inputs_in_step: bool,
}

impl<'a> Filling<'a> {
    pub(super) fn new(status: &'a Status, network: &'a Network, demands: &'a Demands) -> Self {
        Self {
            status,
            network,
            demands,
            shares: ti_vec![0.0; network.links.len()],
            cells: ti_vec![Cell::default(); network.inputs.len()],
            has_inputs_in_step: demands.flows.iter().any(|flow| flow.is_in_step),
        }
    }

    /// An operator's level after the last filling of its part.
    pub(super) fn level(&self, operator: OperatorId) -> f64 {
        self.cells[operator].level
    }

    pub(super) fn is_lossy(&self, link: LinkId) -> bool {
        self.demands.flows[link].dropped > 0.0
    }

    /// The sources whose flow matters. A source that delivers nothing, such as one of rare commands or
    /// the side of a join that is read later, has no pace to keep.
    pub(super) fn sources(&mut self, part: &[OperatorId]) -> Vec<OperatorId> {
        let (status, network) = (self.status, self.network);
        let roots = || part.iter().copied().filter(|&id| network.is_root(id));
        let mut outputs = part.iter().flat_map(|&id| &network.outputs[id]);
        if roots().nth(1).is_none() && !outputs.any(|&link| self.is_lossy(link)) {
            return roots().collect();
        }
        let flow = |link: LinkId| {
            let (flow, source) = (&self.demands.flows[link], network.links[link].source);
            flow.rate * self.demands.operators[source].offered * (1.0 + flow.dropped)
        };
        // An operator that works is fed by someone, even if nothing was sent in the window.
        part.iter().for_each(|&id| self.cells[id].slope = 0.0);
        for &id in part.iter().rev() {
            let demand = &self.demands.operators[id];
            let matters = self.cells[id].slope > 0.0
                || !demand.is_supposed && demand.peak >= HARMFUL_LOAD
                || network.feeder(id).is_some()
                    && positive(status.operators[id].workers_started_per_second) > 0.0
                || network.outputs[id].iter().any(|&link| flow(link) > 0.0);
            self.cells[id].slope = f64::from(matters);
            let total: f64 = network.feeds(id).map(flow).sum();
            let count = network.feeds(id).count() as f64;
            for link in network.feeds(id) {
                self.shares[link] = match total > 0.0 && total.is_finite() {
                    true => flow(link) / total,
                    false => 1.0 / count,
                };
                let fed = f64::from(matters) * self.shares[link];
                self.cells[network.links[link].source].slope += fed;
            }
            if let Some(feeder) = network.feeder(id) {
                self.cells[feeder].slope += f64::from(matters);
            }
        }
        let sources: Vec<_> = roots().filter(|&id| self.cells[id].slope > 0.0).collect();
        if sources.is_empty() {
            roots().collect()
        } else {
            sources
        }
    }

    /// Raises the flow of a part whose operators all keep in step.
    pub(super) fn fill_together(
        &mut self,
        part: &[OperatorId],
        sources: &[OperatorId],
        resources: &Resources,
    ) -> Solution {
        let rise =
            |resource: &Resource| ratio(resource.load - resource.fixed, 1.0 - resource.fixed);
        let steepest = resources.list.iter().map(rise).fold(0.0, f64::max);
        let level = ratio(1.0, steepest);
        part.iter().for_each(|&id| self.cells[id].level = level);
        let fullness = resources.list.iter().map(|resource| rise(resource) * level);
        let tight: Vec<_> = (fullness.enumerate())
            .filter(|&(_, full)| full >= STILL_TIES)
            .collect();
        let stop = stop_of(resources, &tight);
        let stops = sources.iter().map(|&source| (source, stop)).collect();
        Solution { tight, stops }
    }

    /// Raises the flow of each of `sources` as far as it goes.
    pub(super) fn fill(
        &mut self,
        part: &[OperatorId],
        sources: &[OperatorId],
        resources: &Resources,
    ) -> Solution {
        for &id in part {
            self.cells[id] = Cell {
                is_stopped: self.network.is_root(id),
                ..Cell::default()
            };
        }
        sources
            .iter()
            .for_each(|&id| self.cells[id].is_stopped = false);
        let mut solution = Solution {
            tight: Vec::new(),
            stops: sources.iter().map(|&source| (source, None)).collect(),
        };
        self.find_slopes(part);
        for _ in 0..MOST_ROUNDS {
            let uses: Vec<_> = (resources.list.iter())
                .map(|resource| self.use_and_rise(resource, resources))
                .collect();
            let room = |&(used, rise): &(f64, f64)| (rise > 0.0).then(|| (1.0 - used) / rise);
            let Some(step) = uses.iter().filter_map(room).reduce(f64::min) else {
                break;
            };
            let step = step.max(0.0);
            for &id in part {
                self.cells[id].level += self.cells[id].slope * step;
            }
            let first = solution.tight.len();
            for (place, &(used, rise)) in uses.iter().enumerate() {
                let full = used + rise * step;
                if rise > 0.0 && full >= STILL_TIES {
                    solution.tight.push((place, full));
                }
                if rise > 0.0 && full >= NEAR_ENOUGH {
                    for &(id, _) in resources.terms(&resources.list[place]) {
                        self.cells[id].is_stopped = true;
                    }
                }
            }
            self.stop_feeders(part);
            self.find_slopes(part);
            let stop = stop_of(resources, &solution.tight[first..]);
            for (source, known) in &mut solution.stops {
                // Behind a link that drops messages, the flow stops while its source goes on.
                if known.is_none() && (self.cells[*source].slope == 0.0 || sources.len() == 1) {
                    *known = stop;
                }
            }
            if sources.iter().all(|&id| self.cells[id].slope == 0.0) {
                break;
            }
        }
        solution
    }

    /// How much of what other parts leave of a resource is used, and how fast that rises.
    fn use_and_rise(&self, resource: &Resource, resources: &Resources) -> (f64, f64) {
        let (mut used, mut rise) = (0.0, 0.0);
        for &(operator, weight) in resources.terms(resource) {
            used += weight * self.cells[operator].level;
            rise += weight * self.cells[operator].slope;
        }
        (used / (1.0 - resource.fixed), rise / (1.0 - resource.fixed))
    }

    fn find_slopes(&mut self, part: &[OperatorId]) {
        self.pass_slopes_on(part);
        // An input that cannot rise holds up those that are read in step with it, and their sources.
        let mut is_held = false;
        for &operator in part {
            if self.pace(operator) == Some(0.0) {
                for link in self.in_step(operator) {
                    let source = &mut self.cells[self.network.links[link].source];
                    is_held |= source.slope > 0.0;
                    source.is_stopped |= source.slope > 0.0;
                }
            }
        }
        if is_held {
            self.stop_feeders(part);
            self.pass_slopes_on(part);
        }
    }

    fn pass_slopes_on(&mut self, part: &[OperatorId]) {
        let network = self.network;
        for &operator in part {
            let pace = self.pace(operator);
            let mut slope = network.feeder(operator).map(|id| self.cells[id].slope);
            for link in network.feeds(operator) {
                let source = network.links[link].source;
                let pace = pace.filter(|_| self.demands.flows[link].is_in_step);
                let taken = pace.unwrap_or(self.cells[source].slope);
                if network.is_root(source) && network.outputs[source].len() == 1 {
                    self.cells[source].slope = taken;
                }
                *slope.get_or_insert(0.0) += self.shares[link] * taken;
            }
            let cell = &mut self.cells[operator];
            cell.slope = if cell.is_stopped {
                0.0
            } else {
                slope.unwrap_or(1.0)
            };
        }
    }

    fn in_step(&self, operator: OperatorId) -> impl Iterator<Item = LinkId> + use<'a> {
        let (network, demands) = (self.network, self.demands);
        network
            .feeds(operator)
            .filter(|&link| demands.flows[link].is_in_step)
    }

    /// The slope of the slowest of the inputs that an operator reads in step.
    fn pace(&self, operator: OperatorId) -> Option<f64> {
        if !self.has_inputs_in_step {
            return None;
        }
        let slope = |link: LinkId| self.cells[self.network.links[link].source].slope;
        self.in_step(operator).map(slope).reduce(f64::min)
    }

    fn stop_feeders(&mut self, part: &[OperatorId]) {
        let network = self.network;
        for &operator in part.iter().rev() {
            if !self.cells[operator].is_stopped {
                continue;
            }
            for link in network.feeds(operator) {
                if self.shares[link] > 0.0 && !self.is_lossy(link) {
                    self.cells[network.links[link].source].is_stopped = true;
                }
            }
            if let Some(feeder) = network.feeder(operator) {
                self.cells[feeder].is_stopped = true;
            }
        }
    }
}

/// The kind and the load of the most loaded among those `tight` resources that are used up.
fn stop_of(resources: &Resources, tight: &[(usize, f64)]) -> Option<(Kind, f64)> {
    let used_up = tight.iter().filter(|(_, full)| *full >= NEAR_ENOUGH);
    let stops = used_up.map(|&(place, _)| (resources.list[place].kind, resources.list[place].load));
    stops.max_by(|one, other| one.1.total_cmp(&other.1))
}
