//! The pass over a sample's channels, which is most of the cost of a large sample.
//!
//! It goes link by link, so that sums stay in registers. Only a link that has seen a wait gets a
//! second look, while its rows are still in the cache.

use flowgauge_proto::{ChannelSample, Sample};

use super::{
    detail::{ChannelPicker, DetailRows},
    history::{ChannelWaits, Counters, LinkCounters, Period, row_of, row_or_zero},
    index::{ChannelInfo, TopologyIndex},
    pressure::{Pressure, PressureCalculator},
    workers::OperatorAggregate,
};
use crate::model::{ByLink, ByOperator, LinkId};

/// One link in the newest sample, beyond its [`LinkCounters`].
#[derive(Debug, Default)]
pub(crate) struct LinkAggregate {
    pub(crate) channels: u32,
    pub(crate) open: u32,
    pub(crate) blocked_senders: u32,
    pub(crate) taken_records: u64,
    pub(crate) taken_bytes: u64,
    pub(crate) discarded: u64,
    /// The sum over the open channels, or over all channels if none is open.
    pub(crate) maximum: u64,
    pub(crate) available: u64,
    pub(crate) in_flight: u64,
    pub(crate) stashed: u64,
    pub(crate) blocked_waits: u64,
    pub(crate) longest_blocked: u64,
    pub(crate) recent: Pressure,
}

impl LinkAggregate {
    fn record_wait(&mut self, nanos: u64) {
        self.longest_blocked = self.longest_blocked.max(nanos);
    }
}

/// A link's channels with their rows.
pub(crate) fn rows<'a>(
    channels: &'a [ChannelInfo],
    sample: &'a Sample,
) -> impl Iterator<Item = (&'a ChannelInfo, &'a ChannelSample)> + Clone {
    channels
        .iter()
        .map_while(|channel| Some((channel, sample.channels.get(channel.row as usize)?)))
}

pub(crate) fn in_use(row: &ChannelSample) -> u64 {
    row.in_flight.saturating_add(row.queued).min(row.maximum)
}

pub(crate) fn read(
    topology: &TopologyIndex,
    sample: &Sample,
    operators: &ByOperator<OperatorAggregate>,
    from: &Counters,
    counters: &mut Counters,
    details: &mut DetailRows,
) -> ByLink<LinkAggregate> {
    let mut links = ByLink::with_capacity(topology.links.len());
    let mut picker = ChannelPicker::new(topology, details);
    counters.links.reserve_exact(topology.links.len());
    counters.waits.reserve_exact(from.waits.len());
    let mut waits = Vec::new();
    for (position, link) in topology.links.iter_enumerated() {
        let (ends, channels) = (topology.graph.links[position], &topology.channels[position]);
        let (mut aggregate, mut totals) = sum(channels, sample);
        aggregate.channels += link.summed_channels;
        totals.port_starved =
            row_of(&operators[ends.target].input_ports, ends.port as usize).starved_nanos;
        waits.clear();
        if totals.blocked > 0 || totals.starved > 0 {
            note_waits(channels, sample, &mut totals, &mut counters.waits);
            let now = &counters.waits[totals.first_wait as usize..];
            recent_waits(now, &totals, from, position, &mut waits);
        }
        counters.links.push(totals);

        if totals.blocked > row_or_zero(&from.links, position).blocked {
            let calculator = PressureCalculator {
                topology,
                sample,
                position,
                period: Period { from, to: counters },
            };
            calculator.add_recent(&waits, &mut aggregate.recent);
        }
        picker.pick(
            (link, channels),
            sample,
            &waits,
            counters.at - from.at,
            details,
        );
        links.push(aggregate);
    }
    counters.waits.shrink_to_fit();
    add_open_waits(topology, operators, details, &mut links);
    links
}

/// Counts the waits that are open now towards each link's longest wait.
fn add_open_waits(
    topology: &TopologyIndex,
    operators: &ByOperator<OperatorAggregate>,
    details: &DetailRows,
    links: &mut ByLink<LinkAggregate>,
) {
    for (operator, aggregate) in topology.operators.iter().zip(operators) {
        if aggregate.blocked_for == 0 {
            continue;
        }
        let mut unnamed = 0;
        for worker in &details.workers[aggregate.workers.clone()] {
            match worker.waits_on {
                _ if !worker.is_blocked => {}
                Some(link) => links[link].record_wait(worker.activity_nanos),
                None => unnamed = unnamed.max(worker.activity_nanos),
            }
        }
        for &link in &operator.outputs {
            if links[link].blocked_senders > 0 {
                links[link].record_wait(unnamed);
            }
        }
    }
}

