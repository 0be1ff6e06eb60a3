//! Which threads poll which operators' tasks.
//!
//! A thread takes a slot in the process's [`ThreadTable`] when it first polls a task, and frees it as it
//! ends. An operator's [`ThreadSet`] has one bit for each slot.

use crate::sync::{Ordering, Site, Word};

/// The number of slots. The last is shared by all threads that find no other free.
pub const THREAD_SLOTS: usize = if cfg!(flowgauge_loom) { 3 } else { 256 };
const OVERFLOW: usize = THREAD_SLOTS - 1;

/// A slot's word: this bit, the size of the thread's runtime above it, and its number in the upper half.
const LIVE: u64 = 1;

/// A thread's slot in the [`ThreadTable`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ThreadSlot(u16);

impl ThreadSlot {
    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// The thread that has a slot, or had it last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ThreadReading {
    /// Tells it from the slot's other threads.
    pub number: u32,
    /// Whether it has not ended.
    pub is_live: bool,
    /// How many threads its runtime says that it has, or 0 if that is unknown.
    pub runtime_threads: u32,
}

/// The threads of the process that poll tasks.
#[derive(Debug)]
pub struct ThreadTable {
    slots: [Word; OVERFLOW],
    threads: Word,
}

impl Default for ThreadTable {
    fn default() -> Self {
        Self {
            slots: std::array::from_fn(|_| Word::default()),
            threads: Word::default(),
        }
    }
}

impl ThreadTable {
    /// Gives a thread a slot, until [`release`](Self::release).
    ///
    /// Slots are taken in turn, so that a freed slot rests for as long as possible. A reader then
    /// seldom takes a bit that an ended thread has set for a bit of the slot's next thread.
    pub fn claim(&self, runtime_threads: u16) -> ThreadSlot {
        let number = self.threads.0.fetch_add(1, Ordering::Relaxed) as u32;
        let claimed = u64::from(number) << 32 | u64::from(runtime_threads) << 1 | LIVE;
        let if_free = |word: u64| (word & LIVE == 0).then_some(claimed);
        let mut indexes = (0..OVERFLOW).map(|step| (number as usize % OVERFLOW + step) % OVERFLOW);
        let index = indexes.find(|&index| {
            let word = &self.slots[index].0;
            (word.fetch_update(Ordering::Relaxed, Ordering::Relaxed, if_free)).is_ok()
        });
        ThreadSlot(index.unwrap_or(OVERFLOW) as u16)
    }

    /// Says that the slot's thread has ended.
    pub fn release(&self, slot: ThreadSlot) {
        if let Some(word) = self.slots.get(usize::from(slot.0)) {
            word.0.fetch_and(!LIVE, Ordering::Relaxed);
        }
    }

    /// The slot's thread. `None` for the slot that is shared.
    pub fn read(&self, slot: ThreadSlot) -> Option<ThreadReading> {
        let word = self.slots.get(usize::from(slot.0))?.get();
        Some(ThreadReading {
            number: (word >> 32) as u32,
            is_live: word & LIVE != 0,
            runtime_threads: word as u32 >> 1,
        })
    }
}

/// The slots of the threads that have polled one operator's tasks since the reader last looked.
#[derive(Debug, Default)]
pub struct ThreadSet([Word; THREAD_SLOTS.div_ceil(64)]);

impl ThreadSet {
    /// Adds a slot. It writes only if the slot is missing, so once for each look of the reader.
    #[inline]
    pub fn insert(&self, slot: ThreadSlot) {
        // Pairs with the swap in `drain`: who sees the bit sees the thread in its slot.
        let release = Site::CountStore.order(Ordering::Release);
        self.0[usize::from(slot.0) / 64].set_bit((slot.0 % 64).into(), release);
    }

    /// Removes each slot, and passes it to `visit`.
    #[inline]
    pub fn drain(&self, mut visit: impl FnMut(ThreadSlot)) {
        let acquire = Site::CountLoad.order(Ordering::Acquire);
        for (first, word) in (0..).step_by(64).zip(&self.0) {
            word.drain_bits(acquire, |bit| visit(ThreadSlot(first + bit as u16)));
        }
    }
}

#[cfg(all(test, not(flowgauge_loom)))]
mod tests {
    use super::*;

    #[test]
    fn threads_past_the_limit_are_unknown_until_a_slot_is_free() {
        let (table, set) = (ThreadTable::default(), ThreadSet::default());
        let slots = Vec::from_iter((0..THREAD_SLOTS).map(|_| table.claim(4)));
        slots.iter().for_each(|&slot| set.insert(slot));
        let mut drained = Vec::new();
        set.drain(|slot| drained.push(slot));
        set.drain(|slot| drained.push(slot));
        assert_eq!(drained, slots);
        assert_eq!(table.read(slots[255]), None);

        table.release(slots[7]);
        let ended = table.read(slots[7]).unwrap();
        assert_eq!((ended.is_live, ended.runtime_threads), (false, 4));
        assert_eq!(table.claim(0), slots[7]);
        assert_ne!(table.read(slots[7]).unwrap().number, ended.number);
    }
}
