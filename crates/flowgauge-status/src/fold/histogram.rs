//! Percentiles of steps and waits.

use flowgauge_proto::Lengths;

use crate::model::{LengthSummary, seconds, share};

const BUCKETS: u64 = 128;
/// A poll of this length keeps the other tasks of its thread waiting noticeably.
const LONG_NANOS: u64 = 10_000_000;

/// The percentiles of the lengths that have ended and of the `open` ones, in nanoseconds.
///
/// `ended` is a histogram already. Copying it into a library's histogram would add a fifth to the
/// time that a sample takes.
pub(crate) fn summarize(ended: Option<&Lengths>, open: &[u64]) -> Option<LengthSummary> {
    let (first, counts) = ended.map_or((0, &[][..]), |ended| {
        (u64::from(ended.first_bucket), &ended.counts[..])
    });
    let count = counts
        .iter()
        .fold(open.len() as u64, |sum, &count| sum.saturating_add(count));
    if count == 0 {
        return None;
    }
    let mut buckets = [0_u64; BUCKETS as usize];
    let mut lowest = BUCKETS as usize - 1;
    let open_buckets = open.iter().map(|&nanos| (bucket_of(nanos), 1));
    for (bucket, count) in (first..).zip(counts.iter().copied()).chain(open_buckets) {
        let sum = &mut buckets[bucket.min(BUCKETS - 1) as usize];
        *sum = sum.saturating_add(count);
        lowest = lowest.min(bucket as usize);
    }
    let longest = ended.map_or(0, |ended| ended.longest_nanos);
    let longest = open.iter().copied().fold(longest, u64::max);
    let (mut bucket, mut cumulative) = (lowest, buckets[lowest]);
    let [p50_seconds, p90_seconds, p99_seconds] = [50, 90, 99].map(|percent| {
        let rank = count / 100 * percent + (count % 100 * percent).div_ceil(100);
        while cumulative < rank {
            bucket += 1;
            cumulative = cumulative.saturating_add(buckets[bucket]);
        }
        seconds(middle_of(bucket as u64).min(longest) as f64)
    });
    Some(LengthSummary {
        count,
        p50_seconds,
        p90_seconds,
        p99_seconds,
        longest_seconds: seconds(longest as f64),
    })
}

/// Of the time in the lengths that have ended and in the `open` ones, the share in long lengths.
pub(crate) fn long_share(ended: Option<&Lengths>, open: &[u64]) -> Option<f64> {
    // The bucket that `LONG_NANOS` falls in begins at 8.4 ms. It counts as long if any length was.
    let ended = ended.into_iter().flat_map(|ended| {
        let buckets = (u64::from(ended.first_bucket)..).zip(&ended.counts);
        buckets.map(|(bucket, &count)| {
            let is_long = bucket >= bucket_of(LONG_NANOS) && ended.longest_nanos >= LONG_NANOS;
            (
                middle_of(bucket).min(ended.longest_nanos) as f64 * count as f64,
                is_long,
            )
        })
    });
    let open = open
        .iter()
        .map(|&nanos| (nanos as f64, nanos >= LONG_NANOS));
    let (mut long, mut all) = (0.0, 0.0);
    for (nanos, is_long) in ended.chain(open) {
        all += nanos;
        long += if is_long { nanos } else { 0.0 };
    }
    share(long, all)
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
    fn each_bucket_has_the_lengths_from_its_start_to_the_next() {
        for bucket in 0..BUCKETS {
            assert_eq!(bucket_of(start_of(bucket)), bucket);
            assert_eq!(bucket_of(start_of(bucket + 1) - 1), bucket);
        }
        assert_eq!(bucket_of(u64::MAX), BUCKETS - 1);
    }
}
