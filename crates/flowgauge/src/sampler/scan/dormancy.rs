//! Decides which rows are dormant: those that ended before the recent window, once there are many.
//!
//! A dormant row stays in the sample as it is, and is not read. A change of the dormant rows takes time for
//! every row of the run, so rows fall dormant in batches, and those that woke stay awake for a while.

use std::collections::HashSet;
use std::sync::Arc;

use flowgauge_probe::{List, TouchedRows};
use flowgauge_proto::{RunInfo, Sample, State, TimingKind, Topology};
use flowgauge_status::input::{Dormant, RowSet, rows, window_nanos};

use super::channels::ChannelScanner;
use super::workers::WorkerScanner;
use crate::sampler::registry::is_end;

/// A run with fewer ended rows than this costs little, and its live status lists everything.
const FIRST_BATCH: usize = 1024;
const LATER_BATCH: usize = 64;
/// So many of the newest ended operators stay awake, for a viewer to see.
const OPERATORS_LISTED: usize = 16;

/// Times here are in tenths of a second since the run began, so that one for each row takes little room.
type Tenths = u32;
const TENTH_NANOS: u64 = 100_000_000;
const BETWEEN_COUNTS: Tenths = 5;
/// The most that rows stay awake after a wake. The time doubles up to this with each wake.
const LONGEST_GRACE: Tenths = 640;

const LISTS: [List; 3] = [List::Operators, List::Workers, List::Channels];

/// What is known of a run before a sample is taken.
#[derive(Clone, Copy)]
pub(super) struct Past<'a> {
    /// The last sample, with an empty row for each item that is `new` since.
    pub(super) last: &'a Sample,
    pub(super) new: &'a Topology,
    pub(super) workers: &'a WorkerScanner,
    pub(super) channels: &'a ChannelScanner,
}

pub(super) struct Dormancy {
    pub(super) rows: Arc<Dormant>,
    /// By list and row: when it may fall dormant, or 0 if it has not been seen to have ended. A list is only
    /// as long as needed.
    rests_at: [Vec<Tenths>; 3],
    /// The most that a window can last.
    window: Tenths,
    grace: Tenths,
    next_count: Tenths,
    /// How many rows had ended at the last count.
    counted: usize,
}

fn tenths(nanos: u64) -> Tenths {
    (nanos / TENTH_NANOS) as Tenths
}

fn set_of(dormant: &Dormant, list: List) -> &RowSet {
    match list {
        List::Operators => &dormant.operators,
        List::Workers => &dormant.workers,
        List::Channels => &dormant.channels,
    }
}

impl Dormancy {
    pub(super) fn new(info: &RunInfo) -> Self {
        Self {
            rows: Arc::default(),
            rests_at: Default::default(),
            window: tenths(window_nanos(info) * 3 / 2) + 2,
            grace: 0,
            next_count: 0,
            counted: 0,
        }
    }

    /// The dormant rows of the sample that begins after `elapsed_nanos`, if they change. About `ended` rows
    /// of the `last` sample had ended and were awake.
    pub(super) fn update(
        &mut self,
        touched: &TouchedRows,
        past: Past<'_>,
        ended: usize,
        elapsed_nanos: u64,
    ) -> Option<Dormant> {
        let touched = LISTS.map(|list| {
            let mut rows = Vec::new();
            touched.drain(list, |row| rows.push(row));
            rows
        });
        for (rows, times) in touched.iter().zip(&mut self.rests_at) {
            let known = rows.partition_point(|&row| (row as usize) < times.len());
            rows[..known]
                .iter()
                .for_each(|&row| times[row as usize] = 0);
        }
        let now = tenths(elapsed_nanos);
        (self.wake(&touched, past, now)).or_else(|| self.rest(&touched, past, ended, now))
    }

    /// With one worker wake all of its operator's, and with one channel all of its link's, since more are
    /// likely to follow.
    fn wake(&mut self, touched: &[Vec<u32>; 3], past: Past<'_>, now: Tenths) -> Option<Dormant> {
        if self.rows.is_empty() {
            return None;
        }
        // By list: the operators that wake, those whose workers do, and the links whose channels do.
        let mut woken = LISTS.map(|list| {
            let rows = touched[list as usize]
                .iter()
                .filter(|&&row| set_of(&self.rows, list).contains(row));
            HashSet::<u32>::from_iter(rows.map(|&row| past.owner(list, row)))
        });
        let ([operators, with_workers, links], new) = (&mut woken, past.new);
        let links = links
            .iter()
            .copied()
            .chain(new.channels.iter().map(|channel| channel.link));
        let in_use = (links.flat_map(|link| past.channels.ends_of(link)))
            .chain(new.links.iter().flat_map(|link| [link.source, link.target]))
            .chain(new.workers.iter().map(|worker| worker.operator))
            .chain(with_workers.iter().copied());
        operators.extend(in_use.filter(|&operator| self.rows.operators.contains(operator)));
        if woken.iter().all(HashSet::is_empty) {
            return None;
        }
        self.next_count = now + self.grace;
        self.grace = (2 * self.grace).clamp(2 * BETWEEN_COUNTS, LONGEST_GRACE);
        let left = LISTS.map(|list| {
            let stays = |&row: &u32| !woken[list as usize].contains(&past.owner(list, row));
            set_of(&self.rows, list).iter().filter(stays).collect()
        });
        Some(past.with_timings(left, self.rows.since))
    }

