//! Which rows have been taken into use again, so that the reader need not watch those that have ended.

use std::sync::Arc;

use crate::slab::{Slab, Slot};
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
pub struct TouchedRows(Arc<Slab<[Word; 3]>>);

/// The bit of one worker's row, which is then set without being looked up.
#[derive(Debug)]
pub struct WorkerBit {
    words: Slot<[Word; 3]>,
    position: u32,
}

impl WorkerBit {
    /// Does what [`TouchedRows::insert`] does.
    #[inline(always)]
    pub fn set(&self) {
        self.words[List::Workers as usize].set_bit(self.position % 64, Ordering::Relaxed);
    }

    /// The row's position.
    pub fn position(&self) -> u32 {
        self.position
    }
}

impl TouchedRows {
    /// Makes room for the row at `position`, in every list. Rows are added in order.
    pub fn add_row(&self, position: u32) {
        self.0.allocate(position / 64);
    }

    /// The bit of the worker's row at `position`.
    pub fn worker(&self, position: u32) -> WorkerBit {
        let words = self.0.slot(Some(position / 64));
        WorkerBit { words, position }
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
