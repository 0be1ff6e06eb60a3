//! What an operator's busy time was made of, what its awaiting time was for, and how it used its slots.

use flowgauge_proto::{Sample, SlotSample, ThreadTimes};

use super::{history::Period, replace::carry_totals, slots, view::View};
use crate::model::{
    BusyParts, Name, NamedWait, OperatorId, OperatorStatus, Renumbering, WaitShare, ids,
};

/// The most operators that one operator is shown to wait for, and the most names.
const MOST_WAITED_FOR: usize = 8;
/// A share below this is rounding, and reads as 0.
const LEAST_SHARE: f64 = 1e-12;

/// The totals of the operators that report any. The lists are sorted by their keys.
#[derive(Clone, Debug, Default)]
pub(crate) struct CauseCounters {
    /// Nanoseconds, by the operator that waited and the operator that it waited for.
    waits: Vec<((OperatorId, OperatorId), u64)>,
    /// Nanoseconds, by the operator that waited and the name of the wait.
    named: Vec<((OperatorId, Name), u64)>,
    thread_times: Vec<(OperatorId, ThreadTimes)>,
    slots: Vec<(OperatorId, SlotSample)>,
}

impl CauseCounters {
    pub(crate) fn read(sample: &Sample) -> Self {
        let (mut counters, count) = (Self::default(), sample.operators.len());
        for (operator, row) in ids(count).zip(&sample.operators) {
            counters
                .thread_times
                .extend(row.thread_times.map(|times| (operator, times)));
            counters
                .slots
                .extend(row.slots.map(|slots| (operator, slots)));
            let named = row.named_waits.iter().take(MOST_WAITED_FOR);
            (counters.named)
                .extend(named.map(|wait| ((operator, wait.name.as_str().into()), wait.nanos)));
            for wait in row.waited_for.iter().take(MOST_WAITED_FOR) {
                let other = wait.operator as usize;
                if other < count {
                    counters.waits.push(((operator, other.into()), wait.nanos));
                }
            }
        }
        counters.waits.sort_unstable();
        counters.waits.dedup_by_key(|wait| wait.0);
        counters.named.sort_unstable();
        counters.named.dedup_by(|later, first| later.0 == first.0);
        counters
    }

    /// `earlier` totals, for the topology of these.
    pub(super) fn carry(&self, earlier: &Self, renumbering: &Renumbering) -> Self {
        let old = |operator: &OperatorId| renumbering.old_operators[*operator];
        Self {
            waits: carry_totals(&self.waits, &earlier.waits, |(one, other)| {
                old(one).zip(old(other))
            }),
            named: carry_totals(&self.named, &earlier.named, |(one, name)| {
                Some((old(one)?, name.clone()))
            }),
            thread_times: carry_totals(&self.thread_times, &earlier.thread_times, old),
            slots: carry_totals(&self.slots, &earlier.slots, old),
        }
    }

    /// The nanoseconds for which the workers of `waiter` have awaited those of `other`.
    pub(crate) fn waited_for(&self, waiter: OperatorId, other: OperatorId) -> u64 {
        look_up(&self.waits, (waiter, other)).unwrap_or_default()
    }
}

/// What each wait of `operator` has added to its total from `before` to `now`.
fn waits_of<'a, K: Ord + Clone>(
    operator: OperatorId,
    now: &'a [((OperatorId, K), u64)],
    before: &'a [((OperatorId, K), u64)],
) -> impl Iterator<Item = (&'a K, f64)> + Clone {
    let first = now.partition_point(|(key, _)| key.0 < operator);
    let own = now[first..]
        .iter()
        .take_while(move |(key, _)| key.0 == operator);
    own.map(|(key, nanos)| {
        let earlier = before
            .binary_search_by(|row| row.0.cmp(key))
            .map_or(0, |found| before[found].1);
        (&key.1, nanos.saturating_sub(earlier) as f64)
    })
}

