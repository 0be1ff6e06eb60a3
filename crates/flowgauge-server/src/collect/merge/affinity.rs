//! The set of cores on which a process may run.

use std::ops::RangeInclusive;

/// As many as Linux supports.
pub(super) const MOST_CORES: u32 = 8192;

/// Ranges of core numbers that rise and do not overlap.
#[derive(Debug, PartialEq)]
pub(super) struct Affinity(Vec<RangeInclusive<u32>>);

impl Affinity {
    /// Reads a list such as `0-3,8`. `None` if the text is empty, or is no such list.
    pub(super) fn parse(list: &str) -> Option<Self> {
        let mut lowest = 0;
        let range = |range: &str| {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let (first, last) = (first.parse().ok()?, last.parse().ok()?);
            let is_valid = lowest <= first && first <= last && last < MOST_CORES;
            lowest = u32::saturating_add(last, 1);
            is_valid.then_some(first..=last)
        };
        list.split(',').map(range).collect::<Option<_>>().map(Self)
    }

    /// The first `count` cores, and at least one.
    pub(super) fn first(count: u32) -> Self {
        Self(vec![0..=count.saturating_sub(1)])
    }

    pub(super) fn cores(&self) -> impl Iterator<Item = usize> {
        self.0.iter().cloned().flatten().map(|core| core as usize)
    }

    pub(super) fn count(&self) -> usize {
        self.0.iter().map(|range| range.size_hint().0).sum()
    }

    /// One more than the highest core's number.
    pub(super) fn end(&self) -> usize {
        self.0.last().map_or(0, |range| *range.end() as usize + 1)
    }
}
