//! How a part flows with no change. That is its verdict, and what every forecast is set against.
//!
//! A flow is *explained* if each source is stopped by a resource that is used up. Evidence is tried
//! from the strongest to the weakest, until the flow is explained:
//!
//! 1. What is measured.
//! 2. Waits that may be work: first those that may be for a timer, then those for an unknown thread.
//! 3. In a report, its phases.
//! 4. That a source still waits for input at times, or that both ends of a link wait.
//! 5. That operators take turns.

use std::collections::HashSet;

use super::{
    Model, Supply, Waits,
    constraint::Candidate,
    demand::{Counted, Demand},
    filling::Solution,
    list::{Kind, Resources},
    segments::Segments,
    stages::Stages,
    windows::Window,
};
use crate::{
    analysis::thresholds::{FULL, NO_PAUSE, TIE},
    model::{LinkId, OperatorId, PartId},
};

/// What is taken to be true of a part, under any plan.
#[derive(Debug, Default)]
pub(super) struct Premises {
    pub(super) sources: Vec<OperatorId>,
    /// Whether all sources rise and stop together.
    pub(super) in_step: bool,
    pub(super) counted: Counted,
    /// The sources that get all of their input although they are held back at times. Sorted.
    pub(super) caught_up: Vec<OperatorId>,
    /// Whether that is so, and nothing is used up.
    pub(super) keeps_up: bool,
    /// The links whose credit is used up.
    pub(super) links: Vec<LinkId>,
    pub(super) windows: Vec<Window>,
}

#[derive(Debug)]
pub(super) struct Baseline {
    pub(super) premises: Premises,
    /// The level that the sinks reach.
    pub(super) level: f64,
    pub(super) candidates: Vec<Candidate>,
    /// Whether the first two kinds of evidence did not explain the flow.
    pub(super) is_inferred: bool,
    /// Whether the stages stand in for resources, of which none is used up.
    pub(super) is_in_stages: bool,
    pub(super) stages: Option<Stages>,
    pub(super) segments: Option<Segments>,
    /// Whether the part has waits that may or may not scale.
    pub(super) has_unseen: bool,
    /// The level if they do not, once a forecast has needed it.
    pub(super) low_level: Option<f64>,
}

