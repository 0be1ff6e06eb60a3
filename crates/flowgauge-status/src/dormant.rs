//! The rows of a sample that have ended, and are no longer read, folded or stored at each sample.

use std::ops::Range;

use flowgauge_proto::{Omitted, Sample};

/// Positions in one list of a sample. They are kept as ranges, so that a walk over all other positions
/// takes no time for these.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RowSet(Vec<Range<u32>>);

impl RowSet {
    /// Whether it has no position.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it has `position`.
    #[inline]
    pub fn contains(&self, position: u32) -> bool {
        let next = self.0.partition_point(|range| range.end <= position);
        (self.0.get(next)).is_some_and(|range| range.start <= position)
    }

    /// Its positions, in rising order.
    pub fn iter(&self) -> impl Iterator<Item = u32> + Clone {
        self.0.iter().flat_map(Range::clone)
    }

    /// The stretches of a list of `length` rows that it lacks.
    #[inline]
    pub fn gaps(&self, length: usize) -> impl Iterator<Item = Range<usize>> + Clone {
        let starts = [0]
            .into_iter()
            .chain(self.0.iter().map(|it| it.end as usize));
        let ends = self.0.iter().map(|it| it.start as usize).chain([length]);
        (starts.zip(ends))
            .map(move |(start, end)| start..end.min(length))
            .filter(|gap| !gap.is_empty())
    }

    /// The positions below `length` that it lacks, in rising order.
    #[inline]
    pub fn others(&self, length: usize) -> impl Iterator<Item = usize> + Clone {
        self.gaps(length).flatten()
    }

    /// The rows of `list` at the positions that it lacks.
    pub fn pick_others<T: Clone>(&self, list: &[T]) -> Vec<T> {
        let rows = self.gaps(list.len()).flat_map(|gap| &list[gap]);
        rows.cloned().collect()
    }

    /// Where each range starts and ends.
    fn bounds(&self) -> Vec<u32> {
        self.0.iter().flat_map(|it| [it.start, it.end]).collect()
    }
}

/// The positions must come in rising order.
impl FromIterator<u32> for RowSet {
    fn from_iter<I: IntoIterator<Item = u32>>(positions: I) -> Self {
        let mut ranges: Vec<Range<u32>> = Vec::new();
        for position in positions {
            match ranges.last_mut() {
                Some(last) if last.end == position => last.end += 1,
                _ => ranges.push(position..position + 1),
            }
        }
        Self(ranges)
    }
}

/// The rows that are the same in every sample from the number `since` on.
///
/// A dormant operator's workers are dormant too, and so are the channels of its links.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Dormant {
    pub since: u64,
    pub operators: RowSet,
    pub workers: RowSet,
    pub channels: RowSet,
    /// Those of dormant operators, and of their links.
    pub timings: RowSet,
}

impl Dormant {
    /// Whether no row is dormant.
    pub fn is_empty(&self) -> bool {
        self.operators.is_empty() && self.workers.is_empty() && self.channels.is_empty()
    }

    /// `sample` without these rows, and with a note of where they were.
    pub fn omit_from(&self, sample: &Sample) -> Sample {
        Sample {
            operators: self.operators.pick_others(&sample.operators),
            workers: self.workers.pick_others(&sample.workers),
            channels: self.channels.pick_others(&sample.channels),
            timings: self.timings.pick_others(&sample.timings),
            omitted: Some(Omitted {
                operators: self.operators.bounds(),
                workers: self.workers.bounds(),
                channels: self.channels.bounds(),
                timings: self.timings.bounds(),
            }),
            ..without_rows(sample)
        }
    }
}

/// Undoes [`Dormant::omit_from`], with the rows of an `earlier` sample. `None` if the two do not fit.
pub fn restore_omitted(mut sample: Sample, earlier: &Sample) -> Option<Sample> {
    let omitted = sample.omitted.take()?;
    restore(
        &mut sample.operators,
        &omitted.operators,
        &earlier.operators,
    )?;
    restore(&mut sample.workers, &omitted.workers, &earlier.workers)?;
    restore(&mut sample.channels, &omitted.channels, &earlier.channels)?;
    restore(&mut sample.timings, &omitted.timings, &earlier.timings)?;
    Some(sample)
}

fn restore<T: Clone>(rows: &mut Vec<T>, bounds: &[u32], earlier: &[T]) -> Option<()> {
    let (ranges, []) = bounds.as_chunks() else {
        return None;
    };
    let mut given = std::mem::take(rows).into_iter();
    for &[start, end] in ranges {
        let (start, end) = (start as usize, end as usize);
        rows.extend(given.by_ref().take(start.checked_sub(rows.len())?));
        rows.extend_from_slice(earlier.get(start..end).filter(|_| rows.len() == start)?);
    }
    rows.extend(given);
    Some(())
}

/// A copy of all but the operators, workers, channels and timings.
pub(crate) fn without_rows(sample: &Sample) -> Sample {
    Sample {
        sequence: sample.sequence,
        elapsed_nanos: sample.elapsed_nanos,
        state: sample.state,
        error: sample.error.clone(),
        operators: Vec::new(),
        workers: Vec::new(),
        channels: Vec::new(),
        timings: Vec::new(),
        lanes: sample.lanes.clone(),
        cpu: sample.cpu,
        warnings: sample.warnings.clone(),
        refusals: sample.refusals.clone(),
        pools: sample.pools.clone(),
        affinity: sample.affinity.clone(),
        holds: sample.holds.clone(),
        coverage: sample.coverage.clone(),
        processes: sample.processes.clone(),
        slow_figures: sample.slow_figures.clone(),
        omitted: None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_set_of_six_rows_splits_them_and_puts_them_back() {
        let all: Vec<u32> = (0..6).collect();
        for bits in 0..64 {
            let (inside, outside): (Vec<u32>, Vec<u32>) =
                all.iter().partition(|&&row| bits >> row & 1 == 1);
            let set = RowSet::from_iter(inside.clone());
            assert!(set.iter().eq(inside.iter().copied()));
            assert!((0..8).all(|row| set.contains(row) == inside.contains(&row)));
            let mut rows = set.pick_others(&all);
            assert_eq!(rows, outside);
            assert_eq!(restore(&mut rows, &set.bounds(), &all), Some(()));
            assert_eq!(rows, all);
        }
    }

    #[test]
    fn bounds_that_do_not_fit_are_refused() {
        for bounds in [&[1][..], &[1, 0], &[0, 4], &[2, 3], &[0, 2, 1, 3]] {
            assert_eq!(
                restore(&mut vec![9], bounds, &[0, 1, 2]),
                None,
                "{bounds:?}"
            );
        }
    }
}
