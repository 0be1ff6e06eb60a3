//! The pass over a sample's channels, which is most of the cost of a large sample.
//!
//! It goes link by link, so that sums stay in registers. Only a link that has seen a wait gets a
//! second look, while its rows are still in the cache.

use flowgauge_proto::{ChannelSample, Sample};

use super::{
    detail::{ChannelPicker, Parts},
    history::{ChannelWaits, Counters, LinkCounters, Span, row_of},
    pressure::{Pressure, PressureGauge},
    shape::{ChannelShape, LinkShape, Shape},
    workers::OperatorReading,
};

/// One link in the newest sample, beyond its [`LinkCounters`].
#[derive(Debug, Default)]
pub(crate) struct LinkReading {
    pub(crate) channels: u32,
    pub(crate) open: u32,
    pub(crate) blocked_senders: u32,
    pub(crate) taken_records: u64,
    pub(crate) taken_bytes: u64,
    pub(crate) discarded: u64,
    /// Of the open channels, or of all if none is open.
    pub(crate) maximum: u64,
    pub(crate) available: u64,
    pub(crate) in_flight: u64,
    pub(crate) stashed: u64,
    pub(crate) blocked_waits: u64,
    pub(crate) longest_blocked: u64,
    pub(crate) recent: Pressure,
    pub(crate) whole_run: Pressure,
}

impl LinkReading {
    fn see_wait(&mut self, nanos: u64) {
        self.longest_blocked = self.longest_blocked.max(nanos);
    }
}

/// A link's channels with their rows.
pub(crate) fn rows<'a>(
    link: &'a LinkShape,
    sample: &'a Sample,
) -> impl Iterator<Item = (&'a ChannelShape, &'a ChannelSample)> + Clone {
    link.channels
        .iter()
        .map_while(|channel| Some((channel, sample.channels.get(channel.row as usize)?)))
}

pub(crate) fn in_use(row: &ChannelSample) -> u64 {
    row.in_flight.saturating_add(row.queued).min(row.maximum)
}

pub(crate) fn read(
    shape: &Shape,
    sample: &Sample,
    operators: &[OperatorReading],
    from: &Counters,
    counters: &mut Counters,
    parts: &mut Parts,
) -> Vec<LinkReading> {
    let mut links = Vec::with_capacity(shape.links.len());
    let mut picker = ChannelPicker::new(shape, parts);
    let start = Counters::default();
    counters.links.reserve_exact(shape.links.len());
    counters.waits.reserve_exact(from.waits.len());
    let mut waits = Vec::new();
    for (position, link) in shape.links.iter().enumerate() {
        let ends = shape.graph.links[position];
        let (mut reading, mut totals) = sum(link, sample);
        totals.port_starved =
            row_of(&operators[ends.target].input_ports, ends.port as usize).starved_nanos;
        waits.clear();
        if totals.blocked > 0 || totals.starved > 0 {
            note_waits(link, sample, &mut totals, &mut counters.waits);
            let now = &counters.waits[totals.first_wait as usize..];
            recent_waits(now, &totals, from, position, &mut waits);
        }
        counters.links.push(totals);

        let gauge = |from| PressureGauge {
            shape,
            sample,
            position,
            span: Span { from, to: counters },
        };
        if totals.blocked > row_of(&from.links, position).blocked {
            gauge(from).add_recent(&waits, &mut reading.recent);
        }
        if totals.blocked > 0 {
            gauge(&start).add_whole_run(&mut reading.whole_run);
        }
        picker.pick(link, sample, &waits, counters.at - from.at, parts);
        links.push(reading);
    }
    counters.waits.shrink_to_fit();
    add_open_waits(shape, operators, parts, &mut links);
    links
}

