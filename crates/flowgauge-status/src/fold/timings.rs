//! Queue waits, times per record and end-to-end latency, from a sample's timings.
//!
//! A percentile needs more durations than one second brings, so these figures have a longer window than
//! shares and rates. A recorded sample brings them along, as it does the other slow figures.

use std::collections::VecDeque;
use std::sync::Arc;

use flowgauge_proto::{self as proto, RecentTiming, RunInfo, Sample, TimingKind as Kind};

use super::{
    history::{Counters, window_nanos},
    index::TopologyIndex,
    view::View,
};
use crate::distribution::{Distribution, MOST_TIMINGS};
use crate::model::{
    Latency, OperatorId, OperatorStatus, Renumbering, Status, TimerBatches, ToProto, seconds, share,
};

/// The least length of the window. It is cut into [`SLOTS`], and begins where one of them does.
const WINDOW_NANOS: u64 = 10_000_000_000;
const SLOTS: u64 = 4;
/// Fewer workers than this that have come and gone may have been restarts, and not requests.
const REQUESTS: u64 = 10;
/// Tasks that send more records than this each are taken for connections, and not for requests.
const RECORDS_PER_REQUEST: u64 = 8;

/// A kind, and the position of an operator or a link in the status.
type Key = (Kind, u32);

/// What is known of one key, from all the rows of a sample that belong to it.
#[derive(Debug)]
struct Series {
    key: Key,
    ended: Option<Arc<proto::Distribution>>,
    open: Option<proto::Distribution>,
    /// When a slot's first sample was taken, and `ended` then. Oldest first, and only where it had changed.
    checkpoints: VecDeque<(u64, Arc<proto::Distribution>)>,
    /// `ended` when the window began.
    start: Option<Arc<proto::Distribution>>,
    recent: Option<Latency>,
}

#[derive(Debug)]
pub(crate) struct Timings {
    slot_nanos: u64,
    /// The slot of the newest sample.
    slot: u64,
    /// Sorted by key.
    series: Vec<Series>,
}

impl Timings {
    pub(crate) fn new(info: &RunInfo) -> Self {
        Self {
            slot_nanos: window_nanos(info).max(WINDOW_NANOS) / SLOTS,
            slot: 0,
            series: Vec::new(),
        }
    }

    /// Takes the sample of the time `now`. Rows that name nothing are left out.
    pub(crate) fn push(&mut self, topology: &TopologyIndex, sample: &Sample, now: u64) {
        let rows = sample.timings.iter().take(MOST_TIMINGS);
        let mut rows = Vec::from_iter(rows.filter_map(|row| Some((key_of(topology, row)?, row))));
        rows.sort_by_key(|(key, _)| *key);
        let slot = now / self.slot_nanos;
        let begins_slot = std::mem::replace(&mut self.slot, slot) < slot;
        let mut known = std::mem::take(&mut self.series).into_iter().peekable();
        self.series.reserve_exact(rows.len());
        for rows in rows.chunk_by(|one, other| one.0 == other.0) {
            let key = rows[0].0;
            while known.next_if(|series| series.key < key).is_some() {}
            let series = known.next_if(|series| series.key == key);
            let series = (self.series).push_mut(series.unwrap_or_else(|| Series::new(key)));
            let has_changed = match rows {
                [(_, row)] => series.set(row.ended.as_ref(), row.open.as_ref()),
                _ => series.set(
                    sum(key.0, rows.iter().map(|(_, row)| &row.ended)).as_ref(),
                    sum(key.0, rows.iter().map(|(_, row)| &row.open)).as_ref(),
                ),
            };
            let has_moved = begins_slot && series.begin_slot(slot);
            if let Some(recorded) = &sample.slow_figures {
                series.recent = recorded_figures(&recorded.timings, key);
            } else if has_changed || has_moved {
                series.recent = series.figures(series.start.as_deref());
            }
        }
    }

    /// Positions keep their order, so the series stay sorted.
    pub(super) fn renumber(&mut self, renumbering: &Renumbering) {
        self.series.retain_mut(|series| {
            let (kind, old) = (series.key.0, series.key.1 as usize);
            let new = match kind {
                Kind::EndToEnd => Some(old),
                Kind::QueueWait => renumbering.link(old.into()).map(usize::from),
                _ => renumbering.operator(old.into()).map(usize::from),
            };
            new.map(|new| series.key.1 = new as u32).is_some()
        });
    }

