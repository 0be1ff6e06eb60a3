//! Whether a queue, or an operator's number of workers, keeps growing.
//!
//! A queue at 95% load wanders far, and a queue that a timer empties rises most of the time. So growth
//! counts only if it is too steady or too large to be chance, goes on now, and follows no large fall.
//! The levels of the last few seconds are all that is used, so a replay from the middle agrees.

use std::{collections::VecDeque, sync::Arc};

use flowgauge_proto::RunInfo;

use super::{
    aggregate::Aggregate,
    history::{Period, row_of, row_or_zero},
    index::TopologyIndex,
    replace::carry_items,
};
use crate::model::{ByLink, ByOperator, LinkId, OperatorId, Renumbering, Unit, seconds};

/// Levels are taken from the first sample in each slot of this length on the run's clock.
const SLOT_NANOS: u64 = 250_000_000;
/// For how long levels are kept. A queue that is emptied every 4 s is seen to fall within this time.
const HORIZON_NANOS: u64 = 5_000_000_000;
/// The numbers of slots over which growth is tested. Fast growth passes the first test within a
/// second, and slow growth needs the longest.
const TESTED_SLOTS: [usize; 4] = [4, 8, 12, usize::MAX];
/// Less growth than this many messages or workers says nothing. With 4, a queue at 95% load and one
/// arrival a second would have a trend in 4% of its updates, and with 6 it has one in 1%.
const LEAST_GROWTH: f64 = 6.0;
/// The least share of the arrivals that must stay. Slower growth can come from the samples drifting
/// against a timer that empties the queue.
const LEAST_KEPT_SHARE: f64 = 0.015;
/// Growth of this many standard deviations of random arrivals and departures is not chance.
const BEYOND_CHANCE: f64 = 4.5;
/// Growth of this many of its own standard errors is spread over its time, and is not one burst.
const NO_BURST: f64 = 3.2;

/// The levels at one sample. A list is shared with the sample before if nothing has changed.
#[derive(Debug, Default)]
struct Levels {
    at: u64,
    queued: Arc<[u64]>,
    workers: Arc<[u64]>,
}

/// Lasting growth per second, as of the newest slot of the live run.
#[derive(Debug)]
pub(crate) struct Trends {
    horizon: u64,
    /// Oldest first, and never empty.
    levels: VecDeque<Levels>,
    backlogs: ByLink<f64>,
    workers: ByOperator<f64>,
}

impl Trends {
    pub(crate) fn new(info: &RunInfo) -> Self {
        Self {
            // However rare the samples are, three fit.
            horizon: HORIZON_NANOS.max((info.interval_nanos / 2).saturating_mul(5)),
            levels: VecDeque::from([Levels::default()]),
            backlogs: ByLink::new(),
            workers: ByOperator::new(),
        }
    }

    /// The age of the oldest sample on which a trend can depend.
    pub(crate) fn reach(&self) -> u64 {
        self.horizon.saturating_add(2 * SLOT_NANOS)
    }

    pub(crate) fn backlog(&self, link: LinkId) -> f64 {
        row_or_zero(&self.backlogs, link)
    }

    pub(crate) fn workers(&self, operator: OperatorId) -> f64 {
        row_or_zero(&self.workers, operator)
    }

    /// An operator's live workers in the newest slot of the live run.
    pub(crate) fn last_workers(&self, operator: OperatorId) -> u64 {
        (self.levels.back()).map_or(0, |last| row_of(&last.workers, operator.index()))
    }

    pub(super) fn renumber(&mut self, renumbering: &Renumbering) {
        let (operators, links) = (&renumbering.old_operators.raw, &renumbering.old_links.raw);
        for levels in &mut self.levels {
            levels.queued = carry_items(&mut levels.queued.to_vec(), links).into();
            levels.workers = carry_items(&mut levels.workers.to_vec(), operators).into();
        }
        self.backlogs = carry_items(&mut self.backlogs.raw, links).into();
        self.workers = carry_items(&mut self.workers.raw, operators).into();
    }

