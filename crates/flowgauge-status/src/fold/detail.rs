//! Single workers and channels: kept in a compact form, and made into figures only on request.

use std::sync::Arc;

use flowgauge_proto::{ChannelSample, Sample, SlowFigures};

use super::{
    channels::{in_use, rows, was_flagged},
    gauges::Gauges,
    history::{Counters, Period, row_of},
    index::{ChannelInfo, LinkInfo, TopologyIndex},
};
use crate::model::{
    Activity, ChannelStatus, LinkId, OVERLOADED, OperatorId, State, Status, WorkerStatus, seconds,
    share,
};

/// Roughly how many channels a snapshot keeps. Each link gets an equal number.
const CHANNELS_KEPT: usize = 2048;
const MOST_KEPT_PER_LINK: usize = 256;

/// The workers and the chosen channels of one sample, grouped by operator and by link.
#[derive(Debug, Default)]
pub(crate) struct DetailRows {
    pub(crate) workers: Vec<WorkerRow>,
    pub(crate) worker_ends: Vec<usize>,
    pub(super) gauges: Gauges,
    channels: Vec<ChannelRow>,
    channel_ends: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct WorkerRow {
    pub(crate) index: u32,
    /// Its row in the sample.
    pub(crate) row: u32,
    pub(crate) state: State,
    pub(crate) activity: Option<Activity>,
    /// Unlike `activity`, this stays set for a worker that was blocked when the run ended.
    pub(crate) is_blocked: bool,
    pub(crate) activity_nanos: u64,
    pub(crate) waits_on: Option<LinkId>,
    pub(crate) records_in: u64,
    pub(crate) records_out: u64,
    pub(crate) cpu_nanos: Option<u64>,
    pub(crate) stale: bool,
    /// Whether the row is the sum of several ended workers.
    pub(crate) is_sum: bool,
}

impl WorkerRow {
    pub(crate) fn lives(&self) -> bool {
        matches!(self.state, State::Running | State::Paused)
    }
}

#[derive(Clone, Copy, Debug)]
struct ChannelRow {
    info: ChannelInfo,
    maximum: u64,
    in_flight: u64,
    queued: u64,
    stashed: u64,
    messages: u64,
    /// Blocked and starved nanoseconds in the window, and in the whole run.
    recent: (f32, f32),
    whole_run: (f32, f32),
    /// Not a number if the channel was never observed.
    mean_utilization: f32,
    flagged: bool,
    was_flagged: bool,
    retired: bool,
    stale: bool,
}

/// Chooses the channels of each link that a snapshot keeps.
pub(crate) struct ChannelPicker {
    per_link: usize,
    scores: Vec<(f32, usize)>,
}

impl ChannelPicker {
    pub(crate) fn new(topology: &TopologyIndex, details: &mut DetailRows) -> Self {
        let per_link = (CHANNELS_KEPT / topology.links.len().max(1)).clamp(1, MOST_KEPT_PER_LINK);
        details.channels.reserve_exact(
            (topology.links.keys())
                .map(|link| topology.channels[link].len().min(per_link))
                .sum(),
        );
        details.channel_ends.reserve_exact(topology.links.len());
        Self {
            per_link,
            scores: Vec::new(),
        }
    }

    /// `waits` contains each channel's blocked and starved nanoseconds in the window, or is empty.
    pub(crate) fn pick(
        &mut self,
        (link, channels): (&LinkInfo, &[ChannelInfo]),
        sample: &Sample,
        waits: &[(u64, u64)],
        window: u64,
        details: &mut DetailRows,
    ) {
        let has_ended = State::from(sample.state()).has_ended();
        let score = |index: usize, row: &ChannelSample| {
            let (blocked, period, used, room) = match has_ended {
                true => (
                    row.blocked_nanos,
                    sample.elapsed_nanos,
                    row.filled_nanos,
                    row.observed_nanos,
                ),
                false => (row_of(waits, index).0, window, in_use(row), row.maximum),
            };
            match (link.unbounded, blocked | used) {
                (true, _) => row.queued as f32,
                (false, 0) => f32::from(row.overloaded),
                (false, _) => {
                    blocked as f32 / period.max(1) as f32
                        + used as f32 / room.max(1) as f32
                        + f32::from(row.overloaded)
                }
            }
        };
        let scores = rows(channels, sample)
            .enumerate()
            .filter(|(_, (channel, _))| !channel.is_sum)
            .map(|(index, (_, row))| (score(index, row), index));
        self.scores.clear();
        if self.per_link == 1 {
            self.scores
                .extend(scores.reduce(|best, next| if next.0 > best.0 { next } else { best }));
        } else {
            let order =
                |a: &(f32, usize), b: &(f32, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
            self.scores.extend(scores);
            if self.scores.len() > self.per_link {
                self.scores.select_nth_unstable_by(self.per_link, order);
                self.scores.truncate(self.per_link);
            }
            self.scores.sort_unstable_by(order);
        }
        details
            .channels
            .extend(self.scores.iter().map(|&(_, index)| {
                let info = channels[index];
                ChannelRow::new(
                    info,
                    &sample.channels[info.row as usize],
                    row_of(waits, index),
                )
            }));
        details.channel_ends.push(details.channels.len() as u32);
    }
}

impl ChannelRow {
    fn new(info: ChannelInfo, row: &ChannelSample, (blocked, starved): (u64, u64)) -> Self {
        Self {
            info,
            maximum: row.maximum,
            in_flight: row.in_flight,
            queued: row.queued,
            stashed: row.stashed,
            messages: row.sent_messages,
            recent: (blocked as f32, starved as f32),
            whole_run: (row.blocked_nanos as f32, row.starved_nanos as f32),
            mean_utilization: row.filled_nanos as f32 / row.observed_nanos as f32,
            flagged: row.overloaded,
            was_flagged: was_flagged(row),
            retired: info.has_retired(row),
            stale: row.stale,
        }
    }
}

/// What a snapshot keeps beside its status: enough to answer for single workers and channels, and
/// the figures that a recorder must store.
#[derive(Debug)]
pub(crate) struct Detail {
    pub(crate) details: Arc<DetailRows>,
    pub(crate) slow_figures: Arc<SlowFigures>,
    pub(crate) from: Arc<Counters>,
    pub(crate) to: Arc<Counters>,
}

impl Detail {
    fn period(&self) -> Period<'_> {
        Period {
            from: &self.from,
            to: &self.to,
        }
    }

