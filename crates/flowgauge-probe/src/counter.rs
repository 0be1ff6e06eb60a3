//! The handle through which a shared channel end is counted.

#![allow(unsafe_code)]

use std::ptr;
use std::sync::{Arc, Weak};

use crate::channel::{ChannelCell, Side};
use crate::slab::Slot;
use crate::sync::{AtomicPtr, Ordering, Site, Word};
use crate::tally::{Counters, Stripe, Tally, this_thread};

/// A thread points a handle to its own stripe at one miss in this many. A handle that has moved
/// soon follows, and threads that share one by reference seldom write to it.
const MISSES_PER_MOVE: u64 = 16;

#[derive(Debug)]
struct End<K> {
    cell: Slot<ChannelCell>,
    side: Side,
    kept: K,
}

impl<K> End<K> {
    fn tally(&self) -> &Tally {
        self.cell.tally(self.side)
    }
}

/// Counts one end of a channel, exactly, from any number of clones and threads.
///
/// The clones share a `K`, which is dropped with the last of them.
#[derive(Debug)]
pub struct Counter<K> {
    /// The stripe of the thread that is likely to count next. It is always one of `end`'s.
    cursor: AtomicPtr<Stripe>,
    end: Arc<End<K>>,
}

/// A stripe's counters, and whether the calling thread is their only writer.
#[derive(Clone, Copy)]
struct Writer<'a> {
    counters: &'a Counters,
    alone: bool,
}

impl Writer<'_> {
    /// Pairs with the loads in `Tally`: who sees a count sees those that this thread made before.
    #[inline(always)]
    fn add(self, word: impl Fn(&Counters) -> &Word, amount: u64) {
        let word = word(self.counters);
        if self.alone {
            word.release(Site::CountStore, word.own().wrapping_add(amount));
        } else {
            let release = Site::CountStore.order(Ordering::Release);
            word.0.fetch_add(amount, release);
        }
    }
}

impl<K> Counter<K> {
    /// The first handle on one side of an open channel.
    pub fn new(cell: Slot<ChannelCell>, side: Side, kept: K) -> Self {
        Self::on(Arc::new(End { cell, side, kept }))
    }

    fn on(end: Arc<End<K>>) -> Self {
        let common = ptr::from_ref(&end.tally().common).cast_mut();
        Self {
            cursor: AtomicPtr::new(common),
            end,
        }
    }

    /// What the clones share.
    #[inline(always)]
    pub fn kept(&self) -> &K {
        &self.end.kept
    }

    /// Counts messages of one record each.
    #[inline(always)]
    pub fn count(&self, messages: u64) {
        self.write(move |writer| writer.add(|counters| &counters.plain, messages));
    }

    /// Counts one message of so many records and bytes.
    #[inline]
    pub fn count_weighed(&self, records: u64, bytes: u64) {
        self.write(move |writer| {
            writer.add(|counters| &counters.bytes, bytes);
            writer.add(|counters| &counters.records, records);
            writer.add(|counters| &counters.weighed, 1);
        });
    }

    /// Room for so many messages has been set aside.
    #[inline]
    pub fn reserve(&self, messages: u64) {
        self.write(move |writer| writer.add(|counters| &counters.reserved, messages));
    }

    /// Room that was set aside is about to be used or given back.
    #[inline]
    pub fn release(&self, messages: u64) {
        self.write(move |writer| writer.add(|counters| &counters.released, messages));
    }

    /// A handle that does not keep `K` alive.
    pub fn downgrade(&self) -> WeakCounter<K> {
        WeakCounter(Arc::downgrade(&self.end))
    }

    /// The plain count of the stripe under the cursor. loom sees no read of an owner, which is not
    /// atomic, so a model reads this in its place.
    #[cfg(all(test, flowgauge_loom))]
    pub(crate) fn peek(&self) -> u64 {
        self.stripe().counters.plain.get()
    }

    #[inline(always)]
    fn stripe(&self) -> &Stripe {
        // Pairs with the store in `write_after_miss`, which may be another thread's.
        let cursor = self.cursor.load(Site::CursorLoad.order(Ordering::Acquire));
        // SAFETY: it points to a stripe of the cell that `end` keeps alive, and a cell frees its
        // stripes only when it is dropped.
        unsafe { &*cursor }
    }

    #[inline(always)]
    fn write(&self, counts: impl FnOnce(Writer<'_>)) {
        let stripe = self.stripe();
        if stripe.owner == this_thread() {
            counts(Writer {
                counters: &stripe.counters,
                alone: true,
            });
        } else {
            self.write_after_miss(counts);
        }
    }

    #[cold]
    #[inline(never)]
    fn write_after_miss(&self, counts: impl FnOnce(Writer<'_>)) {
        let tally = self.end.tally();
        let own = tally.stripe_of(this_thread());
        if let Some(stripe) = own {
            let misses = &stripe.counters.misses;
            if misses.own().is_multiple_of(MISSES_PER_MOVE) {
                let release = Site::CursorStore.order(Ordering::Release);
                self.cursor.store(ptr::from_ref(stripe).cast_mut(), release);
            }
            misses.add(1);
        }
        counts(Writer {
            counters: &own.unwrap_or(&tally.common).counters,
            alone: own.is_some(),
        });
    }
}

impl<K> Clone for Counter<K> {
    #[inline]
    fn clone(&self) -> Self {
        Self {
            cursor: AtomicPtr::new(ptr::from_ref(self.stripe()).cast_mut()),
            end: Arc::clone(&self.end),
        }
    }
}

/// From [`Counter::downgrade`].
#[derive(Debug)]
pub struct WeakCounter<K>(Weak<End<K>>);

impl<K> WeakCounter<K> {
    /// A handle, unless the last one has been dropped.
    pub fn upgrade(&self) -> Option<Counter<K>> {
        self.0.upgrade().map(Counter::on)
    }
}

impl<K> Clone for WeakCounter<K> {
    fn clone(&self) -> Self {
        Self(Weak::clone(&self.0))
    }
}
