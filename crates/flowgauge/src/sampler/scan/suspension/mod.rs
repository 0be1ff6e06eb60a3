//! Takes the time for which the process was suspended out of a sample. That time is nobody's work or wait.
//!
//! The hooks' clock cannot leave it out, because workers go on before the sampler has noticed. So the cells
//! keep it, and each sample subtracts it: from the run's time, from the state that each worker was in, and
//! from every wait that was open. Until a first suspension, none of this costs anything.

mod lengths;
mod totals;

use std::collections::HashMap;
use std::ops::Range;

use flowgauge_proto::Sample;

use self::lengths::{HiddenLengths, Kind};
use self::totals::{Total, states};
use super::Scan;

/// Suspensions whose moments are kept. Older ones are joined, as a debugger can make any number.
const MAX_GAPS: usize = 64;

#[derive(Default)]
pub(super) struct Suspensions {
    /// On the run's clock, the oldest first.
    gaps: Vec<Range<u64>>,
    /// The run's clock at the last scan, and how much of the gaps lay before it.
    scanned_at: u64,
    counted: u64,
    /// What is subtracted from each total.
    excess: HashMap<Total, u64>,
    /// By worker: suspended time that it has yet to report, because it reports late.
    unreported: HashMap<usize, u64>,
    /// The hooks' own figures at the last scan, while suspended time has yet to be found in them.
    before: Option<Sample>,
    histograms: HashMap<(usize, Kind), HiddenLengths>,
    /// By channel with a blocked wait across a suspension: the longest wait shown, and the time suspended.
    longest_blocked: HashMap<usize, (u64, u64)>,
}

impl Suspensions {
    pub(super) fn add(&mut self, gap: Range<u64>) {
        if self.gaps.len() == MAX_GAPS {
            let oldest = self.gaps.remove(0);
            self.gaps[0].start -= oldest.end - oldest.start;
        }
        self.gaps.push(gap);
    }

    /// The suspended time in the `length` before `end`.
    pub(super) fn within(&self, length: u64, end: u64) -> u64 {
        let start = end.saturating_sub(length);
        self.gaps
            .iter()
            .map(|gap| gap.end.min(end).saturating_sub(gap.start.max(start)))
            .sum()
    }

    /// The time from `start` to `end` in which the process was not suspended.
    pub(super) fn elapsed(&self, start: u64, end: u64) -> u64 {
        let length = end.saturating_sub(start);
        length - self.within(length, end)
    }

    /// Whether a duration of `length` that ended after `since` may have a suspension in it.
    pub(super) fn may_be_within(&self, length: u64, since: u64) -> bool {
        self.gaps.iter().any(|gap| {
            // The suspension's length is an estimate.
            let least = (gap.end.max(since) - gap.start).saturating_sub((gap.end - gap.start) / 8);
            length >= least
        })
    }

    /// Puts the hooks' own figures back, from which the scan at `now` goes on.
    pub(super) fn restore(&mut self, sample: &mut Sample, now: u64) {
        for (total, excess) in &self.excess {
            if let Some(total) = total.of(sample) {
                *total += excess;
            }
        }
        for (&(operator, kind), hidden) in &self.histograms {
            hidden.restore(kind.of(&mut sample.operators[operator]));
        }
        if self.within(now, now) > self.counted || !self.unreported.is_empty() {
            self.before = Some(sample.clone());
        }
    }

