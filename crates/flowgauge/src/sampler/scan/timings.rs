//! The timings of a sample: queue waits, times per record, and the latencies of stamped records.
//!
//! The durations that the hooks have timed since the last scan go into one distribution for each link,
//! operator and kind. Where nothing was timed, no distribution is touched.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use flowgauge_probe::{ChannelCell, SharedHistogram};
use flowgauge_proto::{Sample, Timing, TimingKind as Kind, Topology};
use flowgauge_status::input::{Distribution, Dormant, MOST_TIMINGS};

use super::Scan;
use super::suspension::Suspensions;
use crate::sampler::{OperatorCore, RunCore};
use crate::types::limits::{TIMED_CHANNELS, TIMED_LIVES, TIMED_MESSAGES};

/// One row of the sample, with the distribution behind it.
struct Series {
    row: usize,
    /// `None` while the row is dormant.
    ended: Option<Box<Distribution>>,
}

struct TimedChannel {
    position: u32,
    /// Its messages at the last scan.
    sent: u64,
}

#[derive(Default)]
pub(super) struct TimingScanner {
    channels: usize,
    /// By link: its channels among the first [`TIMED_CHANNELS`].
    links: BTreeMap<u32, Vec<TimedChannel>>,
    /// Those of these links whose waits are not shown.
    given_up: HashSet<u32>,
    series: BTreeMap<(Kind, u32), Series>,
    /// How many timed channels carried a message before the last scan.
    active: u64,
    /// The run's clock at the last scan.
    scanned_at: u64,
}

impl TimingScanner {
    pub(super) fn extend(&mut self, new: &Topology, sample: &mut Sample) {
        for (position, channel) in (self.channels..).zip(&new.channels) {
            let is_remote = channel.sender_remote || channel.receiver_remote;
            if position < TIMED_CHANNELS {
                let position = position as u32;
                let timed = TimedChannel { position, sent: 0 };
                self.links
                    .entry(channel.link)
                    .or_default()
                    .extend((!is_remote).then_some(timed));
            } else {
                // A part of a link cannot speak for all of it.
                self.give_up(channel.link, sample);
            }
        }
        self.channels += new.channels.len();
    }

    /// Leaves a link's queue waits out of the samples, the earlier ones too.
    pub(super) fn give_up(&mut self, link: u32, sample: &mut Sample) {
        if let Some(channels) = self.links.get(&link)
            && self.given_up.insert(link)
            && let Some(first) = channels.first()
            && let Some(series) = self.series.get(&(Kind::QueueWait, first.position))
        {
            let row = &mut sample.timings[series.row];
            (row.ended, row.open) = (None, None);
        }
    }

    pub(super) fn set_dormant(&mut self, dormant: &Dormant) {
        for series in self.series.values_mut() {
            series
                .ended
                .take_if(|_| dormant.timings.contains(series.row as u32));
        }
    }

    /// The channels' rows must be up to date.
    pub(super) fn scan(
        &mut self,
        run: &RunCore,
        scan: Scan<'_>,
        operators: &[Arc<OperatorCore>],
        suspensions: &Suspensions,
        sample: &mut Sample,
    ) {
        let since = std::mem::replace(&mut self.scanned_at, scan.now);
        let mut rows = Rows {
            series: &mut self.series,
            timings: &mut sample.timings,
            // A histogram cannot say which of its durations ran through a suspension, so all that may have
            // are left out.
            is_true: &|nanos| !suspensions.may_be_within(nanos, since),
        };
        rows.drain(Kind::EndToEnd, 0, &run.latencies);

        let budget = TIMED_MESSAGES / std::mem::take(&mut self.active).max(1);
        let mut waits = Vec::new();
        for (link, channels) in &mut self.links {
            let is_awake =
                |channel: &TimedChannel| !scan.dormant.channels.contains(channel.position);
            if !channels.iter().any(is_awake) {
                continue;
            }
            waits.clear();
            for channel in channels.iter_mut().filter(|channel| is_awake(channel)) {
                let Some(cell) = run.channels.get(channel.position) else {
                    continue;
                };
                let sent = sample.channels[channel.position as usize].sent_messages;
                let new = sent.saturating_sub(std::mem::replace(&mut channel.sent, sent));
                self.active += u64::from(new > 0);
                collect(cell, new, budget, |sent_at, taken_at, weight| {
                    let until = taken_at.unwrap_or(scan.now);
                    let nanos = until.saturating_sub(sent_at);
                    let nanos = nanos - suspensions.within(nanos, until);
                    waits.push((nanos, weight, taken_at.is_none()));
                });
            }
            if let Some(first) = channels.first().filter(|_| !self.given_up.contains(link)) {
                rows.add_waits(first.position, &waits);
            }
        }

        for position in scan.dormant.operators.others(operators.len()) {
            let (timings, position) = (&operators[position].timings, position as u32);
            rows.drain(Kind::Record, position, &timings.records);
            if let Some(lives) = timings.lives.read() {
                let ended = rows.drain(Kind::Life, position, lives);
                timings.lives.set_stride(ended / TIMED_LIVES);
            }
            rows.drain(Kind::TimerBatch, position, &timings.timer_batches);
            rows.drain(Kind::FullBatch, position, &timings.full_batches);
        }
    }
}