    fn rest(
        &mut self,
        touched: &[Vec<u32>; 3],
        past: Past<'_>,
        ended: usize,
        now: Tenths,
    ) -> Option<Dormant> {
        let batch = if self.rows.since == 0 {
            FIRST_BATCH
        } else {
            LATER_BATCH
        };
        if ended < batch || now < self.next_count {
            return None;
        }
        self.next_count = now + BETWEEN_COUNTS;
        let mut more = self.long_ended(touched, past, now);
        // Reading them must by now have cost about as much as the change will. Once no more are ending, a
        // wait would not make the batch larger.
        let weight = if std::mem::replace(&mut self.counted, ended) == ended {
            32
        } else {
            2
        };
        let count: usize = more.iter().map(Vec::len).sum();
        let spent = (weight * count as u64).saturating_mul(past.last.sequence - self.rows.since);
        (count >= batch && spent >= rows(past.last).iter().sum::<usize>() as u64).then(|| {
            let sets = LISTS.map(|list| {
                let rows = &mut more[list as usize];
                rows.extend(set_of(&self.rows, list).iter());
                rows.sort();
                rows.iter().copied().collect()
            });
            past.with_timings(sets, past.last.sequence)
        })
    }

    /// By list: the rows that are awake, and had ended before any window that ends `now` began.
    fn long_ended(
        &mut self,
        touched: &[Vec<u32>; 3],
        past: Past<'_>,
        now: Tenths,
    ) -> [Vec<u32>; 3] {
        let sample = past.last;
        for (times, length) in self.rests_at.iter_mut().zip(rows(sample)) {
            super::grow(times, length - times.len());
        }
        let mut may_rest = |list: List, row: usize, had_ended: bool| {
            let has_ended =
                had_ended && touched[list as usize].binary_search(&(row as u32)).is_err();
            let time = &mut self.rests_at[list as usize][row];
            *time = match *time {
                _ if !has_ended => 0,
                0 => tenths(sample.elapsed_nanos) + self.window,
                known => known,
            };
            has_ended && *time <= now
        };
        let (mut in_use, [mut operators, mut workers, mut channels]) =
            (HashSet::new(), <[Vec<u32>; 3]>::default());
        for position in self.rows.workers.others(sample.workers.len()) {
            let row = &sample.workers[position];
            match may_rest(List::Workers, position, is_end(row.state()) && !row.stale) {
                true => workers.push(position as u32),
                false => _ = in_use.insert(past.workers.operators[position]),
            }
        }
        in_use.extend(
            past.new
                .links
                .iter()
                .flat_map(|link| [link.source, link.target]),
        );
        let mut last_link = None;
        for position in self.rows.channels.others(sample.channels.len()) {
            let (row, link) = (
                &sample.channels[position],
                past.channels.link_of(position as u32),
            );
            let is_closed = row.sender_closed && row.receiver_closed && !row.stale;
            let is_waited_on = row.blocked_senders > 0 || row.starved_receivers > 0;
            if may_rest(List::Channels, position, is_closed && !is_waited_on) {
                channels.push(position as u32);
            } else if last_link.replace(link) != Some(link) {
                in_use.extend(past.channels.ends_of(link));
            }
        }
        for position in self.rows.operators.others(sample.operators.len()) {
            let (row, operator) = (&sample.operators[position], position as u32);
            let has_ended = match row.state() {
                State::Unspecified => past.workers.ends_with_its_workers(operator),
                state => is_end(state),
            };
            let has_ended = has_ended && row.slots.is_none_or(|slots| slots.in_use == 0);
            if may_rest(List::Operators, position, has_ended) && !in_use.contains(&operator) {
                operators.push(operator);
            }
        }
        operators.truncate(operators.len().saturating_sub(OPERATORS_LISTED));
        [operators, workers, channels]
    }
}

impl Past<'_> {
    /// The operator of a worker, or the link of a channel.
    fn owner(self, list: List, row: u32) -> u32 {
        match list {
            List::Operators => row,
            List::Workers => self.workers.operators[row as usize],
            List::Channels => self.channels.link_of(row),
        }
    }

    fn with_timings(self, [operators, workers, channels]: [RowSet; 3], since: u64) -> Dormant {
        let timings = (0..)
            .zip(&self.last.timings)
            .filter(|(_, row)| match row.kind() {
                TimingKind::EndToEnd => false,
                TimingKind::QueueWait => {
                    let ends = self.channels.ends_of(self.channels.link_of(row.position));
                    ends.into_iter().any(|end| operators.contains(end))
                }
                _ => operators.contains(row.position),
            });
        Dormant {
            since,
            timings: timings.map(|(position, _)| position).collect(),
            operators,
            workers,
            channels,
        }
    }
}
