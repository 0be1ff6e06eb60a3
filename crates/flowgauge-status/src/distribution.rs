//! Distributions of durations, held and merged by hdrhistogram.
//!
//! A sample carries one as a [`proto::Distribution`], which has the same buckets.

use flowgauge_proto::{self as proto, TimingKind};
use hdrhistogram::Histogram;

use crate::model::{Latency, seconds};

/// The most timings that are taken from one sample.
pub const MOST_TIMINGS: usize = 8192;
/// 39 hours. Any longer duration is counted as this.
const LONGEST_NANOS: u64 = (1 << 47) - 1;
/// A bucket that is read weighs at most this, so that the sum of all buckets cannot overflow.
const HEAVIEST: u64 = 1 << 48;
/// Each percentile, and how many durations it needs.
const PERCENTILES: [(f64, u64); 3] = [(0.5, 5), (0.9, 10), (0.99, 100)];

/// Durations, each with a weight: the number of messages that it stands for.
#[derive(Clone, Debug)]
pub struct Distribution {
    weights: Histogram<u64>,
    /// How many durations were timed.
    count: u64,
    longest: u64,
}

/// The buckets of one kind of timing: `2^bits` of them to each doubling.
#[derive(Clone, Copy)]
struct Buckets {
    bits: u32,
}

impl Buckets {
    /// hdrhistogram's for one or two significant digits.
    fn of_digits(digits: u8) -> Self {
        Self {
            bits: if digits == 1 { 4 } else { 7 },
        }
    }

    fn of(self, nanos: u64) -> u64 {
        let shift = (nanos >> self.bits).max(1).ilog2();
        (u64::from(shift) << self.bits) + (nanos >> shift)
    }

    fn start(self, bucket: u64) -> u64 {
        let shift = (bucket >> self.bits).saturating_sub(1);
        (bucket - (shift << self.bits)) << shift
    }
}

fn digits_of(kind: TimingKind) -> u8 {
    if kind == TimingKind::EndToEnd { 2 } else { 1 }
}

/// How many buckets a distribution of this kind can have.
pub fn most_buckets(kind: TimingKind) -> usize {
    Buckets::of_digits(digits_of(kind)).of(LONGEST_NANOS) as usize + 1
}

impl Distribution {
    /// An empty distribution with the buckets of `kind`.
    pub fn new(kind: TimingKind) -> Self {
        Self {
            weights: Histogram::new(digits_of(kind)).expect("one or two digits are allowed"),
            count: 0,
            longest: 0,
        }
    }

    /// What was added to `now` after `before`. Nothing in either is trusted.
    pub fn between(
        kind: TimingKind,
        before: Option<&proto::Distribution>,
        now: Option<&proto::Distribution>,
    ) -> Self {
        let (mut added, nothing) = (Self::new(kind), proto::Distribution::default());
        let (before, now) = (before.unwrap_or(&nothing), now.unwrap_or(&nothing));
        let (buckets, numbers) = (
            added.buckets(),
            now.first_bucket as usize..most_buckets(kind),
        );
        let earlier = |bucket: usize| {
            let index = bucket.checked_sub(before.first_bucket as usize)?;
            before.weights.get(index).copied()
        };
        // The longest comes first, so that the histogram grows only once.
        for (bucket, weight) in numbers.zip(&now.weights).rev() {
            let weight = weight.saturating_sub(earlier(bucket).unwrap_or(0));
            added.record(buckets.start(bucket as u64), 0, weight.min(HEAVIEST));
        }
        if !added.is_empty() {
            added.count = now.count.saturating_sub(before.count);
            let (start, weights) = (added.longest, &added.weights);
            // If the longest of all is an earlier one, the longest here is known only by its bucket.
            added.longest = match weights.equivalent(start, now.longest_nanos.min(LONGEST_NANOS)) {
                true => now.longest_nanos.min(LONGEST_NANOS),
                false => weights.median_equivalent(start),
            };
        }
        added
    }

    /// All of a distribution from a sample.
    pub fn read(kind: TimingKind, from: Option<&proto::Distribution>) -> Self {
        Self::between(kind, None, from)
    }

    /// Whether it has no durations.
    pub fn is_empty(&self) -> bool {
        self.weights.is_empty()
    }

    /// Adds `count` durations of `nanos`, which together stand for `weight`.
    pub fn record(&mut self, nanos: u64, count: u64, weight: u64) {
        let nanos = nanos.min(LONGEST_NANOS);
        if weight > 0 && self.weights.record_n(nanos, weight).is_ok() {
            self.count = self.count.saturating_add(count);
            self.longest = self.longest.max(nanos);
        }
    }

    /// Adds all durations of `other`.
    pub fn add(&mut self, other: &Self) {
        let fits = self.weights.len().checked_add(other.weights.len());
        if fits.is_some() && self.weights.add(&other.weights).is_ok() {
            self.count = self.count.saturating_add(other.count);
            self.longest = self.longest.max(other.longest);
        }
    }

    /// As a sample carries it. `None` if it is empty.
    pub fn to_proto(&self) -> Option<proto::Distribution> {
        (!self.is_empty()).then(|| proto::Distribution {
            count: self.count,
            longest_nanos: self.longest,
            first_bucket: self.buckets().of(self.weights.min()) as u32,
            weights: self.used_buckets().map(|(_, weight)| weight).collect(),
        })
    }