    /// `operators` has the position of each worker's operator.
    pub(super) fn apply(&mut self, sample: &mut Sample, operators: &[u32], scan: Scan<'_>) {
        let now = scan.now;
        let passed = now.saturating_sub(std::mem::replace(&mut self.scanned_at, now));
        if self.gaps.is_empty() {
            return;
        }
        let new = self.within(now, now).saturating_sub(self.counted);
        self.counted += new;
        if let Some(mut before) = self.before.take() {
            self.find_in_workers(&mut before, sample, operators, new);
            if new > 0 {
                self.find_in_waits(&mut before, sample, new, passed);
            }
        }
        for (total, excess) in &self.excess {
            if let Some(total) = total.of(sample) {
                *total = total.saturating_sub(*excess);
            }
        }
        for (&(operator, kind), hidden) in &mut self.histograms {
            hidden.apply(kind.of(&mut sample.operators[operator]));
        }
        for (&channel, (shown, suspended)) in &mut self.longest_blocked {
            let longest = &mut sample.channels[channel].longest_blocked_nanos;
            *shown = longest.saturating_sub(*suspended).max(*shown);
            *longest = *shown;
        }
        self.shorten_ages(sample, scan);
    }

    /// A worker was suspended in the state whose time has grown the most.
    fn find_in_workers(
        &mut self,
        before: &mut Sample,
        sample: &mut Sample,
        operators: &[u32],
        new: u64,
    ) {
        let mut lanes = HashMap::new();
        for (worker, &operator) in operators.iter().enumerate() {
            let suspended = self.unreported.remove(&worker).unwrap_or(0) + new;
            if suspended == 0 {
                continue;
            }
            let grown = (0..states(&mut Default::default()).len())
                .map(|state| (growth(Total::State(worker, state), before, sample), state));
            let (grown, state) = grown.max().unwrap_or_default();
            let row = &sample.workers[worker];
            if row.stale || row.late_nanos >= suspended / 2 && grown < suspended {
                self.unreported.insert(worker, suspended);
            } else if grown >= suspended / 2 {
                *self.excess.entry(Total::State(worker, state)).or_default() +=
                    suspended.min(grown);
                lanes.extend(row.lane.map(|lane| (lane as usize, suspended)));
                let kind = match state {
                    0 | 1 => Kind::Steps,
                    2..=4 => Kind::StarvedWaits,
                    5 => Kind::BlockedWaits,
                    _ => continue,
                };
                let operator = operator as usize;
                let first = || HiddenLengths::new(kind.of(&mut before.operators[operator]).clone());
                self.histograms
                    .entry((operator, kind))
                    .or_insert_with(first)
                    .expect(suspended);
            }
        }
        for (lane, suspended) in lanes {
            let grown = growth(Total::InputWait(lane), before, sample);
            if grown >= suspended / 2 {
                *self.excess.entry(Total::InputWait(lane)).or_default() += suspended.min(grown);
            }
        }
    }

    /// A sum of waits has grown by the suspension once for each wait that was open.
    fn find_in_waits(
        &mut self,
        before: &mut Sample,
        sample: &mut Sample,
        suspended: u64,
        passed: u64,
    ) {
        for total in Total::sums_of_waits(sample) {
            let grown = growth(total, before, sample);
            let waits = ((grown + suspended / 2) / suspended).min(grown.div_ceil(passed.max(1)));
            if waits == 0 {
                continue;
            }
            *self.excess.entry(total).or_default() += grown.min(waits * suspended);
            if let Total::ChannelBlocked(channel) = total {
                let first = (before.channels[channel].longest_blocked_nanos, 0);
                self.longest_blocked.entry(channel).or_insert(first).1 += suspended;
            }
        }
    }

    fn shorten_ages(&self, sample: &mut Sample, scan: Scan<'_>) {
        let now = scan.now;
        for position in scan.dormant.workers.others(sample.workers.len()) {
            let row = &mut sample.workers[position];
            let until = now.saturating_sub(row.late_nanos);
            row.late_nanos -= self.within(row.late_nanos, now);
            if !row.stale {
                row.activity_nanos -= self.within(row.activity_nanos, until);
                row.step_nanos = row.step_nanos.map(|step| step - self.within(step, until));
            }
        }
        for hold in &mut sample.holds {
            hold.age_nanos -= self.within(hold.age_nanos, now);
        }
    }
}

fn growth(total: Total, before: &mut Sample, after: &mut Sample) -> u64 {
    let value = |sample| total.of(sample).map_or(0, |value| *value);
    value(after).saturating_sub(value(before))
}
