//! Links whose credit limits the flow.
//!
//! A link shows what it can carry only while it is the limit: its sender then waits for room although
//! its receiver has time to spare.

use super::{Model, Waits, cores::CoreSet};
use crate::{
    analysis::{
        figures::{has_no_queue, unit},
        thresholds::*,
    },
    model::{LinkId, OperatorId, seconds},
};

impl Model<'_> {
    /// Whether both ends of a channel provably waited at once, or bursts overflow the queue before a
    /// receiver that could take them all.
    pub(super) fn is_short_of_credit(&self, link: LinkId) -> bool {
        let flow = &self.demands.flows[link];
        let target = &self.demands.operators[self.network.links[link].target];
        let overflows = flow.dropped > 0.0
            && target.held_back <= NOTICEABLE
            && (target.peak + target.contending + target.threadless) * target.offered < FULL;
        overflows || flow.both_waited && self.is_to_blame(link)
    }

    /// The links on which each end waited, whether or not at the same moments. With time to spare at
    /// both ends, more credit would let more through. `top` is the highest load in the part.
    pub(super) fn suspect_links(&self, part: &[OperatorId], top: f64) -> Vec<LinkId> {
        let is_suspect = |&link: &LinkId| {
            let (row, source) = (&self.status.links[link], self.network.links[link].source);
            // Credit was seen on its way, or both ends waited for it at once.
            let has_evidence = row.in_flight > Some(0) || unit(row.both_waited) > SOME;
            unit(row.blocked) > NOTICEABLE
                && unit(row.receiver_starved) > NOTICEABLE
                && (has_evidence || top < BUSIER_THAN_A_LINK)
                && self.status.operators[source].thread_group.is_none()
                && self.demands.operators[source].threadless == 0.0
                && !self.cores_at_ends(link).any(|set| set.are_taken)
                && self.is_to_blame(link)
        };
        let outputs = part.iter().flat_map(|&id| &self.network.outputs[id]);
        outputs.copied().filter(is_suspect).collect()
    }

    /// The time that a link takes over a message under the plan, over the time that it takes now.
    pub(super) fn link_time(&self, link: LinkId, waits: Waits) -> f64 {
        self.turns_left(link, waits) / self.credit_growth(link)
    }

    /// By how much the plan multiplies a link's credit. Where each pair of workers has a channel of its
    /// own, more workers bring more credit. That helps only with credit that travels: a burst, or a
    /// straggler whose output is awaited in order, still has the room of one channel.
    fn credit_growth(&self, link: LinkId) -> f64 {
        let ends = self.network.links[link];
        let workers = |id: OperatorId| self.demands.operators[id].workers;
        let pairs = workers(ends.source) * workers(ends.target);
        match f64::from(self.status.links[link].channels) == pairs && self.credit_travels(link) {
            true => self.growth(ends.source) * self.growth(ends.target),
            false => 1.0,
        }
    }

    /// The share of a link's time that is left under the plan. Where a burst does not fit, its ends work by
    /// turns: the sender waits for as long as the receiver takes over the burst.
    fn turns_left(&self, link: LinkId, waits: Waits) -> f64 {
        if self.credit_travels(link) || self.filling.is_lossy(link) {
            return 1.0;
        }
        let (row, target) = (&self.status.links[link], self.network.links[link].target);
        let receiver = &self.demands.operators[target];
        let turn = unit(Some(unit(row.blocked) - unit(row.both_waited))).min(receiver.mean);
        let growth = match waits {
            Waits::DoNotScale if receiver.unseen > NOTICEABLE => self.growth(target).min(1.0),
            _ => self.growth(target),
        };
        1.0 - turn + turn / (growth * self.speeds[target])
    }

    fn cores_at_ends(&self, link: LinkId) -> impl Iterator<Item = &CoreSet> {
        let ends = self.network.links[link];
        (self.demands.cores_of(ends.source)).chain(self.demands.cores_of(ends.target))
    }

    /// Whether credit takes time to come back, as over a network: the link is declared so, or
    /// credit was seen on its way.
    fn credit_travels(&self, link: LinkId) -> bool {
        let row = &self.status.links[link];
        row.has_delay || row.in_flight > Some(0)
    }

    fn is_to_blame(&self, link: LinkId) -> bool {
        let (row, ends) = (&self.status.links[link], self.network.links[link]);
        // Where nothing travels, both ends wait only until a thread that was woken gets a core. That is
        // the link's fault only if cores are free, and it happens again and again.
        let is_crowded = (self.cores_at_ends(link)).any(|set| set.are_taken || set.is_machine_full);
        let is_young = row.messages < Some(FEW_MESSAGES)
            && self.status.run.elapsed_seconds < seconds(HYSTERESIS_NANOS as f64);
        // Operators on the same threads wait for each other by turns, however much room there is.
        let group = |operator: OperatorId| self.status.operators[operator].thread_group;
        let takes_turns = group(ends.source).is_some() && group(ends.source) == group(ends.target);
        !row.unbounded
            && !has_no_queue(self.status, self.network, link)
            && (self.credit_travels(link) || !takes_turns && !is_crowded && !is_young)
    }
}
