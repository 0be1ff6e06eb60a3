//! A version counter that lets a reader see several words as they were at one moment.

use crate::sync::{Ordering, Site, Word};

/// How often a reader tries before it gives up. It fails only if the writer is stopped in the middle
/// of a write, or writes without a pause. Under loom each further try multiplies the interleavings.
const TRIES: u32 = if cfg!(flowgauge_loom) { 1 } else { 256 };

/// Odd while a write is under way.
#[derive(Debug, Default)]
pub(crate) struct Seqlock(Word);

impl Seqlock {
    /// Runs `stores` as one write.
    #[inline(always)]
    pub(crate) fn write(&self, stores: impl FnOnce()) {
        let version = self.0.own();
        self.0.set(version.wrapping_add(1));
        // Pairs with the fence in `read`: who sees one of the stores below also sees the odd version.
        Site::WriteBegin.fence(Ordering::Release);
        stores();
        // Pairs with the first load in `read`: who sees this version also sees all of the stores.
        self.0.release(Site::WriteEnd, version.wrapping_add(2));
    }

    /// What `loads` gave while no write was under way, or `None` if every try met one.
    #[inline(always)]
    pub(crate) fn read<T>(&self, loads: impl Fn() -> T) -> Option<T> {
        for _ in 0..TRIES {
            let before = self.0.acquire(Site::ReadBegin);
            let value = loads();
            Site::ReadEnd.fence(Ordering::Acquire);
            if before.is_multiple_of(2) && self.0.get() == before {
                return Some(value);
            }
            std::hint::spin_loop();
        }
        None
    }
}
