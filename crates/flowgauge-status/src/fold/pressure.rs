//! The pressure on a link's single channels, which the link's sums would hide.

use flowgauge_proto::{ChannelSample, Sample};

use super::{
    channels::{rows, was_flagged},
    history::{Period, row_or_zero},
    index::{ChannelInfo, TopologyIndex},
    times::Times,
};
use crate::model::{LinkId, OVERLOADED, share};

/// A link's channels over the recent window, or over the whole run.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pressure {
    pub(crate) utilization: Option<f64>,
    pub(crate) peak_utilization: f64,
    /// Channels that the engine flagged.
    pub(crate) flagged: u32,
    /// Channels without that flag that were blocked for more than [`OVERLOADED`] of the time.
    pub(crate) waited_on: u32,
    /// The blocked share of the channel that was waited on most.
    pub(crate) worst_blocked: f32,
    /// The starved share of the receivers that senders waited for, weighted by those waits.
    pub(crate) receivers_starved: f32,
    /// The least share of the senders' time in which they were blocked on a channel while its receiver
    /// was starved on it. Two waits that together take more than all the time must overlap.
    pub(crate) both_waited: f32,
}

impl Pressure {
    pub(crate) fn record_fill(&mut self, part: u64, whole: u64) {
        let (part, whole) = (part as f64, whole as f64);
        if part > self.peak_utilization * whole {
            self.peak_utilization = (part / whole).min(1.0);
        }
    }

    pub(crate) fn set_utilization(&mut self, part: f64, whole: f64) {
        self.utilization = share(part, whole);
    }
}

/// Weighs the waits on the channels of one link.
pub(crate) struct PressureCalculator<'a> {
    pub(crate) topology: &'a TopologyIndex,
    pub(crate) sample: &'a Sample,
    pub(crate) position: LinkId,
    pub(crate) period: Period<'a>,
}

/// One channel's waits in a period.
struct ChannelWaited<'a> {
    channel: &'a ChannelInfo,
    blocked: u64,
    starved: u64,
    flagged: bool,
}

impl<'a> PressureCalculator<'a> {
    /// `waits` contains each channel's blocked and starved nanoseconds in the window.
    pub(crate) fn add_recent(&self, waits: &[(u64, u64)], pressure: &mut Pressure) {
        let open = self
            .rows()
            .zip(waits)
            .filter(|((channel, row), _)| !channel.has_retired(row));
        let waited = open.map(|((channel, row), &(blocked, starved))| ChannelWaited {
            channel,
            blocked,
            starved,
            flagged: row.overloaded,
        });
        self.add(waited, pressure);
    }

    pub(crate) fn whole_run(&self, was_blocked: bool) -> Pressure {
        let (mut pressure, mut filled, mut observed) = (Pressure::default(), 0.0, 0.0);
        for (_, row) in self.rows() {
            let maximum = row.maximum as f64;
            observed += row.observed_nanos as f64 * maximum;
            if row.filled_nanos > 0 {
                filled += row.filled_nanos as f64 * maximum;
                pressure.record_fill(row.filled_nanos, row.observed_nanos);
            }
            pressure.flagged += u32::from(was_flagged(row));
        }
        pressure.set_utilization(filled, observed);
        let waited = self.rows().map(|(channel, row)| ChannelWaited {
            channel,
            blocked: row.blocked_nanos,
            starved: row.starved_nanos,
            flagged: was_flagged(row),
        });
        if was_blocked {
            self.add(waited, &mut pressure);
        }
        pressure
    }

    fn rows(&self) -> impl Iterator<Item = (&'a ChannelInfo, &'a ChannelSample)> {
        rows(&self.topology.channels[self.position], self.sample)
    }

    fn add(&self, channels: impl Iterator<Item = ChannelWaited<'a>>, pressure: &mut Pressure) {
        let (period, ends) = (self.period, self.topology.graph.links[self.position]);
        let nanos = period.nanos();
        if nanos == 0.0 {
            return;
        }
        let senders = period.operator(ends.source).lived();
        let receivers = period.operator(ends.target);
        let port_starved = row_or_zero(&period.to.links, self.position)
            .port_starved
            .saturating_sub(row_or_zero(&period.from.links, self.position).port_starved);
        let on_port = share(port_starved as f64, receivers.starved_named).unwrap_or_default();
        let starved_share = |times: &Times, by_name: u64| {
            let named = (by_name as f64 + times.starved_named * on_port).min(times.starved_named);
            share(named + times.starved_any, times.lived()).unwrap_or_default()
        };

        let (mut total, mut worst, mut weighted, mut overlap) = (0.0, 0.0_f64, 0.0, 0.0);
        for ChannelWaited {
            channel,
            blocked,
            starved,
            flagged,
        } in channels.filter(|waited| waited.blocked > 0)
        {
            let blocked = blocked as f64;
            pressure.waited_on += u32::from(!flagged && blocked > OVERLOADED * nanos);
            let receiver = channel
                .target_worker()
                .and_then(|index| self.topology.operators[ends.target].worker_row(index));
            let starved = match receiver {
                Some(row) => starved_share(&period.worker(row), starved),
                None => starved_share(&receivers, starved),
            };
            let could_wait = if channel.source_worker().is_some() {
                nanos
            } else {
                senders.max(nanos)
            };
            total += blocked;
            worst = worst.max(blocked);
            weighted += blocked * starved;
            overlap += (blocked - (1.0 - starved) * could_wait).max(0.0);
        }
        pressure.worst_blocked = (worst / nanos).min(1.0) as f32;
        pressure.receivers_starved = share(weighted, total).unwrap_or_default() as f32;
        pressure.both_waited = share(overlap, senders).unwrap_or_default() as f32;
    }
}