/// Lets the waits that are open now count towards each link's longest.
fn add_open_waits(
    shape: &Shape,
    operators: &[OperatorReading],
    parts: &Parts,
    links: &mut [LinkReading],
) {
    for (operator, reading) in shape.operators.iter().zip(operators) {
        if reading.blocked_for == 0 {
            continue;
        }
        let mut unnamed = 0;
        for worker in &parts.workers[reading.workers.clone()] {
            match worker.waits_on {
                _ if !worker.is_blocked => {}
                Some(link) => links[link as usize].see_wait(worker.activity_nanos),
                None => unnamed = unnamed.max(worker.activity_nanos),
            }
        }
        for &link in &operator.outputs {
            if links[link].blocked_senders > 0 {
                links[link].see_wait(unnamed);
            }
        }
    }
}

fn sum(link: &LinkShape, sample: &Sample) -> (LinkReading, LinkCounters) {
    fn add(total: &mut u64, amount: u64) {
        *total = total.saturating_add(amount);
    }
    let (mut reading, mut totals) = (LinkReading::default(), LinkCounters::default());
    let (mut used, mut retired_maximum) = (0, 0);
    let (mut filled, mut observed) = (0.0, 0.0);
    for (channel, row) in rows(link, sample) {
        reading.channels += 1;
        add(&mut totals.messages, row.sent_messages);
        add(&mut totals.records, row.sent_records);
        add(&mut totals.bytes, row.sent_bytes);
        add(&mut totals.taken_messages, row.taken_messages);
        add(&mut totals.blocked, row.blocked_nanos);
        add(&mut totals.starved, row.starved_nanos);
        add(&mut totals.flagged, row.overloaded_nanos);
        add(&mut reading.taken_records, row.taken_records);
        add(&mut reading.taken_bytes, row.taken_bytes);
        add(&mut reading.discarded, row.discarded);
        add(&mut reading.blocked_waits, row.blocked_waits);
        reading.longest_blocked = reading.longest_blocked.max(row.longest_blocked_nanos);

        let maximum = row.maximum as f64;
        observed += row.observed_nanos as f64 * maximum;
        if row.filled_nanos > 0 {
            filled += row.filled_nanos as f64 * maximum;
            reading
                .whole_run
                .see_fill(row.filled_nanos, row.observed_nanos);
        }
        reading.whole_run.flagged += u32::from(was_flagged(row));
        if channel.has_retired(row) {
            add(&mut retired_maximum, row.maximum);
            continue;
        }
        reading.open += 1;
        reading.blocked_senders = reading.blocked_senders.saturating_add(row.blocked_senders);
        reading.recent.flagged += u32::from(row.overloaded);
        add(&mut reading.maximum, row.maximum);
        add(&mut reading.in_flight, row.in_flight);
        add(&mut reading.stashed, row.stashed);
        add(&mut totals.queued, row.queued);
        if in_use(row) > 0 {
            add(&mut used, in_use(row));
            reading.recent.see_fill(in_use(row), row.maximum);
        }
    }
    if reading.open == 0 {
        reading.maximum = retired_maximum;
    }
    reading.available = reading.maximum - used;
    reading
        .recent
        .set_utilization(used as f64, reading.maximum as f64);
    reading.whole_run.set_utilization(filled, observed);
    (reading, totals)
}

/// Whether the engine flagged the channel for over a tenth of the run.
pub(crate) fn was_flagged(row: &ChannelSample) -> bool {
    row.overloaded_nanos > row.observed_nanos / 10
}

fn note_waits(
    link: &LinkShape,
    sample: &Sample,
    totals: &mut LinkCounters,
    waits: &mut Vec<ChannelWaits>,
) {
    totals.first_wait = waits.len() as u32;
    waits.extend(
        rows(link, sample).map(|(_, row)| ChannelWaits::new(row.blocked_nanos, row.starved_nanos)),
    );
    totals.wait_count = waits.len() as u32 - totals.first_wait;
}

/// Each channel's blocked and starved nanoseconds in the window.
fn recent_waits(
    now: &[ChannelWaits],
    totals: &LinkCounters,
    from: &Counters,
    link: usize,
    waits: &mut Vec<(u64, u64)>,
) {
    let before = row_of(&from.links, link);
    let earlier = &from.waits[before.first_wait as usize..][..before.wait_count as usize];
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