/// Visits a channel's waits, and has it time at most `budget` of the next `messages`.
fn collect(
    cell: &ChannelCell,
    messages: u64,
    budget: u64,
    mut visit: impl FnMut(u64, Option<u64>, u64),
) {
    let Some(timer) = cell.timer() else { return };
    timer.collect(cell, |wait| visit(wait.sent_at, wait.taken_at, wait.weight));
    let wanted = budget.min(timer.room() * 2 / 3).max(1);
    timer.set_stride(cell, messages.div_ceil(wanted));
}

struct Rows<'a> {
    series: &'a mut BTreeMap<(Kind, u32), Series>,
    timings: &'a mut Vec<Timing>,
    is_true: &'a dyn Fn(u64) -> bool,
}

impl Rows<'_> {
    /// The distribution and the row of a key, which are added if there is room.
    fn entry(&mut self, kind: Kind, position: u32) -> Option<(&mut Distribution, &mut Timing)> {
        // The links and the run always find room.
        let is_full = self.timings.len() >= MOST_TIMINGS - TIMED_CHANNELS - 1
            && !matches!(kind, Kind::QueueWait | Kind::EndToEnd);
        if is_full && !self.series.contains_key(&(kind, position)) {
            return None;
        }
        let series = self.series.entry((kind, position)).or_insert_with(|| {
            self.timings.push(Timing {
                kind: kind.into(),
                position,
                ..Timing::default()
            });
            Series {
                row: self.timings.len() - 1,
                ended: None,
            }
        });
        let row = &mut self.timings[series.row];
        let read = || Box::new(Distribution::read(kind, row.ended.as_ref()));
        Some((series.ended.get_or_insert_with(read), row))
    }

    /// Returns how many durations the new ones stand for.
    #[inline]
    fn drain<const BITS: u32>(
        &mut self,
        kind: Kind,
        position: u32,
        from: &SharedHistogram<BITS>,
    ) -> u64 {
        let (is_true, mut weight) = (self.is_true, 0);
        if from.is_dirty()
            && let Some((ended, row)) = self.entry(kind, position)
        {
            from.drain(|each| {
                weight += each.weight;
                if is_true(each.nanos) {
                    ended.record(each.nanos, each.count, each.weight);
                }
            });
            row.ended = ended.to_proto();
        }
        weight
    }

    /// Each of `waits` is a length, a weight, and whether it is still open.
    fn add_waits(&mut self, channel: u32, waits: &[(u64, u64, bool)]) {
        if waits.is_empty() && !self.series.contains_key(&(Kind::QueueWait, channel)) {
            return;
        }
        let Some((ended, row)) = self.entry(Kind::QueueWait, channel) else {
            return;
        };
        let (mut open, mut has_grown) = (None, false);
        for &(nanos, weight, is_open) in waits {
            has_grown |= !is_open;
            let into = match is_open {
                true => open.get_or_insert_with(|| Distribution::new(Kind::QueueWait)),
                false => &mut *ended,
            };
            into.record(nanos, 1, weight);
        }
        row.open = open.and_then(|open| open.to_proto());
        if has_grown {
            row.ended = ended.to_proto();
        }
    }
}
