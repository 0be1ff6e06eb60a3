//! Which rows have been taken into use again, so that the reader need not watch those that have ended.

use crate::slab::Slab;
use crate::sync::{Ordering, Word};

/// One of the lists of rows in a sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum List {
    Operators,
    Workers,
    Channels,
}

/// One bit for each row. Any thread may set a bit, and the reader clears them.
///
/// No ordering is needed. A bit only tells the reader to read the row, which it then does at each sample.
#[derive(Debug, Default)]
pub struct TouchedRows(Slab<[Word; 3]>);

impl TouchedRows {
    /// Makes room for the row at `position`, in every list. Rows are added in order.
    pub fn add_row(&self, position: u32) {
        self.0.allocate(position / 64);
    }

    /// Notes a row. It writes only if the row is not noted yet, so once for each look of the reader.
    #[inline]
    pub fn insert(&self, list: List, position: u32) {
        if let Some(words) = self.0.get(position / 64) {
            words[list as usize].set_bit(position % 64, Ordering::Relaxed);
        }
    }

    /// Forgets each row of `list` that was noted, and passes its position to `visit`.
    pub fn drain(&self, list: List, mut visit: impl FnMut(u32)) {
        for (first, words) in (0..).step_by(64).zip(self.0.iter()) {
            words[list as usize].drain_bits(Ordering::Relaxed, |bit| visit(first + bit));
        }
    }
}
