//! Durations that any thread may add to, and that the sampler takes out.

use crate::OnceBox;
use crate::sync::{Ordering, Site, Word};

/// 39 hours. Any longer duration is counted as this.
const LONGEST: u64 = (1 << 47) - 1;
/// One group of buckets for each doubling, at most.
const GROUPS: usize = if cfg!(flowgauge_loom) { 1 } else { 47 };

#[derive(Debug)]
struct Buckets {
    /// Not 0 if there may be something to take out.
    is_dirty: Word,
    longest: Word,
    /// A bucket holds the number of its durations in its upper half, and their weight in its lower.
    groups: [OnceBox<Box<[Word]>>; GROUPS],
}

/// A histogram with `2^BITS` buckets to each doubling. Only the doublings that occur are allocated.
///
/// Adding is an atomic addition, so it is for what happens seldom or was asked for.
#[derive(Debug, Default)]
pub struct SharedHistogram<const BITS: u32>(OnceBox<Buckets>);

/// The durations of one bucket of a [`SharedHistogram`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Durations {
    /// Their length: the middle of the bucket, or exactly that of the longest if it is among them.
    pub nanos: u64,
    /// How many there were.
    pub count: u64,
    /// How many they stand for.
    pub weight: u64,
}

impl<const BITS: u32> SharedHistogram<BITS> {
    /// The group and the bucket in it. Group 0 has a bucket for each of the first `2^BITS` nanoseconds.
    #[inline]
    fn locate(nanos: u64) -> (usize, usize) {
        let group = (nanos >> BITS).checked_ilog2().map_or(0, |log| log + 1);
        let bucket = (nanos >> group.saturating_sub(1)) % (1 << BITS);
        (group as usize, bucket as usize)
    }

    fn middle_of(group: usize, bucket: usize) -> u64 {
        match group.checked_sub(1) {
            None => bucket as u64,
            Some(shift) => (((1 << BITS) + bucket as u64) << shift) + (1 << shift) / 2,
        }
    }

    /// Adds `count` durations of `nanos`, which together stand for `weight`.
    #[inline]
    pub fn add(&self, nanos: u64, count: u32, weight: u32) {
        let buckets = self.0.get_or_init(|| {
            Box::new(Buckets {
                is_dirty: Word::default(),
                longest: Word::default(),
                groups: std::array::from_fn(|_| OnceBox::new()),
            })
        });
        let nanos = nanos.min(LONGEST);
        if nanos > buckets.longest.get() {
            buckets.longest.0.fetch_max(nanos, Ordering::Relaxed);
        }
        let (group, bucket) = Self::locate(nanos);
        let group = buckets.groups[group]
            .get_or_init(|| Box::new((0..1 << BITS).map(|_| Word::default()).collect()));
        let both = u64::from(count) << 32 | u64::from(weight);
        let was_empty = group[bucket].0.fetch_add(both, Ordering::Relaxed) == 0;
        // If the bucket was not empty, its first duration raises the flag, and the drain that follows takes
        // the whole bucket. The flag is looked at all the same, since that thread may have been descheduled.
        if was_empty || buckets.is_dirty.get() == 0 {
            // Pairs with the swap in `drain`: who takes the flag down finds this duration. A plain store
            // would cut off another thread's.
            let release = Site::CountStore.order(Ordering::Release);
            buckets.is_dirty.0.swap(1, release);
        }
    }

    /// Whether [`drain`](Self::drain) may find anything.
    #[inline]
    pub fn is_dirty(&self) -> bool {
        (self.0.get()).is_some_and(|buckets| buckets.is_dirty.get() != 0)
    }

    /// Takes out all that has been added since the last call.
    pub fn drain(&self, mut visit: impl FnMut(Durations)) {
        let Some(buckets) = self.0.get() else { return };
        let acquire = Site::CountLoad.order(Ordering::Acquire);
        if buckets.is_dirty.0.swap(0, acquire) == 0 {
            return;
        }
        let longest = buckets.longest.get();
        for (group, words) in buckets.groups.iter().enumerate() {
            let words = words.get().into_iter().flatten().enumerate();
            for (bucket, word) in words.filter(|(_, word)| word.get() != 0) {
                let both = word.0.swap(0, Ordering::Relaxed);
                let has_longest = Self::locate(longest) == (group, bucket);
                visit(Durations {
                    nanos: match has_longest {
                        true => longest,
                        false => Self::middle_of(group, bucket),
                    },
                    count: both >> 32,
                    weight: both % (1 << 32),
                });
            }
        }
    }
}

#[cfg(all(test, not(flowgauge_loom)))]
mod tests {
    use super::*;

    #[test]
    fn each_duration_comes_out_once_and_the_longest_exactly() {
        let histogram = SharedHistogram::<4>::default();
        for nanos in [0, 17, 1_000_000, 1_000_001, 77_777_777] {
            histogram.add(nanos, 1, 8);
        }
        let mut found = Vec::new();
        for _ in 0..2 {
            histogram.drain(|each| found.push((each.nanos, each.count, each.weight)));
        }
        let expected = [(0, 1, 8), (17, 1, 8), (999_424, 2, 16), (77_777_777, 1, 8)];
        assert_eq!(found, expected);
        histogram.add(u64::MAX, 1, 1);
        histogram.drain(|each| assert_eq!(each.nanos, LONGEST));
    }
}
