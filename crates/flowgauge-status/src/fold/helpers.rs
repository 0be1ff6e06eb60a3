//! Threads that are an operator's for a moment at a time: its helpers, and threads that enter it per item.

use flowgauge_proto::Sample;

use super::{
    history::{OperatorCounters, row_or_zero},
    times::Times,
    view::View,
    workers::OperatorAggregate,
};
use crate::model::{OperatorId, OperatorStatus};

/// Adds the helpers' work to an operator's self time and to its processor time. `times` is by row.
#[inline]
pub(super) fn add(
    sample: &Sample,
    times: &[Times],
    aggregate: &mut OperatorAggregate,
    totals: &mut OperatorCounters,
) {
    if aggregate.helper_rows.is_empty() {
        return;
    }
    let rows = aggregate.helper_rows.iter().map(|&row| row as usize);
    aggregate.helpers = rows.clone().map(|row| times[row].busy).sum();
    let cpu = rows.map(|row| sample.workers[row].cpu_nanos);
    let Some(cpu) = cpu
        .reduce(|sum, more| Some(sum?.saturating_add(more?)))
        .flatten()
    else {
        aggregate.knows_cpu = false;
        return;
    };
    // A task has no clock of its own, and computes in its polls.
    let own = match std::mem::replace(&mut aggregate.knows_cpu, true) {
        true => totals.cpu,
        false => totals.times.busy as u64,
    };
    totals.cpu = own.saturating_add(cpu);
}

impl View<'_> {
    /// Makes busy the part of `awaiting` in which workers waited for their helpers. `lived` is the time
    /// that the row's shares cover. Returns the helpers' busy time.
    pub(super) fn credit_helpers(
        &self,
        operator: OperatorId,
        lived: f64,
        row: &mut OperatorStatus,
    ) -> f64 {
        let rows = self.aggregate.operators[operator].helper_rows.iter();
        let times = rows.map(|&row| self.period.worker(row as usize).busy);
        let (all, most) = (times.clone().sum::<f64>(), times.fold(0.0, f64::max));
        let (Some(busy), Some(awaiting), true) = (row.busy, row.awaiting, all > 0.0) else {
            return 0.0;
        };
        let named = row.named_waits.iter().map(|wait| wait.share);
        let explained: f64 = named
            .chain(row.waits_for.iter().map(|wait| wait.share))
            .sum();
        // A helper takes the lowest free row, so that row is in use about as long as any is.
        let helped = all.min(most * f64::from(row.workers)) / lived;
        let helped = helped.min(awaiting - explained).max(0.0);
        (row.busy, row.awaiting) = (Some((busy + helped).min(1.0)), Some(awaiting - helped));
        row.helped = Some(helped);
        row.parked = row.parked.map(|parked| (parked - helped).max(0.0));
        let presence = row.mean_workers.unwrap_or(0.0) / f64::from(row.workers.max(1));
        row.load = (row.load.zip(row.load_with_awaiting))
            .map(|(load, most)| (load + helped * presence).min(most));
        for share in row.worker_busy.iter_mut().chain(&mut row.busiest_worker) {
            *share = (*share + helped).min(1.0);
        }
        all
    }

    /// Counts the time between the items of an operator that is entered per item. Its threads are blocked
    /// then as far as its links say so, and otherwise have nothing to do for it.
    pub(super) fn add_time_between_items(
        &self,
        operator: OperatorId,
        threads: u32,
        times: &mut Times,
    ) {
        let between = (f64::from(threads) * self.period.nanos() - times.lived()).max(0.0);
        let blocked = self.topology.operators[operator]
            .outputs
            .iter()
            .map(|&link| {
                let before = row_or_zero(&self.period.from.links, link).blocked;
                self.period.to.links[link].blocked.saturating_sub(before) as f64
            });
        let blocked = (blocked.sum::<f64>() - times.blocked).clamp(0.0, between);
        times.blocked += blocked;
        times.starved_any += between - blocked;
    }
}