    /// Takes a live sample, whose recent window is `window`.
    pub(crate) fn push(
        &mut self,
        topology: &TopologyIndex,
        aggregate: &Aggregate,
        window: Period<'_>,
    ) {
        let (now, jumped_at) = (window.to, aggregate.missing.jumped_at);
        let last = self.levels.back().filter(|last| last.at >= jumped_at);
        if last.is_some_and(|last| last.at / SLOT_NANOS == now.at / SLOT_NANOS) {
            return;
        }
        let queued = now.links.iter().map(|link| link.queued);
        let workers = aggregate.operators.iter().map(|row| u64::from(row.live));
        self.levels.push_back(Levels {
            at: now.at,
            queued: shared(last.map(|last| &last.queued), queued),
            workers: shared(last.map(|last| &last.workers), workers),
        });
        // A sampler that is short of time takes samples far apart, and a trend still needs four.
        let fourth_newest = self.levels[self.levels.len().saturating_sub(4)].at;
        let is_sparse =
            now.at - self.levels[self.levels.len().saturating_sub(2)].at > self.horizon / 2;
        let oldest = now.at.saturating_sub(self.horizon);
        let oldest = if is_sparse { fourth_newest } else { oldest }.max(jumped_at);
        self.levels.retain(|levels| levels.at >= oldest);

        let (levels, mut points) = (&self.levels, Vec::new());
        let mut series =
            |list: fn(&Levels) -> &[u64], index: usize, item: f64, arrivals: Option<f64>| {
                let level = |levels: &Levels| row_of(list(levels), index);
                // Most levels are too low to have grown, or have not changed.
                let newest = levels.back().map_or(0, level);
                if (newest as f64) < LEAST_GROWTH * item
                    || levels.iter().all(|old| level(old) >= newest)
                {
                    return 0.0;
                }
                points.clear();
                points.extend(
                    levels
                        .iter()
                        .map(|old| (seconds(old.at as f64), level(old) as f64 / item)),
                );
                item * trend(&points, arrivals.unwrap_or(0.0))
            };
        self.backlogs.clear();
        self.backlogs
            .extend(now.links.iter_enumerated().map(|(link, totals)| {
                let credit = match topology.links[link].unit {
                    Some(Unit::Bytes) => totals.bytes,
                    Some(Unit::Records) => totals.records,
                    _ => totals.messages,
                };
                let per_message = (credit as f64 / totals.messages.max(1) as f64).max(1.0);
                let before = row_or_zero(&window.from.links, link).messages;
                let sent = window.rate(totals.messages, before);
                series(|levels| &levels.queued, link.index(), per_message, sent)
            }));
        self.workers.clear();
        self.workers
            .extend(now.operators.iter_enumerated().map(|(operator, totals)| {
                let before = row_or_zero(&window.from.operators, operator).starts;
                let started = window.rate(totals.starts, before);
                series(|levels| &levels.workers, operator.index(), 1.0, started)
            }));
    }
}

fn shared(last: Option<&Arc<[u64]>>, levels: impl Iterator<Item = u64> + Clone) -> Arc<[u64]> {
    match last {
        Some(last) if last.iter().copied().eq(levels.clone()) => last.clone(),
        _ => levels.collect(),
    }
}

/// A time in seconds, and a level in messages or workers.
type Point = (f64, f64);

/// The lasting growth per second in `points`, or 0. `arrivals` are per second too.
fn trend(points: &[Point], arrivals: f64) -> f64 {
    let last = |slots: usize| &points[points.len().saturating_sub(slots.saturating_add(1))..];
    let lowest = points
        .iter()
        .map(|point| point.1)
        .fold(f64::INFINITY, f64::min);
    let largest_fall = steps(points).map(|(_, rise)| -rise).fold(0.0, f64::max);
    let Some(newest) = points
        .last()
        .filter(|newest| largest_fall < (newest.1 - lowest) / 2.0)
    else {
        return 0.0;
    };
    // The level must still be rising: in the last second, or in the time that three more items take.
    let goes_on = |&slope: &f64| {
        let since = newest.0 - (3.0 / slope).max(0.9);
        let earlier = points
            .iter()
            .rfind(|point| point.0 <= since)
            .unwrap_or(&points[0]);
        newest.1 - earlier.1 >= slope * (newest.0 - earlier.0) / 3.0
    };
    let mut slopes = TESTED_SLOTS
        .iter()
        .filter_map(|&slots| significant_slope(last(slots), arrivals));
    slopes.find(goes_on).unwrap_or(0.0)
}

/// The time and the rise from each point to the next.
fn steps(points: &[Point]) -> impl Iterator<Item = (f64, f64)> {
    let pairs = points.windows(2);
    pairs.map(|pair| (pair[1].0 - pair[0].0, pair[1].1 - pair[0].1))
}

/// The mean growth per second, if it is neither chance nor one burst.
fn significant_slope(points: &[Point], arrivals: f64) -> Option<f64> {
    let [first, _, .., last] = points else {
        return None;
    };
    let (time, growth, count) = (
        last.0 - first.0,
        last.1 - first.1,
        (points.len() - 1) as f64,
    );
    let slope = growth / time;
    if time < 0.9 || growth < LEAST_GROWTH || slope < LEAST_KEPT_SHARE * arrivals {
        return None;
    }
    // Levels are whole numbers, which adds this much variance to each step. Unlike chance, that
    // rounding does not add up over the steps.
    const ROUNDING: f64 = 1.0 / 3.0;
    let squares: f64 = steps(points)
        .map(|(time, rise)| (rise - slope * time).powi(2))
        .sum();
    let variance = count * (squares / (count - 1.0) - ROUNDING).max(0.0) + ROUNDING;
    let steadiness = growth / variance.sqrt();
    // About Student's t for one chance in 3,000: 15 for four steps, 5.7 for eight, 4 for twenty.
    let is_steady = steadiness >= 3.7 + 100.0 / (count - 1.0).powi(2);
    let is_large = growth >= BEYOND_CHANCE * (2.0 * (arrivals * time).max(growth)).sqrt();
    (is_steady || is_large && steadiness >= NO_BURST).then_some(slope)
}