    /// The figures of these durations, which have ended, and of the `open` ones, which go on.
    ///
    /// An open duration counts with its length so far. It can only get longer, so it raises a figure and
    /// never lowers one: the newest messages in a steady queue do not make its wait look short.
    pub(crate) fn summarize(mut self, open: &Self) -> Option<Latency> {
        let ended = self.figures();
        if open.is_empty() {
            return ended;
        }
        self.add(open);
        let (all, ended) = (self.figures()?, ended.unwrap_or_default());
        let higher = |all: Option<f64>, ended: Option<f64>| Some(all?.max(ended.unwrap_or(0.0)));
        Some(in_order(Latency {
            mean_seconds: higher(all.mean_seconds, ended.mean_seconds),
            p50_seconds: higher(all.p50_seconds, ended.p50_seconds),
            p90_seconds: higher(all.p90_seconds, ended.p90_seconds),
            p99_seconds: higher(all.p99_seconds, ended.p99_seconds),
            ..all
        }))
    }

    fn figures(&self) -> Option<Latency> {
        if self.is_empty() {
            return None;
        }
        // The highest bucket stands for the longest, so that a constant duration comes out exactly.
        let length = |nanos: u64| match self.weights.equivalent(nanos, self.longest) {
            true => self.longest as f64,
            false => self.weights.median_equivalent(nanos) as f64,
        };
        let [p50_seconds, p90_seconds, p99_seconds] = PERCENTILES.map(|(quantile, needs)| {
            (self.count >= needs).then(|| seconds(length(self.weights.value_at_quantile(quantile))))
        });
        let total: f64 = (self.used_buckets())
            .map(|(nanos, weight)| length(nanos) * weight as f64)
            .sum();
        Some(Latency {
            count: self.count,
            mean_seconds: Some(seconds(total / self.weights.len() as f64)),
            p50_seconds,
            p90_seconds,
            p99_seconds,
            longest_seconds: Some(seconds(self.longest as f64)),
        })
    }

    fn buckets(&self) -> Buckets {
        Buckets::of_digits(self.weights.sigfig())
    }

    /// The start and the weight of each bucket, from the shortest duration's to the longest's.
    fn used_buckets(&self) -> impl Iterator<Item = (u64, u64)> {
        let buckets = self.buckets();
        (buckets.of(self.weights.min())..=buckets.of(self.longest))
            .map(move |bucket| buckets.start(bucket))
            .map(|nanos| (nanos, self.weights.count_at(nanos)))
    }
}

/// Raises a percentile that is below a lower one. That can happen if only one of them was raised.
fn in_order(mut latency: Latency) -> Latency {
    let at_least = |own: Option<f64>, lower: Option<f64>| Some(own?.max(lower.unwrap_or(0.0)));
    latency.p90_seconds = at_least(latency.p90_seconds, latency.p50_seconds);
    latency.p99_seconds = at_least(latency.p99_seconds, latency.p90_seconds);
    latency
}

#[cfg(test)]
mod tests {
    use super::*;

    const KINDS: [TimingKind; 2] = [TimingKind::QueueWait, TimingKind::EndToEnd];

    fn of(kind: TimingKind, nanos: impl IntoIterator<Item = u64>) -> Distribution {
        let mut distribution = Distribution::new(kind);
        (nanos.into_iter()).for_each(|nanos| distribution.record(nanos, 1, 1));
        distribution
    }

    #[test]
    fn the_protocols_buckets_are_those_of_hdrhistogram() {
        for kind in KINDS {
            let distribution = Distribution::new(kind);
            let (buckets, weights) = (distribution.buckets(), &distribution.weights);
            for bucket in 0..most_buckets(kind) as u64 {
                let (start, next) = (buckets.start(bucket), buckets.start(bucket + 1));
                assert_eq!(weights.next_non_equivalent(start), next);
                assert_eq!((buckets.of(start), buckets.of(next - 1)), (bucket, bucket));
            }
        }
    }

    #[test]
    fn a_window_has_only_what_was_added_in_it() {
        for kind in KINDS {
            let before = of(kind, [0, 9_000_000_000]);
            let mut now = before.clone();
            now.add(&of(kind, [1_000_000; 5]));
            let added =
                Distribution::between(kind, before.to_proto().as_ref(), now.to_proto().as_ref());
            let figures = added.figures().unwrap();
            assert_eq!((figures.count, figures.p90_seconds), (5, None));
            for seconds in [figures.p50_seconds, figures.longest_seconds] {
                assert!((seconds.unwrap() / 1e-3 - 1.0).abs() < 0.032, "{figures:?}");
            }
        }
    }

    #[test]
    fn open_durations_raise_figures_and_lower_none() {
        let kind = TimingKind::QueueWait;
        let figures = of(kind, [1000; 100]).summarize(&of(kind, [10; 500]));
        assert_eq!(figures.unwrap().p50_seconds, Some(1e-6));
        let figures = of(kind, [10; 100]).summarize(&of(kind, [1000; 5])).unwrap();
        assert_eq!(
            (figures.p50_seconds, figures.p99_seconds),
            (Some(1e-8), Some(1e-6))
        );
    }

    #[test]
    fn absurd_weights_and_buckets_cause_no_panic() {
        for (kind, first_bucket) in KINDS.into_iter().zip([0, 0]).chain([(KINDS[0], u32::MAX)]) {
            let absurd = proto::Distribution {
                count: u64::MAX,
                longest_nanos: u64::MAX,
                first_bucket,
                weights: vec![u64::MAX; 9000],
            };
            let (one, mut sum) = (Distribution::read(kind, Some(&absurd)), of(kind, [5]));
            (0..100).for_each(|_| sum.add(&one));
            assert!(sum.summarize(&one).unwrap().longest_seconds < Some(1.5e5));
        }
    }
}
