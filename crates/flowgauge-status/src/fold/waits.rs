//! The current waits of workers and channels, read from the newest sample on request.

use flowgauge_proto::{Activity, ChannelSample, Sample, worker_sample};

use super::{
    aggregate::Aggregate,
    channels::rows,
    detail::WorkerRow,
    index::{ChannelInfo, TopologyIndex},
};
use crate::model::{
    ChannelEnd, ChannelWait, CurrentWaits, LinkId, OperatorId, WaitsOn, WorkerWait,
};

pub(super) struct SampledWaits<'a> {
    pub(super) topology: &'a TopologyIndex,
    /// It was made from `sample`.
    pub(super) aggregate: &'a Aggregate,
    pub(super) sample: &'a Sample,
}

impl CurrentWaits for SampledWaits<'_> {
    fn workers(&self, operator: OperatorId) -> impl Iterator<Item = WorkerWait> {
        let live = self.rows_of(operator).iter().filter(|row| row.lives());
        live.map(|row| self.worker_wait(row))
    }

    fn worker(&self, operator: OperatorId, index: u32) -> Option<WorkerWait> {
        let rows = self.rows_of(operator);
        let found = rows.binary_search_by_key(&index, |row| row.index).ok()?;
        Some(self.worker_wait(&rows[found]))
    }

    fn channels(&self, link: LinkId) -> impl Iterator<Item = ChannelWait> {
        rows(&self.topology.channels[link], self.sample)
            .map(|(channel, row)| channel_wait(channel, row))
    }

    fn channel(&self, key: u32) -> Option<(LinkId, ChannelWait)> {
        let (link, row) = (
            self.topology.link_of(key)?,
            self.sample.channels.get(key as usize)?,
        );
        let channels = &self.topology.channels[link];
        let channel = &channels[channels.partition_point(|other| other.row < key)];
        Some((link, channel_wait(channel, row)))
    }
}

impl SampledWaits<'_> {
    /// An operator's workers, sorted by number.
    fn rows_of(&self, operator: OperatorId) -> &[WorkerRow] {
        &self.aggregate.details.workers[self.aggregate.operators[operator].workers.clone()]
    }

    fn worker_wait(&self, row: &WorkerRow) -> WorkerWait {
        let sampled = &self.sample.workers[row.row as usize];
        WorkerWait {
            key: row.row,
            activity: row.activity,
            nanos: row.activity_nanos,
            waits_on: match (sampled.activity(), sampled.waits_on) {
                (Activity::StarvedAny, _) => WaitsOn::AnyInput,
                (Activity::StarvedOutside, _) => WaitsOn::Outside,
                (Activity::Blocked | Activity::StarvedNamed, Some(named)) => match named {
                    worker_sample::WaitsOn::Channel(key) => WaitsOn::Channel(key),
                    worker_sample::WaitsOn::Port(port) => WaitsOn::Port(port),
                },
                (Activity::Awaiting, Some(worker_sample::WaitsOn::Channel(key))) => {
                    WaitsOn::Channel(key)
                }
                _ => WaitsOn::Unnamed,
            },
            link: row.waits_on,
            stale: row.stale,
        }
    }
}

fn channel_wait(channel: &ChannelInfo, row: &ChannelSample) -> ChannelWait {
    ChannelWait {
        sender: ChannelEnd {
            worker: channel.source_worker(),
            is_waiting: row.blocked_senders > 0,
            is_closed: row.sender_closed,
            is_remote: channel.sender_remote,
        },
        receiver: ChannelEnd {
            worker: channel.target_worker(),
            is_waiting: row.starved_receivers > 0,
            is_closed: row.receiver_closed,
            is_remote: channel.receiver_remote,
        },
        maximum: row.maximum,
        queued: row.queued,
        in_flight: row.in_flight,
        stashed: row.stashed,
        is_uncertain: channel.queue_unknown || row.stale,
        is_wrapped: channel.wrapped,
    }
}
