//! What a sample does not cover, and which figures that makes unknown: what a collector reports as missing,
//! and the ends of wrapped links that nobody has wrapped.

use flowgauge_proto::{ChannelSample, Coverage, Sample};

use super::{
    index::{ChannelInfo, LinkInfo, TopologyIndex},
    view::View,
};
use crate::model::{LinkId, LinkStatus, OperatorId, OperatorStatus};

/// Empty for the sample of one process. The lists are sorted.
#[derive(Debug, Default)]
pub(crate) struct Missing {
    /// When the totals last jumped. Never later than the sample's time.
    pub(crate) jumped_at: u64,
    silent_operators: Vec<OperatorId>,
    /// The links with a sender that has stopped reporting.
    silent_links: Vec<LinkId>,
    /// The operators to which a channel leads whose receiving end nobody has reported.
    unseen_targets: Vec<OperatorId>,
}

impl Missing {
    pub(crate) fn read(topology: &TopologyIndex, sample: &Sample, at: u64) -> Self {
        let Some(coverage) = &sample.coverage else {
            return Self::default();
        };
        let link = |channel: &u32| topology.link_of(*channel);
        let operators = coverage.silent_operators.iter().map(|&row| row as usize);
        let unseen = coverage.unseen_receivers.iter().filter_map(link);
        Self {
            jumped_at: coverage.jumped_at_nanos.min(at),
            silent_operators: sorted_set(
                operators
                    .filter(|&row| row < topology.operators.len())
                    .map(OperatorId::from),
            ),
            silent_links: sorted_set(coverage.silent_senders.iter().filter_map(link)),
            unseen_targets: sorted_set(unseen.map(|link| topology.graph.links[link].target)),
        }
    }

    pub(crate) fn is_silent(&self, operator: OperatorId) -> bool {
        self.silent_operators.binary_search(&operator).is_ok()
    }

    pub(crate) fn has_unseen_receivers(&self, operator: OperatorId) -> bool {
        self.unseen_targets.binary_search(&operator).is_ok()
    }
}

fn sorted_set<I: Ord>(positions: impl Iterator<Item = I>) -> Vec<I> {
    let mut positions: Vec<_> = positions.collect();
    positions.sort_unstable();
    positions.dedup();
    positions
}

impl TopologyIndex {
    /// Marks the ends that are not observed now. A merged topology cannot say so itself: it only
    /// grows, and an end may be reported long after its channel was declared.
    pub(crate) fn cover(&mut self, coverage: &Coverage) {
        for (link, ends) in self.links.iter_mut().zip(&self.graph.links) {
            let sees = !ends.inferred;
            (link.sees_senders, link.sees_receivers, link.sees_queue) = (sees, sees, sees);
        }
        for channel in self.channels.items_mut() {
            (channel.sender_remote, channel.receiver_remote) = (false, false);
            (channel.queue_unknown, channel.unnamed) = (false, false);
        }
        let (unseen, unknown) = (&coverage.unseen_senders, &coverage.unknown_queues);
        self.mark_links(unseen, |link| link.sees_senders = false);
        self.mark_links(&coverage.unseen_receivers, |link| {
            link.sees_receivers = false
        });
        self.mark_links(unknown, |link| link.sees_queue = false);
        self.mark(unknown, |channel| channel.queue_unknown = true);
        self.mark(&coverage.unnamed_channels, |channel| channel.unnamed = true);
        // A silent end keeps its part of the link's totals.
        for rows in [unseen, &coverage.silent_senders] {
            self.mark(rows, |channel| channel.sender_remote = true);
        }
        for rows in [&coverage.unseen_receivers, &coverage.silent_receivers] {
            self.mark(rows, |channel| channel.receiver_remote = true);
        }
    }

    /// An end of a wrapped channel is observed from its first wrapped call on. Call it after `cover`.
    pub(crate) fn cover_wrapped(&mut self, sample: &Sample) {
        for &link in &self.wrapped {
            let (channels, link) = (&self.channels[link], &mut self.links[link]);
            let sees = |end: fn(&ChannelInfo, Option<&ChannelSample>) -> bool| {
                let row = |channel: &ChannelInfo| sample.channels.get(channel.row as usize);
                channels.iter().all(|channel| end(channel, row(channel)))
            };
            let senders = sees(|channel, row| match channel.wrapped {
                true => row.is_some_and(|row| row.sender_seen),
                false => !channel.sender_remote,
            });
            let receivers = sees(|channel, row| match channel.wrapped {
                true => row.is_some_and(|row| row.receiver_seen),
                false => !channel.receiver_remote,
            });
            let queue = senders && receivers && sees(|channel, _| !channel.queue_unknown);
            (link.sees_senders, link.sees_receivers, link.sees_queue) = (senders, receivers, queue);
        }
    }

    fn mark_links(&mut self, rows: &[u32], mark: impl Fn(&mut LinkInfo)) {
        for &row in rows {
            if let Some(link) = self.link_of(row) {
                mark(&mut self.links[link]);
            }
        }
    }

    fn mark(&mut self, rows: &[u32], mark: impl Fn(&mut ChannelInfo)) {
        let mut next = 0;
        for &row in rows {
            if let Some(link) = self.link_of(row) {
                let channels = &mut self.channels[link];
                // Rows mostly follow each other, so the next channel is tried before a search.
                if channels.get(next).is_none_or(|channel| channel.row != row) {
                    next = channels.partition_point(|channel| channel.row < row);
                }
                mark(&mut channels[next]);
                next += 1;
            }
        }
    }
}

impl View<'_> {
    /// Sets to `None` the rates and the present values that a silent process contributes to.
    /// Totals keep their last known values, and shares cover only the workers that report.
    pub(super) fn leave_out_the_missing(
        &self,
        operators: &mut [OperatorStatus],
        links: &mut [LinkStatus],
    ) {
        for &position in &self.aggregate.missing.silent_operators {
            let operator = &mut operators[position.index()];
            (
                operator.records_in_per_second,
                operator.records_out_per_second,
            ) = (None, None);
            (operator.cpu_cores, operator.mean_workers) = (None, None);
            (
                operator.workers_started_per_second,
                operator.worker_trend_per_second,
            ) = (None, None);
            operator.quiet_seconds = None;
            operator
                .gauges
                .iter_mut()
                .for_each(|gauge| gauge.value = None);
        }
        for &position in &self.aggregate.missing.silent_links {
            let link = &mut links[position.index()];
            (
                link.records_per_second,
                link.messages_per_second,
                link.bytes_per_second,
            ) = (None, None, None);
            (link.refused_per_second, link.dropped_per_second) = (None, None);
            link.backlog_trend_per_second = None;
            (link.maximum, link.in_flight, link.stashed) = (None, None, None);
            link.pressure = link.pressure.filter(|_| link.blocked.is_some());
        }
    }
}
