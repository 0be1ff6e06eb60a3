//! Single workers and channels: kept in a compact form, and made into figures only on request.

use std::sync::Arc;

use flowgauge_proto::{ChannelSample, Sample};

use super::{
    channels::{in_use, rows, was_flagged},
    gauges::Gauges,
    history::{Counters, Span, row_of},
    pressure::OVERLOADED,
    shape::{ChannelShape, LinkShape, Shape},
    times::{seconds, share},
};
use crate::model::{Activity, ChannelStatus, State, Status, WorkerStatus};

/// About as many channels as a snapshot keeps, shared evenly among the links.
const CHANNELS_KEPT: usize = 2048;
const MOST_KEPT_PER_LINK: usize = 256;

/// The workers and the chosen channels of one sample, grouped by operator and by link.
#[derive(Debug, Default)]
pub(crate) struct Parts {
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
    /// Unlike `activity`, it also holds for a worker that the run's end cut short.
    pub(crate) is_blocked: bool,
    pub(crate) activity_nanos: u64,
    /// The position of a link.
    pub(crate) waits_on: Option<u32>,
    pub(crate) records_in: u64,
    pub(crate) records_out: u64,
    pub(crate) cpu_nanos: Option<u64>,
    pub(crate) stale: bool,
}

impl WorkerRow {
    pub(crate) fn lives(&self) -> bool {
        matches!(self.state, State::Running | State::Paused)
    }
}

#[derive(Clone, Copy, Debug)]
struct ChannelRow {
    shape: ChannelShape,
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
    pub(crate) fn new(shape: &Shape, parts: &mut Parts) -> Self {
        let per_link = (CHANNELS_KEPT / shape.links.len().max(1)).clamp(1, MOST_KEPT_PER_LINK);
        parts.channels.reserve_exact(
            shape
                .links
                .iter()
                .map(|link| link.channels.len().min(per_link))
                .sum(),
        );
        parts.channel_ends.reserve_exact(shape.links.len());
        Self {
            per_link,
            scores: Vec::new(),
        }
    }

    /// `waits` holds each channel's blocked and starved nanoseconds in the window, or is empty.
    pub(crate) fn pick(
        &mut self,
        link: &LinkShape,
        sample: &Sample,
        waits: &[(u64, u64)],
        window: u64,
        parts: &mut Parts,
    ) {
        let has_ended = State::from(sample.state()).has_ended();
        let score = |index: usize, row: &ChannelSample| {
            let (blocked, span, used, room) = match has_ended {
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
                    blocked as f32 / span.max(1) as f32
                        + used as f32 / room.max(1) as f32
                        + f32::from(row.overloaded)
                }
            }
        };
        let scores = rows(link, sample)
            .enumerate()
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
        parts.channels.extend(self.scores.iter().map(|&(_, index)| {
            let shape = link.channels[index];
            ChannelRow::new(
                shape,
                &sample.channels[shape.row as usize],
                row_of(waits, index),
            )
        }));
        parts.channel_ends.push(parts.channels.len() as u32);
    }
}

impl ChannelRow {
    fn new(shape: ChannelShape, row: &ChannelSample, (blocked, starved): (u64, u64)) -> Self {
        Self {
            shape,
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
            retired: shape.has_retired(row),
            stale: row.stale,
        }
    }
}

/// What a snapshot needs to answer for single workers and channels.
#[derive(Debug)]
pub(crate) struct Detail {
    pub(crate) parts: Arc<Parts>,
    pub(crate) from: Arc<Counters>,
    pub(crate) to: Arc<Counters>,
}

impl Detail {
    fn span(&self) -> Span<'_> {
        Span {
            from: &self.from,
            to: &self.to,
        }
    }

    pub(crate) fn workers(&self, operator: usize, status: &Status) -> Vec<WorkerStatus> {
        let ends = &self.parts.worker_ends;
        let rows = &self.parts.workers
            [operator.checked_sub(1).map_or(0, |before| ends[before])..ends[operator]];
        let counts_in = rows.iter().any(|worker| worker.records_in > 0);
        let counts_out = rows.iter().any(|worker| worker.records_out > 0);
        let worker_status = |worker: &WorkerRow| {
            let times = self.span().worker(worker.row as usize);
            let lived = times.lived();
            let activity = worker.activity.filter(|_| !status.run.state.has_ended());
            WorkerStatus {
                index: worker.index,
                state: super::operators::within_run(worker.state, status.run.state),
                activity,
                activity_seconds: activity.map(|_| seconds(worker.activity_nanos as f64)),
                waits_on: activity
                    .and(worker.waits_on)
                    .map(|link| status.links[link as usize].to_ref()),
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
                silent_seconds: activity.and(self.span().silent_seconds(worker.row as usize)),
                gauges: self.parts.gauges.of_worker(operator, worker.index),
                stale: worker.stale,
            }
        };
        rows.iter().map(worker_status).collect()
    }

    pub(crate) fn channels(&self, position: usize, status: &Status) -> Vec<ChannelStatus> {
        let ends = &self.parts.channel_ends;
        let first = position.checked_sub(1).map_or(0, |before| ends[before]);
        let (link, whole_run) = (&status.links[position], status.run.state.has_ended());
        let channel_status = |row: &ChannelRow| {
            let (sees_sender, sees_receiver) =
                (!row.shape.sender_remote, !row.shape.receiver_remote);
            let sees_queue =
                sees_sender && !row.shape.queue_unknown && (sees_receiver || link.queued.is_some());
            let (blocked, starved) = if whole_run { row.whole_run } else { row.recent };
            let blocked = share(blocked.into(), self.span().nanos()).filter(|_| sees_sender);
            let utilization = match whole_run {
                true => row
                    .mean_utilization
                    .is_finite()
                    .then(|| f64::from(row.mean_utilization).min(1.0)),
                false => share(row.in_flight as f64 + row.queued as f64, row.maximum as f64),
            };
            let waited_on = blocked.is_some_and(|blocked| blocked > OVERLOADED);
            ChannelStatus {
                source_worker: row.shape.source_worker(),
                target_worker: row.shape.target_worker(),
                blocked,
                starved: share(starved.into(), self.span().nanos()).filter(|_| sees_receiver),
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
        self.parts.channels[first as usize..ends[position] as usize]
            .iter()
            .map(channel_status)
            .collect()
    }
}
