//! Lengths of steps or waits, counted in logarithmic buckets, four to each doubling.

use std::sync::OnceLock;

use crate::sync::Word;

/// The number of buckets. `Lengths` in `sample.proto` gives their bounds.
pub const BUCKETS: usize = 128;

#[derive(Debug)]
struct Buckets {
    longest: Word,
    counts: [Word; BUCKETS],
}

/// A histogram with one writer. Its kilobyte is allocated at the first length.
#[derive(Debug, Default)]
pub struct Lengths(OnceLock<Box<Buckets>>);

#[inline(always)]
fn bucket(nanos: u64) -> usize {
    let units = nanos >> 4;
    let doublings = (units | 4).ilog2() - 2;
    ((doublings as usize) * 4 + (units >> doublings) as usize).min(BUCKETS - 1)
}

impl Lengths {
    #[inline(always)]
    pub(crate) fn record(&self, nanos: u64) {
        // A loom model would have to explore every bucket as an atomic of its own.
        if cfg!(flowgauge_loom) {
            return;
        }
        let buckets = self.0.get_or_init(|| {
            Box::new(Buckets {
                longest: Word::default(),
                counts: std::array::from_fn(|_| Word::default()),
            })
        });
        if nanos > buckets.longest.get() {
            buckets.longest.set(nanos);
        }
        buckets.counts[bucket(nanos)].add(1);
    }

    /// Adds the counts to `sums`, and returns the longest length. `None` if there has been none.
    pub fn add_to(&self, sums: &mut [u64; BUCKETS]) -> Option<u64> {
        let buckets = self.0.get()?;
        let longest = buckets.longest.get();
        for (sum, count) in sums
            .iter_mut()
            .zip(&buckets.counts)
            .take(bucket(longest) + 1)
        {
            *sum = sum.wrapping_add(count.get());
        }
        Some(longest)
    }
}

#[cfg(test)]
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
}
