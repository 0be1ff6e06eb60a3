//! For how long one operator's tasks have awaited the workers of each operator.

use crate::sync::{Ordering, Word};

/// The most operators that one [`WakerTotals`] tells apart. Waits for any further ones are not counted.
pub const WAKERS: usize = if cfg!(flowgauge_loom) { 2 } else { 8 };

#[derive(Debug, Default)]
struct Entry {
    /// The position of the operator, plus 1. It is 0 while the entry is free, and never changes after.
    operator: Word,
    nanos: Word,
    count: Word,
}

/// The lengths of waits that have ended, summed by the operator that ended them. Any thread may add.
///
/// No ordering is needed: an entry's total starts at 0, and only ever belongs to one operator.
#[derive(Debug, Default)]
pub struct WakerTotals([Entry; WAKERS]);

impl WakerTotals {
    /// Counts a wait of `nanos` that a worker of `operator` has ended.
    pub fn add(&self, operator: u32, nanos: u64) {
        let key = u64::from(operator) + 1;
        let is_for_operator = |entry: &&Entry| match entry.operator.get() {
            0 => (entry.operator.0)
                .compare_exchange(0, key, Ordering::Relaxed, Ordering::Relaxed)
                .map_or_else(|other| other == key, |_| true),
            other => other == key,
        };
        if let Some(entry) = self.0.iter().find(is_for_operator) {
            entry.nanos.0.fetch_add(nanos, Ordering::Relaxed);
            entry.count.0.fetch_add(1, Ordering::Relaxed);
        }
    }

    /// How many waits the workers of `operator` have ended.
    pub fn count(&self, operator: u32) -> u64 {
        let is_for_operator = |entry: &&Entry| entry.operator.get() == u64::from(operator) + 1;
        (self.0.iter().find(is_for_operator)).map_or(0, |entry| entry.count.get())
    }

    /// The operators' positions and totals. Each operator keeps its index in this order for good.
    pub fn iter(&self) -> impl Iterator<Item = (u32, u64)> {
        self.0.iter().map_while(|entry| {
            let operator = entry.operator.get().checked_sub(1)?;
            Some((operator as u32, entry.nanos.get()))
        })
    }
}

#[cfg(all(test, not(flowgauge_loom)))]
mod tests {
    use super::*;

    #[test]
    fn operators_past_the_limit_take_nothing_from_the_others() {
        let totals = WakerTotals::default();
        for operator in (0..10).chain(0..10) {
            totals.add(operator, 5);
        }
        assert!(totals.iter().eq((0..8).map(|operator| (operator, 10))));
    }
}