    /// The figures of the recent window, as a run file keeps them.
    pub(crate) fn recent(&self) -> Vec<RecentTiming> {
        let recent = |series: &Series| {
            Some(RecentTiming {
                kind: series.key.0.into(),
                position: series.key.1,
                figures: series.recent?.to_proto(),
            })
        };
        self.series.iter().filter_map(recent).collect()
    }
}

impl Series {
    fn new(key: Key) -> Self {
        Self {
            key,
            ended: None,
            open: None,
            checkpoints: VecDeque::new(),
            start: None,
            recent: None,
        }
    }

    /// Returns whether anything has changed.
    fn set(
        &mut self,
        ended: Option<&proto::Distribution>,
        open: Option<&proto::Distribution>,
    ) -> bool {
        let changed = [self.ended.as_deref() != ended, self.open.as_ref() != open];
        if changed[0] {
            self.ended = ended.cloned().map(Arc::new);
        }
        self.open = open.cloned();
        changed.contains(&true)
    }

    /// Keeps the newest sample as the first of `slot`. Returns whether the window's start has moved.
    fn begin_slot(&mut self, slot: u64) -> bool {
        let mut has_moved = false;
        while let Some((_, ended)) =
            (self.checkpoints).pop_front_if(|(of, _)| *of + SLOTS <= slot + 1)
        {
            (self.start, has_moved) = (Some(ended), true);
        }
        let newest = (self.checkpoints.back().map(|(_, ended)| ended)).or(self.start.as_ref());
        if let Some(ended) = &self.ended
            && newest.is_none_or(|newest| !Arc::ptr_eq(newest, ended))
        {
            self.checkpoints.push_back((slot, ended.clone()));
        }
        has_moved
    }

    fn figures(&self, start: Option<&proto::Distribution>) -> Option<Latency> {
        let open = Distribution::read(self.key.0, self.open.as_ref());
        Distribution::between(self.key.0, start, self.ended.as_deref()).summarize(&open)
    }
}

fn key_of(topology: &TopologyIndex, row: &proto::Timing) -> Option<Key> {
    let position = match row.kind() {
        Kind::Unspecified => None,
        Kind::EndToEnd => Some(0),
        Kind::QueueWait => (topology.link_of(row.position)).map(|link| link.index() as u32),
        _ => Some(row.position).filter(|&row| (row as usize) < topology.operators.len()),
    };
    Some((row.kind(), position?))
}

fn sum<'a>(
    kind: Kind,
    parts: impl Iterator<Item = &'a Option<proto::Distribution>>,
) -> Option<proto::Distribution> {
    let mut sum = Distribution::new(kind);
    parts.for_each(|part| sum.add(&Distribution::read(kind, part.as_ref())));
    sum.to_proto()
}

/// A time that cannot have been measured is left out.
fn recorded_figures(recorded: &[RecentTiming], (kind, position): Key) -> Option<Latency> {
    let found =
        recorded.binary_search_by_key(&(kind.into(), position), |row| (row.kind, row.position));
    let figures = recorded[found.ok()?].figures?;
    let plausible =
        |time: Option<f64>| time.filter(|&time| time == 0.0 || (1e-30..1e6).contains(&time));
    Some(Latency {
        count: figures.count,
        mean_seconds: plausible(figures.mean_seconds),
        p50_seconds: plausible(figures.p50_seconds),
        p90_seconds: plausible(figures.p90_seconds),
        p99_seconds: plausible(figures.p99_seconds),
        longest_seconds: plausible(figures.longest_seconds),
    })
}