impl Model<'_> {
    /// Call it with no plan in force.
    pub(super) fn find_baseline(&mut self, part: PartId, resources: &mut Resources) -> Baseline {
        let (network, demands) = (self.network, self.demands);
        let operators = &network.parts[part];
        let mut premises = self.first_premises(operators);
        let (mut level, mut solution) = self.solve(operators, &premises, Waits::Scale, resources);

        let top = |solution: &Solution| {
            let loads = solution.stops.iter().filter_map(|stop| stop.1);
            loads.map(|stop| stop.1).fold(0.0, f64::max)
        };
        let of_part = || operators.iter().map(|&id| &demands.operators[id]);
        for counted in [Counted::Timers, Counted::All] {
            let gains_time =
                |demand: &&Demand| demand.left_out(counted) < demand.left_out(premises.counted);
            let loads = of_part()
                .filter(gains_time)
                .map(|demand| demand.peak * demand.offered);
            let is_doubtful =
                counted == Counted::All && premises.windows.iter().any(|one| !one.is_seen);
            // Work that piles up is evidence too, even where the input explains the flow.
            if loads
                .chain(is_doubtful.then_some(0.0))
                .reduce(f64::max)
                .is_some_and(|load| {
                    load * TIE > top(&solution) || self.unexplained(&solution).next().is_some()
                })
            {
                premises.counted = counted;
                (level, solution) = self.solve(operators, &premises, Waits::Scale, resources);
            }
        }

        let open: Vec<_> = self.unexplained(&solution).collect();

        // A source that nothing holds back, beside others that are explained, has simply ended.
        let is_held = |&id: &OperatorId| demands.operators[id].supply == Supply::Excess;
        let is_inferred = open.len() == solution.stops.len() || open.iter().any(is_held);
        let mut stages = is_inferred
            .then(|| self.phased_stages(part, &premises.sources, resources))
            .flatten();
        if !open.is_empty() && stages.is_none() {
            if self.infer(operators, &open, &solution, &mut premises) {
                (level, solution) = self.solve(operators, &premises, Waits::Scale, resources);
            }
            let open: Vec<_> = self.unexplained(&solution).collect();
            if open.len() == solution.stops.len() || open.iter().any(is_held) {
                stages = self.turn_stages(&premises.sources, resources);
                solution.tight.clear();
            }
        }
        let is_in_stages = stages.is_some();
        solution
            .tight
            .retain(|&(place, _)| resources.list[place].load >= FULL * TIE);
        if !is_in_stages {
            let tight: Vec<_> = solution.tight.iter().map(|tight| tight.0).collect();
            stages = self.other_stages(part, &premises.sources, resources, &tight, top(&solution));
        }
        let candidate = |&(place, full): &(usize, f64)| self.candidate(resources, place, full);
        Baseline {
            level,
            candidates: solution.tight.iter().map(candidate).collect(),
            is_inferred: is_inferred || is_in_stages,
            is_in_stages,
            has_unseen: is_in_stages
                || !premises.windows.is_empty()
                || of_part().any(|demand| {
                    demand.unseen + demand.maybe_others + demand.contending > 0.0
                        || demand.slots.is_some()
                }),
            low_level: None,
            stages,
            segments: self.segments(operators, resources),
            premises,
        }
    }

    fn first_premises(&mut self, part: &[OperatorId]) -> Premises {
        let network = self.network;
        // Operators on shared threads are one computation, whatever their sources.
        let has_groups = part.iter().any(|&id| self.demands.operators[id].is_grouped);
        let sources = match has_groups {
            true => part
                .iter()
                .copied()
                .filter(|&id| network.is_root(id))
                .collect(),
            false => self.filling.sources(part),
        };
        let outputs = || part.iter().flat_map(|&id| &network.outputs[id]).copied();
        let is_simple = part
            .iter()
            .filter(|&&id| network.is_root(id))
            .nth(1)
            .is_none()
            && !outputs().any(|link| self.filling.is_lossy(link));
        Premises {
            in_step: has_groups || is_simple,
            links: outputs()
                .filter(|&link| self.is_short_of_credit(link))
                .collect(),
            windows: self.windows(part),
            sources,
            ..Premises::default()
        }
    }

    /// The sources that could rise further with no change, if the resources were all that limits them.
    fn unexplained<'s>(&'s self, solution: &'s Solution) -> impl Iterator<Item = OperatorId> + 's {
        let is_open = |&&(source, stop): &&(OperatorId, Option<(Kind, f64)>)| {
            let waits_for_input = self.demands.operators[source].outside > 0.0;
            stop.is_none_or(|(kind, load)| {
                load < if waits_for_input && kind != Kind::Input {
                    NO_PAUSE
                } else {
                    FULL
                }
            })
        };
        solution.stops.iter().filter(is_open).map(|stop| stop.0)
    }

    /// Adds the likeliest reason why the `open` sources deliver no more. False if there is none.
    fn infer(
        &self,
        part: &[OperatorId],
        open: &[OperatorId],
        solution: &Solution,
        premises: &mut Premises,
    ) -> bool {
        let demand = |id: OperatorId| &self.demands.operators[id];
        let unexplained: HashSet<_> = open.iter().collect();
        let explained = (solution.stops.iter()).filter(|stop| !unexplained.contains(&stop.0));
        let has_limit = explained
            .filter_map(|stop| stop.1)
            .any(|stop| stop.0 != Kind::Input);
        let (mut paced, others): (Vec<_>, Vec<_>) = open
            .iter()
            .copied()
            .partition(|&id| demand(id).outside > 0.0);
        let is_held = others.iter().any(|&id| demand(id).supply == Supply::Excess);
        paced.sort_unstable();
        premises.keeps_up = !paced.is_empty() && !has_limit && !is_held;
        premises.caught_up = paced;
        if is_held {
            let top = part.iter().map(|&id| demand(id).peak).fold(0.0, f64::max);
            let suspects = self.suspect_links(part, top);
            // Something that is not seen, such as a join that needs both, keeps sources in step.
            premises.in_step |= suspects.is_empty() && has_limit;
            premises.links.extend(suspects);
            premises.links.sort_unstable();
            premises.links.dedup();
        }
        is_held || !premises.caught_up.is_empty()
    }
}
