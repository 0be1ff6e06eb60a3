//! Cells that lie side by side, never move, and are found by position without a lock.

use std::fmt;
use std::ops::{Deref, Range};
use std::ptr::NonNull;
use std::sync::{Arc, OnceLock};

use crate::OnceBox;

/// Chunks grow with the slab, this many to each doubling, so that at most an eighth is unused.
const STEPS: usize = 8;
/// The size of the first `2 * STEPS` chunks.
const SMALLEST: usize = 4;
const CHUNKS: usize = 18 * STEPS;

/// Room for [`Slab::CAPACITY`] cells, allocated as they are asked for.
pub struct Slab<T> {
    chunks: [OnceLock<Box<[T]>>; CHUNKS],
    spare: OnceBox<T>,
}

/// The chunk that holds `position`, the offset in it, and the chunk's length.
#[inline]
fn locate(position: u32) -> (usize, usize, usize) {
    let position = position as usize;
    let doublings = (position / (SMALLEST * STEPS)).max(1).ilog2() as usize;
    let length = SMALLEST << doublings;
    (
        doublings * STEPS + position / length,
        position % length,
        length,
    )
}

impl<T> Slab<T> {
    /// The number of positions.
    pub const CAPACITY: u32 = ((SMALLEST * STEPS) << (CHUNKS / STEPS - 1)) as u32;

    /// The cell at `position`, if its chunk has been allocated.
    #[inline]
    pub fn get(&self, position: u32) -> Option<&T> {
        let (chunk, offset, _) = locate(position);
        self.chunks.get(chunk)?.get()?.get(offset)
    }

    /// The cells in order, up to the first chunk that has not been allocated.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.chunks.iter().map_while(OnceLock::get).flatten()
    }

    /// The cells at `positions`, chunk by chunk, each stretch with the position of its first cell.
    pub fn stretches(&self, mut positions: Range<usize>) -> impl Iterator<Item = (usize, &[T])> {
        std::iter::from_fn(move || {
            let first = positions.clone().next()?;
            let (chunk, offset, _) = locate(first as u32);
            let cells = &self.chunks.get(chunk)?.get()?[offset..];
            let cells = &cells[..cells.len().min(positions.len())];
            positions.start += cells.len();
            Some((first, cells))
        })
    }
}

impl<T: Default> Slab<T> {
    /// The cell at `position`, allocated if need be. `None` past the capacity.
    pub fn allocate(&self, position: u32) -> Option<&T> {
        let (chunk, offset, length) = locate(position);
        self.chunks
            .get(chunk)?
            .get_or_init(|| (0..length).map(|_| T::default()).collect())
            .get(offset)
    }

    /// The cell at `position`. `None`, and a position past the capacity, give a spare cell that
    /// nobody reads.
    pub fn cell(&self, position: Option<u32>) -> &T {
        let cell = position.and_then(|position| self.allocate(position));
        cell.unwrap_or_else(|| self.spare.get_or_init(Box::default))
    }

    /// A handle on that [`cell`](Self::cell).
    pub fn slot(self: &Arc<Self>, position: Option<u32>) -> Slot<T> {
        Slot {
            cell: NonNull::from(self.cell(position)),
            slab: Arc::clone(self),
        }
    }
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Self {
            chunks: [const { OnceLock::new() }; CHUNKS],
            spare: OnceBox::new(),
        }
    }
}

impl<T> fmt::Debug for Slab<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Slab").finish_non_exhaustive()
    }
}

/// One cell of a [`Slab`], which it keeps alive. Reaching the cell costs no more than a reference.
#[derive(Debug)]
pub struct Slot<T> {
    cell: NonNull<T>,
    slab: Arc<Slab<T>>,
}

impl<T> Clone for Slot<T> {
    fn clone(&self) -> Self {
        Self {
            cell: self.cell,
            slab: Arc::clone(&self.slab),
        }
    }
}

#[allow(unsafe_code)]
impl<T> Deref for Slot<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: `cell` points into a box that `slab` owns. A slab frees its boxes only when it is
        // dropped, and never lends one mutably.
        unsafe { self.cell.as_ref() }
    }
}

#[allow(unsafe_code)]
// SAFETY: a slot is an `Arc<Slab<T>>` and a `&T` into it, which need these same bounds.
unsafe impl<T: Send + Sync> Send for Slot<T> {}
#[allow(unsafe_code)]
// SAFETY: as for `Send`.
unsafe impl<T: Send + Sync> Sync for Slot<T> {}

#[cfg(all(test, not(flowgauge_loom)))]
mod tests {
    use super::*;
    use crate::sync::Word;

    #[test]
    fn positions_fill_the_chunks_without_gap_or_overlap() {
        let (mut chunk, mut offset) = (0, 0);
        for position in 0..Slab::<u8>::CAPACITY {
            let found = locate(position);
            assert_eq!((found.0, found.1), (chunk, offset));
            (chunk, offset) = if offset + 1 == found.2 {
                (chunk + 1, 0)
            } else {
                (chunk, offset + 1)
            };
        }
        assert_eq!((chunk, offset), (CHUNKS, 0));
    }

    #[test]
    fn slot_get_and_iter_agree_and_the_spare_is_apart() {
        let slab = Arc::<Slab<Word>>::default();
        for position in 0..1000 {
            slab.slot(Some(position)).set(position.into());
        }
        slab.slot(None).set(7);
        slab.slot(Some(u32::MAX)).set(7);
        assert!(slab.iter().take(1000).map(Word::get).eq(0..1000));
        let cells = slab
            .stretches(333..900)
            .flat_map(|(first, cells)| (first as u64..).zip(cells));
        assert!(
            cells
                .map(|(position, cell)| (position, cell.get()))
                .eq((333..900).zip(333..900))
        );
        assert_eq!(slab.get(999).map(Word::get), Some(999));
        assert!(slab.get(u32::MAX).is_none());
        let last = slab.slot(Some(999));
        drop(slab);
        assert_eq!(last.get(), 999);
    }
}