/// The value for `key` in a list that is sorted by key.
pub(super) fn look_up<K: Ord + Copy, V: Copy>(rows: &[(K, V)], key: K) -> Option<V> {
    let found = rows.binary_search_by_key(&key, |row| row.0).ok()?;
    Some(rows[found].1)
}

impl View<'_> {
    /// Fills in `slots`, and the parts of the row's `busy` and `awaiting`.
    pub(super) fn add_causes(&self, operator: OperatorId, row: &mut OperatorStatus) {
        let Period { from, to } = self.period;
        row.slots = look_up(&to.causes.slots, operator).map(|now| {
            let before = look_up(&from.causes.slots, operator).unwrap_or_default();
            Box::new(slots::figures(
                now,
                before,
                self.period.nanos(),
                self.state.has_ended(),
            ))
        });
        let thread_times = look_up(&to.causes.thread_times, operator).map(|now| {
            let before = look_up(&from.causes.thread_times, operator).unwrap_or_default();
            let [now, before] = [now, before].map(|times| {
                [
                    times.computing_nanos,
                    times.core_wait_nanos,
                    times.sleeping_nanos,
                    times.disk_nanos,
                    times.network_nanos,
                    times.parked_nanos,
                ]
            });
            let [busy @ .., parked]: [f64; 6] =
                std::array::from_fn(|cause| now[cause].saturating_sub(before[cause]) as f64);
            (busy, parked)
        });
        let waits = waits_of(operator, &to.causes.waits, &from.causes.waits);
        let named = waits_of(operator, &to.causes.named, &from.causes.named);
        let Some(awaiting) = row.awaiting else {
            return;
        };
        if thread_times.is_none()
            && row.helpers == 0
            && waits.clone().count() + named.clone().count() == 0
        {
            return;
        }
        let times = self.period.operator(operator);

        // The program's own word comes first, and the other causes share what it leaves.
        let with_name: f64 = named.clone().map(|(_, nanos)| nanos).sum();
        let of_awaiting = part_of(awaiting, times.awaiting, with_name);
        let shares = named.map(|(name, nanos)| NamedWait {
            name: name.clone(),
            share: of_awaiting(nanos),
        });
        row.named_waits = shares.filter(|wait| wait.share > 0.0).collect();
        (row.named_waits).sort_by(|first, second| second.share.total_cmp(&first.share));

        let parked = thread_times.map(|(_, parked)| parked);
        let explained = waits.clone().map(|(_, nanos)| nanos).chain(parked).sum();
        let of_awaiting = part_of(
            awaiting - of_awaiting(with_name),
            times.awaiting - with_name,
            explained,
        );
        row.parked = parked.map(&of_awaiting);
        let shares = waits.map(|(&other, nanos)| WaitShare {
            operator: self.topology.graph.operators[other].id.clone(),
            share: of_awaiting(nanos),
        });
        row.waits_for = shares.filter(|wait| wait.share > 0.0).collect();
        row.waits_for
            .sort_by(|first, second| second.share.total_cmp(&first.share));

        let lived = row.mean_workers.unwrap_or(0.0) * self.period.nanos();
        let worked = times.busy + self.credit_helpers(operator, lived, row);
        let busy = row.busy.unwrap_or(0.0);
        row.busy_parts = thread_times.map(|(parts, _)| {
            let explained = parts.iter().sum();
            let of_busy = part_of(busy, worked, explained);
            let [computing, core_wait, sleeping, disk, network] = parts.map(&of_busy);
            Box::new(BusyParts {
                computing,
                core_wait,
                sleeping,
                disk,
                network,
                unknown: of_busy(worked - explained),
            })
        });
    }
}

/// Converts nanoseconds to a part of `share`, which stands for `whole` nanoseconds. Causes are read
/// at other moments than states, so they may have `explained` more than the whole. They are then
/// scaled down to fit.
fn part_of(share: f64, whole: f64, explained: f64) -> impl Fn(f64) -> f64 {
    move |nanos| {
        let part = share * (nanos / whole.max(explained));
        if part >= LEAST_SHARE { part } else { 0.0 }
    }
}
