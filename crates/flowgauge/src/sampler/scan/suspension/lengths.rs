//! Keeps the steps and waits that span a suspension out of an operator's histograms.
//!
//! A histogram knows a length only to a quarter, so the suspension cannot be subtracted from it.

use flowgauge_probe::{BUCKETS, Histogram};
use flowgauge_proto::{Lengths, OperatorSample};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Steps,
    BlockedWaits,
    StarvedWaits,
}

impl Kind {
    pub(super) fn of(self, row: &mut OperatorSample) -> &mut Option<Lengths> {
        match self {
            Self::Steps => &mut row.steps,
            Self::BlockedWaits => &mut row.blocked_waits,
            Self::StarvedWaits => &mut row.starved_waits,
        }
    }
}

pub(super) struct HiddenLengths {
    /// The histogram as the hooks have it.
    raw: Option<Lengths>,
    hidden: [u64; BUCKETS],
    /// How many lengths that span a suspension have yet to end, and the least that they can be.
    expected: u64,
    at_least: u64,
    longest: u64,
}

fn count(lengths: Option<&Lengths>, bucket: usize) -> u64 {
    let count = |lengths: &Lengths| {
        lengths
            .counts
            .get(bucket.checked_sub(lengths.first_bucket as usize)?)
            .copied()
    };
    lengths.and_then(count).unwrap_or(0)
}

impl HiddenLengths {
    /// `raw` is the histogram before the suspension.
    pub(super) fn new(raw: Option<Lengths>) -> Self {
        Self {
            longest: raw.as_ref().map_or(0, |raw| raw.longest_nanos),
            raw,
            hidden: [0; BUCKETS],
            expected: 0,
            at_least: 0,
        }
    }

    /// A worker was in a step or a wait of this histogram's during a suspension of `nanos`.
    pub(super) fn expect(&mut self, nanos: u64) {
        // The suspension's length is an estimate.
        let at_least = nanos - nanos / 8;
        self.at_least = if self.expected == 0 {
            at_least
        } else {
            self.at_least.min(at_least)
        };
        self.expected += 1;
    }

    pub(super) fn restore(&self, row: &mut Option<Lengths>) {
        row.clone_from(&self.raw);
    }

    pub(super) fn apply(&mut self, row: &mut Option<Lengths>) {
        for bucket in (Histogram::bucket_of(self.at_least)..BUCKETS).rev() {
            let new = count(row.as_ref(), bucket).saturating_sub(count(self.raw.as_ref(), bucket));
            self.hidden[bucket] += new.min(self.expected);
            self.expected = self.expected.saturating_sub(new);
        }
        self.raw.clone_from(row);
        let Some(lengths) = row else { return };
        let first = lengths.first_bucket as usize;
        for (count, hidden) in lengths.counts.iter_mut().zip(&self.hidden[first..]) {
            *count = count.saturating_sub(*hidden);
        }
        let Some(last) = lengths.counts.iter().rposition(|&count| count > 0) else {
            return *row = None;
        };
        lengths.counts.truncate(last + 1);
        // If the longest is hidden, the next longest is known only by its bucket.
        if Histogram::bucket_of(lengths.longest_nanos) != first + last {
            lengths.longest_nanos = self.longest.max(Histogram::start_of(first + last));
        }
        self.longest = lengths.longest_nanos;
    }
}
