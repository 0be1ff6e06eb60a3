//! What an operator's busy time was made of, and what its awaiting time was for.

use flowgauge_proto::{Sample, ThreadTimes};

use super::{history::Period, view::View};
use crate::model::{BusyParts, OperatorId, OperatorStatus, WaitShare, ids};

/// The most operators that one operator is shown to wait for.
const MOST_WAITED_FOR: usize = 8;
/// A share below this is rounding, and reads as 0.
const LEAST_SHARE: f64 = 1e-12;

/// The totals of the operators that report any. Both lists are sorted by their keys.
#[derive(Debug, Default)]
pub(crate) struct CauseCounters {
    /// Nanoseconds, by the operator that waited and the operator that it waited for.
    waits: Vec<((OperatorId, OperatorId), u64)>,
    thread_times: Vec<(OperatorId, ThreadTimes)>,
}

impl CauseCounters {
    pub(crate) fn read(sample: &Sample) -> Self {
        let (mut counters, count) = (Self::default(), sample.operators.len());
        for (operator, row) in ids(count).zip(&sample.operators) {
            counters
                .thread_times
                .extend(row.thread_times.map(|times| (operator, times)));
            for wait in row.waited_for.iter().take(MOST_WAITED_FOR) {
                let other = wait.operator as usize;
                if other < count {
                    counters.waits.push(((operator, other.into()), wait.nanos));
                }
            }
        }
        counters.waits.sort_unstable();
        counters.waits.dedup_by_key(|wait| wait.0);
        counters
    }

    fn waits_of(&self, operator: OperatorId) -> impl Iterator<Item = (OperatorId, u64)> {
        let first = self.waits.partition_point(|(key, _)| key.0 < operator);
        let own = self.waits[first..]
            .iter()
            .take_while(move |(key, _)| key.0 == operator);
        own.map(|&((_, other), nanos)| (other, nanos))
    }
}

/// The value for `key` in a list that is sorted by key.
pub(super) fn look_up<K: Ord + Copy, V: Copy>(rows: &[(K, V)], key: K) -> Option<V> {
    let found = rows.binary_search_by_key(&key, |row| row.0).ok()?;
    Some(rows[found].1)
}

impl View<'_> {
    /// Fills in `busy_parts`, `waits_for` and `parked`, as parts of the row's `busy` and `awaiting`.
    pub(super) fn add_causes(&self, operator: OperatorId, row: &mut OperatorStatus) {
        let Period { from, to } = self.period;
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
        let waits = || {
            to.causes.waits_of(operator).map(|(other, now)| {
                let before = look_up(&from.causes.waits, (operator, other)).unwrap_or(0);
                (other, now.saturating_sub(before) as f64)
            })
        };
        let (Some(busy), Some(awaiting)) = (row.busy, row.awaiting) else {
            return;
        };
        if thread_times.is_none() && waits().next().is_none() {
            return;
        }
        let times = self.period.operator(operator);

        let parked = thread_times.map(|(_, parked)| parked);
        let explained = waits().map(|(_, nanos)| nanos).chain(parked).sum();
        let of_awaiting = part_of(awaiting, times.awaiting, explained);
        row.parked = parked.map(&of_awaiting);
        let shares = waits().map(|(other, nanos)| WaitShare {
            operator: self.topology.graph.operators[other].id.clone(),
            share: of_awaiting(nanos),
        });
        row.waits_for = shares.filter(|wait| wait.share > 0.0).collect();
        row.waits_for
            .sort_by(|first, second| second.share.total_cmp(&first.share));

        row.busy_parts = thread_times.map(|(parts, _)| {
            let explained = parts.iter().sum();
            let of_busy = part_of(busy, times.busy, explained);
            let [computing, core_wait, sleeping, disk, network] = parts.map(&of_busy);
            Box::new(BusyParts {
                computing,
                core_wait,
                sleeping,
                disk,
                network,
                unknown: of_busy(times.busy - explained),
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
