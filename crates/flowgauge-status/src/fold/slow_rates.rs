//! True rates for records that come less often than samples do.
//!
//! With one record every 1.5 s, a window of 1 s sees one record or none, and never the true 0.67. So
//! the rate of such a counter is taken from the end of one *burst* to the end of a later one. A burst
//! is a stretch of samples that each saw the counter change. A flow whose bursts are long is fast,
//! and keeps the window's rate.

use crate::model::seconds;

/// A counter that is unchanged for this long has ended its burst.
const GAP_NANOS: u64 = 200_000_000;
/// The most bursts that are kept, and so one more than the gaps that a rate is the mean of.
const BURSTS: usize = 5;
/// A rate is taken over no more than this, unless a single gap is longer.
const STRETCH_NANOS: u64 = 8_000_000_000;
/// Records have stopped once none has come for this many times the longest gap.
const OVERDUE: f64 = 1.5;

/// The time of a change, and the totals after it.
type Change<const N: usize> = (u64, [u64; N]);

/// Follows `N` totals that change together, such as a link's messages, records and bytes.
#[derive(Debug, Default)]
pub(crate) struct SlowRate<const N: usize> {
    /// The first of the totals.
    count: u64,
    changed_at: u64,
    burst: Burst,
    /// The ends of the latest bursts, oldest first, if all of them were short. Most counters have none.
    #[expect(
        clippy::box_collection,
        reason = "it keeps the row of a fast counter small"
    )]
    ends: Option<Box<Vec<Change<N>>>>,
}

#[derive(Clone, Copy, Debug, Default)]
enum Burst {
    #[default]
    Ended,
    Short {
        began_at: u64,
    },
    Long,
}

impl<const N: usize> SlowRate<N> {
    /// Takes a sample at the time `now`. A burst is short if it lasts for `short` nanoseconds at most.
    pub(crate) fn push(&mut self, now: u64, totals: [u64; N], short: u64) {
        if totals[0] != self.count {
            (self.count, self.changed_at) = (totals[0], now);
            match self.burst {
                Burst::Ended => self.burst = Burst::Short { began_at: now },
                Burst::Short { began_at } if now - began_at <= short => {}
                _ => (self.burst, self.ends) = (Burst::Long, None),
            }
        } else if now - self.changed_at >= GAP_NANOS
            && let Burst::Short { .. } = std::mem::take(&mut self.burst)
        {
            let ends = self.ends.get_or_insert_default();
            if ends.len() == BURSTS {
                ends.remove(0);
            }
            ends.push((self.changed_at, totals));
        }
    }

    /// Takes a sample before which it is unknown when the totals changed.
    pub(crate) fn resume(&mut self, now: u64, totals: [u64; N]) {
        *self = Self {
            count: totals[0],
            changed_at: now,
            burst: Burst::Long,
            ends: None,
        };
    }

    /// The rates per second. `None` if the flow is fast or has stopped, or after only one burst.
    pub(crate) fn rates(&self, now: u64, totals: [u64; N]) -> Option<[f64; N]> {
        let ends = self.ends.as_deref()?;
        let (&last, earlier) = ends.split_last()?;
        let ended = rates_until(last, earlier, now);
        if let Burst::Ended = self.burst {
            return ended;
        }
        // The open burst may have brought only a part of its records so far, so it lowers no rate
        // while the earlier bursts still give one.
        let open = rates_until((self.changed_at, totals), ends, now);
        ended
            .into_iter()
            .chain(open)
            .max_by(|a, b| a[0].total_cmp(&b[0]))
    }
}

/// The rates from one of the `earlier` changes to the `last`, unless the next change is overdue.
fn rates_until<const N: usize>(
    last: Change<N>,
    earlier: &[Change<N>],
    now: u64,
) -> Option<[f64; N]> {
    let too_old = earlier.partition_point(|change| last.0 - change.0 > STRETCH_NANOS);
    let stretch = &earlier[too_old.min(earlier.len().checked_sub(1)?)..];
    let times = || stretch.iter().map(|change| change.0).chain([last.0]);
    let longest_gap = times()
        .zip(times().skip(1))
        .map(|(from, to)| to - from)
        .max()?;
    let (time, before) = (seconds((last.0 - stretch[0].0) as f64), stretch[0].1);
    ((now - last.0) as f64 <= OVERDUE * longest_gap as f64).then(|| {
        std::array::from_fn(|total| last.1[total].saturating_sub(before[total]) as f64 / time)
    })
}
