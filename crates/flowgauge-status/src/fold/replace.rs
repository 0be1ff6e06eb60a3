//! Gives a fold another topology for the same run, and carries over what it remembers.

use std::sync::Arc;

use flowgauge_proto::{Sample, Topology};

use super::{
    Fold, FoldError,
    history::{ChannelWaits, Counters, row_of, row_or_zero},
    index::TopologyIndex,
    times::Times,
    validator::TopologyValidator,
};
use crate::model::{ByOperator, OperatorId, Renumbering};

pub(crate) struct Replacement {
    pub(crate) topology: Topology,
    pub(crate) sums: Sums,
    /// By old position: the new one, if the row goes on, alone or as a part of a sum.
    pub(crate) operators: Vec<Option<u32>>,
    pub(crate) workers: Vec<Option<u32>>,
    pub(crate) channels: Vec<Option<u32>>,
}

/// By row: how many items it stands for. A row past the end stands for one.
#[derive(Debug, Default)]
pub(crate) struct Sums {
    pub(crate) operators: Vec<u32>,
    pub(crate) workers: Vec<u32>,
    pub(crate) channels: Vec<u32>,
}

/// How many items the row at `position` stands for, by one list of [`Sums`].
#[inline]
pub(super) fn items_in(sums: &[u32], position: usize) -> u32 {
    sums.get(position).copied().unwrap_or(1)
}

/// Only an operator that is single before and after goes on, and only a link between two such.
fn renumbering(old: &TopologyIndex, new: &TopologyIndex, moves: &[Option<u32>]) -> Renumbering {
    let single = |id: &OperatorId| new.stands_for(*id) == 0;
    let operators: ByOperator<_> = (moves.iter().take(old.operators.len()))
        .map(|&row| Some(OperatorId::from(row? as usize)).filter(single))
        .collect();
    let links = (old.graph.links.iter())
        .map(|link| new.find_link(operators[link.source]?, operators[link.target]?, link.port))
        .collect();
    Renumbering::new(operators, links, &new.graph)
}

impl Fold {
    /// `last` is the newest sample again, with the rows of the new topology.
    pub(crate) fn replace(
        &mut self,
        mut new: Replacement,
        last: &Sample,
    ) -> Result<Renumbering, FoldError> {
        self.check_running()?;
        self.topology.extend(self.validator.take_new());
        self.validator = TopologyValidator::default();
        self.validator.admit(&std::mem::take(&mut new.topology))?;
        let successor = self.topology.successor(std::mem::take(&mut new.sums));
        let old = std::mem::replace(&mut self.topology, successor);
        self.topology.extend(self.validator.take_new());
        self.topology.cover_wrapped(last);
        let renumbering = renumbering(&old, &self.topology, &new.operators);

        let before = Arc::clone(&self.aggregate.counters);
        self.window_start = Arc::default();
        self.read(last, before.at);
        let carrier = Carrier {
            topologies: [&old, &self.topology],
            newest: [&before, &self.aggregate.counters],
            rows: &new,
            renumbering: &renumbering,
        };
        self.history.convert(|earlier| carrier.carry(earlier));
        self.window_start = self.history.window_start(before.at);
        self.trends.renumber(&renumbering);
        self.pace.renumber(&renumbering);
        self.timings.renumber(&renumbering);
        Ok(renumbering)
    }
}