fn sum(channels: &[ChannelInfo], sample: &Sample) -> (LinkAggregate, LinkCounters) {
    fn add(total: &mut u64, amount: u64) {
        *total = total.saturating_add(amount);
    }
    let (mut aggregate, mut totals) = (LinkAggregate::default(), LinkCounters::default());
    let (mut used, mut retired_maximum) = (0, 0);
    for (channel, row) in rows(channels, sample) {
        aggregate.channels += 1;
        add(&mut totals.messages, row.sent_messages);
        add(&mut totals.records, row.sent_records);
        add(&mut totals.bytes, row.sent_bytes);
        add(&mut totals.taken_messages, row.taken_messages);
        add(&mut totals.blocked, row.blocked_nanos);
        add(&mut totals.starved, row.starved_nanos);
        add(&mut totals.flagged, row.overloaded_nanos);
        add(&mut aggregate.taken_records, row.taken_records);
        add(&mut aggregate.taken_bytes, row.taken_bytes);
        add(&mut aggregate.discarded, row.discarded);
        add(&mut aggregate.blocked_waits, row.blocked_waits);
        aggregate.longest_blocked = aggregate.longest_blocked.max(row.longest_blocked_nanos);

        if channel.has_retired(row) {
            add(&mut retired_maximum, row.maximum);
            continue;
        }
        aggregate.open += 1;
        aggregate.blocked_senders = aggregate
            .blocked_senders
            .saturating_add(row.blocked_senders);
        aggregate.recent.flagged += u32::from(row.overloaded);
        add(&mut aggregate.maximum, row.maximum);
        add(&mut aggregate.in_flight, row.in_flight);
        add(&mut aggregate.stashed, row.stashed);
        add(&mut totals.queued, row.queued);
        if in_use(row) > 0 {
            add(&mut used, in_use(row));
            aggregate.recent.record_fill(in_use(row), row.maximum);
        }
    }
    if aggregate.open == 0 {
        aggregate.maximum = retired_maximum;
    }
    aggregate.available = aggregate.maximum - used;
    aggregate
        .recent
        .set_utilization(used as f64, aggregate.maximum as f64);
    (aggregate, totals)
}

/// Whether the engine flagged the channel for over a tenth of the run.
pub(crate) fn was_flagged(row: &ChannelSample) -> bool {
    row.overloaded_nanos > row.observed_nanos / 10
}

fn note_waits(
    channels: &[ChannelInfo],
    sample: &Sample,
    totals: &mut LinkCounters,
    waits: &mut Vec<ChannelWaits>,
) {
    totals.first_wait = waits.len() as u32;
    waits.extend(
        rows(channels, sample)
            .map(|(_, row)| ChannelWaits::new(row.blocked_nanos, row.starved_nanos)),
    );
    totals.wait_count = waits.len() as u32 - totals.first_wait;
}

/// Each channel's blocked and starved nanoseconds in the window.
fn recent_waits(
    now: &[ChannelWaits],
    totals: &LinkCounters,
    from: &Counters,
    link: LinkId,
    waits: &mut Vec<(u64, u64)>,
) {
    let before = row_or_zero(&from.links, link);
    let earlier = from.waits_of(link);
    let most_blocked = totals.blocked.saturating_sub(before.blocked);
    let most_starved = totals.starved.saturating_sub(before.starved);
    // The link's exact total bounds each channel's. Past the range of the narrow counters, as between
    // the samples of a thinned file, an even split is all that can be said.
    let bound = |nanos: u64, most: u64| {
        if most / now.len() as u64 >= ChannelWaits::RANGE_NANOS {
            most / now.len() as u64
        } else {
            nanos.min(most)
        }
    };
    waits.extend(now.iter().enumerate().map(|(index, channel)| {
        let (blocked, starved) = channel.since(row_of(earlier, index));
        (bound(blocked, most_blocked), bound(starved, most_starved))
    }));
}