    pub(crate) fn workers(&self, operator: OperatorId, status: &Status) -> Vec<WorkerStatus> {
        let ends = &self.details.worker_ends;
        let rows = &self.details.workers[operator
            .index()
            .checked_sub(1)
            .map_or(0, |before| ends[before])
            ..ends[operator.index()]];
        let counts_in = rows.iter().any(|worker| worker.records_in > 0);
        let counts_out = rows.iter().any(|worker| worker.records_out > 0);
        let worker_status = |worker: &WorkerRow| {
            let times = self.period().worker(worker.row as usize);
            let lived = times.lived();
            let activity = worker.activity.filter(|_| !status.run.state.has_ended());
            WorkerStatus {
                index: worker.index,
                state: super::operators::within_run(worker.state, status.run.state),
                activity,
                activity_seconds: activity.map(|_| seconds(worker.activity_nanos as f64)),
                waits_on: activity
                    .and(worker.waits_on)
                    .map(|link| status.links[link].to_ref()),
                busy: share(times.busy, lived),
                starved: share(times.starved(), lived),
                blocked: share(times.blocked, lived),
                awaiting: share(times.awaiting, lived),
                runnable: share(times.runnable, lived),
                paused: share(times.paused, lived),
                busy_seconds: seconds(self.to.workers[worker.row as usize].busy),
                records_in: counts_in.then_some(worker.records_in),
                records_out: counts_out.then_some(worker.records_out),
                cpu_seconds: worker.cpu_nanos.map(|nanos| seconds(nanos as f64)),
                silent_seconds: activity.and(self.period().silent_seconds(worker.row as usize)),
                gauges: self.details.gauges.of_worker(operator, worker.index),
                stale: worker.stale,
            }
        };
        let single = rows.iter().filter(|worker| !worker.is_sum);
        single.map(worker_status).collect()
    }

    pub(crate) fn channels(&self, position: LinkId, status: &Status) -> Vec<ChannelStatus> {
        let ends = &self.details.channel_ends;
        let first = position
            .index()
            .checked_sub(1)
            .map_or(0, |before| ends[before]);
        let (link, whole_run) = (&status.links[position], status.run.state.has_ended());
        let channel_status = |row: &ChannelRow| {
            let (sees_sender, sees_receiver) = (!row.info.sender_remote, !row.info.receiver_remote);
            let sees_queue =
                sees_sender && !row.info.queue_unknown && (sees_receiver || link.queued.is_some());
            let (blocked, starved) = if whole_run { row.whole_run } else { row.recent };
            let blocked = share(blocked.into(), self.period().nanos()).filter(|_| sees_sender);
            let utilization = match whole_run {
                true => row
                    .mean_utilization
                    .is_finite()
                    .then(|| f64::from(row.mean_utilization).min(1.0)),
                false => share(row.in_flight as f64 + row.queued as f64, row.maximum as f64),
            };
            let waited_on = blocked.is_some_and(|blocked| blocked > OVERLOADED);
            ChannelStatus {
                source_worker: row.info.source_worker(),
                target_worker: row.info.target_worker(),
                blocked,
                starved: share(starved.into(), self.period().nanos()).filter(|_| sees_receiver),
                overloaded: match whole_run {
                    true => waited_on || row.was_flagged,
                    false => !row.retired && (waited_on || row.flagged),
                },
                utilization: utilization.filter(|_| sees_queue && !link.unbounded),
                maximum: (sees_sender && !link.unbounded).then_some(row.maximum),
                in_flight: sees_sender.then_some(row.in_flight),
                queued: sees_queue.then_some(row.queued),
                stashed: sees_sender.then_some(row.stashed),
                messages: sees_sender.then_some(row.messages),
                retired: row.retired,
                stale: row.stale,
            }
        };
        self.details.channels[first as usize..ends[position.index()] as usize]
            .iter()
            .map(channel_status)
            .collect()
    }
}
