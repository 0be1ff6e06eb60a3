//! A histogram of the durations of steps or waits, in logarithmic buckets, four to each doubling.

use std::sync::OnceLock;

use crate::sync::{Site, Word};

/// The number of buckets. `Lengths` in `sample.proto` gives their bounds.
pub const BUCKETS: usize = 128;

/// The bits of `newest` that number the durations. The number wraps, which does no harm: it only tells
/// a reader whether the newest duration has been added to `counts` yet.
const NUMBER_BITS: u32 = 16;
/// 39 hours. Any longer length falls in the same bucket.
const LONG: u64 = 1 << 47;

/// The newest length waits in `newest`, and is added to `counts` when the next one comes.
///
/// Finding the bucket at once would make the processor wait for the clock reading, and made a step 50%
/// slower.
#[derive(Debug)]
#[repr(C)]
struct Buckets {
    /// The newest length, over its number in the lowest [`NUMBER_BITS`]. 0 before the first.
    newest: Word,
    longest: Word,
    counts: [Word; BUCKETS],
}

/// A histogram with one writer. Its kilobyte is allocated at the first length.
#[derive(Debug, Default)]
pub struct Histogram(OnceLock<Box<Buckets>>);

#[inline(always)]
fn bucket(nanos: u64) -> usize {
    let units = nanos >> 4;
    let doublings = (units | 4).ilog2() - 2;
    ((doublings as usize) * 4 + (units >> doublings) as usize).min(BUCKETS - 1)
}

impl Histogram {
    /// The bucket in which a length is counted.
    pub fn bucket_of(nanos: u64) -> usize {
        bucket(nanos)
    }

    /// The shortest length that is counted in `bucket`.
    pub fn start_of(bucket: usize) -> u64 {
        match bucket as u64 {
            small @ 0..4 => 16 * small,
            bucket => (4 + bucket % 4) << (bucket / 4 + 3),
        }
    }

    #[inline(always)]
    pub(crate) fn record(&self, mut nanos: u64) {
        // A loom model would have to explore every bucket as an atomic of its own.
        if cfg!(flowgauge_loom) {
            return;
        }
        let buckets = self.0.get_or_init(|| {
            Box::new(Buckets {
                newest: Word::default(),
                longest: Word::default(),
                counts: std::array::from_fn(|_| Word::default()),
            })
        });
        if nanos > buckets.longest.own().min(LONG) {
            std::hint::cold_path();
            buckets.longest.set(nanos.max(buckets.longest.own()));
            nanos = nanos.min(LONG);
        }
        let before = buckets.newest.own();
        buckets.counts[bucket(before >> NUMBER_BITS)].add((before != 0).into());
        let number = u64::from((before as u16).wrapping_add(1));
        // The lowest bit, which no bucket depends on, keeps the word from being 0.
        // Pairs with the load in `add_to`: who sees this length sees all before it in `counts`.
        buckets
            .newest
            .release(Site::CountStore, (nanos | 1) << NUMBER_BITS | number);
    }

    /// The bucket of the newest length.
    pub(crate) fn newest_bucket(&self) -> u8 {
        (self.0.get()).map_or(0, |buckets| {
            bucket(buckets.newest.own() >> NUMBER_BITS) as u8
        })
    }

    /// Counts the newest length once more. `bucket` is its [bucket](Self::newest_bucket).
    #[inline(always)]
    pub(crate) fn repeat(&self, bucket: u8) {
        if let Some(buckets) = self.0.get() {
            let newest = buckets.newest.own();
            buckets.counts[usize::from(bucket) % BUCKETS].add(1);
            let number = u64::from((newest as u16).wrapping_add(1));
            // Pairs with the load in `add_to`, as in `record`.
            (buckets.newest).release(
                Site::CountStore,
                newest >> NUMBER_BITS << NUMBER_BITS | number,
            );
        }
    }

    /// Adds the counts to `sums`, and returns the longest length. `None` if there has been none.
    pub fn add_to(&self, sums: &mut [u64; BUCKETS]) -> Option<u64> {
        let buckets = self.0.get()?;
        let newest = buckets.newest.acquire(Site::CountLoad);
        let longest = buckets.longest.get();
        let mut counted = 0;
        for (sum, count) in sums
            .iter_mut()
            .zip(&buckets.counts)
            .take(bucket(longest) + 1)
        {
            let count = count.get();
            *sum += count;
            counted += count;
        }
        if newest != 0 && (counted as u16).wrapping_add(1) == newest as u16 {
            sums[bucket(newest >> NUMBER_BITS)] += 1;
        }
        Some(longest)
    }
}

#[cfg(all(test, not(flowgauge_loom)))]
mod tests {
    use super::*;

    #[test]
    fn buckets_begin_where_the_protocol_says() {
        for number in 1..BUCKETS {
            let begin = if number < 4 {
                16 * number as u64
            } else {
                (4 + number as u64 % 4) << (number / 4 + 3)
            };
            assert_eq!((bucket(begin - 1), bucket(begin)), (number - 1, number));
        }
        assert_eq!((bucket(0), bucket(u64::MAX)), (0, BUCKETS - 1));
    }

    #[test]
    fn every_length_counts_once_and_at_once() {
        let (histogram, mut expected) = (Histogram::default(), [0; BUCKETS]);
        assert_eq!(histogram.add_to(&mut expected), None);
        for (nanos, longest) in [
            (0, 0),
            (5000, 5000),
            (70, 5000),
            (70, 5000),
            (u64::MAX, u64::MAX),
        ] {
            histogram.record(nanos);
            histogram.repeat(histogram.newest_bucket());
            expected[bucket(nanos)] += 2;
            let mut sums = [0; BUCKETS];
            assert_eq!(
                (histogram.add_to(&mut sums), sums),
                (Some(longest), expected)
            );
        }
    }
}
