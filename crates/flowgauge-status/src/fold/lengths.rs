//! Percentiles of steps and waits.

use flowgauge_proto::Lengths;
use hdrhistogram::Histogram;

use super::times::seconds;
use crate::model::LengthSummary;

const BUCKETS: u64 = 128;

/// The last result for one series, kept so that percentiles are worked out only when counts move.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Percentiles {
    /// The ended lengths, the open ones, and the sum of the open ones' buckets.
    of: (u64, usize, u64),
    buckets: [u8; 3],
}

/// Ranks lengths by their bucket's number. That keeps the histogram to a few hundred counters, so
/// that one can serve every operator in turn, and adds no error to that of the buckets.
#[derive(Debug)]
pub(crate) struct Ranker(Histogram<u64>);

impl Ranker {
    pub(crate) fn new() -> Self {
        Self(Histogram::new_with_max(BUCKETS, 2).expect("the bounds are constant and valid"))
    }

    pub(crate) fn summarize(
        &mut self,
        last: &mut Percentiles,
        ended: Option<&Lengths>,
        open: &[u64],
    ) -> Option<LengthSummary> {
        let counts = ended.map_or(&[][..], |ended| &ended.counts);
        let ended_count = counts
            .iter()
            .fold(0, |sum: u64, &count| sum.saturating_add(count));
        let count = ended_count.saturating_add(open.len() as u64);
        if count == 0 {
            return None;
        }
        let of = (
            ended_count,
            open.len(),
            open.iter().map(|&nanos| bucket_of(nanos)).sum(),
        );
        if last.of != of {
            let first = ended.map_or(0, |ended| u64::from(ended.first_bucket));
            let buckets = (first..).zip(counts.iter().copied());
            let ranked = self.rank(buckets.chain(open.iter().map(|&nanos| (bucket_of(nanos), 1))));
            *last = Percentiles {
                of,
                buckets: ranked,
            };
        }
        let longest = ended.map_or(0, |ended| ended.longest_nanos);
        let longest = open.iter().copied().fold(longest, u64::max);
        let [p50_seconds, p90_seconds, p99_seconds] = last
            .buckets
            .map(|bucket| seconds(middle_of(bucket.into()).min(longest) as f64));
        let longest_seconds = seconds(longest as f64);
        Some(LengthSummary {
            count,
            p50_seconds,
            p90_seconds,
            p99_seconds,
            longest_seconds,
        })
    }

    fn rank(&mut self, counts: impl Iterator<Item = (u64, u64)>) -> [u8; 3] {
        // No real count comes near this, and with it the histogram's own sums cannot overflow.
        const MAX_TOTAL: u64 = 1 << 62;
        self.0.reset();
        for (bucket, count) in counts.filter(|&(_, count)| count > 0) {
            self.0
                .saturating_record_n(bucket.min(BUCKETS - 1), count.min(MAX_TOTAL - self.0.len()));
        }
        [0.5, 0.9, 0.99].map(|quantile| self.0.value_at_quantile(quantile) as u8)
    }
}

pub(crate) fn bucket_of(nanos: u64) -> u64 {
    if nanos < 64 {
        return nanos / 16;
    }
    let power = u64::from(nanos.ilog2());
    ((power - 5) * 4 + (nanos >> (power - 2)) % 4).min(BUCKETS - 1)
}

fn start_of(bucket: u64) -> u64 {
    if bucket < 4 {
        16 * bucket
    } else {
        (4 + bucket % 4) << (bucket / 4 + 3)
    }
}

/// The last bucket has no end, so it stands for the longest length.
fn middle_of(bucket: u64) -> u64 {
    if bucket >= BUCKETS - 1 {
        u64::MAX
    } else {
        start_of(bucket).midpoint(start_of(bucket + 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_bucket_holds_the_lengths_from_its_start_to_the_next() {
        for bucket in 0..BUCKETS {
            assert_eq!(bucket_of(start_of(bucket)), bucket);
            assert_eq!(bucket_of(start_of(bucket + 1) - 1), bucket);
        }
        assert_eq!(bucket_of(u64::MAX), BUCKETS - 1);
    }
}