impl View<'_> {
    pub(super) fn add_timings(&self, status: &mut Status) {
        let mut lives = Vec::new();
        // Kinds come in the order of their numbers.
        for series in &self.timings.series {
            let figures = match self.whole_run {
                true => series.figures(None),
                false => series.recent,
            };
            let Some(figures) = figures else { continue };
            let (kind, position) = (series.key.0, series.key.1 as usize);
            match kind {
                Kind::Unspecified => {}
                Kind::EndToEnd => status.run.latency = Some(figures),
                Kind::QueueWait => {
                    // Channels between processes are not timed, and the rest cannot speak for them.
                    let link = &self.topology.links.raw[position];
                    if link.sees_senders && link.sees_receivers && link.sees_queue {
                        status.links[position].queue_wait = Some(Box::new(figures));
                    }
                }
                // With several records under way at once, the time between two takes is no record's.
                Kind::Record if status.operators[position].slots.is_some() => {}
                Kind::Record => status.operators[position].record_time = Some(Box::new(figures)),
                Kind::Life if series.ended.as_ref().is_none_or(|all| all.count < REQUESTS) => {}
                Kind::Life => lives.push((position, figures)),
                Kind::TimerBatch if !self.sees_timeouts(position.into(), status) => {}
                Kind::TimerBatch => {
                    status.operators[position].timer_batches = Some(Box::new(TimerBatches {
                        count: figures.count,
                        share: 1.0,
                        held_seconds: figures.mean_seconds.unwrap_or(0.0),
                    }));
                }
                Kind::FullBatch => {
                    if let Some(batches) = &mut status.operators[position].timer_batches {
                        let by_timer = batches.count as f64;
                        batches.share =
                            share(by_timer, by_timer + figures.count as f64).unwrap_or(0.0);
                    }
                }
            }
        }
        for (position, figures) in lives {
            if self.has_a_worker_per_request(position.into(), &status.operators[position]) {
                status.operators[position].record_time = Some(Box::new(figures));
            }
        }
        for series in &self.timings.series {
            if let (Kind::QueueWait, link) = series.key {
                let target = self.topology.graph.links[link as usize].target;
                if status.operators[target].record_time.is_none() {
                    status.operators[target].record_time =
                        self.mean_record_time(target, &status.operators[target]);
                }
            }
        }
        if !self.timings.series.is_empty() {
            for (position, row) in status.operators.iter_mut().enumerate() {
                if row.slots.is_some() && row.record_time.is_none() {
                    row.record_time = self.mean_record_time(position.into(), row);
                }
            }
        }
    }

    /// Whether an operator's wait for input that ends without a message has timed out. It may also have ended
    /// for another input or for work in a slot, and a stream is polled without bringing anything.
    fn sees_timeouts(&self, operator: OperatorId, status: &Status) -> bool {
        let inputs = &self.topology.operators[operator].inputs;
        status.operators[operator].slots.is_none()
            && matches!(inputs[..], [only] if !self.topology.links[only].wrapped)
    }

    /// Whether each of an operator's workers lives for one record.
    fn has_a_worker_per_request(&self, operator: OperatorId, row: &OperatorStatus) -> bool {
        let starts = self.period.to.operators[operator].starts;
        let is_idle =
            row.records_in == Some(0) && !self.topology.operators[operator].inputs.is_empty();
        !is_idle
            && row.records_in.unwrap_or(0) <= starts
            && row.records_out.unwrap_or(0) <= starts.saturating_mul(RECORDS_PER_REQUEST)
    }

    /// For workers whose takes are not timed: their time at work, or that of their slots, over the
    /// messages that they took, or at a source over the records that they made.
    fn mean_record_time(&self, operator: OperatorId, row: &OperatorStatus) -> Option<Box<Latency>> {
        let taken = |counters: &Counters| {
            let inputs = self.topology.operators[operator].inputs.iter();
            let taken = inputs.filter_map(|&link| Some(counters.links.get(link)?.taken_messages));
            let made = || Some(counters.operators.get(operator)?.records_out);
            taken.reduce(u64::saturating_add).or_else(made).unwrap_or(0)
        };
        let messages = taken(self.period.to).saturating_sub(taken(self.period.from));
        let times = self.period.operator(operator);
        let at_work = seconds(match &row.slots {
            Some(slots) => slots.utilization? * f64::from(slots.limit) * self.period.nanos(),
            None => times.busy + times.awaiting,
        });
        (messages > 0 && at_work > 0.0).then(|| {
            Box::new(Latency {
                mean_seconds: Some(at_work / messages as f64),
                ..Latency::default()
            })
        })
    }
}