/// Converts earlier counters to the new topology. A row that has no past there is taken not to have changed.
struct Carrier<'a> {
    /// The old and the new.
    topologies: [&'a TopologyIndex; 2],
    newest: [&'a Counters; 2],
    rows: &'a Replacement,
    renumbering: &'a Renumbering,
}

impl Carrier<'_> {
    fn carry(&self, earlier: &Counters) -> Counters {
        let ([before, now], renumbering) = (self.newest, self.renumbering);
        let mut carried = Counters {
            workers: self.workers(earlier),
            late: Vec::new(),
            operators: now.operators.clone(),
            links: now.links.clone(),
            waits: self.waits(earlier),
            causes: now.causes.carry(&earlier.causes, renumbering),
            refusals: now.refusals.carry(&earlier.refusals, renumbering),
            ..earlier.clone()
        };
        for (&late, new) in earlier.late.iter().zip(&self.rows.workers) {
            carried.late.resize(now.workers.len(), 0);
            if let Some(new) = *new {
                carried.late[new as usize] = late;
            }
        }
        for (totals, old) in carried.operators.iter_mut().zip(&renumbering.old_operators) {
            let Some(old) = *old else { continue };
            let (then, last) = (
                row_or_zero(&earlier.operators, old),
                row_or_zero(&before.operators, old),
            );
            // These two can be known in one topology, and unknown in the other.
            let [records_in, records_out] = [
                (totals.records_in, last.records_in, then.records_in),
                (totals.records_out, last.records_out, then.records_out),
            ]
            .map(|(now, last, then)| now.saturating_sub(last.saturating_sub(then)));
            *totals = then;
            (totals.records_in, totals.records_out) = (records_in, records_out);
        }
        for (totals, old) in carried.links.iter_mut().zip(&renumbering.old_links) {
            let Some(old) = *old else { continue };
            let place = (totals.first_wait, totals.wait_count);
            *totals = row_or_zero(&earlier.links, old);
            (totals.first_wait, totals.wait_count) = place;
        }
        carried
    }

    fn workers(&self, earlier: &Counters) -> Vec<Times> {
        let [before, now] = self.newest;
        let mut workers = now.workers.clone();
        for (old, (last, new)) in before.workers.iter().zip(&self.rows.workers).enumerate() {
            if let Some(new) = *new {
                let times = &mut workers[new as usize];
                *times = times.since(&last.since(&row_of(&earlier.workers, old)));
            }
        }
        workers
    }

    /// In the layout of the newest counters.
    fn waits(&self, earlier: &Counters) -> Vec<ChannelWaits> {
        let ([old, new], now) = (self.topologies, self.newest[1]);
        let mut by_row = vec![None; new.channel_links.len()];
        for link in old.links.keys() {
            let then = earlier.waits_of(link);
            for (index, channel) in old.channels[link].iter().enumerate() {
                if let Some(row) = row_of(&self.rows.channels, channel.row as usize) {
                    by_row[row as usize] = Some(row_of(then, index));
                }
            }
        }
        let mut waits = Vec::with_capacity(now.waits.len());
        for link in new.links.keys() {
            let channels = new.channels[link].iter().zip(now.waits_of(link));
            waits.extend(channels.map(|(channel, &newest)| {
                by_row[channel.row as usize]
                    .filter(|_| !channel.is_sum)
                    .unwrap_or(newest)
            }));
        }
        waits
    }
}

/// Earlier totals under new keys, for the keys of the `newest`. `old_key` is `None` for a key with no past.
pub(super) fn carry_totals<K: Ord + Clone, V: Copy>(
    newest: &[(K, V)],
    earlier: &[(K, V)],
    old_key: impl Fn(&K) -> Option<K>,
) -> Vec<(K, V)> {
    let then = |(key, total): &(K, V)| {
        let Some(old) = old_key(key) else {
            return Some((key.clone(), *total));
        };
        let found = earlier.binary_search_by(|row| row.0.cmp(&old)).ok()?;
        Some((key.clone(), earlier[found].1))
    };
    newest.iter().filter_map(then).collect()
}

/// For each new position, the item of its `old` one, or else the default.
pub(super) fn carry_items<I: Copy + Into<usize>, T: Default>(
    items: &mut [T],
    old: &[Option<I>],
) -> Vec<T> {
    let take = |old: &Option<I>| old.and_then(|old| items.get_mut(old.into()).map(std::mem::take));
    old.iter()
        .map(take)
        .map(Option::unwrap_or_default)
        .collect()
}
